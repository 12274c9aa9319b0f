//! Makes a text's outlines and colour glyphs from its font.

use std::{collections::HashMap, sync::Arc};

use glam::{Affine2, Vec2};
use parley::{GlyphRun, PositionedLayoutItem};
use skrifa::{FontRef, GlyphId, raw::TableProvider};
use swash::scale::{ScaleContext, Scaler};

use super::{
    Align, Font, Outlines,
    artwork::{Artwork, Unreadable},
    bitmap, colr, layout,
    outline::{EM, Extent, outline},
};

/// What is kept from one run of glyphs to the next.
#[derive(Default)]
struct GlyphCache {
    scalers: ScaleContext,
    /// By font and glyph; `None` for a plain one.
    artworks: HashMap<(u64, u32), Option<Arc<Artwork>>>,
}

impl Outlines {
    /// Fails if the font is not one.
    pub fn shape(key: u64, text: &str, font: &Font, align: Align) -> Result<Self, String> {
        Self::of_font(key, text, font, align)
            .ok_or_else(|| "this is not a TrueType or OpenType font".into())
    }

    fn of_font(key: u64, text: &str, font: &Font, align: Align) -> Option<Self> {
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
