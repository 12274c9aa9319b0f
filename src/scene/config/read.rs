//! Finds and reads the `fxrun.toml` that applies to a scene.

use std::{io, path::Path, sync::Arc};

use super::{mistakes, settings::Config};
use crate::{
    assets::Assets,
    diagnostic::{Diagnostic, Source},
};

impl Config {
    pub(crate) fn parse(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        toml::from_str(&source.text).map_err(|error| mistakes::explain(source, &error))
    }

    /// The nearest file at or above `folder`, or the defaults.
    pub(crate) fn nearest(assets: &mut Assets, folder: &Path) -> Result<Self, Diagnostic> {
        for folder in assets.source().ancestors(folder) {
            let path = folder.join("fxrun.toml");
            let source = match assets.read(&path) {
                Ok(file) => file.text()?,
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                Err(error) => {
                    return Err(Diagnostic::error(format!(
                        "cannot read {}: {error}",
                        path.display()
                    )));
                }
            };
            let mut config = Self::parse(&source)?;
            config
                .asset_dirs
                .iter_mut()
                .for_each(|dir| *dir = folder.join(&*dir));
            return Ok(config);
        }
        Ok(Self::default())
    }
}
