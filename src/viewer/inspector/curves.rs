//! The editor for keys and curves, with a line for each component. A click adds a key, dragging
//! moves one, and a right click gives its menu.

use egui::{Align2, Color32, FontId, Pos2, Rangef, Rect, Response, Sense, Ui, pos2, vec2};

use super::{
    axis::Axis,
    common::{ACCENT, COMPONENT_COLORS, held_during_drag},
};
use crate::{
    authoring::{
        keys::KeyList,
        numbers::{Layout, allowed, round_step, tidy, value_of},
    },
    scene::{EASINGS, record::Rule},
};

/// In points, around the plot and around a key that can be taken hold of.
pub const MARGIN: f32 = 7.0;

pub struct CurveEditor<'a> {
    /// What its keys' controls are called after.
    pub name: &'a str,
    pub list: &'a KeyList,
    pub layout: Layout,
    pub rule: Rule,
    /// On the keys' own clock, as are the times that they snap to.
    pub axis: Axis,
    pub magnets: &'a [f64],
}

/// Between values and heights on the screen.
#[derive(Clone, Copy)]
struct ValueAxis {
    y: Rangef,
    low: f64,
    high: f64,
}

impl ValueAxis {
    /// With room to drag beyond the values that there are.
    fn fitted(y: Rangef, numbers: &[Vec<f64>], rule: Rule) -> Self {
        let all = || numbers.iter().flatten().copied();
        let low = all().fold(0.0, f64::min) * 1.25;
        let high = all().fold(0.0, f64::max) * 1.25;
        let high = if high == low { low + 1.0 } else { high };
        Self {
            y,
            low: low.max(rule.min.into()).min(0.0),
            high: high.min(rule.max.into()).max(low + 1e-3),
        }
    }

    fn y_of(self, value: f64) -> f32 {
        self.y.max - self.y.span() * ((value - self.low) / (self.high - self.low)) as f32
    }

    /// No finer than the pointer can tell.
    fn value_at(self, y: f32) -> f64 {
        let per_point = (self.high - self.low) / f64::from(self.y.span().max(1.0));
        let step = round_step(per_point);
        let value = self.low + per_point * f64::from(self.y.max - y);
        (value / step).round() * step
    }
}

