//! Writes a stream's job, with the births and the poses that it refers to.

use glam::{Affine3A, Mat4, Vec2};

use super::{
    births::Births,
    grid::Grid,
    job_layout::Job,
    layout::{self, Birth, BirthSpan},
    profile::Profile,
    reach::MotionBounds,
    route::PathSegment,
    tables::Tables,
    values::{EmitterValues, birth},
};
use crate::{
    scene::{Emitter, ParticleSpace},
    value::{hash, mean_scale},
    world::{Instance, Lens, Moment, World},
};

/// Sets the noise's seed apart from the emitter's other randomness.
const NOISE_SALT: u64 = 2;
/// A slower rate's spacing is cut to this, which still fits an `f32`'s products.
const LONGEST_SPACING: f64 = 1e9;
/// In steps. A burst's segment has no length.
const SHORTEST_SEGMENT: f64 = 1e-9;
/// A segment's last values are read this share of a step before its end, so that a key's `Step` on
/// the grid is not smeared over the step before.
const JUST_INSIDE: f64 = 1e-5;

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
    fn birth_at(&self, moment: Moment) -> Birth {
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
    let step = grid.since_the_start(grid.now);
    let mut job = values.job;
    job.seed = hash::mix(context.instance.clock.seed, NOISE_SALT) as u32;
    job.variations += first_of_lists;

    let schedule = &mut job.schedule;
    schedule.now = step.rem_euclid(1 << layout::STEP_BITS) as u32;
    schedule.fraction = grid.fraction as f32;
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

/// Writes a stream's own births. `Local` ones are born about the origin. Returns where they happen.
pub fn write_spans(
    context: &EmitterContext,
    births: &[Births],
    job: &mut Job,
    tables: &mut Tables,
) -> MotionBounds {
    let is_local = context.emitter.space == ParticleSpace::Local;
    let leaves_a_path = !is_local && context.instance.moves;
    let still_pose = if is_local {
        Affine3A::IDENTITY
    } else {
        context.instance.pose
    };
    // Poses come in pairs, which a birth lies between.
    let still_poses = tables.vec4s.push_poses(&[still_pose; 2]);
    let still_birth = tables.births.len() as u32;
    tables.births.push(context.values.birth);
    let mut bounds = MotionBounds::NONE;
    bounds.include(&still_pose);

    job.schedule.first_span = tables.spans.len() as u32;
    job.schedule.spans = births.len() as u32;
    for run in births {
        let mut span = BirthSpan {
            first: job.schedule.count,
            seed: run.seed,
            number: run.numbers.start,
            anchor: run.anchor,
            ago: (context.grid.now - run.step) as i32,
            offset: run.offset as f32,
            spacing: run.spacing.min(LONGEST_SPACING) as f32,
            pose: still_poses,
            birth: still_birth,
            ..BirthSpan::default()
        };
        if let Some(segment) = &run.segment {
            place_on_segment(context, run, segment, &mut span, tables);
            if leaves_a_path {
                span.pose = tables.vec4s.push_poses(&segment.poses);
                segment.poses.iter().for_each(|pose| bounds.include(pose));
            }
        }
        job.schedule.count += run.numbers.len() as u32;
        tables.spans.push(span);
    }
    bounds
}

/// Says how far along the segment each birth lies, and writes the values at its two ends.
fn place_on_segment(
    context: &EmitterContext,
    run: &Births,
    segment: &PathSegment,
    span: &mut BirthSpan,
    tables: &mut Tables,
) {
    let [begin, end] = segment.fractions;
    let length = (end - begin).max(SHORTEST_SEGMENT);
    let as_share = |steps: f64| (steps / length).min(LONGEST_SPACING) as f32;
    span.share = as_share(run.offset - begin);
    span.share_spacing = as_share(run.spacing);
    if context.profile.births_vary {
        span.birth = tables.births.len() as u32;
        span.next_birth = 1;
        for fraction in [begin, (end - JUST_INSIDE).max(begin)] {
            let moment = context.grid.moment(run.step, fraction);
            tables.births.push(context.birth_at(moment));
        }
    }
}

/// Writes the emitter's pose and values at the end of each of the last `steps` steps, newest first.
pub fn write_samples(
    context: &EmitterContext,
    steps: i64,
    job: &mut Job,
    tables: &mut Tables,
) -> MotionBounds {
    let grid = context.grid;
    let mut bounds = MotionBounds::NONE;
    job.schedule.poses = tables.vec4s.next();
    job.schedule.births = tables.births.len() as u32;
    job.schedule.samples_last = steps as u32;
    for ago in 0..=steps + 1 {
        let moment = Moment {
            driven: grid.moment(grid.now - ago, 0.0).driven,
            ..grid.moment(grid.now - ago + 1, 0.0)
        };
        let pose = context.world.pose_at(context.index, moment);
        bounds.include(&pose);
        tables.vec4s.push_poses(&[pose]);
        tables.births.push(context.birth_at(moment));
    }
    bounds
}
