//! What can go wrong.

use crate::diagnostic::{Diagnostic, Diagnostics};

/// Why a call was refused. A refused call changes nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A scene, a shader, a path or a value is wrong. The reports say where and why.
    #[error(transparent)]
    Scene(#[from] Diagnostics),
    /// The instance has ended, or the effect is no longer in the scene.
    #[error("this handle's instance or effect is gone")]
    StaleHandle,
    /// An argument or a target cannot be used.
    #[error("{0}")]
    Invalid(String),
    /// There is no adapter, or it could not do the work.
    #[error("{0}")]
    Gpu(String),
    /// A file could not be written or watched.
    #[error("cannot {action} {}: {cause}", path.display())]
    File {
        /// What was tried, such as `write`.
        action: &'static str,
        /// The file.
        path: std::path::PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
}

impl From<Diagnostic> for Error {
    fn from(found: Diagnostic) -> Self {
        Self::Scene(found.into())
    }
}
