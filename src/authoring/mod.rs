//! What an author does to a scene, worked out as edits. The window and `fxrun ctl` share it, and
//! nothing here draws.

pub mod bars;
pub mod examples;
pub mod field;
pub mod forms;
pub mod keys;
pub mod naming;
pub mod numbers;
pub mod structure;
#[cfg(test)]
mod tests;
pub mod textures;
