//! A sword slash: an arc with needle tips, crisp outside and frayed inside.

use glam::{FloatExt, Vec2};

use super::painting::{Painting, SHAPE_TEXEL, edge_coverage};
use super::tone::smoothstep;

/// The circle that the outer edge follows.
const CENTRE: Vec2 = Vec2::new(0.0, -0.36);
const RADIUS: f32 = 0.96;
/// The angle from the top to either tip, in radians.
const HALF_SWEEP: f32 = 1.85;
/// The thickness at the top.
const THICKNESS: f32 = 0.5;
/// The share of the thickness that is solid.
const BLADE: f32 = 0.19;
/// Below 1, so that the solid edge carries on to the very tips.
const BLADE_TAPER: f32 = 0.75;
const INNER_BRIGHTNESS: f32 = 0.8;

/// Trails that follow the arc: the depth of each as a share of the thickness, where it starts
/// and ends from -1 to 1 between the tips, half its width, and its opacity.
const TRAILS: [(f32, f32, f32, f32, f32); 6] = [
    (0.28, -0.9, 0.2, 0.04, 0.9),
    (0.4, -0.2, 0.85, 0.05, 0.8),
    (0.54, -0.8, 0.1, 0.045, 0.7),
    (0.68, -0.25, 0.72, 0.035, 0.65),
    (0.82, -0.65, 0.15, 0.025, 0.55),
    (0.98, 0.0, 0.6, 0.016, 0.5),
];

pub fn crescent() -> Painting {
    Painting::shape(|point| {
        let offset = point - CENTRE;
        let along = offset.x.atan2(offset.y) / HALF_SWEEP;
        let depth = RADIUS - offset.length();
        let thickness = THICKNESS * taper(along);
        let inwards = depth / thickness.max(SHAPE_TEXEL);

        let blade = band(
            depth,
            0.0,
            BLADE * THICKNESS * taper(along).powf(BLADE_TAPER),
        );
        let haze = band(depth, 0.0, thickness) * smoothstep(1.0, 0.0, inwards);
        let clear = (1.0 - blade) * (1.0 - haze) * clear_of_trails(along, depth);
        let brightness = 1f32.lerp(
            INNER_BRIGHTNESS,
            smoothstep(0.0, 1.0, inwards) * (1.0 - blade),
        );
        Vec2::new(brightness, 1.0 - clear)
    })
}

/// The share of the background that shows through the trails.
fn clear_of_trails(along: f32, depth: f32) -> f32 {
    /// Trails close in on the edge more slowly than the body does, so their ends stand free.
    const CONVERGENCE: f32 = 0.85;

    let clear = |(share, start, end, half_width, opacity): (f32, f32, f32, f32, f32)| {
        let progress = (2.0 * along - start - end) / (end - start);
        let half_width = half_width * THICKNESS * taper(progress);
        let middle = share * THICKNESS * taper(along * CONVERGENCE);
        1.0 - opacity * band(depth, middle - half_width, middle + half_width)
    };
    TRAILS.into_iter().map(clear).product()
}

/// 1 in the middle, narrowing to a needle at -1 and at 1.
fn taper(along: f32) -> f32 {
    (1.0 - along * along).max(0.0).powf(1.5)
}

/// The coverage of a band between two depths. It fades out once it is thinner than a texel.
fn band(depth: f32, outer: f32, inner: f32) -> f32 {
    edge_coverage(depth - outer) - edge_coverage(depth - inner)
}
