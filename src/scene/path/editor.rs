//! Finds paths in one file's tree, and applies edits to it.

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock},
};

use super::{
    edit::{Change, Edit},
    hops::{Hop, drop_if_unused, follow, follow_mut, move_item, node_name, visit_nodes},
    route::{PathWalk, write_along},
};
use crate::{
    diagnostic::{Diagnostic, Source, Span},
    scene::{
        Settings,
        decode::fields::field_names,
        record::{Record, Type},
    },
    syntax::{Kind, Value},
};

/// The name under which effects added to `scene` gather.
const LIVE_REGION: &str = "live";

/// A file's tree, to find paths in and to edit. An edit that is refused changes nothing.
#[derive(Clone)]
pub struct TreeEditor {
    tree: Value,
    /// Where the named nodes were when one was first asked for, so that many edits do not each
    /// search the whole tree. Clones share it.
    node_places: Arc<OnceLock<HashMap<String, Vec<Hop>>>>,
}

impl TreeEditor {
    pub fn new(tree: Value) -> Self {
        Self {
            tree,
            node_places: Arc::default(),
        }
    }

    pub fn tree(&self) -> &Value {
        &self.tree
    }

    pub fn find_node(&self, name: &str) -> Option<Vec<Hop>> {
        let places = self.node_places.get_or_init(|| {
            let mut places = HashMap::new();
            visit_nodes(&self.tree, &mut |node, hops| {
                if let Some(name) = node_name(node) {
                    places
                        .entry(name.to_owned())
                        .or_insert_with(|| hops.to_vec());
                }
            });
            places
        });
        if let Some(hops) = places.get(name)
            && follow(&self.tree, hops).and_then(node_name) == Some(name)
        {
            return Some(hops.clone());
        }
        // An edit may have moved, added or renamed it since.
        let mut found = None;
        visit_nodes(&self.tree, &mut |node, hops| {
            if found.is_none() && node_name(node) == Some(name) {
                found = Some(hops.to_vec());
            }
        });
        found
    }

    /// The value at a path within this file, or its default.
    pub fn get(&self, path: &str) -> Result<Value, Diagnostic> {
        let span = Span::new(&Source::new("path", path), 0..path.len());
        Ok(self.route(path, &span)?.value.into_owned())
    }

    /// The way to a path within this file. `span` is where the path was given.
    pub fn route(&self, path: &str, span: &Span) -> Result<PathWalk<'_>, Diagnostic> {
        let mut parts = path.split('.');
        let head = parts.next().unwrap_or_default();
        let mut route = self.route_to_head(head, span)?;
        for part in parts {
            route = route.step(part, span)?;
        }
        Ok(route)
    }

    /// The scene's own fields, its parameters and its nodes share one namespace.
    fn route_to_head(&self, head: &str, span: &Span) -> Result<PathWalk<'_>, Diagnostic> {
        let to_field = || {
            let scene = Some(Type::Record(Settings::info()));
            PathWalk::starting_at(&self.tree, scene, Vec::new()).step(head, span)
        };
        if Settings::reserves(head, false) {
            return to_field();
        }
        let parameter_hops = vec![Hop::field("params"), Hop::field(head)];
        if let Some(parameter) = follow(&self.tree, &parameter_hops) {
            return Ok(PathWalk::starting_at(parameter, None, parameter_hops));
        }
        if let Some(hops) = self.find_node(head)
            && let Some(node) = follow(&self.tree, &hops)
        {
            return Ok(PathWalk::starting_at(node, Some(Type::Node), hops));
        }
        if Settings::reserves(head, true) {
            return to_field();
        }
        let mut names = field_names(&[Settings::info()]);
        names.extend(
            self.tree
                .get("params")
                .iter()
                .flat_map(|params| params.fields())
                .map(|field| field.key.clone()),
        );
        visit_nodes(&self.tree, &mut |node, _| {
            names.extend(node_name(node).map(Into::into))
        });
        Err(Diagnostic::error(format!(
            "no node, parameter or scene field is named `{head}`"
        ))
        .at(span)
        .suggest(head, names))
    }

    pub fn apply(&mut self, edit: &Edit) -> Result<(), Diagnostic> {
        let path = match edit.changed_path() {
            Some(path) => path,
            None => self.live_effects()?,
        };
        let route = self.route(&path, &edit.span)?;
        match &edit.change {
            Change::Set(value) => {
                let steps = route.into_steps();
                *write_along(&mut self.tree, steps) = value.clone();
            }
            Change::Add(value) => {
                if !matches!(route.value.kind, Kind::List(_)) {
                    return Err(Diagnostic::error(format!("`{path}` is not a list")).at(&edit.span));
                }
                let steps = route.into_steps();
                if let Kind::List(items) = &mut write_along(&mut self.tree, steps).kind {
                    items.push(value.clone());
                }
            }
            Change::Remove => {
                let hops = route.hops();
                if self.remove(&hops).is_none() {
                    return Err(Diagnostic::error(format!(
                        "`{path}` is not written, so it cannot be removed"
                    ))
                    .at(&edit.span));
                }
            }
            Change::Move(destination) => {
                let from = route.hops();
                self.move_item(&from, destination, edit)?;
            }
        }
        Ok(())
    }

    fn move_item(
        &mut self,
        from: &[Hop],
        destination: &str,
        edit: &Edit,
    ) -> Result<(), Diagnostic> {
        let route = self.route(destination, &edit.span)?;
        let mut to = route.hops();
        if let Kind::List(items) = &route.value.kind {
            to.push(Hop::Item(items.len()));
        }
        let refusal = |why: &str| {
            Diagnostic::error(format!("`{}` cannot be moved {why}", edit.path)).at(&edit.span)
        };
        if to.len() > from.len() && to.starts_with(from) {
            return Err(refusal("into itself"));
        }
        let mut tree = self.tree.clone();
        write_along(&mut tree, route.into_steps());
        move_item(&mut tree, from, to).ok_or_else(|| refusal("there"))?;
        self.tree = tree;
        Ok(())
    }

    /// The path of the list for effects that are added to `scene`. Its region is added if there is
    /// none.
    fn live_effects(&mut self) -> Result<String, Diagnostic> {
        if self.find_node(LIVE_REGION).is_none() {
            self.apply(&Edit::add(
                "scene",
                &format!("PostProcess(name: \"{LIVE_REGION}\")"),
                "add",
            )?)?;
        }
        Ok(format!("{LIVE_REGION}.effects"))
    }

    /// `None` if the hops lead to no written field and to no item of a list.
    fn remove(&mut self, hops: &[Hop]) -> Option<()> {
        follow(&self.tree, hops)?;
        let (last, to_holder) = hops.split_last()?;
        match (last, &mut follow_mut(&mut self.tree, to_holder)?.kind) {
            (Hop::Item(index), Kind::List(items)) => drop(items.remove(*index)),
            (Hop::Field(key), Kind::Record(_, fields) | Kind::Map(fields)) => {
                fields.retain(|field| field.key != *key)
            }
            _ => return None,
        }
        drop_if_unused(&mut self.tree, to_holder);
        Some(())
    }
}
