//! Editors for lists of `(place, value)`: gradients, size curves and keys. A click adds a point,
//! dragging moves one, and a right click removes it.

use egui::{Color32, Mesh, Pos2, Rect, Response, Rgba, Sense, Ui, pos2, vec2};
use glam::Vec4;

use super::{
    ACCENT,
    widgets::{self, color_ron, number_of, tidy},
};
use crate::{
    scene::{color_of, easing_of, record::Rule},
    syntax::Value,
    value::{CurveStop, Easing, Stops},
};

/// A point as text: its place, its value, and whatever follows.
type CurvePoint = Vec<String>;

fn entries(list: &Value) -> Vec<CurvePoint> {
    list.items()
        .iter()
        .map(|item| item.items().iter().map(Value::to_string).collect())
        .collect()
}

fn easing_to(entry: &Value) -> Easing {
    let written = entry.items().get(2);
    written.and_then(easing_of).unwrap_or(Easing::Linear)
}

fn written(entries: &[CurvePoint]) -> String {
    format!(
        "[{}]",
        entries
            .iter()
            .map(|entry| format!("({})", entry.join(", ")))
            .collect::<Vec<_>>()
            .join(", ")
    )
}

/// The places of a list's points, and their values as `read` takes them; `None` unless all are
/// plain.
fn points<T>(list: &Value, read: impl Fn(&Value) -> Option<T>) -> Option<Vec<(f64, T)>> {
    let points: Option<Vec<_>> = list
        .items()
        .iter()
        .map(|item| {
            Some((
                number_of(item.items().first()?)?,
                read(item.items().get(1)?)?,
            ))
        })
        .collect();
    points.filter(|points| !points.is_empty())
}

/// Lets the pointer add, move and remove points. `place_at` and `value_at` read a position; the
/// latter may leave a point's value as it is. Returns the point that was touched.
fn handles(
    ui: &Ui,
    field: &Response,
    spots: &[Pos2],
    entries: &mut Vec<CurvePoint>,
    place_at: impl Fn(Pos2) -> f64,
    value_at: impl Fn(Pos2, bool) -> Option<String>,
) -> Option<usize> {
    let place_of = |entry: &CurvePoint| entry[0].parse::<f64>().unwrap_or(0.0);
    for (index, &spot) in spots.iter().enumerate() {
        let handle = ui.interact(
            Rect::from_center_size(spot, vec2(14.0, 14.0)),
            field.id.with(index),
            Sense::click_and_drag(),
        );
        if handle.secondary_clicked() && entries.len() > 1 {
            entries.remove(index);
            return Some(0);
        }
        if let Some(pointer) = handle.interact_pointer_pos().filter(|_| handle.dragged()) {
            let earliest = index
                .checked_sub(1)
                .map_or(0.0, |before| place_of(&entries[before]));
            let latest = entries.get(index + 1).map_or(f64::MAX, place_of);
            entries[index][0] = place_at(pointer).min(latest).max(earliest).to_string();
            value_at(pointer, false)
                .into_iter()
                .for_each(|value| entries[index][1] = value);
        }
        if handle.dragged() || handle.clicked() {
            return Some(index);
        }
    }
    let pointer = field.interact_pointer_pos().filter(|_| field.clicked())?;
    let index = spots.partition_point(|spot| spot.x < pointer.x);
    entries.insert(
        index,
        vec![place_at(pointer).to_string(), value_at(pointer, true)?],
    );
    Some(index)
}

