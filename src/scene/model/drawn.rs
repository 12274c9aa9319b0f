//! Nodes that draw a picture, a shape or text.

use std::sync::Arc;

use glam::{UVec2, Vec4};

use super::sheet::Sheet;
use crate::{
    assets::{Align, Font, Outlines, Picture},
    diagnostic::Diagnostic,
    limits,
    scene::{
        decode::{
            Decode, Decoder, FileRef, Stops,
            choice::{keyword, keywords},
            numeric::{Color, Fixed, Planar, Size, Vector},
        },
        record::{Type, record},
    },
    syntax::Value,
    value::{Anim, Blend, color, hash},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    Linear,
    Nearest,
}

keywords! {
    Blend: Normal, Additive, Multiply, Screen, Premultiplied;
    Filter: Linear, Nearest;
    Align: Left, Center, Right;
}

record! {
    /// A picture from a file.
    Sprite {
        /// A PNG, JPEG, WebP, TIFF, GIF, BMP, TGA, HDR or EXR file. Required, unless the sheet's
        /// `file` names one.
        texture: Option<FileRef> = "";
        /// Its size in world units. Unless written: one cell's size in pixels, over the
        /// `pixelsPerUnit` of the sheet's `file`.
        size: Option<Size> = "" where Rule::NOT_NEGATIVE;
        /// Multiplies the picture.
        color: Color = "\"white\"";
        /// How it is laid over what is behind it.
        blend: Blend = "Normal";
        /// `Nearest` keeps texels square.
        filter: Filter = "Linear";
        /// Plays the picture as an animation.
        sheet: Option<Sheet> = "";
    }

    /// A rectangle, centred on its position.
    Rect {
        /// Width and height.
        size: Size = "(100, 100)" where Rule::NOT_NEGATIVE;
        /// Its colour.
        color: Color = "\"white\"";
        /// How it is laid over what is behind it.
        blend: Blend = "Normal";
        /// The width of a line centred on its edge; 0 fills it.
        stroke: Anim = "0" where Rule::NOT_NEGATIVE;
        /// Rounds its corners.
        corner_radius: Anim = "0" where Rule::NOT_NEGATIVE;
    }

    /// An ellipse or a circle, centred on its position.
    Ellipse {
        /// Width and height.
        size: Size = "(100, 100)" where Rule::NOT_NEGATIVE;
        /// Its colour.
        color: Color = "\"white\"";
        /// How it is laid over what is behind it.
        blend: Blend = "Normal";
        /// The width of a line centred on its edge; 0 fills it.
        stroke: Anim = "0" where Rule::NOT_NEGATIVE;
    }

    /// Lines of text, sharp at any zoom.
    Text {
        /// What it says. `\n` starts a new line.
        text: String = "\"\"";
        /// The height of an em.
        size: Anim = "32" where Rule::NOT_NEGATIVE;
        /// Its colour. Colour emoji keep their own, and take only its alpha.
        color: Color = "\"white\"";
        /// How it is laid over what is behind it.
        blend: Blend = "Normal";
        /// Which part of each line is at the node's position.
        align: Align = "Center";
        /// A TrueType or OpenType file, or a built-in face.
        font: Font = "Sans";
    }

    /// A soft disc of light.
    Blob {
        /// From the centre to the rim.
        radius: Anim = "50" where Rule::NOT_NEGATIVE;
        /// Its colour, which fades to the rim as (1 − r)². With `stops`, it multiplies them.
        color: Color = "\"white\"";
        /// Colours from the centre (0) to the rim (1).
        stops: Stops<Fixed<Color>> = "[]";
        /// Degrees that the hue turns for each world unit of x and of y.
        hue_shift: Planar = "(0, 0)";
        /// How it is laid over what is behind it.
        blend: Blend = "Additive";
    }

    /// A line through points, with round joins and ends.
    Line {
        /// Its corners, in the node's own space.
        points: Vec<Vector> = "[(-50, 0), (50, 0)]";
        /// Its thickness.
        width: Anim = "2" where Rule::NOT_NEGATIVE;
        /// Its colour.
        color: Color = "\"white\"";
        /// How it is laid over what is behind it.
        blend: Blend = "Normal";
        /// Bends it into a travelling sine wave.
        wave: Option<LineWave> = "";
    }

