//! Counts passes against the frame's memory as they are added. Each takes some of the driver's, and
//! thousands of layers make many thousands of them.

use crate::{
    graph::Graph,
    scene::footprint::{PASS_BYTES, Tally},
};

pub struct PassBudget {
    pub tally: Tally,
    /// The graph's passes that are in the tally.
    added: u64,
    /// Those that were never added, because the frame was over its budget already.
    skipped: u64,
}

impl PassBudget {
    pub fn new(tally: Tally) -> Self {
        Self {
            tally,
            added: 0,
            skipped: 0,
        }
    }

    /// Brings the tally up to date, and returns how many passes it holds.
    pub fn count(&mut self, graph: &Graph) -> u64 {
        let added = graph.passes.len() as u64;
        self.tally.count((added - self.added) * PASS_BYTES, 0);
        self.added = added;
        self.added + self.skipped
    }

    /// Whether the frame is going to be refused, so that there is no use in adding more to it.
    pub fn is_spent(&mut self, graph: &Graph) -> bool {
        self.count(graph);
        self.tally.shortfall().is_some()
    }

    /// Counts passes that were left out, so that the refusal gives a figure for the whole frame.
    pub fn skip(&mut self, passes: u64) {
        self.tally.count(passes * PASS_BYTES, 0);
        self.skipped += passes;
    }
}
