//! The player's methods that read and change the scene's values.

use std::{mem, sync::Arc};

use super::Player;
use crate::{
    Error,
    diagnostic::Diagnostic,
    live::{
        edits::{Document, EditHistory, EffectHandle, freeze, take_back_addition},
        lookup::find,
        room::Room,
    },
    scene::{Scene, path::Edit},
};

impl Player {
    /// The value at a path, as RON: what the file or an edit gives, or else the default.
    pub fn get(&self, path: &str) -> Result<String, Error> {
        let asked = Edit::remove(path, "path");
        let Some(file) = self.scene.edited_trees.get(asked.prefix()) else {
            let name = asked.prefix().trim_end_matches('/');
            let report = Diagnostic::error(format!("no include is named `{name}`"));
            return Err(report.at(&asked.span).into());
        };
        let value = file.get(asked.local_path())?;
        // An `Include`'s own value outranks its file's, but not an edit.
        let written = &self.scene.trees[asked.prefix()];
        let is_parameter = written
            .get("params")
            .is_some_and(|all| all.get(asked.local_path()).is_some());
        if is_parameter
            && Arc::ptr_eq(&value.span.source, &written.span.source)
            && let Some(include) = asked.prefix().strip_suffix('/')
            && let Ok(given) = self.get(&format!("{include}.values.{}", asked.local_path()))
        {
            return Ok(given);
        }
        Ok(value.to_string())
    }

    /// Sets a value or a parameter, such as `set("look.display.curve", "Aces")`. It acts as if it had
    /// always been written so. For what changes as a game runs, see [`Self::drive`] and [`Self::move_node`].
    pub fn set(&mut self, path: &str, ron: &str) -> Result<(), Error> {
        self.set_all(&[format!("{path}={ron}")])
    }

    /// Makes several `PATH=VALUE` edits at once: all of them, or none.
    pub fn set_all(&mut self, assignments: &[impl AsRef<str>]) -> Result<(), Error> {
        let edits = assignments
            .iter()
            .map(|text| Edit::parse(text.as_ref(), "set"));
        self.edit(edits.collect::<Result<_, _>>()?)
    }

    /// The names of the scene's `variants`, as they are written.
    pub fn variants(&self) -> Vec<String> {
        let all = self.scene.settings.variants.0.iter();
        all.map(|variant| variant.key.clone()).collect()
    }

    /// Chooses one of the scene's `variants`, or with `None` its own `params`.
    pub fn set_variant(&mut self, name: Option<&str>) -> Result<(), Error> {
        let before = mem::replace(&mut self.document.loader.variant, name.map(Into::into));
        let outcome = self.replace_edits(&self.edit_history());
        if outcome.is_err() {
            self.document.loader.variant = before;
        }
        outcome
    }

    /// Adds an effect or a node to the named node, or to `scene`. A `Shader` may give its WGSL as
    /// `source` instead of a `file`.
    pub fn add(&mut self, target: &str, ron: &str) -> Result<(), Error> {
        self.edit(vec![Edit::add(target, ron, "add")?])
    }

    /// Removes a node, an effect, an entry of a list or a written field.
    pub fn remove(&mut self, path: &str) -> Result<(), Error> {
        // What a game adds and removes again and again must leave no edits behind.
        let mut edits = self.edit_history();
        if find(&self.scene, path)
            .is_ok_and(|found| take_back_addition(&mut edits, &self.scene, found))
        {
            return self.replace_edits(&edits);
        }
        self.edit(vec![Edit::remove(path, "remove")])
    }

    /// Enables or disables a node or an effect. A region that claims the display registers anew,
    /// last.
    pub fn set_enabled(&mut self, path: &str, enabled: bool) -> Result<(), Error> {
        self.set(&format!("{path}.enabled"), &enabled.to_string())
    }

    /// Adds an effect as [`Self::add`] does, begins it now, and returns a handle to it.
    pub fn add_effect(&mut self, target: &str, ron: &str) -> Result<EffectHandle, Error> {
        let before = self.edit_history();
        let addition = Edit::add(target, ron, "add")?;
        let handle = EffectHandle::of(&addition);
        self.edit(vec![addition])?;
        let Ok(path) = self.effect_path(&handle) else {
            self.replace_edits(&before)?;
            return Err(Error::Invalid(format!("`{ron}` is not an effect")));
        };
        if self.get(&format!("{path}.play_on_start"))? == "true" {
            self.trigger(&path, None)?;
        }
        Ok(handle)
    }

