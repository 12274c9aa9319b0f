//! The nodes of the last load, so that the next reads only those that have changed.

use super::node_reading::{NodeReadOut, UnnamedSiblings, read_node};
use crate::{
    scene::{
        decode::{Decoder, Trace},
        model::{NodeId, NodesByPath},
    },
    syntax::Value,
};

/// A node with all that it was made from.
struct RememberedNode {
    source: Value,
    /// The decoder's.
    context_key: u64,
    trace: Trace,
    read_out: NodeReadOut,
}

#[derive(Default)]
pub struct NodeMemo {
    /// By their places among the scene's nodes.
    nodes: Vec<Option<RememberedNode>>,
    /// Until a node comes, goes or gets another path.
    pub by_path: Option<NodesByPath>,
}

impl NodeMemo {
    /// What [`read_node`] gives, without reading if it can.
    pub fn read(
        &mut self,
        value: &Value,
        index: NodeId,
        context_key: u64,
        siblings: &UnnamedSiblings,
        decoder: &mut Decoder,
    ) -> Option<NodeReadOut> {
        if index >= self.nodes.len() {
            self.nodes.resize_with(index + 1, || None);
        }
        let known = &mut self.nodes[index];
        if let Some(known) = known
            && known.source.is(value)
            && known.context_key == context_key
            && known.has_same_id(siblings, decoder)
            && decoder.retrace(&known.trace)
        {
            return Some(known.read_out.clone());
        }

        let (read_out, trace) =
            decoder.tracing(|decoder| read_node(value, index, siblings, decoder));
        let old_path = known.as_ref().map(|known| &known.read_out.node.path);
        if old_path.is_none() || old_path != read_out.as_ref().map(|new| &new.node.path) {
            self.by_path = None;
        }
        *known = read_out
            .clone()
            .zip(trace)
            .map(|(read_out, trace)| RememberedNode {
                source: value.clone(),
                context_key,
                trace,
                read_out,
            });
        read_out
    }

    /// Forgets all but the first so many.
    pub fn truncate(&mut self, count: usize) {
        if count < self.nodes.len() {
            self.by_path = None;
            self.nodes.truncate(count);
        }
    }
}

impl RememberedNode {
    /// A node without a name has its id from its place among its siblings.
    fn has_same_id(&self, siblings: &UnnamedSiblings, decoder: &Decoder) -> bool {
        let node = &self.read_out.node;
        node.common.name.is_some() || node.id == siblings.next_id(node.kind_name, decoder)
    }
}
