//! Counts the colours in all of an animation's frames, and chooses those of a GIF's palette.

use std::cmp::Reverse;

use quantette::{PaletteSize, Pipeline, QuantizeMethod, deps::palette::Srgb};
use rustc_hash::{FxHashMap, FxHashSet};

use super::palette::{CELLS, Color, MOST_COLORS, Pixel, cell_of, distance};

/// Equal pixels in a row that show a colour to be a flat fill, where dither would be noticed.
const FLAT_RUN: usize = 8;
/// Flat fills that are remembered, and the largest of them that get an exact entry.
const MOST_FILLS: usize = 1 << 16;
const FILL_ENTRIES: usize = 32;
/// The share of all pixels below which a fill is more likely a band of a gradient.
const LEAST_FILL_SHARE: f64 = 0.005;
/// Entries for the colours that the others serve worst, such as those of a brief flash.
const OUTLIER_ENTRIES: usize = 24;
/// About how many pixels stand for all when they are clustered.
const SAMPLES: u64 = 1 << 19;

pub struct Census {
    /// Every pixel value so far, while one palette could hold them.
    few: Option<FxHashSet<Pixel>>,
    /// Whether each frame so far could have an exact palette of its own.
    pub each_frame_has_few: bool,
    pub has_clear_pixels: bool,
    /// The pixels of each flat fill.
    fills: FxHashMap<Color, usize>,
    cells: Vec<Cell>,
}

/// The pixels in one small cube of colour space.
#[derive(Clone, Copy, Default)]
struct Cell {
    count: u64,
    sums: [u64; 3],
}

impl Cell {
    fn mean(&self) -> Color {
        self.sums
            .map(|sum| ((sum + self.count / 2) / self.count) as u8)
    }
}

/// The different values among these pixels, if a palette can hold them.
pub fn few_values(pixels: impl IntoIterator<Item = Pixel>) -> Option<FxHashSet<Pixel>> {
    let mut values = FxHashSet::default();
    for pixel in pixels {
        values.insert(pixel);
        if values.len() > MOST_COLORS {
            return None;
        }
    }
    Some(values)
}

impl Census {
    pub fn new() -> Self {
        Self {
            few: Some(FxHashSet::default()),
            each_frame_has_few: true,
            has_clear_pixels: false,
            fills: FxHashMap::default(),
            cells: vec![Cell::default(); CELLS],
        }
    }

    pub fn add(&mut self, frame: &[Pixel]) {
        let own = few_values(frame.iter().copied());
        self.each_frame_has_few &= own.is_some();
        self.few = self
            .few
            .take()
            .zip(own)
            .and_then(|(before, own)| few_values(before.into_iter().chain(own)));
        for run in frame.chunk_by(PartialEq::eq) {
            let Some(color) = run[0] else {
                self.has_clear_pixels = true;
                continue;
            };
            let cell = &mut self.cells[cell_of(color)];
            cell.count += run.len() as u64;
            for (sum, channel) in cell.sums.iter_mut().zip(color) {
                *sum += run.len() as u64 * u64::from(channel);
            }
            if run.len() >= FLAT_RUN
                && (self.fills.len() < MOST_FILLS || self.fills.contains_key(&color))
            {
                *self.fills.entry(color).or_default() += run.len();
            }
        }
    }

    /// Every pixel value of the animation, if one palette can hold them.
    pub fn few(&self) -> Option<&FxHashSet<Pixel>> {
        self.few.as_ref()
    }

    /// Colours that stand for all the others, leaving one entry for clear pixels.
    pub fn choose_colors(&self) -> anyhow::Result<Vec<Color>> {
        let room = MOST_COLORS - 1;
        let cells: Vec<&Cell> = self.cells.iter().filter(|cell| cell.count > 0).collect();
        let mut colors = self.largest_fills();
        colors.extend(cluster(&cells, room - OUTLIER_ENTRIES - colors.len())?);
        add_outliers(&mut colors, &cells, room);
        Ok(colors)
    }

    fn largest_fills(&self) -> Vec<Color> {
        let all_pixels: u64 = self.cells.iter().map(|cell| cell.count).sum();
        let mut fills: Vec<_> = self
            .fills
            .iter()
            .filter(|&(_, &pixels)| pixels as f64 >= LEAST_FILL_SHARE * all_pixels as f64)
            .collect();
        fills.sort_unstable_by_key(|&(color, pixels)| (Reverse(pixels), color));
        fills
            .into_iter()
            .take(FILL_ENTRIES)
            .map(|(&color, _)| color)
            .collect()
    }
}

/// At most `count` colours that serve the most pixels best.
fn cluster(cells: &[&Cell], count: usize) -> anyhow::Result<Vec<Color>> {
    let pixels_per_sample = cells
        .iter()
        .map(|cell| cell.count)
        .sum::<u64>()
        .div_ceil(SAMPLES);
    let samples_of = |cell: &&Cell| {
        std::iter::repeat_n(
            Srgb::from(cell.mean()),
            cell.count.div_ceil(pixels_per_sample) as usize,
        )
    };
    let samples: Vec<Srgb<u8>> = cells.iter().flat_map(samples_of).collect();
    let pipeline = Pipeline::new()
        .palette_size(PaletteSize::try_from(count)?)
        .quantize_method(QuantizeMethod::kmeans());
    Ok(pipeline
        .input_slice(&samples)?
        .output_srgb8_palette()
        .iter()
        .map(|&color| color.into())
        .collect())
}

/// Fills the palette, each time with the colour that is furthest from it, however few its pixels.
fn add_outliers(colors: &mut Vec<Color>, cells: &[&Cell], room: usize) {
    let gap_to_palette = |seen: Color| {
        colors
            .iter()
            .map(|&color| distance(color, seen))
            .min()
            .unwrap_or(i32::MAX)
    };
    let mut gaps: Vec<(i32, Color)> = cells
        .iter()
        .map(|cell| (gap_to_palette(cell.mean()), cell.mean()))
        .collect();
    while colors.len() < room {
        let Some(&(1.., furthest)) = gaps.iter().max() else {
            break;
        };
        colors.push(furthest);
        for (gap, seen) in &mut gaps {
            *gap = distance(furthest, *seen).min(*gap);
        }
    }
}
