//! One frame as a file.

use std::{
    fs::File,
    io::{BufWriter, Cursor, Write},
    path::{Path, PathBuf},
};

use anyhow::Context;
use glam::{UVec2, Vec3, Vec4};
use image::{DynamicImage, RgbaImage};
use wgpu::TextureFormat;

use super::output::Format;
use crate::{
    Alpha, AlphaChoice, Image, Target, atomic::Pending, effect::Output, flipbook::spread_color,
    readback::Readback,
};

#[derive(Clone, Copy)]
pub struct Encoding {
    pub format: Format,
    pub alpha: AlphaChoice,
    /// 16 bits a channel.
    pub is_deep: bool,
    /// Trades size for speed, as a long sequence wants.
    pub is_hurried: bool,
}

pub fn floats(image: &Image) -> Vec<Vec4> {
    bytemuck::pod_collect_to_vec(&image.bytes)
}

pub fn png_encoder<W: Write>(writer: W, size: UVec2, is_hurried: bool) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(writer, size.x, size.y);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.set_compression(if is_hurried {
        png::Compression::Fast
    } else {
        png::Compression::Balanced
    });
    // On dithered frames, trying every filter on each row takes a quarter longer and saves nothing.
    encoder.set_filter(if is_hurried {
        png::Filter::Sub
    } else {
        png::Filter::Adaptive
    });
    encoder
}

/// `NAME.add.png`, for `NAME.png`.
pub fn added_light_path(path: &Path) -> PathBuf {
    path.with_extension(format!(
        "add.{}",
        path.extension().unwrap_or_default().to_string_lossy()
    ))
}

impl Encoding {
    /// What to read back: floats wherever 8 bits would lose something.
    pub fn texture_format(self) -> TextureFormat {
        if self.is_deep || self.format == Format::Exr || self.alpha == AlphaChoice::Split {
            TextureFormat::Rgba32Float
        } else {
            TextureFormat::Rgba8Unorm
        }
    }

    fn stores_as_drawn(self) -> bool {
        self.texture_format() == TextureFormat::Rgba8Unorm || self.format == Format::Exr
    }

    /// Whether the file holds colour apart from alpha, so that a clear pixel has a colour too.
    fn stores_straight(self) -> bool {
        self.alpha != AlphaChoice::Premultiplied
            && self.format != Format::Exr
            && self.format.has_alpha()
    }

