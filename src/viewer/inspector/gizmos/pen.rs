//! Draws lines and handles in a node's own space, and turns a drag into a command.

use egui::{Color32, Painter, Pos2, Rect, Response, Sense, Shape, Stroke, Ui};
use glam::{Affine3A, Mat2, Vec2, Vec3};

use crate::{
    authoring::{
        field::{Field, joined},
        numbers::{Layout, numbers_ron, rounded},
    },
    scene::Node,
    viewer::inspector::{common::ACCENT, context::EditContext},
    world::Lens,
};

/// The colour of what is not selected.
const QUIET: Color32 = Color32::from_rgba_premultiplied(50, 80, 100, 110);
/// In pixels. A dashed line to a farther point would have too many dashes.
const FARTHEST: f32 = 2e4;
/// A box that is deeper than this has no far side.
const ENDLESS_DEPTH: f32 = 1e6;
/// The corners of a box, counter-clockwise from the top right.
const CORNERS: [Vec2; 4] = [
    Vec2::ONE,
    Vec2::new(-1.0, 1.0),
    Vec2::NEG_ONE,
    Vec2::new(1.0, -1.0),
];

pub struct Pen<'a, 'c> {
    pub ui: &'a Ui,
    pub painter: Painter,
    /// Where the picture is.
    pub rect: Rect,
    pub lens: &'a Lens,
    pub pose: Affine3A,
    pub is_selected: bool,
    /// When the selected node's clock begins.
    pub clock_start: f64,
    pub context: &'a mut EditContext<'c>,
}

#[derive(Clone, Copy)]
pub enum LineStyle {
    Solid,
    Dashed,
}

/// What a field says of a box.
#[derive(Clone, Copy)]
pub enum Measure {
    WholeSize,
    HalfSize,
}

/// To whole units, or to about a point on the screen where that is finer.
pub fn rounded_to_a_point(units: f64, points_per_unit: f32) -> f64 {
    rounded(
        units,
        points_per_unit.log10().round().clamp(0.0, 6.0) as i32,
    )
}

/// Points around the origin, between two angles in degrees.
pub fn arc(radius: f32, from: f32, to: f32) -> impl Iterator<Item = Vec3> {
    const PIECES: u16 = 48;
    (0..=PIECES).map(move |step| {
        let degrees = from + (to - from) * f32::from(step) / f32::from(PIECES);
        (Vec2::from_angle(degrees.to_radians()) * radius).extend(0.0)
    })
}

/// A closed rectangle, grown by a rounded margin.
pub fn rounded_rect(half_size: Vec2, margin: f32) -> Vec<Vec3> {
    let mut points = Vec::new();
    for (quarter, side) in CORNERS.into_iter().enumerate() {
        let from = 90.0 * quarter as f32;
        let corner = (half_size * side).extend(0.0);
        points.extend(
            arc(margin, from, from + 90.0)
                .step_by(6)
                .map(|point| corner + point),
        );
    }
    points.push(points[0]);
    points
}

/// Lines.
impl Pen<'_, '_> {
    /// Where a point of the node's own space is on the screen.
    pub fn spot(&self, local: Vec3) -> Option<Pos2> {
        let pixel = self.lens.project(self.pose.transform_point3(local))?.pixel;
        let is_near = pixel.abs().max_element() < FARTHEST;
        is_near.then(|| self.rect.min + egui::vec2(pixel.x, pixel.y))
    }

    pub fn path(&self, points: impl IntoIterator<Item = Vec3>, style: LineStyle) {
        let mut spots: Vec<_> = points
            .into_iter()
            .filter_map(|point| self.spot(point))
            .collect();
        spots.dedup();
        let stroke = if self.is_selected {
            Stroke::new(1.5, ACCENT)
        } else {
            Stroke::new(1.0, QUIET)
        };
        match style {
            LineStyle::Solid => _ = self.painter.add(Shape::line(spots, stroke)),
            LineStyle::Dashed => self
                .painter
                .extend(Shape::dashed_line(&spots, stroke, 5.0, 5.0)),
        }
    }

    pub fn circle(&self, radius: f32, style: LineStyle) {
        self.path(arc(radius, 0.0, 360.0), style);
    }

    /// Only a circle, unless the camera has perspective.
    pub fn ball(&self, radius: f32, style: LineStyle) {
        self.circle(radius, style);
        if self.lens.is_perspective {
            let circle = || arc(radius, 0.0, 360.0);
            self.path(circle().map(|p| Vec3::new(p.x, 0.0, p.y)), style);
            self.path(circle().map(|p| Vec3::new(0.0, p.x, p.y)), style);
        }
    }

    /// From the origin.
    pub fn arrow(&self, direction: Vec3) {
        const LENGTH: f32 = 60.0;
        let tip = direction.normalize_or_zero() * LENGTH;
        let neck = tip * 0.8;
        let barb = tip.truncate().perp().extend(0.0) * 0.12;
        self.path(
            [Vec3::ZERO, tip, neck + barb, tip, neck - barb],
            LineStyle::Solid,
        );
    }

