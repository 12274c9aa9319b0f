//! Reads an easing.

use glam::Vec2;

use super::{
    choice::keyword,
    decoder::{Decode, Decoder},
    info::{Rule, Type},
};
use crate::{diagnostic::Diagnostic, syntax::Value, value::Easing};

/// Those that take no values.
pub const EASINGS: [(&str, Easing); 8] = [
    ("Linear", Easing::Linear),
    ("EaseIn", Easing::EaseIn),
    ("EaseOut", Easing::EaseOut),
    ("EaseInOut", Easing::EaseInOut),
    ("Step", Easing::Step),
    ("Back", Easing::Back),
    ("Elastic", Easing::Elastic),
    ("Bounce", Easing::Bounce),
];

impl Decode for Easing {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        if value.name() == Some("Bezier") {
            return bezier(value, decoder);
        }
        let mut names = Vec::from(EASINGS.map(|(name, _)| name));
        // It is never found, but a misspelling of it is.
        names.push("Bezier");
        Some(EASINGS[keyword(value, &names, decoder)?].1)
    }

    fn kind() -> Type {
        Type::Easing
    }
}

fn bezier(value: &Value, decoder: &mut Decoder) -> Option<Easing> {
    const HEIGHT: Rule = Rule::between(-100.0, 100.0);
    let [x1, y1, x2, y2] = value.items() else {
        let message = "`Bezier` takes four numbers, as in `Bezier(0.25, 0.1, 0.25, 1)`";
        return decoder.fail(Diagnostic::error(message).at(&value.span));
    };
    let mut number = |name: &str, rule: Rule, value: &Value| -> Option<f32> {
        decoder.within(name, rule, |decoder| decoder.decode(value))
    };
    let first = Vec2::new(number("x1", Rule::SHARE, x1)?, number("y1", HEIGHT, y1)?);
    let second = Vec2::new(number("x2", Rule::SHARE, x2)?, number("y2", HEIGHT, y2)?);
    Some(Easing::Bezier([first, second]))
}

pub fn easing_of(value: &Value) -> Option<Easing> {
    Decoder::alone(value)
}
