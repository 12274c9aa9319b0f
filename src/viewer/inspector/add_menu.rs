//! The menu that adds a node: a preset, or a part of an example.

use egui::{
    Button, Key, Popup, PopupCloseBehavior, Response, RichText, ScrollArea, TextEdit, Ui, vec2,
};

use super::{common::matches_search, context::EditContext, thumbnails::Subject};
use crate::{
    authoring::{
        examples::{Part, parts},
        structure::Place,
    },
    control::Command,
    world::View,
};

const SIZE: egui::Vec2 = vec2(300.0, 540.0);
const ROW_HEIGHT: f32 = 20.0;

#[derive(Default)]
pub struct AddMenu {
    pub should_open: bool,
    search: String,
}

impl AddMenu {
    pub fn show(&mut self, button: &Response, context: &mut EditContext) {
        if std::mem::take(&mut self.should_open) {
            Popup::open_id(&button.ctx, Popup::default_response_id(button));
        }
        let popup = Popup::from_toggle_button_response(button)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let shown = popup.show(|ui| {
            if let Some(part) = self.choose(ui, context) {
                add(part, context);
                ui.close();
            }
        });
        if shown.is_none() {
            self.search.clear();
        }
    }

    fn choose(&mut self, ui: &mut Ui, context: &EditContext) -> Option<&'static Part> {
        let size = SIZE.min(ui.ctx().content_rect().size() * 0.85);
        ui.set_min_size(size);
        ui.set_max_size(size);
        ui.spacing_mut().item_spacing.y = 1.0;
        let field = TextEdit::singleline(&mut self.search)
            .hint_text("Search nodes and parts of the examples")
            .desired_width(f32::INFINITY);
        ui.add(field).request_focus();
        let found = search(&self.search);
        let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
        let mut chosen = found.first().copied().filter(|_| is_entered);
        let list = ScrollArea::vertical().auto_shrink(false);
        list.show_rows(ui, ROW_HEIGHT, found.len(), |ui, rows| {
            for &part in &found[rows] {
                if row(ui, part, context).clicked() {
                    chosen = Some(part);
                }
            }
        });
        chosen
    }
}

fn label_of(part: &Part) -> String {
    match part.example {
        "" => part.name().into(),
        example if part.is_whole => format!("all of {example}"),
        example => format!("{} of {example}", part.name()),
    }
}

/// Presets come first. The examples' single nodes are only found by a search.
fn search(words: &str) -> Vec<&'static Part> {
    let is_found = |part: &&Part| {
        let is_single_node = !part.example.is_empty() && !part.is_whole;
        let about = if is_single_node { "" } else { &part.about };
        let text = format!("{} {} {about}", label_of(part), part.kind());
        matches_search(text, words) && !(is_single_node && words.trim().is_empty())
    };
    let mut found: Vec<_> = parts().iter().filter(is_found).collect();
    found.sort_by_key(|part| {
        (
            !matches_search(label_of(part), words),
            !part.example.is_empty(),
        )
    });
    found
}

fn row(ui: &mut Ui, part: &Part, context: &EditContext) -> Response {
    let label = label_of(part);
    let button = Button::selectable(false, &label)
        .right_text(RichText::new(part.kind()).weak())
        .min_size(vec2(ui.available_width(), ROW_HEIGHT));
    ui.add(button).accessible_name(label).on_hover_ui(|ui| {
        if !part.example.is_empty() {
            let (_, rect) = ui.allocate_space(vec2(240.0, 135.0));
            let subject = Subject::Example(part.example);
            context.thumbnails.paint(ui, rect, subject);
        }
        ui.set_max_width(240.0);
        ui.label(&part.about);
    })
}

fn add(part: &Part, context: &mut EditContext) {
    let size = context.scene.size();
    let view = View::new(&context.player.world(size), size.as_uvec2(), 1.0);
    let Place { parent, before } = Place::beside(context.scene, context.selected());
    context.commands.push(Command::Paste {
        parent,
        ron: part.ron(size.y / view.world.focus_scale),
        before,
    });
}
