//! The inspector: panels around the picture, and the notices that show without them. Every change
//! that it makes is a command, the same as `fxrun ctl` sends.

mod common;
mod controls;
mod curves;
mod fields;
mod form;
mod gizmos;
mod notices;
mod status;
mod timeline;
mod tree;
mod widgets;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use egui::{Color32, FontData, FontFamily, Panel, Rect, ScrollArea, Sense, Ui};

use self::common::ACCENT;
use crate::{
    EditHistory, Error, Inspection, Renderer,
    control::{Command, Session, describe},
    syntax::Value,
};

const MEASURE_EVERY: Duration = Duration::from_millis(250);
const UNDO_STEPS: usize = 500;

#[derive(Default)]
pub struct Inspector {
    pub is_open: bool,
    pub loops: bool,
    pub is_asking_to_close: bool,
    /// Whether the pointer is on a panel or a handle, and not on the bare picture.
    pub has_pointer: bool,
    pub picture: Option<Rect>,
    /// A node's address, or empty for the scene itself.
    selected: String,
    /// The selected node as it is written, and its file's `params`, for one generation of the
    /// scene.
    written: Option<(u64, String, Value, Option<Value>)>,
    hides_gizmos: bool,
    undo: Vec<EditHistory>,
    redo: Vec<EditHistory>,
    /// Whether the pointer has stayed down since the last edit, which makes the two one step of
    /// undo.
    is_in_gesture: bool,
    inspection: Option<Inspection>,
    /// When, and of which scene and time, the last one was asked for.
    measured: Option<(Instant, u64, f64)>,
    is_measuring: bool,
    /// Why the file does not load, why the frame was not drawn, and why the last command was
    /// refused.
    problem: Option<String>,
    draw_failure: Option<String>,
    refusal: Option<String>,
    /// The edits that are kept but not applied, and what of that the user has read and dismissed.
    unplaced: Option<String>,
    dismissed: Option<String>,
}

impl Inspector {
    pub fn new(is_open: bool, loops: bool) -> Self {
        Self {
            is_open,
            loops,
            ..Self::default()
        }
    }

    pub fn context() -> egui::Context {
        let context = egui::Context::default();
        let mut fonts = egui::FontDefinitions::empty();
        for (family, name, bytes) in [
            (FontFamily::Proportional, "sans", dejavu::sans::regular()),
            (FontFamily::Monospace, "mono", dejavu::sans_mono::regular()),
        ] {
            fonts
                .font_data
                .insert(name.into(), Arc::new(FontData::from_static(bytes)));
            fonts.families.insert(family, vec![name.into()]);
        }
        context.set_fonts(fonts);
        context.set_theme(egui::Theme::Dark);
        context.all_styles_mut(|style| {
            style
                .text_styles
                .values_mut()
                .for_each(|font| font.size -= 1.0);
            style.visuals.panel_fill = Color32::from_rgb(24, 25, 30);
            style.visuals.selection.bg_fill = Color32::from_rgb(122, 78, 22);
            style.visuals.selection.stroke.color = Color32::WHITE;
            style.visuals.slider_trailing_fill = true;
            style.spacing.slider_width = 110.0;
            style.interaction.selectable_labels = false;
        });
        context
    }

    pub fn is_visible(&self) -> bool {
        self.is_open || self.is_asking_to_close || self.notice().is_some()
    }

    fn notice(&self) -> Option<&String> {
        let unplaced = self
            .unplaced
            .as_ref()
            .filter(|_| self.unplaced != self.dismissed);
        self.problem
            .as_ref()
            .or(self.draw_failure.as_ref())
            .or(self.refusal.as_ref())
            .or(unplaced)
    }

    /// Takes in what has happened since the last frame.
    pub fn prepare(&mut self, session: &Session, renderer: &mut Renderer) {
        self.problem = session.problem.as_ref().map(|found| found.render(false));
        let warnings: Vec<_> = session
            .player
            .unplaced_edits()
            .iter()
            .map(|warning| warning.render(false))
            .collect();
        self.unplaced = (!warnings.is_empty()).then(|| warnings.join("\n"));
        self.dismissed.take_if(|_| warnings.is_empty());
        if let Some(inspection) = renderer.take_inspection() {
            self.inspection = Some(inspection);
            self.is_measuring = false;
        }
        let generation = session.player.scene.generation;
        let time = session.player.time();
        let is_stale = self.measured.is_none_or(|(_, old_generation, old_time)| {
            (old_generation, old_time) != (generation, time)
        });
        if self.is_open
            && is_stale
            && self
                .measured
                .is_none_or(|(when, ..)| when.elapsed() > MEASURE_EVERY)
        {
            renderer.request_inspection();
            self.measured = Some((Instant::now(), generation, time));
        }
        self.is_measuring |= self.is_open && is_stale;
    }

