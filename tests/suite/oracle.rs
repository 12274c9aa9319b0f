//! The fast paths against the oracle, which takes no short cut: no accelerator, no bounds, no
//! fusion and no cache.

use fxrun::{Examples, Player};
use proptest::{prelude::*, sample::select};

use crate::support::*;

const LEAST_PSNR: f64 = 45.0;

fn oracle() -> Borrowed {
    let mut host = host();
    host.renderer.is_oracle = true;
    host
}

fn place() -> impl Strategy<Value = String> {
    // Some lie partly or wholly outside the view, which is 96×64.
    let still = (-60..60, -40..40).prop_map(|(x, y)| format!("position: ({x}.3, {y})"));
    let moving = (1..50).prop_map(|reach| format!("position: (Sine(amplitude: {reach}), 5)"));
    prop_oneof![3 => still, 1 => moving]
}

fn blend() -> impl Strategy<Value = &'static str> {
    select(vec![
        "Normal", "Normal", "Additive", "Screen", "Multiply", "Opaque", "Subtract", "Refract",
    ])
}

fn effects() -> impl Strategy<Value = String> {
    let all = vec![
        "Blur(radius: 5)",
        "Glow(distance: 6)",
        "Outline()",
        "DropShadow()",
        "Grayscale(intensity: 0.5)",
        "Contrast(start: 0.2)",
        "Vignette()",
        "Wave(amplitude: 3)",
    ];
    prop::sample::subsequence(all, 1..=2).prop_map(|picked| picked.join(", "))
}

fn shape() -> impl Strategy<Value = String> {
    let kind = select(vec![
        "Rect(size: (30, 14), rotation: 20",
        "Rect(size: 22, corner_radius: 5, stroke: 3",
        "Ellipse(size: (36, 20)",
        "Blob(radius: 18",
        "Line(points: [(-20, -9), (0, 9), (25, 0)], width: 3",
        "Text(text: \"fx\", size: 20",
        "Sprite(texture: \"t.png\", size: 20",
        "Sprite(texture: Puff, size: 30, rotation: (40, Sine(amplitude: 60), 0), soft: 9",
        "Text(text: \"fx\", size: 24, facing: Upright, surface: (layers: [(scroll: (1, 0))])",
        "Arc(radius: 16, width: 12, sweep: (20, 250), surface: (erode: (amount: 0.3), ramp: [(0, \"red\"), (1, \"cyan\")])",
        "Cylinder(height: 25, radii: (8, 14), twist: 90, rotation: (25, 0, 0), texture: Cells",
        "Mesh(model: Rock, size: 28, rotation: (Sine(amplitude: 90), 20, 0)",
        "Mesh(model: Sphere, size: 22, surface: (rim: (), lit: 0.5)",
        "Line(points: [(-30, 0), (30, 5)], width: 3, jag: (amplitude: 9, wavelength: 20, branches: 2)",
        "Line(points: [(-20, -9), (0, 9), (25, 0)], width: 6, smooth: true, rotation: (50, 0, 0)",
        "Trail(blade: 20, rotation: Loop([(0, 0), (1, 360)]), texture: Streaks",
    ]);
    let color = select(vec!["\"tomato\"", "(0.2, 0.6, 1, 0.5)", "(2, 1.5, 0.2)"]);
    (kind, place(), blend(), color).prop_map(|(kind, place, blend, color)| {
        format!("{kind}, {place}, blend: {blend}, color: {color}")
    })
}

