//! The renderer that programs use. It has the recipe plan a frame, and `gpu` run it.

mod host;
mod memory;
mod precompile;
mod progress;
mod put_off;
mod renderer;
mod report;
mod target;

pub use precompile::Compile;
pub use progress::Progress;
pub use renderer::{Renderer, Usage};
pub(crate) use target::BackdropFile;
pub use target::Target;
