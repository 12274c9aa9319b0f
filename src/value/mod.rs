//! Values that every stage shares: time, colour, randomness and animation.

mod anim;
pub mod color;
pub mod hash;
mod pose;
mod quad;
mod time;
pub mod to_wgsl;

pub use anim::{Anim, Clock, Components, Easing, Key, Motion, as_written};
pub use pose::{mean_scale, pose};
pub use quad::{Blend, HARD_EDGES, LEAST_ANISOTROPY, Quad, QuadKind, SLOT_SHIFT, quad_bits};
pub use time::{Time, snap_frequency, snap_period};
pub use to_wgsl::StructLayout;
pub(crate) use to_wgsl::{wgsl_constants, wgsl_struct};
