//! Swatches beside the colours in a scene.

use glam::Vec4;
use serde_json::{Value, json};

use super::{document::Document, meaning::Meaning};
use crate::{
    diagnostic::Source,
    scene::{color_of, record::Type},
    syntax,
    value::color,
};

const CHANNELS: [&str; 4] = ["red", "green", "blue", "alpha"];

pub fn swatches(document: &Document) -> Vec<Value> {
    let meaning = Meaning::new(document);
    let outline = &meaning.outline;
    let linear = !outline.groups.get(1).is_some_and(|scene| scene.fields.contains(&("blending", "Srgb")));
    let words =
        outline.tokens.iter().filter(|token| ["\"", "0x"].iter().any(|start| document.text[token.range.clone()].starts_with(start)));
    let tuples = outline.groups.iter().filter(|group| group.bracket == b'(' && group.name.is_none() && group.range.len() < 200);
    let candidates = words.map(|token| (&token.range, token.slot)).chain(tuples.map(|group| (&group.range, group.within)));
    let swatch = |(range, slot): (&std::ops::Range<usize>, _)| {
        let text = &document.text[range.clone()];
        // A parameter has no declared type, so only what can be nothing else counts there.
        if !meaning.type_at(slot).map_or(text.starts_with("\"#"), |kind| matches!(kind, Type::Color)) {
            return None;
        }
        let light = color_of(&syntax::parse(&Source::new("", text)).ok()?, linear)?;
        let encoded =
            color::encode(light.truncate() / light.truncate().max_element().max(1.0)).extend(light.w).clamp(Vec4::ZERO, Vec4::ONE);
        let channels: serde_json::Map<_, _> =
            CHANNELS.iter().zip(encoded.to_array()).map(|(name, value)| (name.to_string(), json!(value))).collect();
        Some(json!({"range": document.range(range.clone()), "color": channels}))
    };
    candidates.filter_map(swatch).collect()
}

/// The text for a colour that the editor's picker chose.
pub fn presentation(picked: &Value) -> String {
    color::css(CHANNELS.map(|name| picked[name].as_f64().unwrap_or(1.0) as f32).into())
}
