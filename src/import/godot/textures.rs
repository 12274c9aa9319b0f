//! Godot's textures as pictures, and the points that an image of numbers lists.

use anyhow::Context;
use base64::Engine;
use glam::{DVec2, UVec2};
use image::{Rgba, RgbaImage};

use super::{
    resources::{Object, is_text_resource},
    text::Variant,
};
use crate::import::{
    effect::Node,
    pictures::{Picture, Pictures, missing_note},
};

const MOST_SIDE: f64 = 2048.0;
/// Textures within textures are followed this far.
const MOST_DEPTH: u32 = 4;

/// The texture at a key. `None`, with a note, if it cannot be had.
pub fn picture_at(
    holder: &Object,
    key: &str,
    depth: u32,
    pictures: &mut Pictures,
    emitter: &mut Node,
) -> anyhow::Result<Option<Picture>> {
    let file = holder
        .get(key)
        .and_then(|reference| holder.file_of(reference));
    if let Some(path) = file.filter(|path| !is_text_resource(path)) {
        if path.is_file() {
            return pictures.open(&path).map(Some);
        }
        let name = path.to_string_lossy();
        let found = pictures.named(&name)?;
        if found.is_none() {
            emitter.note(missing_note(&name));
        }
        return Ok(found);
    }
    let Some(texture) = holder.resource(key)?.filter(|_| depth < MOST_DEPTH) else {
        return Ok(None);
    };
    match texture.kind() {
        "GradientTexture2D" | "GradientTexture1D" => {
            Ok(Some(Picture::made(&emitter.name, painted(&texture)?)))
        }
        "CanvasTexture" => picture_at(&texture, "diffuse_texture", depth + 1, pictures, emitter),
        "AtlasTexture" => {
            let [x, y, width, height] = texture.numbers("region", [0.0; 4]).map(|own| own as u32);
            let atlas = picture_at(&texture, "atlas", depth + 1, pictures, emitter)?;
            let cut = atlas.map(|atlas| atlas.image.crop_imm(x, y, width, height));
            Ok(cut
                .filter(|own| own.width() > 0 && own.height() > 0)
                .map(|own| Picture::made(&emitter.name, own)))
        }
        other => {
            emitter.note(format!("its texture, which is a `{other}`"));
            Ok(None)
        }
    }
}

fn painted(texture: &Object) -> anyhow::Result<RgbaImage> {
    const RADIAL: f64 = 1.0;
    const SQUARE: f64 = 2.0;
    let gradient = texture
        .gradient("gradient")?
        .context("a gradient texture has no gradient")?;
    let is_row = texture.kind() == "GradientTexture1D";
    let size = if is_row {
        DVec2::new(texture.number("width", 256.0), 1.0)
    } else {
        DVec2::new(
            texture.number("width", 64.0),
            texture.number("height", 64.0),
        )
    };
    let size = size.clamp(DVec2::ONE, DVec2::splat(MOST_SIDE)).floor();
    let from = DVec2::from(texture.numbers("fill_from", [0.0, 0.0]));
    let way = DVec2::from(texture.numbers("fill_to", [1.0, 0.0])) - from;
    let fill = texture.number("fill", 0.0);
    Ok(RgbaImage::from_fn(size.x as u32, size.y as u32, |x, y| {
        let offset = UVec2::new(x, y).as_dvec2() / (size - 1.0).max(DVec2::ONE) - from;
        let place = match fill {
            RADIAL => offset.length() / way.length(),
            SQUARE => offset.abs().max_element() / way.abs().max_element(),
            _ => offset.dot(way) / way.length_squared(),
        };
        Rgba(
            gradient
                .at(place)
                .map(|channel| (channel * 255.0).round() as u8),
        )
    }))
}

/// With y down, as they are written.
pub fn emission_points(process: &Object) -> anyhow::Result<Vec<DVec2>> {
    if let Some(list) = process.get("emission_points") {
        return Ok(list
            .numbers()
            .as_chunks()
            .0
            .iter()
            .map(|&own| DVec2::from(own))
            .collect());
    }
    let texture = process.resource("emission_point_texture")?;
    let image = texture
        .map(|own| own.resource("image"))
        .transpose()?
        .flatten();
    let Some(data) = image.as_ref().and_then(|image| image.get("data")) else {
        return Ok(Vec::new());
    };
    let packed = data.get("data").context("an image has no data")?;
    let bytes = match packed.items() {
        [Variant::Text(text)] => base64::prelude::BASE64_STANDARD.decode(text)?,
        _ => packed
            .numbers()
            .into_iter()
            .map(|byte| byte as u8)
            .collect(),
    };
    let floats: Vec<_> = bytes
        .as_chunks()
        .0
        .iter()
        .map(|&own| f64::from(f32::from_le_bytes(own)))
        .collect();
    let is_flat = data.get("format").and_then(Variant::text) == Some("RGFloat");
    let texels = floats.chunks_exact(if is_flat { 2 } else { 3 });
    let points = texels
        .map(|own| DVec2::new(own[0], own[1]))
        .filter(|own| own.is_finite());
    Ok(points
        .take(process.number("emission_point_count", 0.0) as usize)
        .collect())
}

/// A picture with a white pixel on each point, its size in units, and its middle.
pub fn mask_of(points: &[DVec2]) -> (RgbaImage, DVec2, DVec2) {
    let least = points.iter().copied().fold(DVec2::MAX, DVec2::min);
    let most = points.iter().copied().fold(DVec2::MIN, DVec2::max);
    let scale = ((MOST_SIDE / 4.0) / (most - least).max_element()).min(1.0);
    let pixel_of = |point: DVec2| ((point - least) * scale).round().as_uvec2();
    let size = pixel_of(most) + 1;
    let mut mask = RgbaImage::new(size.x, size.y);
    for pixel in points.iter().map(|&point| pixel_of(point)) {
        mask.put_pixel(pixel.x, pixel.y, Rgba([255; 4]));
    }
    (mask, size.as_dvec2() / scale, least.midpoint(most))
}
