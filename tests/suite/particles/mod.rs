//! Births, looks and sub-emitters.

mod drawing;
mod playback;

use std::f32::consts::PI;

use fxrun::Executor;

use crate::support::*;

/// Particles whose light can be counted: each gives `light` to every channel in all.
fn dots(light: f32) -> String {
    let color = format!("({0}, {0}, {0})", light * 24.0 / PI);
    format!("start_size: 1, start_color: {color}, end_color: {color}")
}

fn burst(count: u32) -> String {
    format!("burst_count: {count}, looping: false, speed: 0")
}

#[test]
fn births_follow_the_rate_the_bursts_and_the_cycle() {
    for (fields, time, alive) in [
        ("rate: 100, lifetime: 2", 1.0, 100),
        ("rate: 100, lifetime: 2", 604_800.37, 200),
        ("rate: 0.5, lifetime: 60", 31.5, 16),
        ("rate: 100, lifetime: 2, prewarm: true", 0.0, 200),
        (
            "rate: 100, lifetime: 2, duration: 0.5, looping: false",
            1.5,
            50,
        ),
        ("rate: 100, lifetime: 2, start: 1", 1.5, 50),
        ("rate: Keys([(0, 0), (1, 200)]), lifetime: 9", 1.0, 100),
        ("burst_count: 7, lifetime: 2.5", 10.0, 21),
        (
            "burst_count: 7, burst_interval: 0.4, duration: 1, lifetime: 99",
            1.5,
            35,
        ),
        ("burst_count: 7, rate: 10, lifetime: 99", 2.5, 46),
        ("burst_count: 7, looping: false, lifetime: 99", 20.0, 7),
        (
            "burst_count: 500, rate: 1000, duration: 0.001, looping: false",
            0.2,
            501,
        ),
        ("burst_count: 1000, max_particles: 100", 0.5, 100),
        (
            "rate: 100, max_particles: 30, noise: (strength: 9)",
            3.0,
            30,
        ),
        (
            "rate_over_distance: 2, position: (Keys([(0, 0), (1, 50)]), 0)",
            1.5,
            100,
        ),
    ] {
        assert_eq!(
            host().alive(&mut at(
                load(&small(&format!("Emitter({fields}, start_size: 1), Emitter(burst_count: 3, looping: false, lifetime: 999)"))),
                time
            ))[0],
            alive,
            "{fields}"
        );
    }
    let uneven = host().alive(&mut at(
        load(&small(
            "Emitter(burst_count: 4000, looping: false, lifetime: (1, 3), start_size: 0)",
        )),
        2.5,
    ))[0];
    near(uneven as f32, 1000.0, 90.0);
}

#[test]
fn shapes_are_filled_evenly_and_aim_their_particles() {
    let cloud = |fields: &str, time: f64| {
        light(
            &small(&format!(
                "Emitter(burst_count: 20000, looping: false, {}, {fields})",
                dots(1e-4)
            )),
            time,
        )
    };
    // The mean place, and the mean square of x and of y.
    for (fields, time, wanted) in [
        (
            "speed: 0, shape: Circle(radius: 20)",
            0.0,
            [0.0, 0.0, 100.0, 100.0],
        ),
        (
            "speed: 0, shape: Circle(radius: 20, inner_radius: 10)",
            0.0,
            [0.0, 0.0, 125.0, 125.0],
        ),
        (
            "speed: 0, shape: Rect(size: (48, 12))",
            0.0,
            [0.0, 0.0, 192.0, 12.0],
        ),
        (
            "speed: 0, shape: Cone(radius: 24, spread: 90)",
            0.0,
            [0.0, 32.0 / PI, 144.0, 144.0],
        ),
        (
            "speed: 0, shape: Sphere(radius: 20)",
            0.0,
            [0.0, 0.0, 80.0, 80.0],
        ),
        (
            "speed: 0, shape: Box(size: (12, 6, 48)), rotation: (0, 90, 0)",
            0.0,
            [0.0, 0.0, 192.0, 3.0],
        ),
        ("speed: 20, shape: Point", 1.0, [0.0, 0.0, 200.0, 200.0]),
        (
            "speed: 20, shape: Cone3d(radius: 0, spread: 90)",
            1.0,
            [0.0, 10.0, 400.0 / 3.0, 400.0 / 3.0],
        ),
        (
            "speed: (0, 24), shape: Point, angle: 0, turn: 90",
            1.0,
            [0.0, 12.0, 0.0, 192.0],
        ),
        (
            "speed: 10, shape: Circle(radius: 20, inner_radius: 20), turn: 180",
            1.0,
            [0.0, 0.0, 50.0, 50.0],
        ),
        (
            "speed: 5, shape: Cone(radius: 0, spread: 0), rotation: -90, scale: 2",
            1.0,
            [10.0, 0.0, 100.0, 0.0],
        ),
    ] {
        let picture = cloud(
            &fields
                .replace("scale: 2", "scale: 2, opacity: 0.01")
                .replace("turn: 90", "turn: 90, opacity: 0.5"),
            time,
        );
        near_all(picture.centroid(0), &wanted[..2], 0.3);
        near(
            picture.mean_of(0, |x, _| x * x),
            wanted[2],
            0.3 + 0.03 * wanted[2],
        );
        near(
            picture.mean_of(0, |_, y| y * y),
            wanted[3],
            0.3 + 0.03 * wanted[3],
        );
    }
}

