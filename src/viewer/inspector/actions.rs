//! Carries out what the panels and the keys ask for.

use std::path::Path;

use glam::Vec2;

use super::{context::Action, fields::takes_texture, picking, state::Inspector};
use crate::{
    authoring::{
        bars::{clock_start, length_of},
        field::{joined, prefix_of},
        numbers::rounded,
        structure::{Place, holds_nodes},
        textures,
    },
    control::{Command, Session, describe},
    live::find_node,
    scene::{NodeId, Scene},
};

impl Inspector {
    /// Returns its result. A refusal becomes a notice.
    pub fn run(&mut self, session: &mut Session, command: &Command) -> Option<serde_json::Value> {
        let result = session.run(command);
        // A refusal stays until something else is tried, and the clock is nothing else.
        if result.is_err() || !matches!(command, Command::Pause {} | Command::Seek { .. }) {
            self.notices.refusal = result.as_ref().err().map(|error| describe(error, false));
        }
        let result = result.ok()?;
        match (command, result.as_str()) {
            (Command::Rename { name, .. }, _) => self.selection.node.clone_from(name),
            (Command::Move { .. } | Command::Duplicate { .. }, Some(path)) => {
                self.selection.node = path.into()
            }
            (Command::Paste { .. }, Some(path)) => {
                self.selection.node = path.into();
                self.bring_into_view(session);
            }
            _ => {}
        }
        Some(result)
    }

    /// Goes to a time at which the selected node shows, if it is over or has yet to begin.
    fn bring_into_view(&mut self, session: &mut Session) {
        /// How far into its life a brief node looks best.
        const SHARE: f64 = 0.25;
        let Some(id) = self.selected(session) else {
            return;
        };
        let scene = &session.player.scene;
        let (start, length) = (clock_start(scene, id), length_of(&scene.nodes[id]));
        let time = session.player.time();
        if length > 0.0 && length.is_finite() && (time <= start || time >= start + length) {
            let into = if session.is_paused {
                SHARE * length
            } else {
                0.0
            };
            session.player.seek(rounded(start + into, 2));
            self.timeline.playback.loops = true;
        }
    }

    fn selected(&self, session: &Session) -> Option<NodeId> {
        find_node(&session.player.scene, &self.selection.node).ok()
    }

    pub fn act(&mut self, session: &mut Session, action: Action) {
        let path = self.selection.node.clone();
        let scene = session.player.scene.clone();
        match (action, self.selected(session)) {
            (Action::OpenAddMenu, _) => self.tree.add_menu.should_open = true,
            (Action::OpenExport, _) => {
                let range = self.timeline.playback.range.clone();
                self.export.open(&session.player, range);
            }
            (Action::ShowCurves, _) => self.timeline.shows_curves = true,
            (Action::Paste, _) => self.wants_to_paste = true,
            (Action::Pick(point), _) => self.pick(session, point),
            (Action::Duplicate, Some(_)) => _ = self.run(session, &Command::Duplicate { path }),
            (Action::Rename, Some(id)) => {
                self.tree.new_name = Some(scene.nodes[id].common.name.clone().unwrap_or_default());
            }
            (Action::Delete, Some(_)) => {
                if self.run(session, &Command::Remove { path }).is_some() {
                    self.selection.node.clear();
                }
            }
            (Action::Copy, Some(_)) => {
                let ron = self.run(session, &Command::Copy { path });
                self.copied = ron.and_then(|ron| ron.as_str().map(String::from));
            }
            (Action::Cut, Some(_)) => {
                self.act(session, Action::Copy);
                self.act(session, Action::Delete);
            }
            (Action::Solo, selected) => {
                let id = selected.map(|id| scene.nodes[id].id);
                self.selection.solo = id.filter(|_| id != self.selection.solo);
            }
            (_, None) => {}
        }
    }

    pub fn paste(&mut self, session: &mut Session, ron: String) {
        let scene = &session.player.scene;
        let mut place = Place::beside(scene, self.selected(session));
        // An effect goes on the node itself.
        if !holds_nodes(&ron) && self.selected(session).is_some() {
            place = Place::last_in(&self.selection.node);
        }
        let Place { parent, before } = place;
        self.run(
            session,
            &Command::Paste {
                parent,
                ron,
                before,
            },
        );
    }

