//! The rows of the timeline: a bar for each node and effect, and the selected node's keys.

use egui::{
    Align2, Color32, CursorIcon, FontId, Pos2, Rect, Response, ScrollArea, Sense, Shape, Ui, pos2,
    vec2,
};

use super::curve_view::selected_tracks;
use crate::{
    authoring::{bars::Bar, field::Track},
    scene::NodeId,
    viewer::inspector::{
        axis::Axis,
        common::ACCENT,
        context::{Action, EditContext},
        curves::{dragged_to, key_menu},
        tree::reveal_row,
    },
};

const ROW_HEIGHT: f32 = 18.0;
const INDENT: f32 = 10.0;
const GRIP_WIDTH: f32 = 10.0;
const NODE_COLOR: Color32 = Color32::from_rgb(62, 92, 128);
const EFFECT_COLOR: Color32 = Color32::from_rgb(104, 76, 128);
const SELECTED_COLOR: Color32 = Color32::from_rgb(150, 100, 36);

enum Row {
    Node(NodeId),
    Effect(NodeId, usize),
    /// With the time at which its clock begins.
    Track(Box<Track>, f64),
}

#[derive(Default)]
pub struct Bars {
    /// The bar that is being dragged, as it was before.
    held: Option<Bar>,
    /// The selection that was last scrolled to.
    revealed: String,
}

/// One row's place on the screen.
#[derive(Clone, Copy)]
struct Lane {
    rect: Rect,
    axis: Axis,
}

impl Lane {
    fn times(self) -> Rect {
        self.rect.with_min_x(self.axis.x.min - GRIP_WIDTH)
    }

    fn spot(self, time: f64) -> Pos2 {
        pos2(self.axis.x_of(time), self.rect.center().y)
    }

    fn name(self, ui: &Ui, name: &str, depth: usize, color: Color32) -> Response {
        let area = self.rect.with_max_x(self.times().left());
        let place = area.left_center() + vec2(INDENT * depth as f32, 0.0);
        let font = FontId::proportional(11.0);
        ui.painter_at(area)
            .text(place, Align2::LEFT_CENTER, name, font, color);
        ui.interact(area, ui.next_auto_id().with("name"), Sense::click())
    }
}

impl Bars {
    pub fn show(&mut self, ui: &mut Ui, axis: Axis, context: &mut EditContext) {
        let selected = context.selected();
        let rows = rows(context, selected);
        let depth_of = |id: NodeId| context.scene.lineage(id).count();
        let track_depth = selected.map_or(0, depth_of);
        let mut magnets = vec![context.playhead];
        ui.spacing_mut().item_spacing.y = 0.0;
        let list = ScrollArea::vertical().auto_shrink(false);
        list.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, range| {
            if self.revealed != context.selection.node {
                self.revealed.clone_from(&context.selection.node);
                let is_selected = |row: &Row| matches!(row, Row::Node(id) if Some(*id) == selected);
                if let Some(index) = rows.iter().position(is_selected) {
                    reveal_row(ui, index as f32 - range.start as f32, ROW_HEIGHT);
                }
            }
            for row in &rows[range] {
                let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
                let lane = Lane { rect, axis };
                match row {
                    Row::Node(id) => self.bar_row(ui, lane, (*id, None), selected, context),
                    Row::Effect(id, index) => {
                        self.bar_row(ui, lane, (*id, Some(*index)), selected, context)
                    }
                    Row::Track(track, clock_start) => {
                        magnets.truncate(1);
                        magnets.extend(key_times(&rows, track));
                        let name =
                            lane.name(ui, &track.label, track_depth, Color32::from_gray(150));
                        if name.on_hover_text("Show its curve").clicked() {
                            context.selection.track = Some(track.field.path.clone());
                            context.actions.push(Action::ShowCurves);
                        }
                        key_marks(ui, lane, track, *clock_start, &magnets, context);
                    }
                }
            }
        });
    }

    fn bar_row(
        &mut self,
        ui: &Ui,
        lane: Lane,
        (id, effect): (NodeId, Option<usize>),
        selected: Option<NodeId>,
        context: &mut EditContext,
    ) {
        let scene = context.scene;
        let node = &scene.nodes[id];
        let depth = scene.lineage(id).count() - 1 + usize::from(effect.is_some());
        let own_name = node.common.name.as_deref().unwrap_or(node.kind_name);
        let (bar, name, color) = match effect {
            Some(index) => (
                Bar::of_effect(scene, id, index),
                &*node.effects()[index].name,
                EFFECT_COLOR,
            ),
            None if selected == Some(id) => (Bar::of_node(scene, id), own_name, SELECTED_COLOR),
            None => (Bar::of_node(scene, id), own_name, NODE_COLOR),
        };
        let plays = scene.is_enabled(id) && node.plays_on_start();
        let strength = if plays { 1.0 } else { 0.4 };
        let name = lane.name(
            ui,
            name,
            depth,
            Color32::from_gray(205).gamma_multiply(strength),
        );
        let body = self.bar(ui, lane, bar, color.gamma_multiply(strength), context);
        if name.clicked() || body.clicked() {
            context.select(id);
        }
    }

    fn bar(
        &mut self,
        ui: &Ui,
        lane: Lane,
        bar: Bar,
        color: Color32,
        context: &mut EditContext,
    ) -> Response {
        let axis = lane.axis;
        let left = axis.x_of(bar.start);
        let right = axis
            .x_of(bar.start + bar.length)
            .clamp(left + 4.0, axis.x.max.max(left + 4.0));
        let rect = Rect::from_x_y_ranges(left..=right, lane.rect.y_range().shrink(2.0));
        let painter = ui.painter_at(lane.times());
        painter.rect_filled(rect, 3.0, color);
        for key in bar.tracks.iter().flat_map(|track| &track.list.keys) {
            painter.add(diamond(
                lane.spot(bar.start + key.time),
                3.0,
                Color32::from_gray(220),
            ));
        }

        let id = ui.scope_id().with(("bar", &bar.path));
        let body = ui.interact(rect.intersect(lane.times()), id, Sense::click_and_drag());
        let body = body
            .accessible_name(format!("bar {}", bar.path))
            .on_hover_cursor(CursorIcon::Grab);
        let grip = Rect::from_center_size(rect.right_center(), vec2(GRIP_WIDTH, ROW_HEIGHT));
        let sense = if bar.can_end() {
            Sense::drag()
        } else {
            Sense::hover()
        };
        let end = ui.interact(grip.intersect(lane.times()), id.with("end"), sense);
        let end = end.accessible_name(format!("end {}", bar.path));
        if bar.can_end() {
            let glyph = if bar.length.is_finite() { "❙" } else { "›" };
            let (place, font) = (
                rect.right_center() - vec2(4.0, 0.0),
                FontId::proportional(11.0),
            );
            painter.text(
                place,
                Align2::CENTER_CENTER,
                glyph,
                font,
                Color32::from_gray(200),
            );
            end.clone().on_hover_cursor(CursorIcon::ResizeHorizontal);
        }

        if body.drag_started() || end.drag_started() {
            self.held = Some(bar);
        }
        let Some(held) = &self.held else { return body };
        let magnets = [0.0, context.playhead];
        if let Some(pointer) = dragged_to(&end) {
            context.set_all(held.ended_at(axis.snapped(ui, pointer.x, &magnets)));
        }
        let pressed_at = ui.input(|input| input.pointer.press_origin());
        if let Some((pointer, pressed_at)) = dragged_to(&body).zip(pressed_at) {
            let x = axis.x_of(held.start) + pointer.x - pressed_at.x;
            context.set_all(Vec::from_iter(held.moved_to(axis.snapped(ui, x, &magnets))));
        }
        body
    }
}

