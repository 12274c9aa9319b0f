//! `--maps`: motion, normals and emission, in a flipbook's layout.

mod motion;
mod normal;
mod plane;

use std::path::{Path, PathBuf};

use anyhow::ensure;
use glam::{IVec2, Vec2, Vec3, Vec4};
use image::{DynamicImage, ImageBuffer, ImageFormat, Rgb};
use indexmap::IndexSet;
use wgpu::TextureFormat;

use self::plane::Plane;
use super::{
    encode_frames::{is_interrupted, progress},
    monitor::Monitor,
    still::{encode_picture, floats},
};
use crate::{
    Alpha, Offscreen, Player, Target,
    atomic::Pending,
    effect::Output,
    flipbook::{Sheet, file_name},
    value::{as_written, color},
};

/// Premultiplied, as the sheet shows it.
const DISPLAYED: Output = Output::Encoded {
    alpha: Alpha::Premultiplied,
    decoded: false,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash, clap::ValueEnum)]
pub enum Map {
    /// Each pixel's way to the next frame: red is right, green is up, and 0.5 is still
    Motion,
    /// Normals in tangent space, with y up
    Normal,
    /// The part of the colour that is its own light
    Emission,
}

impl Map {
    fn name(self) -> &'static str {
        match self {
            Self::Motion => "motion",
            Self::Normal => "normal",
            Self::Emission => "emission",
        }
    }

    pub fn path(self, sheet: &Path) -> PathBuf {
        sheet.with_extension(format!("{}.png", self.name()))
    }

    /// What it holds between the cells.
    fn neutral(self) -> Vec3 {
        match self {
            Self::Motion => Vec3::new(0.5, 0.5, 0.0),
            Self::Normal => Vec3::new(0.5, 0.5, 1.0),
            Self::Emission => Vec3::ZERO,
        }
    }
}

pub fn check(maps: &[Map], is_opaque: bool) -> anyhow::Result<()> {
    ensure!(
        !is_opaque || maps.iter().all(|map| *map == Map::Motion),
        "normals and emission need to know what the effect covers; add --set 'background=\"transparent\"'"
    );
    Ok(())
}

#[derive(Default)]
pub struct Baked {
    pub files: Vec<Pending>,
    /// What the sheet's JSON says of them.
    pub meta: serde_json::Map<String, serde_json::Value>,
}

pub struct Job<'a> {
    pub sheet: &'a Sheet,
    /// The sheet's own picture.
    pub path: &'a Path,
    /// The time of its first cell.
    pub start: f64,
    pub supersample: u32,
    pub is_deep: bool,
    pub monitor: &'a Monitor,
}

type Canvas = ImageBuffer<Rgb<u16>, Vec<u16>>;

fn quantised(value: Vec3) -> Rgb<u16> {
    Rgb((value.clamp(Vec3::ZERO, Vec3::ONE) * 65535.0)
        .round()
        .as_u16vec3()
        .into())
}

