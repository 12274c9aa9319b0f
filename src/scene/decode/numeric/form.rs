//! The ways in which numbers, vectors, ranges and colours are written.

use glam::Vec4;

use crate::scene::decode::info::Rule;

/// How one kind of value is written.
#[derive(Clone, Copy)]
pub struct Form {
    pub(super) wanted: &'static str,
    /// The components' names, and how many of them must be written.
    pub(super) names: &'static [&'static str],
    pub(super) fewest: usize,
    /// The components that a single number fills.
    pub(super) spread: &'static [usize],
    /// Whether a single number is a whole value, and not only an amplitude or a centre.
    pub(super) number_alone: bool,
    pub(super) missing: Vec4,
    /// Whether an animation's components share their randomness, so that a range stays one value.
    pub(super) in_step: bool,
}

pub(super) const XYZ: &[&str] = &["x", "y", "z"];

pub const NUMBER: Form = Form {
    wanted: "a number",
    names: &[],
    fewest: 1,
    spread: &[0],
    number_alone: true,
    missing: Vec4::ZERO,
    in_step: false,
};

pub(super) const VECTOR: Form = Form {
    wanted: "`(x, y)` or `(x, y, z)`",
    names: XYZ,
    fewest: 2,
    spread: &[0, 1],
    number_alone: false,
    ..NUMBER
};

pub const PLANAR: Form = Form {
    wanted: "`(x, y)`",
    names: &["x", "y"],
    ..VECTOR
};

pub(super) const SIZE: Form = Form {
    wanted: "a number or `(width, height)`",
    number_alone: true,
    in_step: true,
    ..PLANAR
};

pub(super) const SCALE: Form = Form {
    wanted: "a number or a vector",
    names: XYZ,
    spread: &[0, 1, 2],
    missing: Vec4::ONE,
    ..SIZE
};

pub(super) const EXTENTS: Form = Form {
    missing: Vec4::new(0.0, 0.0, 1e30, 0.0),
    ..SCALE
};

pub(super) const ANGLES: Form = Form {
    wanted: "an angle, or `(x, y, z)` angles",
    names: XYZ,
    fewest: 3,
    spread: &[2],
    ..NUMBER
};

pub(super) const RANGE: Form = Form {
    wanted: "a number or `(min, max)`",
    names: &["min", "max"],
    ..SIZE
};

pub const COLOR: Form = Form {
    wanted: "a colour, such as `\"#ff8800\"`, `0xff8800` or `(r, g, b)`",
    names: &["r", "g", "b", "a"],
    fewest: 3,
    spread: &[0, 1, 2],
    missing: Vec4::W,
    ..VECTOR
};

impl Form {
    pub(super) fn is_color(self) -> bool {
        self.names.len() == 4
    }

    /// A colour's components have ranges of their own, whatever its field has.
    pub(super) fn rule(self, component: usize, of_field: Rule) -> Rule {
        const ALPHA: usize = 3;
        if !self.is_color() || self.number_alone {
            of_field
        } else if component == ALPHA {
            Rule::SHARE
        } else {
            Rule::between(0.0, half::f16::MAX.into())
        }
    }

    /// The value that a single number stands for. Its `others` are what it does not fill.
    pub(super) fn spread_out(self, number: f32, others: Vec4) -> Vec4 {
        let mut filled = others;
        for &component in self.spread {
            filled[component] = number;
        }
        filled
    }

    /// The form of a centre, an amplitude or a phase.
    pub(super) fn loose(self, missing: Vec4) -> Self {
        Self {
            number_alone: true,
            missing,
            ..self
        }
    }
}
