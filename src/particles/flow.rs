//! The births that an emitter's `rate` and `rate_over_distance` give.
//!
//! A counter runs through each epoch, and a particle is born whenever it passes a whole number.

use std::{ops::Range, sync::Arc};

use super::{
    births::{Births, SLACK, Window},
    route::{PathSegment, follow},
    run::{BirthKind, EmitterRun},
};
use crate::{
    scene::footprint::EPOCH,
    value::{as_written, hash},
};

/// The first birth comes half a spacing after the start, and rounding never makes it later.
const FIRST_PHASE: f64 = 0.5;
const ROUNDING: f64 = 1e-9;
/// A wild jump of the emitter gives no more births than this in a step.
const MOST_BIRTHS_BY_DISTANCE: f32 = 1e7;

/// The counter at the start of a step, from where a later frame can go on.
#[derive(Clone, Copy)]
pub struct FlowMark {
    step: i64,
    count: f64,
    in_epoch: f64,
}

/// Oldest first. It goes on from `mark` if it can, and leaves a new one.
pub fn flow(source: &EmitterRun, window: Window, mark: &mut Option<FlowMark>) -> Vec<Births> {
    let emitter = source.emitter;
    let mut found = Vec::new();
    if emitter.rate().largest_magnitude() == 0.0 && !source.bears_by_distance() {
        return found;
    }
    let is_steady = source.flows_evenly();
    let steady = is_steady.then(|| steady_births_per_step(source));

    let epoch_of = |steps: f64| (steps / EPOCH as f64).floor() as i64;
    let mut resumed = mark.filter(|mark| mark.step as f64 <= window.after);
    let first = match resumed {
        Some(mark) => mark.step.div_euclid(EPOCH),
        None => source.no_earlier_than_first(epoch_of(window.after)),
    };
    let mut births_in_last_epoch = match steady {
        Some(per_step) => per_step * EPOCH as f64,
        // The mark has what follows from them.
        None if resumed.is_some() => 0.0,
        None => {
            let steps = (first - 1) * EPOCH..first * EPOCH;
            let segments = steps.flat_map(|step| segments(source, step, None));
            segments.map(|(_, births)| births).sum()
        }
    };
    for epoch in first..=epoch_of(window.until + SLACK) {
        let mut counter = Counter::new(source, epoch, births_in_last_epoch, window, &mut found);
        let mut steps = epoch * EPOCH..(epoch + 1) * EPOCH;
        if let Some(mark) = resumed.take() {
            counter.count = mark.count;
            counter.in_epoch = mark.in_epoch;
            steps.start = mark.step;
        }
        match steady {
            Some(per_step) if !source.is_moving => {
                let whole_epoch = [0.0, EPOCH as f64];
                counter.add(epoch * EPOCH, whole_epoch, per_step * EPOCH as f64, None);
            }
            _ => counter.add_each_step(source, steps, steady, mark),
        }
        if !is_steady {
            births_in_last_epoch = counter.in_epoch;
        }
    }
    found
}

/// A loop holds a whole number of births.
fn steady_births_per_step(source: &EmitterRun) -> f64 {
    let rate = as_written(source.emitter.rate().at(source.instance().clock));
    let per_step = rate * source.grid.step_seconds;
    match source.grid.steps_in_loop {
        Some(steps) if per_step > 0.0 => (per_step * steps as f64).round().max(1.0) / steps as f64,
        _ => per_step,
    }
}

