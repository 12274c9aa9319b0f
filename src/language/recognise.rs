//! Tells fxrun's files from a game's other RON, TOML and WGSL, which an editor sends as well.

use std::path::Path;

use crate::{
    Source,
    diagnostic::suggest,
    effect::Role,
    scene::{Settings, node_records, record::Record},
    syntax::{Field, Value},
};

fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

/// A new file has no extension yet.
pub fn may_be_ron(path: &Path) -> bool {
    !matches!(&*extension(path), "wgsl" | "cube" | "toml")
}

/// Whether it is an `fxrun.toml`, a colour table, or a shader that declares one of fxrun's
/// functions.
pub fn is_part(source: &Source) -> bool {
    match &*extension(&source.path) {
        "toml" => source
            .path
            .file_name()
            .is_some_and(|name| name.eq_ignore_ascii_case("fxrun.toml")),
        "wgsl" => Role::of_file(&source.text).is_some(),
        "cube" => true,
        _ => false,
    }
}

/// A game may have a `Scene` of its own, and a scene may leave that word out, so the fields decide.
pub fn is_scene(tree: &Value) -> bool {
    let kinds: Vec<&str> = node_records()
        .iter()
        .map(|records| records[0].name.as_str())
        .collect();
    let is_node = |item: &Value| item.name().is_some_and(|name| kinds.contains(&name));
    let has_nodes = tree
        .get("nodes")
        .is_some_and(|nodes| nodes.items().iter().any(is_node));
    match tree.name() {
        Some("Scene") => has_nodes || has_mostly_our_fields(tree),
        Some(name) => has_nodes && suggest::misspelt(name, &["Scene"]).is_some(),
        None => has_nodes,
    }
}

fn has_mostly_our_fields(tree: &Value) -> bool {
    let names: Vec<&str> = Settings::info()
        .fields
        .iter()
        .map(|field| field.name.as_str())
        .collect();
    let is_ours = |field: &&Field| suggest::misspelt(&field.key, &names).is_some();
    // A field without a value is still being typed.
    let (ours, others): (Vec<_>, Vec<_>) = tree
        .fields()
        .iter()
        .filter(|field| !field.value.span.range.is_empty())
        .partition(is_ours);
    ours.len() >= others.len()
}
