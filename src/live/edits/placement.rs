//! Applies each live edit to the thing that it belongs to, wherever that now is, as a load comes to
//! its file.

use std::collections::HashMap;

use super::{
    anchor::{Anchor, AnchorTracker, Thing},
    live_edit::{AppliedAt, LiveEdit, State},
};
use crate::{
    diagnostic::Diagnostic,
    scene::{
        Node, Reviser,
        path::{Change, Edit, Hop, TreeEditor, include_prefix, path_of},
    },
    syntax::Value,
};

/// One use of a file in the scene.
struct IncludedFile {
    /// What paths into it begin with.
    prefix: String,
    /// The file without edits.
    written: TreeEditor,
    /// The includes that lead to it, outermost first.
    includes: Vec<Include>,
}

#[derive(Clone)]
struct Include {
    thing: Thing,
    /// The file that it stands in.
    written_in: Value,
}

pub struct Placer<'a> {
    edits: &'a [LiveEdit],
    /// What has become of each edit, once the load has come to its file.
    outcomes: Vec<Option<LiveEdit>>,
    /// The parts so far, by their prefixes.
    parts: HashMap<String, IncludedFile>,
    tracker: AnchorTracker,
}

impl<'a> Placer<'a> {
    pub fn new(edits: &'a [LiveEdit]) -> Self {
        // A refusal stands until the caller has the edit tried again.
        let outcomes = edits
            .iter()
            .map(|live| live.is_refused().then(|| live.clone()))
            .collect();
        Self {
            edits,
            outcomes,
            parts: HashMap::new(),
            tracker: AnchorTracker::default(),
        }
    }

    /// Each edit as it now stands. A new one is still `Untried` if its path leads into no file.
    pub fn finish(self) -> Vec<LiveEdit> {
        let unreached =
            |live: &LiveEdit| match live.anchor.as_ref().map(|anchor| anchor.includes.last()) {
                Some(include) => LiveEdit {
                    state: State::Missing(include.cloned().unwrap_or(Thing::File)),
                    ..live.clone()
                },
                None => live.clone(),
            };
        self.edits
            .iter()
            .zip(self.outcomes)
            .map(|(live, outcome)| outcome.unwrap_or_else(|| unreached(live)))
            .collect()
    }

    fn part(&self, include: Option<&Node>, written: &TreeEditor) -> IncludedFile {
        let written = written.clone();
        let Some(node) = include else {
            return IncludedFile {
                prefix: String::new(),
                written,
                includes: Vec::new(),
            };
        };
        let outer_prefix = include_prefix(&node.path);
        // A name that holds a slash has no such part, and fails the load.
        let outer = self.parts.get(outer_prefix).unwrap_or(&self.parts[""]);
        let mut includes = outer.includes.clone();
        let written_in = outer.written.tree().clone();
        includes.push(Include {
            thing: Thing::of_include(node, &written_in),
            written_in,
        });
        IncludedFile {
            prefix: format!("{}/", node.path),
            written,
            includes,
        }
    }

    fn leads_into(&mut self, live: &LiveEdit, part: &IncludedFile) -> bool {
        let Some(anchor) = &live.anchor else {
            return live.edit.prefix() == part.prefix;
        };
        let mut is_same = |(thing, include): (&Thing, &Include)| {
            self.tracker
                .follow(thing, &include.written_in, live.likeness())
                .as_ref()
                == Some(&include.thing)
        };
        anchor.includes.len() == part.includes.len()
            && anchor.includes.iter().zip(&part.includes).all(&mut is_same)
    }

    /// The edit once it is applied, or the state that it is left in.
    fn place(
        &mut self,
        live: &LiveEdit,
        part: &IncludedFile,
        editor: &mut TreeEditor,
    ) -> Result<LiveEdit, State> {
        let hops = match &live.anchor {
            Some(anchor) => self
                .find_again(anchor, live, part, editor)
                .ok_or_else(|| State::Missing(anchor.thing.clone()))?,
            None => hops_of(&live.edit, editor).map_err(State::Refused)?,
        };
        let mut edit = aimed(&live.edit, &part.prefix, &hops, editor).map_err(State::Refused)?;
        let destination = self.aim_move(&mut edit, live, part, editor)?;
        let includes = part
            .includes
            .iter()
            .map(|include| include.thing.clone())
            .collect();
        let anchor = Anchor::new(includes, part.written.tree(), editor.tree(), &hops);
        let written = written_value(&edit, &anchor, &part.written);
        if let Some(before) = &live.anchor {
            // The way now passes another item than it did: the list that an earlier edit set has
            // given way to the file's.
            if before.rest.len() != anchor.rest.len() {
                return Err(State::Missing(before.thing.clone()));
            }
            if !is_same(live.written.as_ref(), written.as_ref()) {
                return Err(State::Outdated);
            }
        }
        let found_written_value = written.is_some()
            && is_same(
                editor.get(edit.local_path()).ok().as_ref(),
                written.as_ref(),
            );
        editor.apply(&edit).map_err(State::Refused)?;
        let state = State::Applied(AppliedAt {
            hops,
            found_written_value,
        });
        Ok(LiveEdit {
            edit,
            anchor: Some(anchor),
            destination,
            written,
            shader: live.shader.clone(),
            state,
        })
    }

