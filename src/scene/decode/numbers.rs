//! Reads numbers that are written plainly.

use super::{decoder::Decoder, hints};
use crate::{
    diagnostic::Diagnostic,
    syntax::{Kind, Value},
};

/// What may stand in place of a number that can be animated.
pub const ANIMATIONS: [&str; 7] = ["Keys", "Loop", "Sine", "Noise", "Random", "Life", "Vary"];

/// A finite number within the current rule.
pub fn number(value: &Value, decoder: &mut Decoder) -> Option<f64> {
    let Kind::Number(number) = value.kind else {
        if value.name().is_some_and(|name| ANIMATIONS.contains(&name)) {
            return decoder.must_be("a plain number, since it cannot be animated", value);
        }
        return decoder.must_be_with("a number", value, hints::unquoted_number(value));
    };
    let rule = decoder.position.rule;
    if !(number as f32).is_finite() {
        return decoder.must_be("a finite number", value);
    }
    if !rule.allows(number as f32) {
        return decoder.must_be_with(&rule.describe(), value, hints::for_share(number, rule));
    }
    Some(number)
}

pub fn whole(value: &Value, largest: f64, decoder: &mut Decoder) -> Option<f64> {
    let number = number(value, decoder)?;
    if number.fract() != 0.0 {
        return decoder.must_be("a whole number", value);
    }
    if !(0.0..=largest).contains(&number) {
        return decoder.must_be(&format!("from 0 to {largest}"), value);
    }
    Some(number)
}

/// A key's time or a stop's place, which may not go back from the one before.
pub fn in_order(value: &Value, earlier: f32, decoder: &mut Decoder) -> Option<f64> {
    let number = decoder.resolved(value, number)?;
    if number as f32 >= earlier {
        return Some(number);
    }
    let subject = decoder.subject();
    let report = Diagnostic::error(format!(
        "{subject} is out of order: {number} comes after {earlier}"
    ))
    .at(&value.span)
    .hint("each entry begins with its time or place, the lowest first");
    decoder.fail(report)
}
