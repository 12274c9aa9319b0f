//! The export dialog. It builds the arguments of `fxrun render`, and runs just those.

mod baker;
mod preview;
mod settings;

use std::{
    ops::Range,
    path::{Path, PathBuf},
    time::Duration,
};

use egui::{Align2, Button, Color32, Label, ProgressBar, RichText, Ui, Window, vec2};
use glam::Vec2;

use self::{
    baker::{Baker, Job, Order},
    preview::{Fitted, Preview},
    settings::{ExportSettings, Product},
};
use super::common::{ACCENT, ERROR};
use crate::{
    Player,
    authoring::numbers::rounded,
    control::{Session, describe},
};

const POLL: Duration = Duration::from_millis(50);
const WIDTH: f32 = 790.0;

/// What an export would show of the scene.
#[derive(Clone, Copy)]
pub struct BakeFrame {
    pub cell: Vec2,
    pub fitted: Option<Fitted>,
}

#[derive(Default)]
pub struct ExportDialog {
    pub is_open: bool,
    settings: Option<ExportSettings>,
    /// The settings and the scene's generation that the latest preview is of.
    previewed: Option<(ExportSettings, u64)>,
    preview_job: Option<Job<Preview>>,
    preview: Option<Result<Preview, String>>,
    warning: Option<&'static str>,
    export_job: Option<Job<Vec<PathBuf>>>,
    outcome: Option<Result<String, String>>,
    /// After the jobs, which are dropped first.
    baker: Baker,
}

impl ExportDialog {
    /// `range` is the loop's, if the user has set one.
    pub fn open(&mut self, player: &Player, range: Option<Range<f64>>) {
        self.is_open = true;
        self.outcome = None;
        let new = || ExportSettings::new(Product::Sheet, player);
        let settings = self.settings.get_or_insert_with(new);
        if settings.product != Product::Still {
            let range = range.unwrap_or(0.0..player.duration());
            settings.start = range.start;
            settings.duration = rounded(range.end - range.start, 3);
        }
    }

    pub fn frame(&self, player: &Player) -> BakeFrame {
        let Some(settings) = &self.settings else {
            let size = player.config().export.size.map(glam::UVec2::from);
            return BakeFrame {
                cell: size.map_or(player.scene.size(), |size| size.as_vec2()),
                fitted: None,
            };
        };
        let cell = settings.size.as_vec2();
        let preview = self
            .preview
            .as_ref()
            .and_then(|preview| preview.as_ref().ok());
        let fitted = preview.filter(|_| settings.fits).map(|preview| Fitted {
            pixels_per_unit: preview.fitted.pixels_per_unit * cell.x / preview.cell.x,
            ..preview.fitted
        });
        BakeFrame { cell, fitted }
    }

    pub fn show(&mut self, ui: &Ui, session: &mut Session) {
        self.collect_outcomes(ui);
        let Some(mut settings) = self.settings.clone().filter(|_| self.is_open) else {
            return;
        };
        let mut is_open = true;
        Window::new("Export")
            .open(&mut is_open)
            .collapsible(false)
            .resizable(false)
            .pivot(Align2::CENTER_CENTER)
            .default_pos(ui.ctx().content_rect().center())
            .show(ui.ctx(), |ui| {
                ui.set_width(WIDTH);
                ui.horizontal_top(|ui| {
                    ui.vertical(|ui| {
                        ui.set_width(WIDTH - 2.0 * (preview::SIDE + 10.0));
                        settings.show(ui, &session.player);
                    });
                    ui.vertical(|ui| self.show_preview(ui));
                });
                ui.separator();
                command_line(ui, &settings, &session.player);
                ui.separator();
                ui.horizontal(|ui| self.buttons(ui, &settings, session));
            });
        self.is_open &= is_open;
        if !ui.input(|input| input.pointer.any_down()) {
            self.update_preview(ui, &settings, session);
        }
        self.settings = Some(settings);
    }

    fn collect_outcomes(&mut self, ui: &Ui) {
        if let Some(preview) = self.preview_job.as_ref().and_then(Job::outcome) {
            self.warning = self
                .preview_job
                .take()
                .and_then(|job| job.monitor.warning());
            self.preview = Some(preview);
        }
        if let Some(outcome) = self.export_job.as_ref().and_then(Job::outcome) {
            let was_cancelled = self
                .export_job
                .take()
                .is_some_and(|job| job.monitor.is_cancelled());
            self.outcome = Some(match outcome {
                Ok(written) => {
                    let names: Vec<_> = written
                        .iter()
                        .map(|path| path.display().to_string())
                        .collect();
                    Ok(format!("Wrote {}", names.join(" and ")))
                }
                Err(_) if was_cancelled => Ok("Cancelled".into()),
                Err(error) => Err(error),
            });
            // One that was closed meanwhile must not fail unseen.
            self.is_open |= matches!(self.outcome, Some(Err(_)));
        }
        if self.preview_job.is_some() || self.export_job.is_some() {
            ui.ctx().request_repaint_after(POLL);
        }
    }

