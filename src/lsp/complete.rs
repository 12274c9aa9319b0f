//! Completion and hover.

use serde_json::{Value, json};

use super::{
    document::Document,
    meaning::{Holds, Meaning},
    outline::{Slot, is_word},
};
use crate::{
    AssetSource, FileSystem, effect, reference,
    scene::{Effect, animation_records, node_records, record::Type},
};

// The protocol's `CompletionItemKind`.
const FIELD: u8 = 5;
const VARIABLE: u8 = 6;
const KEYWORD: u8 = 14;
const FILE: u8 = 17;
const STRUCT: u8 = 22;

struct Offer {
    label: String,
    kind: u8,
    doc: String,
    /// Whether it goes in quotes.
    is_quoted: bool,
}

fn offers(document: &Document, meaning: &Meaning, slot: Slot, typed: &str) -> Vec<Offer> {
    let (outline, group) = (&meaning.outline, &meaning.outline.groups[slot.group]);
    let word = |label: &str, kind: u8, doc: &str| Offer { label: label.into(), kind, doc: doc.into(), is_quoted: false };
    let quoted = |label: &str, kind: u8| Offer { is_quoted: true, ..word(label, kind, "") };
    let Some(kind) = meaning.type_at(slot) else {
        let params = outline.groups.iter().filter(|group| group.within.key == Some("params")).flat_map(|group| &group.fields);
        let is_new = |name: &str| name == typed || group.fields.iter().all(|(written, _)| *written != name);
        let fields = meaning.fields(slot.group).filter(|field| slot.key.is_none() && is_new(&field.name));
        return match meaning.holds[slot.group] {
            Holds::ParamName => params.map(|(name, _)| quoted(name, VARIABLE)).collect(),
            _ => fields
                .map(|field| Offer { is_quoted: group.bracket == b'{', ..word(&field.name, FIELD, &reference::describe(field)) })
                .collect(),
        };
    };
    let about = meaning.fields(slot.group).find(|field| Some(field.name.as_str()) == slot.key).map(reference::describe).unwrap_or_default();
    let keywords = |names: &[String]| names.iter().map(|name| word(name, KEYWORD, &about)).collect::<Vec<_>>();
    let mut found = match &kind {
        Type::Bool => keywords(&["true".into(), "false".into()]),
        Type::Keyword(names) => keywords(names),
        Type::File(names) => {
            let folder = &typed[..typed.rfind('/').map_or(0, |slash| slash + 1)];
            let files = FileSystem.names_in(&document.loader.folder().join(folder)).into_iter().filter(|name| !name.starts_with('.'));
            keywords(names).into_iter().chain(files.map(|name| quoted(&format!("{folder}{name}"), FILE))).collect()
        }
        Type::NodeName => {
            let wants_emitter = slot.key == Some("emitter") || outline.groups[group.within.group].name == Some("ForceField");
            let is_node = |index: &usize| matches!(meaning.type_at(outline.groups[*index].within), Some(Type::Node));
            let nodes =
                (1..outline.groups.len()).filter(is_node).filter(|&index| !wants_emitter || outline.groups[index].name == Some("Emitter"));
            nodes.filter_map(|index| outline.string_field(index, "name")).map(|name| quoted(name, VARIABLE)).collect()
        }
        Type::Record(record) if slot.group == 0 => return vec![word(&record.name, STRUCT, &record.doc)],
        Type::OneOf(records) => records.iter().map(|record| word(&record.name, STRUCT, &record.doc)).collect(),
        Type::Node => return node_records().iter().map(|records| word(&records[0].name, STRUCT, &records[0].doc)).collect(),
        Type::Effect => {
            return effect::built_in_kinds()
                .chain(["Shader"])
                .filter_map(Effect::info)
                .map(|own| word(&own.name, STRUCT, &own.doc))
                .collect();
        }
        _ => Vec::new(),
    };
    found.extend(
        animation_records(&kind)
            .iter()
            .filter(|record| kind.is_animatable() || record.name == "Param")
            .map(|record| word(&record.name, STRUCT, &record.doc)),
    );
    found
}

pub fn complete(document: &Document, offset: usize) -> Vec<Value> {
    let meaning = Meaning::new(document);
    let (mut range, slot) = meaning.outline.at(offset);
    let token = &document.text[range.clone()];
    let is_in_string = token.starts_with('"');
    if !token.is_empty() && !is_in_string && !token.starts_with(|first: char| is_word(first) && !first.is_ascii_digit()) {
        return Vec::new();
    }
    if is_in_string {
        range = range.start + 1..if token.len() > 1 && token.ends_with('"') { range.end - 1 } else { offset };
    }
    let has_colon = document.text[range.end..].trim_start_matches(['"', ' ']).starts_with(':');
    let item = |offer: Offer| {
        let text = if offer.is_quoted && !is_in_string { json!(offer.label).to_string() } else { offer.label.clone() };
        let colon = if offer.kind == FIELD && !has_colon && !is_in_string { ": " } else { "" };
        let edit = json!({"range": document.range(range.clone()), "newText": text + colon});
        json!({"label": offer.label, "kind": offer.kind, "documentation": {"kind": "markdown", "value": offer.doc}, "textEdit": edit})
    };
    offers(document, &meaning, slot, &document.text[range.clone()])
        .into_iter()
        .filter(|offer| offer.is_quoted || !is_in_string)
        .map(item)
        .collect()
}

pub fn hover(document: &Document, offset: usize) -> Option<Value> {
    let meaning = Meaning::new(document);
    // The letter after the position is the one under the pointer.
    let token = meaning.outline.tokens.iter().find(|token| token.range.contains(&offset))?;
    let word = document.text[token.range.clone()].trim_matches('"');
    let own = offers(document, &meaning, token.slot, word).into_iter().find(|offer| offer.label == word && !offer.doc.is_empty());
    let of_field = || {
        meaning
            .fields(token.slot.group)
            .find(|field| Some(field.name.as_str()) == token.slot.key)
            .map(|field| (field.name.clone(), reference::describe(field)))
    };
    let (title, doc) = own.map(|offer| (offer.label, offer.doc)).or_else(of_field)?;
    Some(json!({"contents": {"kind": "markdown", "value": format!("**{title}**\n\n{doc}")}, "range": document.range(token.range.clone())}))
}
