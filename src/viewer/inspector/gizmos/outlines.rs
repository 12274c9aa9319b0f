//! The gizmo of each kind of node.

use glam::{Affine3A, Vec2, Vec3};

use super::{
    geometry,
    pen::{
        LineStyle::{Dashed, Solid},
        Measure, Pen, arc, rounded_rect,
    },
};
use crate::{
    scene::{
        Collider, EmitterShape, Facing, FieldKind, ForceField, NodeKind, PostProcess, RegionShape,
    },
    value::{Anim, Clock},
    world::Instance,
};

// In the node's own units.
/// Keeps the handle of a small radius clear of the position's.
const LEAST_HANDLE_DISTANCE: f32 = 12.0;
/// A shorter cone is drawn this long, and dashed, to show its spread.
const LEAST_CONE_LENGTH: f32 = 40.0;
const FLOOR_HANDLE_OFFSET: f32 = 40.0;

pub fn draw(pen: &mut Pen, instance: &Instance) {
    match &instance.node.kind {
        NodeKind::Emitter(emitter, _) => {
            emitter_shape(pen, &emitter.shape, instance.clock);
            if let Some(own) = &emitter.floor {
                floor(pen, &own.y, instance);
            }
        }
        NodeKind::ForceField(field) => force_field(pen, field, instance.clock),
        NodeKind::Collider(own) => collider(pen, own, instance),
        NodeKind::PostProcess(own) => region(pen, own, instance),
        NodeKind::Light(own) => geometry::light(pen, own, instance.clock),
        NodeKind::Arc(own, _) => geometry::arc_band(pen, own, instance.clock),
        NodeKind::Cylinder(own, _) => geometry::cylinder(pen, own, instance.clock),
        NodeKind::Mesh(own, _) => geometry::mesh(pen, own, instance.clock),
        NodeKind::Line(own, _) => geometry::line(pen, own, instance.clock),
        NodeKind::Trail(own, _) => geometry::trail(pen, own, instance.clock),
        NodeKind::Blob(own, _) => {
            let radius = own.radius.at(instance.clock);
            pen.circle(radius, Dashed);
            pen.number("radius", Vec3::NEG_X * radius, Vec2::length);
        }
        NodeKind::Rect(own) => flat_box(pen, instance, own.size.xy(instance.clock)),
        NodeKind::Ellipse(own) => flat_box(pen, instance, own.size.xy(instance.clock)),
        NodeKind::Sprite(own, _) => {
            if let Some(size) = &own.size {
                flat_box(pen, instance, size.xy(instance.clock));
            }
        }
        _ => {}
    }
}

/// In perspective, one that turns to the camera does not lie in its node's plane.
fn flat_box(pen: &mut Pen, instance: &Instance, size: Vec2) {
    if !pen.lens.is_perspective || instance.node.facing == Facing::Node {
        pen.sized_box("size", size.extend(0.0), Measure::WholeSize);
    }
}

fn emitter_shape(pen: &mut Pen, shape: &EmitterShape, clock: Clock) {
    match (shape, &shape.dimensions()[..]) {
        (EmitterShape::Path(path), _) => {
            let corners = path.corners().0.into_iter();
            pen.path(corners.map(|(_, point)| point.truncate()), Solid);
        }
        (EmitterShape::Cone(_) | EmitterShape::Cone3d(_), &[radius, spread]) => {
            cone(pen, radius, spread, clock)
        }
        (EmitterShape::Circle(_) | EmitterShape::Sphere(_), &[outer, inner]) => {
            let outer_radius = outer.at(clock);
            let inner_radius = inner.at(clock);
            for radius in [outer_radius, inner_radius] {
                if shape.is_solid() {
                    pen.ball(radius, Solid);
                } else {
                    pen.circle(radius, Solid);
                }
            }
            let right = Vec3::X * outer_radius.max(LEAST_HANDLE_DISTANCE);
            pen.number("shape.radius", right, |place| {
                place.length().max(inner_radius)
            });
            let left = Vec3::NEG_X * inner_radius.max(LEAST_HANDLE_DISTANCE);
            pen.number("shape.inner_radius", left, |place| {
                (-place.x).clamp(0.0, outer_radius)
            });
        }
        (EmitterShape::Rect(rect), _) => {
            let size = rect.size.xyz(clock).with_z(0.0);
            pen.sized_box("shape.size", size, Measure::WholeSize);
        }
        (EmitterShape::Box(solid), _) => {
            let size = solid.size.xyz(clock);
            pen.sized_box("shape.size", size, Measure::WholeSize);
        }
        _ => {}
    }
}

