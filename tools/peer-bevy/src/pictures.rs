//! The view, and the textures that workloads paint.

use std::path::Path;

use bevy::{
    asset::RenderAssetUsages,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use image::imageops::{FilterType, resize};

/// The world rectangle in view, whatever the size of the target.
pub const VIEW: Vec2 = Vec2::new(1920.0, 1080.0);

/// Builds an image from a function of the texel centre, in 0..1 from the top left.
pub fn paint<const BYTES: usize>(
    size: UVec2,
    format: TextureFormat,
    texel: impl Fn(Vec2) -> [u8; BYTES],
) -> Image {
    let mut data = Vec::with_capacity(size.element_product() as usize * BYTES);
    for y in 0..size.y {
        for x in 0..size.x {
            data.extend(texel((UVec2::new(x, y).as_vec2() + 0.5) / size.as_vec2()));
        }
    }
    let extent = Extent3d {
        width: size.x,
        height: size.y,
        depth_or_array_layers: 1,
    };
    let usage = RenderAssetUsages::RENDER_WORLD;
    Image::new(extent, TextureDimension::D2, data, format, usage)
}

pub fn soft_disc() -> Image {
    paint(UVec2::splat(32), TextureFormat::Rgba8Unorm, |uv| {
        let alpha = (1.0 - (uv * 2.0 - 1.0).length()).max(0.0).powi(2);
        [255, 255, 255, (alpha * 255.0).round() as u8]
    })
}

/// A PNG file with mipmaps, as a game would ship it.
pub fn mipmapped(path: &Path) -> Result<Image, String> {
    let opened = image::open(path).map_err(|error| format!("{}: {error}", path.display()))?;
    let whole = opened.into_rgba8();
    let size = UVec2::from(whole.dimensions());
    let levels = size.min_element().ilog2() + 1;
    let level = |index: u32| {
        resize(
            &whole,
            size.x >> index,
            size.y >> index,
            FilterType::Triangle,
        )
    };
    let mut picture = paint(size, TextureFormat::Rgba8UnormSrgb, |_| [0; 4]);
    picture.data = Some(
        (0..levels)
            .flat_map(|index| level(index).into_raw())
            .collect(),
    );
    picture.texture_descriptor.mip_level_count = levels;
    Ok(picture)
}
