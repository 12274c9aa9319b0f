//! Hot reload.
//!
//! The system's events bring a save within milliseconds. They can stop without a sign: when a
//! folder above the file is swapped, or when the system has no watches left. So the files' stamps
//! are looked at as well, a few times a second.

mod events;
mod stamps;
mod watcher;

pub use watcher::{Watch, Watcher};
