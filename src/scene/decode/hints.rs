//! Hints at how to write what a wrong field or value was meant to say.

use super::{
    info::{RecordInfo, Rule, Type},
    scope::{Catalog, Position, Scope},
};
use crate::{
    diagnostic::suggest,
    effect,
    syntax::{Kind, Value},
    value::color,
};

fn write(text: impl std::fmt::Display) -> String {
    format!("write `{text}`")
}

/// The word of a value that is nothing but a word.
fn bare_word(value: &Value) -> Option<&str> {
    value.name().filter(|name| *name == value.span.text())
}

/// For a field that is not among `known`.
pub fn for_field(
    key: &str,
    known: &[String],
    position: &Position,
    catalog: &Catalog,
) -> Option<String> {
    let known: Vec<&str> = known.iter().map(String::as_str).collect();
    suggest::known(key, &known)
        .or_else(|| belongs_elsewhere(key, position, catalog))
        .or_else(|| suggest::hint(key, &known))
}

fn any_has(records: &[&RecordInfo], key: &str) -> bool {
    records.iter().any(|record| record.field(key).is_some())
}

/// For a field that exists, but one level further in or out, or on another kind of node.
fn belongs_elsewhere(key: &str, position: &Position, catalog: &Catalog) -> Option<String> {
    let owner = &position.owner;
    let is_owner =
        |records: &&Vec<&RecordInfo>| records.first().is_some_and(|own| own.name == *owner);
    let records = catalog
        .nodes
        .iter()
        .chain([&catalog.scene])
        .find(is_owner)?;
    if let Some(inner) = position.trail.first() {
        let hint = format!("`{key}` is a field of `{owner}` itself, so it goes outside `{inner}`");
        return any_has(records, key).then_some(hint);
    }
    if let Some(written) = one_level_in(key, records) {
        return Some(format!("did you mean `{written}`?"));
    }
    let holders = catalog.nodes.iter().filter(|records| any_has(records, key));
    let kinds: Vec<_> = holders.map(|records| &*records[0].name).collect();
    (!kinds.is_empty()).then(|| format!("`{key}` is a field of `{}`", kinds.join("`, `")))
}

/// How the field is written, if it belongs inside one of these records' fields.
fn one_level_in(key: &str, records: &[&RecordInfo]) -> Option<String> {
    let mut fields = records.iter().flat_map(|record| &record.fields);
    fields.find_map(|field| {
        let inner_name = match &field.kind {
            Type::Record(inner) if inner.field(key).is_some() => "",
            Type::OneOf(choices) => &choices.iter().find(|one| one.field(key).is_some())?.name,
            _ => return None,
        };
        Some(format!("{}: {inner_name}({key}: …)", field.name))
    })
}

/// For a node, an effect, a shape or a keyword that is not among `names`.
pub fn for_variant(
    value: &Value,
    what: &str,
    names: &[&str],
    scope: &Scope,
    catalog: &Catalog,
) -> Vec<String> {
    let found = value.name().or(value.text()).unwrap_or_default();
    let is_effect = found == "Shader" || effect::built_in_kinds().any(|kind| kind == found);
    let is_node = catalog.nodes.iter().any(|records| records[0].name == found);
    let misplaced = match what {
        "node" if is_effect => Some(format!(
            "`{found}` is an effect: put it in a node's `effects`, or in `PostProcess(effects: […])`"
        )),
        "effect" if is_node => Some(format!(
            "`{found}` is a node: put it in `nodes` or `children`"
        )),
        _ => None,
    };
    let mut hints = Vec::from_iter(
        misplaced
            .or_else(|| as_parameter(value, scope))
            .or_else(|| suggest::hint(found, names)),
    );
    if value.text().is_some() {
        hints.push(format!("{what}s have no quotes"));
    }
    hints
}

/// What can be said whatever the field takes.
pub fn for_any_type(value: &Value, scope: &Scope) -> Option<String> {
    let is_nothing = matches!(bare_word(value), Some("None" | "null" | "nil" | "Default"));
    as_parameter(value, scope)
        .or(is_nothing.then(|| "leave the field out to get its default".into()))
}

