//! A scene's files together with the live edits to them. Each change makes a new scene, or fails
//! and leaves all as it was.

use super::{
    ledger_order,
    live_edit::LiveEdit,
    loading::{EditLoader, Edited},
    shaders, supersede,
};
use crate::{
    Error,
    diagnostic::{Diagnostic, Diagnostics},
    live::room::Room,
    scene::{
        Loader, Scene,
        path::{Edit, is_within},
    },
};

/// All the live edits at one moment, for undoing.
#[derive(Clone, Default)]
pub struct EditHistory(pub(super) Vec<LiveEdit>);

pub struct Document {
    pub loader: Loader,
    /// Edits that stand for the whole run, and are never frozen.
    pub overrides: Vec<Edit>,
    pub(super) edits: Vec<LiveEdit>,
}

impl Document {
    pub fn new(loader: Loader) -> Self {
        Self {
            loader,
            overrides: Vec::new(),
            edits: Vec::new(),
        }
    }

    /// What is frozen outranks a value from the command line, be that a part of it or the whole
    /// around it.
    pub fn overrides_after_freeze(&self) -> Vec<Edit> {
        let mut overrides = self.overrides.clone();
        for frozen in self.applied().map(|live| &live.edit) {
            if frozen.is_move() || frozen.is_addition() {
                continue;
            }
            overrides.retain(|given| !is_within(&given.path, &frozen.path));
            if overrides
                .iter()
                .any(|given| is_within(&frozen.path, &given.path))
            {
                overrides.push(frozen.clone());
            }
        }
        overrides
    }

    pub(super) fn applied(&self) -> impl Iterator<Item = &LiveEdit> {
        self.edits.iter().filter(|live| live.is_applied())
    }

    pub fn count_applied(&self) -> usize {
        self.applied().count()
    }

    /// The overrides and the applied edits, with the paths that they have in the running scene.
    pub fn all_edits(&self) -> Vec<Edit> {
        let applied = self.applied().map(|live| &live.edit);
        self.overrides.iter().chain(applied).cloned().collect()
    }

    pub fn unplaced(&self) -> Vec<Diagnostic> {
        self.edits
            .iter()
            .filter_map(LiveEdit::why_unplaced)
            .collect()
    }

    pub fn drop_unplaced(&mut self) {
        self.edits.retain(LiveEdit::is_applied);
        shaders::lend(&mut self.loader, &self.edits);
    }

    pub fn history(&self) -> EditHistory {
        EditHistory(self.edits.clone())
    }

    /// Reads every file again, and puts each edit on its own thing.
    pub fn reload(&mut self, room: Room) -> Result<Scene, Diagnostics> {
        let good_files = self.loader.assets.forget_files();
        self.loader.assets.age();
        let edits = self.edits.clone();
        let loaded = self.edit_loader(room).load_what_fits(&edits);
        let kept = self.keep(loaded);
        if kept.is_err() {
            self.loader.assets.fall_back_to(good_files);
        }
        kept
    }

    /// Makes new edits after those that there are.
    pub fn edit(&mut self, new: Vec<Edit>, room: Room) -> Result<Scene, Error> {
        let new = new
            .into_iter()
            .map(|edit| self.within_variant(edit, room.0.scene));
        let loaded = self.load_with(self.edits.clone(), new.collect(), room);
        let loaded = loaded.and_then(|edited| {
            let reordering = ledger_order::edits_for_new_claims(room.0.scene, &edited.scene)?;
            if reordering.is_empty() {
                return Ok(edited);
            }
            self.load_with(edited.edits, reordering, room)
        });
        self.keep(loaded)
    }

    /// A parameter that the chosen variant sets is edited there, so that the other variants stay as they are.
    fn within_variant(&self, edit: Edit, running: &Scene) -> Edit {
        let Some(name) = &self.loader.variant else {
            return edit;
        };
        let variants = &running.settings.variants.0;
        let variant = variants.iter().find(|variant| variant.key == *name);
        let is_set_there = variant.is_some_and(|own| own.value.get(edit.target()).is_some());
        let is_given = self
            .overrides
            .iter()
            .any(|given| given.target() == edit.target());
        if !is_set_there || is_given {
            return edit;
        }
        Edit {
            path: format!("variants.{name}.{}", edit.path),
            ..edit
        }
    }

    /// Replaces all edits. One that the scene does not load with is kept aside.
    pub fn restore(&mut self, history: &EditHistory, room: Room) -> Result<Scene, Error> {
        let loaded = self.edit_loader(room).load_what_fits(&history.0);
        Ok(self.keep(loaded)?)
    }

    /// Replaces all edits, or fails if the scene does not load with them all.
    pub fn replace(&mut self, history: &EditHistory, room: Room) -> Result<Scene, Error> {
        let loaded = self.edit_loader(room).load(&history.0);
        Ok(self.keep(loaded)?)
    }

    /// The scene with `new` after `edits`.
    fn load_with(
        &mut self,
        mut edits: Vec<LiveEdit>,
        new: Vec<Edit>,
        room: Room,
    ) -> Result<Edited, Error> {
        let new_count = new.len();
        for edit in new {
            let mut live = LiveEdit::new(edit);
            shaders::name_file(&mut live, &self.loader, &edits)?;
            edits.push(live);
        }
        let mut edited = self.edit_loader(room).load(&edits)?;
        let mut are_all_kept = true;
        for live in edited.edits.split_off(edited.edits.len() - new_count) {
            are_all_kept &= supersede::append(&mut edited.edits, live);
        }
        if are_all_kept {
            return Ok(edited);
        }
        // A default that is written is not quite one that is not: a written `position` places a
        // node.
        Ok(self.edit_loader(room).load(&edited.edits)?)
    }

    /// Takes the edits of a load that succeeded. After one that failed, goes back to the old ones.
    fn keep<E>(&mut self, loaded: Result<Edited, E>) -> Result<Scene, E> {
        match loaded {
            Ok(Edited { scene, edits }) => {
                self.edits = edits;
                Ok(scene)
            }
            Err(error) => {
                shaders::lend(&mut self.loader, &self.edits);
                Err(error)
            }
        }
    }

    fn edit_loader<'a>(&'a mut self, room: Room<'a>) -> EditLoader<'a> {
        EditLoader {
            loader: &mut self.loader,
            overrides: &self.overrides,
            room,
        }
    }
}
