//! `shape: From`: births on another node.

use std::f32::consts::{PI, TAU};

use super::*;

const COUNT: u32 = 4000;

fn from(options: &str) -> String {
    format!("shape: From(node: \"f\", {options}), end_color: \"white\",")
}

fn born_on(figure: &str, files: &[(&str, &[u8])]) -> Vec<ParticleState> {
    // The emitter's own place does not count.
    let emitter = burst(
        COUNT,
        &format!("{} speed: 0, position: (500, 0)", from("colors: true")),
    );
    let all = particles_with(&format!("{figure}, {emitter}"), files, 0.1);
    assert_eq!(all.len(), COUNT as usize);
    all
}

fn radius(particle: &ParticleState) -> f32 {
    particle.position[0].hypot(particle.position[1])
}

fn turns(particle: &ParticleState) -> f32 {
    (particle.position[1].atan2(particle.position[0]) / TAU).rem_euclid(1.0)
}

#[test]
fn on_a_sprite_they_go_by_alpha_and_take_its_colours() {
    // Above: red at a third of the alpha, then green. Below: clear.
    let texel = |x: u32, y: u32| match (x, y) {
        (0..4, 0..4) => [255, 0, 0, 85],
        (_, 0..4) => [0, 255, 0, 255],
        _ => [0, 0, 255, 0],
    };
    let sprite = "Sprite(name: \"f\", texture: \"s.png\", size: (80, 40), position: (10, 0), color: (1, 1, 0), opacity: 0)";
    let all = born_on(sprite, &[("s.png", &png(8, 8, texel))]);
    let share_left_of = |x: f32| {
        if x < 0.0 {
            (x + 40.0) / 160.0
        } else {
            0.25 + 0.75 * x / 40.0
        }
    };
    assert_uniform(all.iter().map(|own| share_left_of(own.position[0] - 10.0)));
    assert_uniform(all.iter().map(|own| own.position[1] / 20.0));
    for own in &all {
        let is_green = f32::from(own.position[0] >= 10.0);
        near_all(own.color, [1.0 - is_green, is_green, 0.0, 1.0], 2e-3);
    }
}

#[test]
fn on_shapes_and_strips_they_go_by_area() {
    let all = born_on(
        "Rect(name: \"f\", size: (80, 20), rotation: 90, scale: 2)",
        &[],
    );
    assert_uniform(all.iter().map(|own| own.position[0] / 40.0 + 0.5));
    assert_uniform(all.iter().map(|own| own.position[1] / 160.0 + 0.5));

    for ring in [
        "Ellipse(name: \"f\", size: 100, stroke: 40)",
        "Arc(name: \"f\", radius: 50, width: 40)",
    ] {
        let all = born_on(ring, &[]);
        assert_uniform(all.iter().map(|own| (radius(own).powi(2) - 900.0) / 4000.0));
        assert_uniform(all.iter().map(turns));
    }
    let all = born_on("Arc(name: \"f\", sweep: (0, 90))", &[]);
    assert_uniform(all.iter().map(|own| 4.0 * turns(own)));

    // Its width falls to 0, and it is too thin for its round end to count.
    let all = born_on(
        "Line(name: \"f\", points: [(0, 0), (300, 0), (300, 100)], width: 1, width_curve: [(0, 1), (1, 0)])",
        &[],
    );
    assert_uniform(
        all.iter()
            .map(|own| (1.0 - (own.position[0] + own.position[1]) / 400.0).powi(2)),
    );

    // The cover of (1 − r)² within a radius.
    let all = born_on("Blob(name: \"f\", radius: 1)", &[]);
    assert_uniform(
        all.iter()
            .map(radius)
            .map(|r| r * r * (6.0 - 8.0 * r + 3.0 * r * r)),
    );
}

#[test]
fn on_a_text_they_lie_where_it_is_drawn() {
    let text =
        "Text(name: \"f\", text: \"Ox\", size: 150, font: Bold, color: \"red\", rotation: 20)";
    let drawn = light(&scene(text), 0.0);
    let all = born_on(text, &[]);
    let on_ink = all
        .iter()
        .filter(|own| drawn.at(own.position[0], own.position[1])[0] > 0.2);
    assert2::assert!(on_ink.count() as f32 > 0.98 * COUNT as f32);
    let mean =
        [0, 1].map(|axis| all.iter().map(|own| own.position[axis]).sum::<f32>() / COUNT as f32);
    near_all(mean, drawn.centroid(0), 2.5);
    near_all(all[0].color, [1.0, 0.0, 0.0], 1e-3);
}

