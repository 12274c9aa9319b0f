//! What a frame shows, as plain values: things to draw, in order, and the effects over them.

mod build;
mod chain;
mod content;
mod fitting;
mod inspection;
mod items;
mod ribbons;
mod shapes;

pub use build::blend_of_particles;
pub use chain::Chain;
pub use fitting::Fitting;
pub use inspection::{DisplayState, EffectState, EmitterState, Inspection, PassState, RegionState};
pub use items::{Content, Frame, Item, NodeLayer};
pub use ribbons::most_quads as ribbon_quads;
pub use shapes::possible_quad_kinds;
