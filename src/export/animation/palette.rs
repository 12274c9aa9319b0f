//! A GIF's colour table, and finding a pixel's entry in it.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub type Color = [u8; 3];
/// A pixel of a GIF: a colour, or clear.
pub type Pixel = Option<Color>;

/// Entries in a table, one of which may stand for clear pixels.
pub const MOST_COLORS: usize = 256;
/// Bits of each channel by which colour space is cut into cells.
const CELL_BITS: u32 = 6;
pub const CELLS: usize = 1 << (3 * CELL_BITS);

pub struct Palette {
    colors: Vec<Color>,
    entries: FxHashMap<Color, u8>,
    /// The entry nearest to each cell. Empty in a palette that holds all of its pixels' colours.
    nearest: Vec<u8>,
}

pub fn cell_of(color: Color) -> usize {
    color.iter().fold(0, |cell, &channel| {
        cell << CELL_BITS | usize::from(channel >> (8 - CELL_BITS))
    })
}

fn color_of(cell: usize) -> Color {
    let top = (1 << CELL_BITS) - 1;
    [2, 1, 0].map(|channel| ((cell >> (channel * CELL_BITS) & top) * 255 / top) as u8)
}

/// A squared distance, with each channel weighted roughly as the eye does.
pub fn distance(a: Color, b: Color) -> i32 {
    const WEIGHTS: [i32; 3] = [3, 4, 2];
    (0..3)
        .map(|channel| WEIGHTS[channel] * (i32::from(a[channel]) - i32::from(b[channel])).pow(2))
        .sum()
}

/// Interleaved gradient noise, from 0 to 1. It is the same in every frame, so what stands still
/// does not crawl.
pub fn threshold(x: usize, y: usize) -> f32 {
    (52.982_918 * (0.067_110_56 * x as f32 + 0.005_837_15 * y as f32).fract()).fract()
}

impl Palette {
    /// For pixels that have just these values.
    pub fn exact(values: &FxHashSet<Pixel>) -> Self {
        let mut colors: Vec<Color> = values.iter().flatten().copied().collect();
        colors.sort_unstable();
        Self::new(colors, Vec::new())
    }

    /// For pixels of any colour.
    pub fn dithered(colors: Vec<Color>) -> Self {
        let nearest_to = |cell: usize| {
            (0..colors.len())
                .min_by_key(|&entry| distance(colors[entry], color_of(cell)))
                .unwrap_or(0) as u8
        };
        let nearest = (0..CELLS).into_par_iter().map(nearest_to).collect();
        Self::new(colors, nearest)
    }

    fn new(colors: Vec<Color>, nearest: Vec<u8>) -> Self {
        Self {
            entries: colors.iter().copied().zip(0..=u8::MAX).collect(),
            colors,
            nearest,
        }
    }

    /// The entry after the colours, unless they fill the table.
    pub fn clear_entry(&self) -> Option<u8> {
        self.colors.len().try_into().ok()
    }

    /// The table as a file holds it.
    pub fn bytes(&self) -> Vec<u8> {
        self.colors
            .iter()
            .copied()
            .chain(self.clear_entry().map(|_| [0; 3]))
            .flatten()
            .collect()
    }

    pub fn color(&self, entry: u8) -> Color {
        self.colors[usize::from(entry)]
    }

    pub fn entry(&self, pixel: Pixel, x: usize, y: usize) -> u8 {
        match pixel {
            None => self.clear_entry().unwrap_or_default(),
            Some(color) => self
                .entries
                .get(&color)
                .copied()
                .unwrap_or_else(|| self.mix(color, threshold(x, y))),
        }
    }

    /// Chooses between the nearest entry and the one beyond the colour, so that on average they
    /// make it.
    fn mix(&self, color: Color, threshold: f32) -> u8 {
        let near = self.nearest[cell_of(color)];
        let first = self.color(near);
        let beyond = [0, 1, 2].map(|channel| {
            (3 * i32::from(color[channel]) - 2 * i32::from(first[channel])).clamp(0, 255) as u8
        });
        let far = self.nearest[cell_of(beyond)];
        let second = self.color(far);
        // How far the colour lies from the first toward the second, by the law of cosines.
        let apart = distance(first, second).max(1);
        let along =
            (distance(color, first) + apart - distance(color, second)) as f32 / (2 * apart) as f32;
        if along > threshold { far } else { near }
    }
}