fn as_parameter(value: &Value, scope: &Scope) -> Option<String> {
    let name = bare_word(value).or(value.text())?;
    scope
        .params
        .contains_key(name)
        .then(|| format!("a parameter is written `Param({name:?})`"))
}

/// For a string that names no file because it was not meant as it reads.
pub fn for_missing_file(written: &str, catalog: &Catalog) -> Option<String> {
    if written.contains(char::is_control) {
        return Some(
            "in a string, `\\n`, `\\t` and `\\r` are escapes: write the path with `/`".into(),
        );
    }
    let fields = catalog.nodes.iter().flat_map(|records| &records[0].fields);
    let mut built_in = fields.flat_map(|field| match field.kind.single() {
        Type::File(names) => &names[..],
        _ => &[],
    });
    built_in
        .find(|name| name.eq_ignore_ascii_case(written))
        .map(|name| format!("the built-in `{name}` is written without quotes"))
}

pub fn for_record(value: &Value) -> Option<String> {
    match &value.kind {
        Kind::Record(Some(name), fields) if !fields.is_empty() => {
            Some(format!("leave out `{name}`"))
        }
        Kind::Map(_) => Some("fields go in parentheses, and their names have no quotes".into()),
        Kind::Bool(true) => Some("`()` turns it on with its defaults".into()),
        Kind::Bool(false) => Some("leave the field out to turn it off".into()),
        _ => None,
    }
}

pub fn for_bool(value: &Value) -> Option<String> {
    match value
        .text()
        .unwrap_or(value.span.text())
        .to_lowercase()
        .as_str()
    {
        "true" | "yes" | "on" | "1" => Some(write(true)),
        "false" | "no" | "off" | "0" => Some(write(false)),
        _ => None,
    }
}

pub fn for_string(value: &Value) -> Option<String> {
    let is_one_token =
        bare_word(value).is_some() || matches!(value.kind, Kind::Number(_) | Kind::Bool(_));
    is_one_token.then(|| write(format_args!("\"{value}\"")))
}

pub fn unquoted_number(value: &Value) -> Option<String> {
    let number = value
        .text()
        .filter(|text| text.trim().parse::<f64>().is_ok())?;
    Some(format!("numbers have no quotes: write `{}`", number.trim()))
}

/// For a number beyond 1, where 1 is the whole.
pub fn for_share(number: f64, rule: Rule) -> Option<String> {
    if rule != Rule::SHARE || number.fract() != 0.0 {
        return None;
    }
    match number {
        10.0..=100.0 => Some(format!("for {number}%, write `{}`", number / 100.0)),
        100.0..=255.0 => Some(format!(
            "for {number} of 255, write `{}`",
            (number / 255.0 * 100.0).round() / 100.0
        )),
        _ => None,
    }
}

/// For a colour that lacks its quotes or its `#`, or that has a space in its name.
pub fn for_color(value: &Value) -> Option<String> {
    let written = value
        .text()
        .map_or_else(|| value.to_string(), Into::into)
        .to_lowercase();
    // `Rgb(1, 0.5, 0)` is valid CSS too, but means nearly black there.
    let has_bytes = value
        .items()
        .iter()
        .any(|item| matches!(item.kind, Kind::Number(number) if number > 1.0));
    if !value.items().is_empty() && !has_bytes {
        return None;
    }
    let spellings = [
        written.clone(),
        written.replace([' ', '_', '-'], ""),
        format!("#{}", written.trim_start_matches("0x")),
    ];
    spellings
        .into_iter()
        .find(|css| color::parse(css).is_ok())
        .map(|css| write(format_args!("{css:?}")))
}

/// For `[1, 2]`, `Vec2(1, 2)` or `(x: 1, y: 2)`, where a tuple of these components is due.
pub fn as_tuple(value: &Value, components: &[&str], fewest: usize) -> Option<String> {
    let parts: Vec<&Value> = match value.fields() {
        [] => value.items().iter().collect(),
        _ => components
            .iter()
            .map_while(|name| value.get(name))
            .collect(),
    };
    let are_numbers = parts
        .iter()
        .all(|part| matches!(part.kind, Kind::Number(_)));
    let fits = (fewest..=components.len()).contains(&parts.len());
    (are_numbers && fits).then(|| {
        write(format_args!(
            "({})",
            parts
                .iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>()
                .join(", ")
        ))
    })
}
