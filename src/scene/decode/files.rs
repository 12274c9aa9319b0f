//! Fields that name files.

use std::{io, path::Path, sync::Arc};

use super::{
    decoder::{Decode, Decoder},
    hints,
    info::Type,
};
use crate::{
    assets::{Cells, File, Recipe, Weight},
    diagnostic::{Diagnostic, Span},
    effect::{Role, Shader},
    syntax::Value,
    value::hash,
};

/// A file that was found, with where the scene names it.
#[derive(Clone)]
pub struct FileRef {
    pub file: Arc<File>,
    pub span: Span,
}

impl Decode for FileRef {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        let written = String::decode(value, decoder)?;
        // A parameter's path is relative to the file that gave it its value.
        let holder = value
            .span
            .source
            .path
            .parent()
            .filter(|_| decoder.assets.has_read(&value.span.source.path));
        let home = holder.unwrap_or(&decoder.scope.folder).to_owned();
        Self::find(&written, &home, &value.span, decoder)
    }

    fn kind() -> Type {
        Type::File(Vec::new())
    }
}

impl FileRef {
    /// Looks for a file in `home`, and then in the `asset_dirs`.
    pub fn find(written: &str, home: &Path, span: &Span, decoder: &mut Decoder) -> Option<Self> {
        if let Some(file) = decoder.assets.bound.get(written).cloned() {
            decoder.fingerprint = hash::mix(decoder.fingerprint, file.key);
            let span = span.clone();
            return Some(Self { file, span });
        }
        // A scene saved on Windows opens anywhere.
        let written = written.replace('\\', "/");
        let places: Vec<_> = [home]
            .into_iter()
            .chain(decoder.asset_dirs.iter().map(AsRef::as_ref))
            .map(|dir| dir.join(&written))
            .collect();
        for path in &places {
            match decoder.assets.read(path) {
                Ok(file) => {
                    decoder.fingerprint = hash::mix(decoder.fingerprint, file.key);
                    return Some(Self {
                        file,
                        span: span.clone(),
                    });
                }
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => {
                    return decoder.fail(
                        Diagnostic::error(format!("cannot read {}: {error}", path.display()))
                            .at(span),
                    );
                }
            }
        }
        let name = Path::new(&written)
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        let mut beside = decoder
            .assets
            .source()
            .names_in(places[0].parent().unwrap_or(Path::new("")));
        beside.retain(|other| {
            strsim::normalized_damerau_levenshtein(&other.to_lowercase(), &name.to_lowercase())
                > 0.7
        });
        let looked: Vec<_> = places
            .iter()
            .map(|path| path.display().to_string())
            .collect();
        let missing = Diagnostic::error(format!("cannot find the file `{written}`"))
            .at(span)
            .suggest(&name, beside);
        let hint = hints::for_missing_file(&written, &decoder.catalog)
            .unwrap_or_else(|| format!("looked for {}", looked.join(", ")));
        decoder.fail(missing.hint(hint))
    }

    /// Decodes the file, once for each content and `variant`.
    pub fn load<T: Send + Sync + 'static>(
        &self,
        decoder: &mut Decoder,
        variant: impl std::hash::Hash,
        make: impl FnOnce(&File) -> Result<T, Diagnostic>,
    ) -> Option<Arc<T>> {
        let weight = decoder.assets.weight_of(&self.file);
        self.load_weighing(weight, decoder, variant, make)
    }

    /// The same, for what takes another amount of memory than the file's own picture.
    pub fn load_weighing<T: Send + Sync + 'static>(
        &self,
        weight: Weight,
        decoder: &mut Decoder,
        variant: impl std::hash::Hash,
        make: impl FnOnce(&File) -> Result<T, Diagnostic>,
    ) -> Option<Arc<T>> {
        let key = (self.file.key, &self.file.path, variant);
        decoder.assets.admit::<T>(&key, weight, &self.span)?;
        let loaded = decoder.assets.cached(key, || make(&self.file));
        loaded
            .map_err(|error| decoder.found.push(error.or_at(&self.span)))
            .ok()
    }

    /// The picture that a recipe makes of this file.
    pub fn cells(&self, recipe: &Recipe, decoder: &mut Decoder) -> Option<Arc<Cells>> {
        let weight = recipe.weight(decoder.assets);
        let cells = self.load_weighing(weight, decoder, recipe.key(), |_| recipe.make())?;
        for warning in &cells.warnings {
            decoder.found.push(warning.clone().at(&self.span));
        }
        Some(cells)
    }

    pub fn shader(&self, decoder: &mut Decoder, role: Role) -> Option<Arc<Shader>> {
        self.load(decoder, role, |file| Shader::new(file.text()?, role))
    }
}