#[test]
fn size_and_colour_follow_their_life() {
    let one = |fields: &str| {
        light(
            &small(&format!(
                "Emitter({}, shape: Point, lifetime: 2, texture: Square, blend: Normal, {fields})",
                burst(1)
            )),
            1.0,
        )
    };
    let solid = "start_color: (1, 1, 1), end_color: (1, 1, 1)";
    for (fields, area) in [
        ("start_size: 10, end_size: 30", 400.0),
        ("start_size: 10, end_size: 30, size_easing: EaseIn", 225.0),
        (
            "start_size: 10, size_curve: [(0, 0), (0.25, 4), (1, 1)]",
            900.0,
        ),
        (
            "start_size: 10, aspect: 3, start_rotation: 30, angular_velocity: 15",
            300.0,
        ),
    ] {
        near(one(&format!("{solid}, {fields}")).sum(0), area, 2.0);
    }
    assert_eq!(
        one(&format!(
            "{solid}, start_size: 4, aspect: 10, start_rotation: 30, angular_velocity: 15"
        ))
        .at(10.5, 10.5)[0],
        1.0
    );
    for (fields, wanted) in [
        ("start_color: (1, 0.5, 0)", [0.5, 0.25, 0.0]),
        (
            "start_color: (1, 0, 0), end_color: (0, 0, 1), color_easing: EaseOut",
            [0.25, 0.0, 0.75],
        ),
        (
            "color_gradient: [(0, (1, 1, 1)), (0.4, (1, 0, 0)), (0.6, (0, 1, 0, 0.5))]",
            [0.375, 0.375, 0.0],
        ),
        (
            "end_color: \"white\", tints: [(0.2, 0.4, 0.6)]",
            [0.2, 0.4, 0.6],
        ),
    ] {
        near_all(one(fields).at(0.0, 0.0), wanted, 0.002);
    }
    let streak = light(
        &small(&format!(
            "Emitter(burst_count: 1, looping: false, shape: Point, angle: 0, speed: 10, stretch: 2, start_size: 4, texture: Square, {solid})"
        )),
        0.5,
    );
    near_all(
        [
            streak.sum(0),
            streak.at(16.0, 0.0)[0],
            streak.at(5.0, 3.0)[0],
        ],
        [96.0, 1.0, 0.0],
        0.1,
    );
}

#[test]
fn pools_of_any_size_update_every_particle() {
    for count in [1, 65, 4_194_241] {
        // Only a stepped particle meets the floor, and only one that does dies this early.
        let ron = small(&format!(
            "Emitter(burst_count: {count}, looping: false, shape: Point, angle: -90, speed: 60, floor: (y: -1.5, lifetime_loss: 1), start_size: 1)"
        ));
        let mut player = at(load(&ron), 0.02);
        let mut host = host();
        assert_eq!(host.alive(&mut player), [count]);
        player.advance(0.02);
        assert_eq!(host.alive(&mut player), [0]);
    }
}

