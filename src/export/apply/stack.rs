//! Drawing a file's pixels through the scene's stack.

use anyhow::ensure;
use glam::UVec2;
use image::{ColorType, DynamicImage};
use wgpu::{TextureFormat, TextureUsages};

use crate::{
    Gpu, Image, Offscreen, Player, Target, effect::Output, export::still::Encoding, frame::Fitting,
    graph::TextureDesc, render::BackdropFile, world::Area,
};

/// Draws files through the stack, keeping one texture for those of one size.
pub struct Stack<'a> {
    player: &'a mut Player,
    input: Option<wgpu::TextureView>,
}

/// What a drawn frame holds.
#[derive(Clone, Copy)]
pub enum Goal {
    File(Encoding),
    /// Premultiplied light in floats, with nothing clipped.
    Hdr,
}

pub fn size_of(picture: &DynamicImage) -> UVec2 {
    UVec2::new(picture.width(), picture.height())
}

/// Whether it has more than 8 bits a channel.
pub fn is_deep(picture: &DynamicImage) -> bool {
    picture.color().bytes_per_pixel() > picture.color().channel_count()
}

/// Floats are premultiplied light. Whole numbers are sRGB codes with straight alpha.
pub fn holds_light(picture: &DynamicImage) -> bool {
    matches!(picture.color(), ColorType::Rgb32F | ColorType::Rgba32F)
}

/// Whether every pixel has full alpha. A photograph may be saved with an alpha channel all the same.
fn is_opaque(picture: &DynamicImage) -> bool {
    match picture {
        DynamicImage::ImageRgba8(pixels) => pixels.pixels().all(|pixel| pixel[3] == u8::MAX),
        DynamicImage::ImageRgba16(pixels) => pixels.pixels().all(|pixel| pixel[3] == u16::MAX),
        DynamicImage::ImageLumaA8(pixels) => pixels.pixels().all(|pixel| pixel[1] == u8::MAX),
        DynamicImage::ImageLumaA16(pixels) => pixels.pixels().all(|pixel| pixel[1] == u16::MAX),
        DynamicImage::ImageRgba32F(pixels) => pixels.pixels().all(|pixel| pixel[3] >= 1.0),
        _ => true,
    }
}

impl<'a> Stack<'a> {
    pub fn new(player: &'a mut Player) -> Self {
        Self {
            player,
            input: None,
        }
    }

    pub fn fitting(&mut self, size: UVec2, time: f64) -> Fitting {
        self.player.seek(time);
        Fitting::new(&self.player.world(size.as_vec2()), size)
    }

    pub fn submit(
        &mut self,
        offscreen: &mut Offscreen,
        picture: DynamicImage,
        time: f64,
        fitting: Fitting,
        goal: Goal,
    ) -> anyhow::Result<()> {
        let file = Some(BackdropFile {
            area: fitting.file,
            is_encoded: !holds_light(&picture),
            is_opaque: is_opaque(&picture),
        });
        let view = self.upload(&offscreen.gpu, picture)?;
        let format = match goal {
            Goal::File(encoding) => encoding.texture_format(),
            Goal::Hdr => TextureFormat::Rgba32Float,
        };
        self.player.seek(time);
        offscreen.submit(
            self.player,
            fitting.canvas,
            format,
            Some(&view),
            |target| match goal {
                Goal::File(encoding) => encoding.aim(Target { file, ..target }),
                Goal::Hdr => Target {
                    file,
                    output: Some(Output::Hdr),
                    ..target
                },
            },
        )?;
        self.input = Some(view);
        Ok(())
    }

    fn upload(&mut self, gpu: &Gpu, picture: DynamicImage) -> anyhow::Result<wgpu::TextureView> {
        let size = size_of(&picture);
        ensure!(
            size.max_element() <= gpu.device.limits().max_texture_dimension_2d,
            "{}×{} is over this adapter's limit",
            size.x,
            size.y
        );
        let (format, texels): (_, DynamicImage) = match is_deep(&picture) {
            true => (TextureFormat::Rgba32Float, picture.into_rgba32f().into()),
            false => (TextureFormat::Rgba8Unorm, picture.into_rgba8().into()),
        };
        let desc = TextureDesc {
            size: size.extend(1),
            format,
            usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
            samples: 1,
        };
        let wanted = desc.to_wgpu();
        let fits = |view: &wgpu::TextureView| {
            (view.texture().size(), view.texture().format()) == (wanted.size, wanted.format)
        };
        let view = self.input.take().filter(fits).unwrap_or_else(|| {
            gpu.device
                .create_texture(&wanted)
                .create_view(&Default::default())
        });
        let bytes_per_row = Some(size.x * u32::from(texels.color().bytes_per_pixel()));
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row,
            ..Default::default()
        };
        gpu.queue.write_texture(
            view.texture().as_image_copy(),
            texels.as_bytes(),
            layout,
            wanted.size,
        );
        Ok(view)
    }
}

pub fn cropped(image: Image, area: Area) -> Image {
    if area.size == UVec2::new(image.width, image.height) {
        return image;
    }
    let depth = image.bytes.len() / (image.width as usize * image.height as usize);
    let [left, top] = area.origin.to_array().map(|edge| edge as usize);
    let rows = image
        .bytes
        .chunks(image.width as usize * depth)
        .skip(top)
        .take(area.size.y as usize);
    let bytes = rows
        .map(|row| &row[left * depth..][..area.size.x as usize * depth])
        .collect::<Vec<_>>()
        .concat();
    Image {
        width: area.size.x,
        height: area.size.y,
        bytes,
    }
}
