//! `fxrun apply`: pictures and video through a scene's stack.

mod jobs;
mod moving;
mod options;
mod picture;
mod source;
mod stack;
mod treatment;

use std::path::PathBuf;

use anyhow::ensure;
pub use options::Apply;
use parking_lot::Mutex;
pub use picture::read_picture;
use rayon::prelude::*;

use self::{picture::SharedGpu, stack::Stack};
use super::{
    encode_frames::{is_interrupted, progress},
    guard::Guard,
};
use crate::{Offscreen, Player};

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
    } = gpu.into_inner();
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
