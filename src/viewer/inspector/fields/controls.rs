//! The controls on a field's own row. Each returns the field's new RON if the user changed it.

use egui::Ui;

use super::texture_picker::{self, built_in_names};
use crate::{
    authoring::{
        field::{Field, prefix_of},
        numbers::numbers_ron,
    },
    scene::{
        EASINGS,
        path::include_prefix,
        record::{FieldInfo, RecordInfo, Type},
    },
    syntax::{Kind, Value},
    viewer::inspector::{context::EditContext, widgets},
};

pub fn as_text(ui: &mut Ui, value: Option<&Value>) -> Option<String> {
    widgets::text(ui, &value.map(Value::to_string).unwrap_or_default())
}

/// A value that no control can show is shown as text.
pub fn show(
    ui: &mut Ui,
    field: &Field,
    info: &FieldInfo,
    context: &mut EditContext,
) -> Option<String> {
    let Field { path, value } = field;
    let is_list = matches!(value.kind, Kind::List(_));
    if let Some(names) = built_in_names(&info.kind).filter(|_| !is_list) {
        return texture_picker::show(ui, path, Some(value), names, context);
    }
    match (&value.kind, info.kind.single()) {
        (Kind::Record(Some(name), _) | Kind::Tuple(Some(name), _), kind)
            if kind.is_animatable() =>
        {
            ui.weak(name);
            None
        }
        (Kind::Tuple(None, items), kind)
            if kind.is_animatable() && items.iter().any(|own| own.number().is_none()) =>
        {
            None
        }
        (_, Type::Color) => match widgets::color(ui, value, context.scene.is_linear()) {
            Some(changed) => changed,
            None => as_text(ui, Some(value)),
        },
        (&Kind::Bool(mut flag), _) => {
            let is_changed = ui.checkbox(&mut flag, "").accessible_name(path).changed();
            is_changed.then(|| flag.to_string())
        }
        // One is as good as the next, so it has no order to slide along.
        (Kind::Number(_), _) if path == "seed" => as_text(ui, Some(value)),
        (Kind::Number(number), kind) if !matches!(kind, Type::Keyword(_)) => {
            widgets::slider(ui, *number, info.rule, matches!(kind, Type::Whole))
        }
        (Kind::Tuple(None, items), _) => match items.iter().map(Value::number).collect() {
            Some(numbers) => tuple(ui, numbers, info),
            None => as_text(ui, Some(value)),
        },
        (Kind::Text(name), Type::NodeName) => {
            widgets::choice(ui, name, &node_names(path, context)).map(|name| format!("{name:?}"))
        }
        (Kind::Text(text), Type::Text) if !text.contains('\n') => {
            widgets::text(ui, text).map(|text| format!("{text:?}"))
        }
        (Kind::Record(Some(name), _), Type::Keyword(names) | Type::File(names)) => {
            widgets::choice(ui, name, names)
        }
        (Kind::Record(Some(name), _), Type::Easing) => {
            widgets::choice(ui, name, &EASINGS.map(|(name, _)| name))
        }
        (Kind::Record(Some(name), _), Type::OneOf(records)) => {
            let names: Vec<_> = records.iter().map(|record| &record.name).collect();
            let chosen = widgets::choice(ui, name, &names)?;
            let record = records.iter().find(|record| record.name == chosen)?;
            Some(chosen + &required_fields(record, path, context)?)
        }
        (Kind::List(items), Type::Stops(_)) if items.is_empty() => {
            unwritten(ui, path, info, context)
        }
        (Kind::List(items), _) if matches!(info.kind, Type::List(_)) => {
            add_item(ui, field, items.last(), info, context);
            None
        }
        // These have their controls below the row.
        (Kind::List(_), _) | (Kind::Record(..), Type::Record(_)) | (_, Type::Map) => None,
        _ => as_text(ui, Some(value)),
    }
}

/// For a field that is not written and has no default.
pub fn unwritten(
    ui: &mut Ui,
    path: &str,
    info: &FieldInfo,
    context: &mut EditContext,
) -> Option<String> {
    if let Some(names) = built_in_names(&info.kind) {
        return texture_picker::show(ui, path, None, names, context);
    }
    let Some(start) = starting_point(&info.kind, info, path, context) else {
        return as_text(ui, None);
    };
    let button = ui.small_button("+").accessible_name(path);
    button
        .on_hover_text("Write this field")
        .clicked()
        .then_some(start)
}

fn add_item(
    ui: &mut Ui,
    list: &Field,
    last: Option<&Value>,
    info: &FieldInfo,
    context: &mut EditContext,
) {
    let Type::List(kind) = &info.kind else { return };
    let new = match (&**kind, last) {
        (Type::Vector | Type::Color, Some(last)) => Some(last.to_string()),
        _ => starting_point(kind, info, &list.path, context),
    };
    let Some(new) = new else { return };
    let button = ui.small_button("+").accessible_name(&list.path);
    if button.on_hover_text("Add one").clicked() {
        let written = list.value.items().iter().map(Value::to_string).chain([new]);
        let written: Vec<_> = written.collect();
        context.set(&list.path, format!("[{}]", written.join(", ")));
    }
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
    Some(numbers_ron(&numbers))
}

/// The other nodes that the field at `path` could name, with emitters first where it wants one.
fn node_names<'a>(path: &str, context: &EditContext<'a>) -> Vec<&'a str> {
    let selected = context.selected();
    let nodes = context.scene.nodes.iter().enumerate();
    let others = nodes.filter(|(id, node)| {
        Some(*id) != selected && include_prefix(&node.path) == prefix_of(path)
    });
    let mut others: Vec<_> = others.map(|(_, node)| node).collect();
    let wants_emitter = path.contains("emitter") || path.contains("targets");
    others.sort_by_key(|node| node.emitter().is_some() != wants_emitter);
    let names = others
        .into_iter()
        .filter_map(|node| node.common.name.as_deref());
    names.collect()
}

/// In their parentheses. `None` if one is to name a node, and there is no other.
fn required_fields(record: &RecordInfo, path: &str, context: &EditContext) -> Option<String> {
    let mut fields = Vec::new();
    for field in &record.fields {
        if matches!(field.kind, Type::NodeName) {
            fields.push(format!(
                "{}: {:?}",
                field.name,
                node_names(path, context).first()?
            ));
        }
    }
    Some(format!("({})", fields.join(", ")))
}

/// What a value of this kind is when it is first written.
fn starting_point(
    kind: &Type,
    info: &FieldInfo,
    path: &str,
    context: &EditContext,
) -> Option<String> {
    Some(match kind.single() {
        Type::Bool => "true".into(),
        Type::Whole | Type::Constant | Type::Number | Type::Size | Type::Range => {
            let usual: f32 = if info.name.ends_with("fov") {
                45.0
            } else {
                10.0
            };
            usual.clamp(info.rule.min, info.rule.max).to_string()
        }
        Type::Vector => "(0, 0)".into(),
        Type::Color => "\"white\"".into(),
        Type::Keyword(names) | Type::File(names) => names.first()?.clone(),
        Type::NodeName => format!("{:?}", node_names(path, context).first()?),
        Type::Stops(item) if matches!(**item, Type::Color) => {
            "[(0, \"white\"), (1, \"#ffffff00\")]".into()
        }
        Type::Stops(_) => "[(0, 1), (1, 1)]".into(),
        Type::Record(record) if record.name != "Shader" => required_fields(record, path, context)?,
        _ => return None,
    })
}
