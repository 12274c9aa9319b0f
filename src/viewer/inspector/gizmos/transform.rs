//! The handles that move, turn and scale the selected node.

use std::f32::consts::TAU;

use egui::{Color32, Pos2, Rect, Response, Sense, StrokeKind, vec2};
use glam::{Affine3A, Mat2, Quat, Vec2, Vec3};

use super::pen::{Pen, rounded_to_a_point};
use crate::{
    authoring::numbers::{Layout, numbers_ron, rounded},
    viewer::inspector::{
        common::{ACCENT, COMPONENT_COLORS, held_during_drag},
        curves::dragged_to,
    },
    world::Instance,
};

// In points.
const ARM_LENGTH: f32 = 72.0;
/// An arm begins this far out, to leave the middle to its own handle.
const ARM_START: f32 = 16.0;
const RING_RADIUS: f32 = 64.0;
const GRIP: f32 = 14.0;

const AXIS_NAMES: [&str; 3] = ["x", "y", "z"];

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Move,
    Turn,
    Scale,
}

pub struct TransformHandles<'p, 'a, 'c> {
    pub pen: &'p mut Pen<'a, 'c>,
    pub instance: &'p Instance<'p>,
    pub parent_pose: Affine3A,
    /// Where the node is on the screen.
    pub origin: Pos2,
}

