//! Lays values out for tuning, from the same declarations as the schema.

use std::borrow::Cow;

use egui::{
    CollapsingHeader, Color32, Label, Response, RichText, Sense, Ui,
    collapsing_header::CollapsingState,
};

use super::{common::set, controls, curves, widgets};
use crate::{
    control::Command,
    diagnostic::Source,
    effect, reference,
    scene::{
        Effect, animation_records, path,
        record::{FieldInfo, RecordInfo, Rule, Type},
        shader_info,
    },
    syntax::{self, Kind, Value},
};

const LABEL_WIDTH: f32 = 118.0;
const LEAST_LABEL_WIDTH: f32 = 60.0;
/// A record of no more fields than this shows them all, written or not.
const SHORT_RECORD_FIELDS: usize = 12;
/// The tree of nodes has these.
const SHOWN_ELSEWHERE: [&str; 4] = ["name", "nodes", "children", "enabled"];

pub struct FieldForm<'a> {
    pub commands: &'a mut Vec<Command>,
    pub linear: bool,
    /// The selected node's effects, for the parameters of users' shaders.
    pub effects: &'a [Effect],
    /// The file's `params`, and what their paths begin with.
    pub params: Option<&'a Value>,
    pub prefix: &'a str,
}

fn joined(path: &str, part: impl std::fmt::Display) -> String {
    if path.is_empty() {
        part.to_string()
    } else {
        format!("{path}.{part}")
    }
}

/// A stand-in declaration for a value that has none, going by how it is written.
fn guessed(name: &str, value: &Value) -> FieldInfo {
    let kind = match &value.kind {
        Kind::Bool(_) => Type::Bool,
        Kind::Number(_) if !value.is_hex() => Type::Number,
        Kind::Tuple(None, items) if items.len() == 2 => Type::Vector,
        _ => Type::Color,
    };
    FieldInfo {
        name: name.into(),
        doc: "One of the scene's parameters.".into(),
        default: String::new(),
        rule: Rule::ANY,
        kind,
    }
}

