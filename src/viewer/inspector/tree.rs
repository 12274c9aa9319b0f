//! The tree of nodes.

use egui::{RichText, ScrollArea, Ui};

use super::common::set;
use crate::{control::Command, scene::Scene};

pub fn show(ui: &mut Ui, scene: &Scene, selected: &mut String, commands: &mut Vec<Command>) {
    ui.add_space(4.0);
    if ui
        .selectable_label(selected.is_empty(), RichText::new("Scene").strong())
        .clicked()
    {
        selected.clear();
    }
    // Nodes are stored each before its children, which is the order of a tree.
    ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        ui.spacing().interact_size.y,
        scene.nodes.len(),
        |ui, rows| {
            for id in rows {
                let node = &scene.nodes[id];
                let address = scene.address(id);
                ui.horizontal(|ui| {
                    ui.add_space(12.0 * (scene.lineage(id).count() - 1) as f32);
                    let mut is_enabled = node.common.enabled;
                    commands.extend(
                        ui.checkbox(&mut is_enabled, "")
                            .changed()
                            .then(|| set(&format!("{address}.enabled"), is_enabled)),
                    );
                    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
                    if ui
                        .selectable_label(
                            *selected == address,
                            node.common.name.as_deref().unwrap_or(node.kind_name),
                        )
                        .clicked()
                    {
                        *selected = address;
                    }
                    if node.common.name.is_some() && ui.available_width() > 30.0 {
                        ui.weak(RichText::new(node.kind_name).small());
                    }
                });
            }
        },
    );
}
