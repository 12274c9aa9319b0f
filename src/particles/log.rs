//! The births of one run of an emitter, kept from frame to frame. What is past does not change, so
//! a frame lists only its newest steps. Births that can be foreseen are listed ahead, and most frames
//! then list nothing.

use std::{collections::VecDeque, ops::Range};

use glam::{Affine3A, Vec2};

use super::{
    births::{Births, Window},
    flow::FlowMark,
    reach::MotionBounds,
    run::EmitterRun,
    schedule::{births_within, recent_window},
};
use crate::scene::footprint::EPOCH;

/// The steps before the start of the frame's own that are not settled. A host's next move may still
/// reach back to that start, and so change the step before. The odd part keeps the line away from
/// whole steps, where the order of a burst and a flow's birth could depend on it.
const UNSETTLED_STEPS: f64 = 1.0137;
/// From there, these reach past the end of the frame's own step.
const FEWEST_STEPS_AHEAD: f64 = 3.0;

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

    /// The index of its first birth after `steps`, or else its end.
    fn first_after(&self, steps: f64) -> u64 {
        self.first + u64::from(self.births.first_after(steps) - self.births.numbers.start)
    }
}

/// All that settled births depend on.
#[derive(Default, PartialEq)]
struct LogInputs {
    motion_fingerprint: u64,
    /// It changes when the clock goes back.
    revision: u64,
    began: f64,
    from: f64,
    stop: f64,
    cut: f64,
    loop_seconds: f64,
    kept_seconds: f64,
    steps_of_past_turns: i64,
    view_size: Vec2,
    /// Any, for an emitter that moves.
    still_pose: Affine3A,
    moves: bool,
    once: bool,
    is_moving: bool,
    is_hosted: bool,
}

impl LogInputs {
    fn of(source: &EmitterRun, kept_seconds: f64) -> Self {
        let EmitterRun {
            world, run, grid, ..
        } = source;
        let instance = source.instance();
        Self {
            motion_fingerprint: instance.node.fingerprints.motion,
            revision: world.events.revision,
            began: instance.began,
            from: run.from,
            stop: run.stop,
            cut: run.cut,
            loop_seconds: grid.loop_seconds.unwrap_or(0.0),
            kept_seconds,
            steps_of_past_turns: grid.steps_of_past_turns,
            view_size: world.view_size,
            still_pose: if instance.moves {
                Affine3A::IDENTITY
            } else {
                instance.pose
            },
            moves: instance.moves,
            once: run.once,
            is_moving: source.is_moving,
            is_hosted: instance.is_hosted,
        }
    }
}

#[derive(Default)]
pub struct BirthLog {
    inputs: LogInputs,
    /// In steps: the last frame's instant, and the time up to which no birth will change.
    now: f64,
    settled: f64,
    mark: Option<FlowMark>,
    /// Oldest first. They are numbered, from `first_run` on.
    runs: VecDeque<LoggedRun>,
    first_run: u64,
    /// The number of the first run that has had no birth yet.
    next_run: u64,
    /// The indices of the births that count in this frame.
    living: Range<u64>,
}

impl BirthLog {
    /// Brings it to the births of the last `seconds`. Returns the number of the first run that may
    /// not be as it was, but for its length.
    pub fn update(&mut self, source: &EmitterRun, seconds: f64) -> u64 {
        let now = source.grid.now as f64 + source.grid.fraction;
        let window = recent_window(source, seconds);
        let inputs = LogInputs::of(source, seconds);
        if inputs != self.inputs || now < self.now || window.after >= self.settled {
            *self = Self {
                inputs,
                settled: window.after,
                ..Self::default()
            };
        }
        let mut first_changed = self.end_run();
        if now > self.settled {
            self.drop_after(self.settled);
            first_changed = self.end_run();
            self.next_run = self.next_run.min(first_changed);
            self.list_unsettled(source, window);
        }
        self.find_living(window);
        self.now = now;
        first_changed
    }

    fn list_unsettled(&mut self, source: &EmitterRun, recent: Window) {
        let grid = &source.grid;
        let mut unsettled = Window {
            after: self.settled,
            ..recent
        };
        let mut settled = grid.now as f64 - UNSETTLED_STEPS;
        if !source.is_moving && source.flows_evenly() {
            // About a lifetime at most, so that the log stays in proportion to what lives.
            let lifetime = (self.inputs.kept_seconds / grid.step_seconds).ceil();
            settled += lifetime.clamp(FEWEST_STEPS_AHEAD, EPOCH as f64);
            unsettled.until = settled.min(grid.steps_at(source.run.stop));
        }
        for births in births_within(source, unsettled, &mut self.mark) {
            self.push(births);
        }
        self.settled = self.settled.max(settled);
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
            bounds = bounds.union(&MotionBounds::at(pose));
        }
        self.runs.push_back(LoggedRun {
            births,
            first: self.runs.back().map_or(0, LoggedRun::end),
            bounds,
        });
    }

    /// Also drops the runs that are over.
    fn find_living(&mut self, window: Window) {
        self.living = 0..0;
        while let Some(oldest) = self.runs.front() {
            let start = oldest.first_after(window.after);
            if start < oldest.end() {
                self.living = start..start;
                break;
            }
            self.runs.pop_front();
            self.first_run += 1;
        }
        // The last run that had begun may have had more births since.
        let mut number = self.next_run.saturating_sub(1).max(self.first_run);
        self.next_run = number;
        while number < self.end_run() {
            let run = self.run(number);
            let end = run.first_after(window.until);
            let is_over = end == run.end();
            if end > run.first {
                self.living.end = end.max(self.living.start);
                self.next_run = number + 1;
            }
            if !is_over {
                break;
            }
            number += 1;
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

    /// The step that its oldest living run is counted from. It must have one.
    pub fn oldest_step(&self) -> i64 {
        self.run(self.living_run_numbers().start).births.step
    }

    fn end_run(&self) -> u64 {
        self.first_run + self.runs.len() as u64
    }

    /// The numbers of the runs that have births in this frame.
    pub fn living_run_numbers(&self) -> Range<u64> {
        if self.living.is_empty() {
            return self.first_run..self.first_run;
        }
        let is_gone = |run: &LoggedRun| run.end() <= self.living.start;
        let gone = match self.runs.front() {
            Some(oldest) if is_gone(oldest) => self.runs.partition_point(is_gone),
            _ => 0,
        };
        self.first_run + gone as u64..self.next_run
    }

    pub fn run(&self, number: u64) -> &LoggedRun {
        &self.runs[(number - self.first_run) as usize]
    }

    pub fn living_runs(&self) -> impl Iterator<Item = &LoggedRun> {
        let numbers = self.living_run_numbers();
        let place = |number: u64| (number - self.first_run) as usize;
        self.runs.range(place(numbers.start)..place(numbers.end))
    }

    /// This frame's births, as each run's group and numbers.
    pub fn living_numbers(&self) -> impl Iterator<Item = (u64, Range<u32>)> {
        self.living_runs().map(|run| {
            let numbers = &run.births.numbers;
            let gone = self.living.start.saturating_sub(run.first) as u32;
            let unborn = run.end().saturating_sub(self.living.end) as u32;
            (run.births.group, numbers.start + gone..numbers.end - unborn)
        })
    }
}