fn cone(pen: &mut Pen, radius: &Anim, spread: &Anim, clock: Clock) {
    let length = radius.at(clock);
    let degrees = spread.at(clock);
    let drawn_length = length.max(LEAST_CONE_LENGTH);
    let mut sector = vec![Vec3::ZERO];
    sector.extend(arc(drawn_length, 90.0 - degrees, 90.0 + degrees));
    sector.push(Vec3::ZERO);
    let edge = sector[1];
    pen.path(
        sector,
        if length < LEAST_CONE_LENGTH {
            Dashed
        } else {
            Solid
        },
    );

    let tip = Vec3::Y * length.max(LEAST_HANDLE_DISTANCE);
    pen.number("shape.radius", tip, |place| place.y.max(0.0));
    pen.number("shape.spread", edge, |place| {
        place.x.atan2(place.y).to_degrees().abs()
    });
}

/// A floor lies in its file's space, whatever the emitter's pose.
fn floor(pen: &mut Pen, height: &Anim, instance: &Instance) {
    pen.pose = Affine3A::IDENTITY;
    let below = Vec3::new(instance.pose.translation.x, height.at(instance.clock), 0.0);
    let half_width = Vec3::X * instance.scene.size().x / 2.0;
    pen.path([below - half_width, below + half_width], Dashed);
    pen.number("floor.y", below + Vec3::X * FLOOR_HANDLE_OFFSET, |place| {
        place.y
    });
    pen.pose = instance.pose;
}

fn collider(pen: &mut Pen, collider: &Collider, instance: &Instance) {
    let shape = &collider.shape;
    let size = shape.size_at(instance.clock);
    match &shape.size[..] {
        // The node that it is from shows where it is.
        [] if shape.figure.is_some() => {}
        [] => {
            let half_width = Vec3::X * instance.scene.size().x / 2.0;
            pen.path([-half_width, half_width], Solid);
            pen.arrow(Vec3::Y);
        }
        [_radius] => {
            if shape.name() == "Circle" {
                pen.circle(size.x, Solid);
            } else {
                pen.ball(size.x, Solid);
            }
            let right = Vec3::X * size.x.max(LEAST_HANDLE_DISTANCE);
            pen.number("shape.radius", right, Vec2::length);
        }
        _ => pen.cuboid(size / 2.0),
    }
}

fn force_field(pen: &mut Pen, field: &ForceField, clock: Clock) {
    let radius = field.radius.at(clock);
    let kill_radius = field.kill_radius.at(clock);
    pen.ball(radius, if field.falloff { Dashed } else { Solid });
    pen.ball(kill_radius, Solid);
    if field.kind == FieldKind::Directional {
        pen.arrow(field.direction.xyz(clock));
    }
    let right = Vec3::X * radius.max(2.0 * LEAST_HANDLE_DISTANCE);
    pen.number("radius", right, Vec2::length);
    let left = Vec3::NEG_X * kill_radius.max(LEAST_HANDLE_DISTANCE);
    pen.number("kill_radius", left, |place| (-place.x).max(0.0));
}

fn region(pen: &mut Pen, region: &PostProcess, instance: &Instance) {
    let clock = instance.clock;
    // The falloff is in world units, whatever the node's scale.
    let scale = instance.pose.matrix3.x_axis.length().max(1e-6);
    let margin = region.falloff.at(clock) / scale;
    let edge = match region.shape {
        RegionShape::Global => return,
        RegionShape::Sphere => {
            let radius = region.radius.at(clock);
            pen.ball(radius, Solid);
            pen.ball(radius + margin, Dashed);
            pen.number("radius", Vec3::Y * radius, Vec2::length);
            radius
        }
        RegionShape::Box => {
            let extents = region.extents.xyz(clock);
            pen.path(rounded_rect(extents.truncate(), margin), Dashed);
            pen.sized_box("extents", extents, Measure::HalfSize);
            extents.x
        }
    };
    pen.number("falloff", Vec3::X * (edge + margin), |place| {
        (place.x - edge).max(0.0) * scale
    });
}
