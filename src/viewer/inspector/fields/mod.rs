//! The panel for the selected node: its name, its cues and its fields.

mod controls;
mod effects;
mod form;
mod menu;
mod subjects;
mod texture_picker;

use std::borrow::Cow;

use egui::{Align, Button, Layout, RichText, ScrollArea, TextEdit, Ui, vec2};
use rustc_hash::FxHashSet;

use self::{
    form::FieldForm,
    subjects::{Subject, fields_of, subjects},
};
use super::{common::matches_search, context::EditContext};
use crate::{
    authoring::{
        bars::clock_start,
        field::{joined, written_at},
    },
    control::Command,
    scene::{
        Node, Settings, path,
        record::{FieldInfo, Record, RecordInfo, Type},
    },
    syntax::Value,
};

#[derive(Default)]
pub struct FieldsPanel {
    search: String,
    /// The titles of the subjects that also show what is not written.
    unfolded: FxHashSet<String>,
}

impl FieldsPanel {
    pub fn show(&mut self, ui: &mut Ui, context: &mut EditContext) {
        let scene = context.scene;
        let id = context.selected();
        let address = context.selection.node.clone();
        let Some(value) = written_at(scene, &address) else {
            return;
        };
        let records = match id {
            Some(_) => path::records_of(&Type::Node, value.name()),
            None => vec![Cow::Borrowed(Settings::info())],
        };
        heading(ui, context);
        ui.horizontal(|ui| self.search_field(ui));
        let mut form = FieldForm {
            context,
            node: id,
            clock_start: id.map_or(0.0, |id| clock_start(scene, id)),
        };
        let list = ScrollArea::vertical().id_salt(&address).auto_shrink(false);
        list.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            if self.search.trim().is_empty() {
                for subject in subjects(&records) {
                    self.subject(ui, &mut form, &address, &value, &subject);
                }
            } else {
                self.search_results(ui, &mut form, &address, &value, &records);
            }
        });
    }

    fn search_field(&mut self, ui: &mut Ui) {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let clear = ui.add_enabled(!self.search.is_empty(), Button::new("×"));
            if clear.accessible_name("Clear the search").clicked() {
                self.search.clear();
            }
            let search = TextEdit::singleline(&mut self.search)
                .hint_text("Search the fields")
                .desired_width(f32::INFINITY);
            ui.add(search).accessible_name("Search the fields");
        });
    }

    fn subject(
        &mut self,
        ui: &mut Ui,
        form: &mut FieldForm,
        path: &str,
        node: &Value,
        subject: &Subject,
    ) {
        let is_in_view =
            |field: &FieldInfo| node.get(&field.name).is_some() || subject.always_shows(field);
        let others = subject
            .fields
            .iter()
            .filter(|field| !is_in_view(field))
            .count();
        let is_unfolded = self.unfolded.contains(subject.title);
        let hint = match others {
            0 => String::new(),
            _ if is_unfolded => "fewer ▴".into(),
            _ => format!("{others} more ▾"),
        };
        ui.add_space(3.0);
        let header = Button::new(RichText::new(subject.title).strong())
            .right_text(RichText::new(hint).color(egui::Color32::GRAY))
            .fill(egui::Color32::from_rgb(38, 39, 47))
            .min_size(vec2(ui.available_width(), 18.0));
        let header = ui
            .add(header)
            .accessible_name(format!("subject {}", subject.title));
        if header.clicked() && !self.unfolded.remove(subject.title) {
            self.unfolded.insert(subject.title.into());
        }
        for field in subject
            .fields
            .iter()
            .filter(|field| is_unfolded || is_in_view(field))
        {
            form.field(ui, &joined(path, &field.name), node.get(&field.name), field);
        }
    }

    /// Those whose names match, or if there are none, whose sentences do.
    fn search_results(
        &self,
        ui: &mut Ui,
        form: &mut FieldForm,
        path: &str,
        node: &Value,
        records: &[Cow<RecordInfo>],
    ) {
        let mut all = Vec::new();
        flatten("", Some(node), records, &mut all);
        let has_name = |info: &FieldInfo| matches_search(&info.name, &self.search);
        let is_any_named = all.iter().any(|(info, _)| has_name(info));
        all.retain(|(info, _)| {
            has_name(info) || (!is_any_named && matches_search(&info.doc, &self.search))
        });
        if all.is_empty() {
            ui.weak("No field has that in its name or its meaning.");
        }
        for (info, written) in all {
            form.field(ui, &joined(path, &info.name), written, &info);
        }
    }
}

/// Every field, with those of a record in the record's place. Each is named by its path from here.
fn flatten<'a>(
    path: &str,
    holder: Option<&'a Value>,
    records: &[Cow<RecordInfo>],
    all: &mut Vec<(FieldInfo, Option<&'a Value>)>,
) {
    for field in fields_of(records) {
        let name = joined(path, &field.name);
        let written = holder.and_then(|holder| holder.get(&field.name));
        let is_spelled_out =
            written.is_none_or(|own| own.text().is_none() && own.param_name().is_none());
        match &field.kind {
            Type::Record(inner) if is_spelled_out && inner.name != "Shader" => {
                flatten(&name, written, &[Cow::Borrowed(*inner)], all)
            }
            _ => all.push((
                FieldInfo {
                    name,
                    ..field.clone()
                },
                written,
            )),
        }
    }
}

fn heading(ui: &mut Ui, context: &mut EditContext) {
    let Some(id) = context.selected() else {
        ui.label(RichText::new("Scene").heading().strong());
        return;
    };
    let node = &context.scene.nodes[id];
    let path = || context.selection.node.clone();
    let cues = [
        ("Reset", Command::Reset { path: path() }),
        ("Stop", Command::Stop { path: path() }),
        ("Start", Command::Play { path: Some(path()) }),
        (
            "Trigger",
            Command::Trigger {
                path: path(),
                at: None,
            },
        ),
    ];
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for (label, command) in cues {
                if ui.small_button(label).clicked() {
                    context.commands.push(command);
                }
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let name = node.common.name.as_deref().unwrap_or(node.kind_name);
                ui.add(egui::Label::new(RichText::new(name).heading().strong()).truncate());
            });
        });
    });
}

pub fn takes_texture(node: &Node) -> bool {
    let records = path::records_of(&Type::Node, Some(node.kind_name));
    records
        .iter()
        .any(|record| record.field("texture").is_some())
}
