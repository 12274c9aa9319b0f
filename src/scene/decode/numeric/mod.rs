//! Numbers, vectors, ranges and colours, plain or animated. An animated vector becomes one
//! animation for each component.

mod animation_info;
mod animations;
mod form;
mod per_particle;
mod read;
mod types;

pub use animation_info::animation_records;
pub use form::{COLOR, NUMBER, PLANAR};
pub use read::read_components;
pub use types::{Angles, Color, Extents, Fixed, Planar, Range, Scale, Size, Vector, color_of};
