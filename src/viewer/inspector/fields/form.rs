//! Lays values out for tuning, from the same declarations as the schema.

use std::borrow::Cow;

use egui::{Button, CollapsingHeader, Color32, Label, Popup, Response, RichText, Sense, Ui, vec2};

use super::{controls, menu::FieldMenu, subjects::fields_of};
use crate::{
    authoring::{
        field::{Field, joined},
        forms::Conversion,
        keys::KeyList,
        numbers::{Layout, value_of},
    },
    reference,
    scene::{
        NodeId, path,
        record::{FieldInfo, RecordInfo, Rule, Type},
    },
    syntax::{Kind, Value},
    viewer::inspector::{
        axis::Axis,
        common::{ACCENT, held_during_drag},
        context::EditContext,
        curves::{CurveEditor, MARGIN},
        gradient,
    },
};

const LABEL_WIDTH: f32 = 128.0;
const LEAST_LABEL_WIDTH: f32 = 60.0;
const ROW_HEIGHT: f32 = 18.0;
const ICON_WIDTH: f32 = 15.0;
const CURVE_HEIGHT: f32 = 72.0;
/// A record of no more fields than this shows them all, written or not.
const SHORT_RECORD_FIELDS: usize = 12;
/// A longer list is shown only as far as this.
const MOST_ITEMS: usize = 200;

pub struct FieldForm<'a, 'c> {
    pub context: &'a mut EditContext<'c>,
    /// `None` for the scene's own fields.
    pub node: Option<NodeId>,
    /// When the clock that these fields' keys follow begins.
    pub clock_start: f64,
}

