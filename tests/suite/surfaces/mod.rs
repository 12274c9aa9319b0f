//! Surfaces, materials, lights, masks and palettes, against their formulas.

mod blends;
mod lights;
mod masks;
mod materials;

use std::f32::consts::TAU;

use crate::support::*;

/// Pictures of 256×256 whose stored value is their u, or their v.
fn ramps() -> [(&'static str, Vec<u8>); 2] {
    let grey = |code: u32| [code as u8, code as u8, code as u8, 255];
    [
        ("u.png", png(256, 256, |x, _| grey(x))),
        ("v.png", png(256, 256, |_, y| grey(255 - y))),
    ]
}

fn with_ramps(ron: &str, time: f64) -> Picture {
    let ramps = ramps();
    let files = ramps.each_ref().map(|(name, bytes)| (*name, &bytes[..]));
    host().light(&mut at(load_with(ron, &files), time))
}

/// A white square that fills the view, so that a pixel's uv is known.
fn square(surface: &str, time: f64) -> Picture {
    with_ramps(
        &small(&format!("Rect(size: 64, surface: ({surface}))")),
        time,
    )
}

/// Holds the red of each pixel against a function of uv. `None` skips that pixel.
#[track_caller]
fn assert_follows(picture: &Picture, formula: impl Fn(f32, f32) -> Option<f32>) {
    let mut checked = 0;
    for ([x, y], pixel) in picture.points() {
        if let Some(wanted) = formula(0.5 + x / 64.0, 0.5 + y / 64.0) {
            assert!(
                (pixel[0] - wanted).abs() < 0.015,
                "{pixel:?} at {x}, {y}, and not {wanted}"
            );
            checked += 1;
        }
    }
    assert2::assert!(checked > 500);
}

/// The light of a ramp that repeats, away from its jump.
fn tiled(place: f32) -> Option<f32> {
    let within = place.rem_euclid(1.0);
    (0.06..0.94).contains(&within).then(|| decode(within))
}

#[test]
fn a_map_repeats_and_is_read_at_its_tile_offset_and_scroll() {
    let map = "tile: (2, 3), offset: (0.1, 0.3), scroll: (0.25, -0.5)";
    // A week later it is exactly the same.
    for time in [0.5, 604_800.5] {
        let across = square(&format!("layers: [(texture: \"u.png\", {map})]"), time);
        assert_follows(&across, |u, _| tiled(2.0 * u + 0.1 - 0.125));
        let upward = square(&format!("layers: [(texture: \"v.png\", {map})]"), time);
        assert_follows(&upward, |_, v| tiled(3.0 * v + 0.3 + 0.25));
    }
}

#[test]
fn scrolling_closes_in_a_seamless_loop() {
    let rect = "Rect(size: 64, surface: (layers: [(scroll: (0.37, 1.21))]))";
    let ron = format!("Scene(size: (64, 64), seamless: true, duration: 2, nodes: [{rect}])");
    assert2::assert!(light(&ron, 1.9999).largest_gap(&light(&ron, 0.0)) < 0.01);
    assert2::assert!(light(&ron, 0.5).largest_gap(&light(&ron, 0.0)) > 0.3);
}

#[test]
fn a_polar_map_runs_around_and_outward() {
    let polar = |u: f32, v: f32| {
        (
            (v - 0.5).atan2(u - 0.5) / TAU,
            2.0 * (u - 0.5).hypot(v - 0.5),
        )
    };
    let around = square("layers: [(texture: \"u.png\", polar: true)]", 0.0);
    assert_follows(&around, |u, v| {
        tiled(polar(u, v).0).filter(|_| polar(u, v).1 > 0.3)
    });
    let outward = square("layers: [(texture: \"v.png\", polar: true)]", 0.0);
    assert_follows(&outward, |u, v| tiled(polar(u, v).1));
}

#[test]
fn layers_multiply_each_other_and_the_nodes_colour() {
    let layers =
        "layers: [(texture: \"u.png\"), (texture: \"v.png\"), (texture: Square), (texture: Disc)]";
    let picture = with_ramps(
        &small(&format!(
            "Rect(size: 64, color: (3, 1, 1, 0.5), surface: ({layers}))"
        )),
        0.0,
    );
    assert_follows(&picture, |u, v| {
        let radius = 2.0 * (u - 0.5).hypot(v - 0.5);
        let product = 1.5 * tiled(u)? * tiled(v)? * f32::from(radius < 1.0);
        ((radius - 1.0).abs() > 0.06).then_some(product)
    });
}

#[test]
fn a_fade_eases_each_side_over_its_share() {
    let eased = |inward: f32, share: f32| {
        let x = (inward / share).min(1.0);
        x * x * (3.0 - 2.0 * x)
    };
    let picture = square("fade: (u: (0.2, 0.5), v: (0, 0.3))", 0.0);
    assert_follows(&picture, |u, v| {
        Some(eased(u, 0.2) * eased(1.0 - u, 0.5) * eased(1.0 - v, 0.3))
    });
}

#[test]
fn erosion_clears_what_is_under_its_amount() {
    let eroded = |fields: &str| square(&format!("erode: (texture: \"u.png\", {fields})"), 0.0);
    let is_inner = |u: f32| (0.03..0.97).contains(&u);
    assert_follows(&eroded("amount: 0.3"), |u, _| {
        (is_inner(u) && (u - 0.3).abs() > 0.02).then_some(f32::from(u > 0.3))
    });
    let soft = eroded("amount: 0.5, softness: 0.4");
    assert_follows(&soft, |u, _| {
        is_inner(u).then_some(((u - 0.3) / 0.4).clamp(0.0, 1.0))
    });
    for fields in ["", "softness: 0.5, edge_width: 0.2, edge_color: \"black\""] {
        assert_follows(&eroded(&format!("amount: 0, {fields}")), |_, _| Some(1.0));
        assert_eq!(eroded(&format!("amount: 1, {fields}")).sum(0), 0.0);
    }
    let edged = eroded("amount: 0.3, edge_width: 0.2, edge_color: (0.5, 0, 0)");
    let reds = [0.2, 0.4, 0.6].map(|u| edged.at(64.0 * (u - 0.5), 0.0)[0]);
    near_all(reds, [0.0, 0.5, 1.0], 0.002);
}

#[test]
fn a_ramp_is_read_at_the_stored_brightness_times_alpha() {
    let ramp =
        "ramp: [(0.2, (0, 0, 0)), (0.6, (0.8, 0, 0), EaseIn), (0.8, (0.5, 0, 0, 0.5), Step)]";
    let red_at = |number: f32| match number {
        ..0.2 => Some(0.0),
        ..0.6 => Some(0.8 * ((number - 0.2) / 0.4).powi(2)),
        ..0.78 => Some(0.8),
        ..0.82 => None,
        _ => Some(0.25),
    };
    let opaque = square(&format!("layers: [(texture: \"u.png\")], {ramp}"), 0.0);
    assert_follows(&opaque, |u, _| tiled(u).and(red_at(u)));
    // Here the number is alpha, which the ramp's colour keeps.
    let thinned = square(
        &format!("erode: (texture: \"u.png\", softness: 1), {ramp}"),
        0.0,
    );
    assert_follows(&thinned, |u, _| Some(tiled(u).and(red_at(u))? * u));
}

#[test]
fn a_warp_displaces_the_texture_and_what_follows() {
    let push = png(2, 2, |_, _| [255, 64, 0, 255]);
    let [(_, across), (_, upward)] = ramps();
    let files = [
        ("push.png", &push[..]),
        ("u.png", &across),
        ("v.png", &upward),
    ];
    let surface =
        "surface: (warp: (texture: \"push.png\", amount: 0.2), layers: [(texture: \"v.png\")])";
    let sprite = small(&format!("Sprite(texture: \"u.png\", size: 64, {surface})"));
    let picture = host().light(&mut load_with(&sprite, &files));
    assert_follows(&picture, |u, v| {
        Some(decode((u + 0.2).min(1.0)) * tiled(v - 0.1)?)
    });
}

#[test]
fn each_particle_shifts_the_noise_but_not_a_shape() {
    let halves_differ = |layer: &str| {
        let one_each_side = "position: Keys([(0, (-16, 0)), (0.5, (16, 0), Step)]), burst_count: 1, burst_interval: 0.6";
        let look = "shape: Point, speed: 0, start_size: 32, texture: Square, end_color: \"white\"";
        let picture = light(
            &small(&format!(
                "Emitter({one_each_side}, {look}, surface: (layers: [({layer})]))"
            )),
            1.0,
        );
        assert2::assert!(picture.sum(0) > 20.0);
        let mut left = picture.points().filter(|([x, _], _)| *x < 0.0);
        left.any(|([x, y], pixel)| (pixel[0] - picture.at(x + 32.0, y)[0]).abs() > 0.05)
    };
    assert2::assert!(halves_differ("texture: Clouds"));
    assert2::assert!(!halves_differ("texture: Clouds, scatter: false"));
    assert2::assert!(!halves_differ("texture: Puff"));
}

#[test]
fn an_empty_surface_changes_nothing() {
    let art = png(16, 16, |x, y| {
        [x as u8 * 16, y as u8 * 16, 200, 255 - x as u8 * 9]
    });
    for node in [
        "Sprite(texture: \"t.png\", size: (40, 9), rotation: 25",
        "Sprite(texture: \"t.png\", size: 48, filter: Nearest",
        "Rect(size: 30, corner_radius: 6, stroke: 3, rotation: 10",
        "Ellipse(size: (50, 20), blend: Screen",
        "Blob(radius: 30, color: \"red\", hue_shift: (3, 0)",
        "Emitter(rate: 20, speed: 20, shape: Point, start_size: 14, texture: Star, stretch: 0.2",
        "Emitter(rate: 20, speed: 20, shape: Point, start_size: 14, texture: \"t.png\", blend: Normal, start_rotation: (0, 90)",
    ] {
        let [plain, surfaced] = ["", "surface: ()"].map(|surface| {
            let ron = small(&format!("{node}, {surface})"));
            host().codes(&mut at(load_with(&ron, &[("t.png", &art)]), 1.0))
        });
        assert2::assert!(plain.psnr(&surfaced) > 50.0, "{node}");
    }
}

#[test]
fn a_shape_as_a_picture_is_the_one_that_particles_have() {
    for shape in ["Soft", "Disc", "Square", "Ring", "Star"] {
        let sprite = light(&small(&format!("Sprite(texture: {shape}, size: 60)")), 0.0);
        let emitter =
            format!("Emitter(texture: {shape}, start_size: 60, burst_count: 1, shape: Point)");
        let particle = light(&small(&emitter), 0.0);
        // The edge of a picture is a little softer than that of a formula, but holds the same light.
        near(sprite.sum(0), particle.sum(0), 0.02 * particle.sum(0));
        assert2::assert!(sprite.mean_square_gap(&particle) < 2e-3, "{shape}");
    }
}

#[test]
fn a_sheet_can_play_over_life_and_blend_its_cells() {
    let cells = png(4, 1, |x, _| {
        [
            [255, 0, 0, 255],
            [0, 255, 0, 255],
            [0, 0, 255, 255],
            [0, 0, 0, 255],
        ][x as usize]
    });
    let middle = |node: &str, time: f64| {
        let mut player = load_with(&small(node), &[("s.png", &cells)]);
        player.seek(time);
        host().light(&mut player).at(0.0, 0.0)
    };
    let particle = |sheet: &str| {
        format!(
            "Emitter(burst_count: 1, burst_interval: 0, shape: Point, speed: 0, lifetime: 2, end_color: \"white\", texture: \"s.png\", sheet: (columns: 4, {sheet}))"
        )
    };
    near_all(
        middle(&particle("over_life: true"), 1.1),
        [0.0, 0.0, 1.0],
        0.001,
    );
    near_all(
        middle(&particle("over_life: true, blend: true"), 0.625),
        [0.0, 0.75, 0.25],
        0.002,
    );
    // It holds its last cell, and a looping one goes back to its first.
    near_all(
        middle(&particle("over_life: true, blend: true"), 1.9),
        [0.0; 3],
        0.001,
    );
    let sprite = "Sprite(texture: \"s.png\", size: 20, sheet: (columns: 4, fps: 2, blend: true))";
    near_all(middle(sprite, 0.1), [0.8, 0.2, 0.0], 0.002);
    near_all(middle(sprite, 1.8), [0.6, 0.0, 0.0], 0.002);
}

#[test]
fn what_has_eroded_away_is_over() {
    let arc =
        "Arc(surface: (layers: [(scroll: (1, 0))], erode: (amount: Keys([(0.1, 0), (0.4, 1)]))))";
    assert_eq!(load(&small(arc)).duration(), 0.4);
}
