//! Reads the named fields of a record or a map.

use rustc_hash::FxHashSet;

use super::{
    decoder::{Decode, Decoder},
    hints,
    info::{RecordInfo, Rule},
};
use crate::{
    diagnostic::Diagnostic,
    syntax::{Field, Value},
};

/// Decodes one field into `slot`, which keeps its default if the value is bad.
pub fn read_field<T: Decode>(
    name: &str,
    rule: Rule,
    value: &Value,
    slot: &mut T,
    decoder: &mut Decoder,
) {
    if let Some(decoded) = decoder.within(name, rule, |decoder| decoder.decode(value)) {
        *slot = decoded;
    }
}

/// Hands each field to `set`, which says whether it knows it. Reports those that are unknown or
/// repeated.
pub fn read_fields<'d>(
    fields: &[Field],
    known: impl Fn() -> Vec<String>,
    decoder: &mut Decoder<'d>,
    mut set: impl FnMut(&Field, &mut Decoder<'d>) -> bool,
) {
    let mut seen = FxHashSet::default();
    for field in fields {
        let key = &field.key;
        if !seen.insert(key) {
            let message = format!("`{key}` is given twice in {}", decoder.subject());
            let report = Diagnostic::error(message).at(&field.key_span);
            decoder.found.push(report);
        } else if !set(field, decoder) {
            let message = format!("{} has no field `{key}`", decoder.subject());
            let mut report = Diagnostic::error(message).at(&field.key_span);
            let hint = hints::for_field(key, &known(), &decoder.position, &decoder.catalog);
            report.hints.extend(hint);
            decoder.found.push(report);
        }
    }
}

/// Reports a field that is missing from `value`.
pub fn require(value: &Value, field: &str, decoder: &mut Decoder) {
    if value.get(field).is_none() {
        let message = format!("{} needs `{field}`", decoder.subject());
        let report = Diagnostic::error(message).at(&value.name_span());
        decoder.found.push(report);
    }
}

pub fn field_names(records: &[&RecordInfo]) -> Vec<String> {
    let fields = records.iter().flat_map(|record| &record.fields);
    fields.map(|field| field.name.clone()).collect()
}
