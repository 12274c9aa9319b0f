//! Colour glyphs that are pictures, from a font's `sbix` or `CBDT` table.

use std::path::Path;

use glam::{Affine2, Vec2};
use image::{RgbaImage, imageops};
use skrifa::{
    FontRef, GlyphId, MetadataProvider, Tag,
    bitmap::{BitmapData, BitmapGlyph, Origin},
    instance::Size,
    raw::TableProvider,
};
use tiny_skia::{ColorU8, IntSize, Pixmap};

use super::{
    artwork::{Artwork, PaintStep, Unreadable},
    ink::Ink,
    outline::Extent,
};
use crate::assets::{File, decode_image};

/// The glyph's largest picture; `None` if it has none in colour.
pub fn read(
    font: &FontRef,
    units_per_em: f32,
    glyph: GlyphId,
) -> Result<Option<Artwork>, Unreadable> {
    let strikes = font.bitmap_strikes();
    let largest = |glyph: GlyphId| strikes.glyph_for_size(Size::unscaled(), glyph);
    let Some(bitmap) = largest(glyph).or_else(|| largest(duplicated_glyph(font, glyph)?)) else {
        return Ok(None);
    };
    let pixels = match bitmap.data {
        BitmapData::Png(bytes) => from_png(bytes),
        BitmapData::Bgra(bytes) => {
            let rgba = bytes
                .as_chunks::<4>()
                .0
                .iter()
                .flat_map(|&[blue, green, red, alpha]| [red, green, blue, alpha]);
            RgbaImage::from_raw(bitmap.width, bitmap.height, rgba.collect())
        }
        BitmapData::Mask(_) => return Ok(None),
    };

    let glyph_from_square = placement(&bitmap, units_per_em);
    if !glyph_from_square.is_finite() {
        return Err(Unreadable);
    }
    let edge = Extent {
        min: Vec2::ZERO,
        max: Vec2::ONE,
    }
    .path(glyph_from_square);
    let ink = Ink::Bitmap(with_smaller_copies(pixels.ok_or(Unreadable)?));
    Ok(Some(Artwork {
        extent: Extent::of(&edge),
        steps: vec![PaintStep::Fill(Some(edge), ink, glyph_from_square)],
    }))
}

/// In `sbix`, a glyph may only name another whose picture it shares.
fn duplicated_glyph(font: &FontRef, glyph: GlyphId) -> Option<GlyphId> {
    let strikes = font.sbix().ok()?.strikes();
    let mut records = strikes
        .iter()
        .flatten()
        .filter_map(|strike| strike.glyph_data(glyph).ok()?);
    let record = records.find(|record| record.graphic_type() == Tag::new(b"dupe"))?;
    Some(u16::from_be_bytes(*record.data().first_chunk()?).into())
}

/// Premultiplied, as tiny-skia takes it.
fn from_png(bytes: &[u8]) -> Option<RgbaImage> {
    let mut pixels = decode_image(&File::new(Path::new("glyph.png"), bytes.to_vec()))
        .ok()?
        .into_rgba8();
    for pixel in pixels.pixels_mut() {
        let [red, green, blue, alpha] = pixel.0;
        let color = ColorU8::from_rgba(red, green, blue, alpha).premultiply();
        pixel.0 = [color.red(), color.green(), color.blue(), alpha];
    }
    Some(pixels)
}

/// Takes the unit square, with the picture's top at y = 0, to the glyph's space.
fn placement(bitmap: &BitmapGlyph, units_per_em: f32) -> Affine2 {
    let pixels_per_em = Vec2::new(bitmap.ppem_x, bitmap.ppem_y);
    let size = Vec2::new(bitmap.width as f32, bitmap.height as f32) / pixels_per_em;
    let outer_bearing = Vec2::new(bitmap.bearing_x, bitmap.bearing_y) / units_per_em;
    let origin =
        outer_bearing + Vec2::new(bitmap.inner_bearing_x, bitmap.inner_bearing_y) / pixels_per_em;
    let top_left = match bitmap.placement_origin {
        Origin::TopLeft => origin,
        Origin::BottomLeft => origin + Vec2::Y * size.y,
    };
    Affine2::from_translation(top_left) * Affine2::from_scale(Vec2::new(size.x, -size.y))
}

fn with_smaller_copies(mut pixels: RgbaImage) -> Vec<Pixmap> {
    let mut levels = Vec::new();
    loop {
        let (width, height) = pixels.dimensions();
        let texels = pixels.as_raw()[..4 * width as usize * height as usize].to_vec();
        levels.extend(
            IntSize::from_wh(width, height).and_then(|size| Pixmap::from_vec(texels, size)),
        );
        if width.min(height) <= 1 {
            return levels;
        }
        pixels = imageops::resize(
            &pixels,
            width / 2,
            height / 2,
            imageops::FilterType::Triangle,
        );
    }
}
