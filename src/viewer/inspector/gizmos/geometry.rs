//! The gizmos of lights, and of the nodes that draw geometry.

use glam::{Affine3A, Vec2, Vec3};

use super::pen::{
    LineStyle::{Dashed, Solid},
    Pen, arc,
};
use crate::{
    scene::{ArcBand, Cylinder, Light, LightKind, Line, Mesh, Trail},
    value::Clock,
};

/// A line with more points than this has no handles on them.
const MOST_POINT_HANDLES: usize = 64;

pub fn light(pen: &mut Pen, light: &Light, clock: Clock) {
    match light.kind {
        LightKind::Directional => pen.arrow(light.direction.xyz(clock)),
        LightKind::Point => {
            let radius = light.radius.at(clock);
            pen.ball(radius, Dashed);
            pen.number("radius", Vec3::X * radius, Vec2::length);
        }
        LightKind::Ambient => {}
    }
}

pub fn arc_band(pen: &mut Pen, band: &ArcBand, clock: Clock) {
    let radius = band.radius.at(clock);
    let half_width = band.width.at(clock) / 2.0;
    let [from, to] = band.sweep.xy(clock).to_array();
    pen.path(arc(radius, from, to), Solid);
    pen.path(arc((radius - half_width).max(0.0), from, to), Dashed);
    pen.path(arc(radius + half_width, from, to), Dashed);

    let at = |degrees: f32, distance: f32| {
        (Vec2::from_angle(degrees.to_radians()) * distance).extend(0.0)
    };
    let middle = from.midpoint(to);
    pen.number("radius", at(middle, radius), Vec2::length);
    pen.number(
        "width",
        at(from.midpoint(middle), radius + half_width),
        |place| 2.0 * (place.length() - radius).max(0.0),
    );
    // One is on each edge, since the two ends of a ring meet.
    let ends = [(from, -half_width), (to, half_width)];
    for (index, (degrees, outward)) in ends.into_iter().enumerate() {
        let handle = at(degrees, (radius + outward).max(radius / 4.0));
        pen.component("sweep", index, handle, |place| {
            degrees + handle.truncate().angle_to(place).to_degrees()
        });
    }
}

pub fn cylinder(pen: &mut Pen, tube: &Cylinder, clock: Clock) {
    const RINGS: u8 = 16;
    let height = tube.height.at(clock);
    let radii = tube.radii.xy(clock);
    let curve = tube.radius_curve.at(clock);
    let side_at = |v: f32| {
        let factor = curve.at(v).map_or(1.0, |factor| factor.x);
        Vec3::new(
            (radii.x + (radii.y - radii.x) * v) * factor,
            height * v,
            0.0,
        )
    };
    for end in [side_at(0.0), side_at(1.0)] {
        let rim = arc(end.x, 0.0, 360.0).map(|point| Vec3::new(point.x, end.y, point.y));
        pen.path(rim, Solid);
    }
    for mirror in [Vec3::ONE, Vec3::new(-1.0, 1.0, 1.0)] {
        let places = (0..=RINGS).map(|ring| f32::from(ring) / f32::from(RINGS));
        pen.path(places.map(|v| side_at(v) * mirror), Dashed);
    }
    pen.number("height", Vec3::Y * height, |place| place.y);
    pen.component("radii", 0, Vec3::X * radii.x, |place| place.x.max(0.0));
    pen.component("radii", 1, Vec3::new(radii.y, height, 0.0), |place| {
        place.x.max(0.0)
    });
}

/// Its box.
pub fn mesh(pen: &mut Pen, mesh: &Mesh, clock: Clock) {
    let Some(loaded) = &mesh.model else { return };
    let size = mesh.size.xyz(clock);
    let (min, max) = (loaded.model.min * size, loaded.model.max * size);
    let own_pose = pen.pose;
    pen.pose *= Affine3A::from_translation(min.midpoint(max));
    pen.cuboid((max - min).abs() / 2.0);
    pen.pose = own_pose;
}

pub fn line(pen: &mut Pen, line: &Line, clock: Clock) {
    pen.path(line.points.iter().map(|point| point.xyz(clock)), Dashed);
    if line.points.len() <= MOST_POINT_HANDLES {
        for (index, point) in line.points.iter().enumerate() {
            pen.point(&format!("points.{index}"), point.xyz(clock));
        }
    }
}

pub fn trail(pen: &mut Pen, trail: &Trail, clock: Clock) {
    if let Some(blade) = &trail.blade {
        let tip = Vec3::Y * blade.at(clock);
        pen.path([Vec3::ZERO, tip], Solid);
        pen.number("blade", tip, |place| place.y);
    }
}