/// `None` if the list is not one of plain colours.
pub fn gradient(ui: &mut Ui, list: &Value, linear: bool) -> Option<Option<String>> {
    let stops = points(list, |value| color_of(value, linear))
        .filter(|stops| stops.iter().all(|(place, _)| *place <= 1.0))?;
    let (outer, field) = ui.allocate_exact_size(vec2(ui.available_width(), 34.0), Sense::click());
    let bar = outer.shrink2(vec2(7.0, 0.0)).with_max_y(outer.top() + 24.0);
    let eased_stops = stops
        .iter()
        .zip(list.items())
        .map(|(&(place, value), item)| CurveStop {
            place: place as f32,
            value,
            easing: easing_to(item),
        });
    let colors = Stops(eased_stops.collect()).straightened(|color| *color);
    let color_at = |place: f64| colors.at(place as f32).unwrap_or_default();
    let shown = |light: Vec4| {
        let rgb = light.truncate() / light.truncate().max_element().max(1.0);
        Color32::from(Rgba::from_rgba_unmultiplied(rgb.x, rgb.y, rgb.z, light.w))
    };
    ui.painter().rect_filled(bar, 0.0, Color32::BLACK);
    ui.painter()
        .rect_filled(bar.with_min_y(bar.center().y), 0.0, Color32::from_gray(60));
    let mut mesh = Mesh::default();
    for step in 0..=64 {
        let x = bar.left() + bar.width() * step as f32 / 64.0;
        let color = shown(color_at(f64::from(step) / 64.0));
        [bar.top(), bar.bottom()]
            .into_iter()
            .for_each(|y| mesh.colored_vertex(pos2(x, y), color));
        mesh.indices.extend(
            [0, 1, 2, 1, 2, 3]
                .map(|corner| 2 * step + corner)
                .iter()
                .filter(|_| step < 64),
        );
    }
    ui.painter().add(mesh);
    let spots: Vec<_> = stops
        .iter()
        .map(|(place, _)| pos2(bar.left() + bar.width() * *place as f32, bar.bottom() + 2.0))
        .collect();
    let place_at = |pointer: Pos2| {
        (f64::from((pointer.x - bar.left()) / bar.width()).clamp(0.0, 1.0) * 100.0).round() / 100.0
    };
    let mut edited = entries(list);
    let model = &list.items()[0].items()[1];
    let touched = handles(
        ui,
        &field,
        &spots,
        &mut edited,
        place_at,
        |pointer, is_new| is_new.then(|| color_ron(color_at(place_at(pointer)), model, linear)),
    );
    let selected = touched
        .or(ui.data(|data| data.get_temp(field.id)))
        .unwrap_or(0);
    ui.data_mut(|data| data.insert_temp(field.id, selected));
    for (index, (spot, (_, light))) in spots.iter().zip(&stops).enumerate() {
        ui.painter().circle(
            *spot,
            5.5,
            shown(light.with_w(1.0)),
            (
                1.5,
                if index == selected {
                    ACCENT
                } else {
                    Color32::GRAY
                },
            ),
        );
    }
    ui.horizontal(|ui| {
        let index = selected.min(stops.len() - 1);
        ui.weak(format!("at {}", stops[index].0));
        if let Some(color) = widgets::color(ui, &list.items()[index].items()[1], linear)
            .flatten()
            .filter(|_| touched.is_none())
        {
            edited[index][1] = color;
        }
    });
    Some((edited != entries(list)).then(|| written(&edited)))
}

/// Places run to 1, or with `is_timed` a little past the last. `None` if the list is not one of
/// plain numbers.
pub fn curve(ui: &mut Ui, list: &Value, rule: Rule, is_timed: bool) -> Option<Option<String>> {
    let knots = points(list, number_of)?;
    let (outer, field) = ui.allocate_exact_size(vec2(ui.available_width(), 70.0), Sense::click());
    let (low, high) = knots
        .iter()
        .fold((0.0, 1e-3), |(low, high): (f64, f64), (_, value)| {
            (low.min(*value), high.max(*value))
        });
    let fitted = (
        if is_timed {
            knots[knots.len() - 1].0.max(0.1) * 1.15
        } else {
            1.0
        },
        low * 1.25,
        (high * 1.25).min(rule.max.into()).max(low + 1e-3),
    );
    // The axes stand still while a point is dragged.
    let (end, low, high) = ui
        .data(|data| data.get_temp(field.id))
        .filter(|_| ui.input(|input| input.pointer.any_down()))
        .unwrap_or(fitted);
    ui.data_mut(|data| data.insert_temp(field.id, (end, low, high)));
    let plot = outer.shrink(7.0);
    let spot_of = |(place, value): (f64, f64)| {
        plot.lerp_inside([
            (place / end) as f32,
            1.0 - ((value - low) / (high - low)) as f32,
        ])
    };
    let spots = knots.iter().copied().map(spot_of).collect::<Vec<_>>();
    let painter = ui.painter_at(outer);
    painter.rect_filled(outer, 3.0, ui.visuals().extreme_bg_color);
    painter.hline(
        plot.x_range(),
        spot_of((0.0, 0.0)).y,
        (1.0, Color32::from_gray(60)),
    );
    painter.text(
        plot.right_top(),
        egui::Align2::RIGHT_TOP,
        tidy(high),
        egui::FontId::proportional(9.0),
        Color32::GRAY,
    );
    let mut line = vec![pos2(plot.left(), spots[0].y)];
    for (pair, item) in spots.windows(2).zip(&list.items()[1..]) {
        let easing = easing_to(item);
        line.extend((0..=64).map(|step| step as f32 / 64.0).map(|share| {
            pos2(
                egui::lerp(pair[0].x..=pair[1].x, share),
                egui::lerp(pair[0].y..=pair[1].y, easing.apply(share)),
            )
        }));
    }
    line.push(pos2(plot.right(), spots[spots.len() - 1].y));
    line.dedup();
    painter.line(line, (1.5, ACCENT));
    spots
        .iter()
        .for_each(|spot| _ = painter.circle_filled(*spot, 4.0, Color32::WHITE));
    let place_at = |pointer: Pos2| {
        (f64::from((pointer.x - plot.left()) / plot.width()).clamp(0.0, 1.0) * end * 100.0).round()
            / 100.0
    };
    let value_at = |pointer: Pos2, _| {
        Some(
            tidy(high - f64::from((pointer.y - plot.top()) / plot.height()) * (high - low))
                .clamp(rule.min.into(), rule.max.into())
                .to_string(),
        )
    };
    let mut edited = entries(list);
    handles(ui, &field, &spots, &mut edited, place_at, value_at);
    Some((edited != entries(list)).then(|| written(&edited)))
}
