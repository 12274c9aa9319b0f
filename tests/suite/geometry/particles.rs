//! Particles as meshes, ribbons and trails, and which way they point.

use super::*;

const ONE: &str = "burst_count: 1, burst_interval: 0, shape: Point, end_color: \"white\"";

#[test]
fn a_mesh_particle_has_its_size_and_stays_whole_all_its_life() {
    let ball = "Emitter(burst_count: 1, shape: Point, speed: 0, lifetime: 1, model: Sphere, start_size: 80, tumble: 90, surface: (lit: 0))";
    for time in [0.0, 0.9] {
        assert_area(&flat(ball), time, PI * 1600.0);
    }
}

#[test]
fn a_particle_tumbles_at_its_rate() {
    let cube = flat(&format!(
        "Emitter({ONE}, speed: 0, model: Cube, start_size: 60, tumble: 120)"
    ));
    let [start, halfway, whole_turn] = [0.5, 2.0, 3.5].map(|time| light(&cube, time));
    assert2::assert!(start.mean_square_gap(&halfway) > 1e-3);
    assert2::assert!(start.mean_square_gap(&whole_turn) < 1e-6);
}

#[test]
fn a_picture_points_along_its_heading_and_keeps_that_at_rest() {
    // The top half of the picture is red, and the bottom half blue.
    let halves = png(8, 8, |_, y| {
        if y < 4 {
            [255, 0, 0, 255]
        } else {
            [0, 0, 255, 255]
        }
    });
    for (motion, degrees) in [
        ("angle: 30, speed: 5", 30.0_f32),
        ("angle: 90, speed: 9, gravity: (3, -3)", 0.0),
        ("angle: 200, speed: 200, damping: 90", 200.0),
        (
            "angle: 270, speed: 30, floor: (y: -9, bounce: 0, friction: 1)",
            270.0,
        ),
        ("angle: 30, speed: 5, start_rotation: 45", 75.0),
    ] {
        for look in ["", "surface: ()"] {
            let ron = flat(&format!(
                "Emitter({ONE}, {motion}, facing: Velocity, texture: \"h.png\", start_size: 40, {look})"
            ));
            let picture = host().light(&mut at(load_with(&ron, &[("h.png", &halves)]), 3.0));
            let ([top_x, top_y], [x, y]) = (picture.centroid(0), picture.centroid(2));
            let length = (top_x - x).hypot(top_y - y);
            let (sin, cos) = degrees.to_radians().sin_cos();
            near_all(
                [(top_x - x) / length, (top_y - y) / length],
                [cos, sin],
                0.01,
            );
        }
    }
}

#[test]
fn a_shard_points_along_its_heading() {
    let shard = format!(
        "Emitter({ONE}, angle: 0, speed: 1, model: Shard, facing: Velocity, surface: (lit: 0))"
    );
    let picture = light(&flat(&shard), 0.0);
    assert2::assert!(picture.mean_of(0, |x, _| x.abs()) > 2.0 * picture.mean_of(0, |_, y| y.abs()));
}

#[test]
fn a_trail_of_seconds_reaches_back_so_far_at_any_instant() {
    let whole = "width: 6, width_curve: [(0, 1)], color_gradient: [(0, \"white\")]";
    for (points, seconds) in [(4, 0.5), (64, 0.2)] {
        let trail = format!("trail: (seconds: {seconds}, points: {points}, {whole})");
        let ron = flat(&format!(
            "Emitter({ONE}, position: (-60, 0), angle: 0, speed: 100, start_size: 0, {trail})"
        ));
        for time in [0.1_f32, 0.61, 0.777, 1.1] {
            let length = 100.0 * time.min(seconds);
            let picture = light(&ron, time.into());
            near(picture.sum(0), 6.0 * length + PI * 9.0, 2.0);
            near(
                picture.centroid(0)[0],
                -60.0 + 100.0 * time - length / 2.0,
                0.1,
            );
        }
    }
}

#[test]
fn a_particles_trail_has_its_own_uv_and_material() {
    let trail = "trail: (seconds: 0.8, width: 12, width_curve: [(0, 1)], material: \"uv.wgsl\")";
    let ron = flat(&format!(
        "Emitter({ONE}, position: (-50, 0), angle: 0, speed: 100, start_size: 0, {trail})"
    ));
    let picture = uv_picture(&ron, 1.0);
    for x in [-25.5, 10.5, 44.5] {
        near_all(
            picture.at(x, 2.5),
            [(50.0 - x) / 80.0, 0.5 - 2.5 / 12.0, 1.0],
            0.004,
        );
    }
}

