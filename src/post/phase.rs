//! When an effect last began: by its own `start` and `every`, or by a cue.

use glam::Vec3;

use crate::{
    scene::Life,
    value::{Clock, Time, snap_period},
    world::{Cue, TimedCue},
};

/// In seconds. A frame at the very instant of a beginning sees it, however the two were rounded.
const MARGIN: f64 = 1e-9;

pub(super) struct Phase<'a> {
    /// False before its start, and after a stop.
    pub has_begun: bool,
    /// Counts from the last beginning.
    pub clock: Clock<'a>,
    /// The seconds from one beginning to the next, if it repeats.
    pub period: Option<f64>,
    /// The point of a live trigger.
    pub triggered_at: Option<Vec3>,
}

impl<'a> Phase<'a> {
    /// `clock` is its owner's.
    pub fn new(life: &Life, clock: Clock<'a>, last_cue: Option<&TimedCue>, now: f64) -> Self {
        let period = (life.every > 0.0).then(|| snap_period(life.every, clock.loop_seconds));
        let mut phase = Self {
            has_begun: false,
            clock: Clock { time: 0.0, ..clock },
            period,
            triggered_at: None,
        };
        if last_cue.is_some_and(|last| matches!(last.cue, Cue::Stop | Cue::Reset)) {
            return phase;
        }

        let elapsed = clock.time - life.start;
        if life.play_on_start && (elapsed >= -MARGIN || clock.loop_seconds.is_some()) {
            phase.has_begun = true;
            phase.clock.time = within(period.or(clock.loop_seconds), elapsed);
        }

        let Some(last) = last_cue else {
            return phase;
        };
        let since_cue = now - last.time;
        let has_repeated_since =
            phase.has_begun && period.is_some() && since_cue > phase.clock.time;
        if !has_repeated_since {
            // An effect that plays by itself repeats on its own beat, and not on the cue's.
            let repeats = period.filter(|_| !life.play_on_start);
            phase.has_begun = true;
            phase.clock.time = within(repeats, Time::from_seconds(since_cue).seconds());
            phase.clock.loop_seconds = None;
            if let Cue::Trigger(at) = last.cue {
                phase.triggered_at = at;
            }
        }
        phase
    }
}

/// The seconds since the last whole period.
fn within(period: Option<f64>, seconds: f64) -> f64 {
    let wrapped = match period {
        Some(period) => (seconds + MARGIN).rem_euclid(period) - MARGIN,
        None => seconds,
    };
    wrapped.max(0.0)
}
