//! TIFF files. The `image` crate reads too few kinds, and loses their inks and the meaning of their
//! alpha.

use std::io::Cursor;

use glam::{Mat3, Vec3};
use image::{ColorType, DynamicImage, Rgba32FImage, metadata::Orientation};
use tiff::{
    ColorType as TiffColor,
    decoder::{BufferLayoutPreference, Decoder, DecodingResult, Limits},
    tags::Tag,
};

use super::{
    color_space::{ColorSpace, with_color_type},
    inks::print,
    stored::{Failure, Stored, check_size},
};
use crate::limits;

/// Values of the `ExtraSamples` tag.
const ASSOCIATED_ALPHA: u16 = 1;
const UNASSOCIATED_ALPHA: u16 = 2;
/// Values of the `PhotometricInterpretation` tag.
const BLACK_IS_ZERO: u16 = 1;
const PALETTE: u16 = 3;

#[derive(Clone, Copy, PartialEq)]
enum ColorModel<'a> {
    Grey,
    Indexed(&'a [u16]),
    Rgb,
    YCbCr,
    Cmyk,
}

/// The decoded samples, however they are packed.
struct Samples {
    values: DecodingResult,
    layout: BufferLayoutPreference,
    bits: usize,
    per_pixel: usize,
}

pub fn read(bytes: &[u8]) -> Result<Stored, Failure> {
    let mut decoder = open(bytes)?;
    let (width, height) = decoder.dimensions()?;
    check_size(width.into(), height.into())?;
    if decoder.find_tag_unsigned(Tag::PhotometricInterpretation)? != Some(PALETTE) {
        return read_pixels(decoder, None);
    }
    let palette = decoder.get_tag_u16_vec(Tag::ColorMap)?;
    let relabelled = relabelled_as_grey(bytes, &mut decoder)
        .ok_or("its palette is declared in an unknown way")?;
    read_pixels(open(&relabelled)?, Some(&palette))
}

fn open(bytes: &[u8]) -> Result<Decoder<Cursor<&[u8]>>, Failure> {
    let mut most = Limits::default();
    most.decoding_buffer_size = limits::FILE_BYTES as usize;
    most.intermediate_buffer_size = limits::FILE_BYTES as usize;
    // The decoder counts each byte of a profile as a whole value.
    most.ifd_value_size = limits::FILE_BYTES as usize;
    Ok(Decoder::new(Cursor::new(bytes))?.with_limits(most))
}

/// The decoder refuses indexed colour, but reads the indices if the file calls them greys.
fn relabelled_as_grey(bytes: &[u8], decoder: &mut Decoder<Cursor<&[u8]>>) -> Option<Vec<u8>> {
    const BIG_TIFF: u16 = 43;
    let is_big_endian = bytes.starts_with(b"MM");
    let stored = |number: u16| {
        if is_big_endian {
            number.to_be_bytes()
        } else {
            number.to_le_bytes()
        }
    };
    // A directory is a count and then entries. Each is a tag, a type, a count and a value.
    let (count_length, entry_length, value_start) = if bytes.get(2..4)? == stored(BIG_TIFF) {
        (8, 20, 12)
    } else {
        (2, 12, 8)
    };
    let directory = usize::try_from(decoder.ifd_pointer()?.0).ok()?;

    let mut copy = bytes.to_vec();
    let mut entries = copy
        .get_mut(directory + count_length..)?
        .chunks_exact_mut(entry_length);
    let entry =
        entries.find(|entry| entry[..2] == stored(Tag::PhotometricInterpretation.to_u16()))?;
    entry[value_start..][..2].copy_from_slice(&stored(BLACK_IS_ZERO));
    Some(copy)
}

