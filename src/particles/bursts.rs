//! The births of an emitter's bursts.

use std::sync::Arc;

use super::{
    births::{Births, SLACK, Window},
    grid::STEP_ROUNDING,
    route::PathSegment,
    run::{BirthKind, EmitterRun},
};
use crate::value::{hash, snap_period};

/// Keeps a quotient that is whole but for rounding from being rounded up.
const ROUNDING: f64 = 1e-9;

/// When an emitter's bursts come, in steps.
pub struct Rhythm {
    pub cycle: f64,
    /// The part of a cycle that has births.
    pub active: f64,
    pub interval: f64,
    bursts_in_a_cycle: f64,
    /// For a seamless scene.
    cycles_in_loop: Option<i64>,
}

impl Rhythm {
    pub fn of(source: &EmitterRun) -> Self {
        let emitter = source.emitter;
        let step_seconds = source.grid.step_seconds;
        let loop_seconds = source.grid.loop_seconds;
        // In a loop, even an emitter that does not repeat plays once in each turn.
        let cycle_seconds = if source.repeats() {
            snap_period(emitter.duration, loop_seconds)
        } else {
            loop_seconds.unwrap_or(emitter.duration)
        };
        let cycle = cycle_seconds / step_seconds;
        let must_divide = (source.repeats() && loop_seconds.is_some()).then_some(cycle_seconds);
        let interval = match emitter.interval() {
            Some(seconds) => snap_period(seconds, must_divide) / step_seconds,
            None => cycle,
        };
        let active = if source.repeats() {
            cycle
        } else {
            cycle.min(emitter.duration / step_seconds)
        };
        Self {
            cycle,
            active,
            interval,
            bursts_in_a_cycle: (active / interval - ROUNDING).ceil().max(1.0),
            cycles_in_loop: loop_seconds.map(|length| (length / cycle_seconds).round() as i64),
        }
    }
}

/// Oldest first.
pub fn bursts(source: &EmitterRun, window: Window) -> Vec<Births> {
    let mut found = Vec::new();
    if source.emitter.burst() == 0 {
        return found;
    }
    let rhythm = Rhythm::of(source);
    let first_cycle = source.no_earlier_than_first((window.after / rhythm.cycle).floor() as i64);
    let last_cycle = if source.repeats() || rhythm.cycles_in_loop.is_some() {
        ((window.until + SLACK) / rhythm.cycle).floor() as i64
    } else {
        0
    };
    for cycle in first_cycle..=last_cycle {
        // Counted within its own turn, so that every turn of a loop rounds alike.
        let (cycle, turn_start) = match rhythm.cycles_in_loop.zip(source.grid.steps_in_loop) {
            Some((cycles, steps)) => (cycle.rem_euclid(cycles), cycle.div_euclid(cycles) * steps),
            None => (cycle, 0),
        };
        let cycle_start = cycle as f64 * rhythm.cycle;
        let index_at = |steps: f64| {
            let within_cycle = steps + SLACK - turn_start as f64 - cycle_start;
            (within_cycle / rhythm.interval).floor()
        };
        let first = index_at(window.after).max(0.0) as i64;
        let last = index_at(window.until).min(rhythm.bursts_in_a_cycle - 1.0) as i64;
        for index in first..=last {
            let time = cycle_start + index as f64 * rhythm.interval;
            let seed = hash::mix(source.seed(BirthKind::Burst, cycle), index as u64);
            found.extend(burst(source, turn_start, time, seed).within(window));
        }
    }
    found
}

/// `time` is in steps from `turn_start`.
fn burst(source: &EmitterRun, turn_start: i64, time: f64, seed: u64) -> Births {
    let whole_steps = (time + STEP_ROUNDING).floor();
    let step = turn_start + whole_steps as i64;
    let offset = (time - whole_steps).max(0.0);
    let segment = source.is_moving.then(|| PathSegment {
        fractions: [offset; 2],
        poses: [source.pose(step, offset); 2],
    });
    Births {
        group: hash::mix(seed, source.grid.since_the_start(step) as u64),
        seed: seed as u32,
        numbers: 0..source.emitter.burst(),
        anchor: 0,
        step,
        offset,
        spacing: 0.0,
        segment: segment.map(Arc::new),
    }
}
