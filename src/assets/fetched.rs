//! Files for a host that reads them asynchronously.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use parking_lot::{Mutex, MutexGuard};

use super::source::{AssetSource, without_dots};

#[derive(Default)]
struct Downloads {
    /// `None` for a file that is known not to exist.
    known: BTreeMap<PathBuf, Option<Vec<u8>>>,
    wanted: BTreeSet<PathBuf>,
}

/// A load cannot wait for a download. With these files it notes what it lacks and fails, and can be tried
/// again once that has been fetched. Clones share them.
///
/// ```
/// # let fetch = |path: &std::path::Path| std::fs::read(path).ok();
/// let files = fxrun::FetchedFiles::default();
/// let mut player = fxrun::Player::unloaded(files.clone(), "scenes/coins.ron");
/// loop {
///     let loaded = player.reload();
///     let wanted = files.take_wanted();
///     if wanted.is_empty() {
///         break loaded?;
///     }
///     for path in wanted {
///         files.put(&path, fetch(&path));
///     }
/// }
/// # Ok::<(), fxrun::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct FetchedFiles(Arc<Mutex<Downloads>>);

impl fmt::Debug for FetchedFiles {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_list()
            .entries(self.downloads().known.keys())
            .finish()
    }
}

impl FetchedFiles {
    /// Adds or replaces a file. With no bytes, there is no such file.
    pub fn put(&self, path: impl AsRef<Path>, bytes: Option<Vec<u8>>) {
        self.downloads()
            .known
            .insert(without_dots(path.as_ref()), bytes);
    }

    /// The paths that loads have lacked since the last call.
    pub fn take_wanted(&self) -> BTreeSet<PathBuf> {
        std::mem::take(&mut self.downloads().wanted)
    }

    fn downloads(&self) -> MutexGuard<'_, Downloads> {
        self.0.lock()
    }
}

impl AssetSource for FetchedFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let path = without_dots(path);
        let mut downloads = self.downloads();
        match downloads.known.get(&path) {
            Some(Some(bytes)) => Ok(bytes.clone()),
            Some(None) => Err(io::ErrorKind::NotFound.into()),
            None => {
                downloads.wanted.insert(path);
                Err(io::Error::other("it has not been fetched yet"))
            }
        }
    }

    /// An `fxrun.toml` changes a picture only through its `asset_dirs`. It is looked for once some file
    /// is missing, since each folder costs a request.
    fn ancestors(&self, folder: &Path) -> Vec<PathBuf> {
        let lacks_a_file = self.downloads().known.values().any(Option::is_none);
        let folders = folder.ancestors().filter(|_| lacks_a_file);
        folders.map(Path::to_owned).collect()
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let folder = without_dots(folder);
        let name_of = |(path, bytes): (&PathBuf, &Option<_>)| {
            let is_there = bytes.is_some() && path.parent() == Some(&folder);
            let name = path.file_name().filter(|_| is_there)?;
            Some(name.to_string_lossy().into())
        };
        self.downloads().known.iter().filter_map(name_of).collect()
    }
}
