//! What has happened live. Each event carries its time, so a frame is still a function of the
//! clock.

use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashSet;

use super::{camera::Camera, spawned::Spawned, tracks::NodeEvents};
use crate::value::{Time, Tracks};

/// A value that is driven after an instant has been drawn is dated this many seconds later, so that
/// the frame which was drawn stays as it was.
pub const LATE: f64 = 1e-7;
/// Less than that, and more than the rounding of a step's start to the clock's nanoseconds.
pub(super) const ON_TIME: f64 = 3e-8;

#[derive(Clone, Default)]
pub struct Events {
    /// For all that is not spawned.
    pub of_scene: NodeEvents,
    pub params: Tracks,
    /// Until the clock moves on: its time, if a frame there should show what is [`LATE`].
    pub shows_late_at: Option<Time>,
    /// In order of their serial numbers.
    pub spawns: Vec<Spawned>,
    pub camera: Option<Camera>,
    /// The ids of the only nodes to draw, while an editor hides the rest.
    pub only_drawn: Option<FxHashSet<u64>>,
    /// Changes whenever the past may have, so that nothing stored from it is trusted.
    pub revision: u64,
}

impl Events {
    /// None yet, with a revision that no others of this process have had. A renderer that goes from
    /// one player to another then trusts nothing of the first.
    pub fn new() -> Self {
        let mut events = Self::default();
        events.revise();
        events
    }

    pub fn revise(&mut self) {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        self.revision = NEXT.fetch_add(1, Ordering::Relaxed);
    }
}
