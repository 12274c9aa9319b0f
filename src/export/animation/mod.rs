//! Animated GIF, PNG and WebP, in and out. These need no `ffmpeg`.

mod apng;
mod census;
mod gif;
mod palette;
mod read;
mod size;
mod webp;

pub use self::{
    apng::write_apng,
    gif::write_gif,
    read::{Animation, is_animated},
    webp::write_webp,
};