    /// The path that the effect has now, for [`Self::fade`] and [`Self::trigger`].
    pub fn effect_path(&self, handle: &EffectHandle) -> Result<String, Error> {
        handle.path_in(&self.scene)
    }

    /// Sets one of an added effect's fields.
    pub fn set_effect(
        &mut self,
        handle: &EffectHandle,
        field: &str,
        ron: &str,
    ) -> Result<(), Error> {
        let mut edits = self.edit_history();
        handle.set_in(&mut edits, field, ron)?;
        self.replace_edits(&edits)
    }

    /// Takes an added effect away again, and with it the edits that tuned it.
    pub fn remove_effect(&mut self, handle: &EffectHandle) -> Result<(), Error> {
        let mut edits = self.edit_history();
        handle.remove_from(&mut edits)?;
        self.replace_edits(&edits)
    }

    /// How many edits are applied and not frozen.
    pub fn pending_edits(&self) -> usize {
        self.document.count_applied()
    }

    /// A warning for each edit that is kept but not applied, because what it tuned has left the
    /// file or no longer takes it. Every reload tries these edits again.
    pub fn unplaced_edits(&self) -> Vec<Diagnostic> {
        self.document.unplaced()
    }

    /// Drops those edits, and keeps the others.
    pub fn drop_unplaced_edits(&mut self) {
        self.document.drop_unplaced();
    }

    /// The edits as they stand, to give to [`Self::restore_edits`] later.
    pub fn edit_history(&self) -> EditHistory {
        self.document.history()
    }

    /// Replaces all edits by earlier ones.
    pub fn restore_edits(&mut self, history: EditHistory) -> Result<(), Error> {
        self.change(|document, room| document.restore(&history, room))
    }

    /// Drops every edit.
    pub fn revert(&mut self) -> Result<(), Error> {
        self.drop_unplaced_edits();
        if self.pending_edits() == 0 {
            return Ok(());
        }
        self.replace_edits(&EditHistory::default())
    }

    /// The top file's text with every applied edit written into it. Only the bytes of what was
    /// edited differ.
    pub fn frozen_text(&mut self) -> Result<String, Error> {
        freeze::frozen_text(&mut self.document, &self.scene)
    }

    /// Writes every applied edit into the scene's file on disk, atomically, and returns how many
    /// there were. Changes made on disk meanwhile are loaded first, never written over.
    /// [`Self::unplaced_edits`] stay.
    pub fn freeze(&mut self) -> Result<usize, Error> {
        self.reload_if_changed()?;
        let count = self.pending_edits();
        if count > 0 {
            freeze::write(&mut self.document, &self.scene)?;
            self.reload()?;
        }
        Ok(count)
    }

    /// A player of the files as a freeze would leave them. It has yet to be loaded.
    pub(crate) fn as_if_frozen(&mut self) -> Result<Self, Error> {
        let mut player = Self::unloaded(crate::Memory::default(), "");
        player.document = freeze::frozen_document(&mut self.document, &self.scene)?;
        Ok(player)
    }

    pub(crate) fn reload_if_changed(&mut self) -> Result<(), Error> {
        if self.error.is_some() || self.document.loader.assets.changed() {
            self.reload()?;
        }
        Ok(())
    }

    /// What [`Self::frozen_text`] gave when the edits were these, if that can still be told.
    pub(crate) fn earlier_text(&mut self, history: &EditHistory) -> Option<String> {
        freeze::earlier_text(&mut self.document, history)
    }

    /// Makes all the edits, or none.
    pub(crate) fn edit(&mut self, new: Vec<Edit>) -> Result<(), Error> {
        self.change(|document, room| document.edit(new, room))
    }

    fn replace_edits(&mut self, edits: &EditHistory) -> Result<(), Error> {
        self.change(|document, room| document.replace(edits, room))
    }

    /// Runs the scene that a change of the edits makes.
    pub(super) fn change(
        &mut self,
        change: impl FnOnce(&mut Document, Room) -> Result<Scene, Error>,
    ) -> Result<(), Error> {
        let (document, room) = self.document_and_room();
        let scene = change(document, room)?;
        document.loader.assets.age();
        self.adopt(scene);
        self.watch_files();
        Ok(())
    }
}
