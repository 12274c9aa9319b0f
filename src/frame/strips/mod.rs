//! Lines and trails, as the pieces of strips.

mod lightning;
mod line;
mod path;
mod pieces;
mod trail;

pub use line::line_knots;
pub use pieces::{PieceWriter, StripPlane};
pub use trail::{reach_back, trail_knots};
