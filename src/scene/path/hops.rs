//! Exact places in a file's tree, as the fields and items that lead there from its top.

use std::{path::Path, sync::Arc};

use crate::{
    diagnostic::Span,
    scene::model::effect_name,
    syntax::{Kind, Value},
};

/// The name of the text that a default comes from, once an edit has written it out.
pub(super) const DEFAULT_ORIGIN: &str = "default";

/// One step from a value to a part of it.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(untagged)]
pub enum Hop {
    Field(String),
    Item(usize),
}

impl Hop {
    pub fn field(key: &str) -> Self {
        Self::Field(key.into())
    }

    fn is_field(&self, wanted: &str) -> bool {
        matches!(self, Self::Field(key) if key == wanted)
    }

    pub fn part_of<'a>(&self, value: &'a Value) -> Option<&'a Value> {
        match self {
            Self::Field(key) => value.get(key),
            Self::Item(index) => value.items().get(*index),
        }
    }

    pub(super) fn part_of_mut<'a>(&self, value: &'a mut Value) -> Option<&'a mut Value> {
        match (self, &mut value.kind) {
            (Self::Field(key), Kind::Record(_, fields) | Kind::Map(fields)) => fields
                .iter_mut()
                .find(|field| field.key == *key)
                .map(|field| &mut field.value),
            (Self::Item(index), Kind::Tuple(_, items) | Kind::List(items)) => items.get_mut(*index),
            _ => None,
        }
    }
}

/// The value at the end of the hops, if it is written.
pub fn follow<'a>(value: &'a Value, hops: &[Hop]) -> Option<&'a Value> {
    hops.iter().try_fold(value, |value, hop| hop.part_of(value))
}

pub(super) fn follow_mut<'a>(value: &'a mut Value, hops: &[Hop]) -> Option<&'a mut Value> {
    hops.iter()
        .try_fold(value, |value, hop| hop.part_of_mut(value))
}

/// Puts `new` in the place of the value whose text begins where `old` does.
pub fn replace_at(tree: &mut Value, old: &Span, new: Value) {
    if let Some(hops) = hops_to(tree, old)
        && let Some(value) = follow_mut(tree, &hops)
    {
        *value = new;
    }
}

/// The list that an item's hops lead through, and the item's place in it.
fn list_holding<'a>(tree: &'a mut Value, item: &[Hop]) -> Option<(&'a mut Vec<Value>, usize)> {
    let (Hop::Item(index), to_list) = item.split_last()? else {
        return None;
    };
    match &mut follow_mut(tree, to_list)?.kind {
        Kind::List(items) => Some((items, *index)),
        _ => None,
    }
}

/// Puts an item at the place that `to` names before the move. `None` unless both are in lists.
pub(super) fn move_item(tree: &mut Value, from: &[Hop], mut to: Vec<Hop>) -> Option<()> {
    let (items, index) = list_holding(tree, from)?;
    let item = items.remove(index);
    let old_list = &from[..from.len() - 1];
    if to.starts_with(old_list)
        && let Some(Hop::Item(later)) = to.get_mut(old_list.len())
        && *later > index
    {
        *later -= 1;
    }
    // A list that is dropped has no item on the way to `to`, and is not `to`'s own.
    if !to.starts_with(old_list) {
        drop_if_unused(tree, old_list);
    }
    let (items, index) = list_holding(tree, &to)?;
    items.insert(index, item);
    Some(())
}

/// Takes away a field that holds an empty list, if it was written only to be added to.
pub(super) fn drop_if_unused(tree: &mut Value, list: &[Hop]) -> Option<()> {
    let (Hop::Field(key), to_holder) = list.split_last()? else {
        return None;
    };
    let value = follow(tree, list)?;
    let is_empty = matches!(&value.kind, Kind::List(items) if items.is_empty());
    if is_empty
        && value.span.source.path == Path::new(DEFAULT_ORIGIN)
        && let Kind::Record(_, fields) = &mut follow_mut(tree, to_holder)?.kind
    {
        fields.retain(|field| field.key != *key);
    }
    Some(())
}