    pub fn aim<'a>(self, target: Target<'a>) -> Target<'a> {
        // A format without alpha shows the picture over black, which is its premultiplied colour.
        let alpha = if self.alpha == AlphaChoice::Straight && self.format.has_alpha() {
            Alpha::Straight
        } else {
            Alpha::Premultiplied
        };
        Target {
            output: Some(if self.format == Format::Exr {
                Output::Light
            } else {
                Output::Encoded {
                    alpha,
                    decoded: false,
                }
            }),
            ..target
        }
    }

    /// A frame as it was read back, as the pictures to store: one, or the blended and the added.
    pub fn layers(self, image: Image) -> Vec<Image> {
        if self.stores_as_drawn() {
            return vec![image];
        }
        let texels = floats(&image);
        let quantised = |convert: &dyn Fn(Vec4) -> Vec4| {
            let channels = texels
                .iter()
                .flat_map(|&texel| convert(texel).clamp(Vec4::ZERO, Vec4::ONE).to_array());
            let bytes = match self.is_deep {
                true => channels
                    .flat_map(|value| ((value * 65535.0).round() as u16).to_be_bytes())
                    .collect(),
                false => channels
                    .map(|value| (value * 255.0).round() as u8)
                    .collect(),
            };
            Image { bytes, ..image }
        };
        let covered = |texel: Vec4| texel.truncate().min(Vec3::splat(texel.w));
        match self.alpha {
            AlphaChoice::Split => {
                vec![
                    quantised(&|c| (covered(c) / c.w.max(1e-9)).extend(c.w)),
                    quantised(&|c| (c.truncate() - covered(c)).extend(1.0)),
                ]
            }
            _ => vec![quantised(&|c| c)],
        }
    }

    /// Encodes [`Self::layers`], ready to be committed.
    pub fn prepare(self, layers: &[Image], path: &Path) -> anyhow::Result<Vec<Pending>> {
        let paths = [path.to_owned(), added_light_path(path)];
        layers
            .iter()
            .zip(paths)
            .map(|(layer, path)| {
                self.pending(UVec2::new(layer.width, layer.height), &layer.bytes, &path)
            })
            .collect()
    }

    pub fn write(self, image: Image, path: &Path) -> anyhow::Result<()> {
        let mut layers = self.layers(image);
        if self.stores_straight() {
            spread_color(&mut layers[0]);
        }
        Ok(self
            .prepare(&layers, path)?
            .into_iter()
            .try_for_each(Pending::commit)?)
    }

    /// The same, without a copy of the frame where none is needed.
    pub fn write_frame(self, frame: &Readback, path: &Path) -> anyhow::Result<()> {
        if !self.stores_as_drawn() {
            return self.write(frame.image(), path);
        }
        let pixels = frame.pixels();
        if self.stores_straight() && pixels.as_chunks::<4>().0.iter().any(|pixel| pixel[3] == 0) {
            return self.write(
                Image {
                    width: frame.size.x,
                    height: frame.size.y,
                    bytes: pixels.into_owned(),
                },
                path,
            );
        }
        Ok(self.pending(frame.size, &pixels, path)?.commit()?)
    }

    fn pending(self, size: UVec2, pixels: &[u8], path: &Path) -> anyhow::Result<Pending> {
        let pending = Pending::new(path)?;
        self.encode(size, pixels, BufWriter::new(pending.file.as_file()))
            .with_context(|| format!("cannot write {}", path.display()))?;
        Ok(pending)
    }

    fn encode(self, size: UVec2, pixels: &[u8], mut file: BufWriter<&File>) -> anyhow::Result<()> {
        match self.format {
            Format::Exr => {
                use exr::prelude::{SpecificChannels, Vec2, WritableImage};
                let texels = pixels.as_chunks::<16>().0;
                let size = (size.x as usize, size.y as usize);
                let halves = SpecificChannels::rgba(|Vec2(x, y): Vec2<usize>| {
                    let [r, g, b, a] = bytemuck::cast::<_, [f32; 4]>(texels[y * size.0 + x])
                        .map(half::f16::from_f32);
                    (r, g, b, a)
                });
                exr::image::Image::from_encoded_channels(
                    size,
                    exr::image::Encoding::SMALL_LOSSLESS,
                    halves,
                )
                .write()
                .non_parallel()
                .to_buffered(&mut file)?;
            }
            Format::Other(format) => {
                let picture = DynamicImage::from(
                    RgbaImage::from_raw(size.x, size.y, pixels.into()).unwrap_or_default(),
                );
                file.write_all(&encode_picture(&picture, format)?)?;
            }
            _ => {
                let mut encoder = png_encoder(&mut file, size, self.is_hurried);
                encoder.set_depth(if self.is_deep {
                    png::BitDepth::Sixteen
                } else {
                    png::BitDepth::Eight
                });
                let mut writer = encoder.write_header()?;
                writer.write_image_data(pixels)?;
                writer.finish()?;
            }
        }
        Ok(file.flush()?)
    }
}

pub fn encode_picture(
    picture: &DynamicImage,
    format: image::ImageFormat,
) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    match format {
        image::ImageFormat::Jpeg => picture.to_rgb8().write_with_encoder(
            image::codecs::jpeg::JpegEncoder::new_with_quality(&mut bytes, 95),
        )?,
        // The encoder's runs cross from one row to the next, which TGA 2.0 forbids and Pillow
        // refuses.
        image::ImageFormat::Tga => picture
            .write_with_encoder(image::codecs::tga::TgaEncoder::new(&mut bytes).disable_rle())?,
        _ => picture.write_to(&mut bytes, format)?,
    }
    Ok(bytes.into_inner())
}
