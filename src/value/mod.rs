//! Values that every stage shares: time, colour, randomness and animation.

mod anim;
pub mod color;
pub mod hash;
mod pose;
mod quad;
mod shared;
mod time;

pub use anim::{Anim, Clock, Easing, Key, Lanes, Motion, as_written};
pub use pose::pose;
pub use quad::{Blend, Quad, QuadKind, SLOT_SHIFT, quad_bits};
pub(crate) use shared::shared_with_wgsl;
pub use time::{Time, snap_frequency, snap_period};
