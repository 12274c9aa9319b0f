//! Convex solids, carved by planes.

use glam::DVec3;

/// Half the side of the square that each facet is cut from; far larger than any solid.
const BLANK_SIZE: f64 = 100.0;
/// Corners nearer than this are one, as happens where more than three planes meet.
const SAME_CORNER: f64 = 1e-9;

/// A plane that cuts away everything in front of it.
#[derive(Clone, Copy)]
pub struct CuttingPlane {
    normal: DVec3,
    distance: f64,
}

impl CuttingPlane {
    pub fn through(point: DVec3, facing: DVec3) -> Self {
        let normal = facing.normalize();
        Self {
            normal,
            distance: normal.dot(point),
        }
    }

    /// A large square in the plane, counter-clockwise seen from the front.
    fn blank(self) -> Vec<DVec3> {
        let center = self.normal * self.distance;
        let right = self.normal.any_orthonormal_vector();
        let up = self.normal.cross(right);
        let directions = [right + up, up - right, -right - up, right - up];
        directions.map(|way| center + way * BLANK_SIZE).into()
    }

    /// The part of a convex polygon that lies behind the plane.
    fn cut(self, polygon: &[DVec3]) -> Vec<DVec3> {
        let mut kept = Vec::new();
        for (index, &from) in polygon.iter().enumerate() {
            let to = polygon[(index + 1) % polygon.len()];
            let from_height = self.normal.dot(from) - self.distance;
            let to_height = self.normal.dot(to) - self.distance;
            if from_height <= SAME_CORNER {
                kept.push(from);
            }
            let lower = from_height.min(to_height);
            let higher = from_height.max(to_height);
            if lower < -SAME_CORNER && higher > SAME_CORNER {
                kept.push(from.lerp(to, from_height / (from_height - to_height)));
            }
        }
        kept
    }
}

/// The facets of the solid behind all the planes, each counter-clockwise seen from outside.
pub fn carve(planes: &[CuttingPlane]) -> Vec<Vec<DVec3>> {
    let mut facets = Vec::new();
    for plane in planes {
        let mut facet = plane.blank();
        for other in planes {
            facet = other.cut(&facet);
        }
        if facet.len() >= 3 {
            facets.push(facet);
        }
    }
    facets
}
