//! Live edits. Each acts as if it were written in the file, until that same value changes on disk.
//!
//! An edit belongs to the thing that was tuned (`anchor`). Every load finds that thing anew
//! (`placement`), however the file has changed around it (`matching`).

mod added_effect;
mod anchor;
mod ledger_order;
mod live_edit;
mod loading;
mod matching;
mod outline;
mod placement;
#[cfg(feature = "cli")]
mod saved;
mod shaders;
mod supersede;

pub use added_effect::EffectHandle;
pub use live_edit::LiveEdit;
use loading::{EditLoader, Edited};
pub(super) use placement::Placer;
#[cfg(feature = "cli")]
pub use saved::SavedEdits;

use super::Player;
use crate::{
    Error,
    diagnostic::{Diagnostic, Diagnostics},
    live::room::Room,
    recipe::Snapshot,
    scene::path::{Edit, TreeEditor},
};

/// All the live edits at one moment, for undoing.
#[derive(Clone, Default)]
pub struct EditHistory(Vec<LiveEdit>);

impl Player {
    /// The value at a path, as RON: what the file or an edit gives, or else the default.
    pub fn get(&self, path: &str) -> Result<String, Error> {
        let asked = Edit::remove(path, "path");
        let file = self
            .edited_file(asked.prefix())
            .map_err(|error| error.at(&asked.span))?;
        Ok(file.get(asked.local_path())?.to_string())
    }

    /// One file's tree with the edits that lead into it.
    pub(crate) fn edited_file(&self, prefix: &str) -> Result<TreeEditor, Diagnostic> {
        let missing = || {
            Diagnostic::error(format!(
                "no include is named `{}`",
                prefix.trim_end_matches('/')
            ))
        };
        let mut editor = TreeEditor::new(self.scene.trees.get(prefix).ok_or_else(missing)?.clone());
        for edit in self
            .all_edits()
            .iter()
            .filter(|edit| edit.prefix() == prefix)
        {
            editor.apply(edit)?;
        }
        Ok(editor)
    }

    /// Sets a value or a parameter, such as `set("look.display.curve", "Aces")`. It rebuilds the
    /// scene, so to move something every frame use [`Self::move_node`].
    pub fn set(&mut self, path: &str, ron: &str) -> Result<(), Error> {
        self.set_all(&[format!("{path}={ron}")])
    }

    /// Makes several `PATH=VALUE` edits at once: all of them, or none.
    pub fn set_all(&mut self, assignments: &[impl AsRef<str>]) -> Result<(), Error> {
        self.edit(
            assignments
                .iter()
                .map(|text| Edit::parse(text.as_ref(), "set"))
                .collect::<Result<_, _>>()?,
        )
    }

    /// Adds an effect or a node to the named node, or to `scene`. A `Shader` may give its WGSL as
    /// `source` instead of a `file`.
    pub fn add(&mut self, target: &str, ron: &str) -> Result<(), Error> {
        self.edit(vec![Edit::add(target, ron, "add")?])
    }

    /// Removes a node, an effect, an entry of a list or a written field.
    pub fn remove(&mut self, path: &str) -> Result<(), Error> {
        self.edit(vec![Edit::remove(path, "remove")])
    }

    /// Enables or disables a node or an effect. A region that claims the display registers anew,
    /// last.
    pub fn set_enabled(&mut self, path: &str, enabled: bool) -> Result<(), Error> {
        self.set(&format!("{path}.enabled"), &enabled.to_string())
    }

    /// How many edits are applied and not frozen.
    pub fn pending_edits(&self) -> usize {
        self.edits.iter().filter(|live| live.is_applied()).count()
    }

    /// A warning for each edit that is kept but not applied, because what it tuned has left the
    /// file or no longer takes it. Every reload tries these edits again.
    pub fn unplaced_edits(&self) -> Vec<Diagnostic> {
        self.edits
            .iter()
            .filter_map(LiveEdit::why_unplaced)
            .collect()
    }

