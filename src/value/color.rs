//! Colour on the CPU.

use color::{ColorSpace, Srgb};
use glam::{Vec3, Vec4};

/// The sRGB-encoded values of a number such as `0xff8800`.
pub fn from_hex(rgb: u32) -> Vec3 {
    let [_, red, green, blue] = rgb.to_be_bytes().map(f32::from);
    Vec3::new(red, green, blue) / 255.0
}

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

/// `"#rrggbb"`, or `"#rrggbbaa"`, from sRGB-encoded values.
pub fn css(encoded: Vec4) -> String {
    let bytes = encoded
        .to_array()
        .map(|channel| (channel * 255.0).round() as u8);
    format!(
        "\"#{}\"",
        bytes[..3 + usize::from(bytes[3] < 255)]
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect::<String>()
    )
}

pub fn premultiply(straight: Vec4) -> Vec4 {
    (straight.truncate() * straight.w).extend(straight.w)
}
