//! The scenes that ship, and the examples in the manual.

use std::{fs, path::PathBuf};

use fxrun::{Examples, Executor, Player, wgpu::TextureFormat};

use crate::support::*;

/// Takes the galaxy's million stars down to what a test has time for.
pub fn lighten(player: &mut Player) {
    let _ = player.set("star_rate", "100");
}

fn example(name: &str) -> Player {
    let mut player = Player::from_source(Examples, format!("{name}.ron"))
        .unwrap_or_else(|error| panic!("{error}"));
    assert!(player.warnings().is_empty(), "{}", player.warnings());
    lighten(&mut player);
    player
}

fn thumbnail(host: &mut Host, player: &mut Player, time: f64) -> Picture {
    player.seek(time);
    host.sized(player, [64, 48], TextureFormat::Rgba8Unorm)
}

#[test]
#[ignore = "takes minutes; tools/test-examples runs it"]
fn every_example_shows_the_same_picture_on_both_executors() {
    assert2::assert!(Examples::list().len() >= 20);
    for (name, _) in Examples::list() {
        let [raster, compute] = [Executor::Raster, Executor::Compute]
            .map(|executor| thumbnail(&mut host_on(executor), &mut example(name), 0.1));
        assert!(
            raster.psnr(&compute) >= 45.0,
            "{name}: {:.1} dB",
            raster.psnr(&compute)
        );
        assert!(
            raster.pixels.iter().any(|pixel| (0..3)
                .any(|channel| (pixel[channel] - raster.pixels[0][channel]).abs() > 30.0)),
            "{name} is blank"
        );
    }
}

#[test]
#[ignore = "takes minutes; tools/test-examples runs it"]
fn every_example_closes_when_made_seamless() {
    for (name, _) in Examples::list() {
        let mut player = example(name);
        let mut host = host();
        player.set("seamless", "true").unwrap();
        let length = player.duration();
        assert_eq!(
            thumbnail(&mut host, &mut player, 0.25),
            thumbnail(&mut host, &mut player, 0.25 + 3.0 * length),
            "{name}"
        );
        let frames: Vec<_> = (-4..=3)
            .map(|frame| thumbnail(&mut host, &mut player, length + f64::from(frame) / 60.0))
            .collect();
        let mut steps: Vec<_> = frames
            .windows(2)
            .map(|pair| pair[0].mean_square_gap(&pair[1]).sqrt())
            .collect();
        // Steps of a steady flow differ by chance, so the seam may be the largest of seven by a
        // little.
        let seam = steps.remove(3);
        assert!(
            seam <= 1.25 * steps.iter().fold(0.0, |a, b| b.max(a)),
            "{name}: {seam} against {steps:?}"
        );
    }
}

#[test]
fn every_example_is_listed_under_a_kind() {
    let listed = Folder::with_scene("").run("list").out;
    for (kind, group) in Examples::by_kind() {
        assert!(!kind.is_empty(), "{group:?}");
        mentions(&listed, &[&format!("  {kind}\n    {}", group[0].0)]);
    }
}

#[test]
#[ignore = "takes minutes; tools/test-examples runs it"]
fn every_effect_for_games_shows_without_its_preview_and_is_over_by_its_end() {
    let mut groups = Examples::by_kind();
    groups.retain(|kind, _| !["Ambience", "Celebration", "Techniques"].contains(kind));
    let mut host = host();
    for (name, _) in groups.into_values().flatten() {
        let mut player = example(name);
        player
            .set_all(&["preview=false", "background=\"transparent\""])
            .unwrap();
        let (length, loops) = (player.duration(), player.get("seamless").unwrap() == "true");
        assert!(
            thumbnail(&mut host, &mut player, 0.25 * length).sum(3) > 255.0,
            "{name} is blank"
        );
        // These three never end.
        if !loops && !["magic_trail", "portal", "shield"].contains(&name) {
            assert!(
                thumbnail(&mut host, &mut player, 0.999 * length).sum(3) < 255.0,
                "{name} is cut short"
            );
        }
    }
}

#[test]
fn the_reference_has_an_example_of_each_node() {
    let page = fs::read_to_string(repository("docs/reference/scene.md")).unwrap();
    let nodes = page
        .split_once("\n## Sprite")
        .unwrap()
        .1
        .split_once("\n## Every effect")
        .unwrap()
        .0;
    for section in nodes.split("\n## ").skip(1) {
        let kind = section.lines().next().unwrap();
        mentions(section, &[&format!("```ron\n{kind}(")]);
    }
}

