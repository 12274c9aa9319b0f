//! Files as the editor sees them: an open one as it is typed, any other as it is on disk.

use std::{
    collections::HashMap,
    fs, io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::SystemTime,
};

use crate::{AssetSource, FileSystem, Source};

/// A file's size and time of change; `None` while it is missing.
type DiskStamp = Option<(u64, SystemTime)>;

#[derive(Default)]
pub struct Files {
    /// By their real paths.
    open: Mutex<HashMap<PathBuf, Arc<Source>>>,
    /// What has been read from disk, or looked for there.
    stamps: Mutex<HashMap<PathBuf, DiskStamp>>,
}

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

fn stamp(path: &Path) -> DiskStamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Files {
    pub fn set_open<'a>(&self, sources: impl Iterator<Item = &'a Arc<Source>>) {
        *locked(&self.open) = sources
            .map(|source| (real_path(&source.path), source.clone()))
            .collect();
    }

    /// Whether a file that was read has changed, gone or appeared since.
    pub fn changed_on_disk(&self) -> bool {
        locked(&self.stamps)
            .iter()
            .any(|(path, known)| stamp(path) != *known)
    }

    pub fn forget_disk(&self) {
        locked(&self.stamps).clear();
    }
}

impl AssetSource for Files {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if let Some(open) = locked(&self.open).get(&real_path(path)) {
            return Ok(open.text.clone().into());
        }
        // The stamp is taken first, so that a change during the read shows later.
        locked(&self.stamps)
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
