//! Writes the live edits into the scene's file.

use std::fs;

use super::Player;
use crate::{
    Error,
    atomic::{Pending, cannot_write},
    diagnostic::{Diagnostic, Source},
    syntax,
};

impl Player {
    /// The top file's text with every edit written into it. Only the bytes of what was edited differ.
    pub fn frozen_text(&mut self) -> Result<String, Error> {
        let file = self.loader.file()?;
        let mut source = file.text()?;
        for edit in self.live_edits() {
            if let Some(included) = self.scene.trees.get(edit.prefix()).filter(|_| !edit.prefix().is_empty()) {
                let message =
                    format!("`{}` belongs to the included file {}, so it cannot be frozen", edit.path, included.span.source.path.display());
                return Err(Diagnostic::error(message)
                    .hint("change it there, or give that file a parameter and set the `Include`'s `values`")
                    .into());
            }
            let old = syntax::parse(&source)?;
            let mut new = old.clone();
            edit.apply(&mut new)?;
            source = Source::new(&file.path, syntax::rewrite(&old, &new));
            if !syntax::parse(&source).is_ok_and(|written| written.same_as(&new)) {
                return Err(Error::Invalid(format!("`{}` cannot be written back without changing more than its value", edit.path)));
            }
        }
        let mark = if file.bytes.starts_with("\u{feff}".as_bytes()) { "\u{feff}" } else { "" };
        Ok(format!("{mark}{}", source.text))
    }

    /// Writes every edit into the scene's file on disk, atomically, and returns how many there
    /// were. Changes made on disk meanwhile are loaded first, never written over.
    pub fn freeze(&mut self) -> Result<usize, Error> {
        if self.error.is_some() || self.loader.assets.changed() {
            self.reload()?;
        }
        let (count, loaded) = (self.edits.len(), self.loader.file()?);
        if count == 0 {
            return Ok(0);
        }
        self.drop_unused_shaders();
        let mut files = vec![Pending::holding(&loaded.path, self.frozen_text()?.as_bytes())?];
        files[0].file.as_file().sync_all().map_err(cannot_write(&loaded.path))?;
        for (path, shader) in &self.loader.assets.lent {
            if path.exists() {
                return Err(Error::Invalid(format!("{} has appeared on disk, and would be written over", path.display())));
            }
            files.insert(0, Pending::holding(path, &shader.bytes)?);
        }
        if fs::read(&loaded.path).ok().as_ref() != Some(&loaded.bytes) {
            return Err(Error::Invalid(format!(
                "{} on disk is not the file that is running, so nothing was written",
                loaded.path.display()
            )));
        }
        files.into_iter().try_for_each(Pending::commit)?;
        // What is frozen now outranks a value from the command line.
        self.overrides.retain(|given| self.edits.iter().all(|live| live.edit.path != given.path));
        self.edits.clear();
        self.loader.assets.lent.clear();
        self.reload().map(|()| count)
    }
}
