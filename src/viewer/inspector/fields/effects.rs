//! A node's list of effects, each with its fields.

use std::borrow::Cow;

use egui::{RichText, Ui, collapsing_header::CollapsingState};

use super::form::FieldForm;
use crate::{
    authoring::field::joined,
    control::Command,
    effect, reference,
    scene::{Effect, path, record::Type, shader_info},
    syntax::{Kind, Value},
    viewer::inspector::widgets,
};

impl FieldForm<'_, '_> {
    pub(super) fn effects(&mut self, ui: &mut Ui, path: &str, list: &Value) {
        let scene = self.context.scene;
        let effects = self.node.map_or(&[][..], |id| scene.nodes[id].effects());
        for (index, (value, effect)) in list.items().iter().zip(effects).enumerate() {
            let mut form = FieldForm {
                context: self.context,
                node: self.node,
                clock_start: self.clock_start + effect.life.start,
            };
            form.effect(ui, &joined(path, index), value, effect);
        }
        let kinds: Vec<_> = effect::built_in_kinds().collect();
        let chosen = ui.name_inputs("Add an effect", |ui| {
            widgets::choice(ui, "Add an effect", &kinds)
        });
        if let Some(kind) = chosen {
            // It has a field that must be written.
            let ron = if kind == "Colorize" {
                reference::example(&kind)
            } else {
                kind
            };
            let target = path.into();
            self.context.commands.push(Command::Add { target, ron });
        }
    }

    fn effect(&mut self, ui: &mut Ui, path: &str, value: &Value, effect: &Effect) {
        let fold =
            CollapsingState::load_with_default_open(ui.ctx(), ui.scope_id().with(path), true);
        let header = fold.show_header(ui, |ui| {
            let mut is_enabled = effect.life.enabled;
            let name = RichText::new(&*effect.name).strong();
            if ui.checkbox(&mut is_enabled, name).changed() {
                self.context.set(&joined(path, "enabled"), is_enabled);
            }
            let commands = &mut self.context.commands;
            if ui.small_button("Trigger").clicked() {
                let path = path.into();
                commands.push(Command::Trigger { path, at: None });
            }
            if ui.small_button("Remove").clicked() {
                commands.push(Command::Remove { path: path.into() });
            }
        });

        // A user's parameters stand beside the common fields, as a built-in effect's do.
        let mut records = path::records_of(&Type::Effect, value.name());
        let mut flat = value.clone();
        if let (Some("Shader"), Kind::Record(_, fields)) = (value.name(), &mut flat.kind) {
            let maps = ["values", "textures"].map(|key| value.get(key));
            for map in maps.into_iter().flatten() {
                fields.extend_from_slice(map.fields());
            }
            records[0] = Cow::Owned(shader_info("Shader", &effect.material.shader));
        }
        header.body(|ui| {
            if !records.is_empty() {
                ui.push_id(path, |ui| self.record(ui, path, &flat, &records));
            }
        });
    }
}
