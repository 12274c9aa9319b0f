//! The one thing that is drawn. `shaders/draw/quad.wgsl` describes its fields.

use glam::{Vec2, Vec4};

use super::shared_with_wgsl;

shared_with_wgsl! {
    Quad { center: Vec2, depth: f32, bits: u32, axes: Vec4, color: Vec4, a: Vec4, b: Vec4, }
}

/// How something is laid over what is behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blend {
    Normal,
    Additive,
    Multiply,
    Screen,
    Premultiplied,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum QuadKind {
    /// For a pipeline: each quad says its own.
    #[default]
    Any,
    Copy,
    Mask,
    Picture,
    Mipped,
    Blob,
    Box,
    Ellipse,
    Ribbon,
    Square,
    Soft,
    Disc,
    Ring,
    Star,
    /// A particle so small that it is only its tent.
    Dot,
}

/// Where a quad's bits say which of a batch's pictures it shows.
pub const SLOT_SHIFT: u32 = 16;

pub fn quad_bits(kind: QuadKind, blend: Blend, is_nearest: bool) -> u32 {
    let blend = match blend {
        Blend::Normal | Blend::Premultiplied => 0,
        Blend::Additive => 0x200,
        Blend::Multiply => 0x400,
        Blend::Screen => 0x800,
    };
    kind as u32 | u32::from(is_nearest) << 8 | blend
}

impl Quad {
    /// Half the size of the upright box around it.
    pub fn extent(&self) -> Vec2 {
        let axes = self.axes.abs();
        Vec2::new(axes.x + axes.z, axes.y + axes.w)
    }
}
