//! What all the panels share.

use egui::Color32;

use crate::control::Command;

/// The colour of what is selected.
pub const ACCENT: Color32 = Color32::from_rgb(255, 176, 64);

/// The command that gives the field at `path` a value.
pub fn set(path: &str, ron: impl std::fmt::Display) -> Command {
    Command::Set {
        values: vec![format!("{path}={ron}")],
    }
}