#[test]
fn a_ribbon_joins_the_living_in_order_of_birth() {
    let ribbon = |fields: &str| {
        let look =
            "start_size: 10, texture: Square, blend: Normal, color_gradient: [(0, (1, 1, 1, 0.5))]";
        flat(&format!(
            "Emitter(ribbon: true, position: (-50, 0), shape: Point, angle: 0, speed: 100, rate: 20, {look}, {fields})"
        ))
    };
    // Between 0.5 and 1 s, particles die at random, and leave no gap.
    for fields in [
        "lifetime: 1",
        "lifetime: (0.5, 1)",
        "lifetime: 1, facing: Node",
    ] {
        let picture = light(&ribbon(fields), 2.02);
        let row: Vec<_> = (-45..62).map(|x| picture.at(x as f32, 2.0)[0]).collect();
        let whole = row.iter().take_while(|&&alpha| is_half(alpha)).count();
        assert2::assert!(whole >= 45, "{fields}");
        assert2::assert!(
            row[whole + 2..].iter().all(|&alpha| alpha == 0.0),
            "{fields}"
        );
        near(
            (-9..9).map(|y| picture.at(-20.0, y as f32)[0]).sum(),
            5.0,
            0.01,
        );
    }
}

#[test]
fn fewer_pixels_keep_the_light_and_the_place() {
    for blend in ["Additive", "Normal", "Subtract"] {
        let puff = |resolution: &str| {
            let emitter = format!(
                "Emitter({ONE}, position: (13, -7), speed: 0, start_size: 90, blend: {blend}, resolution: {resolution})"
            );
            light(
                &format!(
                    "Scene(size: (127, 125), background: (0.4, 0.4, 0.4), nodes: [{emitter}])"
                ),
                0.0,
            )
        };
        let full = puff("Full");
        for resolution in ["Half", "Quarter"] {
            let reduced = puff(resolution);
            assert2::assert!(reduced != full);
            assert2::assert!(
                reduced.mean_square_gap(&full) < 1e-5,
                "{blend} at {resolution}"
            );
        }
    }
}

#[test]
fn sizes_follow_the_new_easings() {
    for (fields, time, share) in [
        (
            "start_size: 40, end_size: 80, size_easing: Back",
            0.5,
            1.0877,
        ),
        (
            "start_size: 40, end_size: 80, size_easing: Elastic",
            0.1,
            1.25,
        ),
        (
            "start_size: 40, end_size: 80, size_easing: Bezier(0.25, 0.1, 0.25, 1)",
            0.5,
            0.8024,
        ),
        (
            "start_size: 40, size_curve: [(0, 1), (1, 2, Bounce)]",
            0.5,
            0.7656,
        ),
        (
            "start_size: 40, size_curve: [(0, 1), (0.6, 2, Step)]",
            0.59,
            0.0_f32,
        ),
    ] {
        let square = flat(&format!(
            "Emitter({ONE}, lifetime: 1, speed: 0, texture: Square, {fields})"
        ));
        assert_area(&square, time, (40.0 + 40.0 * share).powi(2));
    }
}

#[test]
fn solid_particles_show_their_outsides_through_any_mirror() {
    let white = png(2, 2, |_, _| [255; 4]);
    for (camera, fields) in [
        ("", ""),
        ("", "scale: (-1, 1)"),
        ("", "scale: (-1, 1), space: Local"),
        ("", "scale: Keys([(0, (1, 1)), (0.5, (-1, 1), Step)])"),
        ("camera: (fov: 45),", ""),
    ] {
        // A texture might have holes, so with one every face is drawn.
        let [plain, textured] = ["", r#"texture: "white.png","#].map(|texture| {
            let ron = format!(
                "Scene(size: 128, {camera} nodes: [Emitter({texture} rate: 12, lifetime: 1, \
                 speed: 50, model: Rock, start_size: 24, tumble: 90, {fields})])"
            );
            host().light(&mut at(load_with(&ron, &[("white.png", &white)]), 0.9))
        });
        assert2::assert!(plain.sum(0) > 200.0);
        assert!(plain.mean_square_gap(&textured) < 1e-5, "{camera} {fields}");
    }
}
