//! Pictures that shaders read as numbers, and not as colour.

use glam::{IVec2, UVec2, Vec2, Vec3, Vec4};

use super::{BuiltIn, File, Picture, TexelUse, decode::decode_data, texels::Texels};
use crate::{diagnostic::Diagnostic, value::hash};

/// What a map's texels are made into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MapUse {
    /// All four channels, as they are stored.
    Raw,
    /// Brightness times alpha, in each channel.
    Number,
    /// A vector from −1 to 1, in red and green.
    Flow,
    /// A normal from −1 to 1.
    Normals,
}

impl MapUse {
    pub fn read(self, file: &File) -> Result<Picture, Diagnostic> {
        if let Some(bound) = &file.bound {
            let usage = match self {
                Self::Raw => TexelUse::Raw,
                Self::Number => TexelUse::Number,
                Self::Flow | Self::Normals => TexelUse::Signed,
            };
            return Ok(Picture::of_host(
                hash::key((file.key, self)),
                bound,
                UVec2::ONE,
                usage,
            ));
        }
        Ok(self.picture(file.key, Texels::data(&decode_data(file)?)))
    }

    pub fn paint(self, built_in: BuiltIn) -> Picture {
        let mut stored = built_in.texels();
        // Its finest detail would have the steepest slopes, and hide its shapes.
        if self == Self::Normals {
            for step in [IVec2::X, IVec2::Y].repeat(2) {
                stored = blurred(&stored, step);
            }
        }
        self.picture(hash::key(built_in), stored)
    }

    fn picture(self, source_key: u64, stored: Texels) -> Picture {
        let size = stored.size;
        let is_grey = || {
            let mut texels = stored.values.iter();
            texels.all(|texel| texel.x == texel.y && texel.y == texel.z)
        };
        let values = match self {
            Self::Raw => stored.values,
            Self::Number => each_texel(size, |place| Vec4::splat(number_at(&stored, place))),
            Self::Flow if is_grey() => each_texel(size, |place| flow_of_noise(&stored, place)),
            Self::Normals if is_grey() => normals_of_heights(&stored),
            Self::Flow | Self::Normals => {
                let signed = |texel: &Vec4| (*texel * 2.0 - 1.0) * texel.w;
                stored.values.iter().map(signed).collect()
            }
        };
        Picture::with_levels(hash::key((source_key, self)), size, UVec2::ONE, values)
    }
}

fn each_texel<T>(size: UVec2, value_at: impl Fn(IVec2) -> T) -> Vec<T> {
    let place = |index: u32| UVec2::new(index % size.x, index / size.x).as_ivec2();
    (0..size.element_product())
        .map(place)
        .map(value_at)
        .collect()
}

/// The picture repeats.
fn number_at(stored: &Texels, place: IVec2) -> f32 {
    /// The weights of `luma` in `shaders/lib/color.wgsl`.
    const LUMA: Vec3 = Vec3::new(0.299, 0.587, 0.114);
    let texel = stored.get(place.rem_euclid(stored.size.as_ivec2()).as_uvec2());
    texel.truncate().dot(LUMA) * texel.w
}

/// The mean of its numbers along a short line.
fn blurred(stored: &Texels, step: IVec2) -> Texels {
    const REACH: i32 = 5;
    let mean_at = |place: IVec2| {
        let line = (-REACH..=REACH).map(|along| number_at(stored, place + step * along));
        Vec3::splat(line.sum::<f32>() / (2 * REACH + 1) as f32).extend(1.0)
    };
    Texels {
        size: stored.size,
        values: each_texel(stored.size, mean_at),
    }
}

/// One number would push only along a diagonal, so the second comes from half a tile away.
fn flow_of_noise(stored: &Texels, place: IVec2) -> Vec4 {
    let far = place + stored.size.as_ivec2() / 2;
    let both = Vec2::new(number_at(stored, place), number_at(stored, far));
    Vec4::from((both * 2.0 - 1.0, Vec2::ZERO))
}

/// Whatever the picture's contrast, its slopes then lean by about 30° on average.
fn normals_of_heights(stored: &Texels) -> Vec<Vec4> {
    const MEAN_SLOPE: f32 = 0.6;
    // Rows run downward, and a normal's y is up.
    let falls = each_texel(stored.size, |place| {
        let fall = |step: IVec2| number_at(stored, place - step) - number_at(stored, place + step);
        Vec2::new(fall(IVec2::X), fall(IVec2::NEG_Y))
    });
    let total: f64 = falls.iter().map(|fall| f64::from(fall.length())).sum();
    let mean = (total / falls.len() as f64) as f32;
    let gain = MEAN_SLOPE / mean.max(1e-6);
    let normal = |fall: &Vec2| (*fall * gain).extend(1.0).normalize().extend(0.0);
    falls.iter().map(normal).collect()
}