/// A stand-in declaration for a value that has none, going by how it is written.
fn guessed(name: &str, value: &Value) -> FieldInfo {
    let mut plain = value;
    let keys = KeyList::read_timed(value);
    if let Some(inner) = keys
        .as_ref()
        .map(|list| &list.keys[0].value)
        .or(value.get("center"))
    {
        plain = inner;
    }
    let kind = match &plain.kind {
        Kind::Bool(_) => Type::Bool,
        Kind::Number(_) if !plain.is_hex() => Type::Number,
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

/// For an item or a component of a field.
fn part_of(whole: &FieldInfo, name: impl ToString, kind: &Type) -> FieldInfo {
    FieldInfo {
        name: name.to_string(),
        kind: kind.clone(),
        default: String::new(),
        ..whole.clone()
    }
}

impl FieldForm<'_, '_> {
    /// What is written comes first; the rest waits under a fold.
    pub fn record(&mut self, ui: &mut Ui, path: &str, value: &Value, records: &[Cow<RecordInfo>]) {
        let fields: Vec<_> = fields_of(records).collect();
        let comes_first = |field: &&FieldInfo| {
            let own = &records[0];
            let is_short = own.fields.len() <= SHORT_RECORD_FIELDS;
            value.get(&field.name).is_some() || (is_short && own.field(&field.name).is_some())
        };
        // A field must not jump away as it is dragged.
        let id = ui.scope_id().with(("first", value.name()));
        let is_first: Vec<_> = held_during_drag(ui, id, fields.iter().map(comes_first).collect());

        let mut show_part = |ui: &mut Ui, first_part: bool| {
            for (field, &is_first) in fields.iter().zip(&is_first) {
                if is_first == first_part {
                    self.field(
                        ui,
                        &joined(path, &field.name),
                        value.get(&field.name),
                        field,
                    );
                }
            }
        };
        show_part(ui, true);
        if is_first.contains(&false) {
            let fold = CollapsingHeader::new(RichText::new("more").weak());
            fold.show_unindented(ui, |ui| show_part(ui, false));
        }
    }

    /// A field's label and controls, and whatever it has below them.
    pub fn field(&mut self, ui: &mut Ui, path: &str, written: Option<&Value>, info: &FieldInfo) {
        let written = written.filter(|value| value.name() != Some("None"));
        let default =
            (written.is_none() && !info.default.is_empty()).then(|| value_of(&info.default));
        let value = written.or(default.as_ref());
        let field = value.map(|value| Field::new(self.context.scene, path, value));
        // The same id however many rows come before it, so that a drag goes on as the list changes.
        let scope = egui::UiBuilder::new().scope_id(ui.scope_id().with(path));
        ui.scope_builder(scope, |ui| {
            let as_text = ui.scope_id().with("as text");
            let mut is_text = ui.data(|data| data.get_temp(as_text)).unwrap_or(false);
            ui.horizontal(|ui| {
                let label = label(
                    ui,
                    info,
                    written.is_some(),
                    value.and_then(Value::param_name),
                );
                ui.spacing_mut().item_spacing.x = 3.0;
                self.key_button(ui, path, field.as_ref(), info);
                let button = icon(ui, "▾", Color32::GRAY).accessible_name(format!("menu {path}"));
                for popup in [
                    Popup::menu(&button),
                    Popup::context_menu(&label).id(label.id.with("menu")),
                ] {
                    popup.show(|ui| {
                        self.menu(ui, path, value, written.is_some(), info, &mut is_text)
                    });
                }
                ui.name_inputs(path, |ui| {
                    self.controls(ui, path, field.as_ref(), info, is_text)
                });
            });
            ui.data_mut(|data| data.insert_temp(as_text, is_text));
            if let Some(field) = field.filter(|_| !is_text) {
                self.below_row(ui, &field, info);
            }
        });
    }

    fn layout_of(&self, info: &FieldInfo) -> Layout {
        Layout::of(&info.kind, self.context.scene.is_linear())
    }

    fn time(&self) -> f64 {
        self.context.time_since(self.clock_start)
    }

    fn menu(
        &mut self,
        ui: &mut Ui,
        path: &str,
        value: Option<&Value>,
        is_written: bool,
        info: &FieldInfo,
        is_text: &mut bool,
    ) {
        let scene = self.context.scene;
        let conversion = value.map(|value| Conversion {
            scene,
            path,
            value,
            info,
            is_of_emitter: self
                .node
                .is_some_and(|id| scene.nodes[id].emitter().is_some()),
            time: self.time(),
        });
        let menu = FieldMenu {
            path,
            conversion,
            is_written,
        };
        menu.show(ui, is_text, self.context);
    }

    fn key_button(&mut self, ui: &mut Ui, path: &str, field: Option<&Field>, info: &FieldInfo) {
        // The scene's size is read once.
        let takes_keys = info.kind.is_animatable() && path != "size";
        let keys = field.and_then(|field| KeyList::read_timed(&field.value));
        let is_plain = |field: &&Field| keys.is_some() || field.value.name().is_none();
        let Some(field) = field.filter(|field| takes_keys && is_plain(field)) else {
            ui.add_space(ICON_WIDTH + ui.spacing().item_spacing.x);
            return;
        };
        let time = self.time();
        let (glyph, color, hint) = match &keys {
            Some(list) if list.index_at(list.time_within(time)).is_some() => {
                ("◆", ACCENT, "Remove this key")
            }
            Some(_) => ("◇", ACCENT, "Add a key at the playhead"),
            None => ("◇", Color32::GRAY, "Add a key at the playhead"),
        };
        let button = icon(ui, glyph, color).accessible_name(format!("key {path}"));
        if button.on_hover_text(hint).clicked() {
            let assignment = field.toggled_key(time, self.layout_of(info));
            self.context.pause_at(self.context.playhead);
            self.context.set_all(vec![assignment]);
            self.context.selection.track = Some(field.path.clone());
        }
    }

    fn controls(
        &mut self,
        ui: &mut Ui,
        path: &str,
        field: Option<&Field>,
        info: &FieldInfo,
        is_text: bool,
    ) {
        let Some(field) = field.filter(|_| !is_text) else {
            let ron = if is_text {
                controls::as_text(ui, field.map(|field| &field.value))
            } else {
                controls::unwritten(ui, path, info, self.context)
            };
            if let Some(ron) = ron {
                self.context
                    .set(field.map_or(path, |field| &field.path), ron);
            }
            return;
        };
        let shown = Field {
            value: field.value_at(self.time(), self.layout_of(info)),
            ..field.clone()
        };
        if let Some(ron) = controls::show(ui, &shown, info, self.context) {
            self.context.assign(field, self.clock_start, &ron);
        }
    }

    /// A curve, a gradient, or the fields within.
    fn below_row(&mut self, ui: &mut Ui, field: &Field, info: &FieldInfo) {
        let Field { path, value } = field;
        let follows_life = matches!(info.kind, Type::Stops(_)) || value.name() == Some("Life");
        match (&info.kind, &value.kind) {
            _ if follows_life => self.curve(ui, field, info),
            (Type::List(item), _) if matches!(**item, Type::Effect) => {
                self.effects(ui, path, value)
            }
            (Type::List(item) | Type::OneOrList(item), Kind::List(items)) => {
                let shown = items.iter().take(MOST_ITEMS).enumerate();
                self.parts(
                    ui,
                    field,
                    shown.map(|(index, _)| part_of(info, index, item)),
                );
            }
            (kind, Kind::Tuple(Some(name), _)) if matches!(&**name, "Random" | "Vary") => {
                self.parts(
                    ui,
                    field,
                    ["from", "to"].map(|name| part_of(info, name, kind)),
                );
            }
            (kind, Kind::Tuple(None, items))
                if kind.is_animatable() && items.iter().any(|own| own.number().is_none()) =>
            {
                let names = match kind {
                    Type::Range => &["min", "max"][..],
                    Type::Color => &["r", "g", "b", "a"],
                    _ => &["x", "y", "z"],
                };
                self.parts(
                    ui,
                    field,
                    names.iter().map(|name| part_of(info, name, &Type::Number)),
                );
            }
            (Type::Map, _) => {
                // A scene's parameter is addressed by its name alone.
                let within = if path == "params" { "" } else { path };
                ui.indent("entries", |ui| {
                    for entry in value.fields() {
                        let info = guessed(&entry.key, &entry.value);
                        self.field(ui, &joined(within, &entry.key), Some(&entry.value), &info);
                    }
                });
            }
            (kind, Kind::Record(..)) => {
                let records = path::records_or_animation_of(kind, value.name());
                if records.iter().any(|record| !record.fields.is_empty()) {
                    ui.indent("fields", |ui| self.record(ui, path, value, &records));
                }
            }
            _ => {}
        }
    }

    /// A row for each item of a list or a tuple.
    fn parts(&mut self, ui: &mut Ui, whole: &Field, infos: impl IntoIterator<Item = FieldInfo>) {
        if whole.value.items().is_empty() {
            return;
        }
        ui.indent("items", |ui| {
            for (index, (item, info)) in whole.value.items().iter().zip(infos).enumerate() {
                self.field(ui, &joined(&whole.path, index), Some(item), &info);
            }
        });
    }

    fn curve(&mut self, ui: &mut Ui, field: &Field, info: &FieldInfo) {
        let layout = self.layout_of(info);
        let Some(list) = KeyList::read(&field.value) else {
            return;
        };
        let edited = match (list.numbers(layout), layout) {
            (None, _) => {
                ui.name_inputs(&field.path, |ui| controls::as_text(ui, Some(&field.value)))
            }
            (Some(numbers), Layout::Color { is_linear }) => {
                gradient::show(ui, &field.path, &list, &numbers, is_linear)
            }
            (Some(_), _) => {
                let (_, rect) = ui.allocate_space(vec2(ui.available_width(), CURVE_HEIGHT));
                ui.painter()
                    .rect_filled(rect, 3.0, ui.visuals().extreme_bg_color);
                let editor = CurveEditor {
                    name: &field.path,
                    list: &list,
                    layout,
                    rule: info.rule,
                    axis: Axis::of_shares(rect.x_range().shrink(MARGIN)),
                    magnets: &[],
                };
                editor.show(ui, rect)
            }
        };
        if let Some(ron) = edited {
            self.context.set(&field.path, ron);
        }
    }
}

fn icon(ui: &mut Ui, glyph: &str, color: Color32) -> Response {
    let button = Button::new(RichText::new(glyph).color(color)).frame(false);
    ui.add_sized([ICON_WIDTH, ROW_HEIGHT], button)
}

/// `param` is the parameter that its value comes from.
fn label(ui: &mut Ui, info: &FieldInfo, is_written: bool, param: Option<&str>) -> Response {
    let (name, color) = match param {
        Some(param) => (
            format!("{} ← {param}", info.name),
            Color32::from_rgb(150, 200, 255),
        ),
        None if is_written => (info.name.clone(), Color32::from_gray(225)),
        None => (info.name.clone(), Color32::from_gray(140)),
    };
    let indent = ui.cursor().left() - ui.clip_rect().left();
    let width = (LABEL_WIDTH - indent).max(LEAST_LABEL_WIDTH);
    // Of a long path, the end says most.
    let shown = match name.rmatch_indices('.').nth(1) {
        Some((dot, _)) => &name[dot + 1..],
        None => &name,
    };
    let label = Label::new(RichText::new(shown).color(color))
        .truncate()
        .show_tooltip_when_elided(false)
        .sense(Sense::click());
    let placed = ui.allocate_ui_with_layout(vec2(width, ROW_HEIGHT), *ui.layout(), |ui| {
        ui.set_min_width(width);
        ui.add(label)
    });
    placed.inner.on_hover_ui(|ui| {
        ui.label(format!("{name}\n{}", reference::describe(info)));
    })
}
