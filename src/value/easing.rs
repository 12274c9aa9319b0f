//! How a value travels from one key to the next.

use std::f32::consts::TAU;

use glam::Vec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Easing {
    Linear,
    EaseIn,
    EaseOut,
    EaseInOut,
    Step,
    /// Passes its goal by a tenth, and comes back.
    Back,
    /// Swings about its goal like a spring.
    Elastic,
    /// Reaches its goal, and rebounds three times.
    Bounce,
    /// The two inner control points of a cubic from (0, 0) to (1, 1), as in CSS.
    Bezier([Vec2; 2]),
}

impl Easing {
    pub fn apply(self, x: f32) -> f32 {
        match self {
            Self::Linear => x,
            Self::EaseIn => x * x,
            Self::EaseOut => x * (2.0 - x),
            Self::EaseInOut if x < 0.5 => 2.0 * x * x,
            Self::EaseInOut => 1.0 - 2.0 * (1.0 - x) * (1.0 - x),
            Self::Step => x.floor(),
            _ if x <= 0.0 || x >= 1.0 => x,
            Self::Back => back(x),
            Self::Elastic => 1.0 - (-10.0 * x).exp2() * (TAU * x / 0.3).cos(),
            Self::Bounce => bounce(x),
            Self::Bezier(controls) => bezier(controls, x),
        }
    }

    /// Whether it is a polynomial of at most the second degree on each half of its way.
    pub fn is_quadratic(self) -> bool {
        !matches!(
            self,
            Self::Back | Self::Elastic | Self::Bounce | Self::Bezier(_)
        )
    }

    /// No result is below `x` or above `y`.
    pub fn bounds(self) -> Vec2 {
        match self {
            Self::Back => Vec2::new(0.0, 1.101),
            Self::Elastic => Vec2::new(0.0, 1.374),
            // A Bézier curve stays within its control points.
            Self::Bezier([a, b]) => Vec2::new(a.y.min(b.y).min(0.0), a.y.max(b.y).max(1.0)),
            _ => Vec2::new(0.0, 1.0),
        }
    }

    /// The least and the greatest value on the way between any two values in these ranges.
    pub fn bounds_between(self, from: Vec2, to: Vec2) -> Vec2 {
        let mut least = f32::INFINITY;
        let mut greatest = f32::NEG_INFINITY;
        for share in self.bounds().to_array() {
            let of_start = from * (1.0 - share);
            let of_end = to * share;
            least = least.min(of_start.min_element() + of_end.min_element());
            greatest = greatest.max(of_start.max_element() + of_end.max_element());
        }
        Vec2::new(least, greatest)
    }

    /// The straight pieces that follow it to within about half a percent.
    pub fn pieces(self) -> u32 {
        match self {
            Self::Linear | Self::Step => 1,
            Self::EaseIn | Self::EaseOut | Self::EaseInOut | Self::Back => 16,
            Self::Bezier(_) => 48,
            // Its rebounds then fall on the ends of pieces.
            Self::Bounce => 44,
            Self::Elastic => 96,
        }
    }
}

/// Robert Penner's, whose constant gives an overshoot of a tenth.
fn back(x: f32) -> f32 {
    const PULL: f32 = 1.70158;
    let left = 1.0 - x;
    1.0 + left * left * (PULL - (PULL + 1.0) * left)
}

/// A ball that falls for 4/11 of the time, and keeps half its speed at each rebound.
fn bounce(x: f32) -> f32 {
    let mut time = x * 11.0 / 4.0;
    // From the top of the present arc to its end.
    let mut half_arc = 1.0;
    while time > half_arc && half_arc > 0.125 {
        time -= 1.5 * half_arc;
        half_arc /= 2.0;
    }
    1.0 - half_arc * half_arc + time * time
}

fn bezier([a, b]: [Vec2; 2], x: f32) -> f32 {
    let point = |t: f32| {
        let left = 1.0 - t;
        3.0 * left * t * (a * left + b * t) + t * t * t
    };
    // Its x never goes back, so halving finds the parameter.
    let mut low = 0.0_f32;
    let mut high = 1.0;
    for _ in 0..f32::MANTISSA_DIGITS {
        let middle = low.midpoint(high);
        if point(middle).x < x {
            low = middle;
        } else {
            high = middle;
        }
    }
    point(low.midpoint(high)).y
}

#[cfg(test)]
mod tests {
    use super::*;

    const CSS_EASE: Easing = Easing::Bezier([Vec2::new(0.25, 0.1), Vec2::new(0.25, 1.0)]);

    /// The figures are those of Penner's equations, and of CSS's `ease`.
    #[test]
    fn the_named_curves_meet_their_known_values() {
        for (easing, x, expected) in [
            (Easing::Back, 0.5, 1.087_698),
            (Easing::Elastic, 0.5, 1.015_625),
            (Easing::Elastic, 0.1, 1.25),
            (Easing::Bounce, 0.2, 0.3025),
            (Easing::Bounce, 0.5, 0.765_625),
            (Easing::Bounce, 0.8, 0.94),
            (Easing::Bounce, 0.95, 0.984_531),
            (CSS_EASE, 0.5, 0.802_403),
        ] {
            let found = easing.apply(x);
            assert!((found - expected).abs() < 1e-5, "{easing:?}({x}) = {found}");
        }
    }

    #[test]
    fn every_easing_keeps_its_ends_and_its_bounds() {
        let wild = Easing::Bezier([Vec2::new(0.0, -2.0), Vec2::new(1.0, 3.0)]);
        for easing in [Easing::Back, Easing::Elastic, Easing::Bounce, wild] {
            assert_eq!([easing.apply(0.0), easing.apply(1.0)], [0.0, 1.0]);
            let bounds = easing.bounds();
            for step in 0..1000 {
                let found = easing.apply(step as f32 / 1000.0);
                assert!(
                    (bounds.x..=bounds.y).contains(&found),
                    "{easing:?}: {found}"
                );
            }
        }
    }
}
