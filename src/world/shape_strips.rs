//! The quad strips of each node that is drawn from its fields, and not from a picture or a model.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Quat, Vec2, Vec3};

use super::{
    Moment, World,
    quad_strip::{CrossSection, QuadStrip},
    strips::{Knot, left_of, line_knots, trail_knots},
};
use crate::{
    scene::{ArcBand, Cylinder, Line, NodeKind},
    value::Clock,
};

/// In a whole turn of an ellipse, an arc or a cylinder.
const TURN_STEPS: u32 = 96;
/// In a quarter turn at a corner.
const CORNER_STEPS: u32 = 8;
const CYLINDER_ROWS: u32 = 16;
/// A line is made as smooth as if it were this many pixels across.
const LINE_PIXELS: f32 = 1000.0;

#[derive(Clone, Copy, Hash)]
pub struct QuadStripOptions {
    /// Whether only its outline is wanted.
    pub is_flat: bool,
    /// Whether lightning is drawn out of its plane.
    pub has_depth: bool,
}

/// In the node's own space, but a trail's in the world.
pub fn shape_strips(
    world: &World,
    index: usize,
    moment: Moment,
    options: QuadStripOptions,
) -> Vec<QuadStrip> {
    let instance = &world.instances[index];
    let clock = instance.clock_at(moment);
    let of_strips = |strips: Vec<Vec<Knot>>| strips.iter().map(|knots| strip(knots)).collect();
    match &instance.node.kind {
        NodeKind::Rect(rect) => {
            let half_size = rect.size.xy(clock) / 2.0;
            let radius = rect.corner_radius.at(clock).min(half_size.min_element());
            let contour = |grown: f32| rounded_rect(half_size, radius, grown);
            vec![filled_or_stroked(contour, rect.stroke.at(clock))]
        }
        NodeKind::Ellipse(own) => {
            let contour = |grown: f32| ellipse(own.size.xy(clock) / 2.0, grown);
            vec![filled_or_stroked(contour, own.stroke.at(clock))]
        }
        NodeKind::Arc(own, _) => vec![arc(own, clock)],
        NodeKind::Cylinder(tube, _) if options.is_flat => vec![cylinder_profile(tube, clock)],
        NodeKind::Cylinder(tube, _) => (0..CYLINDER_ROWS)
            .map(|row| cylinder_row(tube, clock, row))
            .collect(),
        NodeKind::Line(line, _) => of_strips(line_knots(
            line,
            clock,
            line_scale(line, clock),
            options.has_depth,
        )),
        NodeKind::Trail(trail, _) => of_strips(trail_knots(world, index, trail, moment)),
        _ => Vec::new(),
    }
}

/// From 0 to 1, with both.
fn shares(steps: u32) -> impl Iterator<Item = f32> {
    (0..=steps).map(move |step| step as f32 / steps as f32)
}

fn white(ends: [Vec3; 2], u: f32) -> CrossSection {
    CrossSection {
        ends,
        u,
        color: Vec3::ONE,
    }
}

/// `contour` gives the closed line that lies a distance outside its edge.
fn filled_or_stroked(contour: impl Fn(f32) -> Vec<Vec2>, stroke: f32) -> QuadStrip {
    let outer = contour(stroke / 2.0);
    let inner = if stroke > 0.0 {
        contour(-stroke / 2.0)
    } else {
        vec![Vec2::ZERO; outer.len()]
    };
    let section = |(inner, outer): (Vec2, Vec2)| white([inner.extend(0.0), outer.extend(0.0)], 0.0);
    QuadStrip::new(inner.into_iter().zip(outer).map(section))
}

fn rounded_rect(half_size: Vec2, radius: f32, grown: f32) -> Vec<Vec2> {
    let half_size = (half_size + grown).max(Vec2::ZERO);
    // A sharp corner stays sharp.
    let radius = if radius > 0.0 {
        (radius + grown).max(0.0)
    } else {
        0.0
    };
    let mut points = Vec::new();
    for quarter in 0..4 {
        let outward = |share: f32| Vec2::from_angle((quarter as f32 + share) * FRAC_PI_2);
        let centre = (half_size - radius) * outward(0.5).signum();
        points.extend(shares(CORNER_STEPS).map(|share| centre + outward(share) * radius));
    }
    points.push(points[0]);
    points
}

fn ellipse(half_size: Vec2, grown: f32) -> Vec<Vec2> {
    let grown = grown.max(-half_size.min_element());
    let point = |share: f32| {
        let way = Vec2::from_angle(TAU * share.fract());
        let normal = (way * Vec2::new(half_size.y, half_size.x)).normalize_or_zero();
        way * half_size + normal * grown
    };
    shares(TURN_STEPS).map(point).collect()
}