    /// Returns whether that is news, which takes another frame to show.
    pub fn note_drawn(&mut self, outcome: Result<(), Error>) -> bool {
        let failure = outcome.err().map(|error| describe(&error.into(), false));
        let is_news = failure.is_some() != self.draw_failure.is_some();
        failure
            .iter()
            .filter(|_| is_news)
            .for_each(|failure| eprintln!("{failure}"));
        self.draw_failure = failure;
        is_news
    }

    pub fn keep_in_loop(&self, session: &mut Session) {
        let time = session.player.time();
        let duration = session.player.duration();
        if self.loops && !session.is_paused && time >= duration {
            session.player.seek(time % duration);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, picture: egui::TextureId) {
        let mut commands = Vec::new();
        self.has_pointer = true;
        if self.is_open {
            Panel::bottom("timeline").show(ui, |ui| self.timeline(ui, session, &mut commands));
            Panel::left("nodes").default_size(230.0).show(ui, |ui| {
                Panel::bottom("status")
                    .resizable(true)
                    .default_size(ui.available_height() * 0.52)
                    .frame(egui::Frame::NONE)
                    .show(ui, |ui| {
                        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                            self.inspection
                                .iter()
                                .for_each(|inspection| status::show(ui, inspection))
                        });
                    });
                tree::show(ui, &session.player.scene, &mut self.selected, &mut commands);
            });
            Panel::right("fields").default_size(350.0).show(ui, |ui| {
                ScrollArea::vertical()
                    .auto_shrink(false)
                    .show(ui, |ui| self.fields(ui, session, &mut commands))
            });
            let rect = ui.available_rect_before_wrap();
            ui.painter().image(
                picture,
                rect,
                Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0)),
                Color32::WHITE,
            );
            let bare = ui.interact(rect, ui.scope_id().with("picture"), Sense::drag());
            if !self.hides_gizmos {
                gizmos::show(ui, rect, &session.player, &mut self.selected, &mut commands);
            }
            self.picture = Some(rect);
            self.has_pointer = !bare.hovered();
        }
        self.notices(ui, session);
        if self.is_measuring {
            ui.ctx().request_repaint_after(MEASURE_EVERY / 4);
        }
        self.is_in_gesture &=
            ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
        for command in commands {
            self.run(session, &command);
            ui.ctx().request_repaint();
        }
        self.is_in_gesture &= ui.input(|input| input.pointer.any_down());
    }

    fn run(&mut self, session: &mut Session, command: &Command) {
        let before = session.player.edit_history();
        let generation = session.player.scene.generation;
        self.refusal = session
            .run(command)
            .err()
            .map(|error| describe(&error, false));
        if *command == (Command::Freeze {}) && self.refusal.is_none() {
            (self.undo, self.redo) = Default::default();
        } else if generation != session.player.scene.generation
            && !std::mem::replace(&mut self.is_in_gesture, true)
        {
            self.undo
                .drain(..self.undo.len().saturating_sub(UNDO_STEPS));
            self.undo.push(before);
            self.redo.clear();
        }
    }

    pub fn freeze(&mut self, session: &mut Session) {
        self.run(session, &Command::Freeze {});
    }

    pub fn undo(&mut self, session: &mut Session, redoes: bool) {
        let (from, to) = if redoes {
            (&mut self.redo, &mut self.undo)
        } else {
            (&mut self.undo, &mut self.redo)
        };
        let Some(history) = from.pop() else { return };
        to.push(session.player.edit_history());
        self.refusal = session
            .player
            .restore_edits(history)
            .err()
            .map(|error| describe(&error.into(), false));
        session.record_edits();
    }

    /// Ends the program, or asks first if that would lose edits.
    pub fn close(&mut self, session: &mut Session) {
        if session.player.pending_edits() > 0 {
            self.is_asking_to_close = true
        } else {
            self.run(session, &Command::Quit {})
        }
    }

    /// `f` freezes and closes, `d` discards and closes.
    pub fn answer(&mut self, session: &mut Session, letter: &str, cancels: bool) {
        if letter == "f" {
            self.freeze(session);
        }
        if letter == "d" {
            self.run(session, &Command::Revert { unplaced: false });
        }
        if letter == "d" || (letter == "f" && self.refusal.is_none()) {
            self.run(session, &Command::Quit {});
        }
        self.is_asking_to_close &= !cancels && letter != "f";
    }
}