#[test]
fn on_a_solid_they_go_by_area_and_fly_along_its_normal() {
    let flown = |solid: &str| {
        let emitter = burst(COUNT, &format!("{} speed: 10", from("")));
        particles(&format!("{solid}, {emitter}"), 1.0)
    };
    for scale in ["1", "(-1, 1, 1)"] {
        let all = flown(&format!(
            "Mesh(name: \"f\", model: Cube, size: (20, 40, 80), scale: {scale})"
        ));
        // The faces across x, y and z have areas of 32, 16 and 8.
        for (axis, half_side, share) in [
            (0, 10.0, 4.0 / 7.0),
            (1, 20.0, 2.0 / 7.0),
            (2, 40.0, 1.0 / 7.0),
        ] {
            let off_face = all
                .iter()
                .filter(|own| (own.position[axis].abs() - half_side - 10.0).abs() < 1e-3);
            near(off_face.count() as f32 / COUNT as f32, share, 0.025);
        }
    }
    let all = flown("Cylinder(name: \"f\", radii: 30, height: 50)");
    assert_uniform(all.iter().map(|own| own.position[1] / 50.0));
    assert_uniform(
        all.iter()
            .map(|own| own.position[2].atan2(own.position[0]) / TAU + 0.5),
    );
    for own in &all {
        near(own.position[0].hypot(own.position[2]), 40.0, 0.1);
    }
}

#[test]
fn a_models_texture_gives_its_colours() {
    let halves = png(8, 8, |x, _| {
        if x < 4 {
            [255, 0, 0, 255]
        } else {
            [0, 0, 255, 255]
        }
    });
    let quad = "v -50 0 0\nv 50 0 0\nv 50 9 0\nv -50 9 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";
    for figure in [
        "Mesh(name: \"f\", model: \"q.obj\", texture: \"t.png\")",
        "Line(name: \"f\", texture: \"t.png\")",
    ] {
        let all = born_on(figure, &[("t.png", &halves), ("q.obj", quad.as_bytes())]);
        for own in all
            .iter()
            .filter(|own| (8.0..49.0).contains(&own.position[0].abs()))
        {
            let is_blue = f32::from(own.position[0] > 0.0);
            near_all(own.color, [1.0 - is_blue, 0.0, is_blue], 2e-3);
        }
    }
}

#[test]
fn each_is_born_on_the_node_as_it_was_at_that_instant() {
    // One cell has a texel at its top, and the other at its bottom.
    let sheet = png(2, 2, |x, y| [255, 255, 255, 255 * u8::from(x == y)]);
    let sprite = "Sprite(name: \"f\", texture: \"s.png\", size: (0.01, 20), sheet: (columns: 2, fps: 1), position: Keys([(0, (0, 0)), (2, (200, 0))]))";
    for fields in ["", "floor: (y: -1e5)", "space: Local, position: (0, 50)"] {
        let emitter = format!("Emitter({} rate: 77, speed: 0, {fields})", from(""));
        let all = particles_with(&format!("{sprite}, {emitter}"), &[("s.png", &sheet)], 1.9);
        assert2::assert!(all.len() > 140);
        for own in all {
            let born = 1.9 - own.age;
            near(own.position[0], 100.0 * born, 0.02);
            assert_eq!(own.position[1] > 0.0, born < 1.0, "{born}");
        }
    }
    let growing = "Ellipse(name: \"f\", size: Keys([(0, 0), (2, 400)]), stroke: 0.01)";
    for own in particles(
        &format!("{growing}, Emitter({} rate: 77, speed: 0)", from("")),
        1.9,
    ) {
        // A shape is as it was at the start of the step.
        near(radius(&own), 100.0 * (1.9 - own.age) - 0.85, 1.0);
    }
}

