//! The `//!` lines at the top of a shader. `docs/shaders.md` describes each key.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::Deserialize;

use super::{Formula, Param, ParamType};
use crate::{
    diagnostic::{Diagnostic, Source, Span},
    limits, syntax,
};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Header {
    pub doc: String,
    /// RON that shows the effect off in the reference.
    pub example: Option<String>,
    pub space: Space,
    /// The shader applies `fx.intensity`, so the runtime does not cross-fade by it.
    pub fades_itself: bool,
    /// Nonzero where the effect changes the picture even at intensity 0.
    pub runs_at_zero: Option<Formula>,
    /// Seconds after each beginning during which it does anything.
    pub lasts: Option<Formula>,
    /// How far it spreads its input.
    pub reach: Option<Formula>,
    /// The frame's new width and height, for effects that turn or resize it.
    pub bounds: Option<[Formula; 2]>,
    /// It draws nothing further than `reach` from its input.
    pub local: bool,
    /// On the whole view or an opaque file, `source` and the blurs repeat the frame's edge.
    pub extends_edge: bool,
    /// `fxrun apply` enlarges the file to hold the result.
    pub grows: bool,
    pub params: IndexMap<String, Param>,
    pub blurs: IndexMap<String, Blur>,
    pub distance: Option<Distance>,
    pub stages: IndexMap<String, Stage>,
}

/// The values that an effect works on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Space {
    /// The scene's own.
    #[default]
    Light,
    /// sRGB-encoded.
    Display,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Blur {
    pub sigma: Formula,
    pub sigma_y: Option<Formula>,
    /// A function of the shader's, from colour to colour, that the input goes through first.
    pub of: Option<String>,
    /// Nonzero to repeat the frame's edge; otherwise it is clear outside.
    pub repeat_edge: Option<Formula>,
    /// How much each wider octave weighs against the one before.
    pub scatter: Option<Formula>,
    /// A `stops` parameter: one blur for each entry.
    pub each: Option<String>,
    /// A narrow one may be made at half size, which suits a halo but not a picture.
    #[serde(default)]
    pub rough: bool,
}

