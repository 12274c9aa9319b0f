//! Reading scenes, and what is said about bad ones.

use fxrun::Error;

use crate::support::*;

pub fn complaint_with(ron: &str, files: &[(&str, &[u8])]) -> String {
    with_files(ron, files)
        .err()
        .unwrap_or_else(|| panic!("this should be refused: {ron:.200}"))
        .to_string()
}

pub fn complaint(ron: &str) -> String {
    complaint_with(ron, &[])
}

#[test]
fn mistakes_name_their_place_and_cause() {
    mentions(
        &complaint("Scene(\n  seed: 1\n  size: (8, 8))"),
        &["missing comma", "scene.ron:3:3"],
    );
    for (nodes, parts) in [
        (
            "Emitter(lifetme: 2)",
            &[
                "no field `lifetme`",
                "did you mean `lifetime`?",
                "scene.ron:1:39",
            ][..],
        ),
        ("Emiter()", &["did you mean `Emitter`?"]),
        ("Emitter(burst_count: 1.5)", &["whole number"]),
        ("Emitter(rate: NaN)", &["finite"]),
        ("Emitter(rate: 1e999)", &["finite"]),
        ("Emitter(rate: 1, rate: 2)", &["twice"]),
        ("Emitter(lifetime: (3, 1))", &["(min, max)"]),
        ("Emitter(blend: additive)", &["did you mean `Additive`?"]),
        ("Rect(color: \"tomatoe\")", &["CSS colour"]),
        (
            "Sprite(texture: \"gone.png\")",
            &["cannot find the file `gone.png`"],
        ),
        (
            "Rect(name: \"a\"), Rect(name: \"a\")",
            &["already the name"],
        ),
        ("Rect(name: \"camera\")", &["a field of the scene"]),
        (
            "Rect(size: Param(\"nope\"))",
            &["no parameter is named `nope`"],
        ),
        (
            "Rect(effects: [DropShadow(offset: (1, NaN))])",
            &["`offset.y` of `DropShadow`", "finite", "NaN"],
        ),
        (
            "Rect(effects: [Vignette(alpha: 2)])",
            &["`alpha` of `Vignette`", "from 0 to 1", "`2`"],
        ),
        ("Rect(effects: [Colorize()])", &["needs `color`"]),
        ("Rect(effects: [Kaleidoscope(wedges: 5)])", &["2, 4, 6"]),
        ("PostProcess(targets: [\"nobody\"])", &["`nobody`"]),
    ] {
        mentions(&complaint(&small(nodes)), parts);
    }
}

#[test]
fn one_run_finds_every_mistake() {
    let Err(Error::Scene(found)) = with_files(
        &small("Emitter(rat: 1, speed: \"fast\"),\nRect(size: -1),\nBlobb()"),
        &[],
    ) else {
        panic!()
    };
    assert_eq!(
        found
            .iter()
            .map(|found| found.span.as_ref().unwrap().line_and_column().0)
            .collect::<Vec<_>>(),
        [1, 1, 2, 3]
    );
}

#[test]
fn what_has_no_effect_is_warned_about() {
    let warnings = |ron: &str| load(ron).warnings().to_string();
    mentions(
        &warnings(&small("PostProcess(shape: Box, display: (curve: Aces))")),
        &["only a `Global` region", "`Exposure`"],
    );
    mentions(
        &warnings(&small("Rect(effects: [MotionBlur(kernel_size: 6)])")),
        &["is 6; using 7"],
    );
    let looped = |nodes: &str| {
        warnings(&format!(
            "Scene(seamless: true, duration: 2, nodes: [{nodes}])"
        ))
    };
    mentions(
        &looped("Rect(rotation: Sine(period: 1.4))"),
        &["1.400 becomes 2.000"],
    );
    mentions(
        &looped("Rect(rotation: Keys([(0, 0), (2, 90)]))"),
        &["jumps"],
    );
    assert_eq!(
        looped(
            "Rect(rotation: Keys([(0, 0), (2, 360)])), Blob(radius: Keys([(0, 0), (1, 9)]), opacity: Keys([(0, 1), (1, 0)]))"
        ),
        ""
    );
}

