//! Baking: frames to pictures, flipbooks, animations and video.

mod animation;
mod apply;
mod bake;
mod compare;
mod encode_frames;
mod fit;
mod guard;
mod maps;
mod monitor;
mod output;
mod screenshot;
mod sequence;
mod still;
mod timing;
mod video;

pub use apply::{Apply, apply};
pub use bake::{Bake, bake, parse_seconds};
pub use compare::{Compare, compare};
pub use encode_frames::{is_interrupted, watch_for_interrupt};
pub use monitor::Monitor;
pub use output::parse_size;
pub use screenshot::screenshot;
pub use sequence::{BakeTimes, time_sequence};
