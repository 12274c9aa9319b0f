//! Keeps the figure for the machine's free memory fresh. A frame must not ask the system, which
//! reads files, so it goes by the last answer and has the worker ask again.

use super::{limit::Budget, machine};
use crate::worker::{self, Ticket};

/// About two seconds.
const FRAMES_BETWEEN_READINGS: u32 = 120;

pub struct Gauge {
    frames_left: u32,
    reading: Option<Ticket>,
}

impl Gauge {
    /// Asks the system now.
    pub fn new() -> Self {
        machine::measure();
        Self {
            frames_left: FRAMES_BETWEEN_READINGS,
            reading: None,
        }
    }

    pub fn begin_frame(&mut self, budget: Budget) {
        self.frames_left = self.frames_left.saturating_sub(1);
        let is_idle = self.reading.as_ref().is_none_or(Ticket::is_done);
        if budget == Budget::Machine && self.frames_left == 0 && is_idle {
            self.reading = Some(worker::run(machine::measure));
            self.frames_left = FRAMES_BETWEEN_READINGS;
        }
    }

    /// After a frame that takes much, or that was refused.
    pub fn measure_soon(&mut self) {
        self.frames_left = 0;
    }
}
