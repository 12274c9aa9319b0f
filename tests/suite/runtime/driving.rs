//! Parameters that change as a game runs.

use fxrun::Color;

use super::*;

/// A floor far below makes an emitter stepped, and changes nothing else.
const CLOSED_AND_STEPPED: [&str; 2] = ["", "floor: (y: -1e5),"];

#[test]
fn a_plume_dies_away_when_its_rate_falls_and_its_pool_grows_when_that_rises() {
    for motion in CLOSED_AND_STEPPED {
        let emitter = format!(r#"Emitter({motion} rate: Param("rate"), lifetime: 1)"#);
        let mut player = with_params(r#""rate": 300"#, &emitter);
        let mut host = host();
        let rate = player.param("rate").unwrap();
        host.play(&mut player, 30, 2.0);
        player.drive(rate, 0.0).unwrap();
        let mut counts = vec![host.alive(&mut player)[0] as f32];
        for (value, seconds) in [(0.0, 0.5), (0.0, 0.6), (6000.0, 0.5), (6000.0, 1.0)] {
            player.drive(rate, value).unwrap();
            host.play(&mut player, 30, seconds);
            counts.push(host.alive(&mut player)[0] as f32);
        }
        // Births take a new value from the next sixtieth of a second.
        near_all(&counts[..3], [300.0, 150.0, 0.0], 6.0);
        near_all(&counts[3..], [3000.0, 6000.0], 101.0);
    }
}

#[test]
fn births_take_the_colour_and_the_lifetime_of_their_own_instant() {
    for motion in CLOSED_AND_STEPPED {
        let mut player = with_params(
            r#""tint": "red", "life": 1"#,
            &format!(
                r#"Emitter({motion} rate: 60, lifetime: Param("life"), start_color: Param("tint"))"#
            ),
        );
        let mut host = host();
        let [tint, life] = ["tint", "life"].map(|name| player.param(name).unwrap());
        player.advance(1.0);
        player.drive(tint, Color::hex(0x0000ff)).unwrap();
        player.drive(life, 5.0).unwrap();
        player.advance(0.5);
        host.renderer.request_particles();
        let living = host
            .inspect(&mut player)
            .emitters
            .remove(0)
            .particles
            .unwrap();
        assert_eq!(living.len(), 60);
        for particle in living {
            assert_eq!(
                particle.color[2] > particle.color[0],
                particle.age < 0.5,
                "{particle:?}"
            );
        }
        player.advance(3.5);
        assert_eq!(host.alive(&mut player), [240]);
    }
}

/// Each kind of field, with a value to begin with and one to drive it to.
const FIELDS: [(&str, &str, &str); 12] = [
    ("Rect(size: X)", "8", "20"),
    ("Rect(size: X)", "(8, 8)", "(30, 4)"),
    ("Rect(size: 8, position: X)", "(0, 0, 0)", "(9, -9, 0)"),
    ("Rect(size: 8, rotation: X)", "0", "30"),
    ("Rect(size: 8, opacity: X)", "0", "0.5"),
    ("Rect(size: 8, color: X)", "\"red\"", "\"#4080c080\""),
    ("Rect(size: 8, enabled: X)", "false", "true"),
    ("Line(points: [(0, 0), X], width: 3)", "(9, 0)", "(-20, 20)"),
    (
        "Rect(size: 8, effects: [Outline(thickness: X, color: \"red\")])",
        "1",
        "6",
    ),
    (
        "Rect(size: 8, effects: [Exposure(amount: 0.1, enabled: X)])",
        "false",
        "true",
    ),
    (
        "Rect(size: 8), PostProcess(effects: [Blur(radius: X)])",
        "0",
        "7",
    ),
    (
        "Rect(size: 8), PostProcess(shape: Sphere, position: (50, 0), falloff: 40, radius: X, effects: [Exposure(amount: 0)])",
        "1",
        "35",
    ),
];

#[test]
fn a_driven_value_looks_as_if_it_were_written_and_changes_no_earlier_frame() {
    let mut host = host();
    for (nodes, before, after) in FIELDS {
        let mut written =
            |value: &str| host.codes(&mut at(load(&small(&nodes.replace('X', value))), 1.0));
        let [first, second] = [before, after].map(&mut written);
        assert2::assert!(first.largest_gap(&second) > 20.0, "{nodes}");
        let mut player = with_params(
            &format!(r#""x": {before}"#),
            &nodes.replace('X', r#"Param("x")"#),
        );
        player.keep_history(9.0);
        player.advance(1.0);
        host.codes(&mut player);
        player.drive_all(&[format!("x={after}")]).unwrap();
        assert2::assert!(
            host.codes(&mut player).largest_gap(&second) <= 1.0,
            "{nodes}"
        );
        player.advance(1.0);
        assert2::assert!(
            host.codes(&mut player).largest_gap(&second) <= 1.0,
            "{nodes}"
        );
        player.seek(1.0);
        assert2::assert!(
            host.codes(&mut player).largest_gap(&first) <= 1.0,
            "{nodes}"
        );
        assert_eq!(player.get("x").unwrap(), before);
    }
}

#[test]
fn the_camera_and_an_includes_parameter_can_be_driven() {
    let part = br#"Scene(params: {"side": 2}, nodes: [Rect(size: Param("side"))])"#;
    let ron = r#"Scene(size: (64, 64), params: {"zoom": 1, "outer": 4}, camera: (zoom: Param("zoom")), nodes: [
        Include(name: "part", file: "part.ron", values: {"side": Param("outer")})])"#;
    let mut player = load_with(ron, &[("part.ron", part)]);
    let mut area_after = |name: &str, value: f32| {
        let param = player.param(name).unwrap();
        player.drive(param, value).unwrap();
        host().light(&mut player).sum(0)
    };
    let areas = [
        area_after("outer", 6.0),
        area_after("zoom", 2.0),
        area_after("part/side", 10.0),
    ];
    near_all(areas, [36.0, 144.0, 400.0], 0.1);
}

#[test]
fn a_handle_and_its_values_outlast_an_edit() {
    let mut player = with_params(r#""side": 2"#, r#"Rect(name: "box", size: Param("side"))"#);
    let side = player.param("side").unwrap();
    player.drive(side, 10.0).unwrap();
    player.set("box.opacity", "0.5").unwrap();
    player.reload().unwrap();
    near(host().light(&mut player).sum(0), 50.0, 0.1);
    player.drive(side, 20.0).unwrap();
    near(host().light(&mut player).sum(0), 200.0, 0.1);
    player.restart();
    near(host().light(&mut player).sum(0), 2.0, 0.1);
}

#[test]
fn what_cannot_be_driven_says_why_and_changes_nothing() {
    let mut player = with_params(
        r#""count": 2, "label": "hello", "side": 4"#,
        r#"Rect(copies: Param("count"), size: Param("side")), Text(text: Param("label"), size: 9)"#,
    );
    let before = host().codes(&mut player);
    let mut refusal = |name: &str| player.param(name).unwrap_err().to_string();
    mentions(
        &refusal("count"),
        &["`count` cannot be driven", "`copies`", "scene.ron:1"],
    );
    mentions(&refusal("label"), &["`label` cannot be driven"]);
    mentions(&refusal("sid"), &["no parameter is named `sid`", "`side`"]);
    let side = player.param("side").unwrap();
    mentions(
        &player.drive(side, true).unwrap_err().to_string(),
        &["`side` takes a number"],
    );
    mentions(
        &player.drive(side, f32::NAN).unwrap_err().to_string(),
        &["finite"],
    );
    assert!(player.drive_all(&["side=9", "count=3"]).is_err());
    assert_eq!(host().codes(&mut player), before);
}

#[test]
fn a_value_is_held_to_its_fields_range() {
    let mut player = with_params(
        r#""x": 1"#,
        r#"Emitter(rate: Param("x"), lifetime: 1, position: (0, 9000)), Rect(size: 8, opacity: Param("x"), color: (0.5, 0.5, 0.5))"#,
    );
    let x = player.param("x").unwrap();
    for (value, wanted) in [(-5.0, 0.0), (40.0, 0.5)] {
        player.drive(x, value).unwrap();
        player.advance(1.0);
        near(light_at(&mut player, 0.0, 0.0)[0], wanted, 0.001);
    }
}

/// There are enough of them that their births and their jobs reach the GPU as scattered patches.
#[test]
fn a_crowd_that_moves_and_is_driven_plays_as_a_new_renderer_draws_it() {
    let mut player = with_params(
        r#""speed": 9, "rate": 90"#,
        r#"Emitter(copies: 120, position: (Random(-30, 30), Random(-30, 30)), rate: 7, speed: 5, start_size: 2),
        Emitter(name: "jet", play_on_start: false, rate: Param("rate"), speed: Param("speed"), lifetime: 0.5,
            start_size: 2, blend: Normal, max_particles: 40, sub_emitters: [(emitter: "ash", trigger: Death)]),
        Emitter(name: "ash", burst_count: 1, lifetime: 0.2, start_size: 2, speed: 9, floor: (y: -1e5))"#,
    );
    let [speed, rate] = ["speed", "rate"].map(|name| player.param(name).unwrap());
    let mut host = host();
    let mut jets = Vec::new();
    for frame in 0..150 {
        if frame % 3 == 0 {
            jets.push(player.spawn("jet", [0.0, 0.0]).unwrap());
        }
        if frame % 20 == 19 {
            player.remove_instance(jets.remove(1)).unwrap();
        }
        for (index, &jet) in jets.iter().enumerate() {
            let way = glam::Vec2::from_angle(index as f32 + 0.1 * frame as f32);
            player.move_instance(jet, (25.0 * way).to_array()).unwrap();
            player.drive_instance(jet, speed, 20.0 * way.x).unwrap();
            player
                .drive_instance(jet, rate, 90.0 + 80.0 * way.y)
                .unwrap();
        }
        player.advance([0.004, 1.0 / 60.0, 0.03][frame % 3]);
        let played = host.light(&mut player);
        if frame % 50 == 49 {
            assert2::assert!(played.sum(0) > 50.0);
            let fresh = Host::new().light(&mut player);
            assert!(played.largest_gap(&fresh) == 0.0, "frame {frame}");
        }
    }
}
