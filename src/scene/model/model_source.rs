//! A field that takes a model's file or a built-in model.

use std::{collections::HashMap, convert::Infallible, path::Path, sync::Arc};

use super::texture_source::TextureSource;
use crate::{
    assets::{
        File, Model, Weight,
        model::{self, ModelFormat},
    },
    diagnostic::Diagnostic,
    scene::{
        decode::{Decode, Decoder, FileRef, choice::keywords},
        record::Type,
    },
    syntax::Value,
};

#[derive(Clone, Copy, Hash)]
enum BuiltInModel {
    Sphere,
    Cube,
    Rock,
    Shard,
}

keywords! { BuiltInModel: Sphere, Cube, Rock, Shard; }

#[derive(Clone)]
pub struct LoadedModel {
    pub model: Arc<Model>,
    /// The one that its file gives it.
    pub texture: Option<TextureSource>,
}

/// What is cached of a file.
struct DecodedModel {
    model: Arc<Model>,
    texture: Option<Arc<File>>,
    warnings: Vec<String>,
}

impl Decode for LoadedModel {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        if value.text().is_some() {
            return Self::of_file(&FileRef::decode(value, decoder)?, decoder);
        }
        let built_in = BuiltInModel::decode(value, decoder)?;
        let make = || {
            Ok::<_, Infallible>(match built_in {
                BuiltInModel::Sphere => model::sphere(),
                BuiltInModel::Cube => model::cube(),
                BuiltInModel::Rock => model::rock(),
                BuiltInModel::Shard => model::shard(),
            })
        };
        Some(Self {
            model: decoder.assets.cached(built_in, make).ok()?,
            texture: None,
        })
    }

    fn kind() -> Type {
        BuiltInModel::kind().or_file()
    }
}

fn unreadable(file: &File, cause: &str) -> Diagnostic {
    Diagnostic::error(format!("cannot read {}: {cause}", file.path.display()))
}

impl LoadedModel {
    fn of_file(named: &FileRef, decoder: &mut Decoder) -> Option<Self> {
        let Some(format) = ModelFormat::of(&named.file.path) else {
            let report = unreadable(&named.file, "a model is a `.glb`, `.gltf` or `.obj` file");
            return decoder.fail(report.at(&named.span));
        };
        let list = |file: &File| {
            model::side_files(format, &file.bytes).map_err(|cause| unreadable(file, &cause))
        };
        let side_paths = named.load_weighing(Weight::default(), decoder, "side files", list)?;

        let folder = named.file.path.parent().unwrap_or(Path::new(""));
        let mut side_files = HashMap::new();
        let mut keys = Vec::new();
        let mut bytes = named.file.bytes.len();
        for path in side_paths.iter() {
            let found = FileRef::find(path, folder, &named.span, decoder)?.file;
            keys.push(found.key);
            bytes += found.bytes.len();
            side_files.insert(path.as_str(), found);
        }

        let read = |file: &File| {
            let side_file = |path: &str| side_files.get(path).map(|found| &found.bytes[..]);
            let read = model::read_model(format, &file.bytes, side_file)
                .map_err(|cause| unreadable(file, &cause))?;
            let texture_path = file.path.join("base colour");
            Ok(DecodedModel {
                model: Arc::new(read.model),
                texture: read
                    .texture
                    .map(|bytes| Arc::new(File::new(&texture_path, bytes))),
                warnings: read.warnings,
            })
        };
        let decoded = named.load_weighing(Weight::of_model(bytes as u64), decoder, keys, read)?;
        for warning in &decoded.warnings {
            let message = format!("in {}, {warning}", named.file.path.display());
            decoder
                .found
                .push(Diagnostic::warning(message).at(&named.span));
        }
        let span = named.span.clone();
        let texture = decoded.texture.clone();
        Some(Self {
            model: decoded.model.clone(),
            texture: texture.map(|file| TextureSource::File(FileRef { file, span })),
        })
    }
}