/// A step's straight stretches, with the births in each: one, or more around a teleport or a bend.
fn segments(
    source: &EmitterRun,
    step: i64,
    steady: Option<f64>,
) -> impl Iterator<Item = (PathSegment, f64)> {
    let EmitterRun { emitter, grid, .. } = source;
    let path = follow(source.world, source.index, grid, step);
    path.into_iter().map(move |segment| {
        let [begin, end] = segment.fractions;
        if let Some(per_step) = steady {
            return (segment, per_step * (end - begin));
        }
        let clock = source
            .instance()
            .clock_at(grid.moment(step, (begin + end) / 2.0));
        let by_time = f64::from(emitter.rate().at(clock)) * grid.step_seconds * (end - begin);
        let [from, to] = segment.poses.map(|pose| pose.translation);
        let by_distance = emitter.rate_over_distance.at(clock) * from.distance(to);
        (
            segment,
            by_time + f64::from(by_distance.min(MOST_BIRTHS_BY_DISTANCE)),
        )
    })
}

/// Numbers the births of one epoch.
struct Counter<'a> {
    count: f64,
    /// What the epoch has added to that.
    in_epoch: f64,
    seed: u64,
    group: u64,
    window: Window,
    found: &'a mut Vec<Births>,
}

impl<'a> Counter<'a> {
    fn new(
        source: &EmitterRun,
        epoch: i64,
        births_in_last_epoch: f64,
        mut window: Window,
        found: &'a mut Vec<Births>,
    ) -> Self {
        let grid = &source.grid;
        let start = epoch * EPOCH;
        let number = grid.within_loop(start) / EPOCH;
        if !source.repeats() {
            let turn_start = start - grid.within_loop(start);
            let cycle_end = source.emitter.duration / grid.step_seconds + turn_start as f64;
            window.until = window.until.min(cycle_end);
        }
        // As if every epoch had been like the last. With a steady rate, the epochs then join exactly.
        let so_far = number as f64 * births_in_last_epoch + FIRST_PHASE + ROUNDING;
        let seed = source.seed(BirthKind::Flow, number);
        Self {
            count: so_far - so_far.floor(),
            in_epoch: 0.0,
            seed,
            group: hash::mix(seed, grid.since_the_start(start) as u64),
            window,
            found,
        }
    }

    /// Counts `births` evenly from `begin` to `end`, which are in steps from `step`.
    fn add(
        &mut self,
        step: i64,
        [begin, end]: [f64; 2],
        births: f64,
        segment: Option<PathSegment>,
    ) {
        let numbers = self.count as u32..(self.count + births) as u32;
        let spacing = (end - begin) / births;
        let to_next_birth = self.count.floor() + 1.0 - self.count;
        self.count += births;
        self.in_epoch += births;
        if numbers.is_empty() {
            return;
        }
        let run = Births {
            group: self.group,
            seed: self.seed as u32,
            anchor: numbers.start,
            numbers,
            step,
            offset: begin + to_next_birth * spacing,
            spacing,
            segment: segment.map(Arc::new),
        };
        self.found.extend(run.within(self.window));
    }

    fn add_each_step(
        &mut self,
        source: &EmitterRun,
        steps: Range<i64>,
        steady: Option<f64>,
        mark: &mut Option<FlowMark>,
    ) {
        let now = source.grid.now;
        for step in steps.start..steps.end.min(now + 1) {
            // What the next frame lists anew begins in this step.
            if step == now - 2 {
                *mark = Some(FlowMark {
                    step,
                    count: self.count,
                    in_epoch: self.in_epoch,
                });
            }
            if let Some(per_step) = steady
                && !self.needs_path(step, per_step, now)
            {
                self.add(step, [0.0, 1.0], per_step, None);
                continue;
            }
            for (segment, births) in segments(source, step, steady) {
                let fractions = segment.fractions;
                self.add(step, fractions, births, source.is_moving.then_some(segment));
            }
        }
    }

    /// Only a birth within the window needs to know where the emitter was.
    fn needs_path(&self, step: i64, births: f64, now: i64) -> bool {
        if step as f64 > self.window.until + SLACK {
            return false;
        }
        let to_last_birth = (self.count + births).floor() - self.count;
        let is_before = step as f64 + to_last_birth / births < self.window.after;
        // The frame's own step may end early, so it is always followed.
        step >= now || (to_last_birth > 0.0 && !is_before)
    }
}
