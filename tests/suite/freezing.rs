//! Writing live edits back into the file.

use std::{fs, os::unix::fs::symlink};

use fxrun::{Examples, Player, wgpu::TextureFormat};
use proptest::prelude::*;

use crate::support::*;

fn frozen(ron: &str, edit: impl FnOnce(&mut Player) -> Result<(), fxrun::Error>) -> String {
    let mut player = load(ron);
    edit(&mut player).unwrap();
    player.frozen_text().unwrap()
}

#[test]
fn only_the_tuned_bytes_change() {
    let ron = "\u{feff}// é\r\nScene(nodes: [\r\n\tEmitter(\r\n\t\tname:  \"e\" ,\r\n\t\trate:10.0 , // slow\r\n\t\tgravity: (0, /* down */ -9), // pull\r\n\t),\r\n\tRect(name: \"r\", effects: [Vignette, Blur(radius: 2)]),\r\n])";
    let set =
        |path: &'static str, value: &'static str| frozen(ron, |player| player.set(path, value));
    assert_eq!(set("e.rate", "25"), ron.replace("10.0", "25"));
    assert_eq!(set("e.gravity", "(0, 4)"), ron.replace("-9", "4"));
    assert_eq!(
        set("e.gravity", "Sine()"),
        ron.replace("(0, /* down */ -9)", "/* down */ Sine")
    );
    assert_eq!(
        set("e.noise.strength", "3"),
        ron.replace("// pull", "// pull\r\n\t\tnoise: (strength: 3),")
    );
    assert_eq!(
        set("r.effects.vignette.alpha", "1"),
        ron.replace("Vignette", "Vignette(alpha: 1)")
    );
    assert_eq!(
        set("r.effects.1.enabled", "false"),
        ron.replace("radius: 2", "radius: 2, enabled: false")
    );
    assert_eq!(
        frozen(ron, |player| player.add("r", "Glow(distance: 3)")),
        ron.replace("2)]", "2), Glow(distance: 3)]")
    );
    assert_eq!(
        frozen(ron, |player| player.remove("r.effects.blur")),
        ron.replace(", Blur(radius: 2)", "")
    );
    assert_eq!(
        frozen(ron, |player| player.remove("r")),
        ron.replace(
            "\tRect(name: \"r\", effects: [Vignette, Blur(radius: 2)]),\r\n",
            ""
        )
    );
    let gathered = frozen(ron, |player| {
        player
            .add("scene", "Bloom()")
            .and(player.add("scene", "Crt(noise: 0)"))
    });
    assert_eq!(
        gathered,
        ron.replace(
            "]),\r\n",
            "]),\r\n\tPostProcess(name: \"live\", effects: [Bloom, Crt(noise: 0)]),\r\n"
        )
    );
}

#[test]
fn a_value_inside_some_is_removed_whole_and_takes_no_neighbour_in() {
    let ron = small("Emitter(name: \"e\", noise: Some((strength: 1)))");
    assert_eq!(
        frozen(&ron, |player| player.remove("e.noise")),
        small("Emitter(name: \"e\")")
    );
    assert_eq!(
        frozen(&ron, |player| player.set("e.rate", "2")),
        ron.replace("1))", "1)), rate: 2")
    );
}

#[test]
fn a_parameter_is_removed_whole_however_its_key_is_spelt() {
    for key in ["\"heat\"", "heat", "r#\"heat\"#"] {
        let ron = format!("Scene(params: {{\"a\": 1, {key}: 2, \"b\": 3}})");
        assert_eq!(
            frozen(&ron, |player| player.remove("heat")),
            "Scene(params: {\"a\": 1, \"b\": 3})"
        );
    }
}

#[test]
fn a_parameter_that_nothing_uses_never_blocks_a_freeze() {
    for unused in ["NaN", "(x: 1, x: 2)"] {
        let ron = format!("Scene(params: {{\"unused\": {unused}}}, seed: 1)");
        assert_eq!(
            frozen(&ron, |player| player.set("seed", "7")),
            ron.replace("seed: 1", "seed: 7")
        );
    }
}

