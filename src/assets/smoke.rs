//! The built-in `Smoke` texture: a puff with billowing edges and some shading.

use std::sync::{Arc, LazyLock};

use glam::{UVec2, Vec2, Vec3};

use super::picture::Picture;
use crate::value::hash;

const SIDE: u32 = 128;

pub static SMOKE: LazyLock<Arc<Picture>> = LazyLock::new(|| {
    let texel = |index: u32| {
        let p = (UVec2::new(index % SIDE, index / SIDE).as_vec2() + 0.5) / SIDE as f32 * 2.0 - 1.0;
        let billow =
            clouds(p * 2.2 + 0.35 * Vec2::new(clouds(p * 3.0 + 7.0), clouds(p * 3.0 - 11.0)));
        let body = smooth((1.0 - p.length()) * 1.25 + (billow - 0.62) * 1.3)
            * smooth((1.0 - p.length()) * 4.0);
        let alpha = body * (0.45 + 0.55 * billow);
        Vec3::splat(alpha * (0.62 + 0.5 * billow).min(1.0)).extend(alpha)
    };
    Arc::new(Picture::with_levels(
        hash::key("smoke"),
        UVec2::splat(SIDE),
        UVec2::ONE,
        (0..SIDE * SIDE).map(texel).collect(),
    ))
});

fn smooth(x: f32) -> f32 {
    let x = x.clamp(0.0, 1.0);
    x * x * (3.0 - 2.0 * x)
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
