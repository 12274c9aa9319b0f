//! Values that every stage shares: time, colour, randomness and animation.

mod anim;
mod blend;
mod bounds;
mod clock;
pub mod color;
mod components;
mod curve;
mod easing;
pub mod hash;
mod individual;
mod pose;
mod primitive;
mod quad;
mod spline;
mod table;
mod time;
pub mod to_wgsl;
mod track;

pub use anim::{AT_ONCE, Anim, Key, Motion, as_written};
pub use blend::{Blend, SplitBlend};
pub use bounds::Lately;
pub use clock::{Clock, Individual, Salt, SeedOwner, SharedSeeds};
pub use components::Components;
pub use curve::{CurveStop, LinearCurve, Stops};
pub use easing::Easing;
pub use individual::{Individuality, vary_salt};
pub use pose::{mean_scale, pose};
pub use primitive::{Body, GeometryForm, Primitive, StripPiece, primitives_wgsl};
pub use quad::{HARD_EDGES, LEAST_ANISOTROPY, Quad, QuadKind, RANDOM_SHIFT, SLOT_SHIFT, quad_bits};
pub use spline::{spline, spline_pieces};
pub use table::{List, Vec4Table, pose_rows, vec4s_in, vec4s_of};
pub use time::{Time, snap_frequency, snap_period};
pub use to_wgsl::StructLayout;
pub(crate) use to_wgsl::{wgsl_constants, wgsl_struct};
pub use track::{Driving, NO_TRACKS, Track, Tracks};
