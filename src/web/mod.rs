//! What JavaScript calls. Fetching, the clock and the page are the npm package's work, in `tools/web`.

mod device;
#[cfg(feature = "authoring")]
mod editor;
mod files;
#[cfg(feature = "authoring")]
mod flipbook;
#[cfg(feature = "authoring")]
mod parameters;
mod player;
mod screen;
