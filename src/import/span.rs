//! Numbers that are drawn at random, and how they are written.

use crate::authoring::numbers::rounded;

/// With three digits, which is as fine as the eye can tell.
pub fn number(value: f64) -> String {
    let magnitude = value.abs().max(1e-9).log10().floor() as i32;
    rounded(value, (2 - magnitude).clamp(0, 4)).to_string()
}

pub fn pair(x: impl std::fmt::Display, y: impl std::fmt::Display) -> String {
    format!("({x}, {y})")
}

pub fn point(point: glam::DVec2) -> String {
    pair(number(point.x), number(point.y))
}

/// Any number between two is as likely as another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span {
    pub min: f64,
    pub max: f64,
}

impl From<f64> for Span {
    fn from(value: f64) -> Self {
        Self::between(value, value)
    }
}

impl Span {
    /// In either order.
    pub fn between(one: f64, other: f64) -> Self {
        Self {
            min: one.min(other),
            max: one.max(other),
        }
    }

    pub fn around(middle: f64, variance: f64) -> Self {
        Self::between(middle - variance, middle + variance)
    }

    pub fn middle(self) -> f64 {
        self.min.midpoint(self.max)
    }

    pub fn half_width(self) -> f64 {
        (self.max - self.min) / 2.0
    }

    pub fn is_zero(self) -> bool {
        self == Self::default()
    }

    /// Whether both ends are written alike.
    pub fn is_one_number(self) -> bool {
        number(self.min) == number(self.max)
    }

    pub fn times(self, factor: f64) -> Self {
        Self::between(self.min * factor, self.max * factor)
    }

    /// With the mean and the deviation of the sum of two separate draws.
    pub fn plus(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        let half_width = self.half_width().hypot(other.half_width());
        Self::around(self.middle() + other.middle(), half_width)
    }

    /// With the mean that draws have once they are held within limits, and as near to their
    /// deviation as those limits allow.
    pub fn held_within(self, least: f64, most: f64) -> Self {
        const DRAWS: usize = 200;
        if least <= self.min && self.max <= most {
            return self;
        }
        let draw = |index: usize| {
            let share = (index as f64 + 0.5) / DRAWS as f64;
            (self.min + share * (self.max - self.min))
                .max(least)
                .min(most)
        };
        let mean = (0..DRAWS).map(draw).sum::<f64>() / DRAWS as f64;
        let squares = (0..DRAWS).map(|index| (draw(index) - mean).powi(2));
        let half_width = (3.0 * squares.sum::<f64>() / DRAWS as f64).sqrt();
        Self::around(mean, half_width.min(mean - least).min(most - mean))
    }

    pub fn to_hundredths(self) -> Self {
        Self::between(rounded(self.min, 2), rounded(self.max, 2))
    }

    /// For a field that is a range.
    pub fn range(self) -> String {
        self.written_as("")
    }

    /// For any other field: drawn for each particle.
    pub fn vary(self) -> String {
        self.written_as("Vary")
    }

    /// Drawn once for all the particles.
    pub fn random(self) -> String {
        self.written_as("Random")
    }

    fn written_as(self, form: &str) -> String {
        if self.is_one_number() {
            return number(self.min);
        }
        format!("{form}({}, {})", number(self.min), number(self.max))
    }
}
