//! An emitter's pose and values at the end of each recent step, for instants that only the GPU will
//! know, such as those at which a sub-emitter is fired. A frame writes only the newest.

use std::ops::Range;

use super::{
    birth_tables::{BirthTables, Share},
    job::EmitterContext,
    job_layout::{BirthSchedule, Ring},
    reach::MotionBounds,
    sliding_bounds::SlidingBounds,
};
use crate::{scene::footprint::POSE_VEC4S, value::hash, world::Moment};

/// The newest samples may still change: the frame's own step has not ended, and a host's next move may
/// reach back into the step before.
const UNSETTLED_SAMPLES: i64 = 3;

/// Each sample lies in the slot after that of the next newer one. A copy of the first slot follows
/// the last, so a shader finds any two neighbours side by side.
#[derive(Default)]
pub struct SampleRing {
    pub share: Share,
    /// A hash of all that settled samples depend on.
    inputs: u64,
    /// Where the emitter was at each slot's sample.
    slots: Vec<MotionBounds>,
    bounds: SlidingBounds,
    /// The step that `bounds` counts from.
    first_step: i64,
    /// The steps whose samples are on the GPU and can no longer change.
    settled: Range<i64>,
}

impl SampleRing {
    /// Writes what the GPU lacks of the last `age` steps. Returns where the emitter has been, or `None` if
    /// the tables are full.
    pub fn write(
        &mut self,
        context: &EmitterContext,
        age: i64,
        tables: &mut BirthTables,
        schedule: &mut BirthSchedule,
    ) -> Option<MotionBounds> {
        // What never changes needs only the two ends of any one step.
        let (newest, oldest_ago, unsettled) = if context.samples_vary() {
            (context.grid.now, age, UNSETTLED_SAMPLES)
        } else {
            (0, 0, 0)
        };
        let wanted = newest - oldest_ago - 1..newest + 1;
        let count = wanted.end.abs_diff(wanted.start);
        let inputs = inputs_of(context);
        let has_room = count <= self.slots.len() as u64;
        if !has_room {
            self.make_room(count, tables)?;
        }
        let goes_on = self.settled.contains(&wanted.start) && self.settled.end <= wanted.end;
        if !has_room || !goes_on || inputs != self.inputs {
            self.inputs = inputs;
            self.bounds = SlidingBounds::default();
            self.first_step = wanted.start;
            self.settled = wanted.start..wanted.start;
        }
        for step in self.settled.end..wanted.end {
            self.write_sample(context, step, tables);
        }
        self.settled = wanted.start..(wanted.end - unsettled).max(wanted.start);

        schedule.poses = self.share.spans.start;
        schedule.births = self.share.births.start;
        schedule.samples_last = oldest_ago as u32;
        schedule.sample_ring = Ring {
            head: slot_of(newest, &self.slots) as u32,
            slots: self.slots.len() as u32,
        };

        // `SlidingBounds` takes no step below 0, which a prewarmed emitter has.
        let Self {
            slots, first_step, ..
        } = self;
        let number = |step: i64| step.abs_diff(*first_step);
        let bounds_at = |number: u64| slots[slot_of(*first_step + number as i64, slots)];
        let numbers = number(wanted.start)..number(wanted.end);
        Some(self.bounds.of(numbers, number(self.settled.end), bounds_at))
    }

    fn make_room(&mut self, count: u64, tables: &mut BirthTables) -> Option<()> {
        let slots = tables.room_for(count, 0);
        let with_copy = slots + 1;
        tables.reallocate(
            &mut self.share,
            with_copy * u64::from(POSE_VEC4S),
            with_copy,
        )?;
        self.slots = vec![MotionBounds::NONE; slots as usize];
        Some(())
    }

    fn write_sample(&mut self, context: &EmitterContext, step: i64, tables: &mut BirthTables) {
        let grid = context.grid;
        let moment = Moment {
            driven: grid.moment(step, 0.0).driven,
            ..grid.moment(step + 1, 0.0)
        };
        let pose = context.world.pose_at(context.index, moment);
        let values = context.birth_at(moment);
        let slot = slot_of(step, &self.slots);
        self.slots[slot] = MotionBounds::at(&pose);

        let copy = (slot == 0).then_some(self.slots.len());
        for place in [slot].into_iter().chain(copy) {
            let place = place as u32;
            tables.write_poses(self.share.spans.start + place * POSE_VEC4S, &[pose]);
            tables.write_births(self.share.births.start + place, &[values]);
        }
    }
}

fn slot_of(step: i64, slots: &[MotionBounds]) -> usize {
    (-step).rem_euclid(slots.len() as i64) as usize
}

/// The revision changes when the clock goes back.
fn inputs_of(context: &EmitterContext) -> u64 {
    let EmitterContext {
        world,
        instance,
        grid,
        ..
    } = context;
    let still_pose = (!instance.moves).then(|| instance.pose.to_cols_array().map(f32::to_bits));
    let step_zero = grid.moment(0, 0.0).real;
    hash::key((
        instance.node_key(),
        instance.clock.seed,
        world.events.revision,
        [instance.began, step_zero].map(f64::to_bits),
        world.view_size.to_array().map(f32::to_bits),
        still_pose,
    ))
}
