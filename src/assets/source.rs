//! Where files come from.

use std::{
    collections::HashMap,
    fs, io,
    path::{Component, Path, PathBuf},
};

use crate::limits;

/// Supplies a scene and the files it names. Implement it to load from a game's own archive.
pub trait AssetSource: Send + Sync {
    /// The bytes of the file at `path`. A missing file is [`io::ErrorKind::NotFound`].
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The file's length in bytes, if that is known without reading it, so that one too large for
    /// memory is never read.
    fn size(&self, _path: &Path) -> Option<u64> {
        None
    }

    /// The folders to search for the `fxrun.toml` of a scene in `folder`, nearest first.
    fn ancestors(&self, folder: &Path) -> Vec<PathBuf> {
        folder.ancestors().map(Path::to_owned).collect()
    }

    /// The names of the files in `folder`, for suggesting one when another is missing.
    fn names_in(&self, _folder: &Path) -> Vec<String> {
        Vec::new()
    }
}

/// Files on disk.
#[derive(Clone, Copy, Debug)]
pub struct FileSystem;

impl AssetSource for FileSystem {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        if metadata.len() > limits::FILE_BYTES {
            return Err(io::Error::other(format!(
                "it is over the limit of {} MiB",
                limits::FILE_BYTES >> 20
            )));
        }
        fs::read(path)
    }

    fn size(&self, path: &Path) -> Option<u64> {
        Some(fs::metadata(path).ok()?.len())
    }

    fn ancestors(&self, folder: &Path) -> Vec<PathBuf> {
        let above = fs::canonicalize(folder.join(".")).unwrap_or_default();
        [folder]
            .into_iter()
            .chain(above.ancestors().skip(1))
            .map(Path::to_owned)
            .collect()
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(folder.join("."))
            .into_iter()
            .flatten()
            .flatten();
        entries
            .take(1000)
            .map(|entry| entry.file_name().to_string_lossy().into_owned())
            .collect()
    }
}

/// Files held in memory, by path.
#[derive(Clone, Debug, Default)]
pub struct Memory(HashMap<PathBuf, Vec<u8>>);

impl Memory {
    /// Adds a file.
    pub fn with(mut self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) -> Self {
        self.0.insert(without_dots(path.as_ref()), bytes.into());
        self
    }
}

impl AssetSource for Memory {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0
            .get(&without_dots(path))
            .cloned()
            .ok_or(io::ErrorKind::NotFound.into())
    }
}

pub(super) fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            other => plain.push(other),
        }
    }
    plain
}
