//! How particles reach the picture: their light, their order and their materials.

use super::{burst, dots};
use std::f32::consts::PI;

use crate::support::*;

#[test]
fn small_particles_keep_their_light_wherever_they_fall() {
    for (texture, share) in [
        ("Soft", PI / 24.0),
        ("Disc", PI / 4.0),
        ("Square", 1.0),
        ("Ring", 0.09 * PI),
        ("Star", 0.035),
    ] {
        for size in [0.2, 0.9, 40.0] {
            let ron = small(&format!(
                "Emitter(burst_count: 1, looping: false, shape: Point, angle: 30, speed: 1, start_size: {size}, texture: {texture}, start_color: (0.5, 0, 0), end_color: (0.5, 0, 0))"
            ));
            [0.0, 0.3, 0.6].into_iter().for_each(|time| {
                near(
                    light(&ron, time).sum(0),
                    0.5 * share * size * size,
                    0.02 * share * size * size,
                )
            });
        }
    }
}

#[test]
fn a_million_faint_particles_on_one_pixel_neither_stall_nor_wrap() {
    for executor in EXECUTORS {
        let pile = |each: f32, exposure: f32| {
            let ron = format!(
                "Scene(size: (9, 9), display: (exposure: {exposure}), nodes: [Emitter({}, shape: Point, {})])",
                burst(1_000_000),
                dots(each)
            );
            host_on(executor).light(&mut load(&ron)).at(0.0, 0.0)[0]
        };
        near_all(
            [
                pile(5e-7, 1.0),
                pile(1e-3, 5e-4),
                pile(0.15, 1e-5),
                pile(1.0, 1e-5),
                pile(900.0, 1e-5),
            ],
            [0.5, 0.5, 0.655, 0.655, 0.655],
            0.01,
        );
    }
}

#[test]
fn summed_light_matches_a_sum_in_doubles() {
    // Births at known instants along a known path put each particle at a known place.
    let ron = small(&format!(
        "Emitter(rate: 6000, shape: Point, speed: 0, position: Keys([(0, (-30, -11)), (1, (30, 17))]), {})",
        dots(0.004)
    ));
    let mut exact = vec![0.0_f64; 64 * 64];
    for share in (0..6000).map(|birth| (f64::from(birth) + 0.5) / 6000.0) {
        let x = 1.5 + 60.0 * share;
        let y = 42.5 - 28.0 * share;
        for (column, row) in [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)]
            .map(|(right, down)| (x.floor() + right, y.floor() + down))
        {
            exact[(row * 64.0 + column) as usize] +=
                0.004 * (1.0 - (x - column).abs()) * (1.0 - (y - row).abs());
        }
    }
    let exact = Picture {
        width: 64,
        height: 64,
        pixels: exact
            .iter()
            .map(|&sum| opaque_grey(255.0 * encode(sum as f32)))
            .collect(),
    };
    EXECUTORS.into_iter().for_each(|executor| {
        assert2::assert!(
            host_on(executor)
                .codes(&mut at(load(&ron), 1.0))
                .psnr(&exact)
                >= 45.0
        )
    });
}

#[test]
fn wide_smoke_matches_a_blend_in_doubles() {
    for (size, alpha, behind) in [
        (48.0, 0.1, ""),
        (100.0, 0.08, "Rect(size: 999, color: (0, 0, 0.5)),"),
        (48.0, 0.5, ""),
    ] {
        let color = format!("(0.9, 0.5, 0.2, {alpha})");
        let ron = format!(
            "Scene(size: (201, 151), background: (0, 0, 0.5), nodes: [{behind} Emitter(rate: 40, lifetime: 2, shape: Point, speed: 0, blend: Normal,
                position: Keys([(0, (-90, -50)), (1, (30, 10))]), start_size: {size}, start_color: {color}, end_color: {color})])"
        );
        let blended = |(x, y): (f64, f64)| {
            let left =
                (0..40)
                    .map(|birth| (f64::from(birth) + 0.5) / 40.0)
                    .fold(1.0, |left, share| {
                        let gap = (x - (10.5 + 120.0 * share)).hypot(y - (125.5 - 60.0 * share));
                        left * (1.0 - alpha * (1.0 - 2.0 * gap / size).max(0.0).powi(2))
                    });
            [(0.9, 0.0), (0.5, 0.0), (0.2, 0.5), (1.0, 1.0)]
                .map(|(front, back)| (front + (back - front) * left) as f32)
        };
        let centres = (0..201 * 151)
            .map(|index| (f64::from(index % 201) + 0.5, f64::from(index / 201) + 0.5));
        let exact = Picture {
            width: 201,
            height: 151,
            pixels: centres.map(blended).collect(),
        };
        for executor in EXECUTORS {
            let mut host = host_on(executor);
            let mut player = at(load(&ron), 1.0);
            let codes = Picture {
                pixels: exact
                    .pixels
                    .iter()
                    .map(|pixel| pixel.map(|light| 255.0 * encode(light)))
                    .collect(),
                ..exact
            };
            let psnr = host.codes(&mut player).psnr(&codes);
            assert!(psnr >= 45.0, "{psnr} dB with {executor:?}");
            near(host.light(&mut player).largest_gap(&exact), 0.0, 1.0 / 64.0);
        }
    }
}

