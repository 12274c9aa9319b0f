//! The knots of a `Line`.

use std::f64::consts::TAU;

use glam::{Vec3, Vec4};

use super::{
    knot::Knot,
    lightning::{Branch, bolt},
    path::{MeasuredPath, left_of},
};
use crate::{
    scene::{Line, LineWave, footprint::wave_chord},
    value::{Clock, LinearCurve, spline},
};

/// Its strips, in its own space. `scale` is the pixels for each unit, and `has_depth` says whether
/// lightning may leave the xy plane.
pub fn line_knots(line: &Line, clock: Clock, scale: f32, has_depth: bool) -> Vec<Vec<Knot>> {
    let mut points: Vec<Vec3> = line.points.iter().map(|point| point.xyz(clock)).collect();
    if line.smooth {
        points = spline(&points, scale);
    }
    if points.len() < 2 {
        return Vec::new();
    }
    let mut path = MeasuredPath::new(points);
    if let Some(wave) = &line.wave {
        path = waved(&path, wave, line.smooth, clock, scale);
    }
    let mut branches = Vec::new();
    if let Some(jag) = &line.jag {
        let bolt = bolt(&path, jag, clock, has_depth);
        path = bolt.trunk;
        branches = bolt.branches;
    }

    let span = line.span.xy(clock) * path.length();
    let drawn = DrawnPart {
        from: span.min_element(),
        to: span.max_element(),
        goes_to_the_end: span.max_element() >= path.length(),
        half_width: line.width.at(clock) / 2.0,
        curve: line.width_curve.at(clock),
        color: line.color.at(clock),
    };
    if drawn.from >= drawn.to {
        return Vec::new();
    }
    let mut strips: Vec<_> = branches
        .iter()
        .map(|branch| drawn.branch_knots(branch))
        .collect();
    strips.push(drawn.knots(&path));
    strips
}

/// Points along a sine wave that follows the path, close enough together to look smooth.
fn waved(
    path: &MeasuredPath,
    wave: &LineWave,
    is_smooth: bool,
    clock: Clock,
    scale: f32,
) -> MeasuredPath {
    let amplitude = wave.amplitude.at(clock);
    let wavelength = wave.wavelength.at(clock);
    let phase = f64::from(wave.phase.at(clock)) / 360.0 - wave.speed.cycles(clock).fract();
    let chord = wave_chord(path.length(), wavelength, amplitude.abs() * scale);

    let mut points = Vec::new();
    let sides = path.points.array_windows().zip(&path.distances);
    for (&[start, end], &travelled) in sides {
        let span = start.distance(end);
        let pieces = (span / chord).ceil().max(1.0);
        for piece in 0..=pieces as u32 {
            let share = piece as f32 / pieces;
            let distance = travelled + span * share;
            // A spline's wave has no corners either.
            let direction = if is_smooth {
                path.direction_at(distance, path.length() / path.points.len() as f32)
            } else {
                end - start
            };
            let swing = (TAU * (f64::from(distance / wavelength) + phase)).sin() as f32;
            points.push(start.lerp(end, share) + left_of(direction) * amplitude * swing);
        }
    }
    MeasuredPath::new(points)
}

/// The part of a line that its `span` leaves.
struct DrawnPart {
    /// Distances along it.
    from: f32,
    to: f32,
    goes_to_the_end: bool,
    half_width: f32,
    curve: LinearCurve,
    color: Vec4,
}

impl DrawnPart {
    fn u_at(&self, distance: f32) -> f32 {
        ((distance - self.from) / (self.to - self.from)).min(1.0)
    }

    fn width_at(&self, u: f32) -> f32 {
        self.curve.at(u).map_or(1.0, |factor| factor.x)
    }

    fn knot(&self, position: Vec3, u: f32, width: f32) -> Knot {
        Knot {
            position,
            half_width: self.half_width * width,
            color: self.color,
            u,
            side: Vec3::ZERO,
        }
    }

    /// One at each end, at each corner between, and at each stop of the curve.
    fn knots(&self, path: &MeasuredPath) -> Vec<Knot> {
        let end = |distance: f32, u: f32| self.knot(path.point_at(distance), u, self.width_at(u));
        let mut knots = vec![end(self.from, 0.0)];
        for &(u, factor) in &self.curve.0 {
            let position = path.point_at(self.from + (self.to - self.from) * u);
            knots.push(self.knot(position, u, factor.x));
        }
        for (&position, &distance) in path.points.iter().zip(&path.distances) {
            if self.from < distance && distance < self.to {
                let u = self.u_at(distance);
                knots.push(self.knot(position, u, self.width_at(u)));
            }
        }
        knots.push(end(self.to, 1.0));
        knots.sort_by(|a, b| a.u.total_cmp(&b.u));
        knots
    }

    /// It shows while its fork does, and grows as far as the line has.
    fn branch_knots(&self, branch: &Branch) -> Vec<Knot> {
        let path = &branch.path;
        let mut length = path.length();
        if !self.goes_to_the_end {
            length = length.min(self.to - branch.root_distance);
        }
        if branch.fork_distance < self.from || length <= 0.0 {
            return Vec::new();
        }
        let width = branch.width * self.width_at(self.u_at(branch.fork_distance));
        let corners = path
            .distances
            .iter()
            .copied()
            .filter(|&distance| distance < length);
        let knot = |distance: f32| {
            let u = self.u_at(branch.root_distance + distance);
            self.knot(
                path.point_at(distance),
                u,
                width * (1.0 - distance / length),
            )
        };
        corners.chain([length]).map(knot).collect()
    }
}