    /// It goes to the picker that is open, or else to the selected node, or else to a new sprite.
    pub fn drop_picture(&mut self, session: &mut Session, picture: &Path) {
        let folder = session.player.document.loader.folder();
        let name = match textures::bring_in(picture, &folder) {
            Ok(name) => name,
            Err(error) => {
                self.notices.refusal = Some(describe(&error, false));
                return;
            }
        };
        let scene = &session.player.scene;
        let is_textured = self
            .selected(session)
            .is_some_and(|id| takes_texture(&scene.nodes[id]));
        let of_node = is_textured.then(|| joined(&self.selection.node, "texture"));
        match self
            .drop_target
            .clone()
            .or(of_node)
            .filter(|path| prefix_of(path).is_empty())
        {
            Some(path) => {
                let values = vec![format!("{path}={name:?}")];
                self.run(session, &Command::Set { values });
            }
            None => self.paste(session, format!("Sprite(texture: {name:?})")),
        }
    }

    /// A second click on the same spot goes on to what lies beneath.
    fn pick(&mut self, session: &mut Session, point: egui::Pos2) {
        const SAME_SPOT: f32 = 3.0;
        let Some(picture) = self.viewport.picture else {
            return;
        };
        let mut candidates = picking::drawn_nodes(&session.player);
        let last = self.last_pick.replace(point);
        if let Some(selected) = self.selected(session)
            && last.is_some_and(|last| last.distance(point) < SAME_SPOT)
        {
            candidates.retain(|&id| id < selected);
        }
        let size = Vec2::new(picture.width(), picture.height());
        let point = Vec2::new(point.x - picture.left(), point.y - picture.top());
        let found = session.with_offscreen(|offscreen, player| {
            picking::node_at(offscreen, player, &candidates, size, point)
        });
        match found {
            Ok(id) => {
                self.selection.node =
                    id.map_or(String::new(), |id| session.player.scene.address(id))
            }
            Err(error) => self.notices.refusal = Some(describe(&error, false)),
        }
    }

    /// Hides all but the solo node, while the inspector is open.
    pub(super) fn apply_solo(&mut self, session: &mut Session) {
        let scene = session.player.scene.clone();
        let solo = self.selection.solo;
        let id = solo.and_then(|solo| scene.nodes.iter().position(|node| node.id == solo));
        self.selection.solo = solo.filter(|_| id.is_some());
        let shown = id
            .filter(|_| self.is_open)
            .map(|id| with_all_that_it_fires(&scene, id));
        session.player.draw_only(shown.as_deref());
    }
}

/// A node, its descendants, and their sub-emitters.
fn with_all_that_it_fires(scene: &Scene, id: NodeId) -> Vec<NodeId> {
    let mut nodes: Vec<_> = scene.subtree(id).collect();
    let mut next = 0;
    while let Some(&id) = nodes.get(next) {
        for fired in &scene.nodes[id].links.fires {
            if !nodes.contains(fired) {
                nodes.push(*fired);
            }
        }
        next += 1;
    }
    nodes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Player;

    #[test]
    fn a_dropped_picture_goes_to_the_open_picker_or_the_selected_node_or_a_new_sprite() {
        let folder = tempfile::tempdir().unwrap();
        let (scene, picture) = (
            folder.path().join("a.ron"),
            folder.path().join("my dot.png"),
        );
        std::fs::write(&scene, r#"Scene(nodes: [Emitter(name: "e")])"#).unwrap();
        image::RgbaImage::new(2, 2).save(&picture).unwrap();
        let mut session = Session::new(Player::open(scene).unwrap(), Default::default());
        let mut inspector = Inspector::default();
        for (selected, picker, changed) in [
            ("", None, "sprite.texture"),
            ("e", Some("e.trail.texture"), "e.trail.texture"),
            ("e", None, "e.texture"),
        ] {
            inspector.selection.node = selected.into();
            inspector.drop_target = picker.map(String::from);
            inspector.drop_picture(&mut session, &picture);
            assert_eq!(session.player.get(changed).unwrap(), "\"my dot.png\"");
        }
    }
}
