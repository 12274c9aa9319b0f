//! The scene as a whole.

use std::{
    collections::HashMap,
    ops::Range,
    sync::{Arc, OnceLock},
};

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::{
    node::{Node, NodeId, NodeKind, include_prefix},
    region::Curve,
    settings::{Blending, Settings},
};
use crate::{
    diagnostic::Diagnostics,
    scene::{config::Config, decode::driven::Drivable, footprint::Footprint, path::TreeEditor},
    syntax::Value,
};

pub type NodesByPath = Arc<FxHashMap<Arc<str>, NodeId>>;

/// A checked scene. It never changes: an edit or a reload makes a new one.
pub struct Scene {
    /// Differs between any two scenes of one process.
    pub generation: u64,
    pub settings: Settings,
    pub config: Config,
    /// Every node, enabled or not, each before its children.
    pub nodes: Vec<Node>,
    pub roots: Vec<NodeId>,
    /// The roots that [are active](Node::is_active).
    pub active_roots: Vec<NodeId>,
    /// The others, by their ids.
    pub waiting_roots: OnceLock<FxHashMap<u64, NodeId>>,
    pub by_path: NodesByPath,
    /// Each file as it is written, by the prefix of the paths that lead into it.
    pub trees: HashMap<String, Value>,
    /// The same with their edits.
    pub edited_trees: HashMap<String, TreeEditor>,
    pub duration: f64,
    /// The longest that any particle and its descendants live.
    pub longest_chain: f64,
    /// The longest after which what has been done to any node can still show.
    pub longest_memory: f64,
    /// A [bit](Curve::bit) for each curve that the display can come to have.
    pub curves: u8,
    /// Whether any enabled node is a `Light`, present or not.
    pub has_lights: bool,
    /// Whether any of a host's textures was bound when it was loaded.
    pub has_host_textures: bool,
    /// By slot.
    pub driven: Vec<Drivable>,
    /// Of all its force fields and colliders.
    pub actors_fingerprint: u64,
    pub footprint: Footprint,
    pub warnings: Diagnostics,
}

impl Scene {
    pub fn size(&self) -> Vec2 {
        self.settings.size.0.truncate().truncate()
    }

    pub fn is_linear(&self) -> bool {
        self.settings.blending == Blending::Linear
    }

    pub fn is_opaque(&self) -> bool {
        self.settings.background[3].bounds().x >= 1.0
    }

    pub fn loop_seconds(&self) -> Option<f64> {
        self.settings.seamless.then_some(self.duration)
    }

    /// The root with this id, unless it is among the active ones.
    pub fn waiting_root(&self, id: u64) -> Option<NodeId> {
        let by_id = self.waiting_roots.get_or_init(|| {
            let roots = self.roots.iter().map(|&root| (&self.nodes[root], root));
            let waiting = roots.filter(|(node, _)| !node.is_active());
            waiting.map(|(node, root)| (node.id, root)).collect()
        });
        by_id.get(&id).copied()
    }

    /// Whether a node can play: neither it nor an ancestor is disabled.
    pub fn is_enabled(&self, id: NodeId) -> bool {
        self.lineage(id).all(|node| node.common.enabled)
    }

    pub fn enabled_nodes(&self) -> impl Iterator<Item = (NodeId, &Node)> {
        let nodes = self.nodes.iter().enumerate();
        nodes.filter(|&(id, _)| self.is_enabled(id))
    }

    pub fn possible_curves(&self) -> u8 {
        let own = self.settings.display.curve.unwrap_or(Curve::Linear);
        let mut curves = own.bit();
        for (id, node) in self.nodes.iter().enumerate() {
            if let NodeKind::PostProcess(region) = &node.kind
                && self.is_enabled(id)
            {
                curves |= region.curve_bit();
            }
        }
        curves
    }

    /// A path that names the node, even one without a name.
    pub fn address(&self, id: NodeId) -> String {
        let node = &self.nodes[id];
        if node.common.name.is_some() {
            return node.path.to_string();
        }
        // An `Include`'s children are those of its file, then its own.
        let prefix = include_prefix(&node.path);
        let is_in_same_file = |other: NodeId| include_prefix(&self.nodes[other].path) == prefix;
        let siblings = match node.parent {
            Some(parent) => &self.nodes[parent].children,
            None => &self.roots,
        };
        let earlier = siblings
            .iter()
            .filter(|&&other| other < id && is_in_same_file(other));
        let index = earlier.count();
        match node.parent.filter(|&parent| is_in_same_file(parent)) {
            Some(parent) => format!("{}.children.{index}", self.address(parent)),
            None => format!("{prefix}nodes.{index}"),
        }
    }

    /// The node and its descendants, which follow it in the list.
    pub fn subtree(&self, id: NodeId) -> Range<NodeId> {
        let is_descendant = |node: &&Node| node.parent.is_some_and(|parent| parent >= id);
        let descendants = self.nodes[id + 1..].iter().take_while(is_descendant);
        id..id + 1 + descendants.count()
    }

    /// The node and its ancestors, upward.
    pub fn lineage(&self, id: NodeId) -> impl Iterator<Item = &Node> {
        std::iter::successors(Some(&self.nodes[id]), |node| {
            node.parent.map(|parent| &self.nodes[parent])
        })
    }
}
