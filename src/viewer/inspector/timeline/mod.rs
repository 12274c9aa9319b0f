//! The panel under the picture: the clock, a bar for each node and effect, and keys.

mod bars;
mod curve_view;
mod playback;
mod ruler;
mod transport;

use egui::{Rect, Ui, vec2};

use self::bars::Bars;
pub use self::playback::Playback;
use super::{axis::Axis, common::ACCENT, context::EditContext};
use crate::{Player, authoring::numbers::rounded, control::Session};

/// The width of the names to the left of the times.
const NAMES_WIDTH: f32 = 190.0;
const RULER_HEIGHT: f32 = 26.0;
/// What is in view, over the scene's duration.
const ROOM_AFTER_END: f64 = 1.1;

#[derive(Default)]
pub struct Timeline {
    pub playback: Playback,
    pub shows_curves: bool,
    /// The times in view.
    start: f64,
    end: f64,
    /// The scene's duration when those were last fitted to it.
    fitted_duration: f64,
    bars: Bars,
}

impl Timeline {
    pub fn new(loops: bool) -> Self {
        Self {
            playback: Playback { loops, range: None },
            ..Self::default()
        }
    }

    /// A clock that has run on past all that is in view is shown within the duration.
    pub fn playhead(&self, session: &Session) -> f64 {
        let (time, duration) = (session.player.time(), session.player.duration());
        let is_beyond = time > self.end.max(duration);
        let time = if is_beyond { time % duration } else { time };
        rounded(time, if session.is_paused { 3 } else { 2 })
    }

    pub fn show_transport(&mut self, ui: &mut Ui, session: &Session, context: &mut EditContext) {
        ui.add_space(2.0);
        transport::show(ui, session, &mut self.playback, context);
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut EditContext) {
        if !ui.input(|input| input.pointer.any_down()) {
            self.follow_duration(context.player);
        }
        let whole = ui.available_rect_before_wrap();
        let times = whole.with_min_x(whole.left() + NAMES_WIDTH);
        let axis = Axis {
            x: times.x_range().shrink(10.0),
            start: self.start,
            end: self.end,
        };
        if ui.rect_contains_pointer(times) {
            self.zoom_and_pan(ui, axis);
        }
        ui.horizontal(|ui| {
            ui.set_height(RULER_HEIGHT);
            ui.selectable_value(&mut self.shows_curves, false, "Bars");
            ui.selectable_value(&mut self.shows_curves, true, "Curves");
            let fit = ui.button("Fit");
            if fit
                .on_hover_text("Show the whole duration. Ctrl and the wheel zoom")
                .clicked()
            {
                self.fit(context.player);
            }
        });
        let ruler = Rect::from_min_size(times.min, vec2(times.width(), RULER_HEIGHT));
        let below = times.with_min_y(ruler.bottom());
        ruler::paint_lanes(ui, below, axis, context.player.duration());
        ruler::show(ui, ruler, axis, &mut self.playback, context);
        if self.shows_curves {
            curve_view::show(ui, below, axis, context);
        } else {
            self.bars.show(ui, axis, context);
        }
        let playhead = axis.x_of(context.playhead);
        ui.painter_at(times)
            .vline(playhead, times.y_range(), (1.5, ACCENT));
    }

    fn fit(&mut self, player: &Player) {
        self.fitted_duration = player.duration();
        (self.start, self.end) = (0.0, player.duration() * ROOM_AFTER_END);
    }

    /// A duration that is not written shrinks with the first key, and the view must not.
    fn follow_duration(&mut self, player: &Player) {
        let is_written = player.scene.settings.duration.is_some();
        let has_changed = player.duration() != self.fitted_duration;
        if has_changed && (is_written || player.duration() > self.end) {
            self.fit(player);
        }
        self.fitted_duration = player.duration();
    }

    fn zoom_and_pan(&mut self, ui: &Ui, axis: Axis) {
        const SHORTEST_VIEW: f64 = 0.05;
        let (zoom, scroll) = ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta.x));
        let Some(pointer) = ui.ctx().pointer_hover_pos() else {
            return;
        };
        let old_span = self.end - self.start;
        let span =
            (old_span / f64::from(zoom)).clamp(SHORTEST_VIEW.min(old_span), crate::limits::SECONDS);
        let pivot = axis.time_at(pointer.x);
        let start = pivot - (pivot - self.start) * span / old_span;
        self.start = (start - axis.seconds_in(scroll)).max(0.0);
        self.end = self.start + span;
    }
}
