//! The schema and the reference pages, made from the declarations of the fields and the effects'
//! headers.

mod pages;
mod schema;

pub use pages::{Page, page};
pub use schema::{config_schema, scene_schema};

use crate::{
    effect,
    scene::record::{FieldInfo, Type},
};

/// RON that shows a built-in effect off.
pub fn example(kind: &str) -> String {
    effect::built_in(kind)
        .and_then(|shader| shader.header.example.clone())
        .unwrap_or(kind.into())
}

/// A field's type and range in words.
fn type_in_words(field: &FieldInfo) -> String {
    fn words(kind: &Type) -> String {
        let listed = |names: &mut dyn Iterator<Item = &String>| {
            names
                .map(|name| format!("`{name}`"))
                .collect::<Vec<_>>()
                .join(", ")
        };
        match kind {
            Type::Bool => "`true` or `false`".into(),
            Type::Whole => "whole number".into(),
            Type::Constant => "plain number".into(),
            Type::Number => "number".into(),
            Type::Vector => "vector".into(),
            Type::Size => "number or vector".into(),
            Type::Range => "range".into(),
            Type::Color => "colour".into(),
            Type::Text => "string".into(),
            Type::File(names) if names.is_empty() => "file".into(),
            Type::File(names) => format!("file, or {}", listed(&mut names.iter())),
            Type::NodeName => "node's name".into(),
            Type::Keyword(names) => listed(&mut names.iter()),
            Type::Easing => "easing".into(),
            Type::Stops(item) => format!("list of (place, {})", words(item)),
            Type::List(item) => format!("list of {}", words(item)),
            Type::Map => "map".into(),
            Type::Record(record) => format!("fields of `{}`", record.name),
            Type::OneOrList(item) => format!("{}; or a list of those", words(item)),
            Type::OneOf(records) => listed(&mut records.iter().map(|record| &record.name)),
            Type::Node => "node".into(),
            Type::Effect => "effect".into(),
        }
    }
    let forms = match field.rule.particle_forms() {
        [] => String::new(),
        forms => format!("`{}` for particles", forms.join("` or `")),
    };
    [words(&field.kind), field.rule.describe(), forms]
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(", ")
}

/// A field's meaning, type, range and default, for a tooltip.
pub fn describe(field: &FieldInfo) -> String {
    let default = if field.default.is_empty() {
        String::new()
    } else {
        format!(" Default: `{}`.", field.default)
    };
    format!("{}\n\nType: {}.{default}", field.doc, type_in_words(field))
}
