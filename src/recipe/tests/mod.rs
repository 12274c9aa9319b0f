//! Whole frames, planned without a GPU.

mod counts;
mod listing;
mod passes;
mod samples;
mod shaders;
