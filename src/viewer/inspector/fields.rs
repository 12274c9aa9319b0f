//! The panel for the selected node: its name, its cues and its fields.

use std::borrow::Cow;

use egui::Ui;

use super::{Inspector, form::FieldForm};
use crate::{
    control::{Command, Session},
    live::find_node,
    scene::{
        Settings, path,
        record::{Record, Type},
    },
    syntax::Value,
};

impl Inspector {
    pub(super) fn fields(&mut self, ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
        let player = &session.player;
        let scene = &session.player.scene;
        let id = find_node(&player.scene, &self.selected).ok();
        if id.is_none() {
            self.selected.clear();
        }
        let (prefix, own) = self
            .selected
            .split_at(path::include_prefix(&self.selected).len());
        if self
            .written
            .as_ref()
            .is_none_or(|(generation, selected, ..)| {
                (*generation, selected) != (scene.generation, &self.selected)
            })
        {
            let Some(edited) = player.scene.edited_trees.get(prefix) else {
                return;
            };
            let params = edited.tree().get("params").cloned();
            let value = if own.is_empty() {
                Some(Value::clone(edited.tree()))
            } else {
                edited.get(own).ok()
            };
            self.written =
                value.map(|value| (scene.generation, self.selected.clone(), value, params));
        }
        let Some((.., value, params)) = &self.written else {
            return;
        };
        let effects = id.map_or(&[][..], |id| scene.nodes[id].effects());
        let mut form = FieldForm {
            commands,
            linear: scene.is_linear(),
            effects,
            params: params.as_ref(),
            prefix,
        };
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            ui.heading(id.map_or("Scene", |id| {
                scene.nodes[id]
                    .common
                    .name
                    .as_deref()
                    .unwrap_or(scene.nodes[id].kind_name)
            }));
            let path = || self.selected.clone();
            let cues = [
                (
                    "Trigger",
                    Command::Trigger {
                        path: path(),
                        at: None,
                    },
                ),
                ("Play", Command::Play { path: Some(path()) }),
                ("Stop", Command::Stop { path: path() }),
                ("Reset", Command::Reset { path: path() }),
            ];
            form.commands.extend(
                cues.into_iter()
                    .filter(|(label, _)| id.is_some() && ui.small_button(*label).clicked())
                    .map(|(_, command)| command),
            );
        });
        ui.separator();
        let records = if id.is_some() {
            path::records_of(&Type::Node, value.name())
        } else {
            vec![Cow::Borrowed(Settings::info())]
        };
        ui.push_id(&self.selected, |ui| {
            form.record(ui, &self.selected, Some(value), &records)
        });
    }
}
