//! Lights, and what else follows from a surface's normal.

use super::*;

/// Holds a ball of radius 30 against a function of its normal.
#[track_caller]
fn assert_ball(nodes: &str, formula: impl Fn([f32; 3]) -> f32) {
    assert_follows(&light(&small(nodes), 0.0), |u, v| {
        let [x, y] = [u, v].map(|share| (share - 0.5) * 64.0 / 30.0);
        let z_squared = 1.0 - x * x - y * y;
        (z_squared > 0.25).then(|| formula([x, y, z_squared.sqrt()]))
    });
}

const BALL: &str = "model: Sphere, size: 60";

#[test]
fn a_mesh_follows_lamberts_law() {
    let lights = "Light(direction: (-3, 0, -4), color: (0.4, 0, 0), intensity: 2), Light(kind: Ambient, color: (0.1, 0, 0))";
    let lambert = |[x, _, z]: [f32; 3]| 0.1 + 0.8 * (0.6 * x + 0.8 * z).max(0.0);
    assert_ball(&format!("Mesh({BALL}), {lights}"), lambert);
    assert_ball(
        &format!("Mesh({BALL}, scale: (-1, 1, 1), rotation: (40, 70, 0)), {lights}"),
        lambert,
    );
    assert_ball(
        &format!("Mesh({BALL}, surface: (lit: 0.25)), {lights}"),
        |normal| 0.75 + 0.25 * lambert(normal),
    );
    // Its direction turns with its node.
    assert_ball(
        &format!("Mesh({BALL}), Light(direction: (-1, 0), rotation: 90)"),
        |[_, y, _]| y.max(0.0),
    );
}

#[test]
fn a_point_light_fades_to_its_radius() {
    let nodes =
        "Rect(size: 64, surface: (lit: 1)), Light(kind: Point, position: (8, 0, 10), radius: 35)";
    assert_follows(&light(&small(nodes), 0.0), |u, v| {
        let distance = (64.0 * u - 40.0).hypot(64.0 * v - 32.0).hypot(10.0);
        Some((1.0 - distance / 35.0).max(0.0).powi(2) * 10.0 / distance)
    });
}

#[test]
fn with_no_light_smoke_and_meshes_are_brightest_at_the_upper_left() {
    let puff = "Emitter(burst_count: 1, shape: Point, start_size: 60, start_rotation: 130, texture: Smoke, blend: Normal, surface: (lit: 1))";
    for node in [&format!("Mesh({BALL})"), puff] {
        let lit = light(&small(node), 0.0).centroid(0);
        let unlit = light(&small(&format!("{node}, Light(kind: Ambient)")), 0.0).centroid(0);
        assert2::assert!(lit[0] < unlit[0] - 1.0 && lit[1] > unlit[1] + 1.0, "{node}");
    }
}

#[test]
fn a_particle_is_shaded_as_a_ball_that_light_wraps_around() {
    let disc = "Emitter(burst_count: 1, shape: Point, start_size: 60, start_rotation: 70, texture: Disc, surface: (lit: 1))";
    assert_ball(&format!("{disc}, Light(direction: (-1, 0))"), |[x, ..]| {
        ((x + 0.5) / 1.5).max(0.0)
    });
}

#[test]
fn a_rim_and_an_edge_fade_follow_the_angle_to_the_viewer() {
    let rim = format!(
        "Mesh({BALL}, color: (0.5, 1, 1), surface: (lit: 0, rim: (color: (2, 0, 0), power: 2)))"
    );
    assert_ball(&rim, |[.., z]| 0.5 + (1.0 - z).powi(2));
    // Its far side adds as much as its near side.
    let thinned = format!(
        "Mesh({BALL}, blend: Additive, color: (0.4, 1, 1), surface: (lit: 0, edge_fade: 2))"
    );
    assert_ball(&thinned, |[.., z]| 0.8 * z * z);
}

#[test]
fn a_normal_map_tilts_the_surface() {
    // It leans towards +u by 37°, and the card is turned so that u is up.
    let leaning = png(2, 2, |_, _| [204, 128, 230, 255]);
    let nodes = "Rect(rotation: 90, surface: (normals: (texture: \"n.png\"), lit: 1)), Light(direction: (0, -1))";
    let picture = host().light(&mut load_with(&small(nodes), &[("n.png", &leaning)]));
    near(picture.at(0.0, 0.0)[0], 0.6, 0.005);
}
