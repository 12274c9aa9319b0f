//! Reads a scene's tree of nodes, with those of its includes, into one list.

use std::mem;

use super::{edits::PendingEdits, include, memo::NodeMemo, node_reading::UnnamedSiblings};
use crate::{
    diagnostic::Diagnostic,
    limits,
    scene::{
        decode::{
            Decoder,
            fields::{field_names, read_fields},
        },
        model::{Include, Node, NodeId, Settings},
        record::{Record, Rule},
    },
    syntax::{Kind, Value},
};

/// One use of a scene file.
pub struct ReadFile {
    /// What the paths that lead into it begin with.
    pub prefix: String,
    pub settings: Settings,
    pub roots: Vec<NodeId>,
}

pub struct NodeReader<'a> {
    /// Each comes before its children.
    pub nodes: Vec<Node>,
    pub included: Vec<ReadFile>,
    pub edits: PendingEdits<'a>,
    pub memo: &'a mut NodeMemo,
}

/// What all the nodes of one list share.
#[derive(Clone, Copy)]
struct ListOwner {
    parent: Option<NodeId>,
    /// The decoder's, for their file.
    context_key: u64,
}

impl NodeReader<'_> {
    /// Reads the `Scene(…)` of the file that the decoder's scope is for. `parent` is its `Include`.
    pub fn read_file(
        &mut self,
        tree: &Value,
        parent: Option<NodeId>,
        decoder: &mut Decoder,
    ) -> Option<ReadFile> {
        let is_scene =
            matches!(tree.kind, Kind::Record(..)) && tree.name().is_none_or(|name| name == "Scene");
        if !is_scene {
            let message = format!(
                "a scene file holds `Scene(…)`, but this is {}",
                tree.describe()
            );
            let report = Diagnostic::error(message).at(&tree.name_span());
            return decoder.fail(report.hint("nodes go in its list: `Scene(nodes: [ … ])`"));
        }
        let owner = ListOwner {
            parent,
            context_key: decoder.context_key(),
        };
        let mut settings = Settings::default();
        let mut roots = Vec::new();
        let known = || field_names(&[Settings::info()]);
        read_fields(tree.fields(), known, decoder, |field, decoder| {
            if field.key == "nodes" {
                roots = self.read_list("nodes", &field.value, owner, decoder);
                return true;
            }
            settings.set(&field.key, &field.value, decoder)
        });
        Some(ReadFile {
            prefix: decoder.scope.prefix.clone(),
            settings,
            roots,
        })
    }

    fn read_list(
        &mut self,
        key: &str,
        list: &Value,
        owner: ListOwner,
        decoder: &mut Decoder,
    ) -> Vec<NodeId> {
        let mut ids = Vec::new();
        let mut siblings = UnnamedSiblings::default();
        let read_items = |list: &Value, decoder: &mut Decoder| {
            let Kind::List(items) = &list.kind else {
                return decoder.must_be("a list of nodes in `[…]`", list);
            };
            self.nodes.reserve(items.len());
            for item in items {
                let add = |item: &Value, decoder: &mut Decoder| {
                    self.add_node(item, owner, &mut siblings, decoder)
                };
                ids.extend(decoder.resolved(item, add));
            }
            Some(())
        };
        decoder.within(key, Rule::ANY, |decoder| decoder.resolved(list, read_items));
        ids
    }

    /// With all its descendants.
    fn add_node(
        &mut self,
        value: &Value,
        owner: ListOwner,
        siblings: &mut UnnamedSiblings,
        decoder: &mut Decoder,
    ) -> Option<NodeId> {
        let index = self.nodes.len();
        if index as u64 >= limits::NODES {
            let message = format!(
                "the scene has more than the limit of {} nodes",
                limits::NODES
            );
            return decoder.give_up(Diagnostic::error(message).at(&value.name_span()));
        }
        let read = self
            .memo
            .read(value, index, owner.context_key, siblings, decoder)?;
        siblings.count(&read.node);
        self.nodes.push(Node::new(read.node, owner.parent));

        if read.has_children
            && let Some(list) = value.get("children")
        {
            let inner = ListOwner {
                parent: Some(index),
                ..owner
            };
            let node = &self.nodes[index];
            self.nodes[index].children = decoder.as_owner(node.kind_name, node.id, |decoder| {
                self.read_list("children", list, inner, decoder)
            });
        }
        if let Some(include) = read.include {
            let node = &self.nodes[index];
            decoder.as_owner(node.kind_name, node.id, |decoder| {
                self.read_included(index, &include, decoder)
            });
        }
        Some(index)
    }

    /// Makes the nodes of its file the first children of the `Include` at `index`.
    fn read_included(
        &mut self,
        index: NodeId,
        include: &Include,
        decoder: &mut Decoder,
    ) -> Option<()> {
        let file = include.file.as_ref()?;
        let node = &self.nodes[index];
        let (tree, scope) = include::open(file, include, node, &mut self.edits, decoder)?;
        let seed = scope.seed;
        let outer = mem::replace(&mut decoder.scope, scope);
        let read = decoder.as_owner("Scene", seed, |decoder| {
            self.read_file(&tree, Some(index), decoder)
        });
        decoder.scope = outer;

        let read = read?;
        self.nodes[index]
            .children
            .splice(0..0, read.roots.iter().copied());
        self.included.push(read);
        Some(())
    }
}