/// A function of the shader's, from a point to four numbers, that is worked out into a picture.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stage {
    pub of: String,
    /// The logical pixels between its texels, where that is more than a pixel.
    pub spacing: Option<Formula>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edge {
    Clear,
    Repeat,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Distance {
    pub within: Formula,
    #[serde(default)]
    pub metric: Metric,
    /// Pixels with more alpha than this are inside.
    #[serde(default = "half_a_code")]
    pub threshold: f32,
}

fn half_a_code() -> f32 {
    0.002
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    #[default]
    Straight,
    /// Steps left, right, up and down.
    Steps,
}

impl Header {
    pub(super) fn parse(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        let toml = header_text(&source.text);
        let mut header: Self = toml::from_str(&toml).map_err(|error| {
            let span = Span::new(source, error.span().unwrap_or(0..0));
            Diagnostic::error(format!("in the header: {}", error.message())).at(&span)
        })?;
        if let Some((name, cause)) = header.first_mistake() {
            let start = toml.find(name).unwrap_or(0);
            let span = Span::new(source, start..start + name.len());
            return Err(Diagnostic::error(format!("in the header: `{name}` {cause}")).at(&span));
        }

        let mut slot = 0;
        for (name, param) in &mut header.params {
            param.slot = slot;
            slot += param.slots();
            if let Some(ron) = param.default_ron() {
                let label = format!("{} (the default of `{name}`)", source.path.display());
                param.default_value = Some(syntax::parse(&Source::new(label, ron))?);
            }
        }
        header.compile_formulas(source)?;
        Ok(header)
    }

    /// The name that is wrong, and why.
    fn first_mistake(&self) -> Option<(&str, String)> {
        let keywords = self.params.values().flat_map(|param| &param.values);
        let functions = self
            .stages
            .iter()
            .flat_map(|(name, stage)| [name, &stage.of]);
        let declared = self.params.keys().chain(self.blurs.keys());
        let mut names = declared.chain(keywords).chain(functions);
        if let Some(name) = names.find(|name| !is_identifier(name)) {
            return Some((
                name,
                "must be letters, digits and `_`, starting with a letter".into(),
            ));
        }
        if self.params.len() > limits::EFFECT_PARAMS {
            let limit = limits::EFFECT_PARAMS;
            return Some((
                "params",
                format!("has more than the limit of {limit} entries"),
            ));
        }
        for (name, param) in &self.params {
            if let Some(cause) = param.mistake() {
                return Some((name, cause.into()));
            }
        }
        for (name, blur) in &self.blurs {
            let Some(list) = &blur.each else { continue };
            let kind = self.params.get(list).map(|param| param.kind);
            if kind != Some(ParamType::Stops) {
                return Some((name, "has an `each` that names no `stops` parameter".into()));
            }
        }
        if self.textures(limits::EFFECT_STOPS) > limits::EFFECT_TEXTURES {
            let limit = limits::EFFECT_TEXTURES;
            return Some((
                "params",
                format!("with blurs and stages read more than the limit of {limit} textures"),
            ));
        }
        None
    }

    fn compile_formulas(&mut self, source: &Arc<Source>) -> Result<(), Diagnostic> {
        let mut formulas: Vec<&mut Formula> = Vec::new();
        for blur in self.blurs.values_mut() {
            formulas.push(&mut blur.sigma);
            formulas.extend(&mut blur.sigma_y);
            formulas.extend(&mut blur.repeat_edge);
            formulas.extend(&mut blur.scatter);
        }
        formulas.extend(
            self.stages
                .values_mut()
                .flat_map(|stage| &mut stage.spacing),
        );
        formulas.extend(&mut self.runs_at_zero);
        formulas.extend(&mut self.lasts);
        formulas.extend(&mut self.reach);
        formulas.extend(self.distance.as_mut().map(|distance| &mut distance.within));
        formulas.extend(self.bounds.iter_mut().flatten());
        for formula in formulas {
            let span = Span::new(source, formula.text.span());
            formula
                .compile(&self.params)
                .map_err(|error| error.at(&span))?;
        }
        Ok(())
    }

    /// The `vec4f`s that the parameters fill.
    pub fn slots(&self) -> usize {
        self.params.values().map(Param::slots).sum()
    }

    /// The blurred copies that it reads when its list has `stops` entries.
    fn blur_count(&self, stops: usize) -> usize {
        self.blurs
            .values()
            .map(|blur| if blur.each.is_some() { stops } else { 1 })
            .sum()
    }

    /// The blurred copies and the stages. Each has a slot that gives its size.
    pub fn scaled_pictures(&self, stops: usize) -> usize {
        self.blur_count(stops) + self.stages.len()
    }

    /// Every texture that it reads beside its input.
    pub fn textures(&self, stops: usize) -> usize {
        let pictures = self.params.values().filter(|param| param.is_texture());
        pictures.count() + self.scaled_pictures(stops) + usize::from(self.distance.is_some())
    }

    /// Whether its input must be a texture, for blurs, distances or stages to be made from.
    pub fn prepares(&self) -> bool {
        self.blurs_or_measures() || !self.stages.is_empty()
    }

    /// Whether anything is made of its input with one value for the whole picture.
    pub fn blurs_or_measures(&self) -> bool {
        !self.blurs.is_empty() || self.distance.is_some()
    }
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The header's TOML, with blanks for all else, so that its offsets are the file's.
fn header_text(text: &str) -> String {
    let leading = text
        .split_inclusive('\n')
        .take_while(|line| line.trim().is_empty() || line.trim_start().starts_with("//"));
    let blanked = |line: &str| match line.trim_start().starts_with("//!") {
        true => line.replacen("//!", "   ", 1),
        false => " ".repeat(line.len() - 1) + "\n",
    };
    leading.map(blanked).collect()
}
