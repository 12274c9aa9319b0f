//! Colour on the CPU.

use color::{ColorSpace, Srgb};
use glam::{Vec3, Vec4};

/// Linear light from sRGB-encoded values.
pub fn decode(encoded: Vec3) -> Vec3 {
    Srgb::to_linear_srgb(encoded.into()).into()
}

/// sRGB-encoded values from linear light.
pub fn encode(linear: Vec3) -> Vec3 {
    Srgb::from_linear_srgb(linear.into()).into()
}

/// A CSS colour as sRGB-encoded values with straight alpha.
pub fn parse(css: &str) -> Result<Vec4, color::ParseError> {
    Ok(Vec4::from(color::parse_color(css)?.to_alpha_color::<Srgb>().components).max(Vec4::ZERO))
}

pub fn premultiply(straight: Vec4) -> Vec4 {
    (straight.truncate() * straight.w).extend(straight.w)
}
