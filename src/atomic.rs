//! Files that appear whole or not at all.

use std::{
    fs, io,
    io::Write,
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use crate::Error;

/// A file that is written beside its place, and moved there by [`Self::commit`]. Dropping it leaves no trace.
pub struct Pending {
    pub file: NamedTempFile,
    path: PathBuf,
}

pub fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| Error::File { action: "write", path: path.into(), cause }
}

impl Pending {
    /// Follows a symbolic link, keeps an existing file's permissions, and makes missing folders.
    pub fn new(path: &Path) -> Result<Self, Error> {
        let real = fs::canonicalize(path).unwrap_or(path.into());
        let create = || {
            let (folder, existing) = (real.parent().unwrap_or(Path::new("")).join("."), fs::metadata(&real).ok());
            if existing.as_ref().is_some_and(|existing| !existing.is_file() || existing.permissions().readonly()) {
                return Err(io::Error::other("it is read-only, or not a file"));
            }
            fs::create_dir_all(real.parent().unwrap_or(&folder))?;
            let file = tempfile::Builder::new()
                .prefix(".fxrun-")
                .make_in(folder, |path| fs::File::options().read(true).write(true).create_new(true).open(path))?;
            existing.map_or(Ok(()), |existing| file.as_file().set_permissions(existing.permissions()))?;
            Ok(file)
        };
        Ok(Self { file: create().map_err(cannot_write(path))?, path: real.clone() })
    }

    pub fn holding(path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        let pending = Self::new(path)?;
        pending.file.as_file().write_all(bytes).map_err(cannot_write(path))?;
        Ok(pending)
    }

    pub fn commit(self) -> Result<(), Error> {
        self.file.persist(&self.path).map(drop).map_err(|error| cannot_write(&self.path)(error.error))
    }
}
