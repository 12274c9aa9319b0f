//! Rectangles in pixels, y down.

use glam::{IVec2, UVec2, Vec2};

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min: Vec2,
    pub max: Vec2,
}

impl Bounds {
    pub const EMPTY: Self = Self {
        min: Vec2::INFINITY,
        max: Vec2::NEG_INFINITY,
    };

    pub fn around(center: Vec2, half: Vec2) -> Self {
        Self {
            min: center - half,
            max: center + half,
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self {
            min: self.min.max(other.min),
            max: self.max.min(other.max),
        }
    }

    pub fn grown(self, by: Vec2) -> Self {
        Self {
            min: self.min - by,
            max: self.max + by,
        }
    }

    pub fn scaled(self, factor: f32) -> Self {
        Self {
            min: self.min * factor,
            max: self.max * factor,
        }
    }

    pub fn is_empty(self) -> bool {
        !self.min.cmplt(self.max).all()
    }

    pub fn center(self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// The pixels that it touches.
    pub fn area(self) -> Option<Area> {
        let min = (self.min + 1e-3).floor();
        let max = (self.max - 1e-3).ceil();
        min.cmplt(max).all().then(|| Area {
            origin: min.as_ivec2(),
            size: (max - min).as_uvec2(),
        })
    }

    /// Begins on even pixels. Derivatives are taken within squares of four pixels, so a surface looks
    /// the same on any picture that does.
    pub fn aligned(self) -> Self {
        Self {
            min: ((self.min + 1e-3) / 2.0).floor() * 2.0,
            ..self
        }
    }
}

/// Whole pixels of the canvas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub origin: IVec2,
    pub size: UVec2,
}

impl Area {
    /// Whether it has every pixel that these bounds touch.
    pub fn holds(self, bounds: Bounds) -> bool {
        self.bounds().union(bounds).area() == Some(self)
    }

    pub fn bounds(self) -> Bounds {
        Bounds {
            min: self.origin.as_vec2(),
            max: self.origin.as_vec2() + self.size.as_vec2(),
        }
    }
}