    fn update_preview(&mut self, ui: &Ui, settings: &ExportSettings, session: &mut Session) {
        let mut small = settings.for_preview();
        let wanted = Some((small.clone(), session.player.scene.generation));
        if self.previewed == wanted {
            return;
        }
        self.previewed = wanted;
        let context = ui.ctx().clone();
        let start = || {
            let folder = tempfile::tempdir()?;
            small.output = folder.path().join("preview.png").display().to_string();
            let grid = small.grid;
            let read = move |written: Vec<PathBuf>| {
                let preview = Preview::read(&written, grid, &context);
                drop(folder);
                preview
            };
            anyhow::Ok((order(&small, session)?, read))
        };
        match start() {
            Ok((order, read)) => self.preview_job = Some(self.baker.start(order, read)),
            Err(error) => self.preview = Some(Err(describe(&error, false))),
        }
        ui.ctx().request_repaint_after(POLL);
    }

    fn show_preview(&self, ui: &mut Ui) {
        let pictures = ui.horizontal(|ui| {
            [(); 2].map(|()| ui.allocate_space(egui::Vec2::splat(preview::SIDE)).1)
        });
        for rect in pictures.inner {
            ui.painter()
                .rect_filled(rect, 2.0, ui.visuals().extreme_bg_color);
        }
        ui.set_max_width(pictures.response.rect.width());
        if let Some(Ok(preview)) = &self.preview {
            preview.paint(ui, pictures.inner);
        }
        match (&self.preview_job, &self.preview, self.warning) {
            (Some(_), ..) => ui.weak("Baking the preview…"),
            (_, Some(Err(error)), _) => ui.colored_label(ERROR, error),
            (_, _, Some(warning)) => ui.colored_label(ACCENT, warning),
            _ => ui.weak("The preview, and all its frames"),
        };
    }

    fn buttons(&mut self, ui: &mut Ui, settings: &ExportSettings, session: &mut Session) {
        let size = vec2(90.0, 24.0);
        if let Some(job) = &self.export_job {
            if ui.add(Button::new("Cancel").min_size(size)).clicked() {
                job.monitor.cancel();
            }
            ui.add(ProgressBar::new(job.monitor.progress()).show_percentage());
            return;
        }
        let export = Button::new(RichText::new("Export").color(Color32::BLACK)).fill(ACCENT);
        if ui
            .add(export.min_size(size))
            .accessible_name("Start the export")
            .clicked()
        {
            // It would be waited for, and is made again afterwards.
            if self.preview_job.take().is_some() {
                self.previewed = None;
            }
            match order(settings, session) {
                Ok(order) => self.export_job = Some(self.baker.start(order, Ok)),
                Err(error) => self.outcome = Some(Err(describe(&error, false))),
            }
            ui.ctx().request_repaint();
        }
        if ui.add(Button::new("Close").min_size(size)).clicked() {
            self.is_open = false;
        }
        let text = match &self.outcome {
            Some(Ok(message)) => RichText::new(message),
            Some(Err(error)) => RichText::new(error).color(ERROR),
            None if Path::new(&settings.output).exists() => {
                RichText::new(format!("This replaces {}", settings.output)).color(ACCENT)
            }
            None => return,
        };
        ui.add(Label::new(text).wrap());
    }
}

fn order(settings: &ExportSettings, session: &mut Session) -> anyhow::Result<Order> {
    Ok(Order {
        player: session.player.as_if_frozen()?,
        assignments: settings.assignments(&session.player),
        arguments: settings.arguments(&session.player),
        rendering: session.rendering,
    })
}

fn command_line(ui: &mut Ui, settings: &ExportSettings, player: &Player) {
    let scene = player.document.loader.path.display().to_string();
    let mut words = vec!["fxrun".into(), "render".into(), scene];
    if let Some(variant) = &player.document.loader.variant {
        words.extend(["--variant".into(), variant.clone()]);
    }
    let given = player.document.overrides_after_freeze();
    let given = given.iter().map(|edit| edit.span.source.text.clone());
    for assignment in given.chain(settings.assignments(player)) {
        words.extend(["--set".into(), assignment]);
    }
    words.extend(settings.arguments(player));
    let line = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
    ui.horizontal(|ui| {
        ui.weak(match player.pending_edits() {
            0 => "The same from a terminal:",
            _ => "The same from a terminal, once the edits are frozen:",
        });
        if ui.small_button("Copy").clicked() {
            ui.ctx().copy_text(line.clone());
        }
    });
    ui.add(
        Label::new(RichText::new(line).monospace())
            .wrap()
            .selectable(true),
    );
}
