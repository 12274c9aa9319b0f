//! The textures that need no file.

mod painters;

use glam::{UVec2, Vec2, Vec3};

use self::painters::Painting;
use super::{Picture, texels::Texels};
use crate::value::{color, hash};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BuiltIn {
    Soft,
    Disc,
    Square,
    Ring,
    Star,
    Smoke,
    Flame,
    Flare,
    Puff,
    Crescent,
    Runes,
    Clouds,
    Cells,
    Streaks,
    Caustics,
}

impl BuiltIn {
    /// Whether particles show it by a formula, in `shaders/draw/cover.wgsl`, and need no picture.
    pub fn has_formula(self) -> bool {
        matches!(
            self,
            Self::Soft | Self::Disc | Self::Square | Self::Ring | Self::Star
        )
    }

    /// Whether it is a pattern that repeats, and not a shape.
    pub fn is_pattern(self) -> bool {
        matches!(
            self,
            Self::Clouds | Self::Cells | Self::Streaks | Self::Caustics
        )
    }

    /// In premultiplied colour: linear light if `linear`, and else sRGB-encoded.
    pub fn picture(self, linear: bool) -> Picture {
        let mut texels = self.texels();
        // Smoke's grey is a share of the light in either space.
        let decodes = linear && self != Self::Smoke;
        for texel in &mut texels.values {
            if decodes {
                *texel = color::decode(texel.truncate()).extend(texel.w);
            }
            *texel = color::premultiply(*texel);
        }
        let key = hash::key((self, decodes));
        Picture::with_levels(key, texels.size, UVec2::ONE, texels.values)
    }

    /// As a file would store it.
    pub fn texels(self) -> Texels {
        let Painting { side, texels } = self.painting();
        let as_color = |texel: Vec2| Vec3::splat(texel.x).extend(texel.y);
        Texels {
            size: UVec2::splat(side),
            values: texels.into_iter().map(as_color).collect(),
        }
    }

    fn painting(self) -> Painting {
        match self {
            Self::Soft => white_shape(|p| (1.0 - p.length()).max(0.0).powi(2)),
            Self::Disc => white_shape(|p| inside(p.length() - 1.0)),
            Self::Square => white_shape(|_| 1.0),
            Self::Ring => white_shape(|p| inside((p.length() - 0.9).abs() - 0.1)),
            Self::Star => white_shape(star),
            Self::Smoke => sampled(SMOKE_SIDE, painters::smoke),
            Self::Flame => painters::flame(),
            Self::Flare => painters::flare(),
            Self::Puff => painters::puff(),
            Self::Crescent => painters::crescent(),
            Self::Runes => painters::runes(),
            Self::Clouds => painters::clouds(),
            Self::Cells => painters::cells(),
            Self::Streaks => painters::streaks(),
            Self::Caustics => painters::caustics(),
        }
    }
}

const SMOKE_SIDE: u32 = 128;
const SHAPE_SIDE: u32 = 256;

/// `texel_at` takes a point from −1 to 1, with y down.
fn sampled(side: u32, texel_at: impl Fn(Vec2) -> Vec2) -> Painting {
    let point = |index: u32| {
        let texel = UVec2::new(index % side, index / side).as_vec2();
        (texel + 0.5) / side as f32 * 2.0 - 1.0
    };
    let texels = (0..side * side).map(point).map(texel_at).collect();
    Painting { side, texels }
}

fn white_shape(alpha_at: impl Fn(Vec2) -> f32) -> Painting {
    sampled(SHAPE_SIDE, |point| Vec2::new(1.0, alpha_at(point)))
}

/// The share of a texel that is within a shape whose edge it is `beyond`.
fn inside(beyond: f32) -> f32 {
    (0.5 - beyond * SHAPE_SIDE as f32 / 2.0).clamp(0.0, 1.0)
}

fn star(point: Vec2) -> f32 {
    let ray = |along: f32, across: f32| {
        let left = 1.0 - along.abs();
        left.powi(3) * (-22.0 * across.abs() / (left + 0.05)).exp()
    };
    let core = (1.0 - 2.0 * point.length()).max(0.0);
    (ray(point.x, point.y) + ray(point.y, point.x) + core.powi(3)).min(1.0)
}
