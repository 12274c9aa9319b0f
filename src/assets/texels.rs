//! A decoded picture's values as the shaders blend them.

use glam::{UVec2, Vec2, Vec3, Vec4};
use half::f16;
use image::{ColorType, DynamicImage};
use rayon::prelude::*;

use crate::value::color;

/// By this share of its alpha, a pixel's light must exceed that alpha to count as added light
/// alone. A sudden change would draw a contour through every glow.
pub const OUTSHINING: f32 = 0.25;
/// Keeps a division by alpha finite.
const LEAST_ALPHA: f32 = 1e-9;

/// Whether a file's colour has been multiplied by its alpha. Few formats say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StoredAlpha {
    Straight,
    Premultiplied,
}

/// Rows of texels, from the top.
pub struct Texels {
    pub size: UVec2,
    pub values: Vec<Vec4>,
}

impl Texels {
    /// The picture's numbers as they are, with codes scaled to run from 0 to 1.
    pub fn data(image: &DynamicImage) -> Self {
        Self::from_floats(image, |texel| texel)
    }

    /// Premultiplied colour: linear light if `linear`, and else sRGB-encoded. `alpha` describes
    /// codes; floats are always premultiplied.
    pub fn colors(image: &DynamicImage, alpha: StoredAlpha, linear: bool) -> Self {
        if matches!(image.color(), ColorType::Rgb32F | ColorType::Rgba32F) {
            return Self::from_floats(image, |texel| {
                let light = texel.max(Vec4::ZERO);
                if linear { light } else { to_encoded(light) }
            });
        }
        if alpha == StoredAlpha::Premultiplied {
            return Self::from_floats(
                image,
                |encoded| if linear { to_linear(encoded) } else { encoded },
            );
        }
        let is_8_bit = image.color().bytes_per_pixel() == image.color().channel_count();
        let values = if is_8_bit {
            from_straight_codes(&image.to_rgba8(), u8::MAX.into(), linear)
        } else {
            from_straight_codes(&image.to_rgba16(), u16::MAX.into(), linear)
        };
        Self {
            size: UVec2::new(image.width(), image.height()),
            values,
        }
    }

    /// Joins the two pictures of a split bake, both premultiplied and sRGB-encoded. The second is
    /// added light.
    pub fn with_added_light(mut self, added: &Self, linear: bool) -> Self {
        self.values
            .par_iter_mut()
            .zip(&added.values)
            .for_each(|(texel, added)| {
                let encoded = *texel + added.with_w(0.0);
                *texel = if linear { to_linear(encoded) } else { encoded };
            });
        self
    }

    pub fn get(&self, place: UVec2) -> Vec4 {
        self.values[(place.y * self.size.x + place.x) as usize]
    }

    /// Between the four texels that are nearest to a place, which runs from 0 to 1.
    pub fn blended_at(&self, place: Vec2) -> Vec4 {
        let last = self.size - 1;
        let exact = (place * self.size.as_vec2() - 0.5).clamp(Vec2::ZERO, last.as_vec2());
        let low = exact.as_uvec2();
        let high = (low + 1).min(last);
        let share = exact.fract();
        let in_row = |y: u32| {
            self.get(low.with_y(y))
                .lerp(self.get(high.with_y(y)), share.x)
        };
        in_row(low.y).lerp(in_row(high.y), share.y)
    }

    pub fn nearest_to(&self, place: Vec2) -> Vec4 {
        self.get((place * self.size.as_vec2()).as_uvec2().min(self.size - 1))
    }

    fn from_floats(image: &DynamicImage, convert: impl Fn(Vec4) -> Vec4 + Sync) -> Self {
        let as_half = |value: f32| {
            if value.is_nan() {
                0.0
            } else {
                value.clamp(f16::MIN.into(), f16::MAX.into())
            }
        };
        let values = image
            .to_rgba32f()
            .as_chunks::<4>()
            .0
            .par_iter()
            .map(|texel| convert(texel.map(as_half).into()))
            .collect();
        Self {
            size: UVec2::new(image.width(), image.height()),
            values,
        }
    }
}

fn from_straight_codes<T: Copy + Into<usize> + Sync>(
    codes: &[T],
    largest: usize,
    linear: bool,
) -> Vec<Vec4> {
    let (pixels, _) = codes.as_chunks::<4>();
    let to_texel = straight_code_reader(largest, linear);
    pixels.par_iter().map(to_texel).collect()
}

/// A function from a pixel's sRGB codes, with straight alpha, to its texel.
pub(super) fn straight_code_reader<T: Copy + Into<usize>>(
    largest: usize,
    linear: bool,
) -> impl Fn(&[T; 4]) -> Vec4 {
    let share = move |code: usize| code as f32 / largest as f32;
    let value = |code: usize| {
        if linear {
            color::decode(Vec3::splat(share(code))).x
        } else {
            share(code)
        }
    };
    let table: Vec<f32> = (0..=largest).map(value).collect();
    move |&[r, g, b, a]| {
        color::premultiply(Vec4::new(
            table[r.into()],
            table[g.into()],
            table[b.into()],
            share(a.into()),
        ))
    }
}

/// The alpha that light is divided by before the sRGB curve: its own for a translucent colour, and
/// 1 where light outshines it.
///
/// This and the two functions below are those of `shaders/post/transparency.wgsl`, so that a bake
/// is read as it was written.
fn curve_alpha(alpha: f32, light: f32) -> f32 {
    let excess = ((light - alpha) / (OUTSHINING * alpha).max(LEAST_ALPHA)).clamp(0.0, 1.0);
    let own = alpha.max(light).clamp(LEAST_ALPHA, 1.0);
    let eased = excess * excess * (3.0 - 2.0 * excess);
    own + (1.0 - own) * eased
}

fn to_encoded(light: Vec4) -> Vec4 {
    let alpha = curve_alpha(light.w, light.truncate().max_element());
    (alpha * color::encode(light.truncate() / alpha)).extend(light.w)
}

/// The inverse of [`to_encoded`].
fn to_linear(encoded: Vec4) -> Vec4 {
    const HALVINGS: u32 = 14;
    let alpha = encoded.w;
    let peak = encoded.truncate().max_element();
    let decoded_at = |divisor: f32| divisor * color::decode(encoded.truncate() / divisor);
    if peak <= alpha {
        return decoded_at(alpha.max(LEAST_ALPHA)).extend(alpha);
    }
    let outshining = (alpha * (1.0 + OUTSHINING)).min(1.0);
    let as_added_light = decoded_at(1.0);
    if as_added_light.max_element() >= outshining {
        return as_added_light.extend(alpha);
    }

    // Between the two cases there is no formula, so the brightest channel's light is found by
    // halving.
    let mut low = alpha;
    let mut high = outshining;
    for _ in 0..HALVINGS {
        let middle = low.midpoint(high);
        if to_encoded(Vec3::splat(middle).extend(alpha)).x < peak {
            low = middle;
        } else {
            high = middle;
        }
    }
    let hue = decoded_at(curve_alpha(alpha, high));
    (hue * high / hue.max_element()).extend(alpha)
}
