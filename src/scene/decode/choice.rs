//! Reads a value that begins with one of some names: a node, an effect, a shape or a keyword.

use super::{decoder::Decoder, hints};
use crate::{
    diagnostic::Diagnostic,
    syntax::{Kind, Value},
};

/// Which of `names` the value begins with; it may have fields. `what` names such values in messages.
pub fn variant<S: AsRef<str>>(
    value: &Value,
    what: &str,
    names: &[S],
    decoder: &mut Decoder,
) -> Option<usize> {
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    let Some(index) = names.iter().position(|&name| Some(name) == value.name()) else {
        let mut report = Diagnostic::error(unknown(value, what, decoder)).at(&value.name_span());
        report.hints = hints::for_variant(value, what, &names, &decoder.scope, &decoder.catalog);
        return decoder.fail(report);
    };
    if !matches!(value.kind, Kind::Tuple(..)) {
        return Some(index);
    }
    let takes = if what == "keyword" {
        "no values"
    } else {
        "named fields, as in `name: value`"
    };
    let message = format!("{} takes {takes}", value.describe());
    decoder.fail(Diagnostic::error(message).at(&value.span))
}

fn unknown(value: &Value, what: &str, decoder: &Decoder) -> String {
    let subject = decoder.subject();
    let found = value.describe();
    let article = if what.starts_with(['a', 'e']) {
        "an"
    } else {
        "a"
    };
    match value.name() {
        Some(name) if decoder.position.trail.is_empty() => format!("unknown {what} `{name}`"),
        Some(name) => format!("unknown {what} `{name}` for {subject}"),
        None if matches!(what, "node" | "effect") => {
            format!("each entry in {subject} must be {article} {what}, but this is {found}")
        }
        None => format!("{subject} must be {article} {what}, but is {found}"),
    }
}

pub fn keyword<S: AsRef<str>>(value: &Value, names: &[S], decoder: &mut Decoder) -> Option<usize> {
    let index = variant(value, "keyword", names, decoder)?;
    if !value.fields().is_empty() {
        return decoder.fail(Diagnostic::error("a keyword takes no fields").at(&value.span));
    }
    Some(index)
}

/// Lets scenes write an enum's variants as keywords.
macro_rules! keywords {
    ($($name:ty: $($variant:ident),+;)+) => {$(
        impl $crate::scene::decode::Decode for $name {
            fn decode(
                value: &$crate::syntax::Value,
                decoder: &mut $crate::scene::decode::Decoder,
            ) -> Option<Self> {
                let names = [$(stringify!($variant)),+];
                let index = $crate::scene::decode::choice::keyword(value, &names, decoder)?;
                Some([$(Self::$variant),+][index])
            }

            fn kind() -> $crate::scene::record::Type {
                $crate::scene::record::Type::Keyword(vec![$(stringify!($variant).into()),+])
            }
        }
    )+};
}

pub(in crate::scene) use keywords;
