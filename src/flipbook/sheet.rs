//! Flipbooks: the grid of cells, and the files that describe it to an engine.

use std::{fmt::Write, path::Path};

use anyhow::bail;
use glam::{UVec2, Vec2, Vec3};
use serde_json::json;

use crate::{Image, Player, value::as_written, world::View};

const MOST_SIDE: u64 = 32768;
const MOST_PIXELS: u64 = 1 << 28;

#[derive(Clone, Copy)]
pub struct Sheet {
    pub grid: UVec2,
    pub cell: UVec2,
    pub padding: u32,
    pub seconds: f64,
    pub loops: bool,
}

/// How the cells lie in the scene's world, so that an engine can put the effect in its place and at
/// its size.
pub struct Framing {
    /// The world's origin in each cell, from (0, 0) at its top left to (1, 1).
    pivots: Vec<Vec2>,
    /// At the camera's target, in the first cell.
    pixels_per_unit: f32,
    /// Whether `--fit` has made sure that nothing is cut off.
    pub is_known_whole: bool,
}

impl Framing {
    pub fn new(
        player: &mut Player,
        cell: UVec2,
        times: impl Iterator<Item = f64>,
        is_known_whole: bool,
    ) -> Self {
        let density = (cell.as_vec2() / player.scene.size()).min_element();
        let mut pivots = Vec::new();
        let mut pixels_per_unit = None;
        for time in times {
            player.seek(time);
            let lens = View::new(&player.world(cell.as_vec2() / density), cell, density).world;
            // An origin behind the camera has no place in the picture.
            pivots.push(
                lens.project(Vec3::ZERO)
                    .map_or(Vec2::splat(0.5), |origin| origin.pixel / cell.as_vec2()),
            );
            pixels_per_unit.get_or_insert(lens.focus_scale);
        }
        Self {
            pivots,
            pixels_per_unit: pixels_per_unit.unwrap_or(density),
            is_known_whole,
        }
    }
}

/// As a file beside it names it.
pub fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

impl Sheet {
    pub fn size(&self) -> anyhow::Result<UVec2> {
        let size = self
            .grid
            .as_u64vec2()
            .saturating_mul(self.cell.as_u64vec2() + u64::from(self.padding))
            - u64::from(self.padding);
        if size.max_element() > MOST_SIDE || size.element_product() > MOST_PIXELS {
            bail!(
                "the sheet would be {}×{} pixels; the limit is {MOST_SIDE} a side and {MOST_PIXELS} in all. --size is one cell's",
                size.x,
                size.y
            );
        }
        Ok(size.as_uvec2())
    }

    pub fn cells(&self) -> u32 {
        self.grid.element_product()
    }

    pub fn corner(&self, index: u32) -> UVec2 {
        UVec2::new(index % self.grid.x, index / self.grid.x) * (self.cell + self.padding)
    }

    pub fn paste(&self, whole: &mut Image, cell: &Image, index: u32) {
        let corner = self.corner(index);
        let depth = cell.bytes.len() / self.cell.element_product() as usize;
        whole
            .bytes
            .resize(whole.width as usize * whole.height as usize * depth, 0);
        for (row, y) in cell
            .bytes
            .chunks(cell.width as usize * depth)
            .zip(corner.y as usize..)
        {
            whole.bytes[(y * whole.width as usize + corner.x as usize) * depth..][..row.len()]
                .copy_from_slice(row);
        }
    }

    /// TexturePacker's "JSON (Hash)" layout, with the animation that PixiJS and Phaser read.
    /// `more_meta` tells of the pictures beside this one.
    pub fn json(
        &self,
        path: &Path,
        framing: &Framing,
        is_premultiplied: bool,
        more_meta: serde_json::Map<String, serde_json::Value>,
    ) -> anyhow::Result<String> {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let size = self.size()?;
        let [w, h] = self.cell.to_array();
        let name = |index: u32| format!("{stem}_{index:04}");
        let frame = |index: u32| {
            let [x, y] = self.corner(index).to_array();
            let pivot = framing.pivots[index as usize];
            let pivot = json!({"x": as_written(pivot.x), "y": as_written(pivot.y)});
            json!({
                "frame": {"x": x, "y": y, "w": w, "h": h},
                "rotated": false,
                "trimmed": false,
                "spriteSourceSize": {"x": 0, "y": 0, "w": w, "h": h},
                "sourceSize": {"w": w, "h": h},
                // PixiJS reads the first, and TexturePacker's other importers the second.
                "anchor": pivot,
                "pivot": pivot,
                "duration": (1000.0 * self.seconds / f64::from(self.cells())).round() as u64,
            })
        };
        let mut sheet = json!({
            "frames": (0..self.cells()).map(|index| (name(index), frame(index))).collect::<serde_json::Map<_, _>>(),
            "animations": {stem.as_ref(): (0..self.cells()).map(name).collect::<Vec<_>>()},
            "meta": {
                "app": "fxrun",
                "version": env!("CARGO_PKG_VERSION"),
                "image": file_name(path),
                "format": "RGBA8888",
                "size": {"w": size.x, "h": size.y},
                "scale": "1",
                "pixelsPerUnit": as_written(framing.pixels_per_unit),
                "fps": f64::from(self.cells()) / self.seconds,
                "loop": self.loops,
                "premultipliedAlpha": is_premultiplied,
            },
        });
        for (key, value) in more_meta {
            sheet["meta"][key] = value;
        }
        Ok(serde_json::to_string_pretty(&sheet)?)
    }

    /// A Godot 4 `SpriteFrames` resource, for the picture beside it.
    pub fn godot(&self, path: &Path, framing: &Framing) -> String {
        let picture = json!(file_name(path));
        let mut text = format!(
            "[gd_resource type=\"SpriteFrames\" load_steps={} format=3]\n\n",
            self.cells() + 2
        );
        let _ = writeln!(
            text,
            "[ext_resource type=\"Texture2D\" path={picture} id=\"1\"]\n"
        );
        for index in 0..self.cells() {
            let [x, y] = self.corner(index).to_array();
            let [w, h] = self.cell.to_array();
            let _ = writeln!(
                text,
                "[sub_resource type=\"AtlasTexture\" id=\"cell_{index}\"]\natlas = ExtResource(\"1\")\nregion = Rect2({x}, {y}, {w}, {h})\n"
            );
        }
        let frames: Vec<_> = (0..self.cells())
            .map(|index| {
                format!("{{\n\"duration\": 1.0,\n\"texture\": SubResource(\"cell_{index}\")\n}}")
            })
            .collect();
        let frames = frames.join(", ");
        let loops = self.loops;
        let speed = f64::from(self.cells()) / self.seconds;
        let _ = writeln!(
            text,
            "[resource]\nanimations = [{{\n\"frames\": [{frames}],\n\"loop\": {loops},\n\"name\": &\"default\",\n\"speed\": {speed:?}\n}}]"
        );
        // The resource has no field for these. The offset is for a sprite that is `centered`, as by
        // default.
        let [x, y] = ((0.5 - framing.pivots[0]) * self.cell.as_vec2()).to_array();
        let _ = writeln!(
            text,
            "metadata/offset = Vector2({x}, {y})\nmetadata/pixels_per_unit = {:?}",
            framing.pixels_per_unit
        );
        text
    }
}