fn emitter() -> impl Strategy<Value = String> {
    let look = select(vec![
        // Dots and small shapes, dense enough to be splatted.
        "rate: 900, start_size: 1.5, start_color: (1, 0.5, 0.2, 0.3)",
        "rate: 900, start_size: 5, texture: Disc, start_color: (0.1, 0.2, 0.4, 0.3)",
        "rate: 60, start_size: 0.8, texture: Square, blend: Normal",
        "rate: 30, start_size: (8, 30), texture: Smoke, blend: Normal, angular_velocity: 90",
        "rate: 20, start_size: 12, blend: Multiply, start_color: \"teal\"",
        "rate: 20, start_size: 9, texture: Star, stretch: 0.2, aspect: 2",
        "rate: 12, start_size: 3, trail: (width: 2, points: 4, min_distance: 3)",
        "rate: 12, start_size: 4, facing: Velocity, texture: Flame, trail: (seconds: 0.2, texture: Clouds)",
        "rate: 20, start_size: 9, model: Shard, tumble: 200",
        "rate: 30, start_size: 6, ribbon: true, blend: Normal",
        "rate: 20, start_size: 20, texture: Smoke, blend: Normal, resolution: Half, surface: (lit: 1, erode: (amount: 0.2))",
        "rate: 20, start_size: 16, facing: Node, blend: Refract, refraction: 3",
    ]);
    let motion = select(vec![
        "speed: (5, 40)",
        "speed: 60, damping: 2, gravity: (30, -40)",
        "speed: 9, noise: (strength: 40, frequency: 0.05)",
        "speed: 30, gravity: (0, -120), floor: (y: -20, bounce: 0.9)",
        "speed: 20, space: Local, rotation: Sine(amplitude: 90), scale: 1.5",
        "speed: 25, sub_emitters: [(emitter: \"child\", chance: 0.05, inherit_velocity: 1)]",
    ]);
    (look, motion, place()).prop_map(|(look, motion, place)| {
        format!("Emitter(lifetime: (0.4, 0.9), shape: Circle(radius: 6), {look}, {motion}, {place}")
    })
}

fn node() -> impl Strategy<Value = String> {
    let leaf = || prop_oneof![shape(), emitter()];
    prop_oneof![
        4 => leaf().prop_map(|open| format!("{open})")),
        2 => (leaf(), effects()).prop_map(|(open, effects)| format!("{open}, effects: [{effects}])")),
        1 => (leaf(), leaf(), effects()).prop_map(|(a, b, effects)| {
            format!("Group(opacity: 0.8, effects: [{effects}], children: [{a}), {b})])")
        }),
        1 => effects().prop_map(|effects| format!("PostProcess(effects: [{effects}])")),
        1 => shape().prop_map(|open| format!("{open}, ui: true)")),
        1 => leaf().prop_map(|open| format!("{open}, effects: [Mask(node: \"hole\", invert: true)])")),
        1 => Just("Light(kind: Point, position: (9, 9, 30), radius: 90)".to_owned()),
        1 => Just("ForceField(kind: Vortex, strength: 90)".to_owned()),
    ]
}

fn scene() -> impl Strategy<Value = String> {
    let settings = select(vec![
        "",
        "background: \"#203040\", display: (curve: Reinhard),",
        "background: \"transparent\",",
        "blending: Srgb,",
        "camera: (position: (30, 12, 70), look_at: (0, 0, 0)),",
        "camera: (zoom: Sine(center: 1, amplitude: 0.3), rotation: 15),",
    ]);
    let child = "Emitter(name: \"child\", play_on_start: false, burst_count: 4, lifetime: 0.4, \
                 shape: Point, speed: 30, start_size: 3)";
    let hole = "Ellipse(name: \"hole\", size: 16, position: (Sine(amplitude: 20), 0))";
    (settings, prop::collection::vec(node(), 2..6), 0..99).prop_map(
        move |(settings, nodes, seed)| {
            let nodes = nodes.join(",\n");
            format!("Scene(size: (96, 64), seed: {seed}, {settings} nodes: [\n{nodes},\n{child}, {hole}])")
        },
    )
}

