//! The view, and the textures that workloads paint.

use bevy::{
    asset::RenderAssetUsages,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};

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
