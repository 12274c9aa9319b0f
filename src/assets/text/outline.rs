//! Glyphs' outlines, and the boxes around them.

use glam::{Affine2, Vec2};
#[cfg(feature = "fonts")]
use swash::scale::Scaler;
use zeno::{Command, PathData, Transform};

/// Text is laid out and outlined at this size, then scaled to one unit an em.
pub const EM: f32 = 256.0;

/// An upright box.
#[derive(Clone, Copy)]
pub struct Extent {
    pub min: Vec2,
    pub max: Vec2,
}

impl Extent {
    pub const EMPTY: Self = Self {
        min: Vec2::INFINITY,
        max: Vec2::NEG_INFINITY,
    };

    /// Holds the control points too.
    pub fn of(path: &[Command]) -> Self {
        let mut extent = Self::EMPTY;
        for &command in path {
            let points = match command {
                Command::MoveTo(to) | Command::LineTo(to) => [to; 3],
                Command::QuadTo(control, to) => [control, to, to],
                Command::CurveTo(first, second, to) => [first, second, to],
                Command::Close => continue,
            };
            for point in points.map(|point| Vec2::new(point.x, point.y)) {
                extent = extent.union(Self {
                    min: point,
                    max: point,
                });
            }
        }
        extent
    }

    pub fn is_empty(self) -> bool {
        !self.min.cmple(self.max).all()
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    pub fn intersection(self, other: Self) -> Self {
        let shared = Self {
            min: self.min.max(other.min),
            max: self.max.min(other.max),
        };
        if shared.is_empty() {
            Self::EMPTY
        } else {
            shared
        }
    }

    pub fn transformed(self, transform: Affine2) -> Self {
        if self.is_empty() {
            Self::EMPTY
        } else {
            Self::of(&self.path(transform))
        }
    }

    /// Its edge, transformed.
    pub fn path(self, transform: Affine2) -> Vec<Command> {
        let corners = [
            self.min,
            self.min.with_x(self.max.x),
            self.max,
            self.min.with_y(self.max.y),
        ];
        let [a, b, c, d] =
            corners.map(|corner| transform.transform_point2(corner).to_array().into());
        vec![
            Command::MoveTo(a),
            Command::LineTo(b),
            Command::LineTo(c),
            Command::LineTo(d),
            Command::Close,
        ]
    }
}

/// A glyph's outline from a scaler of size [`EM`], placed by a transform that takes one unit an em.
/// Empty if it has none.
#[cfg(feature = "fonts")]
pub fn outline(scaler: &mut Scaler, glyph: u32, placed: Affine2) -> Vec<Command> {
    let Some(mut outline) = u16::try_from(glyph)
        .ok()
        .and_then(|glyph| scaler.scale_outline(glyph))
    else {
        return Vec::new();
    };
    let [xx, xy, yx, yy, x, y] =
        (placed * Affine2::from_scale(Vec2::splat(1.0 / EM))).to_cols_array();
    outline.transform(&Transform::new(xx, xy, yx, yy, x, y));
    outline.path().commands().collect()
}
