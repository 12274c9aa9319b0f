//! Where a scene's parameters are written, so that a slider can rewrite one.

use lsp_types::Range;
use serde::Serialize;

use crate::{
    language::OpenFile,
    syntax::{Kind, Value},
    value::color,
};

#[derive(Serialize)]
pub struct WrittenParameter {
    name: String,
    /// A vector has one for each component.
    parts: Vec<WrittenPart>,
}

#[derive(Serialize)]
struct WrittenPart {
    range: Range,
    #[serde(flatten)]
    value: PartValue,
}

#[derive(Serialize)]
#[serde(tag = "kind", content = "value", rename_all = "lowercase")]
enum PartValue {
    Number(f64),
    Switch(bool),
    /// sRGB-encoded, with straight alpha.
    Color([f32; 4]),
    /// Any other RON.
    Text(String),
}

pub fn parameters(document: &OpenFile) -> Vec<WrittenParameter> {
    let Some(params) = document.tree().get("params") else {
        return Vec::new();
    };
    let part = |value: &Value| WrittenPart {
        range: document.text.range(value.span.range.clone()),
        value: part_value(value),
    };
    let is_number = |item: &Value| matches!(item.kind, Kind::Number(_));
    let parts = |value: &Value| match &value.kind {
        Kind::Tuple(None, items) if items.iter().all(is_number) => items.iter().map(part).collect(),
        _ => vec![part(value)],
    };
    let fields = params.fields().iter();
    fields
        .map(|field| WrittenParameter {
            name: field.key.clone(),
            parts: parts(&field.value),
        })
        .collect()
}

fn part_value(value: &Value) -> PartValue {
    if let Some(css) = value.text().and_then(|text| color::parse(text).ok()) {
        return PartValue::Color(css.into());
    }
    match value.kind {
        Kind::Bool(is_on) => PartValue::Switch(is_on),
        Kind::Number(rgb) if value.is_hex() => {
            PartValue::Color(color::from_hex(rgb as u32).extend(1.0).into())
        }
        Kind::Number(number) => PartValue::Number(number),
        _ => PartValue::Text(value.span.text().into()),
    }
}
