//! What the reader of each format returns.

use image::{ColorType, DynamicImage};

use super::color_space::{ColorSpace, is_float, with_color_type};
use crate::limits;

/// Why a file cannot be read, in words that follow its name.
pub type Failure = Box<dyn std::error::Error>;

/// A picture's values as its file holds them, with what they mean.
pub struct Stored {
    pub image: DynamicImage,
    pub color_space: ColorSpace,
    pub is_premultiplied: bool,
}

impl Stored {
    /// A picture that follows the usual rule: codes have straight alpha, and floats are
    /// premultiplied.
    pub fn new(image: DynamicImage, color_space: ColorSpace) -> Self {
        let is_premultiplied = is_float(image.color());
        Self {
            image,
            color_space,
            is_premultiplied,
        }
    }

    /// Makes the picture follow that rule. Returns whether alpha was divided out.
    pub fn normalize_alpha(&mut self) -> bool {
        let color_type = self.image.color();
        if !color_type.has_alpha() || self.is_premultiplied == is_float(color_type) {
            return false;
        }
        let mut pixels = std::mem::take(&mut self.image).into_rgba32f();
        for pixel in pixels.pixels_mut() {
            let alpha = pixel[3];
            let factor = if self.is_premultiplied && alpha > 0.0 {
                1.0 / alpha
            } else {
                alpha
            };
            for channel in &mut pixel.0[..3] {
                *channel *= factor;
            }
        }
        self.image = with_color_type(pixels.into(), color_type);
        self.is_premultiplied = color_type == ColorType::Rgba32F;
        !self.is_premultiplied
    }
}

/// Refuses a picture by its header, before any memory is taken for it.
pub fn check_size(width: u64, height: u64) -> Result<(), Failure> {
    if width.max(height) > u64::from(limits::PICTURE_SIDE) || width.min(height) == 0 {
        return Err(format!(
            "it is {width}×{height}; the limit is {} pixels a side",
            limits::PICTURE_SIDE
        )
        .into());
    }
    Ok(())
}