impl FieldForm<'_> {
    /// What is written comes first; the rest waits under a fold.
    pub fn record(
        &mut self,
        ui: &mut Ui,
        path: &str,
        value: Option<&Value>,
        records: &[Cow<RecordInfo>],
    ) {
        let fields: Vec<&FieldInfo> = records
            .iter()
            .flat_map(|record| &record.fields)
            .filter(|field| !SHOWN_ELSEWHERE.contains(&field.name.as_str()))
            .collect();
        let written = |field: &FieldInfo| value.and_then(|value| value.get(&field.name));
        let comes_first = |field: &&FieldInfo| {
            let own = &records[0];
            let is_short = own.fields.len() <= SHORT_RECORD_FIELDS && own.name != "Scene";
            let is_own = own.field(&field.name).is_some();
            written(field).is_some() || (is_short && is_own) || field.name == "effects"
        };

        // Kept while the pointer is there, so that a field does not jump away as it is dragged.
        let id = ui.scope_id().with("first");
        let is_first: Vec<bool> = match ui.data(|data| data.get_temp::<Vec<bool>>(id)) {
            Some(kept) if kept.len() == fields.len() && ui.ui_contains_pointer() => kept,
            _ => fields.iter().map(comes_first).collect(),
        };
        ui.data_mut(|data| data.insert_temp(id, is_first.clone()));

        let mut show_part = |ui: &mut Ui, first_part: bool| {
            for (field, &is_first) in fields.iter().zip(&is_first) {
                if is_first == first_part {
                    self.field(ui, &joined(path, &field.name), written(field), field);
                }
            }
        };
        show_part(ui, true);
        if is_first.contains(&false) {
            let fold = CollapsingHeader::new(RichText::new("more").weak());
            fold.show_unindented(ui, |ui| show_part(ui, false));
        }
    }

    fn field(&mut self, ui: &mut Ui, path: &str, written: Option<&Value>, info: &FieldInfo) {
        let default = syntax::parse(&Source::new("default", &*info.default)).ok();
        let value = written
            .filter(|value| value.name() != Some("None"))
            .or(default.as_ref());
        // A value that comes from a parameter is tuned there, so that it stays one.
        let param = value.and_then(|value| parameter_behind(value, self.params?));
        ui.push_id(path, |ui| match param {
            Some((name, value)) => {
                let info = FieldInfo {
                    name: format!("{} ← {name}", info.name),
                    ..info.clone()
                };
                let path = format!("{}{name}", self.prefix);
                self.row(ui, &path, Some(value), true, &info);
            }
            None => self.row(ui, path, value, written.is_some(), info),
        });
    }

    /// A field's label and controls, and whatever it has below them.
    fn row(
        &mut self,
        ui: &mut Ui,
        path: &str,
        value: Option<&Value>,
        is_written: bool,
        info: &FieldInfo,
    ) {
        let as_text = ui.scope_id().with("as text");
        let is_text = ui.data(|data| data.get_temp(as_text)).unwrap_or(false);
        let row = ui.horizontal(|ui| {
            label(ui, info, is_written).context_menu(|ui| {
                let switch = if is_text {
                    "Edit with controls"
                } else {
                    "Edit as RON"
                };
                if ui.button(switch).clicked() {
                    ui.data_mut(|data| data.insert_temp(as_text, !is_text));
                }
                if is_written && ui.button("Back to the default").clicked() {
                    self.commands.push(Command::Remove { path: path.into() });
                }
            });
            if is_text {
                controls::as_text(ui, value)
            } else {
                controls::show(ui, value, info, self.linear)
            }
        });
        let below = match value {
            Some(value) if !is_text => self.below_row(ui, path, value, info),
            _ => None,
        };
        if let Some(ron) = row.inner.or(below) {
            self.commands.push(set(path, ron));
        }
    }

    /// A curve, a gradient, or the fields within. Returns the field's new RON if it changed whole.
    fn below_row(
        &mut self,
        ui: &mut Ui,
        path: &str,
        value: &Value,
        info: &FieldInfo,
    ) -> Option<String> {
        match &info.kind {
            Type::Stops(item) if matches!(**item, Type::Color) => {
                return curves::gradient(ui, value, self.linear)?;
            }
            Type::Stops(_) => return curves::curve(ui, value, info.rule, false)?,
            kind if kind.is_animatable() && matches!(value.name(), Some("Keys" | "Loop")) => {
                let keys = curves::curve(ui, value.items().first()?, info.rule, true)??;
                self.commands.push(set(&joined(path, 0), keys));
            }
            Type::List(item) if matches!(**item, Type::Effect) => self.effects(ui, path, value),
            Type::List(item) if !matches!(**item, Type::NodeName) => {
                ui.indent("items", |ui| self.items(ui, path, value, item, info));
            }
            Type::Map => {
                ui.indent("entries", |ui| self.entries(ui, path, value));
            }
            kind if matches!(value.kind, Kind::Record(..)) => {
                let records = records_for(kind, value.name());
                if !records.is_empty() {
                    ui.indent("fields", |ui| self.record(ui, path, Some(value), &records));
                }
            }
            _ => {}
        }
        None
    }

    fn items(&mut self, ui: &mut Ui, path: &str, list: &Value, kind: &Type, info: &FieldInfo) {
        for (index, item) in list.items().iter().enumerate() {
            let info = FieldInfo {
                name: index.to_string(),
                kind: kind.clone(),
                default: String::new(),
                ..info.clone()
            };
            self.field(ui, &joined(path, index), Some(item), &info);
        }
    }

    fn entries(&mut self, ui: &mut Ui, path: &str, map: &Value) {
        // A scene's parameter is addressed by its name alone.
        let within = if path == "params" { "" } else { path };
        for entry in map.fields() {
            let info = guessed(&entry.key, &entry.value);
            self.field(ui, &joined(within, &entry.key), Some(&entry.value), &info);
        }
    }

    fn effects(&mut self, ui: &mut Ui, path: &str, list: &Value) {
        for (index, (value, effect)) in list.items().iter().zip(self.effects).enumerate() {
            self.effect(ui, &joined(path, index), value, effect);
        }
        let kinds: Vec<_> = effect::built_in_kinds().collect();
        if let Some(kind) = widgets::choice(ui, "Add an effect", &kinds) {
            // It has a field that must be written.
            let ron = if kind == "Colorize" {
                reference::example(&kind)
            } else {
                kind
            };
            self.commands.push(Command::Add {
                target: path.into(),
                ron,
            });
        }
    }

    fn effect(&mut self, ui: &mut Ui, path: &str, value: &Value, effect: &Effect) {
        let fold =
            CollapsingState::load_with_default_open(ui.ctx(), ui.scope_id().with(path), true);
        let header = fold.show_header(ui, |ui| {
            let mut is_enabled = effect.life.enabled;
            let name = RichText::new(&*effect.name).strong();
            if ui.checkbox(&mut is_enabled, name).changed() {
                self.commands
                    .push(set(&joined(path, "enabled"), is_enabled));
            }
            if ui.small_button("Trigger").clicked() {
                self.commands.push(Command::Trigger {
                    path: path.into(),
                    at: None,
                });
            }
            if ui.small_button("Remove").clicked() {
                self.commands.push(Command::Remove { path: path.into() });
            }
        });

        // A user's parameters stand beside the common fields, as a built-in effect's do.
        let mut records = path::records_of(&Type::Effect, value.name());
        let mut flat = value.clone();
        if let (Some("Shader"), Kind::Record(_, fields)) = (value.name(), &mut flat.kind) {
            for map in ["values", "textures"]
                .into_iter()
                .filter_map(|key| value.get(key))
            {
                fields.extend_from_slice(map.fields());
            }
            records[0] = Cow::Owned(shader_info("Shader", &effect.material.shader));
        }
        header.body(|ui| {
            if !records.is_empty() {
                ui.push_id(path, |ui| self.record(ui, path, Some(&flat), &records));
            }
        });
    }
}

