//! A player's time.

use crate::value::Time;

/// The clock counts whole nanoseconds.
const NANOSECOND: f64 = 1e-9;

#[derive(Clone, Copy)]
pub struct PlayClock {
    pub now: Time,
    /// The time before the last advance, from which moves glide.
    pub previous: Time,
    /// The part of a nanosecond that advancing has not yet counted.
    carry: f64,
    /// Whether this instant has been drawn, after which its past must not change.
    pub is_drawn: bool,
}

impl PlayClock {
    pub fn at(now: Time) -> Self {
        Self {
            now,
            previous: now,
            carry: 0.0,
            is_drawn: false,
        }
    }

    pub fn advance(&mut self, seconds: f64) {
        let wanted = seconds + self.carry;
        let counted = Time::from_seconds(wanted).seconds();
        self.previous = self.now;
        self.now = self.now.after(wanted);
        self.carry = (wanted - counted).clamp(-NANOSECOND, NANOSECOND);
        self.is_drawn = false;
    }

    pub fn seconds(&self) -> f64 {
        self.now.seconds()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_that_are_no_whole_nanoseconds_do_not_drift() {
        let mut clock = PlayClock::at(Time::ZERO);
        for _ in 0..60 * 3600 {
            clock.advance(1.0 / 60.0);
        }
        assert_eq!(clock.seconds(), 3600.0);
    }
}
