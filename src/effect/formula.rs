//! The arithmetic in a header, such as `reach = "intensity * thickness + 1"`.

use exmex::{BinOp, Express, FlatEx, MakeOperators, Operator};
use glam::{Vec2, Vec4};
use indexmap::IndexMap;
use serde::Deserialize;
use smallvec::SmallVec;
use toml::Spanned;

use super::{Param, ParamType, wgsl};
use crate::diagnostic::Diagnostic;

const LONGEST: usize = 1000;

/// What a formula is worked out from. Lengths are in logical pixels.
#[derive(Clone, Copy, Default)]
pub struct Inputs<'a> {
    /// A slot for each parameter, as the shader gets them.
    pub params: &'a [Vec4],
    pub intensity: f32,
    pub bounds: Vec2,
    pub view: f32,
    /// Logical pixels for each host-local pixel.
    pub scale: Vec2,
    /// The number of the list entry in question, or the largest one.
    pub stop: f32,
}

#[derive(Clone, Copy, Debug)]
enum FormulaInput {
    Param {
        slot: usize,
        component: usize,
    },
    Stop,
    Intensity,
    Bounds(usize),
    View,
    /// The share of the y axis's scale.
    Scale(f32),
}

#[derive(Debug, Deserialize)]
#[serde(transparent)]
pub struct Formula {
    pub(super) text: Spanned<String>,
    #[serde(skip)]
    parsed: Option<(FlatEx<f32, Operators>, Vec<FormulaInput>)>,
}

impl Formula {
    pub(super) fn compile(&mut self, params: &IndexMap<String, Param>) -> Result<(), Diagnostic> {
        let mut known = IndexMap::from(
            [
                ("intensity", FormulaInput::Intensity),
                ("frame_x", FormulaInput::Bounds(0)),
                ("frame_y", FormulaInput::Bounds(1)),
                ("view", FormulaInput::View),
                ("scale", FormulaInput::Scale(0.5)),
                ("scale_x", FormulaInput::Scale(0.0)),
                ("scale_y", FormulaInput::Scale(1.0)),
            ]
            .map(|(name, variable)| (name.to_owned(), variable)),
        );
        for (name, param) in params {
            let component = |component| FormulaInput::Param {
                slot: param.slot,
                component,
            };
            match param.kind {
                ParamType::Vec2 | ParamType::Point => known.extend([
                    (format!("{name}_x"), component(0)),
                    (format!("{name}_y"), component(1)),
                ]),
                ParamType::Stops => known.extend([(name.clone(), FormulaInput::Stop)]),
                ParamType::Color => {}
                _ if param.is_texture() => {}
                _ => known.extend([(name.clone(), component(0))]),
            }
        }
        let text = self.text.get_ref();
        if text.len() > LONGEST {
            return Err(Diagnostic::error(format!(
                "a formula is over the limit of {LONGEST} characters"
            )));
        }
        let operators = Operators::make();
        let is_known = |name: &str| {
            known.contains_key(name) || operators.iter().any(|operator| operator.repr() == name)
        };
        if let Some(unknown) = wgsl::symbols(text)
            .into_iter()
            .find(|symbol| !is_known(symbol.name))
        {
            return Err(
                Diagnostic::error(format!("unknown name `{}` in a formula", unknown.name))
                    .suggest(unknown.name, known.keys()),
            );
        }
        // Braces keep a name such as `min_size` from being read as an operator.
        let braced = wgsl::rename(text, |name| {
            known.contains_key(name).then(|| format!("{{{name}}}"))
        });
        let bad = |cause: &str| Diagnostic::error(format!("cannot read this formula: {cause}"));
        let expression =
            FlatEx::<f32, Operators>::parse(&infix(&braced)).map_err(|error| bad(error.msg()))?;
        let variables: Option<_> = expression
            .var_names()
            .iter()
            .map(|name| known.get(name).copied())
            .collect();
        self.parsed = Some((
            expression,
            variables.ok_or_else(|| bad("it has an unknown name"))?,
        ));
        Ok(())
    }

