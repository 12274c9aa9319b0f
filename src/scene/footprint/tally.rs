//! Counts one frame's memory as it is planned, and refuses the frame once that is too much.

use rustc_hash::FxHashMap;

use super::{Cause, blame::Culprit};
use crate::{
    budget::{Budget, Shortfall, UNCHECKED_BYTES},
    diagnostic::Diagnostic,
    scene::{Node, Scene},
};

/// Less than this is counted, but not worth noting the node for: every ordinary emitter would be
/// noted in every frame.
const BLAMELESS_BYTES: u64 = 8 << 10;

pub struct Tally {
    budget: Budget,
    needed: u64,
    /// How much of that earlier frames have taken already.
    held: u64,
    /// By node id.
    shares: FxHashMap<(u64, Cause), Culprit>,
}

impl Tally {
    /// `held` bytes have been taken already, and will serve the frame.
    pub fn new(budget: Budget, held: u64) -> Self {
        Self {
            budget,
            needed: 0,
            held,
            shares: FxHashMap::default(),
        }
    }

    /// The bytes counted so far that have yet to be taken.
    pub fn outstanding(&self) -> u64 {
        self.needed.saturating_sub(self.held)
    }

    /// Counts bytes that the frame needs, of which `held` have been taken already.
    pub fn count(&mut self, bytes: u64, held: u64) {
        self.needed = self.needed.saturating_add(bytes);
        self.held += held.min(bytes);
    }

    /// Notes that some of what is counted, now or later, is for a node.
    pub fn blame(&mut self, scene: &Scene, node: &Node, cause: Cause, bytes: u64) {
        if bytes >= BLAMELESS_BYTES {
            let share = self
                .shares
                .entry((node.id, cause))
                .or_insert_with(|| Culprit::new(scene, node, cause));
            share.bytes = share.bytes.saturating_add(bytes);
        }
    }

    /// Counts bytes that are taken anew for a node.
    pub fn charge(&mut self, scene: &Scene, node: &Node, cause: Cause, bytes: u64) {
        self.count(bytes, 0);
        self.blame(scene, node, cause, bytes);
    }

    /// Whether what has been counted so far is more than can be had.
    pub fn shortfall(&self) -> Option<Shortfall> {
        if self.budget == Budget::Machine && !self.is_large() {
            return None;
        }
        let room = self.budget.room(self.held);
        self.budget.shortfall(self.needed, room)
    }

    /// Whether it has yet to take more than any machine can spare.
    pub fn is_large(&self) -> bool {
        self.outstanding() > UNCHECKED_BYTES
    }

    /// The most that any node takes for one cause.
    pub fn largest_share(&self) -> u64 {
        self.culprit().map_or(0, |culprit| culprit.bytes)
    }

    /// Refuses the frame if it has come to too much, and blames the node that takes the most.
    pub fn check(&self) -> Result<(), Diagnostic> {
        let Some(shortfall) = self.shortfall() else {
            return Ok(());
        };
        Err(self.explain(Diagnostic::error(format!(
            "this frame would take about {shortfall}"
        ))))
    }

    pub fn explain(&self, refusal: Diagnostic) -> Diagnostic {
        match self.culprit() {
            Some(culprit) => culprit.explain(refusal),
            None => refusal,
        }
    }

    fn culprit(&self) -> Option<&Culprit> {
        self.shares.values().max_by_key(|share| share.bytes)
    }
}
