//! Layered colour glyphs, from either version of a font's `COLR` table.

use glam::{Affine2, Vec2};
use skrifa::{
    FontRef, GlyphId, MetadataProvider,
    color::{Brush, ColorPainter, ColorStop, CompositeMode, Extend, Transform},
    instance::LocationRef,
    raw::types::{BoundingBox, Point},
};
use swash::{scale::Scaler, zeno::Command};
use tiny_skia::{BlendMode, Color, SpreadMode};

use super::{
    artwork::{Artwork, PaintStep, Unreadable},
    ink::{GradientShape, Ink, Tint},
    outline::{Extent, outline},
};
use crate::limits;

/// Writes down what skrifa asks to have painted.
struct PaintRecorder<'a, 'font> {
    scaler: &'a mut Scaler<'font>,
    palette: Vec<Color>,
    units_per_em: f32,
    /// From font units to the glyph's space, and those that it replaced.
    transform: Affine2,
    outer_transforms: Vec<Affine2>,
    /// Each lies within those before it.
    clips: Vec<Extent>,
    artwork: Artwork,
}

/// `None` if the glyph is not a layered one.
pub fn read(
    font: &FontRef,
    units_per_em: f32,
    scaler: &mut Scaler,
    glyph: GlyphId,
) -> Result<Option<Artwork>, Unreadable> {
    let Some(layered) = font.color_glyphs().get(glyph) else {
        return Ok(None);
    };
    let mut recorder = PaintRecorder {
        scaler,
        palette: first_palette(font),
        units_per_em,
        transform: Affine2::from_scale(Vec2::splat(1.0 / units_per_em)),
        outer_transforms: Vec::new(),
        clips: Vec::new(),
        artwork: Artwork {
            steps: Vec::new(),
            extent: Extent::EMPTY,
        },
    };
    layered
        .paint(LocationRef::default(), &mut recorder)
        .map_err(|_| Unreadable)?;
    if recorder.is_full() {
        Err(Unreadable)
    } else {
        Ok(Some(recorder.artwork))
    }
}

fn first_palette(font: &FontRef) -> Vec<Color> {
    let palettes = font.color_palettes();
    let Some(palette) = palettes.get(0) else {
        return Vec::new();
    };
    palette
        .colors()
        .iter()
        .map(|color| Color::from_rgba8(color.red, color.green, color.blue, color.alpha))
        .collect()
}

impl PaintRecorder<'_, '_> {
    fn is_full(&self) -> bool {
        self.artwork.steps.len() > limits::GLYPH_STEPS
    }

    fn record(&mut self, step: PaintStep) {
        if !self.is_full() {
            self.artwork.steps.push(step);
        }
    }

    fn outline(&mut self, glyph: GlyphId) -> Vec<Command> {
        outline(
            self.scaler,
            glyph.to_u32(),
            self.transform * Affine2::from_scale(Vec2::splat(self.units_per_em)),
        )
    }

    /// The box around the part of a path that the clips leave.
    fn visible(&self, path: &[Command]) -> Extent {
        let whole = Extent::of(path);
        self.clips
            .last()
            .map_or(whole, |clip| clip.intersection(whole))
    }

    fn push_clip(&mut self, path: Vec<Command>) {
        self.clips.push(self.visible(&path));
        self.record(PaintStep::PushClip(path));
    }

    /// The text's own colour has index 0xFFFF, which is past the end of any palette.
    fn tint(&self, palette_index: u16, opacity: f32) -> Tint {
        Tint {
            color: self.palette.get(usize::from(palette_index)).copied(),
            opacity,
        }
    }

    fn ink(&self, brush: Brush) -> Ink {
        let place = |point: Point<f32>| Vec2::new(point.x, point.y);
        match brush {
            Brush::Solid {
                palette_index,
                alpha,
            } => Ink::Solid(self.tint(palette_index, alpha)),
            Brush::LinearGradient {
                p0,
                p1,
                color_stops,
                extend,
            } => self.gradient(
                GradientShape::Linear {
                    start: place(p0),
                    end: place(p1),
                },
                color_stops,
                extend,
            ),
            Brush::RadialGradient {
                c0,
                r0,
                c1,
                r1,
                color_stops,
                extend,
            } => {
                let shape = GradientShape::Radial {
                    start: place(c0),
                    start_radius: r0,
                    end: place(c1),
                    end_radius: r1,
                };
                self.gradient(shape, color_stops, extend)
            }
            Brush::SweepGradient {
                c0,
                start_angle,
                end_angle,
                color_stops,
                extend,
            } => {
                let shape = GradientShape::Sweep {
                    center: place(c0),
                    start_degrees: start_angle,
                    end_degrees: end_angle,
                };
                self.gradient(shape, color_stops, extend)
            }
        }
    }

