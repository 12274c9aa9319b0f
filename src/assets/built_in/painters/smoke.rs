//! The built-in `Smoke` texture: a puff with billowing edges and some shading.

use glam::Vec2;

use super::tone::smoothstep;
use crate::value::hash;

/// Its grey and its alpha at a point of its square, which runs from −1 to 1.
pub fn smoke(p: Vec2) -> Vec2 {
    let swirl = Vec2::new(clouds(p * 3.0 + 7.0), clouds(p * 3.0 - 11.0));
    let billow = clouds(p * 2.2 + 0.35 * swirl);
    let inward = 1.0 - p.length();
    let body = smooth(inward * 1.25 + (billow - 0.62) * 1.3) * smooth(inward * 4.0);
    Vec2::new(
        (0.62 + 0.5 * billow).min(1.0),
        body * (0.45 + 0.55 * billow),
    )
}

fn smooth(x: f32) -> f32 {
    smoothstep(0.0, 1.0, x)
}

/// Four octaves of value noise, from 0 to 1.
fn clouds(p: Vec2) -> f32 {
    let octave = |octave: i32| {
        let p = Vec2::from_angle(octave as f32).rotate(p) * 2f32.powi(octave) + 64.0;
        let corner = |x: u64, y: u64| {
            hash::unit(hash::mix(
                hash::mix(p.x as u64 + x, p.y as u64 + y),
                octave as u64,
            ))
        };
        let row = |y: u64| corner(0, y) + (corner(1, y) - corner(0, y)) * smooth(p.x.fract());
        (row(0) + (row(1) - row(0)) * smooth(p.y.fract())) * 0.5f32.powi(octave)
    };
    (0..4).map(octave).sum::<f32>() / 1.875
}
