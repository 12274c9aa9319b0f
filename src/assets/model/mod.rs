//! 3D models: the built-in ones, and those read from glTF and OBJ files.

mod builtin;
mod closed;
mod convex;
mod draft;
mod format;
mod geometry;
#[cfg(feature = "meshes")]
mod gltf_accessor;
#[cfg(feature = "meshes")]
mod gltf_document;
#[cfg(feature = "meshes")]
mod gltf_model;
#[cfg(feature = "meshes")]
mod gltf_scene;
#[cfg(feature = "meshes")]
mod gltf_uri;
#[cfg(feature = "meshes")]
mod obj_model;
#[cfg(feature = "meshes")]
mod obj_text;
mod refusal;
#[cfg(test)]
mod tests;

pub use builtin::{cube, rock, shard, sphere};
#[cfg(test)]
pub use draft::ModelFile;
pub use format::{ModelFormat, read_model, side_files};
pub use geometry::{Model, ModelVertex, bounding_box};
