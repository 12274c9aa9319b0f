//! An effect looks the same wherever it is put: copied, included, mirrored or far away.

use super::*;

#[test]
fn targets_stay_within_their_copy() {
    let emitter = burst(1, "name: \"e\", speed: 0");
    let field = "ForceField(targets: [\"e\"], strength: 40)";
    let all = particles(
        &format!("Group(copies: 3, children: [{emitter}, {field}])"),
        1.0,
    );
    near_all(
        all.iter().map(|own| own.position[0]).collect::<Vec<_>>(),
        [20.0; 3],
        0.01,
    );
    // One that is outside the copies reaches them all.
    let all = particles(
        &format!("Group(copies: 2, children: [{emitter}]), {field}"),
        1.0,
    );
    near_all(
        all.iter().map(|own| own.position[0]).collect::<Vec<_>>(),
        [20.0; 2],
        0.01,
    );

    let region = "PostProcess(targets: [\"r\"], effects: [Transparency(alpha: 0.5)])";
    let copies = |count: u32| {
        format!(
            "Group(copies: {count}, children: [Rect(name: \"r\", color: (0.2, 0, 0)), {region}])"
        )
    };
    let [one, two] = [1, 2].map(|count| light(&small(&copies(count)), 0.0).at(0.0, 0.0)[0]);
    near(two, one * (2.0 - one / 0.2), 0.002);
}

#[test]
fn a_floor_is_in_the_space_of_its_file() {
    let part = scene(&burst(
        1,
        "speed: 0, gravity: (0, -200), floor: (y: -20, bounce: 0)",
    ));
    for (placing, wanted) in [
        ("position: (0, 80)", 60.0),
        ("position: (0, -80), scale: 2", -120.0),
    ] {
        let ron = scene(&format!("Include(file: \"part.ron\", {placing})"));
        let mut player = at(load_with(&ron, &[("part.ron", part.as_bytes())]), 3.0);
        near(
            living(&mut host(), &mut player)[0][0].position[1],
            wanted,
            0.01,
        );
    }
}

#[test]
fn slow_motion_is_kept_far_from_the_origin() {
    for stepping in CLOSED_AND_STEPPED {
        let emitter = burst(
            1,
            &format!("{stepping} position: (1e6, 0), angle: 0, speed: 5"),
        );
        near(only_place(&emitter, 3.0)[0] - 1e6, 15.0, 0.07);
    }
}

#[test]
fn a_mirrored_emitter_draws_the_mirror_image() {
    for fields in [
        "texture: Flame",
        "texture: Square, aspect: 0.2, start_rotation: 20, angular_velocity: 30",
        "texture: Flame, space: Local, roll: 30",
        "texture: Flame, stretch: 0.1, steer: 40",
        "texture: Flame, facing: Velocity, start_rotation: 20, surface: ()",
        "texture: Flame, facing: Node, start_rotation: 20",
    ] {
        let emitter = burst(
            1,
            &format!("angle: 20, speed: 12, start_size: 32, {fields}"),
        );
        let [plain, mirrored] = [1, -1].map(|x| {
            light(
                &small(&format!("Group(scale: ({x}, 1), children: [{emitter}])")),
                1.0,
            )
        });
        assert2::assert!(plain.sum(0) > 30.0);
        plain.assert_every_pixel(|[x, y], pixel| (pixel[0] - mirrored.at(-x, y)[0]).abs() < 0.01);
    }
}

#[test]
fn a_local_emitter_is_squashed_like_a_sprite() {
    let pose = "scale: (1, 0.25), rotation: 30";
    let emitter = burst(
        1,
        &format!(
            "{pose}, space: Local, speed: 0, start_size: 50, texture: Disc, end_color: \"white\""
        ),
    );
    let ellipse = light(&small(&format!("Ellipse(size: 50, {pose})")), 0.0);
    assert2::assert!(light(&small(&emitter), 1.0).largest_gap(&ellipse) < 0.05);
}

#[test]
fn a_streak_keeps_its_heading_at_rest() {
    for stepping in CLOSED_AND_STEPPED {
        let look =
            "texture: Square, start_size: 20, aspect: 0.25, stretch: 0.1, end_color: \"white\"";
        let emitter = burst(
            1,
            &format!("{stepping} {look}, angle: 0, speed: 400, damping: 80"),
        );
        let picture = light(&small(&emitter), 3.5);
        assert_eq!(
            [picture.at(13.0, 0.0)[0], picture.at(5.0, 8.0)[0]],
            [1.0, 0.0],
            "{stepping}"
        );
    }
}

#[test]
fn a_step_easing_holds_each_stop_until_the_next() {
    let gradient = "[(0, (1, 0, 0)), (0.3, (0, 1, 0)), (0.6, (0, 0, 1))]";
    let emitter = burst(
        1,
        &format!(
            "color_easing: Step, color_gradient: {gradient}, start_size: 1, size_easing: Step, size_curve: [(0, 1), (0.5, 2)]"
        ),
    );
    let seen = [1.0, 2.2, 3.0].map(|time| particles(&emitter, time).remove(0));
    assert_eq!(
        seen.each_ref().map(|own| own.color),
        [[1., 0., 0., 1.], [0., 1., 0., 1.], [0., 0., 1., 1.]]
    );
    assert_eq!(seen.map(|own| own.size[0]), [1.0, 2.0, 2.0]);
}

#[test]
fn the_newest_can_be_drawn_behind() {
    let look = "rate: 1, lifetime: 2, shape: Point, speed: 0, texture: Square, blend: Normal, color_gradient: [(0, \"red\"), (0.5, \"blue\", Step)]";
    for extra in ["", "trail: (),", "surface: (),"] {
        for (newest, wanted) in [
            ("Front", [1.0, 0.0, 0.0, 1.0]),
            ("Back", [0.0, 0.0, 1.0, 1.0]),
        ] {
            let picture = light(
                &small(&format!("Emitter({extra} {look}, newest: {newest})")),
                3.0,
            );
            near_all(picture.at(0.0, 0.0), wanted, 1e-3);
        }
    }
}

#[test]
fn faint_light_adds_up_over_a_bright_background() {
    let emitter = burst(
        1000,
        "speed: 0, start_size: 200, texture: Square, start_color: (1, 1, 1, 0.0004)",
    );
    let ron = format!("Scene(size: (32, 32), background: (0.5, 0.5, 0.5), nodes: [{emitter}])");
    for executor in EXECUTORS {
        near(
            host_on(executor).light(&mut load(&ron)).at(0.0, 0.0)[0],
            0.9,
            0.002,
        );
    }
}
