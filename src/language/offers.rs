//! The words that may stand in a place, each with what it means.

use lsp_types::CompletionItemKind;

use super::{
    document::OpenFile,
    meaning::{CursorPlace, Due, Meaning},
};
use crate::{
    effect, reference,
    scene::{
        EASINGS, Effect, animation_records, node_records,
        record::{RecordInfo, Type},
    },
    syntax::{Kind, Value},
};

pub struct Offer {
    pub label: String,
    pub kind: CompletionItemKind,
    /// Markdown, or empty.
    pub doc: String,
    /// Whether it goes in quotes.
    pub is_quoted: bool,
}

impl Offer {
    fn record(record: &RecordInfo) -> Self {
        Self {
            label: record.name.clone(),
            kind: CompletionItemKind::STRUCT,
            doc: record.doc.clone(),
            is_quoted: false,
        }
    }

    fn string(label: impl Into<String>, kind: CompletionItemKind) -> Self {
        Self {
            label: label.into(),
            kind,
            doc: String::new(),
            is_quoted: true,
        }
    }
}

/// `typed` is what stands there now, without its quotes.
pub fn offers(meaning: &Meaning, typed: &str, tree: &Value, document: &OpenFile) -> Vec<Offer> {
    match meaning {
        Meaning::FieldName(holder) => fields(holder, typed, document),
        Meaning::Value(place) => match &place.due {
            Due::Value(Type::Record(scene)) if std::ptr::eq(place.value, tree) => {
                vec![Offer::record(scene)]
            }
            Due::Value(kind) => values(place, kind, typed, tree, document),
            Due::ParamName => {
                let params = tree.get("params").map_or(&[][..], Value::fields);
                params
                    .iter()
                    .map(|param| Offer::string(&param.key, CompletionItemKind::VARIABLE))
                    .collect()
            }
            _ => Vec::new(),
        },
    }
}

fn fields(holder: &CursorPlace, typed: &str, document: &OpenFile) -> Vec<Offer> {
    let is_quoted = matches!(holder.value.kind, Kind::Map(_));
    let mut fields = holder.declared_fields(document);
    fields.retain(|field| field.name == typed || holder.value.get(&field.name).is_none());
    let offer = |field| Offer {
        doc: reference::describe(&field),
        label: field.name,
        kind: CompletionItemKind::FIELD,
        is_quoted,
    };
    fields.into_iter().map(offer).collect()
}

fn values(
    place: &CursorPlace,
    kind: &Type,
    typed: &str,
    tree: &Value,
    document: &OpenFile,
) -> Vec<Offer> {
    let about = place
        .field
        .as_ref()
        .map(reference::describe)
        .unwrap_or_default();
    let keyword = |name: &str| Offer {
        label: name.into(),
        kind: CompletionItemKind::KEYWORD,
        doc: about.clone(),
        is_quoted: false,
    };
    let mut found: Vec<Offer> = match kind.single() {
        Type::Node => {
            return node_records()
                .iter()
                .map(|records| Offer::record(records[0]))
                .collect();
        }
        Type::Effect => {
            return effect::built_in_kinds()
                .chain(["Shader"])
                .filter_map(Effect::info)
                .map(|own| Offer::record(&own))
                .collect();
        }
        Type::Bool => vec![keyword("true"), keyword("false")],
        Type::Keyword(names) => names.iter().map(|name| keyword(name)).collect(),
        Type::Easing => {
            let names = EASINGS.iter().map(|(name, _)| *name).chain(["Bezier"]);
            names.map(keyword).collect()
        }
        Type::File(names) => names
            .iter()
            .map(|name| keyword(name))
            .chain(files(typed, document))
            .collect(),
        Type::NodeName => node_names(tree, wants_an_emitter(place.holder)),
        Type::OneOf(records) => records.iter().copied().map(Offer::record).collect(),
        _ => Vec::new(),
    };
    found.extend(
        animation_records(kind)
            .iter()
            .filter(|record| kind.is_animatable() || record.name == "Param")
            .map(Offer::record),
    );
    found
}

/// The files in the folder that has been typed so far.
fn files(typed: &str, document: &OpenFile) -> Vec<Offer> {
    let folder = &typed[..typed.rfind('/').map_or(0, |slash| slash + 1)];
    let names = document.files.names_in(&document.folder().join(folder));
    names
        .iter()
        .filter(|name| !name.starts_with('.'))
        .map(|name| Offer::string(format!("{folder}{name}"), CompletionItemKind::FILE))
        .collect()
}

/// A force field's `targets` and a sub-emitter name emitters. Regions and effects name any node.
fn wants_an_emitter(holder: &Value) -> bool {
    matches!(
        holder.name(),
        None | Some("ForceField" | "Collider" | "SubEmitter")
    )
}

fn node_names(parent: &Value, emitters_only: bool) -> Vec<Offer> {
    let mut found = Vec::new();
    for node in parent
        .get("nodes")
        .or(parent.get("children"))
        .map_or(&[][..], Value::items)
    {
        let name = node
            .get("name")
            .and_then(Value::text)
            .filter(|_| !emitters_only || node.name() == Some("Emitter"));
        found.extend(name.map(|name| Offer::string(name, CompletionItemKind::VARIABLE)));
        found.extend(node_names(node, emitters_only));
    }
    found
}
