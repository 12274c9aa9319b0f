//! Lets another thread follow a bake, and stop it.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use anyhow::ensure;
use parking_lot::Mutex;

#[derive(Default)]
pub struct Monitor {
    /// Whether a window shows its progress and its warning, in place of the terminal.
    pub is_watched: bool,
    /// The bits of an `f32`.
    progress: AtomicU32,
    is_cancelled: AtomicBool,
    warning: Mutex<Option<&'static str>>,
}

impl Monitor {
    pub fn watched() -> Self {
        Self {
            is_watched: true,
            ..Self::default()
        }
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        f32::from_bits(self.progress.load(Relaxed))
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    pub fn warning(&self) -> Option<&'static str> {
        *self.warning.lock()
    }

    /// Fails if the bake is to stop.
    pub(super) fn reach(&self, progress: f32) -> anyhow::Result<()> {
        self.progress.store(progress.to_bits(), Relaxed);
        ensure!(!self.is_cancelled(), "cancelled");
        Ok(())
    }

    pub(super) fn warn(&self, warning: &'static str) {
        if self.is_watched {
            *self.warning.lock() = Some(warning);
        } else {
            eprintln!("warning: {warning}");
        }
    }
}