#[test]
fn a_trail_bears_them_along_the_way_that_it_has_come() {
    let trail = "Trail(name: \"f\", seconds: 0.5, width: 0.1, width_curve: [(0, 1)], position: Keys([(0, (0, 9)), (2, (200, 9))]))";
    let emitter = burst(COUNT, &format!("{} speed: 0, start: 1", from("")));
    let all = particles(&format!("{trail}, {emitter}"), 1.7);
    assert_uniform(all.iter().map(|own| own.position[0] / 50.0 - 1.0));
}

#[test]
fn nothing_is_born_while_the_node_is_not_there() {
    let nodes = format!(
        "Rect(name: \"f\", start: 1), Emitter({} rate: 60)",
        from("")
    );
    assert!(particles(&nodes, 0.9).is_empty());
    near(particles(&nodes, 1.5).len() as f32, 30.0, 1.0);
    let blank = format!("Text(name: \"f\"), Emitter({})", from(""));
    assert!(particles(&blank, 1.0).is_empty());
}

#[test]
fn a_sweep_orders_each_cycles_births_across_it() {
    let white = png(64, 64, |_, _| [255; 4]);
    for figure in [
        "Sprite(name: \"f\", texture: \"w.png\", size: 100)",
        "Rect(name: \"f\")",
    ] {
        for (degrees, axis, way) in [(0, 0, 1.0), (270, 1, -1.0)] {
            let swept = |births: &str, time: f64| {
                let emitter = format!(
                    "Emitter({} duration: 2, speed: 0, {births})",
                    from(&format!("sweep: {degrees}"))
                );
                particles_with(&format!("{figure}, {emitter}"), &[("w.png", &white)], time)
            };
            let share_of = |own: &ParticleState| own.position[axis] * way / 100.0 + 0.5;
            let all = swept("rate: 600", 3.0);
            for own in &all {
                near(share_of(own), (3.0 - own.age) / 2.0 % 1.0, 0.03);
            }
            assert_uniform(all.iter().map(|own| own.position[1 - axis] / 100.0 + 0.5));

            // Each of four bursts takes a quarter, and the fifth begins again.
            let all = swept("burst_count: 300, burst_interval: 0.5", 2.1);
            for (number, own) in all.iter().enumerate() {
                near(share_of(own), number as f32 / 1200.0 % 1.0, 0.03);
            }
        }
    }
}

#[test]
fn a_slanting_sweep_follows_the_drawn_proportions() {
    let sprite = "Sprite(name: \"f\", texture: \"w.png\", size: (200, 50))";
    let emitter = burst(2000, &format!("{} speed: 0", from("sweep: 45")));
    let all = particles_with(
        &format!("{sprite}, {emitter}"),
        &[("w.png", &png(64, 64, |_, _| [255; 4]))],
        0.1,
    );
    let along = |own: &ParticleState| (own.position[0] + own.position[1]) * (PI / 4.0).cos();
    assert!(
        all.windows(2)
            .all(|pair| along(&pair[1]) > along(&pair[0]) - 6.0)
    );
}

#[test]
fn each_copy_is_born_on_its_own_node() {
    let emitter = burst(1, &format!("{} speed: 0", from("")));
    let copies = |inner: &str| {
        format!(
            "Group(copies: 3, position: (Random(-99, 99), 0), children: [Rect(name: \"f\", size: 0.01), {inner}])"
        )
    };
    let places = |inner: &str| {
        particles(&copies(inner), 0.1)
            .iter()
            .map(|own| own.position[0])
            .collect::<Vec<_>>()
    };
    near_all(places(&emitter), places(&burst(1, "speed: 0")), 0.01);
}

#[test]
fn a_node_that_cannot_bear_them_is_refused() {
    for (nodes, cause) in [
        (
            "Group(name: \"f\"), Emitter(shape: From(node: \"f\"))",
            "no sprite, shape, text, mesh or strip is named `f`",
        ),
        (
            "Rect(name: \"logo\"), Collider(shape: From(node: \"lgoo\"))",
            "`logo`",
        ),
        ("Emitter(shape: From())", "`node`"),
        ("Collider(shape: From)", "`node`"),
        (
            "Rect(name: \"f\", ui: true), Emitter(shape: From(node: \"f\"))",
            "must both have `ui: true`",
        ),
    ] {
        mentions(&refusal(nodes, &[]), &["scene.ron:1:", cause]);
    }
}
