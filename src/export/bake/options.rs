//! What `fxrun render` is asked for.

use std::{ops::Range, path::PathBuf, sync::Arc};

use anyhow::{Context, bail};
use glam::UVec2;

use crate::{
    AlphaChoice,
    export::{maps::Map, monitor::Monitor, output::parse_size},
    limits,
};

#[derive(Clone, clap::Args)]
pub struct Bake {
    /// The file to write: .png, .exr, .jpg, .webp, name_%04d.png, .gif, .apng, .mp4, .mkv, .webm or
    /// .mov. With {variant} in it, each of the scene's variants is baked
    #[arg(short, long, value_name = "OUT", allow_hyphen_values = true)]
    pub output: PathBuf,
    /// The time of a single frame, or of the first of many [default: 0]
    #[arg(long, visible_alias = "start", value_name = "SECONDS", value_parser = parse_seconds)]
    pub(super) time: Option<f64>,
    /// Seconds to render [default: the rest of the scene's duration]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub(super) duration: Option<f64>,
    /// Frames a second [default: 60, or 25 for a GIF]
    #[arg(long, conflicts_with = "sheet")]
    pub(super) fps: Option<f64>,
    /// Only these frames of the timeline, B excluded
    #[arg(long, value_name = "A..B", value_parser = parse_range, conflicts_with = "sheet")]
    pub(super) frames: Option<Range<u64>>,
    /// Pixels in a frame, or in one cell of a sheet [default: the scene's size]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub(super) size: Option<UVec2>,
    /// Draw N×N samples for each pixel
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=8))]
    pub(super) supersample: Option<u32>,
    /// Write a flipbook of this many columns and rows, with a .json beside it
    #[arg(long, value_name = "CxR", value_parser = parse_size)]
    pub(super) sheet: Option<UVec2>,
    /// Pixels between a sheet's cells
    #[arg(long, value_name = "N", requires = "sheet")]
    pub(super) padding: Option<u32>,
    /// Also write a Godot 4 SpriteFrames resource (.tres) beside the sheet
    #[arg(long, requires = "sheet")]
    pub(super) godot: bool,
    /// Also write these maps beside the sheet, as NAME.motion.png and so on
    #[arg(long, value_name = "MAP,…", value_delimiter = ',', requires = "sheet")]
    pub(super) maps: Vec<Map>,
    /// Frame all that is drawn over the whole duration
    #[arg(long)]
    pub(super) fit: bool,
    /// How a transparent background is stored [default: straight]
    #[arg(long)]
    pub(super) alpha: Option<AlphaChoice>,
    /// Bits in each channel of a PNG
    #[arg(long, visible_alias = "bits", default_value = "8", value_parser = ["8", "16"])]
    pub(super) depth: String,
    /// Allow OUT to be one of the scene's own files
    #[arg(long)]
    pub(super) overwrite: bool,
    #[arg(skip)]
    pub monitor: Arc<Monitor>,
}

pub fn parse_seconds(text: &str) -> anyhow::Result<f64> {
    text.parse()
        .ok()
        .filter(|seconds| (0.0..=limits::SECONDS).contains(seconds))
        .context(format!("expected seconds from 0 to {}", limits::SECONDS))
}

fn parse_range(text: &str) -> anyhow::Result<Range<u64>> {
    let (first, end) = text
        .split_once("..")
        .context("expected a range such as 0..100")?;
    let range = u64::from(first.parse::<u32>()?)..u64::from(end.parse::<u32>()?);
    if range.is_empty() {
        bail!("the range holds no frame: its end is excluded")
    } else {
        Ok(range)
    }
}
