//! Nodes that draw a picture, a shape or text.

use std::sync::Arc;

use glam::{UVec2, Vec4};

use super::{sheet::Sheet, texture_source::TextureSource};
use crate::{
    assets::{Align, Font, Outlines, Picture},
    diagnostic::Diagnostic,
    limits,
    scene::{
        decode::{
            Decode, Decoder, FileRef,
            choice::{keyword, keywords},
            numeric::{Color, Fixed, Planar, Size},
        },
        record::{Type, record},
    },
    syntax::Value,
    value::{Anim, Blend, Stops, color, hash},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    Linear,
    Nearest,
}

keywords! {
    Blend: Normal, Additive, Multiply, Screen, Premultiplied, Opaque, Subtract, Refract;
    Filter: Linear, Nearest;
    Align: Left, Center, Right;
}

record! {
    /// A picture.
    Sprite {
        /// A PNG, JPEG, WebP, TIFF, GIF, BMP, TGA, HDR or EXR file, or a built-in texture.
        /// Required, unless the sheet's `file` names one.
        texture: Option<TextureSource> = "";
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
        let shape = || Outlines::shape(key, &self.text, &self.font, self.align);
        let outlines = match decoder.assets.cached(key, shape) {
            Ok(outlines) => outlines,
            Err(cause) => return decoder.fail(Diagnostic::error(cause).at(&value.span_of("font"))),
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
        let stops = self.stops.straightened(|color| color.0);
        let color_at = |r: f32| match stops.at(r) {
            Some(color) => color.with_w(color.w.min(1.0)),
            None => Vec4::ONE.with_w((1.0 - r).powi(2)),
        };
        let bits =
            |(place, color): &(f32, Vec4)| (place.to_bits(), color.to_array().map(f32::to_bits));
        let key: Vec<_> = stops.0.iter().map(bits).collect();
        let make = || {
            let texels: Vec<_> = (0..TEXELS)
                .map(|index| color::premultiply(color_at(index as f32 / (TEXELS - 1) as f32)))
                .collect();
            Ok::<_, ()>(Picture::flat(UVec2::new(TEXELS, 1), &texels, false))
        };
        decoder.assets.cached(key, make).ok()
    }
}
