//! `fxrun apply`: pictures and video through a scene's stack.

mod jobs;
mod moving;
mod picture;
mod source;
mod stack;
mod treatment;

use std::{
    path::PathBuf,
    sync::{Mutex, PoisonError},
};

use anyhow::ensure;
pub use picture::read_picture;
use rayon::prelude::*;

use self::{picture::SharedGpu, stack::Stack};
use super::{
    bake::parse_seconds,
    encode_frames::{is_interrupted, progress},
    guard::Guard,
};
use crate::{AlphaChoice, Offscreen, Player};

#[derive(clap::Args)]
#[group(skip)]
pub struct Apply {
    /// The file to write. For several inputs: a folder, or a name such as out_%04d.png
    #[arg(short, long, value_name = "OUT", allow_hyphen_values = true)]
    output: PathBuf,
    /// The scene's time for a picture, or for a video's first frame
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = parse_seconds)]
    time: f64,
    /// How transparency is stored
    #[arg(long, default_value = "straight")]
    alpha: AlphaChoice,
    /// Write 8 bits a channel and standard range, even from a deeper or an HDR input
    #[arg(long)]
    sdr: bool,
    /// Allow an input to be replaced by its own result
    #[arg(long)]
    overwrite: bool,
}

impl Apply {
    fn keeps_depth(&self) -> bool {
        !self.sdr
    }
}

/// Returns the files that it wrote.
pub fn apply(
    open: impl Fn() -> anyhow::Result<Offscreen> + Sync,
    player: &mut Player,
    inputs: &[PathBuf],
    options: &Apply,
) -> anyhow::Result<Vec<PathBuf>> {
    let guard = Guard::new(
        player
            .document
            .loader
            .assets
            .paths()
            .chain(inputs.iter().map(PathBuf::as_path)),
    )
    .with_overwrite(options.overwrite);
    let jobs = jobs::plan(inputs, options, &guard)?;
    let (pictures, moving_jobs): (Vec<_>, Vec<_>) = jobs.iter().partition(|job| job.is_still());

    // Pictures are decoded and encoded on all cores, and take turns on the GPU.
    let gpu = Mutex::new(SharedGpu {
        stack: Stack::new(player),
        offscreen: None,
    });
    let bar = progress(pictures.len() as u64);
    let mut failures: Vec<_> = (pictures.par_iter().filter(|_| !is_interrupted()))
        .filter_map(|job| {
            picture::process(&gpu, &open, job, options)
                .inspect(|()| bar.inc(1))
                .err()
        })
        .collect();
    drop(bar);

    let SharedGpu {
        mut stack,
        offscreen,
    } = gpu.into_inner().unwrap_or_else(PoisonError::into_inner);
    if !moving_jobs.is_empty() {
        let mut offscreen = offscreen.map_or_else(open, Ok)?;
        let moving_jobs = moving_jobs.iter().filter(|_| !is_interrupted());
        failures.extend(moving_jobs.filter_map(|job| {
            moving::process(&mut stack, &mut offscreen, job, options, &guard).err()
        }));
    }
    ensure!(!is_interrupted(), "interrupted");
    let failures: Vec<_> = failures.iter().map(|error| format!("{error:#}")).collect();
    ensure!(failures.is_empty(), "{}", failures.join("\nerror: "));
    Ok(jobs
        .iter()
        .flat_map(|job| job.files(options.alpha))
        .collect())
}
