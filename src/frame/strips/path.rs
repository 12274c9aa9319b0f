//! A path of straight pieces, measured along its length.

use glam::Vec3;

use crate::scene::footprint::spline_pieces;

/// It has at least one point.
pub struct MeasuredPath {
    pub points: Vec<Vec3>,
    /// From the first point to each.
    pub distances: Vec<f32>,
}

impl MeasuredPath {
    pub fn new(points: Vec<Vec3>) -> Self {
        let mut distances = Vec::with_capacity(points.len());
        let mut travelled = 0.0;
        distances.push(travelled);
        for [start, end] in points.array_windows() {
            travelled += start.distance(*end);
            distances.push(travelled);
        }
        Self { points, distances }
    }

    pub fn length(&self) -> f32 {
        self.distances[self.distances.len() - 1]
    }

    /// It holds both ends.
    pub fn point_at(&self, distance: f32) -> Vec3 {
        let next = self.distances.partition_point(|&own| own <= distance);
        let last = next.saturating_sub(1);
        match self.points.get(next) {
            Some(&end) if next > 0 => {
                let span = self.distances[next] - self.distances[last];
                self.points[last].lerp(end, (distance - self.distances[last]) / span)
            }
            _ => self.points[last],
        }
    }

    /// Its mean direction within `reach` of a place.
    pub fn direction_at(&self, distance: f32, reach: f32) -> Vec3 {
        let way = self.point_at(distance + reach) - self.point_at(distance - reach);
        way.normalize_or(Vec3::X)
    }
}

/// To the left of a direction, in the xy plane.
pub fn left_of(direction: Vec3) -> Vec3 {
    Vec3::Z.cross(direction).normalize_or(Vec3::X)
}

/// Points on a centripetal Catmull–Rom spline, which has no cusp and no loop between two points.
/// `scale` is the pixels for each unit.
pub fn spline(through: &[Vec3], scale: f32) -> Vec<Vec3> {
    let mut points = through.to_vec();
    points.dedup();
    let count = points.len();
    if count < 3 {
        return points;
    }
    // A point before the first and one after the last say how it sets out and arrives.
    let (before, after) = if points[0] == points[count - 1] {
        (points[count - 2], points[1])
    } else {
        (
            2.0 * points[0] - points[1],
            2.0 * points[count - 1] - points[count - 2],
        )
    };
    points.insert(0, before);
    points.push(after);

    let mut curve = vec![points[1]];
    for &[before, start, end, after] in points.array_windows() {
        let span = start.distance(end).sqrt();
        let leaving = velocity(before, start, end) * span;
        let arriving = velocity(start, end, after) * span;
        let pieces = spline_pieces(start.distance(end) * scale);
        for piece in 1..=pieces {
            let t = piece as f32 / pieces as f32;
            let eased = t * t * (3.0 - 2.0 * t);
            let bend = (leaving * (1.0 - t) - arriving * t) * t * (1.0 - t);
            curve.push(start * (1.0 - eased) + end * eased + bend);
        }
    }
    curve
}

/// Through the middle of three points, where the time between two is the root of their distance.
fn velocity(before: Vec3, middle: Vec3, after: Vec3) -> Vec3 {
    let time_in = before.distance(middle).sqrt();
    let time_out = middle.distance(after).sqrt();
    let coming = (middle - before) / time_in;
    let going = (after - middle) / time_out;
    (coming * time_out + going * time_in) / (time_in + time_out)
}
