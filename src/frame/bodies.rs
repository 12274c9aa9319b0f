//! The bodies of cards, arcs, cylinders and meshes.

use glam::{Affine2, Affine3A, Mat3A, Vec2, Vec3, Vec3A, Vec4, Vec4Swizzles};

use crate::{
    assets::Model,
    scene::{ArcBand, Cylinder, Facing, Mesh},
    value::{Body, Clock, LinearCurve, Quad},
    world::{Instance, Lens, OnCanvas},
};

/// A body without what only its shading needs.
pub struct PlacedBody {
    pub pose: Affine3A,
    pub color: Vec4,
    pub a: Vec4,
    pub b: Vec4,
    /// The box that holds it, in its own space.
    pub min: Vec3,
    pub max: Vec3,
    pub curve: LinearCurve,
}

impl PlacedBody {
    fn new(pose: Affine3A, color: Vec4, min: Vec3, max: Vec3) -> Self {
        Self {
            pose,
            color,
            a: Vec4::ZERO,
            b: Vec4::ZERO,
            min,
            max,
            curve: LinearCurve::default(),
        }
    }

    /// `shading` has the other fields.
    pub fn body(&self, shading: Body) -> Body {
        Body {
            origin: self.pose.translation.into(),
            x_axis: self.pose.x_axis.into(),
            y_axis: self.pose.y_axis.into(),
            z_axis: self.pose.z_axis.into(),
            color: self.color * shading.color,
            a: self.a,
            b: self.b,
            ..shading
        }
    }
}

/// The plane in which a node's quad is laid out, before it becomes a card.
pub struct CardPlane {
    /// From the node's own plane to this one.
    pub placement: OnCanvas,
    world_from_plane: Affine3A,
}

impl CardPlane {
    /// For a node that faces the camera that plane is the canvas, and `on_canvas` its place there.
    pub fn new(instance: &Instance, lens: &Lens, on_canvas: Option<OnCanvas>) -> Option<Self> {
        if instance.node.facing != Facing::Camera {
            let placement = OnCanvas {
                transform: Affine2::IDENTITY,
                depth: 0.0,
            };
            return Some(Self {
                placement,
                world_from_plane: turned_pose(instance, lens),
            });
        }
        let origin = instance.pose.translation;
        let seen = lens.project(origin.into())?;
        let to_world = lens.world_from_pixel();
        let right = to_world.x_axis / seen.shrink;
        let down = to_world.y_axis / seen.shrink;
        let corner = origin - right * seen.pixel.x - down * seen.pixel.y;
        Some(Self {
            placement: on_canvas?,
            world_from_plane: Affine3A::from_cols(right, down, Vec3A::ZERO, corner),
        })
    }

    pub fn card(&self, quad: &Quad) -> PlacedBody {
        let in_plane = Affine3A::from_cols(
            Vec3A::from((quad.axes.xy(), 0.0)),
            Vec3A::from((quad.axes.zw(), 0.0)),
            Vec3A::ZERO,
            Vec3A::from((quad.center, 0.0)),
        );
        let corner = Vec2::ONE.extend(0.0);
        PlacedBody {
            a: quad.a,
            b: quad.b,
            ..PlacedBody::new(
                self.world_from_plane * in_plane,
                quad.color,
                -corner,
                corner,
            )
        }
    }
}

/// The pose of a node that is not always turned to the camera.
pub fn turned_pose(instance: &Instance, lens: &Lens) -> Affine3A {
    let pose = instance.pose;
    if instance.node.facing != Facing::Upright {
        return pose;
    }
    let eye = lens.eye();
    let to_viewer = Vec3A::from(eye.xyz()) - pose.translation * eye.w;
    // Seen from straight above, it has no way to turn.
    let Some(right) = pose.y_axis.cross(to_viewer).try_normalize() else {
        return pose;
    };
    let width = pose.x_axis.length().copysign(pose.matrix3.determinant());
    let outward = right.cross(pose.y_axis).normalize() * pose.z_axis.length();
    Affine3A {
        matrix3: Mat3A::from_cols(right * width, pose.y_axis, outward),
        ..pose
    }
}

/// `None` if it has no area, as for the others.
pub fn arc(arc: &ArcBand, pose: Affine3A, clock: Clock) -> Option<PlacedBody> {
    let radius = arc.radius.at(clock);
    let half_width = arc.width.at(clock) / 2.0;
    let [from, to] = arc.sweep.xy(clock).to_array().map(f32::to_radians);
    let curve = arc.width_curve.at(clock);
    let outer = radius + half_width * curve.peak().unwrap_or(1.0);
    let corner = Vec2::splat(outer).extend(0.0);
    (half_width > 0.0 && from != to).then(|| PlacedBody {
        a: Vec4::new(radius, half_width, from, to),
        curve,
        ..PlacedBody::new(pose, arc.color.at(clock), -corner, corner)
    })
}

pub fn cylinder(tube: &Cylinder, pose: Affine3A, clock: Clock) -> Option<PlacedBody> {
    let radii = tube.radii.xy(clock);
    let height = tube.height.at(clock);
    let curve = tube.radius_curve.at(clock);
    let widest = radii.max_element() * curve.peak().unwrap_or(1.0);
    let min = Vec3::new(-widest, height.min(0.0), -widest);
    let max = Vec3::new(widest, height.max(0.0), widest);
    (widest > 0.0).then(|| PlacedBody {
        a: Vec4::from((radii, height, tube.twist.at(clock) / 360.0)),
        curve,
        ..PlacedBody::new(pose, tube.color.at(clock), min, max)
    })
}

pub fn mesh(mesh: &Mesh, model: &Model, pose: Affine3A, clock: Clock) -> Option<PlacedBody> {
    let size = mesh.size.xyz(clock);
    let scaled = pose * Affine3A::from_scale(size);
    (size != Vec3::ZERO)
        .then(|| PlacedBody::new(scaled, mesh.color.at(clock), model.min, model.max))
}
