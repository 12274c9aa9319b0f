//! What the export dialog asks, and the `fxrun render` arguments that say the same.

use std::path::{Path, PathBuf};

use egui::{DragValue, Grid, TextEdit, Ui};
use glam::UVec2;

use crate::{Player, authoring::numbers::rounded, viewer::inspector::widgets};

/// The cells of the sheet that previews another kind of export.
const PREVIEW_GRID: UVec2 = UVec2::new(6, 5);
/// The longer side of a previewed cell, and of all of them together.
const PREVIEW_SIDE: u32 = 192;
const PREVIEW_SHEET_SIDE: u32 = 2048;
const ALPHAS: [&str; 3] = ["straight", "premultiplied", "split"];

#[derive(Clone, Copy, PartialEq)]
pub enum Product {
    Sheet,
    Sequence,
    Gif,
    Video,
    Still,
}

#[derive(Clone, PartialEq)]
pub struct ExportSettings {
    pub product: Product,
    pub output: String,
    /// Of a frame, or of one cell.
    pub size: UVec2,
    pub grid: UVec2,
    pub start: f64,
    pub duration: f64,
    fps: u32,
    padding: u32,
    supersample: u32,
    pub fits: bool,
    is_transparent: bool,
    /// `None` for a scene that has no `preview` parameter.
    hides_preview: Option<bool>,
    alpha: String,
    writes_godot: bool,
}

impl Product {
    fn output_for(self, scene: &Path) -> PathBuf {
        let stem = scene.file_stem().unwrap_or_default().display();
        scene.with_file_name(match self {
            Self::Sheet => format!("{stem}_sheet.png"),
            Self::Sequence => format!("{stem}_%04d.png"),
            Self::Gif => format!("{stem}.gif"),
            Self::Video => format!("{stem}.mp4"),
            Self::Still => format!("{stem}.png"),
        })
    }

    fn is_png(self) -> bool {
        !matches!(self, Self::Gif | Self::Video)
    }
}

impl ExportSettings {
    pub fn new(product: Product, player: &Player) -> Self {
        let defaults = &player.config().export;
        let own_size = player.scene.size().round().as_uvec2();
        let size = match product {
            Product::Sheet if !player.scene.settings.pixel_art => UVec2::splat(256),
            _ => own_size,
        };
        let params = &player.scene.settings.params.0;
        let has_preview = params.iter().any(|param| param.key == "preview");
        let is_for_engine = matches!(product, Product::Sheet | Product::Sequence);
        let is_still = product == Product::Still;
        Self {
            product,
            output: product
                .output_for(&player.document.loader.path)
                .display()
                .to_string(),
            size: defaults.size.map_or(size, UVec2::from),
            grid: UVec2::splat(6),
            start: if is_still {
                round_time(player.time())
            } else {
                0.0
            },
            duration: round_time(player.duration()),
            fps: if product == Product::Gif {
                25
            } else {
                defaults.fps.map_or(60, |fps| fps as u32)
            },
            padding: defaults.padding.unwrap_or(0),
            supersample: defaults.supersample.unwrap_or(1),
            fits: product == Product::Sheet,
            is_transparent: is_for_engine,
            hides_preview: has_preview.then_some(is_for_engine),
            alpha: defaults.alpha.map_or(ALPHAS[0].into(), |alpha| {
                format!("{alpha:?}").to_lowercase()
            }),
            writes_godot: false,
        }
    }

    /// What `--set` is given.
    pub fn assignments(&self, player: &Player) -> Vec<String> {
        let mut assignments = Vec::new();
        if self.hides_preview == Some(true) {
            assignments.push("preview=false".into());
        }
        if self.is_transparent && player.scene.is_opaque() {
            assignments.push("background=\"transparent\"".into());
        }
        assignments
    }

    /// All others, but for the scene. What `render` would do anyway is left out.
    pub fn arguments(&self, player: &Player) -> Vec<String> {
        let defaults = Self::new(self.product, player);
        let is_sheet = self.product == Product::Sheet;
        let moves = self.product != Product::Still;
        let size = |size: UVec2| format!("{}x{}", size.x, size.y);
        let is_whole = self.start == 0.0 && self.duration == defaults.duration;
        let options = [
            ("--sheet", size(self.grid), is_sheet),
            ("--size", size(self.size), true),
            ("--start", self.start.to_string(), self.start > 0.0),
            ("--duration", self.duration.to_string(), moves && !is_whole),
            ("--fps", self.fps.to_string(), moves && !is_sheet),
            (
                "--padding",
                self.padding.to_string(),
                is_sheet && self.padding != defaults.padding,
            ),
            (
                "--supersample",
                self.supersample.to_string(),
                self.supersample != defaults.supersample,
            ),
            (
                "--alpha",
                self.alpha.clone(),
                self.product.is_png() && self.alpha != defaults.alpha,
            ),
            ("-o", self.output.clone(), true),
        ];
        let flags = [
            ("--fit", self.fits),
            ("--godot", is_sheet && self.writes_godot),
        ];
        let mut arguments = Vec::new();
        for (flag, _) in flags.into_iter().filter(|(_, is_given)| *is_given) {
            arguments.push(flag.into());
        }
        for (option, value, _) in options.into_iter().filter(|(.., is_given)| *is_given) {
            arguments.extend([option.into(), value]);
        }
        arguments
    }

