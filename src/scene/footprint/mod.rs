//! The memory that a scene takes, and which field to blame when that is too much.
//!
//! A load forecasts the busiest moment, so that a scene is refused before it runs. Only a frame
//! knows its size in pixels and what has been spawned, so each frame is also counted, in a
//! [`Tally`], before anything is allocated for it.

mod blame;
mod cost;
mod forecast;
mod sizes;
mod tally;

pub use blame::{Culprit, refusal};
pub use cost::{Cause, Cost, Footprint, UPLOAD_COPIES};
pub use forecast::{check, forecast};
pub use sizes::*;
pub use tally::Tally;
