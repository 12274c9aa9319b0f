//! The seconds along the top of the timeline, where the playhead and the loop's ends are dragged.

use egui::{Align2, Color32, CursorIcon, FontId, Rect, Sense, Ui, pos2, vec2};

use super::playback::Playback;
use crate::viewer::inspector::{axis::Axis, context::EditContext, curves::dragged_to};

const TICK_SPACING: f32 = 60.0;
const LOOP_HEIGHT: f32 = 8.0;
const LOOP_COLOR: Color32 = Color32::from_rgb(110, 170, 235);
const SHORTEST_LOOP: f64 = 0.02;

/// What lies behind the bars and the curves.
pub fn paint_lanes(ui: &Ui, rect: Rect, axis: Axis, duration: f64) {
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 0.0, Color32::from_rgb(20, 20, 24));
    let within = Rect::from_x_y_ranges(axis.x_of(0.0)..=axis.x_of(duration), rect.y_range());
    painter.rect_filled(within, 0.0, Color32::from_rgb(13, 13, 16));
    for tick in axis.ticks(TICK_SPACING) {
        painter.vline(
            axis.x_of(tick),
            rect.y_range(),
            (1.0, Color32::from_gray(30)),
        );
    }
}

pub fn show(ui: &Ui, rect: Rect, axis: Axis, playback: &mut Playback, context: &mut EditContext) {
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 0.0, Color32::from_rgb(34, 35, 42));
    for tick in axis.ticks(TICK_SPACING) {
        let x = axis.x_of(tick);
        painter.vline(x, rect.bottom() - 6.0..=rect.bottom(), (1.0, Color32::GRAY));
        let (place, font) = (
            pos2(x + 3.0, rect.bottom() - 2.0),
            FontId::proportional(10.0),
        );
        painter.text(
            place,
            Align2::LEFT_BOTTOM,
            tick,
            font,
            Color32::from_gray(170),
        );
    }
    let seconds = Rect::from_x_y_ranges(axis.x, rect.y_range());
    let ruler = ui.interact(
        seconds,
        ui.scope_id().with("ruler"),
        Sense::click_and_drag(),
    );
    let ruler = ruler.accessible_name("ruler");
    if let Some(pointer) = ruler.interact_pointer_pos() {
        let time = axis.snapped(ui, pointer.x, &[]);
        context.pause_at(time.clamp(axis.start, axis.end));
    }
    loop_range(
        ui,
        rect.with_max_y(rect.top() + LOOP_HEIGHT),
        axis,
        playback,
        context,
    );
}

fn loop_range(ui: &Ui, rect: Rect, axis: Axis, playback: &mut Playback, context: &EditContext) {
    let painter = ui.painter_at(rect);
    let range = playback.range_in(context.player);
    let duration = context.player.duration();
    let color = if playback.loops {
        LOOP_COLOR
    } else {
        Color32::from_gray(90)
    };
    let band = axis.x_of(range.start)..=axis.x_of(range.end);
    painter.hline(band, rect.center().y, (3.0, color.gamma_multiply(0.5)));

    for (name, time) in [("loop start", range.start), ("loop end", range.end)] {
        let mark = Rect::from_center_size(
            pos2(axis.x_of(time), rect.center().y),
            vec2(8.0, LOOP_HEIGHT),
        );
        painter.rect_filled(mark, 2.0, color);
        let handle = ui.interact(
            mark.expand(2.0),
            ui.scope_id().with(name),
            Sense::click_and_drag(),
        );
        let handle = handle
            .accessible_name(name)
            .on_hover_cursor(CursorIcon::ResizeHorizontal)
            .on_hover_text("Drag to loop a part. Double-click for all of it");
        if let Some(pointer) = dragged_to(&handle) {
            let to = axis.snapped(ui, pointer.x, &[duration]);
            let new = if time == range.start {
                to.min(range.end - SHORTEST_LOOP).max(0.0)..range.end
            } else {
                range.start..to.max(range.start + SHORTEST_LOOP)
            };
            playback.range = Some(new).filter(|new| *new != (0.0..duration));
            playback.loops = true;
        }
        if handle.double_clicked() {
            playback.range = None;
        }
    }
}
