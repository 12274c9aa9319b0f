//! Flipbooks, as `fxrun render` and the playground write them.

mod sheet;
mod spread;

pub use sheet::{Framing, Sheet};
pub use spread::spread_color;
