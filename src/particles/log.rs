//! The births of one run of an emitter, kept from frame to frame. What is past does not change, so
//! a frame lists only its newest steps.

use std::{collections::VecDeque, ops::Range};

use super::{
    births::{Births, Window},
    flow::FlowMark,
    reach::MotionBounds,
    run::EmitterRun,
    schedule::{births_within, recent_window},
};
use crate::value::hash;

/// The steps before the start of the frame's own that are not settled. A host's next move may still
/// reach back to that start, and so change the step before. The odd part keeps the line away from
/// whole steps, where the order of a burst and a flow's birth could depend on it.
const UNSETTLED_STEPS: f64 = 1.0137;

pub struct LoggedRun {
    pub births: Births,
    /// The index of its first birth, among all that the log has had.
    pub first: u64,
    /// Where the emitter was meanwhile.
    pub bounds: MotionBounds,
}

impl LoggedRun {
    fn end(&self) -> u64 {
        self.first + self.births.numbers.len() as u64
    }

    fn index_of(&self, number: u32) -> u64 {
        self.first + u64::from(number - self.births.numbers.start)
    }
}

#[derive(Default)]
pub struct BirthLog {
    signature: u64,
    /// In steps: the last frame's instant, and the time up to which no birth will change.
    now: f64,
    settled: f64,
    mark: Option<FlowMark>,
    /// Oldest first. They are numbered, from `first_run` on.
    runs: VecDeque<LoggedRun>,
    first_run: u64,
    /// The indices of the births that count in this frame.
    living: Range<u64>,
}

impl BirthLog {
    /// Brings it to the births of the last `seconds`. Returns the number of the first run that may
    /// not be as it was, but for its length.
    pub fn update(&mut self, source: &EmitterRun, seconds: f64) -> u64 {
        let now = source.grid.now as f64 + source.grid.fraction;
        let window = recent_window(source, seconds);
        let signature = signature(source, seconds);
        if signature != self.signature || now < self.now || window.after >= self.settled {
            *self = Self {
                signature,
                settled: window.after,
                ..Self::default()
            };
        }
        self.drop_after(self.settled);
        let first_changed = self.end_run();
        let unsettled = Window {
            after: self.settled,
            ..window
        };
        for births in births_within(source, unsettled, &mut self.mark) {
            self.push(births);
        }
        self.drop_until(window.after);
        self.now = now;
        self.settled = self.settled.max(source.grid.now as f64 - UNSETTLED_STEPS);
        first_changed
    }

    fn drop_after(&mut self, steps: f64) {
        while let Some(LoggedRun { births, .. }) = self.runs.back_mut() {
            births.numbers.end = births.first_after(steps);
            if !births.numbers.is_empty() {
                return;
            }
            self.runs.pop_back();
        }
    }

    fn push(&mut self, births: Births) {
        if let Some(last) = self.runs.back_mut()
            && births.continues(&last.births)
        {
            last.births.numbers.end = births.numbers.end;
            return;
        }
        let mut bounds = MotionBounds::NONE;
        for pose in births.segment.iter().flat_map(|segment| &segment.poses) {
            bounds.include(pose);
        }
        self.runs.push_back(LoggedRun {
            births,
            first: self.runs.back().map_or(0, LoggedRun::end),
            bounds,
        });
    }

    fn drop_until(&mut self, steps: f64) {
        self.living = 0..0;
        while let (Some(oldest), Some(newest)) = (self.runs.front(), self.runs.back()) {
            let number = oldest.births.first_after(steps);
            if number < oldest.births.numbers.end {
                self.living = oldest.index_of(number)..newest.end();
                return;
            }
            self.runs.pop_front();
            self.first_run += 1;
        }
    }

    /// Leaves all but the newest `cap` births out of this frame.
    pub fn keep_newest(&mut self, cap: u64) {
        self.living.start = self.living.end - self.count().min(cap);
    }

    pub fn count(&self) -> u64 {
        self.living.end - self.living.start
    }

    pub fn oldest_index(&self) -> u64 {
        self.living.start
    }

    fn end_run(&self) -> u64 {
        self.first_run + self.runs.len() as u64
    }

    /// The numbers of the runs that have births in this frame.
    pub fn living_run_numbers(&self) -> Range<u64> {
        let is_gone = |run: &LoggedRun| run.end() <= self.living.start;
        let gone = match self.runs.front() {
            Some(oldest) if is_gone(oldest) => self.runs.partition_point(is_gone),
            _ => 0,
        };
        self.first_run + gone as u64..self.end_run()
    }

    pub fn run(&self, number: u64) -> &LoggedRun {
        &self.runs[(number - self.first_run) as usize]
    }

    pub fn living_runs(&self) -> impl Iterator<Item = &LoggedRun> {
        let gone = self.living_run_numbers().start - self.first_run;
        self.runs.range(gone as usize..)
    }

    /// This frame's births, as each run's group and numbers.
    pub fn living_numbers(&self) -> impl Iterator<Item = (u64, Range<u32>)> {
        self.living_runs().map(|run| {
            let numbers = &run.births.numbers;
            let gone = self.living.start.saturating_sub(run.first) as u32;
            (run.births.group, numbers.start + gone..numbers.end)
        })
    }
}

/// A hash of all that settled births depend on. The revision changes when the clock goes back.
fn signature(source: &EmitterRun, seconds: f64) -> u64 {
    let EmitterRun {
        world, run, grid, ..
    } = source;
    let instance = source.instance();
    let loop_seconds = grid.loop_seconds.unwrap_or(0.0);
    let times = [
        instance.began,
        run.from,
        run.stop,
        run.cut,
        loop_seconds,
        seconds,
    ];
    let still_pose = (!instance.moves).then(|| instance.pose.to_cols_array().map(f32::to_bits));
    hash::key((
        instance.node.fingerprints.motion,
        world.events.revision,
        times.map(f64::to_bits),
        grid.steps_of_past_turns,
        world.view_size.to_array().map(f32::to_bits),
        still_pose,
        [run.once, source.is_moving, instance.is_hosted],
    ))
}
