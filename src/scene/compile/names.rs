//! A file's nodes, its parameters and the scene's own fields must all be told apart by a path.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{memo::NodeMemo, nodes::ReadFile};
use crate::{
    diagnostic::{Diagnostic, Span},
    scene::{
        decode::{Decoder, check_name},
        model::{Node, NodesByPath, Settings, include_prefix},
        record::Record,
    },
};

fn taken(name: &str, holder: &str, span: &Span) -> Diagnostic {
    Diagnostic::error(format!("`{name}` is already the name of {holder}")).at(span)
}

/// Reports nodes that have one name.
pub fn index_paths(nodes: &[Node], memo: &mut NodeMemo, decoder: &mut Decoder) -> NodesByPath {
    if let Some(known) = &memo.by_path {
        return known.clone();
    }
    let mut by_path = FxHashMap::default();
    by_path.reserve(nodes.len());
    let mut repeated = FxHashSet::default();
    for (id, node) in nodes.iter().enumerate() {
        let Some(earlier) = by_path.insert(node.path.clone(), id) else {
            continue;
        };
        repeated.insert(&*node.path);
        // Two includes with one name are one mistake, whatever they hold.
        let is_reported = repeated.contains(include_prefix(&node.path).trim_end_matches('/'));
        if let (Some(name), Some(_), false) =
            (&node.common.name, &nodes[earlier].common.name, is_reported)
        {
            decoder.found.push(taken(name, "another node", &node.span));
        }
    }
    let by_path = Arc::new(by_path);
    if repeated.is_empty() {
        memo.by_path = Some(by_path.clone());
    }
    by_path
}

/// Holds a file's parameters against the scene's fields, and its nodes against both.
pub fn check_namespace(
    file: &ReadFile,
    nodes: &[Node],
    by_path: &NodesByPath,
    decoder: &mut Decoder,
) {
    const FIELD: &str = "a field of the scene";
    let params = &file.settings.params.0;
    let is_reserved = |name: &str| Settings::reserves(name, !file.settings.variants.0.is_empty());
    for param in params {
        check_name(&param.key, &param.key_span, decoder);
        if is_reserved(&param.key) {
            decoder
                .found
                .push(taken(&param.key, FIELD, &param.key_span));
        }
    }
    let of_fields = Settings::info()
        .fields
        .iter()
        .filter(|field| is_reserved(&field.name))
        .map(|field| (&field.name, FIELD));
    let of_params = params.iter().map(|param| (&param.key, "a parameter"));
    let mut path = file.prefix.clone();
    for (name, holder) in of_fields.chain(of_params) {
        path.replace_range(file.prefix.len().., name);
        if let Some(&id) = by_path.get(&*path) {
            decoder.found.push(taken(name, holder, &nodes[id].span));
        }
    }
}
