//! An instant, on each of the clocks that tell it.

use super::{events::ON_TIME, spawned::Spawned};
use crate::value::Time;

/// A time on the scene's clock, also within one turn of a seamless scene.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub real: f64,
    pub looped: f64,
    /// The length of the turn that `looped` is within. Included scenes may each have their own.
    pub loop_seconds: Option<f64>,
    /// A host's moves are read this many seconds earlier.
    pub host_lag: f64,
    /// When driven values are read.
    pub driven: f64,
    /// A spawned instance's serial, and the time on its own clock. Working that out from `real`
    /// would round it.
    pub paced: Option<(u64, f64)>,
}

impl Moment {
    pub fn new(time: Time, loop_seconds: Option<f64>) -> Self {
        Self {
            looped: loop_seconds
                .map_or(time, |length| time.within(length))
                .seconds(),
            loop_seconds,
            ..Self::at(time.seconds())
        }
    }

    fn at(real: f64) -> Self {
        Self {
            real,
            looped: real,
            loop_seconds: None,
            host_lag: 0.0,
            driven: real + ON_TIME,
            paced: None,
        }
    }
}

/// The clock that a node's runs and cues are on: the scene's, or that of its spawned instance.
#[derive(Clone, Copy)]
pub struct OwnClock<'a> {
    /// `None` while the two are the same.
    paced: Option<&'a Spawned>,
}

impl<'a> OwnClock<'a> {
    pub(super) fn new(spawn: Option<&'a Spawned>) -> Self {
        Self {
            paced: spawn.filter(|spawn| !spawn.pace.is_plain()),
        }
    }

    pub fn time_at(self, moment: Moment) -> f64 {
        match (self.paced, moment.paced) {
            (Some(spawn), Some((serial, time))) if serial == spawn.serial => time,
            _ => self.of_real(moment.real),
        }
    }

    pub(super) fn of_real(self, real: f64) -> f64 {
        self.paced.map_or(real, |spawn| spawn.pace.own_time(real))
    }

    /// When it shows `time`.
    pub fn moment(self, time: f64) -> Moment {
        let Some(spawn) = self.paced else {
            return Moment::at(time);
        };
        Moment {
            paced: Some((spawn.serial, time)),
            ..Moment::at(spawn.pace.real_time(time))
        }
    }

    /// So many of its own seconds earlier.
    pub fn before(self, moment: Moment, seconds: f64) -> Moment {
        if seconds == 0.0 {
            return moment;
        }
        Moment {
            looped: moment.looped - seconds,
            loop_seconds: moment.loop_seconds,
            host_lag: moment.host_lag,
            ..self.moment(self.time_at(moment) - seconds)
        }
    }
}
