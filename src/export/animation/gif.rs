//! Writing GIF.

use std::{
    fs::File,
    io::{BufReader, BufWriter, Seek, Write},
    path::Path,
};

use anyhow::{Context, ensure};
use gif::{DisposalMethod, Repeat};
use rayon::prelude::*;

use super::{
    apng,
    census::{Census, few_values},
    palette::{Palette, Pixel, threshold},
};
use crate::{
    Image,
    atomic::Pending,
    export::{encode_frames::is_interrupted, timing::Timing},
};

const TICKS_PER_SECOND: u32 = 100;
/// Viewers slow a shorter frame down.
const LEAST_TICKS: u64 = 2;
/// A GIF's pixel is clear or solid. Alpha between these two is dithered.
const CLEAR_ALPHA: f32 = 16.0;
const SOLID_ALPHA: f32 = 240.0;

/// The palette depends on every frame, so the frames wait in a nameless APNG beside the file until
/// it is chosen.
pub fn write_gif(
    frames: impl Iterator<Item = Image>,
    timing: &Timing,
    path: &Path,
) -> anyhow::Result<Pending> {
    let pending = Pending::new(path)?;
    let write = || {
        let mut waiting =
            tempfile::tempfile_in(pending.file.path().parent().context("it has no folder")?)?;
        let mut census = Census::new();
        apng::encode(
            frames.inspect(|frame| census.add(&pixels(&frame.bytes, frame.width))),
            timing,
            &waiting,
        )?;
        waiting.rewind()?;
        encode(
            waiting,
            &census,
            timing,
            BufWriter::new(pending.file.as_file()),
        )
    };
    write().with_context(|| format!("cannot write {}", path.display()))?;
    Ok(pending)
}

fn encode(waiting: File, census: &Census, timing: &Timing, file: impl Write) -> anyhow::Result<()> {
    let mut frames = png::Decoder::new(BufReader::new(waiting)).read_info()?;
    let (width, height) = frames.info().size();
    let mut rgba = vec![0; 4 * width as usize * height as usize];
    // One palette for all frames keeps dither from flickering. Exact colours have none, so they may
    // have a palette each.
    let shared = match census.few() {
        Some(values) => Some(Palette::exact(values)),
        None if census.each_frame_has_few => None,
        None => Some(Palette::dithered(census.choose_colors()?)),
    };
    let blank = gif::Frame {
        width: width.try_into()?,
        height: height.try_into()?,
        dispose: if census.has_clear_pixels {
            DisposalMethod::Background
        } else {
            DisposalMethod::Keep
        },
        ..Default::default()
    };
    let mut encoder = gif::Encoder::new(
        file,
        blank.width,
        blank.height,
        &shared.as_ref().map(Palette::bytes).unwrap_or_default(),
    )?;
    encoder.set_repeat(timing.plays.map_or(Repeat::Infinite, |plays| {
        Repeat::Finite((plays.get() - 1).try_into().unwrap_or(u16::MAX))
    }))?;
    let mut shown = vec![None; width as usize * height as usize];
    for delay in delays(timing) {
        ensure!(!is_interrupted(), "interrupted");
        frames.next_frame(&mut rgba)?;
        let Some(delay) = delay else { continue };
        let pixels = pixels(&rgba, width);
        let own;
        let palette = match &shared {
            Some(shared) => shared,
            None => {
                own = Palette::exact(
                    &few_values(pixels.iter().copied()).context("a frame has too many colours")?,
                );
                &own
            }
        };
        let mut entries = entries(&pixels, width, palette);
        if !census.has_clear_pixels {
            leave_unchanged_clear(&mut entries, palette, &mut shown);
        }
        let own_table = shared.is_none().then(|| palette.bytes());
        let frame = gif::Frame {
            delay,
            buffer: entries.into(),
            transparent: palette.clear_entry(),
            palette: own_table,
            ..blank
        };
        encoder.write_frame(&frame)?;
    }
    Ok(encoder.into_inner()?.flush()?)
}

/// Each frame's ticks. One that is too short to show has none, and gives its time to the next.
fn delays(timing: &Timing) -> Vec<Option<u16>> {
    let mut delays = Vec::new();
    let mut ticks = 0;
    for index in 0..timing.count() {
        ticks += timing.ticks(index, TICKS_PER_SECOND);
        let is_shown = ticks >= LEAST_TICKS || index + 1 == timing.count();
        delays.push(
            is_shown.then(|| std::mem::take(&mut ticks).clamp(LEAST_TICKS, u16::MAX.into()) as u16),
        );
    }
    if delays.contains(&None) {
        eprintln!(
            "note: a GIF plays at most 50 frames a second, so some are left out; .apng keeps them all"
        );
    }
    delays
}

fn pixels(rgba: &[u8], width: u32) -> Vec<Pixel> {
    let width = width as usize;
    let is_solid = |alpha: f32, index: usize| {
        alpha > SOLID_ALPHA
            || (alpha > CLEAR_ALPHA
                && alpha
                    > CLEAR_ALPHA
                        + (SOLID_ALPHA - CLEAR_ALPHA) * threshold(index % width, index / width))
    };
    let pixels = rgba.as_chunks::<4>().0.iter().enumerate();
    pixels
        .map(|(index, &[r, g, b, alpha])| is_solid(alpha.into(), index).then_some([r, g, b]))
        .collect()
}

fn entries(pixels: &[Pixel], width: u32, palette: &Palette) -> Vec<u8> {
    let rows = pixels.par_chunks(width as usize).enumerate();
    rows.flat_map_iter(|(y, row)| {
        row.iter()
            .enumerate()
            .map(move |(x, &pixel)| palette.entry(pixel, x, y))
    })
    .collect()
}

/// An opaque frame leaves what has not changed to show through, which compresses far better.
fn leave_unchanged_clear(entries: &mut [u8], palette: &Palette, shown: &mut [Pixel]) {
    for (entry, shown) in entries.iter_mut().zip(shown) {
        let color = palette.color(*entry);
        if shown.replace(color) == Some(color) {
            *entry = palette.clear_entry().unwrap_or(*entry);
        }
    }
}
