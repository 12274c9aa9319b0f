//! Names for new nodes and files.

use std::{iter, path::Path};

/// `stem`, `stem_2`, `stem_3` and so on, without end.
pub fn numbered_names(stem: &str) -> impl Iterator<Item = String> {
    let numbered = (2_u64..).map(move |number| format!("{stem}_{number}"));
    iter::once(stem.to_owned()).chain(numbered)
}

pub fn has_scene_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("ron")
}
