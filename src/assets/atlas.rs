//! The JSON that describes a sprite sheet, as TexturePacker, Aseprite and `fxrun render --sheet`
//! write it.

use std::fmt;

use glam::{DVec2, I64Vec2, UVec2};
use serde::{Deserialize, Deserializer, de};

use super::{File, StoredAlpha};
use crate::{
    diagnostic::{Diagnostic, Span},
    limits,
};

pub struct Atlas {
    /// In the order of the file. There is at least one.
    pub frames: Vec<AtlasFrame>,
    /// The names of the picture, and of a second one with added light, relative to the JSON file.
    pub image: Option<String>,
    pub added_image: Option<String>,
    pub alpha: Option<StoredAlpha>,
    pub pixels_per_unit: f32,
    pub fps: Option<f64>,
    pub looping: Option<bool>,
}

/// Sizes are those of the upright frame, in pixels, with y down.
pub struct AtlasFrame {
    /// The top left corner of its pixels in the sheet.
    pub corner: UVec2,
    /// Whether they lie there turned a quarter clockwise.
    pub is_rotated: bool,
    /// What was left after trimming, and its place in the whole frame.
    pub trimmed_size: UVec2,
    pub trimmed_corner: I64Vec2,
    pub whole_size: UVec2,
    /// The point of the whole frame that sits at the node's position.
    pub pivot: DVec2,
    pub seconds: Option<f64>,
}

impl Atlas {
    pub fn parse(file: &File) -> Result<Self, Diagnostic> {
        let source = file.text()?;
        let json: AtlasJson = serde_json::from_str(&source.text).map_err(|error| {
            let line_start: usize = source.text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let offset = (line_start + error.column().saturating_sub(1)).min(source.text.len());
            let found = Diagnostic::error(format!("cannot read the sheet: {error}")).at(&Span::new(&source, offset..offset));
            found.hint("a sheet's `file` is JSON in TexturePacker's hash or array layout, which Aseprite writes too")
        })?;
        Self::from_json(json).map_err(|cause| {
            Diagnostic::error(format!(
                "cannot read the sheet {}: {cause}",
                file.path.display()
            ))
        })
    }

    fn from_json(json: AtlasJson) -> Result<Self, String> {
        let AtlasJson {
            frames: FramesJson(frames),
            meta,
        } = json;
        if frames.is_empty() || frames.len() > limits::SHEET_FRAMES {
            return Err(format!(
                "it has {} frames, but needs from 1 to the limit of {}",
                frames.len(),
                limits::SHEET_FRAMES
            ));
        }
        let scale = match &meta.scale {
            Some(Scale::Number(number)) => *number,
            Some(Scale::Text(text)) => text
                .parse()
                .map_err(|_| format!("`scale` is {text:?}, which is not a number"))?,
            None => 1.0,
        };
        let pixels_per_unit = meta.pixels_per_unit.unwrap_or(scale);
        if !(pixels_per_unit.is_normal() && pixels_per_unit > 0.0) {
            return Err("`pixelsPerUnit` and `scale` must be above 0".into());
        }
        if meta
            .fps
            .is_some_and(|fps| !(0.0..=limits::SHEET_FPS).contains(&fps))
        {
            return Err(format!("`fps` must be from 0 to {}", limits::SHEET_FPS));
        }

        let mut pivot_keys = meta
            .slices
            .into_iter()
            .map(|slice| slice.keys)
            .find(|keys| keys.iter().any(|key| key.pivot.is_some()));
        let pivot_keys = pivot_keys.get_or_insert_default();
        pivot_keys.sort_by_key(|key| key.frame);
        let frame = |(index, json): (usize, FrameJson)| {
            // A slice's key holds until the next one.
            let key = pivot_keys[..pivot_keys.partition_point(|key| key.frame <= index)].last();
            json.into_frame(key.and_then(SliceKey::pivot))
                .map_err(|cause| format!("frame {index} {cause}"))
        };
        Ok(Self {
            frames: frames
                .into_iter()
                .enumerate()
                .map(frame)
                .collect::<Result<_, _>>()?,
            image: meta.image,
            added_image: meta.add_image,
            alpha: meta.premultiplied_alpha.map(|is_so| {
                if is_so {
                    StoredAlpha::Premultiplied
                } else {
                    StoredAlpha::Straight
                }
            }),
            pixels_per_unit,
            fps: meta.fps,
            looping: meta.looping,
        })
    }
}