fn rows(context: &EditContext, selected: Option<NodeId>) -> Vec<Row> {
    let tracks = || {
        let tracks = selected_tracks(context).into_iter();
        tracks.map(|(track, clock_start)| Row::Track(Box::new(track), clock_start))
    };
    let mut rows = Vec::new();
    if selected.is_none() {
        rows.extend(tracks());
    }
    for id in context.unfolded_nodes() {
        rows.push(Row::Node(id));
        if selected == Some(id) {
            rows.extend(tracks());
        }
        let effects = 0..context.scene.nodes[id].effects().len();
        rows.extend(effects.map(|index| Row::Effect(id, index)));
    }
    rows
}

/// On the scene's clock, of all the tracks but one.
fn key_times(rows: &[Row], but: &Track) -> Vec<f64> {
    let mut times = Vec::new();
    for row in rows {
        if let Row::Track(track, clock_start) = row
            && track.field.path != but.field.path
        {
            times.extend(track.list.keys.iter().map(|key| clock_start + key.time));
        }
    }
    times
}

/// A click on a key goes to its time, and a double click beside them adds one.
fn key_marks(
    ui: &Ui,
    lane: Lane,
    track: &Track,
    clock_start: f64,
    magnets: &[f64],
    context: &mut EditContext,
) {
    let Track { field, list, .. } = track;
    let axis = lane.axis.since(clock_start);
    let magnets: Vec<_> = magnets.iter().map(|time| time - clock_start).collect();
    let id = ui.scope_id().with(("keys", &field.path));
    let painter = ui.painter_at(lane.times());
    let keyed = axis.x_of(list.keys[0].time)..=axis.x_of(list.end());
    painter.hline(keyed, lane.rect.center().y, (1.0, Color32::from_gray(80)));

    let row = ui.interact(lane.times(), id, Sense::click());
    if let Some(pointer) = row.interact_pointer_pos().filter(|_| row.double_clicked()) {
        let time = axis.snapped(ui, pointer.x, &magnets).max(0.0);
        context.set_all(vec![field.toggled_key(time, track.layout)]);
    }
    for (index, key) in list.keys.iter().enumerate() {
        let spot = lane.spot(clock_start + key.time);
        let area = Rect::from_center_size(spot, vec2(12.0, ROW_HEIGHT)).intersect(lane.times());
        let mark = ui.interact(area, id.with(index), Sense::click_and_drag());
        let mark = mark.accessible_name(format!("key {} {index}", field.path));
        let is_at_playhead = list.index_at(context.playhead - clock_start) == Some(index);
        let color = if is_at_playhead {
            ACCENT
        } else {
            Color32::from_gray(215)
        };
        painter.add(diamond(spot, if mark.hovered() { 6.5 } else { 5.0 }, color));
        if mark.clicked() {
            context.pause_at((clock_start + key.time).max(0.0));
        }
        if let Some(pointer) = dragged_to(&mark) {
            let mut list = list.clone();
            list.move_key(index, axis.snapped(ui, pointer.x, &magnets));
            context.set(&field.path, list);
        }
        if let Some(ron) = key_menu(&mark, list, index) {
            context.set(&field.path, ron);
        }
    }
}

fn diamond(center: Pos2, radius: f32, color: Color32) -> Shape {
    let corners = [
        egui::Vec2::UP,
        egui::Vec2::RIGHT,
        egui::Vec2::DOWN,
        egui::Vec2::LEFT,
    ];
    let corners = corners.map(|direction| center + direction * radius);
    Shape::convex_polygon(corners.into(), color, egui::Stroke::NONE)
}