impl Job<'_> {
    pub fn bake(
        &self,
        maps: &IndexSet<Map>,
        offscreen: &mut Offscreen,
        player: &mut Player,
    ) -> anyhow::Result<Baked> {
        let size = self.sheet.size()?;
        let blank = |&map: &Map| {
            (
                map,
                Canvas::from_pixel(size.x, size.y, quantised(map.neutral())),
            )
        };
        let mut canvases: Vec<_> = maps.iter().map(blank).collect();
        let mut flows = Vec::new();
        let mut draw = |index: u32, output: Output| self.draw(offscreen, player, index, output);
        let mut shown = draw(0, DISPLAYED)?;
        for index in progress(self.sheet.cells().into()).wrap_iter(0..self.sheet.cells()) {
            for (map, canvas) in &mut canvases {
                match map {
                    Map::Motion => {}
                    Map::Normal => {
                        let normals = normal::normals(&shown);
                        self.paste(canvas, index, |pixel| normals.at(pixel) * 0.5 + 0.5);
                    }
                    Map::Emission => {
                        let light = draw(index, Output::Light)?;
                        self.paste(canvas, index, |pixel| {
                            emission(shown.at(pixel), light.at(pixel))
                        });
                    }
                }
            }
            let has_motion = maps.contains(&Map::Motion);
            if index + 1 == self.sheet.cells() && !has_motion {
                break;
            }
            // Last, since a step back in time would replay the particles.
            let next = draw(index + 1, DISPLAYED)?;
            if has_motion {
                flows.push(motion::flow(&shown, &next));
            }
            shown = next;
        }

        let mut baked = Baked::default();
        for (map, mut canvas) in canvases {
            if map == Map::Motion {
                let scale = self.paste_flows(&flows, &mut canvas);
                baked
                    .meta
                    .insert("motionScale".into(), as_written(scale).into());
            }
            let path = map.path(self.path);
            baked.files.push(self.encode(canvas, &path)?);
            baked
                .meta
                .insert(format!("{}Image", map.name()), file_name(&path).into());
        }
        Ok(baked)
    }

    fn draw(
        &self,
        offscreen: &mut Offscreen,
        player: &mut Player,
        index: u32,
        output: Output,
    ) -> anyhow::Result<Plane<Vec4>> {
        ensure!(!is_interrupted(), "interrupted");
        let share = f64::from(index) / f64::from(self.sheet.cells());
        self.monitor.reach(share as f32)?;
        player.seek(self.start + share * self.sheet.seconds);
        let size = self.sheet.cell;
        offscreen.submit(player, size, TextureFormat::Rgba32Float, None, |target| {
            Target {
                output: Some(output),
                ..target.supersampled(self.supersample)
            }
        })?;
        let values = floats(&offscreen.receive()?.image());
        Ok(Plane { size, values })
    }

    fn paste(&self, canvas: &mut Canvas, index: u32, value_at: impl Fn(IVec2) -> Vec3) {
        let corner = self.sheet.corner(index);
        for y in 0..self.sheet.cell.y {
            for x in 0..self.sheet.cell.x {
                let value = value_at(IVec2::new(x as i32, y as i32));
                canvas.put_pixel(corner.x + x, corner.y + y, quantised(value));
            }
        }
    }

    /// Returns the scale: the share of a cell's side that a channel of 1 stands for.
    fn paste_flows(&self, flows: &[Plane<Vec2>], canvas: &mut Canvas) -> f32 {
        /// So that a still effect has a scale too.
        const LEAST_SCALE: f32 = 1e-3;
        let cells_per_pixel = Vec2::new(1.0, -1.0) / self.sheet.cell.as_vec2();
        let ways = flows.iter().flat_map(|flow| &flow.values);
        let lengths = ways.map(|way| (way * cells_per_pixel).abs().max_element());
        let scale = lengths.fold(LEAST_SCALE, f32::max);
        for (index, flow) in (0..).zip(flows) {
            self.paste(canvas, index, |pixel| {
                let way = flow.at(pixel) * cells_per_pixel / scale;
                (way * 0.5 + 0.5).extend(0.0)
            });
        }
        scale
    }

    fn encode(&self, canvas: Canvas, path: &Path) -> anyhow::Result<Pending> {
        let mut picture = DynamicImage::from(canvas);
        if !self.is_deep {
            picture = picture.to_rgb8().into();
        }
        Ok(Pending::holding(
            path,
            &encode_picture(&picture, ImageFormat::Png)?,
        )?)
    }
}

/// The share of a shown colour by which its light outshines a white surface of the same coverage.
fn emission(shown: Vec4, light: Vec4) -> Vec3 {
    let brightest = light.truncate().max_element().max(1e-6);
    let share = (1.0 - light.w / brightest).clamp(0.0, 1.0);
    color::encode(color::decode(shown.truncate()) * share)
}
