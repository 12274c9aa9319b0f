//! Each kind of motion against its closed form.

use super::*;

/// One particle that is launched to the right at 40 a second, and lives for 4.
#[track_caller]
fn assert_place(fields: &str, time: f64, wanted: [f32; 2]) {
    for stepping in CLOSED_AND_STEPPED {
        let emitter = burst(1, &format!("{stepping} angle: 0, speed: 40, {fields}"));
        near_all(only_place(&emitter, time), wanted, 0.02);
    }
}

#[test]
fn a_speed_scale_multiplies_only_the_launch() {
    assert_place("speed_scale: Life([(0, 1), (1, 0)])", 3.999, [80.0, 0.0]);
    assert_place(
        "speed_scale: Life([(0, 1), (1, 0)]), gravity: (0, 5)",
        2.0,
        [60.0, 10.0],
    );
    assert_place(
        "speed_scale: Life([(0, 2), (0.25, 0, Step)])",
        3.0,
        [80.0, 0.0],
    );
    assert_place("speed_scale: Keys([(0, 0), (2, 1)])", 3.0, [80.0, 0.0]);
    let coasted = (1.0 - (-1.5_f32).exp()) / 0.5;
    assert_place("speed_scale: 2, damping: 0.5", 3.0, [80.0 * coasted, 0.0]);
    // The integral of 40·(t/4)·e^(−t/2).
    let wanted = 40.0 * (1.0 - 2.5 * (-1.5_f32).exp());
    assert_place(
        "speed_scale: Life([(0, 0), (1, 1)]), damping: 0.5",
        3.0,
        [wanted, 0.0],
    );
}

#[test]
fn steering_at_a_steady_rate_flies_a_circle() {
    let radius = 160.0 / std::f32::consts::TAU;
    assert_place("steer: Life([(0, 0), (1, 360)])", 1.0, [radius, radius]);
    assert_place("steer: Life([(0, 0), (1, 360)])", 2.0, [0.0, 2.0 * radius]);
    assert_place("steer: 90", 1.0, [0.0, 40.0]);
}

#[test]
fn a_drift_is_not_damped() {
    let coasted = (1.0 - (-4.0_f32).exp()) / 2.0;
    assert_place("drift: (0, 7), damping: 2", 2.0, [40.0 * coasted, 14.0]);
    assert_place(
        "drift: (0, Life([(0, 0), (0.5, 20), (1, 0)]))",
        3.0,
        [120.0, 35.0],
    );
    assert_place(
        "drift: Keys([(0, (0, 0)), (2, (-40, 10))])",
        2.0,
        [40.0, 10.0],
    );
}

#[test]
fn deceleration_stops_a_particle_and_never_turns_it_back() {
    assert_place("deceleration: 20", 1.0, [30.0, 0.0]);
    assert_place("deceleration: 20", 3.5, [40.0, 0.0]);
    assert_place("deceleration: 30, gravity: (10, 0)", 3.5, [40.0, 0.0]);
}

#[test]
fn a_speed_limit_holds_whatever_pulls() {
    assert_place("max_speed: 60, gravity: (20, 0)", 3.0, [170.0, 0.0]);
    assert_place("max_speed: 50, drift: (30, 0)", 2.0, [140.0, 0.0]);
    // It is at the limit from 0.5 s on, and turns as the pull across its way bends it.
    let emitter = burst(1, "angle: 0, speed: 40, max_speed: 50, gravity: (0, 60)");
    for time in [1.0, 3.0] {
        let [before, after] = [-0.05, 0.05].map(|offset| only_place(&emitter, time + offset));
        let [x, y] = [0, 1].map(|axis| (after[axis] - before[axis]) / 0.1);
        near(x.hypot(y), 50.0, 0.05);
        let slope = (0.75_f32.asinh() + 1.2 * (time as f32 - 0.5)).sinh();
        near(y.atan2(x), slope.atan(), 0.01);
    }
}

#[test]
fn a_picture_can_point_the_way_that_it_was_launched() {
    let look = "texture: Square, start_size: 4, aspect: 10, end_color: \"white\"";
    for node in [
        "",
        "rotation: 25,",
        "rotation: 25, space: Local,",
        "scale: (-1, 1),",
    ] {
        let emitter = burst(
            1,
            &format!("{node} {look}, angle: (20, 70), speed: 40, rotate_to_launch: true"),
        );
        let [x, y] = only_place(&emitter, 1.0);
        let picture = light(&scene(&emitter), 1.0);
        near(picture.at(1.4 * x, 1.4 * y)[0], 1.0, 0.01);
        near(picture.at(x - 0.2 * y, y + 0.2 * x)[0], 0.0, 0.01);
    }
}

#[test]
fn radial_and_tangential_acceleration_are_about_the_place_of_birth() {
    let leaving = "position: Keys([(0.5, (10, 20)), (1, (99, 0))])";
    assert_place(
        &format!("{leaving}, radial_acceleration: -10"),
        2.0,
        [70.0, 20.0],
    );
    // v²/r holds it on a circle, a quarter of which takes π/2 seconds.
    let on_ring = "shape: Path(points: [(40, 0), (40, 0)])";
    let circling = burst(
        1,
        &format!("{on_ring}, angle: 90, speed: 40, radial_acceleration: -40"),
    );
    near_all(
        only_place(&circling, std::f64::consts::FRAC_PI_2),
        [0.0, 40.0],
        0.02,
    );
    let turning = burst(
        1,
        &format!("{on_ring}, speed: 0, tangential_acceleration: 8"),
    );
    near_all(only_place(&turning, 0.5), [40.0, 1.0], 0.01);
}