    pub fn cuboid(&self, half_size: Vec3) {
        let has_depth = self.lens.is_perspective && half_size.z < ENDLESS_DEPTH;
        let depth = if has_depth { half_size.z } else { 0.0 };
        let face = rounded_rect(half_size.truncate(), 0.0);
        for z in [-depth, depth] {
            self.path(face.iter().map(|point| point.with_z(z)), LineStyle::Solid);
        }
        for side in CORNERS {
            let corner = half_size.truncate() * side;
            self.path(
                [corner.extend(-depth), corner.extend(depth)],
                LineStyle::Solid,
            );
        }
    }
}

/// Handles.
impl Pen<'_, '_> {
    /// The dot that selects a node.
    pub fn marker(&self, spot: Pos2, node: &Node) -> Response {
        self.painter.circle_stroke(spot, 3.0, (1.5, QUIET));
        let area = Rect::from_center_size(spot, egui::Vec2::splat(10.0));
        let id = self.ui.scope_id().with(node.id);
        let response = self.ui.interact(area, id, Sense::click_and_drag());
        response.on_hover_text(&*node.path)
    }

    /// Where in the node's own plane the handle at `local` is being dragged to.
    fn handle(&self, name: &str, local: Vec3) -> Option<Vec2> {
        let spot = self.spot(local)?;
        let area = Rect::from_center_size(spot, egui::Vec2::splat(14.0));
        let area = area.intersect(self.painter.clip_rect());
        let id = self.ui.scope_id().with(("handle", name));
        let response = self
            .ui
            .interact(area, id, Sense::drag())
            .accessible_name(format!("handle {name}"))
            .on_hover_text(name);
        let is_active = response.hovered() || response.dragged();
        let radius = if is_active { 6.0 } else { 4.5 };
        self.painter
            .circle(spot, radius, ACCENT, (1.0, Color32::BLACK));
        if response.drag_delta() == egui::Vec2::ZERO {
            return None;
        }

        let from_spot = |other: Pos2| Vec2::new(other.x - spot.x, other.y - spot.y);
        let x_axis = from_spot(self.spot(local + Vec3::X)?);
        let y_axis = from_spot(self.spot(local + Vec3::Y)?);
        let pointer = from_spot(response.interact_pointer_pos()?);
        let place = local.truncate() + Mat2::from_cols(x_axis, y_axis).inverse() * pointer;
        place.is_finite().then_some(place)
    }

    /// One of the selected node's fields, with its numbers at the playhead. `None` for one that a
    /// handle would flatten, such as a `Sine`.
    pub fn editable(&self, name: &str, layout: Layout) -> Option<(Field, Vec<f64>)> {
        let node = Some(&self.context.selection.node).filter(|_| self.is_selected)?;
        let field = Field::at(self.context.scene, &joined(node, name))?;
        let value = field.value_at(self.context.time_since(self.clock_start), layout);
        let numbers = layout.read(&value)?;
        Some((field, numbers))
    }

    pub fn assign(&mut self, field: &Field, ron: &str) {
        self.context.assign(field, self.clock_start, ron);
    }

    /// For a length in the node's own space.
    fn rounded(&self, length: f32) -> f64 {
        let scale = self.pose.matrix3.x_axis.length();
        rounded_to_a_point(length.into(), self.lens.focus_scale * scale)
    }

    /// A handle at `local` that sets a number.
    pub fn number(&mut self, name: &str, local: Vec3, value_at: impl Fn(Vec2) -> f32) {
        if let Some((field, _)) = self.editable(name, Layout::Number)
            && let Some(place) = self.handle(name, local)
        {
            self.assign(&field, &numbers_ron(&[self.rounded(value_at(place))]));
        }
    }

    /// The same for one of a pair.
    pub fn component(
        &mut self,
        name: &str,
        index: usize,
        local: Vec3,
        value_at: impl Fn(Vec2) -> f32,
    ) {
        if let Some((field, numbers)) = self.editable(name, Layout::Size)
            && let Some(place) = self.handle(&joined(name, index), local)
        {
            let mut numbers = Layout::Size.widened(numbers, 2);
            numbers[index] = self.rounded(value_at(place));
            self.assign(&field, &numbers_ron(&numbers));
        }
    }

    /// The same for the x and the y of a vector or a size.
    fn pair(&mut self, name: &str, local: Vec3, value_at: impl Fn(Vec2) -> Vec2) {
        if let Some((field, numbers)) = self.editable(name, Layout::Size)
            && let Some(place) = self.handle(name, local)
        {
            let [x, y] = value_at(place).to_array().map(|own| self.rounded(own));
            let z = numbers.get(2).copied();
            self.assign(
                &field,
                &numbers_ron(&Vec::from_iter([x, y].into_iter().chain(z))),
            );
        }
    }

    /// A handle that moves a point in the node's plane.
    pub fn point(&mut self, name: &str, local: Vec3) {
        self.pair(name, local, |place| place);
    }

    /// A box, with a handle on its corner.
    pub fn sized_box(&mut self, name: &str, size: Vec3, measure: Measure) {
        let per_half = match measure {
            Measure::WholeSize => 2.0,
            Measure::HalfSize => 1.0,
        };
        let half_size = size / per_half;
        self.cuboid(half_size);
        self.pair(name, half_size.with_z(0.0), |place| place.abs() * per_half);
    }
}
