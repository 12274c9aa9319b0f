//! Draws lines and handles in a node's own space, and turns a drag into a command.

use std::fmt::Display;

use egui::{Color32, Painter, Pos2, Rect, Response, Sense, Shape, Stroke, Ui};
use glam::{Affine3A, Mat2, Vec2, Vec3};

use crate::{
    control::Command,
    scene::Node,
    value::{Anim, Components},
    viewer::inspector::common::{ACCENT, set},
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

pub struct Pen<'a> {
    pub ui: &'a Ui,
    pub painter: Painter,
    /// Where the picture is.
    pub rect: Rect,
    pub lens: &'a Lens,
    pub pose: Affine3A,
    /// The node's path, if it is the selected one.
    pub selected: Option<&'a str>,
    pub commands: &'a mut Vec<Command>,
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

pub fn is_fixed(value: &Anim) -> bool {
    matches!(value, Anim::Fixed(_))
}

/// Rounds, and never to −0.
pub fn whole(value: f32) -> f32 {
    value.round() + 0.0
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
impl Pen<'_> {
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
        let stroke = match self.selected {
            Some(_) => Stroke::new(1.5, ACCENT),
            None => Stroke::new(1.0, QUIET),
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
impl Pen<'_> {
    /// The dot that selects a node.
    pub fn marker(&self, spot: Pos2, node: &Node) -> Response {
        self.painter.circle_stroke(spot, 3.0, (1.5, QUIET));
        let area = Rect::from_center_size(spot, egui::Vec2::splat(10.0));
        let id = self.ui.scope_id().with(node.id);
        let response = self.ui.interact(area, id, Sense::click_and_drag());
        response.on_hover_text(&*node.path)
    }

    /// Where in the node's own plane the handle at `local` is being dragged to.
    pub fn handle(&self, name: &str, local: Vec3) -> Option<Vec2> {
        self.selected?;
        let spot = self.spot(local)?;
        let area = Rect::from_center_size(spot, egui::Vec2::splat(14.0));
        let area = area.intersect(self.painter.clip_rect());
        let id = self.ui.scope_id().with(("handle", name));
        let response = self
            .ui
            .interact(area, id, Sense::drag())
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

    pub fn set(&mut self, field: &str, ron: impl Display) {
        if let Some(path) = self.selected {
            self.commands.push(set(&format!("{path}.{field}"), ron));
        }
    }

    /// A handle at `local` that sets a number, unless that is animated.
    pub fn number(
        &mut self,
        field: &str,
        value: &Anim,
        local: Vec3,
        value_at: impl Fn(Vec2) -> f32,
    ) {
        if is_fixed(value)
            && let Some(place) = self.handle(field, local)
        {
            self.set(field, whole(value_at(place)));
        }
    }

    /// The same for a point of the node's plane.
    pub fn point(&mut self, field: &str, value: &Components, local: Vec3) {
        if value.is_fixed()
            && let Some(place) = self.handle(field, local)
        {
            self.set_position(field, place.extend(local.z));
        }
    }

    pub fn set_position(&mut self, field: &str, position: Vec3) {
        let [x, y, z] = position.to_array().map(whole);
        if z == 0.0 {
            self.set(field, format!("({x}, {y})"));
        } else {
            self.set(field, format!("({x}, {y}, {z})"));
        }
    }

    /// A box, with a handle on its corner unless its size is animated.
    pub fn sized_box(&mut self, field: &str, value: &Components, size: Vec3, measure: Measure) {
        let per_half = match measure {
            Measure::WholeSize => 2.0,
            Measure::HalfSize => 1.0,
        };
        let half_size = size / per_half;
        self.cuboid(half_size);
        if !value.varies()
            && let Some(place) = self.handle(field, half_size.with_z(0.0))
        {
            let [x, y] = (place.abs() * per_half).round().to_array();
            if half_size.z > 0.0 && half_size.z < ENDLESS_DEPTH {
                self.set(field, format!("({x}, {y}, {})", size.z));
            } else {
                self.set(field, format!("({x}, {y})"));
            }
        }
    }
}