#[test]
fn an_orbit_turns_the_offset_from_the_emitter() {
    assert_place("orbit: (speed: 90), position: (5, 5)", 1.0, [5.0, 45.0]);
    assert_place(
        "orbit: (speed: Life([(0, 0), (1, 180)]), radius: 10)",
        2.0,
        [0.0, 90.0],
    );
    assert_place(
        "orbit: (speed: Keys([(0, 0), (2, -90)]))",
        2.0,
        [0.0, -80.0],
    );
    assert_place("orbit: (speed: 90), scale: (-1, 1)", 1.0, [0.0, 40.0]);
    // With no speed, it goes out the way that it was aimed.
    let resting = burst(
        1,
        "angle: 90, speed: 0, orbit: (speed: 90, radius: Life([(0, 40), (1, 0)]))",
    );
    near_all(only_place(&resting, 1.0), [-30.0, 0.0], 0.01);
    let about_y = burst(
        1,
        "angle: 0, speed: 40, orbit: (speed: 90, axis: (0, 1, 0))",
    );
    near_all(
        particles(&about_y, 1.0)[0].position,
        [0.0, 0.0, -40.0],
        0.01,
    );
}

#[test]
fn a_particle_inherits_its_emitters_velocity_but_not_a_jump() {
    let moving = "position: Keys([(0, (0, 0)), (1, (0, 30))]), inherit_velocity: 0.5";
    assert_place(moving, 2.0, [80.0, 30.0]);
    let jumping = "position: Keys([(0, (0, 0)), (0.01, (0, 30), Step)]), inherit_velocity: 1";
    assert_place(jumping, 2.0, [80.0, 0.0]);
}

#[test]
fn a_seeker_eases_to_a_moving_node_and_fires_there() {
    let goal = "Group(name: \"goal\", position: Keys([(0, (0, 60)), (4, (-40, 60))]))";
    let spark = "Emitter(name: \"spark\", burst_count: 1, shape: Point, speed: 0)";
    for extra in [
        "",
        "floor: (y: -999),",
        "space: Local, rotation: 0, position: (0, 0),",
    ] {
        let fields = "angle: 0, speed: 40, seek: (node: \"goal\", arrive: (0.25, 0.75)), sub_emitters: [(emitter: \"spark\")]";
        let nodes = format!(
            "{}, {goal}, {spark}",
            burst(1, &format!("{extra} {fields}"))
        );
        near_all(only_place(&nodes, 1.0), [40.0, 0.0], 0.01);
        near_all(only_place(&nodes, 2.005), [29.7, 30.225], 0.01);
        near_all(only_place(&nodes, 3.505), [-35.05, 60.0], 0.01);
        near_all(only_place(&nodes, 4.5), [-40.0, 60.0], 0.01);
    }
}

#[test]
fn a_seeker_finds_a_ui_node_at_any_aspect_ratio_and_with_any_camera() {
    let coin = burst(
        1,
        "start_size: 9, end_color: \"white\", seek: (node: \"icon\", arrive: (0, 0.2))",
    );
    let icon = "Group(name: \"icon\", ui: true, anchor: (1, 1), position: (-10, -12))";
    for camera in [
        "zoom: 2, position: (30, 9)",
        "position: (90, 50, 200), look_at: (0, 0, 0)",
    ] {
        let ron = format!("Scene(size: (64, 64), camera: ({camera}), nodes: [{coin}, {icon}])");
        for size in [[64, 64], [160, 64], [64, 100]] {
            let format = fxrun::wgpu::TextureFormat::Rgba8Unorm;
            let picture = host().sized(&mut at(load(&ron), 2.0), size, format);
            let corner = size.map(|side| side as f32 / 2.0);
            near_all(
                picture.centroid(0),
                [corner[0] - 10.0, corner[1] - 12.0],
                0.2,
            );
        }
    }
}

#[test]
fn what_has_a_closed_form_keeps_no_memory() {
    for fields in [
        "speed_scale: Life([(0, 1), (1, 0)]), gravity: (0, Vary(1, 9))",
        "speed_scale: Vary(1, 2), steer: Vary(0, 90), damping: Vary(0, 2)",
        "drift: Life([(0, (1, 2)), (1, (9, 0), EaseIn)]), deceleration: Vary(1, 9)",
        "orbit: (speed: Life([(0, 9), (1, 90)]), radius: Vary(0, 9)), inherit_velocity: 1",
        "name: \"e\", seek: (node: \"e\")",
    ] {
        let passes = host()
            .inspect(&mut at(load(&scene(&burst(9, fields))), 1.0))
            .passes;
        assert!(
            passes.iter().all(|pass| pass.label != "take_steps"),
            "{fields}"
        );
    }
}

#[test]
fn the_camera_does_not_change_how_noise_moves_particles() {
    for (noise, is_solid) in [("", false), ("solid: true", true)] {
        let emitter = burst(1, &format!("speed: 9, noise: (strength: 50, {noise})"));
        let [flat, seen] = ["", "camera: (fov: 50),"].map(|camera| {
            let mut player = load(&format!(
                "Scene({camera} size: (64, 64), nodes: [{emitter}])"
            ));
            player.seek(2.0);
            living(&mut host(), &mut player)[0][0].position
        });
        assert_eq!(flat, seen);
        assert_eq!(flat[2] != 0.0, is_solid);
    }
}