    /// Points a move at its destination, wherever that now is, and returns the anchor for that.
    fn aim_move(
        &mut self,
        edit: &mut Edit,
        live: &LiveEdit,
        part: &IncludedFile,
        editor: &TreeEditor,
    ) -> Result<Option<Anchor>, State> {
        let Change::Move(destination) = &mut edit.change else {
            return Ok(None);
        };
        let hops = match &live.destination {
            Some(anchor) => self
                .find_again(anchor, live, part, editor)
                .ok_or_else(|| State::Missing(anchor.thing.clone()))?,
            None => {
                let route = editor.route(destination, &edit.span);
                route.map_err(State::Refused)?.hops()
            }
        };
        *destination = path_of(editor.tree(), &hops);
        let written = part.written.tree();
        Ok(Some(Anchor::new(Vec::new(), written, editor.tree(), &hops)))
    }

    fn find_again(
        &mut self,
        anchor: &Anchor,
        live: &LiveEdit,
        part: &IncludedFile,
        editor: &TreeEditor,
    ) -> Option<Vec<Hop>> {
        let thing = self
            .tracker
            .follow(&anchor.thing, part.written.tree(), live.likeness())?;
        Anchor {
            thing,
            ..anchor.clone()
        }
        .find(editor)
    }
}

impl Reviser for Placer<'_> {
    fn revise(&mut self, include: Option<&Node>, written: &TreeEditor, editor: &mut TreeEditor) {
        let part = self.part(include, written);
        for (index, live) in self.edits.iter().enumerate() {
            if self.outcomes[index].is_none() && self.leads_into(live, &part) {
                let outcome = self
                    .place(live, &part, editor)
                    .unwrap_or_else(|state| LiveEdit {
                        state,
                        ..live.clone()
                    });
                self.outcomes[index] = Some(outcome);
            }
        }
        self.parts.insert(part.prefix.clone(), part);
    }

    fn restart(&mut self) {
        *self = Self::new(self.edits);
    }
}

/// The way to what the edit changes, going by its path.
fn hops_of(edit: &Edit, editor: &TreeEditor) -> Result<Vec<Hop>, Diagnostic> {
    match edit.changed_path() {
        Some(path) => Ok(editor.route(&path, &edit.span)?.hops()),
        None => Ok(Vec::new()),
    }
}

/// The edit with a path that takes these hops. The path stays as it was typed for as long as that
/// is right.
fn aimed(edit: &Edit, prefix: &str, hops: &[Hop], editor: &TreeEditor) -> Result<Edit, Diagnostic> {
    let with_path = |path: &str| Edit {
        path: format!("{prefix}{path}"),
        ..edit.clone()
    };
    if hops_of(edit, editor).is_ok_and(|typed| typed == hops) {
        return Ok(with_path(edit.local_path()));
    }
    let moved = with_path(&path_of(editor.tree(), hops));
    if hops_of(&moved, editor)? != hops {
        return Err(Diagnostic::error(format!(
            "`{}` is no longer the same sort of value",
            edit.path
        )));
    }
    Ok(moved)
}

/// What the file says at the anchor, or the default. An `add` and a `move` have none: the list or
/// the item may change as it likes.
fn written_value(edit: &Edit, anchor: &Anchor, written: &TreeEditor) -> Option<Value> {
    if edit.is_addition() || edit.is_move() {
        return None;
    }
    let hops = anchor.find(written)?;
    written.get(&path_of(written.tree(), &hops)).ok()
}

fn is_same(one: Option<&Value>, other: Option<&Value>) -> bool {
    match (one, other) {
        (Some(one), Some(other)) => one.same_as(other),
        _ => one.is_none() && other.is_none(),
    }
}