    /// The value, or 0 where the arithmetic has none.
    pub fn value(&self, inputs: Inputs) -> f32 {
        let Some((expression, variables)) = &self.parsed else {
            return 0.0;
        };
        let value = |variable: &FormulaInput| match *variable {
            FormulaInput::Param { slot, component } => inputs.params[slot][component],
            FormulaInput::Stop => inputs.stop,
            FormulaInput::Intensity => inputs.intensity,
            FormulaInput::Bounds(axis) => inputs.bounds[axis],
            FormulaInput::View => inputs.view,
            FormulaInput::Scale(share) => {
                inputs.scale.x + (inputs.scale.y - inputs.scale.x) * share
            }
        };
        let values: SmallVec<[f32; 8]> = variables.iter().map(value).collect();
        expression
            .eval(&values)
            .ok()
            .filter(|value| value.is_finite())
            .unwrap_or(0.0)
    }
}

/// Writes `max(a, b)` as `((a) max (b))`. The parser's own rewriting gets nested calls wrong.
fn infix(mut text: &str) -> String {
    let mut written = String::new();
    let mut open = Vec::new();
    while let Some(first) = text.chars().next() {
        let call = ["min", "max", "kawase"].into_iter().find_map(|name| {
            Some((
                name,
                text.strip_prefix(name)?.trim_start().strip_prefix('(')?,
            ))
        });
        text = call.map_or(&text[first.len_utf8()..], |(_, rest)| rest);
        match (call, first, open.last()) {
            (Some(_), ..) | (_, '(', _) => {
                written += if call.is_some() { "((" } else { "(" };
                open.push(call.map(|(name, _)| name));
            }
            (_, ')', _) => {
                written += if open.pop().flatten().is_some() {
                    "))"
                } else {
                    ")"
                }
            }
            (_, ',', Some(Some(name))) => written += &format!(") {name} ("),
            _ => written.push(first),
        }
    }
    written
}

#[derive(Clone, Debug)]
struct Operators;

impl MakeOperators<f32> for Operators {
    fn make<'a>() -> Vec<Operator<'a, f32>> {
        let binary = |apply: fn(f32, f32) -> f32, prio| BinOp {
            apply,
            prio,
            is_commutative: false,
        };
        vec![
            Operator::make_bin_unary("+", binary(|a, b| a + b, 1), |a| a),
            Operator::make_bin_unary("-", binary(|a, b| a - b, 1), |a| -a),
            Operator::make_bin("*", binary(|a, b| a * b, 2)),
            Operator::make_bin("/", binary(|a, b| a / b, 2)),
            Operator::make_bin("^", binary(f32::powf, 3)),
            Operator::make_bin("min", binary(f32::min, 0)),
            Operator::make_bin("max", binary(f32::max, 0)),
            Operator::make_bin("kawase", binary(kawase_sigma, 0)),
            Operator::make_unary("abs", f32::abs),
            Operator::make_unary("sqrt", f32::sqrt),
            Operator::make_unary("ceil", f32::ceil),
            Operator::make_unary("floor", f32::floor),
            Operator::make_unary("sin", |degrees| degrees.to_radians().sin()),
            Operator::make_unary("cos", |degrees| degrees.to_radians().cos()),
            Operator::make_unary("sign", |a| if a == 0.0 { 0.0 } else { a.signum() }),
        ]
    }
}

/// The width of the Gaussian that stands for `passes` passes of a Kawase blur: the root of the
/// summed squares of its offsets, `blur·(1 − i/passes) + ½`.
fn kawase_sigma(blur: f32, passes: f32) -> f32 {
    let n = if blur == 0.0 { 1.0 } else { passes };
    (blur * blur * (n + 1.0) * (2.0 * n + 1.0) / (6.0 * n) + blur * (n + 1.0) / 2.0 + n / 4.0)
        .sqrt()
}
