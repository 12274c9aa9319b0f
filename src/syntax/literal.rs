//! The values that one token spells.

use super::{Kind, tokens::Token};

/// The number, string or boolean that a token spells.
pub(super) fn literal(token: Token) -> Option<Kind> {
    let may_be_one = !token.is_word()
        || ["true", "false", "inf", "NaN"]
            .iter()
            .any(|word| token.text.starts_with(word));
    if !may_be_one {
        return None;
    }
    match ron::from_str(token.text).ok()? {
        ron::Value::Bool(flag) => Some(Kind::Bool(flag)),
        ron::Value::Number(number) => Some(Kind::Number(number.into_f64())),
        ron::Value::String(text) => Some(Kind::Text(text)),
        _ => None,
    }
}
