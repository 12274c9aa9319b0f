//! The scene's clock.

use crate::limits;

/// An instant, in whole nanoseconds, so that it is the same however it was reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(i64);

impl Time {
    /// The start of the timeline.
    pub const ZERO: Self = Self(0);

    /// The nearest instant to `seconds`, within about 31 years of zero.
    pub fn from_seconds(seconds: f64) -> Self {
        let nanoseconds = seconds.clamp(-limits::SECONDS, limits::SECONDS) * 1e9;
        // The same as `round`, which is a slow call on x86-64's baseline.
        let whole = nanoseconds as i64;
        let rest = nanoseconds - whole as f64;
        let rounds_up = rest >= 0.5;
        let rounds_down = rest <= -0.5;
        Self(whole + i64::from(rounds_up) - i64::from(rounds_down))
    }

    /// Seconds since the start.
    pub fn seconds(self) -> f64 {
        self.0 as f64 / 1e9
    }

    /// The instant `seconds` later.
    pub fn after(self, seconds: f64) -> Self {
        Self(self.0.saturating_add(Self::from_seconds(seconds).0))
    }

    /// The same point within the first turn of a loop.
    pub(crate) fn within(self, loop_seconds: f64) -> Self {
        let length = Self::from_seconds(loop_seconds).0.max(1);
        Self(self.0.rem_euclid(length))
    }
}

/// The nearest period that fits a whole number of times into a loop.
pub fn snap_period(period: f64, loop_seconds: Option<f64>) -> f64 {
    loop_seconds.map_or(period, |length| length / (length / period).round().max(1.0))
}

/// The nearest frequency that completes whole cycles in a loop. What moves keeps moving.
pub fn snap_frequency(frequency: f64, loop_seconds: Option<f64>) -> f64 {
    match loop_seconds {
        Some(length) if frequency != 0.0 => {
            ((frequency * length).abs().round().max(1.0) / length).copysign(frequency)
        }
        _ => frequency,
    }
}
