//! Curves and gradients: values along a place that runs from 0 to 1.

use glam::Vec4;

use super::{Anim, Clock, Easing};

/// Places never go back.
#[derive(Clone)]
pub struct Stops<T>(pub Vec<CurveStop<T>>);

#[derive(Clone)]
pub struct CurveStop<T> {
    pub place: f32,
    pub value: T,
    /// How it is reached from the stop before.
    pub easing: Easing,
}

impl<T> Stops<T> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|stop| &stop.value)
    }

    /// How many stops [`Self::straightened`] makes, at most.
    pub fn straight_stops(&self) -> u64 {
        let stops = self.0.iter();
        stops.map(|stop| u64::from(stop.easing.pieces()) + 1).sum()
    }

    /// With the values that `read` gives, and each easing as straight pieces. No value is below 0.
    pub fn straightened(&self, read: impl Fn(&T) -> Vec4) -> LinearCurve {
        let mut curve = LinearCurve(Vec::with_capacity(self.0.len()));
        for stop in &self.0 {
            curve.extend_to(stop.place, read(&stop.value), stop.easing);
        }
        curve
    }
}

impl<T: Clone> Stops<T> {
    /// With each value held until the next stop.
    pub fn stepped(&self) -> Self {
        let mut stepped = self.clone();
        for stop in &mut stepped.0 {
            stop.easing = Easing::Step;
        }
        stepped
    }
}

impl Stops<Anim> {
    pub fn at(&self, clock: Clock) -> LinearCurve {
        self.straightened(|number| Vec4::splat(number.at(clock)))
    }
}

/// Straight lines between `(place, value)`, holding both ends. Two stops at one place are a jump.
#[derive(Clone, Default, PartialEq)]
pub struct LinearCurve(pub Vec<(f32, Vec4)>);

impl LinearCurve {
    /// From 0 to 1, and below 0 where the easing is.
    pub fn of_easing(easing: Easing) -> Self {
        let pieces = easing.pieces();
        let places = (0..=pieces).map(|piece| piece as f32 / pieces as f32);
        let stop = |place: f32| (place, Vec4::splat(easing.apply(place)));
        Self(places.map(stop).collect())
    }

    fn extend_to(&mut self, place: f32, value: Vec4, easing: Easing) {
        if let Some(&(last_place, last_value)) = self.0.last() {
            if easing == Easing::Step {
                self.0.push((place, last_value));
            }
            for piece in 1..easing.pieces() {
                let share = piece as f32 / easing.pieces() as f32;
                let between = last_place + (place - last_place) * share;
                let eased = last_value.lerp(value, easing.apply(share));
                self.0.push((between, eased.max(Vec4::ZERO)));
            }
        }
        self.0.push((place, value));
    }

    /// Adds a stop, and drops the one before if that is then no corner. It must have one already.
    pub fn add_corner(&mut self, place: f32, value: Vec4) {
        const PRECISION: f32 = 1e-5;
        if let [.., (first_place, first), (middle_place, middle)] = self.0[..] {
            let share = (middle_place - first_place) / (place - first_place).max(f32::MIN_POSITIVE);
            let tolerance = PRECISION * (first.abs() + value.abs());
            let gap = (first.lerp(value, share) - middle).abs();
            if gap.cmple(tolerance).all() {
                self.0.pop();
            }
        }
        self.0.push((place, value));
    }

    /// `None` if it has no stops.
    pub fn at(&self, place: f32) -> Option<Vec4> {
        let next = self.0.partition_point(|stop| stop.0 <= place);
        let &(from, value) = self.0.get(next.saturating_sub(1))?;
        Some(match self.0.get(next) {
            Some(&(to, next_value)) if next > 0 => {
                value.lerp(next_value, (place - from) / (to - from))
            }
            _ => value,
        })
    }

    /// The greatest `x` of any value; `None` if it has no stops.
    pub fn peak(&self) -> Option<f32> {
        self.0.iter().map(|stop| stop.1.x).reduce(f32::max)
    }
}