fn arc(arc: &ArcBand, clock: Clock) -> QuadStrip {
    let [from, to] = arc.sweep.xy(clock).to_array().map(f32::to_radians);
    let radius = arc.radius.at(clock);
    let half_width = arc.width.at(clock) / 2.0;
    let curve = arc.width_curve.at(clock);
    let section = |u: f32| {
        let outward = Vec2::from_angle(from + (to - from) * u).extend(0.0);
        let half = half_width * curve.at(u).map_or(1.0, |factor| factor.x);
        white(
            [(radius - half).max(0.0), radius + half].map(|own| outward * own),
            u,
        )
    };
    QuadStrip::new(shares(TURN_STEPS).map(section))
}

/// Its radius and its height there.
fn cylinder_at(tube: &Cylinder, clock: Clock, v: f32) -> Vec2 {
    let [bottom, top] = tube.radii.xy(clock).to_array();
    let factor = tube
        .radius_curve
        .at(clock)
        .at(v)
        .map_or(1.0, |factor| factor.x);
    Vec2::new(
        (bottom + (top - bottom) * v) * factor,
        tube.height.at(clock) * v,
    )
}

fn cylinder_profile(tube: &Cylinder, clock: Clock) -> QuadStrip {
    let section = |v: f32| {
        let right = cylinder_at(tube, clock, v).extend(0.0);
        white([right.with_x(-right.x), right], 0.0)
    };
    QuadStrip::new(shares(CYLINDER_ROWS).map(section))
}

fn cylinder_row(tube: &Cylinder, clock: Clock, row: u32) -> QuadStrip {
    let v = [row, row + 1].map(|edge| edge as f32 / CYLINDER_ROWS as f32);
    let rims = v.map(|v| cylinder_at(tube, clock, v));
    let section = |u: f32| {
        // It begins at the back.
        let (sine, cosine) = (TAU * u).sin_cos();
        white(
            rims.map(|rim| Vec3::new(-sine * rim.x, rim.y, -cosine * rim.x)),
            u,
        )
    };
    QuadStrip {
        v,
        ..QuadStrip::new(shares(TURN_STEPS / 2).map(section))
    }
}

fn line_scale(line: &Line, clock: Clock) -> f32 {
    let points = || line.points.iter().map(|point| point.xyz(clock));
    let first = points().next().unwrap_or_default();
    LINE_PIXELS
        / points()
            .map(|point| point.distance(first))
            .fold(1e-6, f32::max)
}

/// With round joins and ends, unless its knots have sides.
fn strip(knots: &[Knot]) -> QuadStrip {
    let across = |knot: &Knot, middle: Vec3, side: Vec3| CrossSection {
        ends: [middle - side, middle + side],
        u: knot.u,
        color: knot.color.truncate(),
    };
    if knots.iter().any(|knot| knot.side != Vec3::ZERO) {
        return QuadStrip::new(
            knots
                .iter()
                .map(|knot| across(knot, knot.position, knot.side)),
        );
    }
    let mut knots = knots.to_vec();
    knots.dedup_by_key(|knot| knot.position);
    let ways: Vec<_> = knots
        .array_windows()
        .map(|[start, end]| (end.position - start.position).normalize_or(Vec3::X))
        .collect();
    let mut sections = Vec::new();
    for (index, knot) in knots.iter().enumerate() {
        let cap = |way: Vec3, angle: f32| {
            let (ahead, aside) = angle.sin_cos();
            let middle = knot.position + way * ahead * knot.half_width;
            across(knot, middle, left_of(way) * aside * knot.half_width)
        };
        match (
            index.checked_sub(1).map(|before| ways[before]),
            ways.get(index).copied(),
        ) {
            (None, Some(way)) => sections
                .extend(shares(CORNER_STEPS).map(|share| cap(way, (share - 1.0) * FRAC_PI_2))),
            (Some(way), None) => {
                sections.extend(shares(CORNER_STEPS).map(|share| cap(way, share * FRAC_PI_2)))
            }
            (Some(coming), Some(going)) => {
                let sides = join_sides(left_of(coming), left_of(going));
                sections
                    .extend(sides.map(|side| across(knot, knot.position, side * knot.half_width)));
            }
            (None, None) => {}
        }
    }
    QuadStrip::new(sections)
}

/// The directions of the cross-sections at a join. A gentle one needs only the one between.
fn join_sides(before: Vec3, after: Vec3) -> impl Iterator<Item = Vec3> {
    let angle = before.truncate().angle_to(after.truncate());
    let steps = (angle.abs() / FRAC_PI_2 * CORNER_STEPS as f32) as u32;
    let share = move |step: u32| {
        if steps == 0 {
            0.5
        } else {
            step as f32 / steps as f32
        }
    };
    (0..=steps).map(move |step| Quat::from_rotation_z(angle * share(step)) * before)
}