/// `palette` holds all the reds, then the greens, then the blues.
fn read_pixels(
    mut decoder: Decoder<Cursor<&[u8]>>,
    palette: Option<&[u16]>,
) -> Result<Stored, Failure> {
    let (width, height) = decoder.dimensions()?;
    let extra_samples: Vec<u16> = decoder
        .find_tag_unsigned_vec(Tag::ExtraSamples)?
        .unwrap_or_default();
    let tiff_color = decoder.colortype()?;
    let (model, has_alpha) = match tiff_color {
        TiffColor::Gray(_) => (ColorModel::Grey, false),
        TiffColor::GrayA(_) => (ColorModel::Grey, true),
        TiffColor::Multiband { .. } => (
            ColorModel::Grey,
            matches!(
                extra_samples.first(),
                Some(&ASSOCIATED_ALPHA | &UNASSOCIATED_ALPHA)
            ),
        ),
        TiffColor::RGB(_) => (ColorModel::Rgb, false),
        TiffColor::RGBA(_) => (ColorModel::Rgb, true),
        TiffColor::YCbCr(_) => (ColorModel::YCbCr, false),
        TiffColor::CMYK(_) => (ColorModel::Cmyk, false),
        TiffColor::CMYKA(_) => (ColorModel::Cmyk, true),
        other => return Err(format!("it is a TIFF in {other:?}; save it as RGB").into()),
    };
    let model = palette.map_or(model, ColorModel::Indexed);
    let icc = decoder
        .find_tag(Tag::IccProfile)?
        .map(|profile| profile.into_u8_vec())
        .transpose()?;
    let mut color_space = ColorSpace::from_icc(icc.as_deref());
    let orientation = decoder
        .find_tag_unsigned(Tag::Orientation)?
        .and_then(Orientation::from_exif);
    let samples = Samples::read(&mut decoder, tiff_color)?;

    let mut pixels = Rgba32FImage::from_fn(width, height, |x, y| {
        let sample = |channel: usize| samples.get(x, y, channel);
        let alpha = if has_alpha {
            sample(model.channels())
        } else {
            1.0
        };
        let color = match model {
            ColorModel::Grey => Vec3::splat(sample(0)),
            ColorModel::Indexed(palette) => look_up(palette, sample(0)),
            ColorModel::Rgb => Vec3::new(sample(0), sample(1), sample(2)),
            ColorModel::YCbCr => rgb_from_ycbcr(Vec3::new(sample(0), sample(1), sample(2))),
            ColorModel::Cmyk => Vec3::ZERO,
        };
        color.extend(alpha).to_array().into()
    });
    if model == ColorModel::Cmyk {
        print_inks(&samples, &color_space, &mut pixels)?;
        color_space = ColorSpace::Standard;
    }

    let mut image = with_color_type(
        DynamicImage::from(pixels),
        samples.color_type(model, has_alpha),
    );
    image.apply_orientation(orientation.unwrap_or(Orientation::NoTransforms));
    Ok(Stored {
        image,
        color_space,
        is_premultiplied: extra_samples.first() == Some(&ASSOCIATED_ALPHA),
    })
}

impl ColorModel<'_> {
    /// The channels that come before alpha.
    fn channels(self) -> usize {
        match self {
            Self::Grey | Self::Indexed(_) => 1,
            Self::Rgb | Self::YCbCr => 3,
            Self::Cmyk => 4,
        }
    }
}

/// `place` runs from 0 for the first colour to 1 for the last.
fn look_up(palette: &[u16], place: f32) -> Vec3 {
    let count = palette.len() / 3;
    let index = (place.clamp(0.0, 1.0) * count.saturating_sub(1) as f32).round() as usize;
    let channel = |channel: usize| {
        palette
            .get(channel * count + index)
            .map_or(0.0, |&code| f32::from(code) / f32::from(u16::MAX))
    };
    Vec3::new(channel(0), channel(1), channel(2))
}

/// JPEG's full-range BT.601, which is what JPEG compression in a TIFF uses.
fn rgb_from_ycbcr(stored: Vec3) -> Vec3 {
    let matrix = Mat3::from_cols(
        Vec3::ONE,
        Vec3::new(0.0, -0.344136, 1.772),
        Vec3::new(1.402, -0.714136, 0.0),
    );
    matrix * (stored - Vec3::new(0.0, 128.0, 128.0) / 255.0)
}

