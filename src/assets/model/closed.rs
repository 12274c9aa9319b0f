//! Whether a model is a solid, whose inside can never be seen from outside.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

/// A larger model is not worth the time, since it will hardly be a particle.
const MOST_TRIANGLES: usize = 1 << 14;
/// Corners are one if they round to the same of so many places along the radius.
const PLACES: f32 = 1e5;

/// Every edge must be gone along as often one way as the other, and the triangles must face outward.
pub fn is_closed(triangles: impl ExactSizeIterator<Item = [Vec3; 3]>, radius: f32) -> bool {
    if triangles.len() > MOST_TRIANGLES {
        return false;
    }
    let place = |point: Vec3| (point / radius * PLACES).round().as_ivec3();
    let mut balances = FxHashMap::<[IVec3; 2], i32>::default();
    let mut volume = 0.0;
    for [a, b, c] in triangles {
        volume += a.dot(b.cross(c));
        for [from, to] in [[a, b], [b, c], [c, a]].map(|edge| edge.map(place)) {
            *balances.entry([from, to]).or_default() += 1;
            *balances.entry([to, from]).or_default() -= 1;
        }
    }
    volume > 0.0 && balances.values().all(|&balance| balance == 0)
}
