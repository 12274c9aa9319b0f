//! A grey picture with alpha, and the loops that fill one.

use glam::{UVec2, Vec2};
use rayon::prelude::*;

use super::tone::smoothstep;

/// The side of most paintings, in texels.
pub const SIDE: u32 = 256;
/// The width of a texel in a shape's coordinates.
pub const SHAPE_TEXEL: f32 = 2.0 / SIDE as f32;

/// A square grey picture.
pub struct Painting {
    pub side: u32,
    /// Rows from the top. `x` is sRGB-encoded brightness and `y` is straight alpha.
    pub texels: Vec<Vec2>,
}

impl Painting {
    /// An opaque painting of `values`, stretched to run from black to white.
    pub(super) fn tile(values: &[f32]) -> Self {
        let least = values.iter().copied().fold(f32::INFINITY, f32::min);
        let most = values.iter().copied().fold(f32::NEG_INFINITY, f32::max);
        let texel = |value: &f32| Vec2::new((value - least) / (most - least), 1.0);
        Self {
            side: SIDE,
            texels: values.iter().map(texel).collect(),
        }
    }

    /// Asks `texel` for the brightness and alpha at points from -1 to 1, with y pointing up.
    pub(super) fn shape(texel: impl Fn(Vec2) -> Vec2 + Sync) -> Self {
        let texels = sample_square(|uv| {
            let point = Vec2::new(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0);
            texel(point).clamp(Vec2::ZERO, Vec2::ONE)
        });
        Self { side: SIDE, texels }
    }
}

/// Calls `sample` at the centre of each texel, from (0, 0) at the top left to (1, 1).
pub fn sample_square<T: Send>(sample: impl Fn(Vec2) -> T + Sync) -> Vec<T> {
    let at_index = |index: u32| {
        let texel = UVec2::new(index % SIDE, index / SIDE);
        sample((texel.as_vec2() + 0.5) / SIDE as f32)
    };
    (0..SIDE * SIDE).into_par_iter().map(at_index).collect()
}

/// How much of a shape's texel is covered when its centre lies `depth` inside an edge.
pub fn edge_coverage(depth: f32) -> f32 {
    smoothstep(-0.8, 0.8, depth / SHAPE_TEXEL)
}
