//! An emitter's own births in the GPU's tables: a span for each run of its log.

use std::ops::Range;

use glam::Affine3A;

use super::{
    birth_tables::{BirthTables, Share},
    births::Births,
    job::EmitterContext,
    job_layout::{BirthSchedule, Ring},
    layout::{Birth, BirthSpan},
    log::{BirthLog, LoggedRun},
    reach::MotionBounds,
    route::PathSegment,
    sliding_bounds::SlidingBounds,
};
use crate::{
    scene::{ParticleSpace, footprint::POSE_VEC4S},
    value::vec4s_in,
};

const SPAN_VEC4S: u32 = vec4s_in::<BirthSpan>();
/// Poses come in pairs, which a birth lies between.
const POSE_PAIR_VEC4S: u32 = 2 * POSE_VEC4S;
/// A slower rate's spacing is cut to this, which still fits an `f32`'s products.
const LONGEST_SPACING: f64 = 1e9;
/// In steps. A burst's segment has no length.
const SHORTEST_SEGMENT: f64 = 1e-9;
/// A segment's last values are read this share of a step before its end, so that a key's `Step` on
/// the grid is not smeared over the step before.
const JUST_INSIDE: f64 = 1e-5;

/// What each slot of a [`SpanRing`] has beside its span.
#[derive(Clone, Copy, Default, PartialEq)]
struct SlotContents {
    has_poses: bool,
    has_births: bool,
}

impl SlotContents {
    fn vec4s(self) -> u32 {
        SPAN_VEC4S + u32::from(self.has_poses) * POSE_PAIR_VEC4S
    }

    fn births(self) -> u32 {
        2 * u32::from(self.has_births)
    }
}

/// The runs of a [`BirthLog`], each in the slot that its number gives. The share begins with a pair
/// of poses and a birth, for the slots that have none of their own.
#[derive(Default)]
pub struct SpanRing {
    pub share: Share,
    contents: SlotContents,
    slots: u64,
    /// The numbers of the runs that the GPU has.
    written: Range<u64>,
    bounds: SlidingBounds,
}

impl SpanRing {
    pub fn forget_from(&mut self, run: u64) {
        self.written.end = self.written.end.min(run);
    }

    /// Writes what the GPU lacks of a log. Returns where its births happen, or `None` if the tables
    /// are full. `Local` ones are born about the origin.
    pub fn write(
        &mut self,
        context: &EmitterContext,
        log: &BirthLog,
        tables: &mut BirthTables,
        schedule: &mut BirthSchedule,
    ) -> Option<MotionBounds> {
        let is_local = context.emitter.space == ParticleSpace::Local;
        let contents = SlotContents {
            has_poses: !is_local && context.instance.moves,
            has_births: context.profile.births_vary,
        };
        let wanted = log.living_run_numbers();
        let runs = wanted.end - wanted.start;
        if contents != self.contents || runs > self.slots {
            self.contents = contents;
            self.make_room(context, runs, tables)?;
        }

        let still_pose = if is_local {
            Affine3A::IDENTITY
        } else {
            context.instance.pose
        };
        let mut kept = self.written.start.max(wanted.start)..self.written.end.min(wanted.end);
        if kept.is_empty() {
            kept = wanted.start..wanted.start;
            self.bounds = SlidingBounds::default();
            tables.write_poses(self.share.spans.start, &[still_pose; 2]);
            let values = context.values.birth;
            tables.write_births(self.share.births.start, &[values]);
        }
        for number in (wanted.start..kept.start).chain(kept.end..wanted.end) {
            self.write_run(context, log.run(number), self.slot_of(number), tables);
        }

        self.written = wanted.clone();
        self.point_to(log, schedule);

        let mut bounds = MotionBounds::at(&still_pose);
        if contents.has_poses {
            let of_run = |number: u64| log.run(number).bounds;
            bounds = bounds.union(&self.bounds.of(wanted, kept.end, of_run));
        }
        Some(bounds)
    }

