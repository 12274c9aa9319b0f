//! Lays values out for tuning, from the same declarations as the schema.

use std::borrow::Cow;

use egui::{CollapsingHeader, Color32, Label, RichText, Sense, Ui};

use super::{
    curves, set,
    widgets::{self, number_of},
};
use crate::{
    control::Command,
    diagnostic::Source,
    effect,
    scene::{
        Effect, animation_records, path,
        record::{FieldInfo, RecordInfo, Rule, Type},
        shader_info,
    },
    syntax::{self, Kind, Value},
};

const LABEL_WIDTH: f32 = 118.0;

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
        Kind::Number(_) if !value.span.text().starts_with("0x") => Type::Number,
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
        let all = records
            .iter()
            .flat_map(|record| &record.fields)
            .filter(|field| {
                !["name", "nodes", "children", "enabled"].contains(&field.name.as_str())
            });
        let given = |field: &FieldInfo| value.and_then(|value| value.get(&field.name));
        // Kept as it was when first shown, so that a field does not jump away while it is dragged.
        let id = ui.scope_id().with("first");
        let is_short = |field: &FieldInfo| {
            records[0].fields.len() <= 12
                && records[0].field(&field.name).is_some()
                && records[0].name != "Scene"
        };
        let fresh = || {
            all.clone()
                .map(|field| given(field).is_some() || is_short(field) || field.name == "effects")
                .collect::<Vec<_>>()
        };
        let is_first = ui
            .data(|data| data.get_temp::<Vec<bool>>(id))
            .filter(|kept| kept.len() == all.clone().count() && ui.ui_contains_pointer())
            .unwrap_or_else(fresh);
        ui.data_mut(|data| data.insert_temp(id, is_first.clone()));
        let mut show = |ui: &mut Ui, wanted: bool| {
            all.clone()
                .zip(&is_first)
                .filter(|(_, is_first)| **is_first == wanted)
                .for_each(|(field, _)| {
                    self.field(ui, &joined(path, &field.name), given(field), field)
                });
        };
        show(ui, true);
        if is_first.contains(&false) {
            CollapsingHeader::new(RichText::new("more").weak())
                .show_unindented(ui, |ui| show(ui, false));
        }
    }

    fn field(&mut self, ui: &mut Ui, path: &str, given: Option<&Value>, info: &FieldInfo) {
        ui.push_id(path, |ui| {
            let default = syntax::parse(&Source::new("default", &*info.default)).ok();
            let value = given
                .filter(|value| value.name() != Some("None"))
                .or(default.as_ref());
            // A value that comes from a parameter is tuned there, so that it stays one.
            let param = value
                .filter(|value| value.name() == Some("Param"))
                .and_then(|value| value.items().first()?.text());
            match param.and_then(|name| {
                Some((
                    name,
                    self.params?
                        .get(name)
                        .filter(|value| value.name() != Some("Param"))?,
                ))
            }) {
                Some((name, value)) => self.value(
                    ui,
                    &format!("{}{name}", self.prefix),
                    Some(value),
                    true,
                    &FieldInfo {
                        name: format!("{} ← {name}", info.name),
                        ..info.clone()
                    },
                ),
                None => self.value(ui, path, value, given.is_some(), info),
            }
        });
    }

    fn value(
        &mut self,
        ui: &mut Ui,
        path: &str,
        value: Option<&Value>,
        is_written: bool,
        info: &FieldInfo,
    ) {
        let as_text = ui.scope_id().with("as text");
        let is_text = ui.data(|data| data.get_temp(as_text)).unwrap_or(false);
        let name = value.and_then(Value::name);
        let mut changed = None;
        ui.horizontal(|ui| {
            let text = RichText::new(&info.name).color(if is_written {
                Color32::from_gray(225)
            } else {
                Color32::from_gray(130)
            });
            let width =
                (LABEL_WIDTH - (ui.cursor().left() - ui.clip_rect().left()) / 2.0).max(60.0);
            let label = ui.allocate_ui_with_layout(egui::vec2(width, 18.0), *ui.layout(), |ui| {
                ui.set_min_width(width);
                ui.add(
                    Label::new(text)
                        .truncate()
                        .show_tooltip_when_elided(false)
                        .sense(Sense::click()),
                )
            });
            label
                .inner
                .on_hover_text(format!(
                    "{}\n{}",
                    info.name,
                    crate::reference::describe(info)
                ))
                .context_menu(|ui| {
                    if ui
                        .button(if is_text {
                            "Edit with controls"
                        } else {
                            "Edit as RON"
                        })
                        .clicked()
                    {
                        ui.data_mut(|data| data.insert_temp(as_text, !is_text));
                    }
                    self.commands.extend(
                        (is_written && ui.button("Back to the default").clicked())
                            .then(|| Command::Remove { path: path.into() }),
                    );
                });
            let plain = value
                .filter(|_| !is_text)
                .and_then(|value| self.controls(ui, value, info));
            changed = match (plain, value, starting_point(&info.kind)) {
                (Some(changed), ..) => changed,
                (None, None, Some(start)) if !is_text => ui
                    .small_button("+")
                    .on_hover_text("Write this field")
                    .clicked()
                    .then_some(start),
                _ => widgets::ron(ui, &value.map(Value::to_string).unwrap_or_default()),
            };
        });
        match (value.filter(|_| !is_text), &info.kind) {
            (Some(list), Type::Stops(item)) if matches!(**item, Type::Color) => {
                changed = changed.or(curves::gradient(ui, list, self.linear).flatten())
            }
            (Some(list), Type::Stops(_)) => {
                changed = changed.or(curves::curve(ui, list, info.rule, false).flatten())
            }
            (Some(keys), kind) if kind.is_animatable() && matches!(name, Some("Keys" | "Loop")) => {
                let edited = keys
                    .items()
                    .first()
                    .and_then(|list| curves::curve(ui, list, info.rule, true))
                    .flatten();
                self.commands
                    .extend(edited.map(|list| set(&joined(path, 0), list)));
            }
            (Some(list), Type::List(item)) if matches!(**item, Type::Effect) => {
                self.effects(ui, path, list)
            }
            (Some(list), Type::List(item)) if !matches!(**item, Type::NodeName) => {
                drop(ui.indent("items", |ui| {
                    for (index, value) in list.items().iter().enumerate() {
                        self.field(
                            ui,
                            &joined(path, index),
                            Some(value),
                            &FieldInfo {
                                name: index.to_string(),
                                kind: (**item).clone(),
                                default: String::new(),
                                ..info.clone()
                            },
                        );
                    }
                }))
            }
            (Some(map), Type::Map) => drop(ui.indent("entries", |ui| {
                let within = if path == "params" { "" } else { path };
                map.fields().iter().for_each(|field| {
                    self.field(
                        ui,
                        &joined(within, &field.key),
                        Some(&field.value),
                        &guessed(&field.key, &field.value),
                    )
                });
            })),
            (
                Some(
                    value @ Value {
                        kind: Kind::Record(..),
                        ..
                    },
                ),
                kind,
            ) => {
                let waves = animation_records(kind)
                    .into_iter()
                    .filter(|record| kind.is_animatable() && Some(&*record.name) == name)
                    .map(Cow::Owned);
                let records: Vec<_> = path::records_of(kind, name)
                    .into_iter()
                    .chain(waves)
                    .collect();
                records.first().map(|_| {
                    ui.indent("fields", |ui| self.record(ui, path, Some(value), &records))
                });
            }
            _ => {}
        }
        self.commands.extend(changed.map(|ron| set(path, ron)));
    }

    /// The controls on a field's own row; `None` if its value is not one that they can show.
    fn controls(&self, ui: &mut Ui, value: &Value, info: &FieldInfo) -> Option<Option<String>> {
        let animations = animation_records(&info.kind);
        Some(match (&value.kind, &info.kind) {
            (_, Type::Color) if value.name().is_none() => widgets::color(ui, value, self.linear)?,
            (Kind::Bool(flag), _) => ui
                .checkbox(&mut flag.clone(), "")
                .changed()
                .then(|| (!flag).to_string()),
            (Kind::Number(number), kind) if !matches!(kind, Type::Keyword(_)) => {
                widgets::slider(ui, *number, info.rule, matches!(kind, Type::Whole))
            }
            (Kind::Tuple(None, items), _) => {
                let mut numbers: Vec<_> = items.iter().map(number_of).collect::<Option<_>>()?;
                let (index, number) = match numbers
                    .iter()
                    .enumerate()
                    .filter_map(|(index, &number)| {
                        Some((index, widgets::drag(ui, number, info.rule)?))
                    })
                    .last()
                {
                    Some(dragged) => dragged,
                    None => return Some(None),
                };
                // One end of a range pushes the other along.
                let is_range = matches!(info.kind, Type::Range);
                numbers.iter_mut().enumerate().for_each(|(at, old)| {
                    *old = if at == index || (is_range && (at > index) == (*old < number)) {
                        number
                    } else {
                        *old
                    }
                });
                Some(format!(
                    "({})",
                    numbers
                        .iter()
                        .map(f64::to_string)
                        .collect::<Vec<_>>()
                        .join(", ")
                ))
            }
            (Kind::Record(Some(name), _), Type::Keyword(names) | Type::File(names)) => {
                widgets::choice(ui, name, names)
            }
            (Kind::Record(Some(name), _), Type::OneOf(records)) => widgets::choice(
                ui,
                name,
                &records
                    .iter()
                    .map(|record| &record.name)
                    .collect::<Vec<_>>(),
            ),
            (Kind::Record(Some(name), _), _)
                if animations.iter().any(|record| record.name == *name) =>
            {
                (ui.weak(name), None).1
            }
            (Kind::List(items), Type::Stops(_)) if items.is_empty() => ui
                .small_button("+")
                .clicked()
                .then(|| starting_point(&info.kind))
                .flatten(),
            (Kind::List(_), Type::List(item)) if matches!(**item, Type::Effect) => None,
            (Kind::Record(..), Type::Record(_)) | (_, Type::Map) => None,
            _ => return None,
        })
    }

    fn effects(&mut self, ui: &mut Ui, path: &str, list: &Value) {
        for (index, (value, effect)) in list.items().iter().zip(self.effects).enumerate() {
            let path = joined(path, index);
            let mut is_enabled = effect.life.enabled;
            let mut records = path::records_of(&Type::Effect, value.name());
            let header = egui::collapsing_header::CollapsingState::load_with_default_open(
                ui.ctx(),
                ui.scope_id().with(&path),
                true,
            )
            .show_header(ui, |ui| {
                self.commands.extend(
                    ui.checkbox(&mut is_enabled, RichText::new(&*effect.name).strong())
                        .changed()
                        .then(|| set(&joined(&path, "enabled"), is_enabled)),
                );
                self.commands
                    .extend(
                        ui.small_button("Trigger")
                            .clicked()
                            .then(|| Command::Trigger {
                                path: path.clone(),
                                at: None,
                            }),
                    );
                self.commands.extend(
                    ui.small_button("Remove")
                        .clicked()
                        .then(|| Command::Remove { path: path.clone() }),
                );
            });
            // A user's parameters stand beside the common fields, as a built-in effect's do.
            let mut flat = value.clone();
            if let (Some("Shader"), Kind::Record(_, fields)) = (value.name(), &mut flat.kind) {
                fields.extend(
                    ["values", "textures"]
                        .iter()
                        .filter_map(|key| value.get(key))
                        .flat_map(|map| map.fields().to_vec()),
                );
                records[0] = Cow::Owned(shader_info("Shader", &effect.material.shader));
            }
            header.body(|ui| {
                records
                    .first()
                    .map(|_| ui.push_id(&path, |ui| self.record(ui, &path, Some(&flat), &records)))
            });
        }
        let kinds: Vec<_> = effect::built_in_kinds().collect();
        let added = widgets::choice(ui, "Add an effect", &kinds).map(|kind| {
            if kind == "Colorize" {
                crate::reference::example(&kind)
            } else {
                kind
            }
        });
        self.commands.extend(added.map(|ron| Command::Add {
            target: path.into(),
            ron,
        }));
    }
}

/// What a field that has no default becomes when it is first written.
fn starting_point(kind: &Type) -> Option<String> {
    Some(match kind {
        Type::Bool => "true".into(),
        Type::Whole | Type::Constant | Type::Number | Type::Size | Type::Range => "10".into(),
        Type::Vector => "(0, 0)".into(),
        Type::Color => "\"white\"".into(),
        Type::Keyword(names) => names.first()?.clone(),
        Type::Stops(item) if matches!(**item, Type::Color) => {
            "[(0, \"white\"), (1, \"#ffffff00\")]".into()
        }
        Type::Stops(_) => "[(0, 1), (1, 1)]".into(),
        Type::Record(record) if record.name != "Shader" => "()".into(),
        _ => return None,
    })
}
