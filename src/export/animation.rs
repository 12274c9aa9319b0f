//! GIF and APNG.

use std::{io::BufWriter, path::Path};

use anyhow::Context;
use quantette::{PaletteSize, Pipeline, QuantizeMethod, deps::palette::Srgb};
use rayon::prelude::*;

use super::{pump::Frames, still::png_encoder};
use crate::{
    Image,
    atomic::{Pending, cannot_write},
};

/// The palette's last entry.
const CLEAR: u8 = 255;
/// Bits of each channel by which a colour's nearest entry is looked up.
const BITS: u32 = 6;

/// One palette for the whole animation, so that nothing flickers.
pub struct Palette {
    colors: Vec<[u8; 3]>,
    nearest: Vec<u8>,
}

impl Palette {
    pub fn new(samples: &[Image]) -> anyhow::Result<Self> {
        let pixels = samples.iter().flat_map(|image| image.bytes.as_chunks::<4>().0).filter(|pixel| pixel[3] >= 16);
        let stride = (samples.iter().map(|image| image.bytes.len() / 4).sum::<usize>() >> 19) | 1;
        let seen: Vec<_> = pixels.step_by(stride).map(|&[r, g, b, _]| Srgb::new(r, g, b)).chain([Srgb::new(0, 0, 0)]).collect();
        let pipeline = Pipeline::new().palette_size(PaletteSize::try_from(CLEAR)?).quantize_method(QuantizeMethod::kmeans());
        let colors: Vec<[u8; 3]> =
            pipeline.input_slice(&seen)?.output_srgb8_palette().iter().map(|color| [color.red, color.green, color.blue]).collect();
        let nearest = (0..1 << (3 * BITS)).into_par_iter().map(|cell: u32| {
            let wanted = [2, 1, 0].map(|channel| (((cell >> (channel * BITS)) % (1 << BITS)) * 255 / ((1 << BITS) - 1)) as u8);
            (0..colors.len()).min_by_key(|&index| distance(colors[index], wanted)).unwrap_or(0) as u8
        });
        Ok(Self { nearest: nearest.collect(), colors })
    }

    fn entry(&self, color: [u8; 3]) -> u8 {
        self.nearest[color.iter().fold(0, |cell, &channel| cell << BITS | usize::from(channel >> (8 - BITS)))]
    }

    /// Mixes the nearest entry with the one beyond the colour, by a fixed pattern: what stands still does not crawl.
    fn index(&self, [r, g, b, alpha]: [u8; 4], x: usize, y: usize) -> u8 {
        let threshold = (52.982_918 * (0.067_110_56 * x as f32 + 0.005_837_15 * y as f32).fract()).fract();
        if f32::from(alpha) <= 16.0 + 224.0 * threshold {
            return CLEAR;
        }
        let (color, near) = ([r, g, b], self.entry([r, g, b]));
        let first = self.colors[usize::from(near)];
        let far = self.entry([0, 1, 2].map(|i| (3 * i32::from(color[i]) - 2 * i32::from(first[i])).clamp(0, 255) as u8));
        let second = self.colors[usize::from(far)];
        let along = (distance(color, first) + distance(first, second) - distance(color, second)) as f32
            / (2 * distance(first, second).max(1)) as f32;
        if along > threshold { far } else { near }
    }
}

fn distance(a: [u8; 3], b: [u8; 3]) -> i32 {
    [0, 1, 2].map(|i| [3, 4, 2][i] * (i32::from(a[i]) - i32::from(b[i])).pow(2)).iter().sum()
}

pub fn gif(frames: Frames, palette: &Palette, fps: f64, is_opaque: bool, path: &Path) -> anyhow::Result<Pending> {
    let (pending, mut frames) = (Pending::new(path)?, frames.peekable());
    let size = frames.peek().context("there are no frames")?.1.size;
    let [width, height] = size.to_array().map(|side| side.min(u16::MAX.into()) as u16);
    let mut colors = palette.colors.concat();
    colors.resize(3 * 256, 0);
    let failed = |error: gif::EncodingError| cannot_write(path)(std::io::Error::other(error));
    let mut encoder = gif::Encoder::new(BufWriter::new(pending.file.as_file()), width, height, &colors).map_err(failed)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
    let mut shown = Vec::new();
    for (index, frame) in frames {
        let pixels = frame.pixels();
        let rows = pixels.par_chunks(4 * size.x as usize).enumerate();
        let indices: Vec<u8> = rows
            .flat_map_iter(|(y, row)| row.as_chunks::<4>().0.iter().enumerate().map(move |(x, &pixel)| palette.index(pixel, x, y)))
            .collect();
        // An opaque frame leaves what has not changed to show through, which compresses far better.
        let mut buffer = indices.clone();
        buffer.iter_mut().zip(&shown).filter(|(new, old)| is_opaque && new == old).for_each(|(new, _)| *new = CLEAR);
        shown = indices;
        let hundredths = |frame: u64| (frame as f64 * 100.0 / fps).round();
        let (delay, dispose) = (
            (hundredths(index + 1) - hundredths(index)) as u16,
            if is_opaque { gif::DisposalMethod::Keep } else { gif::DisposalMethod::Background },
        );
        encoder
            .write_frame(&gif::Frame {
                width,
                height,
                delay,
                dispose,
                transparent: Some(CLEAR),
                buffer: buffer.into(),
                ..Default::default()
            })
            .map_err(failed)?;
    }
    encoder.into_inner().map_err(failed)?.into_inner().map_err(|error| cannot_write(path)(error.into_error()))?;
    Ok(pending)
}

pub fn apng(frames: Frames, count: u32, fps: f64, path: &Path) -> anyhow::Result<Pending> {
    let (pending, mut frames) = (Pending::new(path)?, frames.peekable());
    let mut encoder = png_encoder(pending.file.as_file(), frames.peek().context("there are no frames")?.1.size, true);
    let scale = (60000.0 / fps).floor().clamp(1.0, 1000.0);
    encoder.set_animated(count, 0)?;
    encoder.set_frame_delay(scale as u16, (fps * scale).round().max(1.0) as u16)?;
    let failed = |error: png::EncodingError| cannot_write(path)(error.into());
    let mut writer = encoder.write_header().map_err(failed)?;
    frames.try_for_each(|(_, frame)| writer.write_image_data(&frame.pixels())).and(writer.finish()).map_err(failed)?;
    Ok(pending)
}