    fn gradient(&self, shape: GradientShape, stops: &[ColorStop], extend: Extend) -> Ink {
        let stops = stops
            .iter()
            .map(|stop| (stop.offset, self.tint(stop.palette_index, stop.alpha)))
            .collect();
        let spread = match extend {
            Extend::Repeat => SpreadMode::Repeat,
            Extend::Reflect => SpreadMode::Reflect,
            _ => SpreadMode::Pad,
        };
        Ink::Gradient {
            shape,
            stops,
            spread,
        }
    }
}

impl ColorPainter for PaintRecorder<'_, '_> {
    fn push_transform(&mut self, transform: Transform) {
        self.outer_transforms.push(self.transform);
        self.transform *= affine(transform);
    }

    fn pop_transform(&mut self) {
        self.transform = self.outer_transforms.pop().unwrap_or(self.transform);
    }

    fn push_clip_glyph(&mut self, glyph: GlyphId) {
        let path = self.outline(glyph);
        self.push_clip(path);
    }

    fn push_clip_box(&mut self, clip: BoundingBox<f32>) {
        let extent = Extent {
            min: Vec2::new(clip.x_min, clip.y_min),
            max: Vec2::new(clip.x_max, clip.y_max),
        };
        self.push_clip(extent.path(self.transform));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
        self.record(PaintStep::PopClip);
    }

    fn fill(&mut self, brush: Brush) {
        self.artwork.extent = self
            .artwork
            .extent
            .union(self.clips.last().copied().unwrap_or(Extent::EMPTY));
        self.record(PaintStep::Fill(None, self.ink(brush), self.transform));
    }

    fn fill_glyph(&mut self, glyph: GlyphId, brush_transform: Option<Transform>, brush: Brush) {
        let path = self.outline(glyph);
        self.artwork.extent = self.artwork.extent.union(self.visible(&path));
        let glyph_from_ink = self.transform * brush_transform.map_or(Affine2::IDENTITY, affine);
        self.record(PaintStep::Fill(Some(path), self.ink(brush), glyph_from_ink));
    }

    fn push_layer(&mut self, _: CompositeMode) {
        self.record(PaintStep::PushLayer);
    }

    fn pop_layer_with_mode(&mut self, mode: CompositeMode) {
        self.record(PaintStep::PopLayer(blend_mode(mode)));
    }
}

fn affine(matrix: Transform) -> Affine2 {
    Affine2::from_cols_array(&[
        matrix.xx, matrix.yx, matrix.xy, matrix.yy, matrix.dx, matrix.dy,
    ])
}

fn blend_mode(mode: CompositeMode) -> BlendMode {
    match mode {
        CompositeMode::Src => BlendMode::Source,
        CompositeMode::Dest => BlendMode::Destination,
        CompositeMode::SrcOver => BlendMode::SourceOver,
        CompositeMode::DestOver => BlendMode::DestinationOver,
        CompositeMode::SrcIn => BlendMode::SourceIn,
        CompositeMode::DestIn => BlendMode::DestinationIn,
        CompositeMode::SrcOut => BlendMode::SourceOut,
        CompositeMode::DestOut => BlendMode::DestinationOut,
        CompositeMode::SrcAtop => BlendMode::SourceAtop,
        CompositeMode::DestAtop => BlendMode::DestinationAtop,
        CompositeMode::Xor => BlendMode::Xor,
        CompositeMode::Plus => BlendMode::Plus,
        CompositeMode::Screen => BlendMode::Screen,
        CompositeMode::Overlay => BlendMode::Overlay,
        CompositeMode::Darken => BlendMode::Darken,
        CompositeMode::Lighten => BlendMode::Lighten,
        CompositeMode::ColorDodge => BlendMode::ColorDodge,
        CompositeMode::ColorBurn => BlendMode::ColorBurn,
        CompositeMode::HardLight => BlendMode::HardLight,
        CompositeMode::SoftLight => BlendMode::SoftLight,
        CompositeMode::Difference => BlendMode::Difference,
        CompositeMode::Exclusion => BlendMode::Exclusion,
        CompositeMode::Multiply => BlendMode::Multiply,
        CompositeMode::HslHue => BlendMode::Hue,
        CompositeMode::HslSaturation => BlendMode::Saturation,
        CompositeMode::HslColor => BlendMode::Color,
        CompositeMode::HslLuminosity => BlendMode::Luminosity,
        // The specification reads an unknown mode as `Clear`.
        _ => BlendMode::Clear,
    }
}