fn to_glam(vector: egui::Vec2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

impl TransformHandles<'_, '_, '_> {
    pub fn show(&mut self, tool: Tool) {
        match tool {
            Tool::Move => self.move_handles(),
            Tool::Turn => self.turn_handles(),
            Tool::Scale => self.scale_handles(),
        };
    }

    fn axis_count(&self) -> usize {
        if self.pen.lens.is_perspective { 3 } else { 2 }
    }

    /// The points that the node would move on the screen for this step in its parent's space.
    fn on_screen(&self, step: Vec3) -> egui::Vec2 {
        const PROBE_POINTS: f32 = 8.0;
        let lens = self.pen.lens;
        let place = Vec3::from(self.instance.pose.translation);
        let in_world = self.parent_pose.transform_vector3(step);
        let moved = || {
            let from = lens.project(place)?;
            let share = PROBE_POINTS / (lens.scale * from.shrink * in_world.length());
            let to = lens.project(place + in_world * share)?;
            Some((to.pixel - from.pixel) / share).filter(|moved| moved.is_finite())
        };
        let moved = moved().unwrap_or_default();
        vec2(moved.x, moved.y)
    }

    /// A line that can be taken hold of anywhere. `rest` is where its control lies otherwise.
    fn grip(&self, name: &str, line: &[Pos2], rest: Pos2) -> Response {
        let ui = self.pen.ui;
        let pointer = ui.ctx().pointer_hover_pos().unwrap_or(Pos2::ZERO);
        let near = line.iter().find(|spot| spot.distance(pointer) < GRIP / 2.0);
        let area = Rect::from_center_size(*near.unwrap_or(&rest), egui::Vec2::splat(GRIP));
        let id = ui.scope_id().with(("transform", name));
        let grip = ui.interact(area.intersect(self.pen.rect), id, Sense::drag());
        grip.accessible_name(name)
    }

    /// From the node outward. `None` for an axis that points at the viewer.
    fn arm(
        &self,
        verb: &str,
        axis: usize,
        directions: &[egui::Vec2],
    ) -> Option<(Response, Pos2, Color32)> {
        let longest = directions
            .iter()
            .map(|own| own.length())
            .fold(0.0, f32::max);
        if directions[axis].length() <= 0.15 * longest {
            return None;
        }
        let direction = directions[axis].normalized();
        let at = |distance: f32| self.origin + direction * distance;
        let line = (ARM_START as u32..=ARM_LENGTH as u32).step_by(4);
        let line: Vec<_> = line.map(|distance| at(distance as f32)).collect();
        let grip = self.grip(
            &format!("{verb} {}", AXIS_NAMES[axis]),
            &line,
            at(ARM_LENGTH),
        );
        let color = color_of(&grip, COMPONENT_COLORS[axis]);
        let ends = [at(ARM_START), at(ARM_LENGTH)];
        self.pen
            .painter
            .line_segment(ends, (4.0, Color32::from_black_alpha(120)));
        self.pen.painter.line_segment(ends, (2.0, color));
        Some((grip, at(ARM_LENGTH), color))
    }

    fn middle(&self, verb: &str) -> Response {
        let grip = self.grip(verb, &[], self.origin);
        self.square(self.origin, color_of(&grip, ACCENT));
        grip
    }

    fn square(&self, spot: Pos2, color: Color32) {
        let rect = Rect::from_center_size(spot, egui::Vec2::splat(9.0));
        self.pen
            .painter
            .rect(rect, 1.0, color, (1.0, Color32::BLACK), StrokeKind::Outside);
    }

    /// Where the pointer would have the node be, from where it is.
    fn pull(&self, grip: &Response) -> Option<egui::Vec2> {
        let ui = self.pen.ui;
        let origin_at_press = held_during_drag(ui, grip.id, self.origin);
        let pressed_at = ui.input(|input| input.pointer.press_origin())?;
        Some(origin_at_press + (dragged_to(grip)? - pressed_at) - self.origin)
    }

    fn move_handles(&mut self) -> Option<()> {
        let (field, written) = self.pen.editable("position", Layout::Vector)?;
        let directions = Vec3::AXES.map(|axis| self.on_screen(axis));
        let directions = &directions[..self.axis_count()];
        let mut step = None;
        for (axis, &direction) in directions.iter().enumerate() {
            let Some((grip, tip, color)) = self.arm("move", axis, directions) else {
                continue;
            };
            let along = direction.normalized();
            let head =
                [along * 9.0, along.rot90() * 5.0, along.rot90() * -5.0].map(|corner| tip + corner);
            self.pen.painter.add(egui::Shape::convex_polygon(
                head.into(),
                color,
                egui::Stroke::NONE,
            ));
            if let Some(pull) = self.pull(&grip) {
                step = Some(Vec3::AXES[axis] * pull.dot(direction) / direction.length_sq());
            }
        }
        if let Some(pull) = self.pull(&self.middle("move")) {
            step = step_in_facing_plane(directions, pull);
        }

        let step = step?;
        let points_per_unit = directions
            .iter()
            .map(|own| own.length())
            .fold(0.0, f32::max);
        let count = if step.z == 0.0 { written.len() } else { 3 };
        let mut position = Layout::Vector.widened(written, count);
        for (own, step) in position.iter_mut().zip(step.to_array()) {
            if step != 0.0 {
                *own = rounded_to_a_point(*own + f64::from(step), points_per_unit);
            }
        }
        self.pen.assign(&field, &numbers_ron(&position));
        Some(())
    }

    fn turn_handles(&mut self) -> Option<()> {
        let (field, written) = self.pen.editable("rotation", Layout::Number)?;
        let mut angles = Layout::Number.widened(written.clone(), 3);
        // A node turns about z, then x, then y. So z's ring is carried by the other two.
        let after_y = Quat::from_rotation_y(angles[1].to_radians() as f32);
        let after_x = after_y * Quat::from_rotation_x(angles[0].to_radians() as f32);
        let frames = [after_y, Quat::IDENTITY, after_x];
        let first_axis = if self.pen.lens.is_perspective { 0 } else { 2 };
        let mut has_turned = false;
        for axis in first_axis..3 {
            let in_plane =
                [1, 2].map(|next| self.on_screen(frames[axis] * Vec3::AXES[(axis + next) % 3]));
            if let Some(degrees) = self.ring(axis, in_plane, angles[axis]) {
                angles[axis] = degrees;
                has_turned = true;
            }
        }
        let is_flat = written.len() == 1 && angles[..2] == [0.0; 2];
        let angles = if is_flat { &angles[2..] } else { &angles[..] };
        has_turned.then(|| self.pen.assign(&field, &numbers_ron(angles)))
    }

    /// Returns the angle that the pointer has turned it to. Shift makes steps of 15°.
    fn ring(&self, axis: usize, [u, v]: [egui::Vec2; 2], degrees: f64) -> Option<f64> {
        const PIECES: u32 = 96;
        let ui = self.pen.ui;
        let scale = RING_RADIUS / u.length().max(v.length()).max(1e-9);
        let at = |radians: f32| self.origin + (u * radians.cos() + v * radians.sin()) * scale;
        let line: Vec<_> = (0..=PIECES)
            .map(|piece| at(TAU * piece as f32 / PIECES as f32))
            .collect();
        let knob = at(degrees.to_radians() as f32 + TAU / 8.0);
        let grip = self.grip(&format!("turn {}", AXIS_NAMES[axis]), &line, knob);
        let color = color_of(&grip, COMPONENT_COLORS[axis]);
        self.pen
            .painter
            .line(line.clone(), (4.0, Color32::from_black_alpha(120)));
        self.pen.painter.line(line, (2.0, color));
        self.pen
            .painter
            .circle(knob, 4.5, color, (1.0, Color32::BLACK));

        // The unrounded angle, and where the pointer was. Small turns add up, also past a whole one.
        let pointer = dragged_to(&grip)?;
        let pressed_at = ui.input(|input| input.pointer.press_origin())?;
        let last: Option<(f64, Pos2)> = ui.data(|data| data.get_temp(grip.id));
        let (exact, from) = last
            .filter(|_| !grip.drag_started())
            .unwrap_or((degrees, pressed_at));
        let on_screen = to_glam(from - self.origin).angle_to(to_glam(pointer - self.origin));
        let handedness = to_glam(u).perp_dot(to_glam(v)).signum();
        let exact = exact + f64::from(on_screen.to_degrees() * handedness);
        if !exact.is_finite() {
            return None;
        }
        ui.data_mut(|data| data.insert_temp(grip.id, (exact, pointer)));
        let step = if ui.input(|input| input.modifiers.shift) {
            15.0
        } else {
            1.0
        };
        Some(rounded(exact / step, 0) * step)
    }

    fn scale_handles(&mut self) -> Option<()> {
        /// Points of dragging that double the whole.
        const DOUBLING: f32 = 80.0;
        let ui = self.pen.ui;
        let (field, written) = self.pen.editable("scale", Layout::Size)?;
        let mut scale = held_during_drag(ui, ui.scope_id().with("scale at press"), written);
        let angles = self.instance.node.common.rotation.xyz(self.instance.clock);
        let turn = crate::value::pose(Vec3::ZERO, angles, Vec3::ONE);
        let directions = Vec3::AXES.map(|axis| self.on_screen(turn.transform_vector3(axis)));
        let directions = &directions[..self.axis_count()];
        let pressed_at = ui
            .input(|input| input.pointer.press_origin())
            .unwrap_or(self.origin);
        let scaled = |own: f64, factor: f32| {
            rounded(own * f64::from(factor), if own.abs() < 0.1 { 4 } else { 2 })
        };

        let mut has_scaled = false;
        for (axis, &direction) in directions.iter().enumerate() {
            let Some((grip, tip, color)) = self.arm("scale", axis, directions) else {
                continue;
            };
            self.square(tip, color);
            if let Some(pointer) = dragged_to(&grip) {
                let factor = (pointer - self.origin).dot(direction)
                    / (pressed_at - self.origin).dot(direction);
                scale = Layout::Size.widened(scale, directions.len());
                scale[axis] = scaled(scale[axis], factor);
                has_scaled = true;
            }
        }
        if let Some(pointer) = dragged_to(&self.middle("scale")) {
            let dragged = pointer - pressed_at;
            let factor = ((dragged.x - dragged.y) / DOUBLING).exp2();
            scale = scale.iter().map(|&own| scaled(own, factor)).collect();
            has_scaled = true;
        }
        has_scaled.then(|| self.pen.assign(&field, &numbers_ron(&scale)))
    }
}

fn color_of(grip: &Response, own: Color32) -> Color32 {
    if grip.hovered() || grip.dragged() {
        Color32::WHITE
    } else {
        own
    }
}

/// Along the two axes whose plane is seen best.
fn step_in_facing_plane(directions: &[egui::Vec2], pull: egui::Vec2) -> Option<Vec3> {
    let plane =
        |[a, b]: [usize; 2]| Mat2::from_cols(to_glam(directions[a]), to_glam(directions[b]));
    let area = |axes: &[usize; 2]| plane(*axes).determinant().abs();
    let pairs = [[1, 2], [0, 2], [0, 1]]
        .into_iter()
        .filter(|[_, b]| *b < directions.len());
    let [a, b] = pairs.max_by(|one, other| area(one).total_cmp(&area(other)))?;
    let along = plane([a, b]).inverse() * to_glam(pull);
    along
        .is_finite()
        .then(|| Vec3::AXES[a] * along.x + Vec3::AXES[b] * along.y)
}