#[test]
fn freezing_writes_through_links_and_never_over_a_change() {
    let folder = Folder::with_scene("");
    folder.write(
        "real/a.ron",
        small("Rect(name: \"r\", size: 1), Include(name: \"part\", file: \"part.ron\")"),
    );
    folder.write("part.ron", small("Rect(name: \"inner\")"));
    symlink("real/a.ron", folder.path("link.ron")).unwrap();
    let mut player = Player::open(folder.path("link.ron")).unwrap();
    player.set("r.size", "7").unwrap();
    player.add("scene", r#"Shader(name: "dim", source: "fn effect(p: vec2f) -> vec4f { return source(p) * 0.5; }")"#).unwrap();

    let good = format!("// meanwhile\n{}", folder.text("real/a.ron"));
    folder.write("real/a.ron", "Scene(");
    assert2::assert!(
        player.freeze().is_err()
            && folder.text("real/a.ron") == "Scene("
            && player.pending_edits() == 2
    );
    // The last good scene can still be tuned.
    player
        .set("r.size", "8")
        .and(player.set("r.size", "7"))
        .unwrap();
    folder.write("real/a.ron", &good);
    player.reload().unwrap();
    let own_edits = player.edit_history();
    player.set("part/inner.size", "3").unwrap();
    mentions(
        &player.freeze().unwrap_err().to_string(),
        &["`part/inner.size`", "part.ron"],
    );
    player.restore_edits(own_edits).unwrap();
    let live = host().codes(&mut player);
    assert_eq!(player.freeze().unwrap(), 3);
    mentions(
        &folder.text("real/a.ron"),
        &[
            "// meanwhile",
            "size: 7",
            "Shader(name: \"dim\", file: \"dim.wgsl\")",
        ],
    );
    assert2::assert!(
        fs::symlink_metadata(folder.path("link.ron"))
            .unwrap()
            .is_symlink()
            && folder.text("dim.wgsl").contains("* 0.5")
    );
    assert_eq!(
        host().codes(&mut Player::open(folder.path("link.ron")).unwrap()),
        live
    );
}

const EDITS: [&str; 12] = [
    "set NODE.position.x=17",
    "set NODE.scale=(1.2, 0.8)",
    "set NODE.rotation=Sine(amplitude: 9)",
    "set NODE.enabled=false",
    "set NODE.enabled=true",
    "set NODE.effects.0.intensity=0.4",
    "set camera.zoom=1.1",
    "set background=\"#123\"",
    "add NODE Grayscale(intensity: Noise(center: 0.5))",
    "add scene Vignette(alpha: 0.9)",
    "add scene PostProcess(display: (exposure: 1.3))",
    "remove NODE.position",
];

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn a_frozen_example_loads_to_the_same_pixels_and_ledger(example in prop::sample::select(Examples::list()), edits in prop::collection::vec((prop::sample::select(&EDITS[..]), 0..6), 3..9)) {
        let folder = Folder::with_scene("");
        folder.run(&format!("new a --from {}", example.0));
        let before = folder.text("a.ron");
        let mut player = at(Player::open(folder.path("a.ron")).unwrap(), 0.3);
        crate::examples::lighten(&mut player);
        for (edit, node) in edits {
            let edit = edit.replace("NODE", &format!("nodes.{node}"));
            // An edit that does not suit this scene is refused, which must change nothing.
            let _ = match edit.split_once(' ').unwrap() {
                ("set", assignment) => player.set_all(&[assignment]),
                ("add", rest) => rest.split_once(' ').map(|(target, ron)| player.add(target, ron)).unwrap(),
                (_, path) => player.remove(path),
            };
        }
        let look = |player: &mut Player| (host().sized(player, [48, 27], TextureFormat::Rgba8Unorm), player.inspect().display.ledger);
        let live = look(&mut player);
        player.freeze().unwrap();
        prop_assert_eq!(look(&mut at(Player::open(folder.path("a.ron")).unwrap(), 0.3)), live);
        let comments = |text: &str| text.lines().filter_map(|line| Some(line[line.find("//")?..].to_owned())).collect::<Vec<_>>();
        prop_assert_eq!(comments(&folder.text("a.ron")), comments(&before));
    }
}

#[test]
fn freezing_keeps_the_ledgers_order() {
    let mut player = load(&small(
        r#"PostProcess(name: "a", display: ()), PostProcess(name: "b", display: ()), PostProcess(name: "c", display: ())"#,
    ));
    for (name, enabled) in [("b", false), ("a", false), ("b", true), ("a", true)] {
        player.set_enabled(name, enabled).unwrap();
    }
    assert_eq!(
        load(&player.frozen_text().unwrap())
            .inspect()
            .display
            .ledger,
        ["c", "b", "a"]
    );
}
