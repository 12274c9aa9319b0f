//! Text is painted on the CPU at the size that it shows, and kept while it stays the same.

use glam::{Affine2, Vec3};
use wgpu::TextureFormat;

use super::context::DrawContext;
use crate::{
    assets::Outlines,
    graph::{COLOR_FORMAT, TextureId},
    value::{color, hash},
    world::Area,
};

/// One byte of coverage.
pub const MASK_FORMAT: TextureFormat = TextureFormat::R8Unorm;
/// A text's place is rounded to this many steps a pixel, so that one which only moves finds its
/// picture in the cache.
const STEPS_PER_PIXEL: f32 = 16.0;

/// The part of a text that shows in an area.
pub struct PlacedText<'a> {
    outlines: &'a Outlines,
    /// To the area's own pixels.
    place: Affine2,
    area: Area,
    key: u64,
}

impl<'a> PlacedText<'a> {
    /// `place` takes the text to the view's pixels.
    pub fn new(outlines: &'a Outlines, mut place: Affine2, area: Area) -> Self {
        let within = place.translation - area.origin.as_vec2();
        place.translation = (within * STEPS_PER_PIXEL).round() / STEPS_PER_PIXEL;
        let place_bits = place.to_cols_array().map(f32::to_bits);
        Self {
            outlines,
            place,
            area,
            key: hash::key((outlines.key, place_bits, area.size)),
        }
    }

    /// The coverage of its plain glyphs, if it has any.
    pub fn mask(&self, context: &mut DrawContext) -> Option<TextureId> {
        if !self.outlines.has_plain_glyphs() {
            return None;
        }
        self.cached(context, self.key, MASK_FORMAT, || {
            Some(self.outlines.fill(self.place, self.area.size))
        })
    }

    /// The picture of its colour glyphs, if it has any. `text_color` is in the blending space.
    pub fn color_glyphs(&self, context: &mut DrawContext, text_color: Vec3) -> Option<TextureId> {
        if !self.outlines.has_color_glyphs() {
            return None;
        }
        let is_linear = context.world.scene.is_linear();
        let foreground = match (self.outlines.uses_foreground, is_linear) {
            (false, _) => Vec3::ONE,
            (true, true) => color::encode(text_color),
            (true, false) => text_color,
        };
        let foreground_bits = foreground.to_array().map(f32::to_bits);
        let key = hash::key((self.key, foreground_bits, is_linear));
        self.cached(context, key, COLOR_FORMAT, || {
            let size = self.area.size;
            self.outlines.paint(self.place, size, foreground, is_linear)
        })
    }

    fn cached(
        &self,
        context: &mut DrawContext,
        key: u64,
        format: TextureFormat,
        paint: impl FnOnce() -> Option<Vec<u8>>,
    ) -> Option<TextureId> {
        let graph = &mut *context.graph;
        if let Some(known) = context.cache.find(graph, key) {
            return Some(known);
        }
        let texels = paint()?;
        let texture = graph.padded_texture(self.area.size, format);
        graph.write_texture(texture, texels);
        context.cache.offer(graph, key, texture);
        Some(texture)
    }
}
