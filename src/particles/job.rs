//! Begins a stream's job.

use glam::{Affine3A, Mat4, UVec4, Vec2};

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
    value::{List, hash, mean_scale},
    world::{Instance, Lens, Moment, World},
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
    pub fn birth_at(&self, moment: Moment) -> Birth {
        if self.profile.births_vary {
            birth(self.emitter, self.instance.clock_at(moment))
        } else {
            self.values.birth
        }
    }
}

/// Starts the emitter's job. `pose` takes its particles to the world.
pub fn begin(context: &EmitterContext, lens: &Lens, pose: &Affine3A, tables: &mut Tables) -> Job {
    let EmitterContext { values, grid, .. } = context;
    let first_of_lists = tables.vec4s.append(&values.lists);
    let x_axis = pose.matrix3.x_axis;
    let mut job = values.job;
    job.seed = hash::mix(context.instance.clock.seed, NOISE_SALT) as u32;
    job.variations += first_of_lists;

    let schedule = &mut job.schedule;
    schedule.clock = write_clock(grid, tables);
    schedule.step_seconds = grid.step_seconds as f32;
    schedule.path = schedule.path.moved_to(first_of_lists);

    let drawing = &mut job.drawing;
    drawing.pixel_from_particle = lens.pixel_from_world * Mat4::from(*pose);
    drawing.size_scale = lens.scale * mean_scale(pose);
    drawing.roll = lens.roll + x_axis.y.atan2(x_axis.x).to_degrees();
    drawing.squash = squash_of(pose);
    drawing.style += first_of_lists;
    for list in [
        &mut drawing.gradient,
        &mut drawing.curve,
        &mut drawing.size_easing_stops,
        &mut drawing.color_easing_stops,
        &mut drawing.tints,
        &mut drawing.beginnings,
    ] {
        *list = list.moved_to(first_of_lists);
    }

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

/// Emitters that began together share an entry, so their jobs need not change with the time.
fn write_clock(grid: &Grid, tables: &mut Tables) -> u32 {
    let step = grid.since_the_start(grid.now) as u32;
    let fraction = (grid.fraction as f32).to_bits();
    let entry = tables.shared_list(hash::key(("clock", step, fraction)), |vec4s| List {
        first: vec4s.push_struct(&UVec4::new(step, fraction, 0, 0)),
        count: 1,
    });
    entry.first
}

/// How a pose's x and y differ from its mean scale, with the second below 0 if it mirrors.
fn squash_of(pose: &Affine3A) -> Vec2 {
    /// Keeps a pose that is flattened from having no inverse.
    const LEAST: f32 = 1e-6;
    let axes = pose.matrix3;
    let lengths = Vec2::new(axes.x_axis.length(), axes.y_axis.length());
    let squash = (lengths / mean_scale(pose).max(LEAST)).max(Vec2::splat(LEAST));
    let handedness = if axes.determinant() < 0.0 { -1.0 } else { 1.0 };
    squash * Vec2::new(1.0, handedness)
}
