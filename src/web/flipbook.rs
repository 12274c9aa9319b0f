//! Bakes a flipbook in the page, as `fxrun render --sheet` does.

use std::path::Path;

use glam::UVec2;
use image::{ExtendedColorType, ImageEncoder, codecs::png::PngEncoder};
use wasm_bindgen::prelude::*;

use super::{
    device::{WebDevice, finished},
    player::WebPlayer,
};
use crate::{
    Alpha, Image, Offscreen,
    flipbook::{Framing, Sheet, spread_color},
};

#[wasm_bindgen(js_name = Flipbook)]
pub struct WebFlipbook {
    player: WebPlayer,
    offscreen: Offscreen,
    sheet: Sheet,
    whole: Image,
}

#[wasm_bindgen(js_class = Flipbook)]
impl WebFlipbook {
    /// Takes a player of its own. The sheet has `cells_a_side` columns and as many rows.
    #[wasm_bindgen(constructor)]
    pub fn new(
        device: &WebDevice,
        player: WebPlayer,
        cells_a_side: u32,
        cell_width: u32,
        cell_height: u32,
    ) -> Result<Self, JsError> {
        let sheet = Sheet {
            grid: UVec2::splat(cells_a_side.max(1)),
            cell: UVec2::new(cell_width, cell_height),
            padding: 0,
            seconds: player.0.duration(),
            loops: player.0.scene.settings.seamless,
        };
        let size = sheet.size().map_err(refusal)?;
        Ok(Self {
            player,
            offscreen: Offscreen::new(device.gpu.clone()),
            sheet,
            whole: Image {
                width: size.x,
                height: size.y,
                bytes: Vec::new(),
            },
        })
    }

    /// Call it for each cell in turn, and wait for it.
    #[wasm_bindgen(js_name = drawCell)]
    pub async fn draw_cell(&mut self, index: u32) -> Result<(), JsError> {
        let player = &mut self.player.0;
        player.seek(time_of(&self.sheet, index));
        let format = wgpu::TextureFormat::Rgba8Unorm;
        self.offscreen
            .submit(player, self.sheet.cell, format, None, |target| {
                target.with_alpha(Alpha::Straight)
            })?;
        // WebGPU maps a buffer before it says that the work which came first is done.
        let done = wasm_bindgen_futures::JsFuture::from(finished(&self.offscreen.gpu)).await;
        done.map_err(|_| JsError::new("the GPU did not finish a frame"))?;
        let mut cell = self.offscreen.receive()?.image();
        spread_color(&mut cell);
        self.sheet.paste(&mut self.whole, &cell, index);
        Ok(())
    }

    pub fn png(&self) -> Result<Vec<u8>, JsError> {
        let Image {
            width,
            height,
            bytes,
        } = &self.whole;
        let mut file = Vec::new();
        PngEncoder::new(&mut file).write_image(bytes, *width, *height, ExtendedColorType::Rgba8)?;
        Ok(file)
    }

    /// `name` is the picture's.
    pub fn json(&mut self, name: &str) -> Result<String, JsError> {
        let sheet = &self.sheet;
        let times = (0..sheet.cells()).map(|index| time_of(sheet, index));
        let framing = Framing::new(&mut self.player.0, sheet.cell, times, false);
        sheet
            .json(Path::new(name), &framing, false, serde_json::Map::new())
            .map_err(refusal)
    }
}

fn time_of(sheet: &Sheet, index: u32) -> f64 {
    sheet.seconds * f64::from(index) / f64::from(sheet.cells())
}

fn refusal(error: anyhow::Error) -> JsError {
    JsError::new(&error.to_string())
}
