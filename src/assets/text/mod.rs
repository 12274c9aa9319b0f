//! Text as outlines and colour glyphs, shaped once and filled at whatever size a frame needs.

mod artwork;
mod bitmap;
mod clip;
mod colr;
mod ink;
mod layout;
mod outline;
mod style;

use std::{collections::HashMap, sync::Arc};

use glam::{Affine2, UVec2, Vec2, Vec3};
use parley::{GlyphRun, PositionedLayoutItem};
use skrifa::{FontRef, GlyphId, raw::TableProvider};
use swash::{
    scale::{ScaleContext, Scaler},
    zeno::{Command, Mask},
};
use tiny_skia::{Color, Pixmap};

pub use self::style::{Align, Font};
use self::{
    artwork::{Artwork, Unreadable},
    clip::clipped,
    outline::{EM, Extent, outline},
};
use super::{picture::to_halves, texels::straight_code_reader};

/// Shaped text, one unit an em, y up, centred vertically on the origin.
pub struct Outlines {
    pub key: u64,
    /// The glyphs that have no colours of their own.
    path: Vec<Command>,
    /// The others, each with its place.
    colored: Vec<(Vec2, Arc<Artwork>)>,
    pub extent: Extent,
    /// Whether some part of a colour glyph takes the text's colour.
    pub uses_foreground: bool,
    /// Whether some character is in none of the fonts.
    pub has_missing_glyphs: bool,
    /// Whether some glyph's colours could not be read, so that it is only an outline.
    pub has_unreadable_colors: bool,
}

/// What is kept from one run of glyphs to the next.
#[derive(Default)]
struct GlyphCache {
    scalers: ScaleContext,
    /// By font and glyph; `None` for a plain one.
    artworks: HashMap<(u64, u32), Option<Arc<Artwork>>>,
}

impl Outlines {
    /// Shapes `text`, or returns `None` if the font is not one.
    pub fn shape(key: u64, text: &str, font: &Font, align: Align) -> Option<Self> {
        let (layout, origin) = layout::lay_out(text, font, align)?;
        let mut shaped = Self {
            key,
            path: Vec::new(),
            colored: Vec::new(),
            extent: Extent::EMPTY,
            uses_foreground: false,
            has_missing_glyphs: false,
            has_unreadable_colors: false,
        };
        let mut cache = GlyphCache::default();
        for item in layout.lines().flat_map(|line| line.items()) {
            if let PositionedLayoutItem::GlyphRun(run) = item {
                shaped.add_run(&run, origin, &mut cache)?;
            }
        }
        shaped.extent = shaped.extent.union(Extent::of(&shaped.path));
        shaped.uses_foreground = cache
            .artworks
            .values()
            .flatten()
            .any(|artwork| artwork.uses_foreground());
        Some(shaped)
    }

    fn add_run(&mut self, run: &GlyphRun<()>, origin: Vec2, cache: &mut GlyphCache) -> Option<()> {
        let face = run.run().font();
        let font = FontRef::from_index(face.data.as_ref(), face.index).ok()?;
        let mut scaler = cache
            .scalers
            .builder(swash::FontRef::from_index(
                face.data.as_ref(),
                face.index as usize,
            )?)
            .size(EM)
            .build();
        for glyph in run.positioned_glyphs() {
            self.has_missing_glyphs |= glyph.id == 0;
            let place = Vec2::new(glyph.x - origin.x, origin.y - glyph.y) / EM;
            let artwork = cache
                .artworks
                .entry((face.data.id(), glyph.id))
                .or_insert_with(|| {
                    let artwork = read_artwork(&font, &mut scaler, GlyphId::new(glyph.id));
                    self.has_unreadable_colors |= artwork.is_err();
                    artwork.ok().flatten().map(Arc::new)
                });
            match artwork {
                Some(artwork) => {
                    self.extent = self
                        .extent
                        .union(artwork.extent.transformed(Affine2::from_translation(place)));
                    self.colored.push((place, artwork.clone()));
                }
                None => self.path.extend(outline(
                    &mut scaler,
                    glyph.id,
                    Affine2::from_translation(place),
                )),
            }
        }
        Some(())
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

/// `None` for a glyph that has no colours of its own.
fn read_artwork(
    font: &FontRef,
    scaler: &mut Scaler,
    glyph: GlyphId,
) -> Result<Option<Artwork>, Unreadable> {
    let units_per_em = font
        .head()
        .map_or(1, |head| head.units_per_em().max(1))
        .into();
    if let Some(layered) = colr::read(font, units_per_em, scaler, glyph)? {
        return Ok(Some(layered));
    }
    let pictured = bitmap::read(font, units_per_em, glyph)?;
    let is_svg = font
        .svg()
        .is_ok_and(|table| table.glyph_data(glyph).is_some());
    if pictured.is_none() && is_svg {
        Err(Unreadable)
    } else {
        Ok(pictured)
    }
}
