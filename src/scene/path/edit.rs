//! A change to a scene, as a path and a value.

use super::route::{PathWalk, write_along};
use crate::{
    diagnostic::{Diagnostic, Source, Span},
    scene::{model::include_prefix, node_records, record::Type},
    syntax::{self, Value},
};

/// The fields that `add` can be pointed at directly.
const LISTS: [&str; 7] = [
    "nodes",
    "children",
    "effects",
    "sub_emitters",
    "tints",
    "points",
    "targets",
];

#[derive(Clone, Debug)]
pub enum Change {
    Set(Value),
    /// Appends an effect or a node to the list that suits it.
    Add(Value),
    Remove,
    /// Takes an item out of its list. The local path names a list to append it to, or an item to
    /// put it before.
    Move(String),
}

/// A change that acts as if it were written in the file.
#[derive(Clone, Debug)]
pub struct Edit {
    pub path: String,
    /// Where the path was given.
    pub span: Span,
    pub change: Change,
}

impl Edit {
    /// Parses `PATH=VALUE`. `origin` names it in messages.
    pub fn parse(assignment: &str, origin: &str) -> Result<Self, Diagnostic> {
        let source = Source::new(origin, assignment);
        let Some((path, value)) = source.text.split_once('=') else {
            return Err(
                Diagnostic::error("expected `PATH=VALUE`").at(&Span::of(&source, &source.text))
            );
        };
        let value = syntax::parse_part(&source, value).map_err(|error| {
            error.hint("the value is RON: strings and CSS colours need double quotes")
        })?;
        Ok(Self {
            path: path.trim().into(),
            span: Span::of(&source, path.trim()),
            change: Change::Set(value),
        })
    }

    pub fn add(target: &str, ron: &str, origin: &str) -> Result<Self, Diagnostic> {
        let source = Source::new(origin, format!("{target} {ron}"));
        let value = syntax::parse_part(&source, &source.text[target.len()..])?;
        Ok(Self {
            path: target.into(),
            span: Span::new(&source, 0..target.len()),
            change: Change::Add(value),
        })
    }

    pub fn remove(path: &str, origin: &str) -> Self {
        Self {
            path: path.into(),
            span: Span::new(&Source::new(origin, path), 0..path.len()),
            change: Change::Remove,
        }
    }

    pub fn move_to(path: &str, destination: &str) -> Self {
        Self {
            change: Change::Move(destination.into()),
            ..Self::remove(path, "move")
        }
    }

    /// The node, parameter or scene field that the path starts with.
    pub fn target(&self) -> &str {
        self.path.split('.').next().unwrap_or_default()
    }

    /// The includes that the path leads through, such as `torch/`.
    pub fn prefix(&self) -> &str {
        include_prefix(self.target())
    }

    /// The path within the file that it leads into.
    pub fn local_path(&self) -> &str {
        &self.path[self.prefix().len()..]
    }

    pub fn is_addition(&self) -> bool {
        matches!(self.change, Change::Add(_))
    }

    pub fn is_move(&self) -> bool {
        matches!(self.change, Change::Move(_))
    }

    /// What is set or added.
    pub fn value(&self) -> Option<&Value> {
        match &self.change {
            Change::Set(value) | Change::Add(value) => Some(value),
            Change::Remove | Change::Move(_) => None,
        }
    }

    /// The local path of the value that changes, which for `add` is the list that grows.
    /// `None` for an effect that is added to `scene`, whose list may not exist yet.
    pub fn changed_path(&self) -> Option<String> {
        let path = self.local_path();
        let Change::Add(value) = &self.change else {
            return Some(path.into());
        };
        let adds_node = is_node(value);
        let names_list = LISTS.contains(&path.rsplit('.').next().unwrap_or(path));
        match path {
            "scene" if adds_node => Some("nodes".into()),
            "scene" => None,
            _ if names_list => Some(path.into()),
            _ if adds_node => Some(format!("{path}.children")),
            _ => Some(format!("{path}.effects")),
        }
    }
}

pub fn is_node(value: &Value) -> bool {
    let kinds = node_records();
    let mut names = kinds.iter().map(|records| records[0].name.as_str());
    names.any(|name| Some(name) == value.name())
}

/// Whether `inner` is the path `outer`, or leads to a part of its value.
pub fn is_within(inner: &str, outer: &str) -> bool {
    inner
        .strip_prefix(outer)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Sets a field of an effect that stands by itself.
pub fn set_in_effect(effect: &mut Value, edit: &Edit) -> Result<(), Diagnostic> {
    let mut route = PathWalk::starting_at(effect, Some(Type::Effect), Vec::new());
    for part in edit.path.split('.') {
        route = route.step(part, &edit.span)?;
    }
    let steps = route.into_steps();
    if let Change::Set(value) = &edit.change {
        *write_along(effect, steps) = value.clone();
    }
    Ok(())
}
