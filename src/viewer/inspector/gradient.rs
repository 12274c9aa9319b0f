//! The editor for colours along a line. A click adds a stop, dragging moves one, and a right click
//! gives its menu.

use egui::{Color32, Mesh, Rect, Rgba, Sense, Ui, pos2, vec2};

use super::{
    axis::Axis,
    common::{ACCENT, paint_checkerboard},
    curves::{MARGIN, dragged_to, key_menu},
    widgets,
};
use crate::authoring::{
    keys::KeyList,
    numbers::{Layout, value_of},
};

const BAR_HEIGHT: f32 = 22.0;

/// Light beyond white is shown by its hue.
fn shown(light: &[f64]) -> Color32 {
    let brightest = light[..3].iter().copied().fold(1.0, f64::max);
    let [r, g, b] = [0, 1, 2].map(|index| (light[index] / brightest) as f32);
    Rgba::from_rgba_unmultiplied(r, g, b, light[3].clamp(0.0, 1.0) as f32).into()
}

/// `numbers` are the list's.
pub fn paint(ui: &Ui, bar: Rect, axis: Axis, list: &KeyList, numbers: &[Vec<f64>]) {
    const PIECES: u32 = 128;
    paint_checkerboard(ui, bar);
    let mut mesh = Mesh::default();
    for edge in 0..=PIECES {
        let x = egui::lerp(bar.x_range(), edge as f32 / PIECES as f32);
        let color = shown(&list.interpolate(numbers, list.time_within(axis.time_at(x))));
        mesh.colored_vertex(pos2(x, bar.top()), color);
        mesh.colored_vertex(pos2(x, bar.bottom()), color);
    }
    for first in (0..PIECES).map(|piece| 2 * piece) {
        mesh.add_triangle(first, first + 1, first + 2);
        mesh.add_triangle(first + 1, first + 2, first + 3);
    }
    ui.painter().add(mesh);
}

/// Returns the new RON, if the user has changed it. `numbers` are the list's.
pub fn show(
    ui: &mut Ui,
    name: &str,
    list: &KeyList,
    numbers: &[Vec<f64>],
    is_linear: bool,
) -> Option<String> {
    let size = vec2(ui.available_width(), BAR_HEIGHT + 1.5 * MARGIN);
    let (outer, whole) = ui.allocate_exact_size(size, Sense::click());
    let whole = whole.accessible_name(format!("gradient {name}"));
    let axis = Axis::of_shares(outer.x_range().shrink(MARGIN));
    let bar = Rect::from_x_y_ranges(axis.x, outer.top()..=outer.top() + BAR_HEIGHT);
    paint(ui, bar, axis, list, numbers);

    let stored: Option<usize> = ui.data(|data| data.get_temp(whole.id));
    let shown_stop = stored.unwrap_or(0).min(list.keys.len() - 1);
    let mut selected = shown_stop;
    let mut edited = None;
    for (index, key) in list.keys.iter().enumerate() {
        let spot = pos2(axis.x_of(key.time), bar.bottom() + 2.0);
        let area = Rect::from_center_size(spot, vec2(2.0, 2.0) * MARGIN);
        let handle = ui.interact(area, whole.id.with(index), Sense::click_and_drag());
        let handle = handle.accessible_name(format!("stop {name} {index}"));
        let outline = if index == shown_stop {
            ACCENT
        } else {
            Color32::GRAY
        };
        let opaque = [&numbers[index][..3], &[1.0]].concat();
        ui.painter()
            .circle(spot, 5.5, shown(&opaque), (1.5, outline));
        if handle.clicked() || handle.dragged() {
            selected = index;
        }
        if let Some(pointer) = dragged_to(&handle) {
            let mut list = list.clone();
            list.move_key(index, axis.snapped(ui, pointer.x, &[]));
            edited = Some(list.to_string());
        }
        edited = edited.or(key_menu(&handle, list, index));
    }
    if let Some(pointer) = whole.interact_pointer_pos().filter(|_| whole.clicked()) {
        let mut list = list.clone();
        let place = axis.snapped(ui, pointer.x, &[]).clamp(0.0, 1.0);
        selected = list.put(place, list.value_at(place, Layout::Color { is_linear }));
        edited = Some(list.to_string());
    }
    ui.data_mut(|data| data.insert_temp(whole.id, selected));

    let row = ui.horizontal(|ui| {
        let key = &list.keys[shown_stop];
        ui.weak(format!("at {}", key.time));
        let color = ui.name_inputs(name, |ui| widgets::color(ui, &key.value, is_linear))??;
        let mut list = list.clone();
        list.keys[shown_stop].value = value_of(&color);
        Some(list.to_string())
    });
    edited.or(row.inner)
}
