//! Tells whether two paths name one file.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// The same for every way to a file, through `..` or links, even if it has not been saved yet.
pub fn real_path(path: &Path) -> PathBuf {
    let in_real_folder = || {
        Some(
            fs::canonicalize(path.parent()?)
                .ok()?
                .join(path.file_name()?),
        )
    };
    fs::canonicalize(path)
        .ok()
        .or_else(in_real_folder)
        .unwrap_or_else(|| path.into())
}
