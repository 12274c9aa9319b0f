//! Text as outlines, shaped once and filled at whatever size a frame needs.

use std::{borrow::Cow, sync::Arc};

use glam::{Affine2, UVec2, Vec2};
use parley::{
    Alignment, AlignmentOptions, FontContext, FontFamily, FontFamilyName, LayoutContext, PositionedLayoutItem, StyleProperty,
    fontique::{Blob, Collection, CollectionOptions},
};
use swash::{
    FontRef,
    scale::ScaleContext,
    zeno::{Command, Mask, PathData, Transform},
};

use super::{File, clip::clipped};

/// Text is laid out at this size, then scaled to one unit an em.
const EM: f32 = 256.0;

#[derive(Clone)]
pub enum Font {
    Sans,
    Bold,
    Mono,
    File(Arc<File>),
}

impl Font {
    pub fn key(&self) -> u64 {
        match self {
            Self::Sans => 0,
            Self::Bold => 1,
            Self::Mono => 2,
            Self::File(file) => file.key,
        }
    }

    fn blob(&self) -> Blob<u8> {
        Blob::new(match self {
            Self::Sans => Arc::new(dejavu::sans::regular()),
            Self::Bold => Arc::new(dejavu::sans::bold()),
            Self::Mono => Arc::new(dejavu::sans_mono::regular()),
            Self::File(file) => Arc::new(file.bytes.clone()),
        })
    }
}

/// Which part of each line sits at the node's position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Align {
    Left,
    Center,
    Right,
}

/// Shaped text, one unit an em, y up, centred vertically on the origin.
#[derive(Debug)]
pub struct Outlines {
    pub key: u64,
    path: Vec<Command>,
    pub min: Vec2,
    pub max: Vec2,
    /// Whether some character is in none of the fonts.
    pub has_missing_glyphs: bool,
}

impl Outlines {
    /// Shapes `text`, or returns `None` if the font is not one.
    pub fn shape(key: u64, text: &str, font: &Font, align: Align) -> Option<Self> {
        let collection = Collection::new(CollectionOptions { shared: false, system_fonts: false });
        let mut fonts = FontContext { collection, source_cache: Default::default() };
        let mut families = Vec::new();
        for (font, name) in [(font, "chosen"), (&Font::Sans, "fallback")] {
            let naming = parley::fontique::FontInfoOverride { family_name: Some(name), ..Default::default() };
            fonts.collection.register_fonts(font.blob(), Some(naming)).first()?;
            families.push(FontFamilyName::named(name));
        }
        let mut context = LayoutContext::<()>::new();
        let mut builder = context.ranged_builder(&mut fonts, text, 1.0, false);
        builder.push_default(StyleProperty::FontSize(EM));
        builder.push_default(StyleProperty::FontFamily(FontFamily::List(Cow::Owned(families))));
        let mut layout = builder.build(text);
        let (alignment, anchor) = match align {
            Align::Left => (Alignment::Left, 0.0),
            Align::Center => (Alignment::Center, 0.5),
            Align::Right => (Alignment::Right, 1.0),
        };
        layout.set_alignment(alignment, AlignmentOptions::default());
        layout.break_all_lines(None);

        let origin = Vec2::new(layout.width() * anchor, layout.height() / 2.0);
        let mut shaped = Self { key, path: Vec::new(), min: Vec2::INFINITY, max: Vec2::NEG_INFINITY, has_missing_glyphs: false };
        let mut scalers = ScaleContext::new();
        for item in layout.lines().flat_map(|line| line.items()) {
            let PositionedLayoutItem::GlyphRun(glyphs) = item else { continue };
            let face = glyphs.run().font();
            let mut scaler = scalers.builder(FontRef::from_index(face.data.as_ref(), face.index as usize)?).size(EM).build();
            for glyph in glyphs.positioned_glyphs() {
                shaped.has_missing_glyphs |= glyph.id == 0;
                let Some(mut outline) = scaler.scale_outline(glyph.id as u16) else { continue };
                outline.transform(&Transform::translation(glyph.x - origin.x, origin.y - glyph.y).then_scale(1.0 / EM, 1.0 / EM));
                for point in outline.points().iter().map(|point| Vec2::new(point.x, point.y)) {
                    (shaped.min, shaped.max) = (shaped.min.min(point), shaped.max.max(point));
                }
                shaped.path.extend(outline.path().commands());
            }
        }
        Some(shaped)
    }

    pub fn is_empty(&self) -> bool {
        self.path.is_empty()
    }

    /// Coverage of each pixel, in rows from the top.
    pub fn fill(&self, pixel_from_text: Affine2, size: UVec2) -> Vec<u8> {
        Mask::new(&clipped(&self.path, pixel_from_text.as_daffine2(), size)[..]).size(size.x, size.y).render().0
    }
}
