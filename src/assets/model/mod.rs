//! 3D models: the built-in ones, and those read from glTF and OBJ files.

mod builtin;
mod convex;
mod draft;
mod format;
mod geometry;
mod gltf_accessor;
mod gltf_document;
mod gltf_model;
mod gltf_scene;
mod gltf_uri;
mod obj_model;
mod obj_text;
mod refusal;
#[cfg(test)]
mod tests;

pub use builtin::{cube, rock, shard, sphere};
#[cfg(test)]
pub use draft::ModelFile;
pub use format::{ModelFormat, read_model, side_files};
pub use geometry::{Model, ModelVertex, bounding_box};
