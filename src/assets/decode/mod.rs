//! From a picture file's bytes to its pixels.

mod color_space;
#[cfg(feature = "pictures")]
mod exr;
#[cfg(feature = "pictures")]
mod inks;
#[cfg(feature = "pictures")]
mod jpeg;
mod png;
mod stored;
#[cfg(feature = "pictures")]
mod tiff;

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use self::{
    color_space::ColorSpace,
    stored::{Failure, Stored, check_size},
};
use super::File;
use crate::diagnostic::Diagnostic;

pub const ONLY_ON_THE_GPU: &str =
    "it is a texture of the game's, whose texels only the GPU can read";

/// A picture in fxrun's own colour space.
pub struct Decoded {
    /// sRGB codes with straight alpha, or floats that hold premultiplied linear Rec.709 light.
    pub image: DynamicImage,
    /// Whether the file declared its colour premultiplied, so that alpha has been divided out
    /// already.
    pub was_premultiplied: bool,
    /// Set where the file's colour profile had to be left aside.
    pub warning: Option<Diagnostic>,
}

/// Decodes a picture that is meant to be looked at: upright, and converted from its own colour
/// space.
pub fn decode_picture(file: &File) -> Result<Decoded, Diagnostic> {
    let mut stored = read(file)?;
    let was_premultiplied = stored.normalize_alpha();
    let mut image = stored.image;
    // Viewers show a picture whose profile is broken as sRGB, so that is the look its author knows.
    let warning = stored.color_space.convert(&mut image).err().map(|cause| {
        let message = format!(
            "cannot use the colour profile of {}: {cause}",
            file.path.display()
        );
        Diagnostic::warning(message).hint("the picture is read as sRGB")
    });
    Ok(Decoded {
        image,
        was_premultiplied,
        warning,
    })
}

/// The pixels of [`decode_picture`].
pub fn decode_image(file: &File) -> Result<DynamicImage, Diagnostic> {
    Ok(decode_picture(file)?.image)
}

/// Decodes a picture that holds numbers, such as a normal map or a colour table: upright, but
/// otherwise as stored.
pub fn decode_data(file: &File) -> Result<DynamicImage, Diagnostic> {
    Ok(read(file)?.image)
}

fn read(file: &File) -> Result<Stored, Diagnostic> {
    read_any_format(file).map_err(|cause| {
        Diagnostic::error(format!(
            "cannot read the picture {}: {cause}",
            file.path.display()
        ))
    })
}

fn read_any_format(file: &File) -> Result<Stored, Failure> {
    if file.bound.is_some() {
        return Err(ONLY_ON_THE_GPU.into());
    }
    // The contents outrank the name, but TGA has no signature.
    let format = image::guess_format(&file.bytes).or_else(|_| ImageFormat::from_path(&file.path));
    match format.map_err(|_| "it is not a PNG, JPEG, WebP, TIFF, GIF, BMP, TGA, HDR or EXR file")? {
        ImageFormat::Png => read_common_format(&file.bytes, ImageFormat::Png),
        #[cfg(feature = "pictures")]
        ImageFormat::OpenExr => exr::read(&file.bytes),
        #[cfg(feature = "pictures")]
        ImageFormat::Tiff => tiff::read(&file.bytes),
        #[cfg(feature = "pictures")]
        format => read_common_format(&file.bytes, format),
        #[cfg(not(feature = "pictures"))]
        _ => Err(format!(
            "it is not a PNG file, and {}",
            super::features::needs_feature("pictures")
        )
        .into()),
    }
}

fn read_common_format(bytes: &[u8], format: ImageFormat) -> Result<Stored, Failure> {
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    let (width, height) = decoder.dimensions();
    check_size(width.into(), height.into())?;
    let orientation = decoder.orientation()?;
    let color_space = stated_color_space(&mut decoder, bytes, format)?;
    let mut stored = match format {
        #[cfg(feature = "pictures")]
        ImageFormat::Jpeg if color_space.is_cmyk() && jpeg::is_cmyk(bytes)? => {
            jpeg::read_cmyk(bytes, &color_space)?
        }
        _ => Stored::new(DynamicImage::from_decoder(decoder)?, color_space),
    };
    stored.image.apply_orientation(orientation);
    Ok(stored)
}

/// The colour space of a GIF, PNG or WebP, for converting the frames of an animation.
pub fn color_space_of(bytes: &[u8]) -> Result<ColorSpace, Failure> {
    let format = image::guess_format(bytes)?;
    stated_color_space(
        &mut ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?,
        bytes,
        format,
    )
}

fn stated_color_space(
    decoder: &mut impl ImageDecoder,
    bytes: &[u8],
    format: ImageFormat,
) -> Result<ColorSpace, Failure> {
    match format {
        ImageFormat::Png => png::color_space(bytes),
        _ => Ok(ColorSpace::from_icc(decoder.icc_profile()?.as_deref())),
    }
}
