//! A node's driven `enabled`, as cues: turning it off is a `stop`, and turning it on a `play`.

use super::{
    moment::OwnClock,
    tracks::{Cue, TimedCue},
};
use crate::value::{Anim, Clock, Driving};

pub struct Switching {
    pub starts_on: bool,
    /// Up to now.
    pub cues: Vec<TimedCue>,
}

impl Switching {
    /// `began` is on the scene's clock: what is driven by then decides how it starts.
    pub fn new(switch: &Anim, driving: Driving, began: f64, own_clock: OwnClock) -> Self {
        let is_on = |time: f64| {
            let driving = Driving { time, ..driving };
            switch.at(Clock {
                driving,
                ..Clock::default()
            }) != 0.0
        };
        let starts_on = is_on(began);
        let mut was_on = starts_on;
        let mut cues = Vec::new();
        for time in switch.driven_times(driving) {
            if began < time && time <= driving.time && is_on(time) != was_on {
                was_on = !was_on;
                cues.push(TimedCue {
                    time: own_clock.of_real(time),
                    cue: if was_on { Cue::Play } else { Cue::Stop },
                    serial: time.to_bits(),
                });
            }
        }
        Self { starts_on, cues }
    }
}
