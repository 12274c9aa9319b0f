//! One pass over a picture: read it, hand the colour through some steps, and store it.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::{FX_SLOTS, Shader};
use crate::value::wgsl_struct;

/// The shape of a pass. Its values are uniforms, so equal programs share one pipeline.
#[derive(Clone, Debug, Hash)]
pub struct Program {
    /// Whether pictures between passes hold linear light.
    pub linear: bool,
    /// Whether there is a background behind everything.
    pub opaque: bool,
    /// Whether it works on the whole picture, and that has no such background. A node's layer is
    /// not the whole picture.
    pub transparent_picture: bool,
    /// Whether any colour table that it reads has a 1D part.
    pub has_1d_tables: bool,
    pub input: Input,
    pub steps: Vec<Step>,
    pub output: Output,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// The texel under the pixel.
    Same,
    /// The same in each of many pictures that share a texture, and have values of their own.
    Cells,
    /// The nearest texel of a picture of another size.
    Nearest,
    /// The mean of a square of texels, each taken through the steps first.
    Mean(u32),
    /// The texel under the pixel, as a file has it.
    File {
        conversion: FileConversion,
        is_straight: bool,
    },
    /// No texture: summed light over a flat colour.
    SummedLight,
}

/// What takes a file's values to the scene's space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FileConversion {
    Keep,
    /// From sRGB to light.
    Decode,
    Encode,
}

#[derive(Clone, Debug, Hash)]
pub enum Step {
    /// Takes a slot for its weight, [`Step::MASK_SLOTS`] if `masked`, then the shader's own.
    Effect {
        shader: Arc<Shader>,
        masked: bool,
        stops: usize,
    },
    /// Prepares a blur's input with the function that its `of` names.
    BlurInput {
        shader: Arc<Shader>,
        blur: usize,
        stops: usize,
    },
    /// Works out one of an effect's stages. It takes the effect's slots.
    Stage {
        shader: Arc<Shader>,
        stage: usize,
        masked: bool,
        stops: usize,
    },
    /// Takes one slot, and a texture if the exposure is metered. `curves` has a bit for each that
    /// it may be given.
    Display { metered: bool, curves: u8 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Output {
    /// For another pass to read.
    Working,
    /// In whatever space the last step left it.
    AsIs,
    /// Linear light, premultiplied.
    Light,
    /// The same, after the effects of every layer. No display transform limits it, as HDR video
    /// needs.
    Hdr,
    /// For the eye. `decoded` suits a target that encodes for itself.
    Encoded { alpha: Alpha, decoded: bool },
    /// The same, premultiplied, with no colour above its alpha.
    Composited { decoded: bool },
}

/// How a transparent background is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Alpha {
    /// Colour apart from alpha, as image editors expect. Added light raises alpha to hold it.
    #[default]
    Straight,
    /// Colour times alpha. Added light is colour without alpha.
    Premultiplied,
}

impl Step {
    pub const MASK_SLOTS: usize = 4;

    pub fn shader(&self) -> Option<&Shader> {
        self.shader_and_stops().map(|(shader, _)| shader)
    }

    fn shader_and_stops(&self) -> Option<(&Shader, usize)> {
        match self {
            Self::Effect { shader, stops, .. }
            | Self::BlurInput { shader, stops, .. }
            | Self::Stage { shader, stops, .. } => Some((shader, *stops)),
            Self::Display { .. } => None,
        }
    }

    /// The slots that say where and how strongly an effect applies. They come before its shader's.
    pub(super) fn weight_slots(&self) -> usize {
        match self {
            Self::Effect { masked, .. } | Self::Stage { masked, .. } => {
                1 + usize::from(*masked) * Self::MASK_SLOTS
            }
            Self::BlurInput { .. } | Self::Display { .. } => 0,
        }
    }

    pub fn slots(&self) -> usize {
        let Some((shader, stops)) = self.shader_and_stops() else {
            return 1;
        };
        let header = &shader.header;
        self.weight_slots() + FX_SLOTS + header.slots() + header.scaled_pictures(stops)
    }

    pub fn textures(&self) -> usize {
        match self.shader_and_stops() {
            Some((shader, stops)) => shader.header.textures(stops),
            None => usize::from(matches!(self, Self::Display { metered: true, .. })),
        }
    }
}

wgsl_struct! {
    /// Where a pass's input and output lie, each in its own pixels, and what is behind them.
    pub struct PassFrame {
        /// The middle of the effects' frame.
        pub input_center: Vec2,
        pub output_center: Vec2,
        /// A texture may be larger than the picture in it.
        pub input_size: Vec2,
        pub output_size: Vec2,
        /// In the scene's space.
        pub background: Vec3,
        /// 1 if the input's edge goes on beyond it, or 0 if it is clear there.
        pub beyond_edge: f32,
        pub encoded_background: Vec3,
        /// The dither's width, from its lowest to its highest.
        pub dither: f32,
        /// Pixels for each logical pixel, and its inverse.
        pub density: f32,
        pub pixel_size: f32,
        /// 1 if the input is cut from a larger scene, or 0 if it is a thing with nothing around it.
        pub is_cropped: f32,
        pub padding: f32,
    }
}
