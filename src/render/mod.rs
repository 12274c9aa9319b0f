//! Runs plans with wgpu.

mod execute;
mod measure;
mod opaque_uniforms;
mod pipelines;
mod renderer;
mod resources;
mod target;

pub use renderer::{Compile, Renderer, Usage};
pub use resources::descriptor;
pub use target::Target;
