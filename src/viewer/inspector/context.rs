//! What a panel reads, and where it puts what the user asks for.

use std::fmt::Display;

use rustc_hash::FxHashSet;

use super::thumbnails::Thumbnails;
use crate::{
    Player,
    authoring::{field::Field, keys::KeyList, numbers::rounded},
    control::Command,
    live::find_node,
    scene::{NodeId, Scene},
};

/// What the panels show of the scene. None of it is saved.
#[derive(Default)]
pub struct Selection {
    /// A node's address, or empty for the scene itself.
    pub node: String,
    /// The path of the keys that the curve editor shows.
    pub track: Option<String>,
    /// The id of the only node that is drawn, with what it holds and fires.
    pub solo: Option<u64>,
    /// The ids of the nodes whose children are folded away.
    pub folded: FxHashSet<u64>,
}

/// What is asked of the inspector itself, and not of the scene.
#[derive(Clone, PartialEq)]
pub enum Action {
    OpenAddMenu,
    OpenExport,
    ShowCurves,
    Duplicate,
    Rename,
    Delete,
    Copy,
    Cut,
    Paste,
    Solo,
    /// Selects what is drawn at a point of the window.
    Pick(egui::Pos2),
}

pub struct EditContext<'a> {
    pub player: &'a Player,
    pub scene: &'a Scene,
    pub selection: &'a mut Selection,
    pub thumbnails: &'a Thumbnails,
    /// The time on the scene's clock at which keys are set.
    pub playhead: f64,
    pub commands: Vec<Command>,
    pub actions: Vec<Action>,
    /// The texture field that a file which is dropped on the window would go to.
    pub drop_target: Option<String>,
}

impl EditContext<'_> {
    pub fn selected(&self) -> Option<NodeId> {
        let path = Some(&self.selection.node).filter(|path| !path.is_empty())?;
        find_node(self.scene, path).ok()
    }

    pub fn select(&mut self, id: NodeId) {
        self.selection.node = self.scene.address(id);
    }

    /// In the order of the tree.
    pub fn unfolded_nodes(&self) -> Vec<NodeId> {
        let mut shown = Vec::with_capacity(self.scene.nodes.len());
        let mut id = 0;
        while let Some(node) = self.scene.nodes.get(id) {
            shown.push(id);
            let is_folded = self.selection.folded.contains(&node.id);
            id = if is_folded {
                self.scene.subtree(id).end
            } else {
                id + 1
            };
        }
        shown
    }

    pub fn set(&mut self, path: &str, ron: impl Display) {
        self.set_all(vec![format!("{path}={ron}")]);
    }

    pub fn set_all(&mut self, values: Vec<String>) {
        if !values.is_empty() {
            self.commands.push(Command::Set { values });
        }
    }

    /// The playhead, on a clock that begins at `clock_start`.
    pub fn time_since(&self, clock_start: f64) -> f64 {
        rounded((self.playhead - clock_start).max(0.0), 3)
    }

    /// Sets a field's constant, or its key at the playhead.
    pub fn assign(&mut self, field: &Field, clock_start: f64, ron: &str) {
        if KeyList::read_timed(&field.value).is_some() {
            self.pause_at(self.playhead);
        }
        let assignment = field.assignment_at(self.time_since(clock_start), ron);
        self.set_all(vec![assignment]);
    }

    pub fn pause_at(&mut self, time: f64) {
        self.commands.push(Command::Pause {});
        if time != self.player.time() {
            self.commands.push(Command::Seek { time });
        }
    }
}
