//! Finds every place where a node or a parameter is named.

use super::{
    document::OpenFile,
    meaning::{CursorPlace, Due},
};
use crate::{
    Span,
    scene::{path::node_name, record::Type},
    syntax::Value,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Named {
    Node,
    Param,
    File,
}

/// A string that names something, or a key of `params` or of a variant.
pub struct Mention {
    pub named: Named,
    pub name: String,
    /// What follows the name in the string: `/flame` in `"torch/flame"`.
    pub rest: String,
    pub is_definition: bool,
    /// With any quotes.
    pub span: Span,
    /// The string, or the parameter's value.
    pub value: Value,
}

impl Mention {
    fn of(named: Named, value: &Value) -> Option<Self> {
        let text = value.text()?;
        let slash = text.find('/').filter(|_| named == Named::Node);
        let (name, rest) = text.split_at(slash.unwrap_or(text.len()));
        Some(Self {
            named,
            name: name.into(),
            rest: rest.into(),
            is_definition: false,
            span: value.span.clone(),
            value: value.clone(),
        })
    }

    pub fn is_of(&self, named: Named, name: &str) -> bool {
        self.named == named && self.name == name
    }

    /// The RON that takes its place when the thing gets a new name.
    pub fn renamed(&self, name: &str) -> String {
        format!("{:?}", format!("{name}{}", self.rest))
    }
}

/// In a whole scene.
pub fn in_scene(tree: &Value, document: &OpenFile) -> Vec<Mention> {
    let params = tree.get("params");
    let mut found = search(CursorPlace::root(tree), params, document);
    let declared = params.map_or(&[][..], Value::fields).iter();
    let variants = tree.get("variants").map_or(&[][..], Value::fields);
    let replaced = variants.iter().flat_map(|variant| variant.value.fields());
    let keys = declared
        .map(|key| (key, true))
        .chain(replaced.map(|key| (key, false)));
    for (param, is_definition) in keys {
        found.push(Mention {
            named: Named::Param,
            name: param.key.clone(),
            rest: String::new(),
            is_definition,
            span: with_quotes(&param.key_span),
            value: param.value.clone(),
        });
    }
    found
}

/// In a node and its children.
pub fn in_node(node: &Value, document: &OpenFile) -> Vec<Mention> {
    let place = CursorPlace {
        due: Due::Value(Type::Node),
        ..CursorPlace::root(node)
    };
    search(place, None, document)
}

fn search<'a>(
    top: CursorPlace<'a>,
    params: Option<&'a Value>,
    document: &OpenFile,
) -> Vec<Mention> {
    let mut found: Vec<Mention> = Vec::new();
    let mut followed = Vec::new();
    let mut waiting = vec![top];
    while let Some(place) = waiting.pop() {
        found.extend(mention_at(&place));
        // A parameter's value is a node's name if it is used as one.
        if takes_node_names(&place.due)
            && let Some(value) = params.and_then(|params| behind_param(place.value, params))
            && !followed.contains(&value.address())
        {
            followed.push(value.address());
            waiting.push(CursorPlace {
                value,
                ..place.clone()
            });
        }
        waiting.extend(place.children(document, |_| true).into_iter().rev());
    }
    found
}

fn mention_at(place: &CursorPlace) -> Option<Mention> {
    let Due::Value(kind) = &place.due else {
        let names_param = matches!(place.due, Due::ParamName);
        return Mention::of(Named::Param, place.value).filter(|_| names_param);
    };
    match kind.single() {
        Type::NodeName => Mention::of(Named::Node, place.value),
        // `material: "file.wgsl"` is short for a record.
        Type::File(_) | Type::Record(_) => Mention::of(Named::File, place.value),
        Type::Node => {
            let name = node_name(place.value).and(place.value.get("name"))?;
            Some(Mention {
                is_definition: true,
                ..Mention::of(Named::Node, name)?
            })
        }
        _ => None,
    }
}

fn takes_node_names(due: &Due) -> bool {
    match due {
        Due::Value(Type::List(item)) => matches!(**item, Type::NodeName),
        Due::Value(kind) => matches!(kind, Type::NodeName),
        _ => false,
    }
}

fn behind_param<'a>(value: &Value, params: &'a Value) -> Option<&'a Value> {
    params.get(value.param_name()?)
}

/// A key's span leaves them out.
fn with_quotes(key: &Span) -> Span {
    let text = &key.source.text;
    let is_plain_string =
        text[..key.range.start].ends_with('"') && !text[key.range.end..].starts_with("\"#");
    let quote = usize::from(is_plain_string);
    Span::new(&key.source, key.range.start - quote..key.range.end + quote)
}