    /// At a distance s along the line, it is moved to its left by
    /// `amplitude·sin(360°·(s/wavelength − speed·t) + phase)`.
    LineWave as "Wave" {
        /// How far it swings.
        amplitude: Anim = "20";
        /// The length of one cycle.
        wavelength: Anim = "200" where Rule::POSITIVE;
        /// Cycles a second.
        speed: Anim = "1";
        /// Degrees.
        phase: Anim = "0";
    }

    /// A tapering ribbon along the path that this node has taken.
    Trail {
        /// Its thickness at the head.
        width: Anim = "8" where Rule::NOT_NEGATIVE;
        /// How far back it reaches.
        seconds: Anim = "0.5" where Rule::between(0.0, 60.0);
        /// Its colour at the head. It fades to the tail.
        color: Color = "\"white\"";
        /// How it is laid over what is behind it.
        blend: Blend = "Additive";
    }
}

const FONTS: [&str; 3] = ["Sans", "Bold", "Mono"];

impl Decode for Font {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        match value.text() {
            Some(_) => Some(Self::File(FileRef::decode(value, decoder)?.file)),
            None => {
                Some([Self::Sans, Self::Bold, Self::Mono][keyword(value, &FONTS, decoder)?].clone())
            }
        }
    }

    fn kind() -> Type {
        Type::File(FONTS.map(Into::into).into())
    }
}

impl Text {
    pub fn shape(&self, value: &Value, decoder: &mut Decoder) -> Option<Arc<Outlines>> {
        if self.text.chars().count() > limits::TEXT_CHARS {
            return decoder.fail(
                Diagnostic::error(format!(
                    "the text is over the limit of {} characters",
                    limits::TEXT_CHARS
                ))
                .at(&value.span_of("text")),
            );
        }
        let key = hash::key((&self.text, self.font.key(), self.align));
        decoder
            .assets
            .admit_text::<Outlines>(key, &self.text, &value.span_of("text"))?;
        let Ok(outlines) = decoder.assets.cached(key, || {
            Outlines::shape(key, &self.text, &self.font, self.align).ok_or(())
        }) else {
            return decoder.fail(
                Diagnostic::error("this is not a TrueType or OpenType font")
                    .at(&value.span_of("font")),
            );
        };
        if outlines.has_missing_glyphs {
            let warning = Diagnostic::warning("the font lacks some of these characters")
                .hint("name a `font` file that has them");
            decoder.found.push(warning.at(&value.span_of("text")));
        }
        if outlines.has_unreadable_colors {
            let warning = Diagnostic::warning(
                "the colours of some of these glyphs cannot be read, so only their outlines are drawn",
            );
            let hint = "use the font's COLR, CBDT or sbix version; SVG glyphs are not read";
            decoder
                .found
                .push(warning.hint(hint).at(&value.span_of("font")));
        }
        Some(outlines)
    }
}

impl Blob {
    /// Its colours from centre to rim, as a picture one texel high.
    pub fn ramp(&self, decoder: &mut Decoder) -> Option<Arc<Picture>> {
        const TEXELS: u32 = 512;
        let stops: Vec<(f32, Vec4)> = self
            .stops
            .0
            .iter()
            .map(|(place, color)| (*place, color.0))
            .collect();
        let color_at = |r: f32| match stops.partition_point(|stop| stop.0 <= r) {
            _ if stops.is_empty() => Vec4::ONE.with_w((1.0 - r).powi(2)),
            0 => stops[0].1,
            next if next == stops.len() => stops[next - 1].1,
            next => stops[next - 1].1.lerp(
                stops[next].1,
                (r - stops[next - 1].0) / (stops[next].0 - stops[next - 1].0),
            ),
        };
        let key: Vec<_> = stops
            .iter()
            .map(|(place, color)| (place.to_bits(), color.to_array().map(f32::to_bits)))
            .collect();
        let make = || {
            let texels: Vec<_> = (0..TEXELS)
                .map(|index| color::premultiply(color_at(index as f32 / (TEXELS - 1) as f32)))
                .collect();
            Ok::<_, ()>(Picture::flat(UVec2::new(TEXELS, 1), &texels, false))
        };
        decoder.assets.cached(key, make).ok()
    }
}
