//! Flipbooks, as `fxrun render` and the playground write them.

mod sheet;
mod spread;

#[cfg(feature = "cli")]
pub use sheet::file_name;
pub use sheet::{Framing, Sheet};
pub use spread::spread_color;