    /// Drops those edits, and keeps the others.
    pub fn drop_unplaced_edits(&mut self) {
        self.edits.retain(LiveEdit::is_applied);
        shaders::lend(&mut self.loader, &self.edits);
    }

    /// The edits as they stand, to give to [`Self::restore_edits`] later.
    pub fn edit_history(&self) -> EditHistory {
        EditHistory(self.edits.clone())
    }

    /// Replaces all edits by earlier ones.
    pub fn restore_edits(&mut self, history: EditHistory) -> Result<(), Error> {
        let loaded = self.edit_loader().load_what_fits(&history.0);
        self.keep(loaded.map_err(Error::from))
    }

    /// Drops every edit.
    pub fn revert(&mut self) -> Result<(), Error> {
        self.drop_unplaced_edits();
        if self.edits.is_empty() {
            Ok(())
        } else {
            self.commit(&[])
        }
    }

    /// The overrides and the applied edits, with the paths that they have in the running scene.
    pub(super) fn all_edits(&self) -> Vec<Edit> {
        let applied = self
            .edits
            .iter()
            .filter(|live| live.is_applied())
            .map(|live| &live.edit);
        self.overrides.iter().chain(applied).cloned().collect()
    }

    /// Loads the files as they are now, with each edit on its own thing.
    pub(super) fn rebase(&mut self) -> Result<(), Diagnostics> {
        let edits = self.edits.clone();
        let loaded = self.edit_loader().load_what_fits(&edits);
        let Edited { scene, edits } =
            loaded.inspect_err(|_| shaders::lend(&mut self.loader, &self.edits))?;
        self.edits = edits;
        self.adopt(scene);
        Ok(())
    }

    fn edit(&mut self, new: Vec<Edit>) -> Result<(), Error> {
        let loaded = self.load_with(self.edits.clone(), new).and_then(|edited| {
            let reordering = ledger_order::edits_for_new_claims(&self.scene, &edited.scene)?;
            if reordering.is_empty() {
                Ok(edited)
            } else {
                self.load_with(edited.edits, reordering)
            }
        });
        self.keep(loaded)
    }

    /// The scene with `new` after `edits`.
    fn load_with(&mut self, mut edits: Vec<LiveEdit>, new: Vec<Edit>) -> Result<Edited, Error> {
        let new_count = new.len();
        for edit in new {
            let mut live = LiveEdit::new(edit);
            shaders::name_file(&mut live, &self.loader, &edits)?;
            edits.push(live);
        }
        let mut edited = self.edit_loader().load(&edits)?;
        let mut are_all_kept = true;
        for live in edited.edits.split_off(edited.edits.len() - new_count) {
            are_all_kept &= supersede::append(&mut edited.edits, live);
        }
        // A default that is written is not quite one that is not: a written `position` places a
        // node.
        if are_all_kept {
            Ok(edited)
        } else {
            Ok(self.edit_loader().load(&edited.edits)?)
        }
    }

    fn commit(&mut self, edits: &[LiveEdit]) -> Result<(), Error> {
        let loaded = self.edit_loader().load(edits);
        self.keep(loaded.map_err(Error::from))
    }

    /// Runs the edited scene, or leaves all as it was if there is none.
    fn keep(&mut self, loaded: Result<Edited, Error>) -> Result<(), Error> {
        let Edited { scene, edits } =
            loaded.inspect_err(|_| shaders::lend(&mut self.loader, &self.edits))?;
        self.edits = edits;
        self.loader.assets.age();
        self.adopt(scene);
        self.watch_files();
        Ok(())
    }

    fn edit_loader(&mut self) -> EditLoader<'_> {
        let running = Snapshot {
            scene: &self.scene,
            events: &self.events,
            time: self.time,
            budget: self.budget(),
        };
        EditLoader {
            loader: &mut self.loader,
            overrides: &self.overrides,
            room: Room(running),
        }
    }
}
