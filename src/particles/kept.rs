//! What is kept of one emitter group from frame to frame, apart from its particles' states.

use super::{
    birth_tables::Share, draft::StreamDraft, log::BirthLog, sample_ring::SampleRing,
    span_ring::SpanRing, tables::Tables,
};
use crate::{
    value::Vec4Table,
    world::{Instance, NodeKey},
};

#[derive(Default)]
pub struct KeptGroup {
    /// These two are the root's.
    pub log: BirthLog,
    pub ring: SpanRing,
    /// By member.
    pub samples: Vec<SampleRing>,
    pub steady: Option<SteadyStream>,
    /// The number of the frame that last used it.
    pub last_used: u64,
}

/// The stream of an emitter that is the same in every frame, but for which of its births live.
pub struct SteadyStream {
    node: NodeKey,
    pub draft: StreamDraft,
    /// What the draft has in the table of `vec4`s, and where that began.
    pub lists: Vec4Table,
    pub first_list: u32,
}

impl SteadyStream {
    /// The draft's lists are the table's last, from `first_list` on.
    pub fn new(instance: &Instance, draft: &StreamDraft, first_list: u32, tables: &Tables) -> Self {
        let lists = tables.vec4s.get(first_list..tables.vec4s.next());
        Self {
            node: instance.node_key(),
            draft: draft.clone(),
            first_list,
            lists: Vec4Table(lists.to_vec()),
        }
    }
}

impl KeptGroup {
    pub fn shares(&self) -> impl Iterator<Item = &Share> {
        let of_samples = self.samples.iter().map(|ring| &ring.share);
        of_samples.chain([&self.ring.share])
    }

    /// Its steady stream, if that still holds. A log that has begun anew, or that has come to a new
    /// run, has spans to write first.
    pub fn steady_for(&self, instance: &Instance) -> Option<&SteadyStream> {
        let steady = self.steady.as_ref()?;
        (steady.node == instance.node_key() && self.ring.holds(&self.log)).then_some(steady)
    }
}
