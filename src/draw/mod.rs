//! Draws a frame's items on a canvas.
//!
//! Everything becomes quads, which the rasteriser can always draw. Tiles and splats are
//! accelerators that some quads qualify for, and that give the same picture.

mod batch;
mod budget;
mod canvas;
mod context;
mod items;
mod layer;
mod list;
mod listing;
mod quads;
mod raster;
mod shading;
mod sort;
mod splat;
mod submit;
mod text;
mod tiles;

pub use budget::PassBudget;
pub use canvas::Canvas;
pub use context::{DrawContext, DrawOptions, HostDepth, Optimizations};
pub use items::draw_items;
pub use listing::list_pipelines;
pub use text::MASK_FORMAT;