impl CurveEditor<'_> {
    /// Returns the new RON, if the user has changed it.
    pub fn show(&self, ui: &Ui, rect: Rect) -> Option<String> {
        let id = ui.scope_id().with(("curve", self.name));
        let painter = ui.painter_at(rect);
        let Some(numbers) = self.list.numbers(self.layout) else {
            let message = "These keys are not plain values, so they have no curve.";
            let font = FontId::proportional(12.0);
            painter.text(
                rect.center(),
                Align2::CENTER_CENTER,
                message,
                font,
                Color32::GRAY,
            );
            return None;
        };
        let plot = ui.interact(rect, id, Sense::click());
        let plot = plot.accessible_name(format!("curve {}", self.name));
        let fitted = ValueAxis::fitted(rect.y_range().shrink(MARGIN), &numbers, self.rule);
        let values = held_during_drag(ui, id, fitted);
        self.paint(&painter, &numbers, values);

        let mut edited = None;
        for (index, own) in numbers.iter().enumerate() {
            for (component, &number) in own.iter().enumerate() {
                let spot = pos2(
                    self.axis.x_of(self.list.keys[index].time),
                    values.y_of(number),
                );
                let area = Rect::from_center_size(spot, vec2(2.0, 2.0) * MARGIN).intersect(rect);
                let handle =
                    ui.interact(area, id.with((index, component)), Sense::click_and_drag());
                let handle =
                    handle.accessible_name(format!("point {} {index} {component}", self.name));
                let radius = if handle.hovered() || handle.dragged() {
                    5.0
                } else {
                    3.5
                };
                painter.circle(
                    spot,
                    radius,
                    line_color(component, own.len()),
                    (1.0, Color32::WHITE),
                );
                if let Some(pointer) = dragged_to(&handle) {
                    let mut own = own.clone();
                    own[component] = self.within_rule(values.value_at(pointer.y), component);
                    edited = Some(self.with_key_at(ui, index, pointer.x, &own));
                }
                edited = edited.or(key_menu(&handle, self.list, index));
            }
        }
        let clicked_at = plot.interact_pointer_pos().filter(|_| plot.clicked());
        edited.or(clicked_at.map(|pointer| self.with_new_key(ui, pointer, &numbers, values)))
    }

    fn within_rule(&self, number: f64, component: usize) -> f64 {
        const ALPHA: usize = 3;
        let rule = match self.layout {
            Layout::Color { .. } if component == ALPHA => Rule::SHARE,
            Layout::Color { .. } => Rule::NOT_NEGATIVE,
            _ => self.rule,
        };
        allowed(number, rule)
    }

    /// Shift keeps its time.
    fn with_key_at(&self, ui: &Ui, index: usize, x: f32, numbers: &[f64]) -> String {
        let mut list = self.list.clone();
        if !ui.input(|input| input.modifiers.shift) {
            list.move_key(index, self.axis.snapped(ui, x, self.magnets));
        }
        let key = &mut list.keys[index];
        key.value = value_of(&self.layout.write(numbers, &key.value));
        list.to_string()
    }

    /// With several lines, it goes on them all and changes nothing yet.
    fn with_new_key(&self, ui: &Ui, at: Pos2, numbers: &[Vec<f64>], values: ValueAxis) -> String {
        let mut list = self.list.clone();
        let time = self.axis.snapped(ui, at.x, self.magnets);
        let time = time.clamp(0.0, if list.is_timed() { f64::MAX } else { 1.0 });
        let value = match numbers[0].len() {
            1 => value_of(&self.within_rule(values.value_at(at.y), 0).to_string()),
            _ => list.value_at(time, self.layout),
        };
        list.put(time, value);
        list.to_string()
    }

    fn paint(&self, painter: &egui::Painter, numbers: &[Vec<f64>], values: ValueAxis) {
        let x = self.axis.x;
        let step =
            round_step((values.high - values.low) * f64::from(24.0 / values.y.span().max(24.0)));
        for line in (values.low / step).ceil() as i64..=(values.high / step) as i64 {
            let value = line as f64 * step;
            let gray = if line == 0 { 70 } else { 38 };
            painter.hline(x, values.y_of(value), (1.0, Color32::from_gray(gray)));
            let (place, font) = (pos2(x.max, values.y_of(value)), FontId::proportional(9.0));
            painter.text(
                place,
                Align2::RIGHT_CENTER,
                tidy(value),
                font,
                Color32::GRAY,
            );
        }
        let mut times: Vec<_> = (0..=x.span() as u32)
            .map(|point| self.axis.time_at(x.min + point as f32))
            .collect();
        times.extend(self.list.keys.iter().map(|key| key.time));
        times.sort_by(f64::total_cmp);
        let at = |time: f64| self.list.interpolate(numbers, self.list.time_within(time));
        let samples: Vec<_> = times
            .iter()
            .map(|&time| (self.axis.x_of(time), at(time)))
            .collect();
        let count = numbers[0].len();
        for component in 0..count {
            let spot = |(x, own): &(f32, Vec<f64>)| pos2(*x, values.y_of(own[component]));
            let mut line: Vec<_> = samples.iter().map(spot).collect();
            line.dedup_by(|a, b| a.distance_sq(*b) < 0.01);
            painter.line(line, (1.5, line_color(component, count)));
        }
    }
}

fn line_color(component: usize, count: usize) -> Color32 {
    match count {
        1 => ACCENT,
        _ => COMPONENT_COLORS[component % COMPONENT_COLORS.len()],
    }
}

/// Where the pointer has just taken a handle.
pub fn dragged_to(handle: &Response) -> Option<Pos2> {
    let has_moved = handle.drag_delta() != egui::Vec2::ZERO || handle.drag_started();
    let is_dragged = handle.dragged_by(egui::PointerButton::Primary);
    handle
        .interact_pointer_pos()
        .filter(|_| is_dragged && has_moved)
}

/// The easing that leads to a key, and its removal. Returns the list's new RON.
pub fn key_menu(handle: &Response, list: &KeyList, index: usize) -> Option<String> {
    let key = &list.keys[index];
    let handle = handle.clone().on_hover_ui(|ui| {
        ui.label(format!("{} at {}", key.value, key.time));
    });
    let mut edited = None;
    handle.context_menu(|ui| {
        if ui.button("Remove").clicked() {
            edited = Some(list.without(index));
        }
        // Nothing leads to the first.
        if index == 0 {
            return;
        }
        ui.separator();
        let current = key.easing.as_ref().and_then(|easing| easing.name());
        for (name, _) in EASINGS {
            let is_current = name == current.unwrap_or("Linear");
            if ui.selectable_label(is_current, name).clicked() {
                let mut list = list.clone();
                list.keys[index].set_easing(name);
                edited = Some(list.to_string());
            }
        }
    });
    edited
}
