//! The buffers that a batch is drawn from.

use super::sort::Sorted;
use crate::graph::BufferId;

#[derive(Clone, Copy)]
pub struct BatchBuffers {
    pub quads: BufferId,
    pub primitives: BufferId,
    /// Beside the primitives, as far as any has one.
    pub customs: BufferId,
}

impl BatchBuffers {
    pub fn holding(self, kind: Sorted) -> BufferId {
        match kind {
            Sorted::Quads => self.quads,
            Sorted::Primitives => self.primitives,
            Sorted::Customs => self.customs,
        }
    }
}
