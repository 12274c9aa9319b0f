//! What the command line asks of the window.

use glam::UVec2;

pub struct Options {
    pub size: Option<UVec2>,
    pub shows_inspector: bool,
    /// Whether the file has yet to be made.
    pub is_new: bool,
    pub loops: bool,
}