    /// Whether the GPU has all the runs that live in this frame.
    pub fn holds(&self, log: &BirthLog) -> bool {
        let wanted = log.living_run_numbers();
        self.written.start <= wanted.start && wanted.end <= self.written.end
    }

    /// Tells a job where those are.
    pub fn point_to(&self, log: &BirthLog, schedule: &mut BirthSchedule) {
        let wanted = log.living_run_numbers();
        schedule.count = log.count() as u32;
        schedule.oldest = log.oldest_index() as u32;
        schedule.spans = (wanted.end - wanted.start) as u32;
        schedule.first_span = self.place_of(0);
        schedule.span_vec4s = self.contents.vec4s();
        schedule.span_ring = Ring {
            head: self.slot_of(wanted.start),
            slots: self.slots as u32,
        };
    }

    fn make_room(
        &mut self,
        context: &EmitterContext,
        runs: u64,
        tables: &mut BirthTables,
    ) -> Option<()> {
        /// Beyond so many slots, a ring grows as it fills.
        const MOST_EXPECTED: u64 = 1024;
        // Where births differ, each step has a run of its own.
        let mut expected = 0;
        if self.contents != SlotContents::default() {
            let steps = context.instance.node.particles.chain_seconds / context.grid.step_seconds;
            let most = context.profile.births.min(MOST_EXPECTED);
            expected = (steps as u64).min(most) + 2;
        }
        self.slots = tables.room_for(runs, expected);
        self.written = 0..0;
        let vec4s = u64::from(POSE_PAIR_VEC4S) + self.slots * u64::from(self.contents.vec4s());
        let births = 1 + self.slots * u64::from(self.contents.births());
        tables.reallocate(&mut self.share, vec4s, births)
    }

    fn slot_of(&self, run: u64) -> u32 {
        (run % self.slots) as u32
    }

    fn place_of(&self, slot: u32) -> u32 {
        self.share.spans.start + POSE_PAIR_VEC4S + slot * self.contents.vec4s()
    }

    fn write_run(
        &self,
        context: &EmitterContext,
        run: &LoggedRun,
        slot: u32,
        tables: &mut BirthTables,
    ) {
        let births = &run.births;
        let place = self.place_of(slot);
        let mut span = BirthSpan {
            first: run.first as u32,
            seed: births.seed,
            number: births.numbers.start,
            anchor: births.anchor,
            step: context.grid.since_the_start(births.step) as u32,
            offset: births.offset as f32,
            spacing: births.spacing.min(LONGEST_SPACING) as f32,
            pose: self.share.spans.start,
            birth: self.share.births.start,
            ..BirthSpan::default()
        };
        let mut poses = &[][..];
        if let Some(segment) = &births.segment {
            place_on_segment(births, segment, &mut span);
            if self.contents.has_poses {
                span.pose = place + SPAN_VEC4S;
                poses = &segment.poses;
            }
            if self.contents.has_births {
                span.birth += 1 + slot * self.contents.births();
                let ends = values_at_ends(context, births.step, segment);
                span.next_birth = u32::from(ends[0] != ends[1]);
                let used = &ends[..=span.next_birth as usize];
                tables.write_births(span.birth, used);
            }
        }
        tables.write_span(place, span);
        tables.write_poses(span.pose, poses);
    }
}

/// Says how far along the segment each birth lies.
fn place_on_segment(run: &Births, segment: &PathSegment, span: &mut BirthSpan) {
    let [begin, end] = segment.fractions;
    let length = (end - begin).max(SHORTEST_SEGMENT);
    let as_share = |steps: f64| (steps / length).min(LONGEST_SPACING) as f32;
    span.share = as_share(run.offset - begin);
    span.share_spacing = as_share(run.spacing);
}

fn values_at_ends(context: &EmitterContext, step: i64, segment: &PathSegment) -> [Birth; 2] {
    let [begin, end] = segment.fractions;
    let fractions = [begin, (end - JUST_INSIDE).max(begin)];
    fractions.map(|fraction| context.birth_at(context.grid.moment(step, fraction)))
}
