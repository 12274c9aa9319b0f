//! How plain types, lists and maps are read.

use super::{
    decoder::{Decode, Decoder},
    fields::read_fields,
    hints,
    info::{Rule, Type},
    numbers::{in_order, number, whole},
};
use crate::{
    diagnostic::{Diagnostic, Span},
    limits,
    syntax::{Field, Kind, Value},
    value::{CurveStop, Easing, Stops},
};

macro_rules! plain {
    ($($name:ty as $kind:ident: |$value:ident, $decoder:ident| $body:expr;)+) => {$(
        impl Decode for $name {
            fn decode($value: &Value, $decoder: &mut Decoder) -> Option<Self> {
                $body
            }

            fn kind() -> Type {
                Type::$kind
            }
        }
    )+};
}

/// The name of a node in the same file, with where it was written.
#[derive(Clone)]
pub struct NodeName {
    pub path: String,
    pub span: Span,
}

/// Why a path could not hold the name, if it could not.
pub fn name_mistake(name: &str) -> Option<Diagnostic> {
    let is_bad = name.is_empty() || name.contains(['.', '/', '=']);
    let message = || format!("the name {name:?} must not be empty or hold `.`, `/` or `=`");
    is_bad.then(|| Diagnostic::error(message()))
}

pub fn check_name(name: &str, span: &Span, decoder: &mut Decoder) {
    if let Some(mistake) = name_mistake(name) {
        decoder.found.push(mistake.at(span));
    }
}

plain! {
    bool as Bool: |value, decoder| match value.kind {
        Kind::Bool(flag) => Some(flag),
        _ => decoder.must_be_with("`true` or `false`", value, hints::for_bool(value)),
    };
    f32 as Constant: |value, decoder| Some(number(value, decoder)? as f32);
    f64 as Constant: |value, decoder| number(value, decoder);
    u32 as Whole: |value, decoder| Some(whole(value, u32::MAX.into(), decoder)? as u32);
    u64 as Whole: |value, decoder| {
        let rounded = whole(value, u64::MAX as f64, decoder)? as u64;
        // A large seed has more digits than a float keeps.
        Some(value.span.text().parse().unwrap_or(rounded))
    };
    String as Text: |value, decoder| match value.text() {
        Some(text) => Some(text.into()),
        None => decoder.must_be_with("a string in quotes", value, hints::for_string(value)),
    };
    NodeName as NodeName: |value, decoder| {
        let name = String::decode(value, decoder)?;
        Some(Self { path: decoder.scope.prefix.clone() + &name, span: value.span.clone() })
    };
}

impl<T: Decode> Decode for Option<T> {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        if value.name() == Some("None") {
            Some(None)
        } else {
            T::decode(value, decoder).map(Some)
        }
    }

    fn kind() -> Type {
        T::kind()
    }

    fn absent() -> Option<Self> {
        Some(None)
    }
}

impl<T: Decode> Decode for Vec<T> {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        let Kind::List(items) = &value.kind else {
            return decoder.must_be("a list in `[…]`", value);
        };
        let rule = decoder.position.rule;
        Some(
            items
                .iter()
                .enumerate()
                .filter_map(|(index, item)| {
                    decoder.within(&index.to_string(), rule, |d| d.decode(item))
                })
                .collect(),
        )
    }

    fn kind() -> Type {
        Type::List(Box::new(T::kind()))
    }
}

/// The place or time of a stop or a key, its value, and its easing if that is written.
pub fn entry_parts(entry: &Value) -> Option<(&Value, &Value, Option<&Value>)> {
    match entry.items() {
        [place, value] => Some((place, value, None)),
        [place, value, easing] => Some((place, value, Some(easing))),
        _ => None,
    }
}

/// `[(place, value), …]`, each perhaps with an easing.
impl<T: Decode> Decode for Stops<T> {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        if !matches!(value.kind, Kind::List(_)) {
            return decoder.must_be("a list of `(place, value)`", value);
        }
        if value.items().len() > limits::STOPS {
            return decoder.must_be(
                &format!("within the limit of {} entries", limits::STOPS),
                value,
            );
        }
        let mut stops = Vec::<CurveStop<T>>::new();
        let rule = decoder.position.rule;
        for (index, item) in value.items().iter().enumerate() {
            let Some((place, value, easing)) = entry_parts(item) else {
                let wanted =
                    "`(place, value)` or `(place, value, easing)`, with a place from 0 to 1";
                return decoder.entries_must_be(wanted, item);
            };
            if place.text().is_some() && matches!(value.kind, Kind::Number(_)) {
                let report = Diagnostic::error(format!(
                    "in {}, the place comes before the value",
                    decoder.subject()
                ))
                .at(&item.span);
                return decoder.fail(report.hint(format!("write `({value}, {place})`")));
            }
            let earlier = stops.last().map_or(0.0, |last| last.place);
            let place = decoder.within(&format!("{index}.0"), Rule::SHARE, |decoder| {
                in_order(place, earlier, decoder)
            });
            let value =
                decoder.within(&format!("{index}.1"), rule, |decoder| decoder.decode(value));
            let easing = decoder.within(&format!("{index}.2"), Rule::ANY, |decoder| {
                easing.map_or(Some(Easing::Linear), |easing| decoder.decode(easing))
            });
            if let (Some(place), Some(value), Some(easing)) = (place, value, easing) {
                stops.push(CurveStop {
                    place: place as f32,
                    value,
                    easing,
                });
            }
        }
        Some(Self(stops))
    }

    fn kind() -> Type {
        Type::Stops(Box::new(T::kind()))
    }
}

/// `{"name": value}`, left as written for whoever knows what each name takes.
#[derive(Clone)]
pub struct ValueMap(pub Vec<Field>);

impl Decode for ValueMap {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        if !matches!(value.kind, Kind::Map(_) | Kind::Record(None, _)) {
            return decoder.must_be("a map, as in `{\"name\": 1}`", value);
        }
        read_fields(value.fields(), Vec::new, decoder, |_, _| true);
        Some(Self(value.fields().to_vec()))
    }

    fn kind() -> Type {
        Type::Map
    }
}
