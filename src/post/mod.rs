//! Effects: their lives, the regions that hold them, and the passes that run them.

mod arguments;
mod blur;
pub mod cells;
mod context;
mod distance;
pub mod exposure;
pub mod fullscreen;
mod fusion;
mod import;
mod ledger;
mod life;
mod listing;
mod parameters;
mod passes;
mod phase;
mod pictures;
mod program;
mod region;
mod stack;
mod stages;
mod summed_light;
mod values;

pub use context::{PostContext, PostOptions};
pub use fusion::ChainStep;
pub use import::Import;
pub use life::Running;
pub use listing::{ChainUse, PossibleEffect, PossibleRegions, list_chain};
pub use parameters::parameters;
pub use passes::{Destination, DisplayTransform, EffectPasses, Operation, PassInput, resample};
pub use pictures::{DrawnNodes, NodeReading, ShaderPicture, picture_textures};
pub use program::shader_bindings;
pub use stack::Stacks;
pub use summed_light::{LIGHT_PIXEL_BYTES, SummedLight, provide_light_window};
pub use values::{Applied, Host, behavior_values, material_pictures, material_values};
