//! Undo and redo, also across a freeze.

use std::fs;

use anyhow::{Context, ensure};

use crate::{EditHistory, Player, atomic::Pending};

const MOST_STEPS: usize = 500;

/// A state to go back to.
enum Step {
    Edits(EditHistory),
    /// One whose edits have since been frozen, as the file's text.
    Frozen(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Undo,
    Redo,
}

#[derive(Default)]
pub struct History {
    undo: Vec<Step>,
    redo: Vec<Step>,
    /// What the last freeze, or the last step across one, left in the file.
    on_disk: String,
}

impl History {
    pub fn can_go(&self, direction: Direction) -> bool {
        match direction {
            Direction::Undo => !self.undo.is_empty(),
            Direction::Redo => !self.redo.is_empty(),
        }
    }

    /// Notes the edits as they were before a change.
    pub fn push(&mut self, before: EditHistory) {
        if self.undo.len() == MOST_STEPS {
            self.undo.remove(0);
        }
        self.undo.push(Step::Edits(before));
        self.redo.clear();
    }

    /// Freezes the edits, and returns how many there were.
    pub fn freeze(&mut self, player: &mut Player) -> anyhow::Result<usize> {
        player.reload_if_changed()?;
        if player.pending_edits() == 0 {
            return Ok(0);
        }
        // Texts from before a save by hand would undo that too.
        let file = player.document.loader.file();
        let is_as_frozen = file.is_ok_and(|file| file.bytes == self.on_disk.as_bytes());
        let as_text = |step: &Step| match step {
            Step::Edits(edits) => player.earlier_text(edits),
            Step::Frozen(text) => is_as_frozen.then(|| text.clone()),
        };
        let texts: Vec<_> = self.undo.iter().rev().map_while(as_text).collect();
        let frozen = player.frozen_text()?;
        let count = player.freeze()?;
        self.undo = texts.into_iter().rev().map(Step::Frozen).collect();
        self.redo.clear();
        self.on_disk = frozen;
        Ok(count)
    }

    pub fn go(&mut self, direction: Direction, player: &mut Player) -> anyhow::Result<()> {
        let (from, to) = match direction {
            Direction::Undo => (&mut self.undo, &mut self.redo),
            Direction::Redo => (&mut self.redo, &mut self.undo),
        };
        let verb = if direction == Direction::Undo {
            "undo"
        } else {
            "redo"
        };
        let step = from.last();
        let present = match step.with_context(|| format!("there is nothing to {verb}"))? {
            Step::Edits(edits) => {
                let present = player.edit_history();
                player.restore_edits(edits.clone())?;
                Step::Edits(present)
            }
            Step::Frozen(text) => {
                replace_file(player, &self.on_disk, text)?;
                Step::Frozen(std::mem::replace(&mut self.on_disk, text.clone()))
            }
        };
        from.pop();
        to.push(present);
        Ok(())
    }
}

fn replace_file(player: &mut Player, expected: &str, text: &str) -> anyhow::Result<()> {
    let path = player.document.loader.path.clone();
    ensure!(
        fs::read(&path).is_ok_and(|bytes| bytes == expected.as_bytes()),
        "{} has been saved since it was frozen, so it is left as it is",
        path.display()
    );
    Pending::holding(&path, text.as_bytes())?.commit()?;
    // If it does not load now, that is reported as after any save.
    let _ = player.reload();
    Ok(())
}
