//! The scene and its own fields.

use std::{collections::HashMap, sync::Arc};

use glam::Vec2;

use super::{
    Color, Config, Node, NodeId, NodeKind, Range,
    decode::Values,
    lanes::{Fixed, Size, Vector},
    node::Children,
    record::{Rule, keywords, record},
    region::{Curve, Display},
};
use crate::{diagnostic::Diagnostics, syntax::Value, value::Anim};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blending {
    Linear,
    Srgb,
}

keywords! { Blending: Linear, Srgb; }

record! {
    /// The top of every file.
    Settings as "Scene" {
        /// World units in view, and the default size in pixels. Another pixel size shows the same
        /// picture, scaled; another shape shows more on its longer side.
        size: Fixed<Size> = "(1280, 720)" where Rule::between(1.0, 1e6);
        /// The colour behind everything. `"transparent"` keeps alpha.
        background: Color = "\"black\"";
        /// `Linear` blends HDR light. `Srgb` blends and filters encoded values, as canvases and
        /// most 2D engines do.
        blending: Blending = "Linear";
        /// The display transform while no region owns it. Its curve is `Linear` unless written.
        display: Display = "()";
        /// Meters the picture and drives the exposure. Off unless written.
        auto_exposure: Option<AutoExposure> = "";
        /// What is in view.
        camera: Camera = "()";
        /// Changes every random choice.
        seed: u64 = "0";
        /// Named values for `Param("name")`, which `--set`, an `Include` or a host program may
        /// replace.
        params: Values = "{}";
        /// What the scene holds.
        nodes: Children = "[]";
        /// Seconds in the timeline and in an export. Unless written: until all is over, or 5 if
        /// something never ends.
        duration: Option<f64> = "" where Rule { min: 0.001, ..Rule::SECONDS };
        /// Makes the frame at t + `duration` the frame at t. Emitters prewarm, and rates, cycles,
        /// periods and speeds snap to fit.
        seamless: bool = "false";
        /// Draws at `size` with nearest filtering and no dither, and enlarges by nearest.
        pixel_art: bool = "false";
    }

    /// Looks down the z axis at the plane z = 0, or with `fov` or `look_at` in perspective.
    Camera {
        /// Where it is. In perspective, a camera on top of its target backs off until `size` is in
        /// view.
        position: Vector = "(0, 0, 0)";
        /// Magnification.
        zoom: Anim = "1" where Rule::between(1e-6, 1e6);
        /// Degrees of roll, counter-clockwise.
        rotation: Anim = "0";
        /// Degrees from the bottom of the view to its top; 45 where only `look_at` is written.
        fov: Option<Anim> = "" where Rule::between(1.0, 179.0);
        /// The point in the middle of the view; straight ahead unless written.
        look_at: Option<Vector> = "";
    }

    /// Adapts the exposure to the picture, as an eye does.
    AutoExposure {
        /// The mean brightness to aim for.
        target: f32 = "0.18" where Rule::POSITIVE;
        /// The least and the greatest exposure.
        range: Fixed<Range> = "(0.1, 10)" where Rule::POSITIVE;
        /// How fast it adapts: about two thirds of a change in 1 / `speed` seconds.
        speed: f64 = "2" where Rule::between(0.01, 1000.0);
    }
}

impl Camera {
    pub fn is_perspective(&self) -> bool {
        self.fov.is_some() || self.look_at.is_some()
    }
}

/// A checked scene. It never changes: an edit or a reload makes a new one.
pub struct Scene {
    /// Differs between any two scenes of one process.
    pub generation: u64,
    pub settings: Settings,
    pub config: Config,
    /// Every node, enabled or not, each before its children.
    pub nodes: Vec<Node>,
    pub by_path: HashMap<String, NodeId>,
    /// Each file as it is written, by the prefix of the paths that lead into it.
    pub trees: HashMap<String, Arc<Value>>,
    pub duration: f64,
    /// The longest that any particle and its descendants live.
    pub longest_chain: f64,
    /// A [bit](Curve::bit) for each curve that the display can come to have.
    pub curves: u8,
    pub footprint: super::footprint::Footprint,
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
        self.settings.background.0.0[3].bounds().x >= 1.0
    }

    pub fn loop_seconds(&self) -> Option<f64> {
        self.settings.seamless.then_some(self.duration)
    }

    pub fn roots(&self) -> &[NodeId] {
        &self.settings.nodes.0
    }

    /// The nodes that can play: neither they nor an ancestor is disabled.
    pub fn enabled_nodes(&self) -> impl Iterator<Item = (NodeId, &Node)> {
        let is_enabled = |id: NodeId| self.lineage(id).all(|node| node.common.enabled);
        let nodes = self.nodes.iter().enumerate();
        nodes.filter(move |&(id, _)| is_enabled(id))
    }

    pub(super) fn possible_curves(&self) -> u8 {
        let own = self.settings.display.curve.unwrap_or(Curve::Linear);
        let mut curves = own.bit();
        for (_, node) in self.enabled_nodes() {
            if let NodeKind::PostProcess(region) = &node.kind {
                curves |= region.curve_bit();
            }
        }
        curves
    }

    /// A path that names the node, even one without a name.
    pub fn address(&self, id: NodeId) -> String {
        let node = &self.nodes[id];
        let prefix = |node: &Node| super::path::include_prefix(&node.path).len();
        let siblings = node
            .parent
            .map_or(self.roots(), |parent| &self.nodes[parent].common.children.0);
        let index = siblings
            .iter()
            .filter(|&&other| other < id && prefix(&self.nodes[other]) == prefix(node))
            .count();
        match node
            .parent
            .filter(|&parent| prefix(&self.nodes[parent]) == prefix(node))
        {
            _ if node.common.name.is_some() => node.path.to_string(),
            Some(parent) => format!("{}.children.{index}", self.address(parent)),
            None => format!("{}nodes.{index}", &node.path[..prefix(node)]),
        }
    }

    /// The node and its ancestors, upward.
    pub fn lineage(&self, id: NodeId) -> impl Iterator<Item = &Node> {
        std::iter::successors(Some(&self.nodes[id]), |node| {
            node.parent.map(|parent| &self.nodes[parent])
        })
    }
}