#[test]
fn files_load_as_people_save_them() {
    let clean = small(r#"Rect(name: "é 1", size: (10.0, 10), color: "red")"#);
    let messy = format!(
        "\u{feff}#![enable(implicit_some)]\r\n// ü\r\n\t{} /* end */ // no newline",
        clean.replace(", ", ",\r\n\t")
    );
    assert_eq!(codes(&messy, 0.0), codes(&clean, 0.0));

    mentions(&complaint(&messy.replace('\n', "")), &["CR alone"]);

    let folder = Folder::with_scene("");
    folder.write(
        "my scènes/FIRE.RON",
        small(r#"Sprite(texture: "my art\\DOT.PNG"), Sprite(texture: "shared.png")"#),
    );
    folder.write("my scènes/my art/DOT.PNG", png(2, 2, |_, _| [255; 4]));
    folder.write("art/shared.png", png(2, 2, |_, _| [255; 4]));
    folder.write(
        "fxrun.toml",
        "\u{feff}asset_dirs = [\"art\"]\r\n[export]\r\nsize = [10, 6]\r\n",
    );
    folder.run("render my~scènes/FIRE.RON -o OUT.PNG");
    assert_eq!(folder.picture("OUT.PNG").width, 10);
    folder.write(
        "scene.ron",
        [0xfeff]
            .into_iter()
            .chain(clean.encode_utf16())
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    mentions(&folder.refusal("check scene.ron"), &["UTF-16"]);
    folder.write("fxrun.toml", "\nasset_dir = []");
    mentions(
        &folder.refusal("check my~scènes/FIRE.RON"),
        &["fxrun.toml:2:1", "did you mean `asset_dirs`?"],
    );
}

#[test]
fn all_forms_of_a_value_agree() {
    let shown = |color: &str| {
        codes(
            &format!("Scene(size: (4, 4), params: {{\"c\": \"#f80\"}}, background: {color})"),
            1.0,
        )
        .pixel(0, 0)
    };
    let orange = format!("(1, {}, 0)", decode(136.0 / 255.0));
    for color in [
        "\"#f80\"",
        "\"#FF8800ff\"",
        "0xff8800",
        "\"rgb(255 136 0)\"",
        "\"hsl(32 100% 50%)\"",
        &orange,
        "Param(\"c\")",
        "Keys([(0, \"red\"), (1, \"#f80\")])",
    ] {
        assert_eq!(shown(color), [255.0, 136.0, 0.0, 255.0], "{color}");
    }
    let x = |anim: &str, time: f64| {
        light(
            &small(&format!("Rect(size: 2, position: ({anim}, 0))")),
            time,
        )
        .centroid(0)[0]
    };
    for (anim, time, wanted) in [
        ("Keys([(1, -10), (3, 10)])", 0.0, -10.0),
        ("Keys([(0, 0), (2, 20, EaseIn)])", 1.0, 5.0),
        ("Keys([(0, 0), (2, 20, EaseOut)])", 1.0, 15.0),
        ("Keys([(0, 0), (2, 16, EaseInOut)])", 0.5, 2.0),
        ("Keys([(0, 0), (2, 20, Step)])", 1.9, 0.0),
        ("Loop([(0, 0), (2, 20)])", 604_801.0, 10.0),
        (
            "Sine(center: 2, amplitude: 10, period: 4, phase: 90)",
            2.0,
            -8.0,
        ),
        (
            "Noise(center: 3, amplitude: Keys([(0, 9), (1, 0)]))",
            1.0,
            3.0,
        ),
    ] {
        near(x(anim, time), wanted, 0.01);
    }
}

#[test]
fn includes_take_values_and_paths_reach_into_them() {
    let part = br#"Scene(params: {"tint": "red"}, nodes: [Rect(name: "box", size: 8, color: Param("tint"))])"#;
    let nodes = r#"Include(name: "a", file: "part.ron", position: (-16, 0)), Include(name: "b", file: "part.ron", position: (16, 0), values: {"tint": "lime"})"#;
    let mut player = load_with(&small(nodes), &[("part.ron", part)]);
    player.set("a/box.position.y", "16").unwrap();
    let picture = host().codes(&mut player);
    assert_eq!(
        [picture.at(-16.0, 16.0), picture.at(16.0, 0.0)],
        [[255.0, 0.0, 0.0, 255.0], [0.0, 255.0, 0.0, 255.0]]
    );
    mentions(
        &player.set("a/bx.size", "1").unwrap_err().to_string(),
        &["did you mean `box`?"],
    );
}

#[test]
fn copies_have_their_own_seeds_and_starts() {
    let ron = small(
        "Rect(size: 1, color: (0.1, 0, 0), blend: Additive, copies: 8, stagger: 1, position: (Random(-30, 30), Random(-30, 30)))",
    );
    near(light(&ron, 2.5).sum(0), 0.3, 0.002);
    let all = light(&ron, 9.0);
    near(all.sum(0), 0.8, 0.004);
    all.assert_every_pixel(|_, pixel| pixel[0] < 0.11);
}

#[test]
fn a_shader_is_checked_at_its_own_lines_without_a_gpu() {
    let folder = Folder::with_scene(&small(
        "Rect(effects: [Shader(file: \"tint.wgsl\", values: {\"amount\": 0.5})])",
    ));
    let check = |body: &str| {
        folder.write("tint.wgsl", format!("\u{feff}//! [params]\r\n//! amount = {{ default = 1, max = 1 }}\r\n\r\nfn effect(p: vec2f) -> vec4f {{\r\n    {body}\r\n}}\r\n"));
        finished(
            folder
                .command(FXRUN, "check scene.ron --json")
                .env("WGPU_BACKEND", "none"),
        )
    };
    assert_eq!(check("return source(p) * params.amount;").status, 0);
    for (body, hint) in [
        ("return sorce(p);", "`source`"),
        ("return source(p) * params.amont;", "`amount`"),
        ("return 1.0;", ""),
    ] {
        let ran = check(body);
        let found: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
        assert_eq!(
            (ran.status, &found[0]["file"], &found[0]["line"]),
            (1, &"tint.wgsl".into(), &5.into()),
            "{found}"
        );
        mentions(&found[0]["hints"].to_string(), &[hint]);
    }
}

#[test]
fn a_malformed_colour_table_is_an_error_at_its_line() {
    for (table, parts) in [
        ("LUT_1D_SIZE 2\n0 0 0\n1 x 1\n", ["t.cube:3", "`x`"]),
        ("LUT_1D_SIZE 2\n0 0\n", ["t.cube:2", "expected 3 numbers"]),
        ("LUT_3D_SIZE 2\n0 0 0\n", ["t.cube:2", "needs 8"]),
        ("# big\nLUT_3D_SIZE 100000\n", ["t.cube:2", "limit"]),
        ("0 0 0\n", ["t.cube:1", "must come before"]),
    ] {
        mentions(
            &complaint_with(
                &small("Rect(effects: [Lut(file: \"t.cube\")])"),
                &[("t.cube", table.as_bytes())],
            ),
            &parts,
        );
    }
}

#[test]
fn exit_statuses_tell_bad_usage_from_bad_input() {
    let folder = Folder::with_scene(&small("Emitter(name: \"e\")"));
    assert_eq!(
        [
            "render scene.ron",
            "render scene.ron -o a.png --size 0x4",
            "--nope"
        ]
        .map(|line| folder.try_run(line).status),
        [2; 3]
    );
    mentions(
        &folder.refusal("render scene.ron -o a.png --set e.rat=1"),
        &["did you mean `rate`?"],
    );
    mentions(
        &folder.refusal("gone.ron"),
        &["cannot find the scene gone.ron"],
    );
    mentions(
        &folder.refusal("scene.ron"),
        &["no display", "fxrun render", "--headless"],
    );
    mentions(
        &finished(
            folder
                .command(FXRUN, "render scene.ron -o a.png")
                .env("WGPU_BACKEND", "metal"),
        )
        .err,
        &["no graphics adapter", "mesa-vulkan-drivers"],
    );
    assert_eq!(folder.names(), ["scene.ron"]);
}
