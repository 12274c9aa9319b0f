//! Pictures as the GPU takes them: premultiplied, in the blending space, with smaller copies.

use std::io::Cursor;

use glam::{UVec2, Vec4};
use half::f16;
use image::{ColorType, DynamicImage, ImageDecoder, ImageError, ImageReader};
use rayon::prelude::*;

use super::File;
use crate::{
    diagnostic::Diagnostic,
    limits,
    value::{color, hash},
};

/// How a file's pixels become a [`Picture`].
#[derive(Clone, Copy, Debug, Hash)]
pub struct PictureFormat {
    /// Whether the result is linear light rather than sRGB-encoded.
    pub linear: bool,
    /// Whether colour is multiplied by alpha; not for data, nor for art that already is.
    pub premultiply: bool,
    /// Columns and rows of a sheet.
    pub cells: UVec2,
}

#[derive(Debug)]
pub struct Picture {
    /// Identifies the contents.
    pub key: u64,
    pub size: UVec2,
    pub cells: UVec2,
    /// Rows of texels, each level half the size of the one before. A sheet's cells are halved one
    /// by one and packed from the top left, so that no cell takes colour from another.
    pub levels: Vec<Vec<u8>>,
    /// 32-bit floats rather than 16-bit ones: a table, which is never filtered.
    pub exact: bool,
}

/// Decodes any supported format, turned as its EXIF data says.
pub fn decode_image(file: &File) -> Result<DynamicImage, Diagnostic> {
    let path = file.path.display();
    let failed = |error: ImageError| Diagnostic::error(format!("cannot read the picture {path}: {error}"));
    let mut reader = ImageReader::new(Cursor::new(&file.bytes));
    if let Ok(format) = image::ImageFormat::from_path(&file.path) {
        reader.set_format(format);
    }
    let mut decoder = reader.with_guessed_format().map_err(|error| failed(error.into()))?.into_decoder().map_err(failed)?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > limits::PICTURE_SIDE || width.min(height) == 0 {
        return Err(Diagnostic::error(format!("{path} is {width}×{height}; the limit is {} pixels a side", limits::PICTURE_SIDE)));
    }
    let orientation = decoder.orientation().map_err(failed)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(failed)?;
    image.apply_orientation(orientation);
    Ok(image)
}

impl Picture {
    pub fn from_image(image: &DynamicImage, key: u64, format: PictureFormat) -> Self {
        let size = UVec2::new(image.width(), image.height());
        let finish = |c: Vec4| if format.premultiply { color::premultiply(c) } else { c };
        let texels = if matches!(image.color(), ColorType::Rgb32F | ColorType::Rgba32F) {
            // Float files hold linear light, and by OpenEXR's rule it is premultiplied already.
            let convert = |c: Vec4| if format.linear { c } else { color::encode(c.truncate()).extend(c.w) };
            let finite = |v: f32| if v.is_nan() { 0.0 } else { v.clamp(0.0, f16::MAX.into()) };
            image.to_rgba32f().as_chunks::<4>().0.par_iter().map(|texel| convert(texel.map(finite).into())).collect()
        } else if image.color().bytes_per_pixel() == image.color().channel_count() {
            from_codes(&image.to_rgba8(), u8::MAX.into(), format.linear, finish)
        } else {
            from_codes(&image.to_rgba16(), u16::MAX.into(), format.linear, finish)
        };
        Self::with_levels(hash::key((key, format)), size, format.cells, texels)
    }

    /// A picture from texels that are ready, with every smaller level.
    pub fn with_levels(key: u64, size: UVec2, cells: UVec2, mut texels: Vec<Vec4>) -> Self {
        let mut levels = vec![to_halves(&texels)];
        let (mut level_size, mut cell) = (size, size / cells);
        // A sheet's level must have room for one texel a cell.
        let fits = |cell: UVec2| if cells == UVec2::ONE { cell.max_element() > 1 } else { cell.min_element() > 1 };
        while fits(cell) {
            let (next_size, next_cell) = ((level_size / 2).max(UVec2::ONE), (cell / 2).max(UVec2::ONE));
            texels = (0..next_size.element_product())
                .into_par_iter()
                .map(|index| {
                    let texel = UVec2::new(index % next_size.x, index / next_size.x).min(next_cell * cells - 1);
                    let (origin, within) = (texel / next_cell * cell, texel % next_cell);
                    let mut sum = Vec4::ZERO;
                    for (y, share_y) in footprint(within.y, cell.y, next_cell.y) {
                        for (x, share_x) in footprint(within.x, cell.x, next_cell.x) {
                            sum += texels[((origin.y + y) * level_size.x + origin.x + x) as usize] * (share_x * share_y);
                        }
                    }
                    sum
                })
                .collect();
            levels.push(to_halves(&texels));
            (level_size, cell) = (next_size, next_cell);
        }
        Self { key, size, cells, levels, exact: false }
    }

    /// A picture with no smaller levels.
    pub fn flat(size: UVec2, texels: &[Vec4], exact: bool) -> Self {
        let bytes = if exact { bytemuck::cast_slice(texels).to_vec() } else { to_halves(texels) };
        Self { key: hash::key((size, &bytes)), size, cells: UVec2::ONE, levels: vec![bytes], exact }
    }

    pub fn cell_size(&self) -> UVec2 {
        self.size / self.cells
    }
}

fn from_codes<T: Copy + Into<usize> + Sync>(codes: &[T], top: usize, linear: bool, finish: impl Fn(Vec4) -> Vec4 + Sync) -> Vec<Vec4> {
    let share = |code: usize| code as f32 / top as f32;
    let table: Vec<f32> = (0..=top).map(share).map(|v| if linear { color::decode(glam::Vec3::splat(v)).x } else { v }).collect();
    let texel = |&[r, g, b, a]: &[T; 4]| finish(Vec4::new(table[r.into()], table[g.into()], table[b.into()], share(a.into())));
    codes.as_chunks::<4>().0.par_iter().map(texel).collect()
}

/// The texels of a row of `from` that texel `index` of a row of `to` covers, with their shares.
fn footprint(index: u32, from: u32, to: u32) -> impl Iterator<Item = (u32, f32)> {
    let (start, end) = (index * from, (index + 1) * from);
    (start / to..end.div_ceil(to)).map(move |texel| (texel, (end.min((texel + 1) * to) - start.max(texel * to)) as f32 / from as f32))
}

fn to_halves(texels: &[Vec4]) -> Vec<u8> {
    use half::vec::HalfFloatVecExt;
    bytemuck::cast_slice(&Vec::<f16>::from_f32_slice(bytemuck::cast_slice(texels))).to_vec()
}
