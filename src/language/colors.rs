//! Swatches beside the colours in a scene.

use glam::Vec4;
use lsp_types::{Color, ColorInformation, ColorPresentation, Range, TextEdit};

use super::{
    document::OpenFile,
    meaning::{CursorPlace, Due},
};
use crate::{
    scene::{color_of, record::Type},
    syntax::Value,
    value::color,
};

pub fn swatches(document: &OpenFile) -> Vec<ColorInformation> {
    let is_linear = document.tree().get("blending").and_then(Value::name) != Some("Srgb");
    let mut found = Vec::new();
    let mut waiting = vec![CursorPlace::root(document.tree())];
    while let Some(place) = waiting.pop() {
        match is_plain_color(&place)
            .then(|| color_of(place.value, is_linear))
            .flatten()
        {
            Some(light) => found.push(ColorInformation {
                range: document.text.range(place.value.span.range.clone()),
                color: shown(light),
            }),
            None => waiting.extend(place.children(document, |_| true).into_iter().rev()),
        }
    }
    found
}

fn is_plain_color(place: &CursorPlace) -> bool {
    match place.due {
        Due::Value(Type::Color) => place.value.name().is_none(),
        // A parameter has no declared type, so only what can be nothing else counts there.
        Due::Unknown => place.value.text().is_some_and(|text| text.starts_with('#')),
        _ => false,
    }
}

/// Light that is brighter than white keeps its hue.
fn shown(light: Vec4) -> Color {
    let rgb = light.truncate() / light.truncate().max_element().max(1.0);
    let [red, green, blue, alpha] = color::encode(rgb)
        .extend(light.w)
        .clamp(Vec4::ZERO, Vec4::ONE)
        .to_array();
    Color {
        red,
        green,
        blue,
        alpha,
    }
}

/// The text for a colour that the editor's picker chose.
pub fn presentation(picked: Color, range: Range) -> ColorPresentation {
    let css = color::css(Vec4::new(
        picked.red,
        picked.green,
        picked.blue,
        picked.alpha,
    ));
    ColorPresentation {
        label: css.clone(),
        text_edit: Some(TextEdit {
            range,
            new_text: css,
        }),
        additional_text_edits: None,
    }
}
