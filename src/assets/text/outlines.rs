//! A text that has been shaped, and its pixels at any size.

use std::sync::Arc;

use glam::{Affine2, UVec2, Vec2, Vec3};
use tiny_skia::{Color, Pixmap};
use zeno::{Command, Mask};

use super::{artwork::Artwork, clip::clipped, outline::Extent};
use crate::assets::{picture::to_halves, texels::straight_code_reader};

/// Shaped text, one unit an em, y up, centred vertically on the origin.
pub struct Outlines {
    pub key: u64,
    /// The glyphs that have no colours of their own.
    pub(super) path: Vec<Command>,
    /// The others, each with its place.
    pub(super) colored: Vec<(Vec2, Arc<Artwork>)>,
    pub extent: Extent,
    /// Whether some part of a colour glyph takes the text's colour.
    pub uses_foreground: bool,
    /// Whether some character is in none of the fonts.
    pub has_missing_glyphs: bool,
    /// Whether some glyph's colours could not be read, so that it is only an outline.
    pub has_unreadable_colors: bool,
}

impl Outlines {
    #[cfg(not(feature = "fonts"))]
    pub fn shape(
        _: u64,
        _: &str,
        _: &super::style::Font,
        _: super::style::Align,
    ) -> Result<Self, String> {
        Err(format!(
            "this is a text, and {}",
            crate::assets::features::needs_feature("fonts")
        ))
    }

    pub fn is_empty(&self) -> bool {
        self.extent.is_empty()
    }

    pub fn has_plain_glyphs(&self) -> bool {
        !self.path.is_empty()
    }

    pub fn has_color_glyphs(&self) -> bool {
        !self.colored.is_empty()
    }

    /// The plain glyphs' coverage of each pixel, in rows from the top.
    pub fn fill(&self, pixel_from_text: Affine2, size: UVec2) -> Vec<u8> {
        Mask::new(&clipped(&self.path, pixel_from_text.as_daffine2(), size)[..])
            .size(size.x, size.y)
            .render()
            .0
    }

    /// The colour glyphs as premultiplied half floats, which hold linear light if `linear`.
    /// `foreground` is the text's colour, sRGB-encoded.
    pub fn paint(
        &self,
        pixel_from_text: Affine2,
        size: UVec2,
        foreground: Vec3,
        linear: bool,
    ) -> Option<Vec<u8>> {
        let mut pixmap = Pixmap::new(size.x, size.y)?;
        let [red, green, blue] = foreground.clamp(Vec3::ZERO, Vec3::ONE).to_array();
        let foreground = Color::from_rgba(red, green, blue, 1.0).unwrap_or(Color::WHITE);
        for (place, artwork) in &self.colored {
            artwork.paint(
                &mut pixmap,
                pixel_from_text * Affine2::from_translation(*place),
                foreground,
            );
        }
        // On this thread alone, since it is done while a frame is drawn.
        let codes = pixmap.take_demultiplied();
        let (pixels, _) = codes.as_chunks::<4>();
        let to_texel = straight_code_reader(u8::MAX.into(), linear);
        let texels: Vec<_> = pixels.iter().map(to_texel).collect();
        Some(to_halves(&texels))
    }
}