#[test]
fn ten_million_particles_run_under_the_default_limits() {
    let ron = small(&format!(
        "Emitter({}, shape: Rect(size: 60), {})",
        burst(10_000_000),
        dots(1e-4)
    ));
    near(
        host_on(Executor::Compute).light(&mut load(&ron)).sum(0),
        1000.0,
        2.0,
    );
}

#[test]
fn an_emitters_look_depends_on_its_name_and_the_seed_alone() {
    let emitter = |name: &str, color: &str| {
        format!(
            "Emitter(name: \"{name}\", shape: Circle(radius: 20), speed: 5, rate: 30, start_size: 4, start_color: {color}),"
        )
    };
    let red = |ron: &str| {
        light(ron, 2.0)
            .pixels
            .iter()
            .map(|pixel| pixel[0])
            .collect::<Vec<_>>()
    };
    let a = emitter("a", "(1, 0, 0)");
    let other = emitter("b", "(0, 0, 1)");
    assert!(
        red(&small(&a)) == red(&small(&format!("{other} Group(children: [{a}])"))),
        "other nodes changed its particles"
    );
    let reseeded = small(&a).replace("size: (64", "seed: 1, size: (64");
    let renamed = small(&emitter("c", "(1, 0, 0)"));
    assert!(
        red(&small(&a)) != red(&renamed),
        "another name gave the same particles"
    );
    assert!(
        red(&small(&a)) != red(&reseeded),
        "another seed gave the same particles"
    );
}

#[test]
fn sub_emitters_fire_exactly_where_and_when_they_should() {
    let child = format!(
        "Emitter(name: \"child\", burst_count: 3, shape: Point, speed: 0, lifetime: 9, {}",
        dots(1e-3)
    );
    let parent = "Emitter(burst_count: 50, looping: false, shape: Point, angle: 0, speed: 20, lifetime: 1, start_size: 0";
    for (motion, link, place) in [
        ("", "", [20.0, 0.0]),
        ("", "trigger: Birth, inherit_velocity: 0.25", [10.0, 0.0]),
        (
            "gravity: (0, -80), floor: (y: -10),",
            "trigger: Collision",
            [10.0, -10.0],
        ),
        (
            "noise: (strength: 0.0001),",
            "inherit_velocity: -1",
            [0.0, 0.0],
        ),
        (
            "space: Local, position: (0, Keys([(0, 0), (2, 20)])),",
            "",
            [20.0, 10.0],
        ),
    ] {
        for fps in [5, 60] {
            let mut player = load(&small(&format!(
                "{parent}, {motion} sub_emitters: [(emitter: \"child\", {link})]), {child})"
            )));
            let mut host = host();
            host.play(&mut player, fps, 2.0);
            assert_eq!(host.alive(&mut player), [0, 150], "{motion} {link}");
            near_all(host.light(&mut player).centroid(0), place, 0.05);
        }
    }
    let alive = |nodes: &str| host().alive(&mut at(load(&small(nodes)), 11.0));
    let chained = format!(
        "{parent}, sub_emitters: [(emitter: \"child\")]), {child}, sub_emitters: [(emitter: \"last\")]), Emitter(name: \"last\", burst_count: 2"
    );
    assert_eq!(
        [
            alive(&format!("{chained})"))[2],
            alive(&format!("{chained}, max_particles: 7)"))[2]
        ],
        [300, 7]
    );
    let long_lived = child.replace("lifetime: 9", "lifetime: 99");
    near(
        alive(&format!(
            "{}, sub_emitters: [(emitter: \"child\", chance: 0.25)]), {long_lived})",
            parent.replace("50", "2000")
        ))[1] as f32,
        1500.0,
        180.0,
    );
    // Those whose slots were taken fire no death.
    assert_eq!(
        alive(&format!(
            "{parent}, max_particles: 10, sub_emitters: [(emitter: \"child\")]), {long_lived})"
        ))[1],
        30
    );
}
