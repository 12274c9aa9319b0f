//! Picks a texture by its looks: a built-in one, or a picture in the scene's folder.

use std::sync::Arc;

use egui::{Popup, ScrollArea, Sense, Ui, vec2};

use crate::{
    authoring::{numbers::value_of, textures::pictures_in},
    scene::{built_in_of, record::Type},
    syntax::Value,
    viewer::inspector::{context::EditContext, thumbnails::Subject},
};

const TILE: egui::Vec2 = vec2(64.0, 64.0);
const COLUMNS: usize = 5;

/// The names of the built-in textures, for a field that takes a texture.
pub fn built_in_names(kind: &Type) -> Option<&[String]> {
    match kind.single() {
        Type::File(names) if names.first().is_some_and(|name| name == "Soft") => Some(names),
        _ => None,
    }
}

fn subject_of(texture: &Value, context: &EditContext) -> Option<Subject> {
    match texture.text() {
        Some(file) => Some(Subject::file(
            context.player.document.loader.folder().join(file),
        )),
        None => built_in_of(texture).map(Subject::BuiltIn),
    }
}

/// Returns the RON of the one that is chosen.
pub fn show(
    ui: &mut Ui,
    path: &str,
    current: Option<&Value>,
    built_ins: &[String],
    context: &mut EditContext,
) -> Option<String> {
    if let Some(subject) = current.and_then(|texture| subject_of(texture, context)) {
        let (rect, _) = ui.allocate_exact_size(vec2(18.0, 18.0), Sense::hover());
        context.thumbnails.paint(ui, rect, subject);
    }
    let name = current.and_then(|texture| texture.text().or(texture.name()));
    let button = ui.add(egui::Button::new(name.unwrap_or("Choose…")).truncate());
    let button = button.accessible_name(path);

    // The folder is read when the picker opens, and not in each frame.
    if button.clicked() {
        let files = Arc::new(pictures_in(&context.player.document.loader.folder()));
        ui.data_mut(|data| data.insert_temp(button.id, files));
    }
    let popup = Popup::menu(&button).show(|ui| {
        let files: Option<Arc<Vec<String>>> = ui.data(|data| data.get_temp(button.id));
        let files = files.unwrap_or_default();
        let of_files = files.iter().map(|file| (file, format!("{file:?}")));
        let of_built_ins = built_ins.iter().map(|name| (name, name.clone()));
        let chosen = tiles(
            ui,
            &of_built_ins.chain(of_files).collect::<Vec<_>>(),
            context,
        );
        ui.weak("Or drop a picture on the window.");
        chosen
    });
    if popup.is_some() || button.hovered() {
        context.drop_target = Some(path.into());
    }
    popup?.inner
}

/// Each is a name and its RON.
fn tiles(ui: &mut Ui, textures: &[(&String, String)], context: &EditContext) -> Option<String> {
    let mut chosen = None;
    let rows: Vec<_> = textures.chunks(COLUMNS).collect();
    let list = ScrollArea::vertical()
        .max_height(360.0)
        .min_scrolled_height(360.0);
    list.show_rows(ui, TILE.y + 18.0, rows.len(), |ui, range| {
        for row in &rows[range] {
            ui.horizontal(|ui| {
                for (name, ron) in *row {
                    let subject = subject_of(&value_of(ron), context);
                    let tile = context.thumbnails.tile(ui, TILE, name, subject);
                    if tile.on_hover_text(*name).clicked() {
                        chosen = Some(ron.clone());
                    }
                }
            });
        }
    });
    chosen
}
