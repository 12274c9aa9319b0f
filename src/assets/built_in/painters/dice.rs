//! Random numbers that are the same on every run.

use glam::Vec2;

use crate::value::hash;

/// A repeatable sequence of random numbers.
pub struct PaintDice {
    seed: u64,
    rolls: u64,
}

impl PaintDice {
    pub fn new(seed: u64) -> Self {
        Self { seed, rolls: 0 }
    }

    pub fn between(&mut self, least: f32, most: f32) -> f32 {
        self.rolls += 1;
        least + (most - least) * hash::unit(hash::mix(self.seed, self.rolls))
    }

    /// A point in the unit square.
    pub fn point(&mut self) -> Vec2 {
        Vec2::new(self.between(0.0, 1.0), self.between(0.0, 1.0))
    }
}
