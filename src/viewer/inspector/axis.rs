//! Between times and places on the screen, with snapping.

use egui::{Rangef, Ui};

use crate::authoring::numbers::{round_step, rounded};

/// A time is drawn to another that is within so many points.
const MAGNET_REACH: f32 = 6.0;
/// The least points between two times that can be snapped to.
const SNAP_SPACING: f32 = 3.0;

#[derive(Clone, Copy)]
pub struct Axis {
    pub x: Rangef,
    /// The times at its two ends.
    pub start: f64,
    pub end: f64,
}

impl Axis {
    /// From 0 to 1, as a particle's life runs.
    pub fn of_shares(x: Rangef) -> Self {
        Self {
            x,
            start: 0.0,
            end: 1.0,
        }
    }

    /// The same, for a clock that begins at this time.
    pub fn since(self, time: f64) -> Self {
        Self {
            start: self.start - time,
            end: self.end - time,
            ..self
        }
    }

    /// A time far outside is held near, where shapes are still drawn well.
    pub fn x_of(self, time: f64) -> f32 {
        let share = (time - self.start) / (self.end - self.start);
        self.x.min + self.x.span() * share.clamp(-1.0, 2.0) as f32
    }

    pub fn time_at(self, x: f32) -> f64 {
        self.start + self.seconds_in(x - self.x.min)
    }

    pub fn seconds_in(self, points: f32) -> f64 {
        (self.end - self.start) * f64::from(points / self.x.span().max(1.0))
    }

    /// The nearest of `magnets` if that is near, and else a round time. Alt turns that off.
    pub fn snapped(self, ui: &Ui, x: f32, magnets: &[f64]) -> f64 {
        let time = self.time_at(x);
        if ui.input(|input| input.modifiers.alt) {
            return rounded(time, 3);
        }
        let distance = |other: f64| (other - time).abs();
        let near = magnets.iter().copied();
        let near = near.filter(|&other| distance(other) <= self.seconds_in(MAGNET_REACH));
        let nearest = near.min_by(|a, b| distance(*a).total_cmp(&distance(*b)));
        let step = round_step(self.seconds_in(SNAP_SPACING)).max(1e-3);
        rounded(nearest.unwrap_or((time / step).round() * step), 3)
    }

    /// Round times that are at least so many points apart.
    pub fn ticks(self, spacing: f32) -> impl Iterator<Item = f64> {
        let step = round_step(self.seconds_in(spacing));
        let indices = (self.start / step).ceil() as i64..=(self.end / step).floor() as i64;
        indices.map(move |index| rounded(index as f64 * step, 6))
    }
}
