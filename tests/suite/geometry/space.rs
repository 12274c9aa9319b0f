//! Which way things face, in true perspective.

use super::*;

/// A square of side 100, turned by 60° about y: its sides are at x = ±25 and z = ∓43.3.
const TURNED_AREA: f32 = {
    let (far, near) = (64.0 / 243.301, 64.0 / 156.699);
    25.0 * (far + near) * 100.0 * (far + near) / 2.0
};

#[test]
fn a_tilted_node_lies_in_its_plane_in_true_perspective() {
    let white = png(4, 4, |_, _| [255; 4]);
    for node in [
        "Rect(size: 100, rotation: (0, 60, 0))",
        "Sprite(texture: \"w.png\", size: 100, rotation: (0, 60, 0))",
        "Group(rotation: (0, 60, 0), children: [Rect(size: 100, facing: Node)])",
        "Emitter(rotation: (0, 60, 0), facing: Node, burst_count: 1, shape: Point, speed: 0, texture: Square, end_color: \"white\")",
    ] {
        let picture = host().light(&mut load_with(&seen(node), &[("w.png", &white)]));
        near(picture.sum(0), TURNED_AREA, 0.005 * TURNED_AREA);
    }
}

#[test]
fn its_texture_is_in_perspective_too() {
    let card = "Rect(size: 200, rotation: (0, 60, 0), material: \"uv.wgsl\")";
    uv_picture(&seen(card), 0.0).assert_every_pixel(|[x, y], [u, v, cover, _]| {
        // The point s of its x axis is at 64·s·cos 60° / (200 + s·sin 60°).
        let along = 200.0 * x / (32.0 - x * 0.866_025);
        let up = y * (200.0 + along * 0.866_025) / 64.0;
        cover < 1.0
            || ((u - 0.5 - along / 200.0).abs() < 0.002 && (v - 0.5 - up / 200.0).abs() < 0.002)
    });
}

#[test]
fn what_faces_the_camera_ignores_its_tilt() {
    let unturned = 32.0 * 32.0;
    for node in [
        "Rect(size: 100, rotation: (0, 60, 0), facing: Camera)",
        "Rect(size: 100, rotation: (0, 60, 0), facing: Camera, surface: ())",
        "Rect(size: 100, rotation: (0, 60, 0), facing: Upright)",
        "Group(rotation: (0, 60, 0), children: [Rect(size: 100)])",
        "Emitter(rotation: (0, 60, 0), burst_count: 1, shape: Point, speed: 0, texture: Square, end_color: \"white\")",
    ] {
        assert_area(&seen(node), 0.0, unturned);
    }
}

#[test]
fn what_is_upright_is_foreshortened_only_from_above() {
    // From 60° above and from the side, a small square looks as wide as ever and half as high.
    let camera = "camera: (position: (1000, 1732.05, 0), look_at: (0, 0, 0), fov: 3.66573)";
    for node in [
        "Rect(size: 40, facing: Upright)",
        "Emitter(facing: Upright, burst_count: 1, shape: Point, speed: 0, start_size: 40, texture: Square, end_color: \"white\")",
    ] {
        assert_area(
            &format!("Scene(size: (128, 128), {camera}, nodes: [{node}])"),
            0.0,
            800.0,
        );
    }
}

#[test]
fn a_tilted_text_is_the_same_text() {
    let text = |fields: &str| {
        light(
            &flat(&format!("Text(text: \"Hg\", size: 70, {fields})")),
            0.0,
        )
    };
    let upright = text("");
    let tilted = text("rotation: (60, 0, 0)");
    near(tilted.sum(0), upright.sum(0) / 2.0, 0.01 * upright.sum(0));
    let [x, y] = upright.centroid(0);
    near_all(tilted.centroid(0), [x, y / 2.0], 0.15);
}

#[test]
fn a_floor_is_cut_where_it_passes_the_camera() {
    // It runs from z = −200 to 1,000, 50 under the camera: from y = −8 down, and |x| < 2·|y|.
    let floor = "Rect(position: (0, -50, 400), rotation: (-90, 0, 0), size: (200, 1200))";
    light(&seen(floor), 0.0).assert_every_pixel(|[x, y], pixel| {
        let inside = (-8.0 - y).min((-2.0 * y - x.abs()) / 5.0_f32.sqrt());
        inside.abs() < 1.0 || (pixel[0] - f32::from(inside > 0.0)).abs() < 1e-3
    });
}

#[test]
fn a_particles_trail_is_cut_where_it_passes_the_camera() {
    // It flies down the z axis at x = 20, and is behind the camera by now.
    let emitter = |look: &str| {
        let trail = format!("trail: (width: 8, points: 6, seconds: 1, {look})");
        format!(
            "Emitter(position: (20, 0, -200), rotation: (0, -90, 0), burst_count: 1, burst_interval: 0, shape: Point, angle: 0, speed: 1000, end_color: \"white\", {trail})"
        )
    };
    for look in ["", "color: \"white\""] {
        let picture = light(&seen(&emitter(look)), 0.9);
        assert2::assert!(picture.at(50.0, 0.0)[0] > 0.1, "{look}");
        picture.assert_every_pixel(|[x, _], pixel| x > 0.0 || pixel[0] == 0.0);
    }
}
