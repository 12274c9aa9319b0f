//! The files that a scene uses: reading them, noticing changes, and decoding each once.

mod atlas;
mod bound;
mod built_in;
mod choices;
mod decode;
#[cfg(feature = "examples")]
mod examples;
mod features;
mod fetched;
pub mod figure;
mod file;
mod host_texture;
mod lut;
mod maps;
pub mod model;
mod palette;
mod picture;
mod repack;
mod source;
mod store;
mod texels;
mod text;
mod texture;
mod uses;
mod weights;

pub use atlas::Atlas;
pub use built_in::BuiltIn;
pub use choices::ChoiceGrid;
pub use decode::{ONLY_ON_THE_GPU, color_space_of, decode_image, decode_picture};
#[cfg(feature = "examples")]
pub use examples::Examples;
#[cfg(all(feature = "web", target_arch = "wasm32"))]
pub use features::tells_of_missing_feature;
pub use fetched::FetchedFiles;
pub use file::File;
pub use host_texture::{HostTexels, HostTexture, TexelUse, holds_light};
pub use lut::{LUT_WIDTH, has_1d_part, read_lut};
pub use maps::MapUse;
pub use model::Model;
pub use palette::read_palette;
pub use picture::{MipLevel, Picture};
pub use source::{AssetSource, FileSystem, Memory};
pub use store::Assets;
pub use texels::{OUTSHINING, StoredAlpha};
pub use text::{Align, Font, Outlines};
pub use texture::{Cells, Cut, Recipe};
pub use uses::AssetUses;
pub use weights::Weight;
