//! A path of straight pieces, measured along its length.

use glam::Vec3;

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
