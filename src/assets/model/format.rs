//! The formats of model files, and the way in to their readers.

use std::path::Path;

use super::{draft::ModelFile, refusal::check_size};
#[cfg(feature = "meshes")]
use super::{gltf_model, obj_model};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ModelFormat {
    /// Binary or JSON: the contents tell which.
    Gltf,
    Obj,
}

impl ModelFormat {
    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?;
        match extension.to_ascii_lowercase().as_str() {
            "glb" | "gltf" => Some(Self::Gltf),
            "obj" => Some(Self::Obj),
            _ => None,
        }
    }
}

/// The other files that a model needs, relative to its own: a glTF's buffers and its picture.
#[cfg(feature = "meshes")]
pub fn side_files(format: ModelFormat, bytes: &[u8]) -> Result<Vec<String>, String> {
    match format {
        ModelFormat::Gltf => gltf_model::side_files(contents(bytes)?),
        ModelFormat::Obj => Ok(Vec::new()),
    }
}

/// Reads a model in its own units. `side_file` gives the bytes of one of its [`side_files`].
///
/// An error is worded to follow "cannot read rock.glb: ".
#[cfg(feature = "meshes")]
pub fn read_model<'a>(
    format: ModelFormat,
    bytes: &'a [u8],
    side_file: impl Fn(&str) -> Option<&'a [u8]>,
) -> Result<ModelFile, String> {
    let bytes = contents(bytes)?;
    let draft = match format {
        ModelFormat::Gltf => gltf_model::read(bytes, &side_file)?,
        ModelFormat::Obj => obj_model::read(bytes)?,
    };
    draft.finish()
}

#[cfg(not(feature = "meshes"))]
pub fn side_files(_: ModelFormat, _: &[u8]) -> Result<Vec<String>, String> {
    Ok(Vec::new())
}

#[cfg(not(feature = "meshes"))]
pub fn read_model<'a>(
    _: ModelFormat,
    _: &'a [u8],
    _: impl Fn(&str) -> Option<&'a [u8]>,
) -> Result<ModelFile, String> {
    Err(crate::assets::features::needs_feature("meshes"))
}

/// A file's bytes after any byte order mark, unless it is plainly unusable.
fn contents(bytes: &[u8]) -> Result<&[u8], String> {
    check_size("it", bytes)?;
    match bytes {
        [] => Err("it is empty".into()),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
            Err("it is encoded as UTF-16; save it as UTF-8".into())
        }
        _ => Ok(bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes)),
    }
}
