//! Text as outlines and colour glyphs, shaped once and filled at whatever size a frame needs.

mod artwork;
#[cfg(feature = "fonts")]
mod bitmap;
mod clip;
#[cfg(feature = "fonts")]
mod colr;
mod ink;
#[cfg(feature = "fonts")]
mod layout;
mod outline;
mod outlines;
#[cfg(feature = "fonts")]
mod shaping;
mod style;

pub use outlines::Outlines;
pub use style::{Align, Font};