#[derive(Deserialize)]
struct AtlasJson {
    frames: FramesJson,
    #[serde(default)]
    meta: MetaJson,
}

/// A list of frames, or a map from their names.
struct FramesJson(Vec<FrameJson>);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FrameJson {
    frame: Rectangle,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Offset>,
    source_size: Option<Size>,
    /// Both run from 0 to 1 across the whole frame. PixiJS reads `anchor`, and others `pivot`.
    pivot: Option<JsonPoint>,
    anchor: Option<JsonPoint>,
    /// In milliseconds.
    duration: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct MetaJson {
    image: Option<String>,
    add_image: Option<String>,
    premultiplied_alpha: Option<bool>,
    scale: Option<Scale>,
    pixels_per_unit: Option<f32>,
    fps: Option<f64>,
    #[serde(rename = "loop")]
    looping: Option<bool>,
    /// Where Aseprite keeps pivots.
    #[serde(default)]
    slices: Vec<AtlasSlice>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a number, with or without quotes")]
enum Scale {
    Number(f32),
    Text(String),
}

#[derive(Deserialize)]
struct AtlasSlice {
    keys: Vec<SliceKey>,
}

#[derive(Deserialize)]
struct SliceKey {
    frame: usize,
    bounds: JsonPoint,
    /// In pixels from the corner of `bounds`.
    pivot: Option<JsonPoint>,
}

#[derive(Deserialize)]
struct Rectangle {
    x: u16,
    y: u16,
    w: u16,
    h: u16,
}

#[derive(Deserialize)]
struct Size {
    w: u16,
    h: u16,
}

#[derive(Deserialize)]
struct Offset {
    x: i16,
    y: i16,
}

#[derive(Clone, Copy, Deserialize)]
struct JsonPoint {
    x: f64,
    y: f64,
}

impl From<JsonPoint> for DVec2 {
    fn from(point: JsonPoint) -> Self {
        Self::new(point.x, point.y)
    }
}

impl SliceKey {
    fn pivot(&self) -> Option<DVec2> {
        Some(DVec2::from(self.bounds) + DVec2::from(self.pivot?))
    }
}

impl FrameJson {
    fn into_frame(self, slice_pivot: Option<DVec2>) -> Result<AtlasFrame, String> {
        let trimmed_size = UVec2::new(self.frame.w.into(), self.frame.h.into());
        let whole_size = self.source_size.map_or(trimmed_size, |size| {
            UVec2::new(size.w.into(), size.h.into())
        });
        let own_pivot = self
            .pivot
            .or(self.anchor)
            .map(|share| DVec2::from(share) * whole_size.as_dvec2());
        let pivot = own_pivot
            .or(slice_pivot)
            .unwrap_or(whole_size.as_dvec2() / 2.0);
        if pivot.abs().max_element() > f64::from(i32::MAX) {
            return Err("has a pivot that is too far away".into());
        }
        let seconds = self.duration.map(|milliseconds| milliseconds / 1000.0);
        if seconds.is_some_and(|seconds| !(0.0..=limits::SECONDS).contains(&seconds)) {
            return Err(format!(
                "has a `duration` that is not from 0 to {} seconds",
                limits::SECONDS
            ));
        }
        Ok(AtlasFrame {
            corner: UVec2::new(self.frame.x.into(), self.frame.y.into()),
            is_rotated: self.rotated,
            trimmed_size,
            trimmed_corner: self.sprite_source_size.map_or(I64Vec2::ZERO, |offset| {
                I64Vec2::new(offset.x.into(), offset.y.into())
            }),
            whole_size,
            pivot,
            seconds,
        })
    }
}

// An untagged enum would read both forms too, but its errors name neither the field nor the line.
impl<'de> Deserialize<'de> for FramesJson {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(FramesVisitor)
    }
}

struct FramesVisitor;

impl<'de> de::Visitor<'de> for FramesVisitor {
    type Value = FramesJson;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list or a map of frames")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<FramesJson, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(list)).map(FramesJson)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<FramesJson, A::Error> {
        let mut frames = Vec::new();
        while let Some((de::IgnoredAny, frame)) = map.next_entry()? {
            frames.push(frame);
        }
        Ok(FramesJson(frames))
    }
}
