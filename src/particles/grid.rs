//! An emitter's time runs on a grid of steps, 60 to an *epoch* of about a second. The grid is the
//! same at any frame rate, so a frame does not depend on the frames before it.

use crate::{
    scene::footprint::EPOCH,
    world::{Instance, Moment, Run, World},
};

/// A time that is within this share of a step from a whole one is taken to be on it.
pub const STEP_ROUNDING: f64 = 1e-6;

/// Steps are counted from the start of the emitter's run, or of the turn of its loop.
#[derive(Clone, Copy)]
pub struct Grid {
    pub step_seconds: f64,
    /// The step that holds the frame, and how far into it the frame is.
    pub now: i64,
    pub fraction: f64,
    /// The steps in the whole turns of a seamless scene that lie before step 0.
    pub steps_of_past_turns: i64,
    /// For a seamless scene.
    pub steps_in_loop: Option<i64>,
    pub loop_seconds: Option<f64>,
    /// When the run began, on the scene's clock.
    start: f64,
}

impl Grid {
    pub fn new(world: &World, instance: &Instance, run: &Run) -> Self {
        let loop_seconds = instance.clock.loop_seconds;
        let mut step_seconds = 1.0 / EPOCH as f64;
        let mut steps_in_loop = None;
        // A loop holds a whole number of epochs.
        if let Some(length) = loop_seconds {
            let steps = length.round().max(1.0) as i64 * EPOCH;
            step_seconds = length / steps as f64;
            steps_in_loop = Some(steps);
        }
        let time = instance.time_of(world.now);
        let mut steps = (time - run.from) / step_seconds;
        if (steps - steps.round()).abs() < STEP_ROUNDING {
            steps = steps.round();
        }
        Self {
            step_seconds,
            now: steps.floor() as i64,
            fraction: steps - steps.floor(),
            steps_of_past_turns: ((world.now.real - time) / step_seconds).round() as i64,
            steps_in_loop,
            loop_seconds,
            start: run.from,
        }
    }

    /// The instant that is `fraction` of the way through a step.
    pub fn moment(&self, step: i64, fraction: f64) -> Moment {
        let time = |step: i64| self.start + (step as f64 + fraction) * self.step_seconds;
        Moment {
            real: time(self.since_the_start(step)),
            looped: time(self.within_loop(step)),
            loop_seconds: self.loop_seconds,
            host_lag: 0.0,
        }
    }

    /// The same, with a host's moves one step late: where it will have put something by the end of the
    /// frame's own step is not known yet.
    pub fn settled_moment(&self, step: i64, fraction: f64) -> Moment {
        Moment {
            host_lag: self.step_seconds,
            ..self.moment(step, fraction)
        }
    }

    /// A step's number through all the turns of a loop.
    pub fn since_the_start(&self, step: i64) -> i64 {
        step + self.steps_of_past_turns
    }

    pub fn within_loop(&self, step: i64) -> i64 {
        self.steps_in_loop
            .map_or(step, |steps| step.rem_euclid(steps))
    }

    /// Where a time on the scene's clock lies on the grid.
    pub fn steps_at(&self, real: f64) -> f64 {
        (real - self.start) / self.step_seconds - self.steps_of_past_turns as f64
    }
}