#[test]
fn new_writes_an_example_with_its_assets_and_overwrites_nothing() {
    let folder = Folder::with_scene("mine");
    let listed = folder.json("list --json");
    assert_eq!(
        (
            listed["examples"].as_array().unwrap().len(),
            listed["effects"].as_array().unwrap().len()
        ),
        (Examples::list().len(), 41)
    );
    _ = [
        "new first",
        "new game/a.ron --from sprite_effects",
        "new game/b --from sprite_effects",
        "check first.ron game/a.ron game/b.ron",
    ]
    .map(|line| folder.run(line));
    mentions(&folder.refusal("new scene"), &["already exists"]);
    mentions(&folder.refusal("new c --from exploson"), &["`explosion`"]);
    assert_eq!(folder.text("scene.ron"), "mine");
    mentions(
        &folder.run("completions bash").out,
        &["screenshot", "--supersample"],
    );
}

fn files_under(folder: PathBuf, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() {
                files_under(path, extension)
            } else {
                Vec::from_iter(
                    Some(path).filter(|path| path.extension().is_some_and(|own| own == extension)),
                )
            }
        })
        .collect()
}

/// A block that is not a whole scene is a list of nodes. A WGSL block that starts with its file's
/// name is saved under it.
#[test]
fn every_example_in_the_manual_loads_without_a_warning() {
    let folder = Folder::with_scene("");
    let mut scenes = Vec::new();
    folder.run("new torch --from torch");
    folder.run("new hit_spark --from hit_spark");
    ["hero.png", "mask.png", "boom.png"]
        .iter()
        .for_each(|name| folder.write(name, png(8, 8, |_, _| [255; 4])));
    folder.write("boom.json", r#"{"frames": [{"frame": {"x": 0, "y": 0, "w": 8, "h": 8}}], "meta": {"image": "boom.png"}}"#);
    folder.write("NotoColorEmoji.ttf", dejavu::sans::regular());
    for page in files_under(repository("docs"), "md")
        .into_iter()
        .chain([repository("README.md")])
    {
        for (language, code) in fs::read_to_string(page)
            .unwrap()
            .split("```")
            .skip(1)
            .step_by(2)
            .filter_map(|block| block.split_once('\n'))
        {
            let name = match language {
                "ron" => format!("example{}.ron", scenes.len()),
                "wgsl" => code
                    .lines()
                    .next()
                    .unwrap()
                    .trim_start_matches("// ")
                    .to_owned(),
                "toml" => format!("settings{}.toml", scenes.len()),
                _ => continue,
            };
            folder.write(
                &name,
                if language == "ron" && !code.contains("Scene(") {
                    format!("Scene(nodes: [\n{code}])")
                } else {
                    code.into()
                },
            );
            scenes.push(name);
        }
    }
    scenes.extend(
        files_under(repository("scenes/bench"), "ron")
            .iter()
            .map(|path| path.to_string_lossy().replace(' ', "~")),
    );
    assert2::assert!(scenes.len() > 15);
    assert_eq!(
        folder
            .try_run(&format!("check --json {}", scenes.join(" ")))
            .out
            .trim(),
        "[]"
    );
}

#[test]
fn the_schema_and_the_reference_are_current() {
    let folder = Folder::with_scene("");
    for (command, path) in [
        ("schema", "schema/scene.json"),
        ("schema --config", "schema/fxrun.toml.json"),
        ("reference scene", "docs/reference/scene.md"),
        ("reference effects", "docs/reference/effects.md"),
        ("reference config", "docs/reference/config.md"),
    ] {
        assert!(
            folder.run(command).out == fs::read_to_string(repository(path)).unwrap(),
            "{path} is out of date; run tools/generate"
        );
    }
    let schema = folder.json("schema");
    for pointer in schema
        .to_string()
        .split("\"$ref\":\"#")
        .skip(1)
        .map(|rest| rest.split('"').next().unwrap())
    {
        assert!(schema.pointer(pointer).is_some(), "{pointer}");
    }
}

#[test]
fn every_link_in_the_manual_leads_somewhere() {
    for page in files_under(repository("docs"), "md")
        .into_iter()
        .chain([repository("README.md")])
    {
        for link in fs::read_to_string(&page)
            .unwrap()
            .split("](")
            .skip(1)
            .map(|rest| rest.split([')', '#']).next().unwrap())
        {
            assert!(
                link.starts_with("http") || page.parent().unwrap().join(link).exists(),
                "{}: {link}",
                page.display()
            );
        }
    }
}
