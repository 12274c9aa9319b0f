//! Plain values as lists of numbers, and back as RON that a person would write.

use glam::Vec4;

use crate::{
    Source,
    scene::{
        color_of,
        record::{Rule, Type},
    },
    syntax::{self, Kind, Value},
    value::color,
};

/// For RON that this program has written itself.
pub fn value_of(ron: &str) -> Value {
    syntax::parse_unfinished(&Source::new("edit", ron))
}

/// Four digits are all that a hand can mean.
pub fn tidy(number: f64) -> f64 {
    let magnitude = number.abs().max(1e-9).log10().floor() as i32;
    rounded(number, (3 - magnitude).clamp(0, 5))
}

/// To so many decimal places, and never to −0.
pub fn rounded(number: f64, places: i32) -> f64 {
    let scale = 10f64.powi(places);
    (number * scale).round() / scale + 0.0
}

/// The nearest tidy number that a field takes.
pub fn allowed(number: f64, rule: Rule) -> f64 {
    const JUST_ABOVE: f64 = 1e-4;
    let least = f64::from(rule.min) + if rule.above { JUST_ABOVE } else { 0.0 };
    tidy(number.clamp(least, rule.max.into()))
}

/// The least of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at least `least`.
pub fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|step| step * power);
    steps.find(|&step| step >= least).unwrap_or(10.0 * power)
}

/// How a field's value stands for numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// One number; or three angles, of which one alone is the last.
    Number,
    /// What is left out is 0.
    Vector,
    /// One number is all of them, and what is left out is 1.
    Size,
    /// Linear red, green and blue, and alpha. `is_linear` is the scene's blending space.
    Color { is_linear: bool },
}

impl Layout {
    pub fn of(kind: &Type, is_linear: bool) -> Self {
        match kind {
            Type::Stops(item) => Self::of(item, is_linear),
            Type::Color => Self::Color { is_linear },
            Type::Vector => Self::Vector,
            Type::Size | Type::Range => Self::Size,
            _ => Self::Number,
        }
    }

    pub fn is_color(self) -> bool {
        matches!(self, Self::Color { .. })
    }

    /// `None` unless the value is plain.
    pub fn read(self, value: &Value) -> Option<Vec<f64>> {
        if value.name().is_some() {
            return None;
        }
        match (self, &value.kind) {
            (Self::Color { is_linear }, _) => {
                Some(color_of(value, is_linear)?.as_dvec4().to_array().into())
            }
            (_, Kind::Tuple(_, items)) => items.iter().map(Value::number).collect(),
            _ => Some(vec![value.number()?]),
        }
    }

    /// The same value, as at least `count` numbers.
    pub fn widened(self, mut numbers: Vec<f64>, count: usize) -> Vec<f64> {
        let missing = count.saturating_sub(numbers.len());
        match (self, &numbers[..]) {
            (Self::Number, _) => numbers.splice(..0, vec![0.0; missing]).for_each(drop),
            (Self::Size, &[all]) => numbers.extend(vec![all; missing]),
            (Self::Size, _) => numbers.extend(vec![1.0; missing]),
            _ => numbers.extend(vec![0.0; missing]),
        }
        numbers
    }

    /// A colour is written the way that `like` is, where it can be.
    pub fn write(self, numbers: &[f64], like: &Value) -> String {
        match (self, numbers) {
            (Self::Color { is_linear }, &[r, g, b, a]) => {
                color_ron(glam::dvec4(r, g, b, a).as_vec4(), like, is_linear)
            }
            _ => numbers_ron(numbers),
        }
    }
}

/// One number, or a tuple.
pub fn numbers_ron(numbers: &[f64]) -> String {
    let written: Vec<_> = numbers.iter().map(|&n| tidy(n).to_string()).collect();
    match &written[..] {
        [one] => one.clone(),
        _ => format!("({})", written.join(", ")),
    }
}

/// Linear light as RON: a CSS string where 8 bits can hold it and one was written, else a tuple in
/// the blending space.
pub fn color_ron(light: Vec4, written: &Value, is_linear: bool) -> String {
    let encoded = color::encode(light.truncate()).extend(light.w);
    if light.max_element() <= 1.0 && !matches!(written.kind, Kind::Tuple(..)) {
        return color::css(encoded);
    }
    let components = if is_linear { light } else { encoded };
    let components = components.as_dvec4().to_array().map(|own| rounded(own, 3));
    let count = if light.w < 1.0 { 4 } else { 3 };
    numbers_ron(&components[..count])
}
