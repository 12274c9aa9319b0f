//! Errors over the picture, and the question before closing.

use egui::{Align2, Color32, Id, Label, Rect, RichText, ScrollArea, Ui};

use super::common::{ACCENT, ERROR};
use crate::{
    Error, Player,
    control::{Session, describe},
};

const ERROR_FILL: Color32 = Color32::from_rgba_premultiplied(41, 11, 13, 240);
const WARNING_FILL: Color32 = Color32::from_rgba_premultiplied(40, 30, 10, 240);

#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    FreezeAndClose,
    DiscardAndClose,
    KeepWorking,
    DropUnplaced,
}

#[derive(Default)]
pub struct Shown {
    pub has_pointer: bool,
    pub answer: Option<Answer>,
}

#[derive(Default)]
pub struct Notices {
    pub is_asking_to_close: bool,
    /// Why the last command was refused.
    pub refusal: Option<String>,
    /// Why the file does not load.
    problem: Option<String>,
    /// Why the frame was not drawn.
    draw_failure: Option<String>,
    /// The edits that are kept but not applied, and what of that the user has read and dismissed.
    unplaced: Option<String>,
    dismissed: Option<String>,
}

impl Notices {
    pub fn is_visible(&self) -> bool {
        self.is_asking_to_close || self.foremost().is_some()
    }

    fn foremost(&self) -> Option<&String> {
        let unplaced = self.unplaced.as_ref();
        self.problem
            .as_ref()
            .or(self.draw_failure.as_ref())
            .or(self.refusal.as_ref())
            .or(unplaced.filter(|_| self.unplaced != self.dismissed))
    }

    pub fn update(&mut self, session: &Session) {
        self.problem = session.problem.as_ref().map(|found| found.render(false));
        let warnings = session.player.unplaced_edits();
        let warnings: Vec<_> = warnings.iter().map(|own| own.render(false)).collect();
        self.unplaced = (!warnings.is_empty()).then(|| warnings.join("\n"));
        self.dismissed.take_if(|_| warnings.is_empty());
    }

    /// Returns whether that is news.
    pub fn note_drawn(&mut self, outcome: Result<(), Error>) -> bool {
        let failure = outcome.err().map(|error| describe(&error.into(), false));
        let is_news = failure.is_some() != self.draw_failure.is_some();
        if let Some(failure) = failure.as_ref().filter(|_| is_news) {
            eprintln!("{failure}");
        }
        self.draw_failure = failure;
        is_news
    }

    /// At the top of `area`.
    pub fn show(&mut self, ui: &Ui, area: Rect, player: &Player) -> Shown {
        let mut shown = Shown::default();
        if let Some(notice) = self.foremost().cloned() {
            let banner = egui::Area::new(Id::unique("notice"))
                .fade_in(false)
                .pivot(Align2::LEFT_TOP)
                .fixed_pos(area.min)
                .show(ui.ctx(), |ui| self.banner(ui, &notice, area.size()));
            shown.has_pointer = banner.response.contains_pointer();
            shown.answer = banner.inner;
        }
        if self.is_asking_to_close {
            shown.has_pointer = true;
            shown.answer = question(ui, player.pending_edits());
        }
        shown
    }

    fn banner(&mut self, ui: &mut Ui, notice: &String, room: egui::Vec2) -> Option<Answer> {
        let is_warning = Some(notice) == self.unplaced.as_ref();
        let (fill, edge) = if is_warning {
            (WARNING_FILL, ACCENT)
        } else {
            (ERROR_FILL, ERROR)
        };
        let frame = egui::Frame::new().fill(fill).stroke((1.0, edge));
        let framed = frame.inner_margin(8.0).show(ui, |ui| {
            ui.set_width((room.x - 18.0).max(1.0));
            ui.spacing_mut().item_spacing.y = 0.0;
            // An error quotes the file, and its marks must stay under what they mark.
            lines(ui, notice, (room.y * 0.4).max(1.0), !is_warning);
            if Some(notice) == self.refusal.as_ref() && ui.button("Dismiss").clicked() {
                self.refusal = None;
                ui.ctx().request_repaint();
            }
            is_warning.then(|| self.unplaced_buttons(ui)).flatten()
        });
        framed.inner
    }

    fn unplaced_buttons(&mut self, ui: &mut Ui) -> Option<Answer> {
        ui.add_space(6.0);
        let row = ui.horizontal(|ui| {
            let keep = ui.button("Keep");
            if keep
                .on_hover_text("They are applied again when what they tuned is back")
                .clicked()
            {
                self.dismissed = self.unplaced.clone();
                ui.ctx().request_repaint();
            }
            ui.button("Drop").clicked().then_some(Answer::DropUnplaced)
        });
        row.inner
    }
}

fn lines(ui: &mut Ui, notice: &str, height: f32, scrolls_sideways: bool) {
    let area = ScrollArea::new([scrolls_sideways, true]).max_height(height);
    area.min_scrolled_height(height).show(ui, |ui| {
        for line in notice.lines() {
            let is_mark = line.trim_start_matches([' ', '|']).starts_with('^');
            let is_loud = line.starts_with("error") || is_mark;
            let color = if is_loud { ERROR } else { Color32::LIGHT_GRAY };
            let label = Label::new(RichText::new(line).monospace().color(color));
            ui.add(if scrolls_sideways {
                label.extend()
            } else {
                label.wrap()
            });
        }
    });
}

fn question(ui: &Ui, edits: usize) -> Option<Answer> {
    let mut chosen = None;
    egui::Modal::new(Id::unique("close")).show(ui.ctx(), |ui| {
        ui.heading(match edits {
            1 => "1 edit is not in the file".into(),
            _ => format!("{edits} edits are not in the file"),
        });
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            for (label, answer) in [
                ("Freeze and close (F)", Answer::FreezeAndClose),
                ("Discard (D)", Answer::DiscardAndClose),
                ("Keep working (Esc)", Answer::KeepWorking),
            ] {
                if ui.button(label).clicked() {
                    chosen = Some(answer);
                }
            }
        });
    });
    chosen
}
