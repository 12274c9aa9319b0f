//! OpenEXR files, whose channels are known only by their names.

use std::io::Cursor;

use exr::{
    block::{lines::LineRef, reader::ChunksReader},
    meta::{attribute::SampleType, header::Header},
    prelude::f16,
};
use glam::Vec2;
use image::{ColorType, Rgba32FImage};
use indexmap::IndexMap;
use moxcms::curve_from_gamma;

use super::{
    color_space::{Chromaticities, ColorSpace, with_color_type, with_curve},
    stored::{Failure, Stored, check_size},
};

/// What renderers call the layer with the finished picture.
const BEAUTY_NAMES: [&str; 6] = ["combined", "beauty", "rgba", "rgb", "main", "image"];

/// What a layer's channels make up, from the most to the least like a picture.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ExrContent {
    Color,
    Luminance,
    Vector,
    OneChannel,
}

/// The channels of one part that share a prefix, as `ViewLayer.Combined.R` and
/// `ViewLayer.Combined.G` do.
struct ChannelGroup {
    part: usize,
    content: ExrContent,
    is_beauty: bool,
    /// The indices, within the part, of the channels that give red, green, blue and alpha.
    channels: [Option<usize>; 4],
}

pub fn read(bytes: &[u8]) -> Result<Stored, Failure> {
    let reader = exr::block::read(Cursor::new(bytes), false)?;
    let layer = main_layer(reader.headers())?;
    let header = reader.headers()[layer.part].clone();
    let display = header.shared_attributes.display_window;
    check_size(display.size.width() as u64, display.size.height() as u64)?;

    // The picture is the display window. The data window may cover less of it, or more.
    let mut pixels = Rgba32FImage::new(display.size.width() as u32, display.size.height() as u32);
    let data_left =
        i64::from(header.own_attributes.layer_position.x()) - i64::from(display.position.x());
    let data_top =
        i64::from(header.own_attributes.layer_position.y()) - i64::from(display.position.y());
    let chunks = reader.filter_chunks(false, |_, _, block| {
        block.layer == layer.part && block.level == exr::math::Vec2(0, 0)
    })?;
    chunks.decompress_parallel(false, |_, block| {
        for line in block.lines(&header.channels) {
            let channel = line.location.channel;
            let y = data_top + line.location.position.y() as i64;
            if !layer.channels.contains(&Some(channel)) || !(0..pixels.height().into()).contains(&y)
            {
                continue;
            }
            let left = data_left + line.location.position.x() as i64;
            for (x, sample) in
                (left..).zip(samples(&line, header.channels.list[channel].sample_type)?)
            {
                let Some(pixel) = u32::try_from(x)
                    .ok()
                    .and_then(|x| pixels.get_pixel_mut_checked(x, y as u32))
                else {
                    continue;
                };
                for (value, source) in pixel.0.iter_mut().zip(layer.channels) {
                    if source == Some(channel) {
                        *value = sample;
                    }
                }
            }
        }
        Ok(())
    })?;

    let color_type = if layer.channels[3].is_some() {
        ColorType::Rgba32F
    } else {
        ColorType::Rgb32F
    };
    Ok(Stored::new(
        with_color_type(pixels.into(), color_type),
        color_space(&header),
    ))
}

fn samples(line: &LineRef, sample_type: SampleType) -> exr::error::Result<Vec<f32>> {
    match sample_type {
        SampleType::F16 => line
            .read_samples::<f16>()
            .map(|sample| Ok(sample?.to_f32()))
            .collect(),
        SampleType::F32 => line.read_samples::<f32>().collect(),
        SampleType::U32 => line
            .read_samples::<u32>()
            .map(|sample| Ok(sample? as f32))
            .collect(),
    }
}

fn color_space(header: &Header) -> ColorSpace {
    let Some(stated) = header.shared_attributes.chromaticities else {
        return ColorSpace::Standard;
    };
    let xy = |point: exr::math::Vec2<f32>| Vec2::new(point.x(), point.y());
    let chromaticities = Chromaticities {
        red: xy(stated.red),
        green: xy(stated.green),
        blue: xy(stated.blue),
        white: xy(stated.white),
    };
    if chromaticities.is_rec_709() {
        return ColorSpace::Standard;
    }
    ColorSpace::Profile(Box::new(with_curve(
        chromaticities.profile(),
        curve_from_gamma(1.0),
    )))
}

/// The finished picture if a layer is named so, and else the first that is most like a picture.
fn main_layer(headers: &[Header]) -> Result<ChannelGroup, Failure> {
    let mut layers = Vec::new();
    for (part, header) in headers
        .iter()
        .enumerate()
        .filter(|(_, header)| !header.deep)
    {
        let mut by_prefix = IndexMap::<String, IndexMap<String, usize>>::new();
        for (index, channel) in header.channels.list.iter().enumerate() {
            let name = channel.name.to_string().to_lowercase();
            let (prefix, last) = name.rsplit_once('.').unwrap_or(("", &name));
            by_prefix
                .entry(prefix.into())
                .or_default()
                .insert(last.into(), index);
        }
        let part_name = header
            .own_attributes
            .layer_name
            .as_ref()
            .map(|name| name.to_string().to_lowercase())
            .unwrap_or_default();
        for (prefix, channels) in &by_prefix {
            let name = if prefix.is_empty() {
                &part_name
            } else {
                prefix
            };
            layers.extend(ChannelGroup::new(part, name, channels));
        }
    }
    let best = layers
        .into_iter()
        .min_by_key(|layer| (!layer.is_beauty, layer.content));
    best.ok_or_else(|| {
        "none of its layers has R, G and B channels, a Y channel alone, or just one channel".into()
    })
}

impl ChannelGroup {
    fn new(part: usize, name: &str, channels: &IndexMap<String, usize>) -> Option<Self> {
        let find = |names: &[&str]| names.iter().find_map(|&name| channels.get(name).copied());
        let alpha = find(&["a", "alpha"]);
        let color = [
            find(&["r", "red"]),
            find(&["g", "green"]),
            find(&["b", "blue"]),
        ];
        let vector = [find(&["x", "u"]), find(&["y", "v"]), find(&["z", "w"])];
        let has_several = |channels: [Option<usize>; 3]| channels.iter().flatten().count() > 1;
        let others: Vec<usize> = channels
            .values()
            .copied()
            .filter(|&index| Some(index) != alpha)
            .collect();

        let (content, [red, green, blue]) = if has_several(color) {
            (ExrContent::Color, color)
        } else if vector[0].is_some() && has_several(vector) {
            (ExrContent::Vector, vector)
        } else if channels.contains_key("y") && !channels.contains_key("ry") {
            (ExrContent::Luminance, [find(&["y"]); 3])
        } else if let [only] = others[..] {
            (ExrContent::OneChannel, [Some(only); 3])
        } else if others.is_empty() {
            // A lone alpha channel is white with that coverage.
            (ExrContent::OneChannel, [alpha; 3])
        } else {
            return None;
        };
        let has_beauty_name = name.is_empty()
            || name
                .split(['.', '_'])
                .any(|word| BEAUTY_NAMES.contains(&word));
        Some(Self {
            part,
            content,
            is_beauty: has_beauty_name && content <= ExrContent::Luminance,
            channels: [red, green, blue, alpha],
        })
    }
}
