//! What all the panels share.

use std::{fmt::Display, sync::Arc};

use egui::{Color32, FontData, FontFamily, Rect, Ui};

pub const ACCENT: Color32 = Color32::from_rgb(255, 176, 64);
pub const ERROR: Color32 = Color32::from_rgb(255, 110, 100);
/// For x, y and z, or red, green and blue; and then alpha.
pub const COMPONENT_COLORS: [Color32; 4] = [
    Color32::from_rgb(240, 96, 96),
    Color32::from_rgb(120, 210, 110),
    Color32::from_rgb(100, 160, 255),
    Color32::from_rgb(210, 210, 210),
];
/// All of a texture.
pub const WHOLE_TEXTURE: Rect = Rect::from_min_max(egui::pos2(0.0, 0.0), egui::pos2(1.0, 1.0));

pub fn new_context() -> egui::Context {
    let context = egui::Context::default();
    let mut fonts = egui::FontDefinitions::empty();
    for (family, name, bytes) in [
        (FontFamily::Proportional, "sans", dejavu::sans::regular()),
        (FontFamily::Monospace, "mono", dejavu::sans_mono::regular()),
    ] {
        fonts
            .font_data
            .insert(name.into(), Arc::new(FontData::from_static(bytes)));
        fonts.families.insert(family, vec![name.into()]);
    }
    context.set_fonts(fonts);
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        for font in style.text_styles.values_mut() {
            font.size -= 1.0;
        }
        style.visuals.panel_fill = Color32::from_rgb(24, 25, 30);
        style.visuals.window_fill = Color32::from_rgb(30, 31, 37);
        style.visuals.selection.bg_fill = Color32::from_rgb(122, 78, 22);
        style.visuals.selection.stroke.color = Color32::WHITE;
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(190);
        style.visuals.slider_trailing_fill = true;
        style.spacing.slider_width = 110.0;
        style.spacing.item_spacing.x = 6.0;
        // A floating bar would lie over the last key of a curve.
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.interaction.selectable_labels = false;
        // A control that slides into place is missed by a quick hand.
        style.animation_time = 0.0;
    });
    context
}

/// A value that stays as it was for as long as the pointer is down, such as the range of an axis.
pub fn held_during_drag<T: Clone + Send + Sync + 'static>(ui: &Ui, id: egui::Id, now: T) -> T {
    let is_dragging = ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
    let held = ui.data(|data| data.get_temp(id)).filter(|_| is_dragging);
    let value = held.unwrap_or(now);
    ui.data_mut(|data| data.insert_temp(id, value.clone()));
    value
}

/// Whether each word of a search is in the text, in any case.
pub fn matches_search(text: impl Display, search: &str) -> bool {
    let text = text.to_string().to_lowercase();
    let search = search.to_lowercase();
    search.split_whitespace().all(|word| text.contains(word))
}

/// The grey squares that stand for transparency.
pub fn paint_checkerboard(ui: &Ui, rect: Rect) {
    const SQUARE: f32 = 12.0;
    let id = egui::Id::unique("checkerboard");
    let texture = ui.data(|data| data.get_temp::<egui::TextureHandle>(id));
    let texture = texture.unwrap_or_else(|| {
        let image = egui::ColorImage::from_gray([2, 2], &[58, 78, 78, 58]);
        let options = egui::TextureOptions::NEAREST_REPEAT;
        let texture = ui.ctx().load_texture("checkerboard", image, options);
        ui.data_mut(|data| data.insert_temp(id, texture.clone()));
        texture
    });
    let repeats = Rect::from_min_size(egui::Pos2::ZERO, rect.size() / (2.0 * SQUARE));
    ui.painter()
        .image(texture.id(), rect, repeats, Color32::WHITE);
}
