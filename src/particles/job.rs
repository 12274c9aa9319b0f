//! Begins a stream's job.

use super::{
    grid::Grid,
    job_layout::Job,
    layout::Birth,
    profile::Profile,
    tables::Tables,
    values::{EmitterValues, birth},
};
use crate::{
    scene::Emitter,
    value::hash,
    world::{Instance, Moment, World},
};

/// Sets the noise's seed apart from the emitter's other randomness.
const NOISE_SALT: u64 = 2;

/// The emitter that is being written to the tables.
pub struct EmitterContext<'a> {
    pub world: &'a World<'a>,
    pub index: usize,
    pub instance: &'a Instance<'a>,
    pub emitter: &'a Emitter,
    pub profile: &'a Profile,
    pub values: &'a EmitterValues,
    pub grid: &'a Grid<'a>,
}

impl EmitterContext<'_> {
    /// Whether its pose or its values differ from one instant to another.
    pub fn samples_vary(&self) -> bool {
        self.instance.moves || self.profile.births_vary
    }

    pub fn birth_at(&self, moment: Moment) -> Birth {
        if self.profile.births_vary {
            birth(self.emitter, self.instance.clock_at(moment))
        } else {
            self.values.birth
        }
    }
}

/// Starts the emitter's job, and adds its lists to the tables.
pub fn begin(context: &EmitterContext, tables: &mut Tables) -> Job {
    let values = context.values;
    let mut job = values.job;
    job.move_lists(tables.vec4s.append(&values.lists));
    job.seed = hash::mix(context.instance.clock.seed, NOISE_SALT) as u32;
    job.schedule.step_seconds = context.grid.step_seconds as f32;

    if let Some(seconds) = context
        .emitter
        .trail
        .as_ref()
        .and_then(|trail| trail.seconds)
    {
        // A particle's way is straight within a step, so closer points would add nothing.
        job.trail.interval = (seconds / job.trail.pieces).max(job.schedule.step_seconds);
        job.trail.pieces = seconds / job.trail.interval;
    }
    job
}
