//! Keeps the unfrozen edits on disk as commands, so that a hung GPU or a crash does not cost them.

use std::{fs, path::PathBuf};

use super::Command;
use crate::{Player, atomic::Pending, scene::path::Change};

pub struct Journal {
    path: PathBuf,
    written: String,
}

impl Journal {
    /// What an earlier run left is set aside, so that this run's edits do not replace it.
    pub fn open(stem: &std::path::Path) -> Self {
        let path = stem.with_extension("edits");
        let _ = fs::rename(&path, stem.with_extension("lost"));
        Self { path, written: String::new() }
    }

    /// The edits of the last run that ended without freezing or dropping them.
    pub fn lost(&self) -> Vec<Command> {
        fs::read_to_string(self.path.with_extension("lost"))
            .unwrap_or_default()
            .lines()
            .filter_map(|line| serde_json::from_str(line).ok())
            .collect()
    }

    pub fn forget_lost(&self) {
        let _ = fs::remove_file(self.path.with_extension("lost"));
    }

    pub fn record(&mut self, player: &Player) {
        let commands = player.live_edits().map(|edit| match &edit.change {
            Change::Set(value) => Command::Set { values: vec![format!("{}={value}", edit.path)] },
            Change::Add(_) => Command::Add { target: edit.path.clone(), ron: edit.span.source.text[edit.path.len()..].into() },
            Change::Remove => Command::Remove { path: edit.path.clone() },
        });
        let text: String = commands.filter_map(|command| Some(serde_json::to_string(&command).ok()? + "\n")).collect();
        if text.is_empty() {
            self.clear();
        } else if text != self.written && Pending::holding(&self.path, text.as_bytes()).and_then(Pending::commit).is_ok() {
            self.written = text;
        }
    }

    pub fn clear(&mut self) {
        if !std::mem::take(&mut self.written).is_empty() {
            let _ = fs::remove_file(&self.path);
        }
    }
}