#[test]
fn splats_keep_their_place_in_the_order_and_compile_nothing_when_left_alone() {
    let sparks = format!(
        "Emitter({}, lifetime: 9, shape: Circle(radius: 20), {})",
        burst(2000),
        dots(0.2)
    );
    let fog = format!(
        "Emitter({}, lifetime: 9, blend: Normal, start_size: 90, start_color: (0, 1, 0, 0.1))",
        burst(9)
    );
    let card = "Rect(size: 16, color: (1, 0, 0), opacity: Keys([(0.5, 1), (1, 0)]))".to_owned();
    for nodes in [
        [&sparks, &fog, &card],
        [&card, &fog, &sparks],
        [&fog, &card, &card],
        [&card, &sparks, &sparks],
    ] {
        let ron = small(&nodes.map(String::as_str).join(", "));
        for executor in EXECUTORS {
            let mut host = host_on(executor);
            let mut oracle = host_on(executor);
            host.renderer.compile = fxrun::Compile::Ahead;
            oracle.renderer.is_oracle = true;
            let mut player = load(&ron);
            let mut compiled = Vec::new();
            for time in [0.1, 2.0] {
                player.seek(time);
                assert!(
                    host.codes(&mut player).psnr(&oracle.codes(&mut player)) >= 45.0,
                    "{ron}"
                );
                compiled.push(host.renderer.usage().compiled);
            }
            assert_eq!(compiled[0], compiled[1], "{ron}");
        }
    }
}

#[test]
fn overlapping_smoke_keeps_its_order() {
    // The newest is on top, and its colour says when it was born.
    let ron = small(
        "Emitter(rate: 10, lifetime: (0.3, 2), shape: Point, speed: 0, blend: Normal, texture: Square, start_color: Keys([(0, (0, 0, 0)), (10, (1, 1, 1))]), color_easing: Step)",
    );
    for executor in EXECUTORS {
        [2.06, 3.16, 7.56].into_iter().for_each(|time| {
            near(
                host_on(executor)
                    .light(&mut at(load(&ron), time))
                    .at(0.0, 0.0)[0],
                (time as f32 - 0.01) / 10.0,
                0.002,
            )
        });
    }
}

#[test]
fn in_perspective_the_nearest_is_drawn_last() {
    // Births go away from the camera, so by age the farthest would be on top.
    let fields = "rate: 2000, shape: Point, speed: 0, blend: Normal, texture: Square, start_size: 2, color_easing: Step";
    let moving = "position: (0, 0, Keys([(0, 0), (1, -99)])), start_color: Keys([(0, (1, 0, 0)), (1, (0, 0, 1))])";
    for (executor, (z, wanted)) in EXECUTORS
        .into_iter()
        .zip([(20, [1.0, 0.0, 0.0]), (-120, [0.0, 0.0, 1.0])])
    {
        let ron = format!(
            "Scene(size: (64, 64), camera: (position: (0, 0, {z}), look_at: (0, 0, -50)), nodes: [Emitter({fields}, {moving})])"
        );
        near_all(
            host_on(executor)
                .light(&mut at(load(&ron), 1.0))
                .at(0.0, 0.0),
            wanted,
            0.01,
        );
    }
}

#[test]
fn particles_are_sorted_however_many_pieces_their_trails_have() {
    // 27,000 particles of 65 quads each are more than one buffer holds. The nearest is the oldest.
    let ron = "Scene(size: (32, 32), camera: (position: (0, 0, 20), look_at: (0, 0, -50)), nodes: [
        Emitter(rate: 540000, shape: Point, speed: 0, blend: Normal, texture: Square, color_easing: Step, trail: (points: 64),
            start_size: 0.5, position: (0, 0, Keys([(0, 0), (0.05, -99)])), start_color: Keys([(0, (1, 0, 0)), (0.05, (0, 0, 1))]))])";
    let [red, _, blue, _] = light(ron, 0.05).at(0.0, 0.0);
    assert2::assert!(red > 0.95 && blue < 0.05);
}

#[test]
fn splatted_trails_are_those_of_the_oracle() {
    for (settings, fields) in [
        ("", "speed: (20, 120), trail: (width: 2)"),
        (
            "",
            "speed: (0, 300), noise: (strength: 300, frequency: 0.03), trail: (width: 3, points: 12, min_distance: 2)",
        ),
        // Their pieces are long enough for the queue, and leave the view.
        (
            "",
            "speed: (0, 9000), damping: 9, trail: (width: 4, seconds: 0.3)",
        ),
        (
            "pixel_art: true,",
            "speed: 90, trail: (width: 1), texture: Square",
        ),
        (
            "camera: (fov: 100),",
            "shape: Sphere(radius: 20), speed: 150, trail: (width: 2)",
        ),
    ] {
        let mut player = at(
            load(&format!(
                "Scene(size: (200, 150), {settings} nodes: [Emitter(rate: 700, lifetime: 1, start_size: 1.5, start_color: (1, 0.6, 0.2, 0.3), {fields})])"
            )),
            1.01,
        );
        let mut host = host();
        let passes = host.inspect(&mut player).passes;
        assert!(passes.iter().any(|pass| pass.label == "splat"), "{fields}");
        let splatted = host.codes(&mut player);
        host.renderer.is_oracle = true;
        let drawn = host.codes(&mut player);
        assert2::assert!(drawn.sum(0) > 1e5);
        assert2::assert!(splatted.psnr(&drawn) > 50.0, "{fields}");
    }
}

#[test]
fn a_material_colours_each_particle() {
    let material = b"//! params.blue = { default = 0 }\nfn material(particle: Particle) -> vec4f { return vec4f(particle.uv.y, particle.life, params.blue, particle.color.a); }";
    let ron = small(&format!(
        "Emitter({}, shape: Point, lifetime: 4, start_size: 40, material: (file: \"m.wgsl\", values: {{\"blue\": 1}}))",
        burst(1)
    ));
    for executor in EXECUTORS {
        near_all(
            host_on(executor)
                .light(&mut at(load_with(&ron, &[("m.wgsl", material)]), 1.0))
                .at(0.0, 10.5),
            [0.7625, 0.25, 1.0].map(|c| c * 0.75),
            0.002,
        );
    }
}
