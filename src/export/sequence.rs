//! Numbered files, a frame each.

use std::time::Instant;

use glam::UVec2;
use parking_lot::Mutex;
use rayon::prelude::*;

use super::{
    encode_frames::{Frames, encode_frames},
    output::OutputFile,
    still::Encoding,
};
use crate::{AlphaChoice, Offscreen, Player, readback::Readback};

/// The frames that stand for all when encoding is timed alone.
const SAMPLES: u64 = 8;

pub fn sequence(
    frames: Frames,
    output: &OutputFile,
    first: u64,
    encoding: Encoding,
) -> anyhow::Result<()> {
    write_each(frames, |index, frame| {
        encoding.write_frame(frame, &output.path_of(first + index))
    })
}

/// Each frame is a file of its own, so all cores encode at once. These threads wait for frames,
/// so they are not rayon's: drawing needs those.
pub fn write_each(
    frames: Frames,
    write: impl Fn(u64, &Readback) -> anyhow::Result<()> + Sync,
) -> anyhow::Result<()> {
    let frames = Mutex::new(Some(frames));
    let queue = || frames.lock();
    let work = || {
        let written = std::iter::from_fn(|| queue().as_mut()?.next())
            .try_for_each(|(index, frame)| write(index, &frame));
        // A failure ends the job for the others too.
        written.inspect_err(|_| *queue() = None)
    };
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..std::thread::available_parallelism().map_or(1, usize::from))
            .map(|_| scope.spawn(work))
            .collect();
        workers.into_iter().try_for_each(|worker| {
            worker
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })
}

/// Milliseconds for each frame of a PNG sequence.
#[derive(serde::Serialize)]
pub struct BakeTimes {
    /// Drawing it and reading it back, with no encoding.
    pub drawing_ms: f64,
    /// Encoding and writing it on all cores, with no drawing.
    pub encoding_ms: f64,
    pub together_ms: f64,
}

/// Bakes `count` frames from the player's time into a temporary folder.
pub fn time_sequence(
    offscreen: &mut Offscreen,
    player: &mut Player,
    size: UVec2,
    count: u64,
) -> anyhow::Result<BakeTimes> {
    let folder = tempfile::tempdir()?;
    let start = player.time();
    let [apart, together] =
        ["apart_%d.png", "together_%d.png"].map(|name| OutputFile::new(&folder.path().join(name)));
    let apart = apart?;
    let together = together?;
    let encoding = Encoding {
        format: apart.format,
        alpha: AlphaChoice::Straight,
        is_deep: false,
        is_hurried: true,
    };
    let mut submit = |offscreen: &mut Offscreen, index: u64| {
        if index < count {
            player.seek(start + index as f64 / 60.0);
            offscreen.submit(player, size, encoding.texture_format(), None, |target| {
                encoding.aim(target)
            })?;
        }
        Ok(index < count)
    };
    let ms_each = |work: &mut dyn FnMut() -> anyhow::Result<()>| {
        let begun = Instant::now();
        work().map(|()| begun.elapsed().as_secs_f64() * 1e3 / count as f64)
    };
    let sample = |frames: Frames| {
        Ok(frames
            .step_by(count.div_ceil(SAMPLES) as usize)
            .map(|(_, frame)| frame)
            .collect::<Vec<_>>())
    };
    // This first round also compiles whatever these frames need.
    let samples = encode_frames(offscreen, count, &mut submit, sample)?;
    let encode = |index: u64| {
        encoding.write_frame(
            &samples[index as usize % samples.len()],
            &apart.path_of(index),
        )
    };
    Ok(BakeTimes {
        drawing_ms: ms_each(&mut || {
            encode_frames(offscreen, count, &mut submit, |frames| Ok(frames.count())).map(drop)
        })?,
        encoding_ms: ms_each(&mut || (0..count).into_par_iter().try_for_each(encode))?,
        together_ms: ms_each(&mut || {
            encode_frames(offscreen, count, &mut submit, |frames| {
                sequence(frames, &together, 0, encoding)
            })
        })?,
    })
}
