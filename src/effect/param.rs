//! One parameter that a shader's header declares.

use serde::Deserialize;
use toml::Spanned;

use crate::{limits, syntax::Value};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Param {
    #[serde(rename = "type")]
    pub kind: ParamType,
    default: Option<Spanned<toml::Value>>,
    pub min: Option<f32>,
    pub max: Option<f32>,
    /// A minimum that is itself refused.
    pub above: Option<f32>,
    /// Whole numbers must be `min` plus a multiple of this.
    pub step: Option<u32>,
    pub out_of_range: Correction,
    pub unit: Unit,
    /// A keyword's choices.
    pub values: Vec<String>,
    pub required: bool,
    /// The value is in cycles a second, and the shader also gets `NAME_cycles`.
    pub integrate: bool,
    /// A texture is tiled, and not clamped at its edges.
    pub repeat: bool,
    /// A material's texture is read from the smaller copy that suits each pixel.
    pub mipmaps: bool,
    pub doc: String,
    /// The default, as a scene would write it.
    #[serde(skip)]
    pub default_value: Option<Value>,
    /// Its first `vec4f` among the effect's parameters.
    #[serde(skip)]
    pub slot: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ParamType {
    #[default]
    Float,
    Int,
    Bool,
    Vec2,
    /// A place in the host's own coordinates, which the shader gets as a place in the frame.
    Point,
    Color,
    Keyword,
    /// A list of `(number, colour)`.
    Stops,
    Texture,
    Lut,
    /// A list of colours.
    Colors,
    /// The same from a file.
    Palette,
    /// Another node's picture.
    Node,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Correction {
    #[default]
    Refuse,
    Correct,
    Warn,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    #[default]
    None,
    /// Host-local pixels, which follow the host's scale and the camera's zoom.
    Lp,
    /// The same, along the host's x axis only.
    LpX,
    Px,
    Degrees,
    Seconds,
}

impl Param {
    /// The `vec4f`s that it fills. A list has one for its length, then two for each entry.
    pub fn slots(&self) -> usize {
        match self.kind {
            ParamType::Stops => 1 + 2 * limits::EFFECT_STOPS,
            ParamType::Texture | ParamType::Lut | ParamType::Node => 0,
            _ => 1,
        }
    }

    pub fn is_texture(&self) -> bool {
        matches!(
            self.kind,
            ParamType::Texture
                | ParamType::Lut
                | ParamType::Colors
                | ParamType::Palette
                | ParamType::Node
        )
    }

    /// The slots of a list's entry: its number's and its colour's.
    pub fn stop_slots(&self, entry: usize) -> (usize, usize) {
        let number = self.slot + 1 + 2 * entry;
        (number, number + 1)
    }

    /// What is wrong with its declaration, if anything is.
    pub(super) fn mistake(&self) -> Option<&'static str> {
        let min = self.min.or(self.above).unwrap_or(f32::MIN);
        let max = self.max.unwrap_or(f32::MAX);
        if min > max || !min.is_finite() || !max.is_finite() || self.step == Some(0) {
            return Some("has a range that no value fits");
        }
        if self.kind == ParamType::Keyword && self.values.is_empty() {
            return Some("is a keyword, so it needs `values`");
        }
        if (self.repeat || self.mipmaps) && self.kind != ParamType::Texture {
            return Some("is no texture, so it takes neither `repeat` nor `mipmaps`");
        }
        None
    }

    /// Its default as a scene would write it, if it has one.
    pub(super) fn default_ron(&self) -> Option<String> {
        let Some(written) = &self.default else {
            return self.default_of_type();
        };
        Some(match (written.get_ref(), self.kind) {
            (toml::Value::String(word), ParamType::Keyword) => word.clone(),
            (toml::Value::Array(items), ParamType::Stops | ParamType::Colors) => {
                format!("[{}]", ron_list(items))
            }
            (value, _) => ron(value),
        })
    }

    fn default_of_type(&self) -> Option<String> {
        match self.kind {
            ParamType::Float | ParamType::Int => {
                let lowest = self.min.or(self.above.map(|above| above + 1.0));
                Some(lowest.unwrap_or(0.0).to_string())
            }
            ParamType::Bool => Some("false".into()),
            ParamType::Vec2 => Some("(0, 0)".into()),
            ParamType::Color => Some("\"white\"".into()),
            ParamType::Keyword => self.values.first().cloned(),
            ParamType::Stops | ParamType::Colors => Some("[]".into()),
            ParamType::Point
            | ParamType::Texture
            | ParamType::Lut
            | ParamType::Palette
            | ParamType::Node => None,
        }
    }
}

fn ron(value: &toml::Value) -> String {
    match value {
        toml::Value::String(text) => format!("{text:?}"),
        toml::Value::Array(items) => format!("({})", ron_list(items)),
        other => other.to_string(),
    }
}

fn ron_list(items: &[toml::Value]) -> String {
    items.iter().map(ron).collect::<Vec<_>>().join(", ")
}
