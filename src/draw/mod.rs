//! Draws a frame's items on a canvas.
//!
//! The rasteriser can draw everything: plain quads, and geometry with a surface. Tiles and splats
//! are accelerators that some quads qualify for, and that give the same picture.

mod atlas;
mod batch;
mod batch_buffers;
mod budget;
mod buffers;
mod canvas;
mod context;
mod depth;
mod items;
mod layer;
mod list;
mod listing;
mod raster;
mod refraction;
mod runs;
mod shading;
mod shelves;
mod small_layers;
mod solids;
mod sort;
mod splat;
mod splat_order;
mod submit;
mod surface;
mod target;
mod text;
mod tile_choice;
mod tiles;

pub use atlas::LayerAtlas;
pub use budget::PassBudget;
pub use canvas::Canvas;
pub use context::{DrawContext, DrawOptions, HostDepth, Optimizations};
pub use depth::Occluders;
pub use items::{draw_items, draw_read_nodes};
pub use listing::list_pipelines;
pub use text::MASK_FORMAT;
