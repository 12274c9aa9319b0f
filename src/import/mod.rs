//! `fxrun import`: other tools' effects as scenes.
//!
//! Each format has a reader for its syntax, and a translation into an [`effect::Effect`]. What the
//! formats share, from curves to births, is in the files beside them.

mod births;
mod command;
mod curve;
mod designer;
mod effect;
mod framing;
mod gdx;
mod godot;
mod limits;
mod looks;
mod pictures;
mod pixi;
mod read;
mod span;
#[cfg(test)]
mod tests;

pub use command::{Import, import};
