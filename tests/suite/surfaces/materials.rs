//! One contract for the materials of everything that is drawn.

use super::*;

fn shaded(node: &str, header: &str, result: &str, time: f64) -> Picture {
    let code = format!("{header}\nfn material(particle: Particle) -> vec4f {{ return {result}; }}");
    let checks = png(64, 64, |x, y| [255 * ((x + y) % 2) as u8; 4]);
    let [(_, across), _] = ramps();
    let files = [
        ("m.wgsl", code.as_bytes()),
        ("checks.png", &checks),
        ("u.png", &across),
    ];
    host().light(&mut at(load_with(&small(node), &files), time))
}

#[test]
fn a_material_on_anything_reads_its_position_and_its_velocity() {
    let moving = "position: Keys([(0, (-20, 0, 7)), (2, (20, 0, 7))]), material: \"m.wgsl\"";
    for node in [
        "Sprite(texture: Square, size: 30",
        "Rect(size: 30",
        "Ellipse(size: 30",
        "Text(text: \"█\", size: 60",
        "Blob(radius: 30",
        "Line(width: 30",
        "Trail(width: 60, seconds: 1",
        "Arc(radius: 10",
        "Cylinder(height: 20, radii: (10, 0), rotation: (90, 0, 0), scale: (1, 1e-3, 1)",
        "Mesh(model: Cube, size: (30, 30, 1e-3)",
    ] {
        let result = "vec4f(particle.position.xz / 20.0 + 0.5, particle.velocity.x / 40.0, 1.0)";
        let picture = shaded(&format!("{node}, {moving})"), "", result, 1.0);
        near_all(picture.at(-3.5, 2.5), [0.5 - 3.5 / 20.0, 0.85, 0.5], 0.004);
    }
    let emitter = "Emitter(position: (-20, 0, 7), burst_count: 1, burst_interval: 0, shape: Point, angle: 0, speed: 20, material: \"m.wgsl\")";
    let result = "vec4f(particle.position.xz / 20.0 + 0.5, particle.velocity.x / 40.0, 1.0)";
    near_all(
        shaded(emitter, "", result, 1.0).at(-3.5, 2.5),
        [0.5 - 3.5 / 20.0, 0.85, 0.5],
        0.004,
    );
}

#[test]
fn a_material_is_cut_to_its_nodes_shape_and_comes_after_its_surface() {
    let disc = "Ellipse(size: 40, surface: (ramp: [(0, (0.5, 0, 0))]), material: \"m.wgsl\")";
    let picture = shaded(disc, "", "vec4f(1.0, particle.texture.r, 0.0, 1.0)", 0.0);
    near(picture.sum(0), TAU * 200.0, 3.0);
    near(picture.sum(1), TAU * 100.0, 2.0);
}

#[test]
fn a_material_reads_the_normal_on_the_side_that_is_seen() {
    for turn in [30, 210] {
        let card = format!("Rect(rotation: (0, {turn}, 0), material: \"m.wgsl\")");
        let picture = shaded(&card, "", "vec4f(0.5 + 0.5 * particle.normal, 1.0)", 0.0);
        near_all(picture.at(0.0, 0.0), [0.75, 0.5, 0.933], 0.002);
    }
}

#[test]
fn a_materials_texture_can_repeat_and_have_mipmaps() {
    let sampled = |file: &str, options: &str, tiles: f32| {
        let node =
            format!("Rect(size: 64, material: (file: \"m.wgsl\", textures: {{\"map\": {file}}}))");
        let header = format!("//! params.map = {{ type = \"texture\"{options} }}");
        shaded(
            &node,
            &header,
            &format!("vec4f(sample_map(particle.uv * {tiles:?}).rgb, 1.0)"),
            0.0,
        )
    };
    assert_follows(&sampled("\"u.png\"", "", 2.0), |u, _| {
        Some((2.0 * u).min(1.0))
    });
    assert_follows(&sampled("\"u.png\"", ", mipmaps = true", 2.0), |u, _| {
        Some((2.0 * u).min(0.99))
    });
    let repeated = sampled("\"u.png\"", ", repeat = true", 2.0);
    assert_follows(&repeated, |u, _| tiled(2.0 * u).map(encode));
    // Each pixel falls on the middle of a texel, so only a smaller copy can make it grey.
    assert2::assert!(
        sampled("\"checks.png\"", ", repeat = true", 3.0).at(0.0, 0.0)[0].fract() < 0.01
    );
    assert_follows(
        &sampled("\"checks.png\"", ", repeat = true, mipmaps = true", 3.0),
        |_, _| Some(0.5),
    );
    assert_follows(&sampled("Square", "", 1.0), |_, _| Some(1.0));
}
