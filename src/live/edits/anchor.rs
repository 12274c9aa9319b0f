//! What an edit belongs to: a thing that is known again when its file has changed around it.

use std::{collections::HashMap, sync::Arc};

use super::matching::{Match, match_items};
use crate::{
    diagnostic::Span,
    scene::{
        Node,
        path::{Hop, TreeEditor, hops_to, leads_to_node, node_name},
    },
    syntax::{Kind, Value},
};

/// A node, an effect, a key or any other item of a list.
#[derive(Clone)]
pub enum Thing {
    /// The file itself, for its own fields and its parameters.
    File,
    Named(String),
    /// The item whose text begins at this byte of this version of the file.
    Written {
        file: Value,
        offset: usize,
    },
    /// An item that an earlier edit made, by the text of that edit's value.
    Made(Span),
}

impl PartialEq for Thing {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File, Self::File) => true,
            (Self::Named(name), Self::Named(other)) => name == other,
            (
                Self::Written { file, offset },
                Self::Written {
                    file: other_file,
                    offset: other_offset,
                },
            ) => file.is(other_file) && offset == other_offset,
            (Self::Made(span), Self::Made(other)) => {
                Arc::ptr_eq(&span.source, &other.source) && span.range.start == other.range.start
            }
            _ => false,
        }
    }
}

impl Thing {
    /// An `Include` of the file that is written as `written`.
    pub fn of_include(node: &Node, written: &Value) -> Self {
        match &node.common.name {
            Some(name) => Self::Named(name.clone()),
            None => Self::at(&node.span, written),
        }
    }

    fn at(span: &Span, written: &Value) -> Self {
        if Arc::ptr_eq(&span.source, &written.span.source) {
            Self::Written {
                file: written.clone(),
                offset: span.range.start,
            }
        } else {
            Self::Made(span.clone())
        }
    }

    /// Where it is in a tree: its version of the file, with or without edits.
    pub fn find(&self, editor: &TreeEditor) -> Option<Vec<Hop>> {
        match self {
            Self::File => Some(Vec::new()),
            Self::Named(name) => editor.find_node(name),
            Self::Written { file, offset } => hops_to(
                editor.tree(),
                &Span::new(&file.span.source, *offset..*offset),
            ),
            Self::Made(span) => hops_to(editor.tree(), span),
        }
    }

    /// What a message calls it.
    pub fn describe(&self) -> String {
        match self {
            Self::File => "the file that it led into".into(),
            Self::Named(name) => format!("the node `{name}`"),
            Self::Written { file, offset } => {
                let span = Span::new(&file.span.source, *offset..*offset);
                let (line, _) = span.line_and_column();
                let kind: String = span.source.text[span.range.start..]
                    .chars()
                    .take_while(char::is_ascii_alphabetic)
                    .collect();
                if kind.is_empty() {
                    format!("the entry that was on line {line}")
                } else {
                    format!("the `{kind}` that was on line {line}")
                }
            }
            Self::Made(_) => "what an earlier edit made".into(),
        }
    }
}

/// A place in a file, told from the nearest thing that holds it.
#[derive(Clone)]
pub struct Anchor {
    /// The includes that lead to the file, outermost first.
    pub includes: Vec<Thing>,
    pub thing: Thing,
    /// The way on from the thing.
    pub rest: Vec<Hop>,
}

impl Anchor {
    /// The anchor for the place that `hops` lead to in `edited`, which is `written` after some
    /// edits.
    pub fn new(includes: Vec<Thing>, written: &Value, edited: &Value, hops: &[Hop]) -> Self {
        let mut anchor = Self {
            includes,
            thing: Thing::File,
            rest: hops.to_vec(),
        };
        let mut holder = edited;
        for (depth, hop) in hops.iter().enumerate() {
            let Some(value) = hop.part_of(holder) else {
                break;
            };
            let (taken, rest) = hops.split_at(depth + 1);
            if let Some(thing) = identify(value, holder, taken, written) {
                anchor.thing = thing;
                anchor.rest = rest.to_vec();
            }
            holder = value;
        }
        anchor
    }

    /// The way to the place from the top of a tree.
    pub fn find(&self, editor: &TreeEditor) -> Option<Vec<Hop>> {
        let mut hops = self.thing.find(editor)?;
        hops.extend_from_slice(&self.rest);
        Some(hops)
    }
}

/// The thing that `value` is, if it can move apart from what holds it.
fn identify(value: &Value, holder: &Value, hops: &[Hop], written: &Value) -> Option<Thing> {
    if !matches!(holder.kind, Kind::List(_)) {
        return None;
    }
    if let Some(name) = node_name(value).filter(|_| leads_to_node(hops)) {
        return Some(Thing::Named(name.into()));
    }
    match Thing::at(&value.span, written) {
        // A list that one edit or one default gives as a whole never changes its order.
        Thing::Made(span) if Arc::ptr_eq(&span.source, &holder.span.source) => None,
        thing => Some(thing),
    }
}

/// How closely an item of a newer file must resemble a thing to be taken for it.
#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    /// For a thing that was there until this save, and may have been changed by it.
    Similar,
    /// For one that has been away. Something merely like it is more probably new.
    Identical,
}

/// Follows things from one version of a file to another. Each pair of versions is compared once.
#[derive(Default)]
pub struct AnchorTracker {
    /// By the addresses of the two trees, which outlive this.
    comparisons: HashMap<[usize; 2], HashMap<usize, Match>>,
}

impl AnchorTracker {
    /// The same thing in the version `now`.
    pub fn follow(&mut self, thing: &Thing, now: &Value, likeness: Likeness) -> Option<Thing> {
        let Thing::Written { file, offset } = thing else {
            return Some(thing.clone());
        };
        if file.is(now) {
            return Some(thing.clone());
        }
        let matches = self
            .comparisons
            .entry([file.address(), now.address()])
            .or_insert_with(|| match_items(file, now));
        let found = matches
            .get(offset)
            .filter(|found| found.is_unchanged || likeness == Likeness::Similar)?;
        Some(Thing::Written {
            file: now.clone(),
            offset: found.offset,
        })
    }
}
