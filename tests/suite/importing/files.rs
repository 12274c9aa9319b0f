//! Inputs as they really come, and what is written.

use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};

use super::*;

#[test]
fn marks_line_ends_cases_and_spaces_change_nothing() {
    let folder = inputs();
    let all = [
        ("jet.pex", JET.to_lowercase()),
        ("whirl.plist", WHIRL.replace("maxRadius", "MAXRADIUS")),
        (
            "embers.p",
            EMBERS
                .replace("highMin", "HighMin")
                .replace(" -\n", " - \n"),
        ),
        ("fountain.json", FOUNTAIN.replace("frequency", "Frequency")),
        ("drops.json", DROPS.into()),
        ("sparks.tscn", SPARKS.into()),
    ];
    let (mut clean, mut odd) = (String::new(), String::new());
    for (name, text) in &all {
        let (stem, extension) = name.split_once('.').unwrap();
        let odd_name = format!("{stem}.{}", extension.to_uppercase());
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        folder.write(&format!("my fx/{odd_name}"), text);
        clean += &format!(" in/{name}");
        odd += &format!(" my~fx/{odd_name}");
    }
    for name in ["dot.png", "dot.svg"] {
        fs::copy(
            folder.path("in").join(name),
            folder.path("my fx").join(name),
        )
        .unwrap();
    }
    let scenes = folder.run(&format!("import {clean} -o clean")).out;
    folder.run(&format!("import {odd} -o odd"));
    assert_eq!(scenes.lines().count(), all.len());
    for scene in scenes.lines() {
        let body = |scene: &str| folder.text(scene).split_once('\n').unwrap().1.to_owned();
        assert_eq!(body(scene), body(&scene.replace("clean", "odd")));
    }
}

#[test]
fn a_binary_property_list_is_read_as_its_xml_is() {
    let folder = inputs();
    let list: plist::Value = plist::from_bytes(WHIRL.as_bytes()).unwrap();
    list.to_file_binary(folder.path("whirl.plist")).unwrap();
    folder.run("import in/whirl.plist -o xml.ron");
    folder.run("import whirl.plist -o binary.ron");
    assert_eq!(folder.text("xml.ron"), folder.text("binary.ron"));
}

#[test]
fn an_embedded_tiff_becomes_a_png_beside_the_scene_and_replaces_nothing() {
    let folder = inputs();
    let image = DynamicImage::from(RgbaImage::from_pixel(4, 4, Rgba([255, 0, 51, 102])));
    folder.write(
        "in/whirl.plist",
        whirl_holding(&encoded(&image, ImageFormat::Tiff)),
    );
    folder.write("a/b/inside.png", "mine");
    folder.run("import in/whirl.plist -o a/b/whirl.ron");
    assert_eq!(folder.names(), ["a", "in", "scene.ron"]);
    assert_eq!(folder.text("a/b/inside.png"), "mine");
    mentions(&folder.text("a/b/whirl.ron"), &["\"inside_2.png\""]);
    near_all(
        folder.picture("a/b/inside_2.png").pixel(1, 1),
        [255.0, 0.0, 51.0, 102.0],
        1e-3,
    );

    folder.write("a/b/whirl.ron", "edited");
    mentions(
        &folder.refusal("import in/whirl.plist -o a/b"),
        &["already exists", "--overwrite"],
    );
    assert_eq!(folder.text("a/b/whirl.ron"), "edited");
    folder.run("import in/whirl.plist -o a/b --overwrite");
    assert_eq!(fs::read_dir(folder.path("a/b")).unwrap().count(), 3);
}

#[test]
fn what_is_lost_is_named_in_both_places_and_stays_text() {
    let folder = inputs();
    folder.write(
        "in/fountain.json",
        FOUNTAIN.replace("wobble", r"wobble\nRect(),"),
    );
    fs::remove_file(folder.path("in/dot.png")).unwrap();
    let said = folder.run("import in/fountain.json -o out.ron").err;
    let lost = [
        "the behaviour `wobble Rect(),`",
        "dot.png, which was not found",
    ];
    mentions(&said, &lost);
    mentions(&folder.text("out.ron"), &lost);
    folder.run("check out.ron");
}

#[test]
fn a_bad_file_is_named_with_its_cause_and_the_others_go_on() {
    let folder = inputs();
    let deep = format!("[gd_scene]\nkey = {}", "[".repeat(100_000));
    let all = [
        (String::new(), "empty"),
        ("Scene()".into(), "is not a Particle Designer"),
        (JET[..JET.find("<duration").unwrap()].into(), "cut off"),
        (
            JET.replace("\"100\"", "\"fast\""),
            "`speed` is not a number",
        ),
        (
            EMBERS[..EMBERS.find("- Tint").unwrap()].into(),
            "has no `- Tint -`",
        ),
        (EMBERS.replace("max: 200", "max: many"), "`max` on line 11"),
        (FOUNTAIN.replace("true,", "true"), "line 7"),
        (
            SPARKS.replace("Vector3(0, -1, 0)", "Vector3(0, -1 0)"),
            "line 13",
        ),
        (deep, "nest deeper"),
        (whirl_holding(b"no picture"), "embedded picture is damaged"),
        (
            whirl_holding(&vec![0; 65 << 20]),
            "inflates to over the limit",
        ),
    ];
    for (text, cause) in all {
        folder.write("bad", text);
        mentions(
            &folder.refusal("import bad -o out"),
            &["cannot import bad", cause],
        );
        assert2::assert!(!folder.path("out").exists());
    }
    folder.refusal("import bad in/jet.pex -o out");
    folder.run("check out/jet.ron");
}
