//! What is live: the ledger, the regions, the stack, the particles and the passes.

use std::time::{Duration, Instant};

use egui::{Align, CollapsingHeader, Label, Layout, RichText, ScrollArea, Ui};
use indexmap::IndexMap;

use super::common::ACCENT;
use crate::{Inspection, Player, Renderer};

/// More rows than this are no help in a panel.
const MOST_ROWS: usize = 100;
/// How often counts and timings are taken while the clock runs.
const MEASURE_EVERY: Duration = Duration::from_millis(250);
/// A measurement that has not come by then is asked for again.
const LOST_AFTER: Duration = Duration::from_secs(2);

/// A frame that the renderer has been asked to measure.
#[derive(Clone, Copy)]
struct Request {
    when: Instant,
    /// Of the scene that it drew. `None` if an older one stood in, while shaders compiled.
    generation: Option<u64>,
    time: f64,
}

/// What the CPU knows is worked out as it is shown. What the GPU measures comes some frames later,
/// and is shown only while its scene is the running one.
#[derive(Default)]
pub struct Status {
    waiting: Option<Request>,
    has_just_asked: bool,
    measured: Option<(Request, Inspection)>,
}

impl Status {
    fn current(&self, player: &Player) -> Option<&(Request, Inspection)> {
        let measured = self.measured.as_ref();
        measured.filter(|(request, _)| request.generation == Some(player.scene.generation))
    }

    pub fn before_drawing(&mut self, player: &Player, renderer: &mut Renderer) {
        if let Some(inspection) = renderer.take_inspection() {
            self.measured = self.waiting.take().map(|request| (request, inspection));
        }
        self.waiting
            .take_if(|request| request.when.elapsed() > LOST_AFTER);
        let is_due = self.current(player).is_none_or(|(request, _)| {
            request.time != player.time() && request.when.elapsed() > MEASURE_EVERY
        });
        self.has_just_asked = is_due && self.waiting.is_none();
        if self.has_just_asked {
            renderer.request_inspection();
            self.waiting = Some(Request {
                when: Instant::now(),
                generation: Some(player.scene.generation),
                time: player.time(),
            });
        }
    }

    pub fn after_drawing(&mut self, renderer: &Renderer) {
        if std::mem::take(&mut self.has_just_asked)
            && renderer.is_compiling()
            && let Some(request) = &mut self.waiting
        {
            request.generation = None;
        }
    }

    pub fn show(&self, ui: &mut Ui, player: &Player) {
        let measured = self.current(player);
        if measured.is_none_or(|(request, _)| request.time != player.time()) {
            ui.ctx().request_repaint_after(MEASURE_EVERY / 4);
        }
        let mut now = player.inspect();
        if let Some((_, measured)) =
            measured.filter(|_| player.scene.settings.auto_exposure.is_some())
        {
            now.display.exposure = measured.display.exposure;
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ledger_and_stack(ui, &now);
            match measured {
                Some((_, measured)) => particles_and_passes(ui, measured),
                None => _ = ui.weak("Measuring…"),
            }
        });
    }
}

/// Each row is a name, a figure, and the share of a bar behind them.
fn section(ui: &mut Ui, title: &str, rows: impl Iterator<Item = (String, String, f32)>) {
    let mut rows = rows.take(MOST_ROWS).peekable();
    if rows.peek().is_none() {
        return;
    }
    CollapsingHeader::new(RichText::new(title).strong())
        .default_open(true)
        .show_unindented(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (name, figure, share) in rows {
                let rect = egui::Rect::from_min_size(
                    ui.cursor().min,
                    egui::vec2(ui.available_width() * share.clamp(0.0, 1.0), 16.0),
                );
                ui.painter()
                    .rect_filled(rect, 2.0, ACCENT.gamma_multiply(0.16));
                ui.allocate_ui_with_layout(
                    egui::vec2(ui.available_width(), 16.0),
                    Layout::right_to_left(Align::Center),
                    |ui| {
                        ui.label(RichText::new(figure).monospace().size(10.0));
                        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                            ui.add(Label::new(name).truncate())
                        });
                    },
                );
            }
        });
}

fn ledger_and_stack(ui: &mut Ui, now: &Inspection) {
    let display = &now.display;
    let curve = (
        format!("{:?}", display.curve),
        format!("exposure {:.2}", display.exposure),
        0.0,
    );
    let claims = display
        .ledger
        .iter()
        .rev()
        .enumerate()
        .map(|(index, name)| {
            (
                name.clone(),
                if index == 0 { "owner" } else { "waits" }.into(),
                f32::from(index == 0),
            )
        });
    section(ui, "Display ledger", [curve].into_iter().chain(claims));
    section(
        ui,
        "Regions",
        now.regions.iter().map(|region| {
            (
                region.name.clone(),
                format!("{:.2}", region.weight),
                region.weight,
            )
        }),
    );
    let effect = |effect: &crate::EffectState| {
        let place = effect
            .node
            .clone()
            .or(effect.layer.map(|layer| format!("{layer:?}")))
            .unwrap_or_default();
        (
            format!("{} · {place}", effect.name),
            format!("{:.2}", effect.intensity * effect.weight),
            effect.intensity * effect.weight,
        )
    };
    section(
        ui,
        "Stack",
        now.stack.iter().chain(&now.node_effects).map(effect),
    );
}

fn particles_and_passes(ui: &mut Ui, now: &Inspection) {
    let alive = now.emitters.iter().map(|emitter| {
        (
            emitter.name.clone(),
            format!("{} / {}", emitter.alive, emitter.capacity),
            emitter.alive as f32 / emitter.capacity.max(1) as f32,
        )
    });
    section(ui, "Particles", alive);
    let mut passes = IndexMap::<&str, (u32, f64)>::new();
    for pass in &now.passes {
        let (count, time) = passes.entry(&pass.label).or_default();
        *count += 1;
        *time += pass.gpu_ms.unwrap_or(0.0);
    }
    let total: f64 = passes.values().map(|(_, time)| time).sum();
    let row = |(label, (count, time)): (&&str, &(u32, f64))| {
        (
            if *count > 1 {
                format!("{label} ×{count}")
            } else {
                label.to_string()
            },
            if total > 0.0 {
                format!("{time:.2} ms")
            } else {
                String::new()
            },
            (time / total.max(1e-9)) as f32,
        )
    };
    section(ui, "Passes", passes.iter().map(row));
}