/// Gives `pixels` the colours of the inks, and leaves their alpha.
fn print_inks(
    samples: &Samples,
    color_space: &ColorSpace,
    pixels: &mut Rgba32FImage,
) -> Result<(), Failure> {
    let full = f32::from(u16::MAX);
    let mut inks = Vec::with_capacity(pixels.len());
    for (x, y, _) in pixels.enumerate_pixels() {
        inks.extend([0, 1, 2, 3].map(|ink| (samples.get(x, y, ink) * full).round() as u16));
    }
    let printed = print(&inks, color_space, pixels.width(), pixels.height())?;
    for (pixel, color) in pixels.pixels_mut().zip(printed.pixels()) {
        pixel.0[..3].copy_from_slice(&color.0.map(|code| f32::from(code) / full));
    }
    Ok(())
}

impl Samples {
    fn read(decoder: &mut Decoder<Cursor<&[u8]>>, color: TiffColor) -> Result<Self, Failure> {
        let mut values = DecodingResult::U8(Vec::new());
        let layout = decoder.read_image_to_buffer(&mut values)?;
        if values.as_buffer(0).byte_len() < layout.complete_len {
            return Err(format!(
                "its samples are over the limit of {} MiB",
                limits::FILE_BYTES >> 20
            )
            .into());
        }
        let bits = color.bit_depth().into();
        let is_supported = match values {
            DecodingResult::U8(_) => matches!(bits, 1 | 2 | 4 | 8),
            DecodingResult::U16(_) | DecodingResult::F16(_) => bits == 16,
            DecodingResult::U32(_) | DecodingResult::F32(_) => bits == 32,
            DecodingResult::F64(_) => bits == 64,
            _ => false,
        };
        if !is_supported {
            return Err(format!(
                "its samples are {bits}-bit {:?}; save it with 8 or 16 bits, or as floats",
                layout.sample_format
            )
            .into());
        }
        Ok(Self {
            values,
            layout,
            bits,
            per_pixel: color.num_samples().into(),
        })
    }

    /// One sample. Whole numbers are scaled to run from 0 to 1.
    fn get(&self, x: u32, y: u32, channel: usize) -> f32 {
        let bits_of =
            |stride: Option<std::num::NonZeroUsize>| stride.map_or(0, |bytes| 8 * bytes.get());
        let row = y as usize * bits_of(self.layout.row_stride);
        let first_bit = if self.layout.planes > 1 {
            channel * bits_of(self.layout.plane_stride) + row + x as usize * self.bits
        } else {
            row + (x as usize * self.per_pixel + channel) * self.bits
        };
        let index = first_bit / self.bits;
        let sample = match &self.values {
            DecodingResult::U8(bytes) => bytes.get(first_bit / 8).map(|byte| {
                // Samples smaller than a byte fill it from its high end.
                let largest = u8::MAX >> (8 - self.bits);
                f32::from((byte >> (8 - self.bits - first_bit % 8)) & largest) / f32::from(largest)
            }),
            DecodingResult::U16(values) => values
                .get(index)
                .map(|&value| f32::from(value) / f32::from(u16::MAX)),
            DecodingResult::U32(values) => values
                .get(index)
                .map(|&value| value as f32 / u32::MAX as f32),
            DecodingResult::F16(values) => values.get(index).map(|value| value.to_f32()),
            DecodingResult::F32(values) => values.get(index).copied(),
            DecodingResult::F64(values) => values.get(index).map(|&value| value as f32),
            _ => None,
        };
        sample.unwrap_or_default()
    }

    /// The smallest type that holds the picture.
    fn color_type(&self, model: ColorModel, has_alpha: bool) -> ColorType {
        let is_float = matches!(
            self.values,
            DecodingResult::F16(_) | DecodingResult::F32(_) | DecodingResult::F64(_)
        );
        let (opaque, translucent) = match model {
            ColorModel::Grey | ColorModel::Rgb if is_float => {
                (ColorType::Rgb32F, ColorType::Rgba32F)
            }
            ColorModel::Grey if self.bits <= 8 => (ColorType::L8, ColorType::La8),
            ColorModel::Grey => (ColorType::L16, ColorType::La16),
            _ if self.bits <= 8 => (ColorType::Rgb8, ColorType::Rgba8),
            _ => (ColorType::Rgb16, ColorType::Rgba16),
        };
        if has_alpha { translucent } else { opaque }
    }
}
