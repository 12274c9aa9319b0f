//! Weighs what a load would decode, so that pictures too large for the machine are refused before
//! any of them is decoded.
//!
//! A load decodes at once what is small and puts off the rest. If the whole then fits, it is
//! allowed, and the load runs again.

use std::io::Cursor;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{File, model::ModelVertex};
use crate::{
    budget::{Budget, Bytes, UNCHECKED_BYTES},
    diagnostic::{Diagnostic, Span},
    limits,
};

/// The bytes that one decoded thing takes.
#[derive(Clone, Copy, Default)]
pub struct Weight {
    /// For as long as the scene has it.
    kept: u64,
    /// Once it is drawn: on the GPU, and in the buffer that takes it there.
    uploaded: u64,
    /// While it is being decoded.
    passing: u64,
}

impl Weight {
    /// From the file's header. A file that cannot be decoded weighs nothing, and decoding it says
    /// why.
    pub fn of_picture(file: &File) -> Self {
        if let Some(bound) = &file.bound {
            // Only the GPU has a copy.
            let kept = Self::of_pixels(bound.size.as_u64vec2().element_product()).kept;
            return Self {
                kept,
                ..Self::default()
            };
        }
        let size = dimensions(file).filter(|size| {
            size.iter()
                .all(|&side| side <= u64::from(limits::PICTURE_SIDE))
        });
        Self::of_pixels(size.map_or(0, |[width, height]| width * height))
    }

    pub fn of_pixels(pixels: u64) -> Self {
        /// Four half floats.
        const TEXEL_BYTES: u64 = 8;
        /// The file's own pixels and two copies in 32-bit floats, at worst.
        const DECODING_BYTES: u64 = 48;
        // The smaller levels add a third.
        let kept = pixels * TEXEL_BYTES * 4 / 3;
        Self {
            kept,
            uploaded: 2 * kept,
            passing: pixels * DECODING_BYTES - kept,
        }
    }

    /// With a picture that is decoded only to make this one.
    pub fn made_from(self, ingredient: Self) -> Self {
        Self {
            passing: self.passing + ingredient.kept + ingredient.passing,
            ..self
        }
    }

    /// From the bytes of a model's files, in which a vertex takes a quarter as much or more.
    pub fn of_model(file_bytes: u64) -> Self {
        let most = (limits::MODEL_VERTICES * size_of::<ModelVertex>()) as u64;
        let kept = (4 * file_bytes).min(most);
        Self {
            kept,
            uploaded: 2 * kept,
            passing: 2 * kept,
        }
    }

    /// For numbers that are made on the CPU and read on the GPU.
    pub fn of_table(bytes: u64) -> Self {
        Self {
            kept: bytes,
            uploaded: 2 * bytes,
            passing: 2 * bytes,
        }
    }

    pub fn of_text(text: &str) -> Self {
        /// Measured: the outline of an average Latin letter.
        const LETTER_BYTES: u64 = 640;
        Self {
            kept: text.chars().count() as u64 * LETTER_BYTES,
            ..Self::default()
        }
    }
}

fn dimensions(file: &File) -> Option<[u64; 2]> {
    // The `image` crate opens only an EXR file with red, green and blue.
    #[cfg(feature = "pictures")]
    if let Ok(exr) = exr::meta::MetaData::read_from_buffered(&file.bytes[..], false) {
        let sizes = exr.headers.iter().flat_map(|header| {
            [
                header.layer_size,
                header.shared_attributes.display_window.size,
            ]
        });
        return sizes
            .map(|size| [size.width() as u64, size.height() as u64])
            .max_by_key(|[width, height]| width.saturating_mul(*height));
    }
    // Nor does it open every kind of TIFF.
    #[cfg(feature = "pictures")]
    if let Ok((width, height)) = tiff::decoder::Decoder::new(Cursor::new(&file.bytes))
        .and_then(|mut decoder| decoder.dimensions())
    {
        return Some([width.into(), height.into()]);
    }
    let mut reader = image::ImageReader::new(Cursor::new(&file.bytes));
    if let Ok(format) = image::ImageFormat::from_path(&file.path) {
        reader.set_format(format);
    }
    reader.no_limits();
    let (width, height) = reader.with_guessed_format().ok()?.into_dimensions().ok()?;
    Some([width.into(), height.into()])
}

struct WeighedAsset {
    weight: Weight,
    was_decoded: bool,
    span: Span,
}

/// What one load has asked for.
#[derive(Default)]
pub struct Weights {
    entries: FxHashMap<u64, WeighedAsset>,
    /// Bytes that have been decoded without asking the budget.
    unchecked: u64,
    allowed: FxHashSet<u64>,
    put_off: FxHashSet<u64>,
}

impl Weights {
    /// Notes something that the scene names at `span`, and returns whether it may be decoded now.
    pub fn admit(&mut self, key: u64, weight: Weight, is_decoded: bool, span: &Span) -> bool {
        if weight.kept == 0 {
            return true;
        }
        self.entries.entry(key).or_insert_with(|| WeighedAsset {
            weight,
            was_decoded: is_decoded,
            span: span.clone(),
        });
        if is_decoded || self.allowed.contains(&key) {
            return true;
        }
        let is_small = self.unchecked + weight.kept + weight.passing <= UNCHECKED_BYTES;
        if is_small {
            self.unchecked += weight.kept;
        } else {
            self.put_off.insert(key);
        }
        is_small
    }

    /// Lets the next run of the load decode what this one has put off. Returns whether there is
    /// any.
    pub fn allow_the_rest(&mut self) -> bool {
        let has_more = !self.put_off.is_empty();
        self.allowed.extend(self.put_off.drain());
        has_more
    }

    /// The bytes of everything, once it is decoded and drawn.
    pub fn total(&self) -> u64 {
        self.entries
            .values()
            .map(|entry| entry.weight.kept + entry.weight.uploaded)
            .sum()
    }

    /// Whether everything fits beside `files` bytes that have been read.
    pub fn check(&self, budget: Budget, files: u64) -> Result<(), Diagnostic> {
        let entries = || self.entries.values();
        let Some(largest) =
            entries().max_by_key(|entry| (entry.weight.kept, entry.span.range.start))
        else {
            return Ok(());
        };
        let kept: u64 = entries().map(|entry| entry.weight.kept).sum();
        let passing = entries()
            .filter(|entry| !entry.was_decoded)
            .map(|entry| entry.weight.passing)
            .max()
            .unwrap_or(0);
        let needed = files + self.total().max(kept + passing);
        // The scene that is running keeps its own pictures until this one is proven good.
        let shared = entries()
            .filter(|entry| entry.was_decoded)
            .map(|entry| entry.weight.kept + entry.weight.uploaded);
        budget
            .check(needed, files + shared.sum::<u64>())
            .map_err(|shortfall| {
                let share = Bytes(largest.weight.kept + largest.weight.uploaded);
                let advice = format!(
                    "this is the largest of {}, and takes {share}; use smaller ones, or fewer",
                    self.entries.len()
                );
                Diagnostic::error(format!(
                    "the scene's pictures, models and texts would take {shortfall}"
                ))
                .at(&largest.span)
                .hint(advice)
            })
    }
}