    /// A small sheet that shows the same. Its output is left to be filled in.
    pub fn for_preview(&self) -> Self {
        let grid = match self.product {
            Product::Sheet => self.grid,
            Product::Still => UVec2::ONE,
            _ => PREVIEW_GRID,
        };
        let longest = PREVIEW_SIDE.min(PREVIEW_SHEET_SIDE / grid.max_element());
        let shrink = (longest as f32 / self.size.max_element() as f32).min(1.0);
        Self {
            product: Product::Sheet,
            output: String::new(),
            size: (self.size.as_vec2() * shrink)
                .round()
                .as_uvec2()
                .max(UVec2::ONE),
            grid,
            padding: 0,
            supersample: 1,
            alpha: ALPHAS[1].into(),
            writes_godot: false,
            ..self.clone()
        }
    }

    pub fn show(&mut self, ui: &mut Ui, player: &Player) {
        ui.horizontal(|ui| {
            for (product, label) in [
                (Product::Sheet, "Flipbook"),
                (Product::Sequence, "Sequence"),
                (Product::Gif, "GIF"),
                (Product::Video, "Video"),
                (Product::Still, "Still"),
            ] {
                if ui
                    .selectable_label(self.product == product, label)
                    .clicked()
                {
                    *self = Self::new(product, player);
                }
            }
        });
        ui.add_space(6.0);
        Grid::new("settings")
            .spacing([10.0, 6.0])
            .show(ui, |ui| self.rows(ui));
        ui.add_space(4.0);
        ui.checkbox(&mut self.fits, "Frame all that is drawn");
        ui.checkbox(&mut self.is_transparent, "Transparent background");
        if let Some(hides) = &mut self.hides_preview {
            ui.checkbox(hides, "Leave out what is only for preview");
        }
        if self.product == Product::Sheet {
            ui.checkbox(&mut self.writes_godot, "Also a resource for Godot");
        }
    }

    fn rows(&mut self, ui: &mut Ui) {
        let is_sheet = self.product == Product::Sheet;
        let moves = self.product != Product::Still;
        row(ui, "File", |ui| {
            ui.add_sized([200.0, 20.0], TextEdit::singleline(&mut self.output));
        });
        row(ui, if is_sheet { "Cell" } else { "Size" }, |ui| {
            pair(ui, &mut self.size, 8192)
        });
        if is_sheet {
            row(ui, "Columns, rows", |ui| pair(ui, &mut self.grid, 64));
            row(ui, "Padding", |ui| whole(ui, &mut self.padding, 0, 64));
        } else if moves {
            let most = if self.product == Product::Gif {
                50
            } else {
                1000
            };
            row(ui, "Frames a second", |ui| {
                whole(ui, &mut self.fps, 1, most)
            });
        }
        row(ui, "Start", |ui| seconds(ui, &mut self.start, 0.0));
        if moves {
            row(ui, "Duration", |ui| seconds(ui, &mut self.duration, 0.01));
        }
        row(ui, "Supersample", |ui| {
            whole(ui, &mut self.supersample, 1, 8)
        });
        if self.product.is_png() {
            row(ui, "Alpha", |ui| {
                if let Some(alpha) = widgets::choice(ui, &self.alpha, &ALPHAS) {
                    self.alpha = alpha;
                }
            });
        }
    }
}

fn row(ui: &mut Ui, label: &str, controls: impl FnOnce(&mut Ui)) {
    ui.label(label);
    ui.horizontal(|ui| ui.name_inputs(format!("export {label}"), controls));
    ui.end_row();
}

fn whole(ui: &mut Ui, number: &mut u32, least: u32, most: u32) {
    let field = DragValue::new(number).range(least..=most);
    ui.add(field.update_while_editing(false));
}

fn seconds(ui: &mut Ui, seconds: &mut f64, least: f64) {
    let field = DragValue::new(seconds).range(least..=crate::limits::SECONDS);
    ui.add(field.speed(0.01).update_while_editing(false));
    ui.weak("s");
    *seconds = round_time(*seconds);
}

fn pair(ui: &mut Ui, pair: &mut UVec2, most: u32) {
    whole(ui, &mut pair.x, 1, most);
    ui.weak("×");
    whole(ui, &mut pair.y, 1, most);
}

fn round_time(seconds: f64) -> f64 {
    rounded(seconds, 3)
}
