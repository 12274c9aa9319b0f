//! What a frame shows, as plain values: things to draw, in order, and the effects over them.

mod bodies;
mod build;
mod chain;
mod content;
mod emitters;
mod extent;
mod fitting;
mod inspection;
mod items;
mod lights;
mod looks;
mod radius;
mod shapes;
mod strip_pieces;
mod surface_values;
mod surfaced;

pub use build::blend_with_layer;
pub use chain::Chain;
pub use emitters::EmitterBlends;
pub use fitting::Fitting;
pub use inspection::{
    DisplayState, EffectState, EmitterState, Inspection, ParticleState, PassState, RegionState,
};
pub use items::{Content, Frame, Item, NodeLayer, SurfaceItem};
pub use lights::{LightValues, Lighting};
pub use looks::{ARC_COLUMNS, SurfaceLook};
pub use radius::{Radius, radius_of};
pub use shapes::possible_quad_kinds;
pub use surface_values::SurfaceValues;
pub use surfaced::most_pieces;
