//! One run of an emitter, as those who list its births see it.

use glam::Affine3A;

use super::grid::Grid;
use crate::{
    scene::Emitter,
    value::hash,
    world::{Instance, Run, World},
};

pub struct EmitterRun<'a> {
    pub world: &'a World<'a>,
    /// Of its instance.
    pub index: usize,
    pub emitter: &'a Emitter,
    pub run: &'a Run,
    pub grid: Grid<'a>,
    /// Whether births differ with their time.
    pub is_moving: bool,
}

/// Keeps the seeds of a flow apart from those of bursts.
#[derive(Clone, Copy)]
pub enum BirthKind {
    Flow = 0,
    Burst = 1,
}

impl EmitterRun<'_> {
    pub fn instance(&self) -> &Instance<'_> {
        &self.world.instances[self.index]
    }

    /// Of an epoch, or of a cycle of bursts.
    pub fn seed(&self, kind: BirthKind, number: i64) -> u64 {
        let of_kind = hash::mix(self.instance().clock.seed, kind as u64);
        hash::mix(of_kind, number as u64)
    }

    pub fn repeats(&self) -> bool {
        self.emitter.looping && !self.run.once
    }

    /// Whether its `rate_over_distance` gives any births.
    pub fn bears_by_distance(&self) -> bool {
        self.instance().moves && self.emitter.rate_over_distance.largest_magnitude() > 0.0
    }

    /// Whether every step has as many births of its flow as any other.
    pub fn flows_evenly(&self) -> bool {
        !self.bears_by_distance() && !self.emitter.rate().varies()
    }

    /// Whether it has had births before its start.
    pub fn prewarms(&self) -> bool {
        self.grid.steps_in_loop.is_some() || (self.emitter.prewarm && !self.run.once)
    }

    /// An epoch's or a cycle's number, held to the first that there is.
    pub fn no_earlier_than_first(&self, number: i64) -> i64 {
        if self.prewarms() {
            number
        } else {
            number.max(0)
        }
    }

    pub fn pose(&self, step: i64, fraction: f64) -> Affine3A {
        self.world
            .pose_at(self.index, self.grid.moment(step, fraction))
    }
}
