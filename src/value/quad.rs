//! What is drawn flat on the canvas, which the accelerators can draw too.

use glam::{Vec2, Vec4};

use super::{Blend, wgsl_constants, wgsl_struct};

wgsl_struct! {
    /// A parallelogram on the canvas. Shapes, sprites, particles and the pieces of ribbons are all
    /// quads.
    pub struct Quad {
        /// In the canvas's pixels, y down.
        pub center: Vec2,
        /// Distance from the camera, for sorting and for a host's depth buffer.
        pub depth: f32,
        /// Its kind, its flags, its picture's slot and a random number: see the constants below.
        pub bits: u32,
        /// From the centre to the middle of the right edge, then of the top edge.
        pub axes: Vec4,
        /// Straight colour and alpha.
        pub color: Vec4,
        /// What these two mean depends on the kind, as `shaders/draw/quad.wgsl` says.
        pub a: Vec4,
        pub b: Vec4,
    }
}

/// The part of a quad's bits that is its [`QuadKind`].
const KIND_MASK: u32 = 0xff;
/// Its picture is not filtered.
const NEAREST: u32 = 1 << 8;
const ADDITIVE: u32 = 1 << 9;
const MULTIPLY: u32 = 1 << 10;
const SCREEN: u32 = 1 << 11;
/// A pixel is in its picture or not, with nothing between.
pub const HARD_EDGES: u32 = 1 << 12;
/// Where its bits say which of a batch's pictures it shows.
pub const SLOT_SHIFT: u32 = 16;
/// Where a primitive's random number begins. It takes the remaining bits.
pub const RANDOM_SHIFT: u32 = 20;

/// A picture counts as squeezed once one axis is shrunk by this many times as much as the other.
pub const LEAST_ANISOTROPY: f32 = 1.05;

/// The kinds up to `Blob` read a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum QuadKind {
    /// For a pipeline: each quad says its own. For a quad: it shows nothing.
    #[default]
    Any,
    /// A picture, pixel for pixel.
    Copy,
    /// The same for a picture of coverage alone.
    Mask,
    Picture,
    /// A picture that is read through its mip levels.
    Mipped,
    /// The same where one axis may be shrunk more than the other, which takes more taps.
    Squeezed,
    Blob,
    Box,
    Ellipse,
    Ribbon,
    Square,
    Soft,
    Disc,
    Ring,
    Star,
    /// A particle so small that it is only spread over the four nearest pixels.
    Dot,
}

pub fn quad_bits(kind: QuadKind, blend: Blend, is_nearest: bool) -> u32 {
    let blend = match blend {
        Blend::Additive => ADDITIVE,
        Blend::Multiply => MULTIPLY,
        Blend::Screen => SCREEN,
        _ => 0,
    };
    let filter = if is_nearest { NEAREST } else { 0 };
    kind as u32 | filter | blend
}

impl Quad {
    /// Half the size of the upright box around it.
    pub fn extent(&self) -> Vec2 {
        let axes = self.axes.abs();
        Vec2::new(axes.x + axes.z, axes.y + axes.w)
    }

    /// The module `shared/quad`: the struct, and the meaning of its `bits`.
    pub fn shared_wgsl() -> String {
        let constants = wgsl_constants![
            KIND_MASK,
            NEAREST,
            ADDITIVE,
            MULTIPLY,
            SCREEN,
            HARD_EDGES,
            SLOT_SHIFT,
            RANDOM_SHIFT,
            LEAST_ANISOTROPY,
            EMPTY = QuadKind::Any as u32,
            COPY = QuadKind::Copy as u32,
            MASK = QuadKind::Mask as u32,
            PICTURE = QuadKind::Picture as u32,
            MIPPED = QuadKind::Mipped as u32,
            SQUEEZED = QuadKind::Squeezed as u32,
            BLOB = QuadKind::Blob as u32,
            BOX = QuadKind::Box as u32,
            ELLIPSE = QuadKind::Ellipse as u32,
            RIBBON = QuadKind::Ribbon as u32,
            SQUARE = QuadKind::Square as u32,
            SOFT = QuadKind::Soft as u32,
            DISC = QuadKind::Disc as u32,
            RING = QuadKind::Ring as u32,
            STAR = QuadKind::Star as u32,
            DOT = QuadKind::Dot as u32,
        ];
        Self::LAYOUT.wgsl() + &constants
    }
}
