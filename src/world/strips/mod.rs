//! Lines and trails, as lists of knots.

mod knot;
mod lightning;
mod line;
mod path;
mod trail;

pub use knot::Knot;
pub use line::line_knots;
pub use path::left_of;
pub use trail::{reach_back, trail_knots};
