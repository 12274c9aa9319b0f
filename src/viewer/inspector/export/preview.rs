//! A baked sheet, played from its own picture and JSON as an engine would.

use std::{fs, path::PathBuf};

use anyhow::Context;
use egui::{Color32, ColorImage, Rect, StrokeKind, TextureHandle, Ui, vec2};
use glam::{UVec2, Vec2};

use crate::viewer::inspector::common::{ACCENT, WHOLE_TEXTURE, paint_checkerboard};

/// The side of the playing cell, and of the whole sheet beside it.
pub const SIDE: f32 = 230.0;

/// Where `--fit` has put the cells in the scene.
#[derive(Clone, Copy)]
pub struct Fitted {
    /// The scene's origin, as a share of the cell.
    pub pivot: Vec2,
    pub pixels_per_unit: f32,
}

pub struct Preview {
    sheet: TextureHandle,
    grid: UVec2,
    fps: f64,
    pub cell: Vec2,
    pub fitted: Fitted,
}

impl Preview {
    /// `written` are a premultiplied sheet and its JSON.
    pub fn read(written: &[PathBuf], grid: UVec2, context: &egui::Context) -> anyhow::Result<Self> {
        let picture = image::open(&written[0])?.into_rgba8();
        let size = UVec2::from(picture.dimensions());
        let image =
            ColorImage::from_rgba_premultiplied([size.x as usize, size.y as usize], &picture);
        let json: serde_json::Value = serde_json::from_slice(&fs::read(&written[1])?)?;
        let first_frame = json["frames"]
            .as_object()
            .and_then(|frames| frames.values().next());
        let pivot = &first_frame.context("the sheet has no frames")?["pivot"];
        let number =
            |value: &serde_json::Value| value.as_f64().context("the sheet's JSON lacks a number");
        Ok(Self {
            sheet: context.load_texture("sheet", image, Default::default()),
            grid,
            fps: number(&json["meta"]["fps"])?,
            cell: (size / grid).as_vec2(),
            fitted: Fitted {
                pivot: glam::dvec2(number(&pivot["x"])?, number(&pivot["y"])?).as_vec2(),
                pixels_per_unit: number(&json["meta"]["pixelsPerUnit"])? as f32,
            },
        })
    }

    /// The playing cell, and all the cells.
    pub fn paint(&self, ui: &Ui, [playing, all]: [Rect; 2]) {
        let frame = (ui.input(|input| input.time) * self.fps) as u64
            % u64::from(self.grid.element_product());
        let (column, row) = (frame as u32 % self.grid.x, frame as u32 / self.grid.x);
        let share = vec2(1.0 / self.grid.x as f32, 1.0 / self.grid.y as f32);
        let cell = Rect::from_min_size((vec2(column as f32, row as f32) * share).to_pos2(), share);

        self.paint_part(ui, playing, cell);
        let shown = self.paint_part(ui, all, WHOLE_TEXTURE);
        let outline =
            Rect::from_min_size(shown.lerp_inside(cell.min.to_vec2()), shown.size() * share);
        ui.painter()
            .rect_stroke(outline, 0.0, (1.0, ACCENT), StrokeKind::Inside);
        ui.ctx().request_repaint_after_secs(1.0 / self.fps as f32);
    }

    /// As large as fits. Returns where it lies.
    fn paint_part(&self, ui: &Ui, within: Rect, part: Rect) -> Rect {
        let size = self.sheet.resolution_vec2() * part.size();
        let rect =
            Rect::from_center_size(within.center(), size * (within.size() / size).min_elem());
        paint_checkerboard(ui, rect);
        ui.painter()
            .image(self.sheet.id(), rect, part, Color32::WHITE);
        rect
    }
}
