//! Draws geometry with a surface. Only the rasteriser does.

mod call;
mod pipeline;

pub use call::SurfaceCall;
pub use pipeline::SurfaceShading;