/// For `Param("name")`: the name and its value, unless that is another parameter.
fn parameter_behind<'a>(value: &'a Value, params: &'a Value) -> Option<(&'a str, &'a Value)> {
    if value.name() != Some("Param") {
        return None;
    }
    let name = value.items().first()?.text()?;
    let behind = params.get(name)?;
    (behind.name() != Some("Param")).then_some((name, behind))
}

/// The declarations of a record that is written as `name` where a `kind` is wanted.
fn records_for<'a>(kind: &'a Type, name: Option<&str>) -> Vec<Cow<'a, RecordInfo>> {
    let mut records = path::records_of(kind, name);
    if kind.is_animatable() {
        let animations = animation_records(kind).into_iter();
        records.extend(
            animations
                .filter(|record| Some(&*record.name) == name)
                .map(Cow::Owned),
        );
    }
    records
}

fn label(ui: &mut Ui, info: &FieldInfo, is_written: bool) -> Response {
    let color = Color32::from_gray(if is_written { 225 } else { 130 });
    let text = RichText::new(&info.name).color(color);
    let label = Label::new(text)
        .truncate()
        .show_tooltip_when_elided(false)
        .sense(Sense::click());
    let indent = ui.cursor().left() - ui.clip_rect().left();
    let width = (LABEL_WIDTH - indent / 2.0).max(LEAST_LABEL_WIDTH);
    let placed = ui.allocate_ui_with_layout(egui::vec2(width, 18.0), *ui.layout(), |ui| {
        ui.set_min_width(width);
        ui.add(label)
    });
    placed
        .inner
        .on_hover_text(format!("{}\n{}", info.name, reference::describe(info)))
}
