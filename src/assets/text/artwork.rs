//! A colour glyph as a list of painting steps, and painting them at any size with tiny-skia.

use glam::{Affine2, UVec2, Vec2};
use tiny_skia::{
    BlendMode, Color, FillRule, Mask, Paint, Path, PathBuilder, Pixmap, PixmapPaint, Transform,
};
use zeno::Command;

use super::{clip::clipped, ink::Ink, outline::Extent};

/// Paths are in the glyph's own space: one unit an em, y up.
pub enum PaintStep {
    /// Fills a path, or with none the whole clip. The transform takes the ink's space to the
    /// glyph's.
    Fill(Option<Vec<Command>>, Ink, Affine2),
    PushClip(Vec<Command>),
    PopClip,
    PushLayer,
    /// Blends the newest layer onto the one below.
    PopLayer(BlendMode),
}

pub struct Artwork {
    pub steps: Vec<PaintStep>,
    pub extent: Extent,
}

/// A glyph has colours, but they are malformed, too intricate or in a form that is not read.
pub struct Unreadable;

struct GlyphPainter {
    size: UVec2,
    pixel_from_glyph: Affine2,
    foreground: Color,
    /// Both from the oldest to the newest. Each clip lies within those before it.
    layers: Vec<Pixmap>,
    clips: Vec<Mask>,
}

impl Artwork {
    pub fn uses_foreground(&self) -> bool {
        self.steps
            .iter()
            .any(|step| matches!(step, PaintStep::Fill(_, ink, _) if ink.uses_foreground()))
    }

    /// Paints the glyph over `target`. `foreground` is for the parts that take the text's colour.
    pub fn paint(&self, target: &mut Pixmap, pixel_from_glyph: Affine2, foreground: Color) {
        // The glyph has a picture of its own, so that its layers and clips cost no more than its
        // size.
        let in_pixels = self.extent.transformed(pixel_from_glyph);
        let corner = in_pixels.min.floor().max(Vec2::ZERO);
        let end = in_pixels
            .max
            .ceil()
            .min(UVec2::new(target.width(), target.height()).as_vec2());
        let size = (end - corner).as_uvec2();
        let Some(blank) = Pixmap::new(size.x, size.y) else {
            return;
        };

        let pixel_from_glyph = Affine2::from_translation(-corner) * pixel_from_glyph;
        let mut canvas = GlyphPainter {
            size,
            pixel_from_glyph,
            foreground,
            layers: vec![blank],
            clips: Vec::new(),
        };
        for step in &self.steps {
            canvas.take(step);
        }
        let painted = canvas.layers[0].as_ref();
        target.draw_pixmap(
            corner.x as i32,
            corner.y as i32,
            painted,
            &PixmapPaint::default(),
            Transform::identity(),
            None,
        );
    }
}

impl GlyphPainter {
    fn take(&mut self, step: &PaintStep) {
        match step {
            PaintStep::Fill(path, ink, glyph_from_ink) => {
                self.fill(path.as_deref(), ink, *glyph_from_ink)
            }
            PaintStep::PushClip(path) => self.push_clip(path),
            PaintStep::PopClip => drop(self.clips.pop()),
            PaintStep::PushLayer => self.layers.extend(Pixmap::new(self.size.x, self.size.y)),
            PaintStep::PopLayer(blend_mode) => {
                if let [.., below, top] = &mut self.layers[..] {
                    let paint = PixmapPaint {
                        blend_mode: *blend_mode,
                        ..PixmapPaint::default()
                    };
                    below.draw_pixmap(0, 0, top.as_ref(), &paint, Transform::identity(), None);
                    self.layers.pop();
                }
            }
        }
    }

    fn fill(&mut self, path: Option<&[Command]>, ink: &Ink, glyph_from_ink: Affine2) {
        let path = match path {
            Some(path) => self.in_pixels(path),
            None => tiny_skia::Rect::from_xywh(0.0, 0.0, self.size.x as f32, self.size.y as f32)
                .map(PathBuilder::from_rect),
        };
        let shader = ink.shader(self.pixel_from_glyph * glyph_from_ink, self.foreground);
        if let (Some(path), Some(shader), Some(layer)) = (path, shader, self.layers.last_mut()) {
            let paint = Paint {
                shader,
                ..Paint::default()
            };
            layer.fill_path(
                &path,
                &paint,
                FillRule::Winding,
                Transform::identity(),
                self.clips.last(),
            );
        }
    }

    fn push_clip(&mut self, path: &[Command]) {
        let Some(mut mask) = Mask::new(self.size.x, self.size.y) else {
            return;
        };
        match (self.in_pixels(path), self.clips.last()) {
            (None, _) => {}
            (Some(path), None) => {
                mask.fill_path(&path, FillRule::Winding, true, Transform::identity())
            }
            (Some(path), Some(outer)) => {
                mask.clone_from(outer);
                mask.intersect_path(&path, FillRule::Winding, true, Transform::identity());
            }
        }
        self.clips.push(mask);
    }

    /// `None` if the path is empty.
    fn in_pixels(&self, path: &[Command]) -> Option<Path> {
        let mut builder = PathBuilder::new();
        for command in clipped(path, self.pixel_from_glyph.as_daffine2(), self.size) {
            match command {
                Command::MoveTo(to) => builder.move_to(to.x, to.y),
                Command::LineTo(to) => builder.line_to(to.x, to.y),
                Command::QuadTo(control, to) => builder.quad_to(control.x, control.y, to.x, to.y),
                Command::CurveTo(first, second, to) => {
                    builder.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y)
                }
                Command::Close => builder.close(),
            }
        }
        builder.finish()
    }
}
