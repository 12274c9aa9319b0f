//! One live edit, with what it belongs to and how it stands.

use std::sync::Arc;

use super::anchor::{Anchor, Likeness, Thing};
use crate::{
    assets::File,
    diagnostic::Diagnostic,
    scene::path::{Change, Edit, Hop},
    syntax::Value,
};

#[derive(Clone)]
pub struct LiveEdit {
    /// Its path is the one that reached its place when it was last applied.
    pub edit: Edit,
    /// `None` until it is first applied, when its path is taken at its word.
    pub anchor: Option<Anchor>,
    /// For a move that has been applied: where it leads.
    pub destination: Option<Anchor>,
    /// What the file had at that place when the edit was made.
    pub written: Option<Value>,
    /// The code of a shader that it adds, which is no file yet.
    pub shader: Option<Arc<File>>,
    pub state: State,
}

#[derive(Clone)]
pub enum State {
    /// No load has tried it yet.
    Untried,
    Applied(AppliedAt),
    /// What it belongs to is not in the scene.
    Missing(Thing),
    /// The scene does not load with it.
    Refused(Diagnostic),
    /// Its own value has changed on disk, which ends it.
    Outdated,
}

/// Where an edit was applied.
#[derive(Clone)]
pub struct AppliedAt {
    /// From the top of its file, as the edits before it had left that.
    pub hops: Vec<Hop>,
    /// Whether it found the file's own value there, and not an earlier edit's.
    pub found_written_value: bool,
}

impl LiveEdit {
    pub fn new(edit: Edit) -> Self {
        Self {
            edit,
            anchor: None,
            destination: None,
            written: None,
            shader: None,
            state: State::Untried,
        }
    }

    pub fn place(&self) -> Option<&AppliedAt> {
        match &self.state {
            State::Applied(place) => Some(place),
            _ => None,
        }
    }

    pub fn is_refused(&self) -> bool {
        matches!(self.state, State::Refused(_))
    }

    pub fn renames(&self) -> bool {
        let last_hop = self.place().and_then(|place| place.hops.last());
        last_hop == Some(&Hop::field("name"))
    }

    pub fn is_applied(&self) -> bool {
        self.place().is_some()
    }

    /// The thing that it sets or adds, to which later edits may belong.
    pub fn made(&self) -> Option<Thing> {
        self.edit
            .value()
            .map(|value| Thing::Made(value.span.clone()))
    }

    pub fn likeness(&self) -> Likeness {
        if matches!(self.state, State::Missing(_)) {
            Likeness::Identical
        } else {
            Likeness::Similar
        }
    }

    /// Why it is kept without being applied, if it is.
    pub fn why_unplaced(&self) -> Option<Diagnostic> {
        let cause = match &self.state {
            State::Applied(_) | State::Outdated => return None,
            State::Untried => "the scene does not load".into(),
            State::Missing(thing) => format!("{} is not in the scene", thing.describe()),
            State::Refused(error) => error.message.clone(),
        };
        Some(Diagnostic::warning(format!(
            "`{}` is kept but not applied: {cause}",
            self.command()
        )))
    }

    /// As `fxrun ctl` takes it.
    fn command(&self) -> String {
        let path = &self.edit.path;
        match &self.edit.change {
            Change::Set(value) => format!("set {path}={value}"),
            Change::Add(value) => format!("add {path} {value}"),
            Change::Remove => format!("remove {path}"),
            Change::Move(destination) => format!("move {path} {destination}"),
        }
    }
}
