//! Whole frames, planned without a GPU.

mod listing;
mod passes;
mod samples;
mod shaders;
