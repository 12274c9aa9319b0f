//! An edit reads only the nodes that it changes, and must still give the scene that a whole load gives.

use proptest::{prelude::*, sample::select};

use super::*;

const PART: &[u8] = br#"Scene(params: {"color": "red", "place": (0, 0)}, nodes: [
    Rect(name: "dot", size: 6, color: Param("color"), position: Param("place"))])"#;

const SCENE: &str = r#"Scene(size: (64, 64), params: {"side": 8, "wander": Noise(amplitude: 9), "file": "a.png", "life": 1}, nodes: [
    Rect(size: Param("side"), position: (Random(-20, 20), 20)),
    Group(name: "holder", position: (Param("wander"), 0), children: [
        Ellipse(size: Random(4, 9), position: (-15, 0)), Sprite(name: "badge", texture: Param("file"), position: (15, 0))]),
    Include(name: "part", file: "part.ron", values: {"color": "lime", "place": (Param("side"), -20)}),
    Emitter(name: "rocket", rate: 9, lifetime: Param("life"), speed: 20, start_size: 2, sub_emitters: [(emitter: "burst", trigger: Death)]),
    Emitter(name: "burst", burst_count: 3, speed: 9, start_size: 2, anchor: (0, 1)),
    Rect(size: 3, position: (Random(-20, 20), -9)),
])"#;

fn open(ron: &str) -> Player {
    let [a, b] = [[255, 0, 0, 255], [0, 0, 255, 255]].map(|color| png(6, 6, |_, _| color));
    at(
        load_with(ron, &[("part.ron", PART), ("a.png", &a), ("b.png", &b)]),
        1.5,
    )
}

fn change() -> impl Strategy<Value = (&'static str, &'static str, &'static str)> {
    select(vec![
        ("set", "side", "14"),
        ("set", "side", "\"wide\""),
        ("set", "wander", "Random(-9, 9)"),
        ("set", "file", "\"b.png\""),
        ("set", "file", "\"lost.png\""),
        ("set", "life", "0.5"),
        ("set", "blending", "Srgb"),
        ("set", "seamless", "true"),
        ("set", "holder.name", "\"carrier\""),
        ("set", "badge.name", "\"rocket\""),
        ("set", "badge.name", "\"side\""),
        ("set", "badge.size", "12"),
        ("set", "part/color", "\"cyan\""),
        ("set", "part/color", "(1, 1, 0)"),
        ("set", "burst.ui", "true"),
        ("set", "rocket.sub_emitters", "[]"),
        ("add", "holder", "Blob(radius: Random(3, 9))"),
        ("add", "scene", "ForceField(strength: 30)"),
        ("remove", "nodes.0", ""),
        ("remove", "holder.children.0", ""),
        ("drive", "life", ""),
    ])
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_run_of_edits_gives_the_scene_that_their_text_does(changes in prop::collection::vec(change(), 1..7)) {
        let mut player = open(SCENE);
        for (verb, path, value) in changes {
            // One that is refused must leave nothing behind either.
            let _ = match verb {
                "set" => player.set(path, value),
                "add" => player.add(path, value),
                "remove" => player.remove(path),
                _ => player.param(path).map(drop),
            };
        }
        let mut whole = open(&player.frozen_text().unwrap());
        let warnings = |player: &Player| Vec::from_iter(player.warnings().iter().map(|found| found.message.clone()));
        prop_assert_eq!(warnings(&player), warnings(&whole));
        prop_assert_eq!(player.duration(), whole.duration());
        let mut host = host();
        prop_assert!(host.codes(&mut player).largest_gap(&host.codes(&mut whole)) <= 1.0);
    }
}

#[test]
fn an_unchanged_node_sees_a_saved_picture_and_keeps_its_weight() {
    let folder = Folder::with_scene(&small(r#"Sprite(texture: "a.png"), Group(name: "other")"#));
    folder.write("a.png", png(64, 64, |_, _| [255, 0, 0, 255]));
    let mut player = Player::open(folder.path("scene.ron")).unwrap();
    let forecast = player.memory_forecast();
    for order in ["1", "2", "3"] {
        player.set("other.order", order).unwrap();
        assert_eq!(player.memory_forecast(), forecast);
    }
    folder.write("a.png", png(64, 64, |_, _| [0, 255, 0, 255]));
    player.reload().unwrap();
    near_all(light_at(&mut player, 0.0, 0.0), [0.0, 1.0, 0.0], 0.001);
}

#[test]
fn an_included_files_parameter_freezes_into_the_includes_values() {
    let ron = small(
        r#"Include(name: "a", file: "part.ron", values: {"color": "lime"}), Include(name: "b", file: "part.ron")"#,
    );
    let mut player = open(&ron);
    player
        .set_all(&["a/color=\"blue\"", "b/place.x=9"])
        .unwrap();
    let frozen = player.frozen_text().unwrap();
    mentions(
        &frozen,
        &[
            r#"values: {"color": "blue"})"#,
            r#"values: {"place": (9, 0)})"#,
        ],
    );
    assert_eq!(host().codes(&mut open(&frozen)), host().codes(&mut player));

    player.set("b/dot.size", "3").unwrap();
    mentions(
        &player.frozen_text().unwrap_err().to_string(),
        &["b/dot.size", "part.ron"],
    );
}
