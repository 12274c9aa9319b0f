//! The least and the most that animated values come to.

use glam::{Vec2, Vec3};

use super::{Anim, Components, Driving, Motion, Stops, track::hull};

/// A load takes a driven value to stray by this much, so that nothing is left out for being 0 or 1.
const LEAST_STRAY: f32 = 1e-6;

/// The time for which driven values count. By default they are taken to be as they are written.
#[derive(Clone, Copy, Default)]
pub struct Lately<'a> {
    pub driving: Driving<'a>,
    pub since: f64,
}

impl<'a> Lately<'a> {
    /// With all the values that have ever been driven.
    pub fn ever(driving: Driving<'a>) -> Self {
        Self {
            driving,
            since: f64::NEG_INFINITY,
        }
    }

    /// The greatest length of a vector.
    pub fn longest(self, vector: &Components) -> f32 {
        Vec3::from([0, 1, 2].map(|axis| self.largest(&vector[axis]))).length()
    }

    /// The least and the greatest value, as `x` and `y`.
    pub fn bounds(self, anim: &Anim) -> Vec2 {
        let motion = match anim {
            Anim::Fixed(value) => return Vec2::splat(*value),
            Anim::Moving(motion) => &**motion,
        };
        match motion {
            Motion::Keys { keys, .. } | Motion::Life { keys } => {
                let mut previous = self.bounds(&keys[0].value);
                let mut all = previous;
                for key in &keys[1..] {
                    let own = self.bounds(&key.value);
                    all = hull(all, key.easing.bounds_between(previous, own));
                    previous = own;
                }
                all
            }
            Motion::Sine {
                center, amplitude, ..
            }
            | Motion::Noise {
                center, amplitude, ..
            } => self.bounds(center) + Vec2::new(-1.0, 1.0) * self.largest(amplitude),
            Motion::Random { min, max, .. } | Motion::Vary { min, max, .. } => {
                hull(self.bounds(min), self.bounds(max))
            }
            Motion::Clamp { inner, min, max } => self
                .bounds(inner)
                .clamp(Vec2::splat(*min), Vec2::splat(*max)),
            Motion::Driven {
                slot,
                component,
                undriven,
                longest,
            } => {
                let written = self.bounds(undriven);
                let stray = LEAST_STRAY * written.abs().max_element().max(1.0);
                let mut foreseen = written + Vec2::new(-stray, stray);
                foreseen.y = longest.map_or(foreseen.y, |longest| foreseen.y.max(longest));
                self.driving.bounds(*slot, *component, self.since, foreseen)
            }
        }
    }

    /// The largest magnitude, as for the next.
    pub fn largest(self, anim: &Anim) -> f32 {
        self.bounds(anim).abs().max_element()
    }

    pub fn largest_of(self, components: &Components) -> f32 {
        components
            .iter()
            .map(|anim| self.largest(anim))
            .fold(0.0, f32::max)
    }

    /// The most that a curve comes to; `None` if it has no stops.
    pub fn peak(self, curve: &Stops<Anim>) -> Option<f32> {
        let pairs = curve.0.array_windows().map(|[from, to]| {
            to.easing
                .bounds_between(self.bounds(&from.value), self.bounds(&to.value))
                .y
        });
        let first = self.bounds(&curve.0.first()?.value).y;
        Some(pairs.fold(first, f32::max))
    }
}

impl Anim {
    /// The least and the greatest value that it can take, as `x` and `y`, while nothing drives it.
    pub fn bounds(&self) -> Vec2 {
        Lately::default().bounds(self)
    }

    pub fn largest_magnitude(&self) -> f32 {
        Lately::default().largest(self)
    }

    /// The nearest that it can come to zero.
    pub fn least_magnitude(&self) -> f32 {
        if self.is_driven() {
            return 0.0;
        }
        let bounds = self.bounds();
        0.0_f32.clamp(bounds.x, bounds.y).abs()
    }
}

impl Components {
    pub fn largest_magnitude(&self) -> f32 {
        Lately::default().largest_of(self)
    }
}