/// Whether the hops are `nodes.I`, followed by any number of `children.I`.
pub fn leads_to_node(hops: &[Hop]) -> bool {
    match hops {
        [list, Hop::Item(_)] => list.is_field("nodes"),
        [parent @ .., list, Hop::Item(_)] => list.is_field("children") && leads_to_node(parent),
        _ => false,
    }
}

pub fn node_name(node: &Value) -> Option<&str> {
    node.get("name")?.text()
}

/// Calls `visit` with every node of the tree and the hops to it, each before its children.
pub(super) fn visit_nodes<'a>(tree: &'a Value, visit: &mut impl FnMut(&'a Value, &[Hop])) {
    fn visit_list<'a>(
        holder: &'a Value,
        key: &str,
        hops: &mut Vec<Hop>,
        visit: &mut impl FnMut(&'a Value, &[Hop]),
    ) {
        let Some(list) = holder.get(key) else { return };
        hops.push(Hop::field(key));
        for (index, node) in list.items().iter().enumerate() {
            hops.push(Hop::Item(index));
            visit(node, hops);
            visit_list(node, "children", hops, visit);
            hops.pop();
        }
        hops.pop();
    }
    visit_list(tree, "nodes", &mut Vec::new(), visit);
}

/// The hops to the value whose text begins where `wanted` does. In an edited tree, that text may be
/// an edit's.
pub fn hops_to(tree: &Value, wanted: &Span) -> Option<Vec<Hop>> {
    let where_written = reversed_hops_to(tree, wanted, Search::WhereWritten);
    let mut hops = where_written.or_else(|| reversed_hops_to(tree, wanted, Search::Everywhere))?;
    hops.reverse();
    Some(hops)
}

#[derive(Clone, Copy, PartialEq)]
enum Search {
    /// Quick, but misses what has been moved.
    WhereWritten,
    Everywhere,
}

fn reversed_hops_to(value: &Value, wanted: &Span, search: Search) -> Option<Vec<Hop>> {
    if Arc::ptr_eq(&value.span.source, &wanted.source) {
        if value.span.range.start == wanted.range.start {
            return Some(Vec::new());
        }
        if search == Search::WhereWritten && !value.span.range.contains(&wanted.range.start) {
            return None;
        }
    }
    for field in value.fields() {
        if let Some(mut hops) = reversed_hops_to(&field.value, wanted, search) {
            hops.push(Hop::field(&field.key));
            return Some(hops);
        }
    }
    for (index, item) in value.items().iter().enumerate() {
        if let Some(mut hops) = reversed_hops_to(item, wanted, search) {
            hops.push(Hop::Item(index));
            return Some(hops);
        }
    }
    None
}

/// The path that a person would write for these hops: from the nearest named node, and with effects
/// by name. Two spellings of one place give the same path.
pub fn path_of(tree: &Value, hops: &[Hop]) -> String {
    let mut parts: Vec<String> = Vec::new();
    let mut holder = Some(tree);
    for (depth, hop) in hops.iter().enumerate() {
        let value = holder.and_then(|holder| hop.part_of(holder));
        let own_name = value
            .filter(|_| leads_to_node(&hops[..=depth]))
            .and_then(node_name);
        let is_parameter = depth == 1 && hops[0].is_field("params") && value.is_some();
        let is_effect = depth > 0 && hops[depth - 1].is_field("effects");
        match (hop, own_name) {
            (_, Some(name)) => parts = vec![name.into()],
            (Hop::Field(key), _) if is_parameter => parts = vec![key.clone()],
            (Hop::Field(key), _) => parts.push(key.clone()),
            (Hop::Item(index), _) if is_effect => {
                parts.push(effect_part(holder.map_or(&[], Value::items), *index))
            }
            (Hop::Item(index), _) => parts.push(index.to_string()),
        }
        holder = value;
    }
    parts.join(".")
}

/// A name finds only the first effect that has it, so a later one goes by its place.
fn effect_part(effects: &[Value], index: usize) -> String {
    let name = effects
        .get(index)
        .map(effect_name)
        .filter(|name| !name.is_empty());
    let is_first = |name: &String| {
        effects[..index]
            .iter()
            .all(|earlier| effect_name(earlier) != *name)
    };
    name.filter(is_first).unwrap_or_else(|| index.to_string())
}
