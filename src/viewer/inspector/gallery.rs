//! The examples to start a new file from.

use std::path::Path;

use egui::{Align2, CentralPanel, Color32, FontId, ScrollArea, Ui, vec2};

use super::thumbnails::{Subject, Thumbnails};
use crate::Examples;

const TILE: egui::Vec2 = vec2(192.0, 108.0);

/// Returns the choice once it is made: an example, or `None` for an empty scene.
pub fn show(ui: &mut Ui, file: &Path, thumbnails: &Thumbnails) -> Option<Option<&'static str>> {
    let mut chosen = None;
    CentralPanel::default_margins().show(ui, |ui| {
        ui.add_space(6.0);
        ui.heading(format!("{} does not exist yet", file.display()));
        ui.label("Choose what it starts as.");
        ui.add_space(8.0);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(12.0, 10.0);
            ui.horizontal_wrapped(|ui| {
                let empty = thumbnails.tile(ui, TILE, "An empty scene", None);
                let middle = empty.rect.min + TILE / 2.0;
                let font = FontId::proportional(40.0);
                ui.painter()
                    .text(middle, Align2::CENTER_CENTER, "+", font, Color32::GRAY);
                if empty.clicked() {
                    chosen = Some(None);
                }
            });
            for (kind, group) in Examples::by_kind() {
                ui.strong(kind);
                ui.horizontal_wrapped(|ui| {
                    for (name, about) in group {
                        let tile = thumbnails.tile(ui, TILE, name, Some(Subject::Example(name)));
                        if tile.on_hover_text(about).clicked() {
                            chosen = Some(Some(name));
                        }
                    }
                });
            }
        });
    });
    chosen
}
