//! The controls on a field's own row. Each returns the field's new RON if the user changed it.

use egui::Ui;

use super::widgets::{self, number_of};
use crate::{
    scene::{
        EASINGS, animation_records,
        record::{FieldInfo, Type},
    },
    syntax::{Kind, Value},
};

pub fn as_text(ui: &mut Ui, value: Option<&Value>) -> Option<String> {
    widgets::ron(ui, &value.map(Value::to_string).unwrap_or_default())
}

/// A value that no control can show is shown as text.
pub fn show(
    ui: &mut Ui,
    value: Option<&Value>,
    info: &FieldInfo,
    is_linear: bool,
) -> Option<String> {
    let Some(value) = value else {
        return unwritten(ui, info);
    };
    match (&value.kind, info.kind.single()) {
        (_, Type::Color) if value.name().is_none() => match widgets::color(ui, value, is_linear) {
            Some(changed) => changed,
            None => as_text(ui, Some(value)),
        },
        (&Kind::Bool(mut flag), _) => {
            let is_changed = ui.checkbox(&mut flag, "").changed();
            is_changed.then(|| flag.to_string())
        }
        (Kind::Number(number), kind) if !matches!(kind, Type::Keyword(_)) => {
            widgets::slider(ui, *number, info.rule, matches!(kind, Type::Whole))
        }
        (Kind::Tuple(None, items), _) => match items.iter().map(number_of).collect() {
            Some(numbers) => tuple(ui, numbers, info),
            None => as_text(ui, Some(value)),
        },
        (Kind::Record(Some(name), _), Type::Keyword(names) | Type::File(names)) => {
            widgets::choice(ui, name, names)
        }
        (Kind::Record(Some(name), _), Type::Easing) => {
            widgets::choice(ui, name, &EASINGS.map(|(name, _)| name))
        }
        (Kind::Record(Some(name), _), Type::OneOf(records)) => {
            let names: Vec<_> = records.iter().map(|record| &record.name).collect();
            widgets::choice(ui, name, &names)
        }
        (Kind::Record(Some(name), _), kind) if is_animation(name, kind) => {
            ui.weak(name);
            None
        }
        (Kind::List(items), Type::Stops(_)) if items.is_empty() => {
            let is_clicked = ui.small_button("+").clicked();
            starting_point(info).filter(|_| is_clicked)
        }
        // A new layer needs none of its fields to be written.
        (Kind::List(items), Type::List(item)) if matches!(**item, Type::Record(record) if record.name == "Layer") =>
        {
            let is_clicked = ui.small_button("+").clicked();
            let written = items.iter().map(Value::to_string).chain(["()".into()]);
            is_clicked.then(|| format!("[{}]", written.collect::<Vec<_>>().join(", ")))
        }
        // These have their controls below the row.
        (Kind::List(_), Type::List(item)) if matches!(**item, Type::Effect) => None,
        (Kind::Record(..), Type::Record(_)) | (_, Type::Map) => None,
        _ => as_text(ui, Some(value)),
    }
}

fn is_animation(name: &str, kind: &Type) -> bool {
    animation_records(kind)
        .iter()
        .any(|record| record.name == name)
}

/// For a field that is not written and has no default.
fn unwritten(ui: &mut Ui, info: &FieldInfo) -> Option<String> {
    let Some(start) = starting_point(info) else {
        return as_text(ui, None);
    };
    let button = ui.small_button("+").on_hover_text("Write this field");
    button.clicked().then_some(start)
}

fn tuple(ui: &mut Ui, mut numbers: Vec<f64>, info: &FieldInfo) -> Option<String> {
    let mut dragged = None;
    for (index, &number) in numbers.iter().enumerate() {
        if let Some(new) = widgets::drag(ui, number, info.rule) {
            dragged = Some((index, new));
        }
    }
    let (index, new) = dragged?;
    numbers[index] = new;
    // One end of a range pushes the other along.
    if matches!(info.kind, Type::Range) {
        for lower in &mut numbers[..index] {
            *lower = lower.min(new);
        }
        for higher in &mut numbers[index + 1..] {
            *higher = higher.max(new);
        }
    }
    let written: Vec<_> = numbers.iter().map(f64::to_string).collect();
    Some(format!("({})", written.join(", ")))
}

/// What a field that has no default becomes when it is first written.
fn starting_point(info: &FieldInfo) -> Option<String> {
    Some(match info.kind.single() {
        Type::Bool => "true".into(),
        Type::Whole | Type::Constant | Type::Number | Type::Size | Type::Range => {
            10.0_f32.clamp(info.rule.min, info.rule.max).to_string()
        }
        Type::Vector => "(0, 0)".into(),
        Type::Color => "\"white\"".into(),
        Type::Keyword(names) | Type::File(names) => names.first()?.clone(),
        Type::Stops(item) if matches!(**item, Type::Color) => {
            "[(0, \"white\"), (1, \"#ffffff00\")]".into()
        }
        Type::Stops(_) => "[(0, 1), (1, 1)]".into(),
        Type::Record(record) if record.name != "Shader" => "()".into(),
        _ => return None,
    })
}
