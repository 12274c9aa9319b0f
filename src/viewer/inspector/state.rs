//! What the inspector keeps from frame to frame.

use super::{
    context::Selection, export::ExportDialog, fields::FieldsPanel, notices::Notices,
    status::Status, thumbnails::Thumbnails, timeline::Timeline, tree::Tree, viewport::Viewport,
};

#[derive(Default)]
pub struct Inspector {
    pub is_open: bool,
    /// Whether the file has yet to be made.
    pub shows_gallery: bool,
    pub shows_status: bool,
    /// Whether the pointer is on a panel or a handle, and not on the bare picture.
    pub has_pointer: bool,
    pub selection: Selection,
    pub tree: Tree,
    pub timeline: Timeline,
    pub viewport: Viewport,
    pub export: ExportDialog,
    pub notices: Notices,
    pub fields: FieldsPanel,
    pub status: Status,
    pub thumbnails: Thumbnails,
    /// For the window to put on the clipboard, and whether it is to read that.
    pub copied: Option<String>,
    pub wants_to_paste: bool,
    pub drop_target: Option<String>,
    pub last_pick: Option<egui::Pos2>,
}

impl Inspector {
    pub fn new(is_open: bool, loops: bool, is_new_file: bool) -> Self {
        Self {
            is_open: is_open || is_new_file,
            shows_gallery: is_new_file,
            timeline: Timeline::new(loops || is_new_file),
            ..Self::default()
        }
    }

    pub fn is_visible(&self) -> bool {
        self.is_open || self.shows_gallery || self.notices.is_visible()
    }
}
