//! Errors that may come back in every frame.

use std::collections::HashSet;

use bevy::log::error;
use fxrun::Error;

/// Logs each error once, however many entities or frames meet it.
#[derive(Default)]
pub struct ErrorLog(HashSet<String>);

impl ErrorLog {
    pub fn report(&mut self, outcome: Result<(), Error>) {
        /// Some messages hold numbers, and so have no end.
        const MOST_KEPT: usize = 256;
        let Err(error) = outcome else { return };
        if self.0.len() == MOST_KEPT {
            self.0.clear();
        }
        if self.0.insert(error.to_string()) {
            error!("{error}");
        }
    }
}
