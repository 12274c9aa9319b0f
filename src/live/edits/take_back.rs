//! Removes something that an edit added by dropping that edit, with all those that belong to it.

use std::sync::Arc;

use super::{anchor::Thing, document::EditHistory, live_edit::LiveEdit};
use crate::{
    diagnostic::Span,
    live::lookup::Addressee,
    scene::{
        Scene,
        path::{Change, include_prefix},
    },
};

/// False, with nothing changed, if no edit added just this node or effect.
pub fn take_back_addition(history: &mut EditHistory, scene: &Scene, found: Addressee) -> bool {
    let node = &scene.nodes[found.node];
    let span = found
        .effect
        .map_or(&node.span, |index| &node.effects()[index].span);
    let Some(index) = history.0.iter().position(|live| adds(live, span)) else {
        return false;
    };
    // What belongs to it can no longer be told by names and places.
    let reshapes = |live: &LiveEdit| live.edit.is_move() || live.renames();
    if history.0[index..].iter().any(reshapes) {
        return false;
    }
    let removed_nodes = match found.effect {
        Some(_) => &[],
        None => &scene.nodes[scene.subtree(found.node)],
    };
    let paths: Vec<&str> = removed_nodes.iter().map(|node| &*node.path).collect();

    let mut later = history.0.split_off(index).into_iter();
    let mut dropped = Vec::from_iter(later.next().map(|addition| addition.edit.span.source));
    for live in later {
        let prefix = live.edit.prefix();
        let belongs = match live.anchor.as_ref().map(|anchor| &anchor.thing) {
            _ if paths.contains(&prefix.trim_end_matches('/')) => true,
            Some(Thing::Named(name)) => paths
                .iter()
                .any(|path| include_prefix(path) == prefix && path[prefix.len()..] == *name),
            Some(Thing::Made(made)) => dropped
                .iter()
                .any(|source| Arc::ptr_eq(source, &made.source)),
            _ => false,
        };
        if belongs {
            dropped.push(live.edit.span.source);
        } else {
            history.0.push(live);
        }
    }
    true
}

/// `span` is of a node's name, or of its kind or an effect's.
fn adds(live: &LiveEdit, span: &Span) -> bool {
    let Change::Add(value) = &live.edit.change else {
        return false;
    };
    let is_same = |own: Span| Arc::ptr_eq(&own.source, &span.source) && own.range == span.range;
    is_same(value.name_span()) || is_same(value.span_of("name"))
}
