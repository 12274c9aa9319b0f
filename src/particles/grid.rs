//! An emitter's time runs on a grid of steps, 60 to an *epoch* of about a second. The grid is the
//! same at any frame rate, so a frame does not depend on the frames before it.

use crate::{
    scene::footprint::EPOCH,
    world::{Instance, Moment, OwnClock, Run, World},
};

/// A time that is within this share of a step from a whole one is taken to be on it.
pub const STEP_ROUNDING: f64 = 1e-6;

/// Steps are counted from the start of the emitter's run, or of the turn of its loop.
#[derive(Clone, Copy)]
pub struct Grid<'a> {
    pub step_seconds: f64,
    /// The step that holds the frame, and how far into it the frame is.
    pub now: i64,
    pub fraction: f64,
    /// The steps in the whole turns of a seamless scene that lie before step 0.
    pub steps_of_past_turns: i64,
    /// For a seamless scene.
    pub steps_in_loop: Option<i64>,
    pub loop_seconds: Option<f64>,
    own_clock: OwnClock<'a>,
    /// When the run began, on that clock.
    start: f64,
}

impl<'a> Grid<'a> {
    #[inline]
    pub fn new(world: &World, instance: &Instance<'a>, run: &Run) -> Self {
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
        let steps = (time - run.from) / step_seconds;
        let now = (steps + STEP_ROUNDING).floor();
        let is_whole = steps - now < STEP_ROUNDING;
        let mut steps_of_past_turns = 0;
        if loop_seconds.is_some() {
            let past_turns = instance.own_clock.time_at(world.now) - time;
            steps_of_past_turns = (past_turns / step_seconds).round() as i64;
        }
        Self {
            step_seconds,
            now: now as i64,
            fraction: if is_whole { 0.0 } else { steps - now },
            steps_of_past_turns,
            steps_in_loop,
            loop_seconds,
            own_clock: instance.own_clock,
            start: run.from,
        }
    }

    /// The instant that is `fraction` of the way through a step. Driven values are those of the step's
    /// start, since a frame within it cannot know any later ones.
    pub fn moment(&self, step: i64, fraction: f64) -> Moment {
        let time =
            |step: i64, fraction: f64| self.start + (step as f64 + fraction) * self.step_seconds;
        let counted = self.since_the_start(step);
        Moment {
            looped: time(self.within_loop(step), fraction),
            loop_seconds: self.loop_seconds,
            driven: self.own_clock.moment(time(counted, 0.0)).driven,
            ..self.own_clock.moment(time(counted, fraction))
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

    /// Where one of its run's times lies on the grid.
    pub fn steps_at(&self, time: f64) -> f64 {
        (time - self.start) / self.step_seconds - self.steps_of_past_turns as f64
    }
}