/// Premultiplied, since the colour of what is nearly clear does not show.
fn premultiplied(host: &mut Host, player: &mut Player, size: [u32; 2]) -> Picture {
    let view = host.texture(size, fxrun::wgpu::TextureFormat::Rgba8Unorm);
    host.submit(player, &fxrun::Target::new(&view));
    host.read(&view)
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_fast_paths_draw_what_the_oracle_draws(ron in scene(), start in 0.1..3.0_f64) {
        let picture = png(16, 16, |x, y| [x as u8 * 16, y as u8 * 16, 200, 255 - x as u8 * 9]);
        let mut player = load_with(&ron, &[("t.png", &picture)]);
        let size = [96, 64];
        for executor in EXECUTORS {
            let mut fast = host_on(executor);
            player.seek(start);
            // By the fourth frame, particles have been stepped and still layers are in the cache.
            for _ in 0..3 {
                premultiplied(&mut fast, &mut player, size);
                player.advance(0.05);
            }
            let found = premultiplied(&mut fast, &mut player, size);
            let psnr = found.psnr(&premultiplied(&mut oracle(), &mut player, size));
            prop_assert!(psnr >= LEAST_PSNR, "{psnr:.1} dB with {executor:?} for\n{ron}");
        }
    }
}

/// At its own size: shrunk, the galaxy has thousands of stars in a pixel, and the oracle's half
/// floats lose some of their light.
#[test]
#[ignore = "takes minutes; tools/test-examples runs it"]
fn every_example_is_what_the_oracle_draws() {
    for (name, _) in Examples::list() {
        let mut player = Player::from_source(Examples, format!("{name}.ron")).unwrap();
        player.seek(0.4);
        let size = player.size().map(|side| side as u32);
        let found = premultiplied(&mut host(), &mut player, size);
        let psnr = found.psnr(&premultiplied(&mut oracle(), &mut player, size));
        assert!(psnr >= LEAST_PSNR, "{name}: {psnr:.1} dB");
    }
}

#[test]
fn the_oracle_multiplies_over_what_is_partly_clear_by_the_formula() {
    let back = [0.8, 0.4, 0.2, 0.5];
    let front = [0.5, 0.25, 1.0, 0.75];
    let rect = |[r, g, b, a]: [f32; 4], blend: &str| {
        format!("Rect(color: ({r}, {g}, {b}, {a}), blend: {blend})")
    };
    let nodes = [rect(back, "Normal"), rect(front, "Multiply")].join(", ");
    let ron = format!("Scene(size: (8, 8), background: \"transparent\", nodes: [{nodes}])");
    let found = oracle().light(&mut load(&ron)).at(0.0, 0.0);

    // The W3C's compositing formula, with the product as its blend function.
    let [back_alpha, front_alpha] = [back[3], front[3]];
    let alpha = front_alpha + back_alpha * (1.0 - front_alpha);
    let straight = [0, 1, 2].map(|channel| {
        let both = front_alpha * back_alpha * front[channel] * back[channel];
        let only_front = front_alpha * (1.0 - back_alpha) * front[channel];
        let only_back = back_alpha * (1.0 - front_alpha) * back[channel];
        (both + only_front + only_back) / alpha
    });
    near(found[3], alpha, 0.002);
    // The target holds the premultiplied encoded colour, decoded.
    near_all(
        found,
        straight.map(|light| decode(encode(light) * alpha)),
        0.003,
    );
}

#[test]
fn the_command_line_has_the_oracle() {
    let sparks = "Emitter(rate: 2000, lifetime: 1, speed: 9, start_size: 2, shape: Point)";
    let folder = Folder::with_scene(&small(sparks));
    let labels = |flags: &str| {
        let found = folder.json(&format!("inspect scene.ron --time 1 --json {flags}"));
        let passes = found["passes"].as_array().unwrap().iter();
        passes
            .map(|pass| pass["label"].to_string())
            .collect::<String>()
    };
    mentions(&labels(""), &["splat"]);
    assert_eq!(labels("--oracle"), r#""emit""draw""display""#);
}
