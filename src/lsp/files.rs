//! Files as the editor sees them: an open one as it is typed, any other as it is on disk.

use std::{
    collections::HashMap,
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use parking_lot::Mutex;

use crate::{AssetSource, FileSystem, Source, language::real_path};

/// A file's size and time of change; `None` while it is missing.
type DiskStamp = Option<(u64, SystemTime)>;

#[derive(Default)]
pub struct Files {
    /// By their real paths.
    open: Mutex<HashMap<PathBuf, Arc<Source>>>,
    /// What has been read from disk, or looked for there.
    stamps: Mutex<HashMap<PathBuf, DiskStamp>>,
}

fn stamp(path: &Path) -> DiskStamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

impl Files {
    pub fn set_open<'a>(&self, sources: impl Iterator<Item = &'a Arc<Source>>) {
        *self.open.lock() = sources
            .map(|source| (real_path(&source.path), source.clone()))
            .collect();
    }

    /// Whether a file that was read has changed, gone or appeared since.
    pub fn changed_on_disk(&self) -> bool {
        self.stamps
            .lock()
            .iter()
            .any(|(path, known)| stamp(path) != *known)
    }

    pub fn forget_disk(&self) {
        self.stamps.lock().clear();
    }
}

impl AssetSource for Files {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if let Some(open) = self.open.lock().get(&real_path(path)) {
            return Ok(open.text.clone().into());
        }
        // The stamp is taken first, so that a change during the read shows later.
        self.stamps
            .lock()
            .entry(path.into())
            .or_insert_with(|| stamp(path));
        FileSystem.read(path)
    }

    fn ancestors(&self, folder: &Path) -> Vec<PathBuf> {
        FileSystem.ancestors(folder)
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        FileSystem.names_in(folder)
    }
}
