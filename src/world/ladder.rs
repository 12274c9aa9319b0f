//! A shape as the area between *rungs*, which gives both its triangles and its outline.

use glam::{Vec2, Vec3};

use crate::assets::figure::{Edge, PatchCorner};

pub struct Rung {
    /// Where v is lowest, and where it is highest.
    pub ends: [Vec3; 2],
    pub u: f32,
    pub color: Vec3,
}

pub struct Ladder {
    pub rungs: Vec<Rung>,
    /// At the two ends of each.
    pub v: [f32; 2],
}

impl Ladder {
    pub(super) fn new(rungs: impl IntoIterator<Item = Rung>) -> Self {
        Self {
            rungs: Vec::from_iter(rungs),
            v: [0.0, 1.0],
        }
    }

    fn corners(&self, rung: &Rung) -> [PatchCorner; 2] {
        [0, 1].map(|end| PatchCorner {
            position: rung.ends[end],
            uv: Vec2::new(rung.u, self.v[end]),
            color: rung.color,
        })
    }
}

pub fn ladder_triangles(ladder: &Ladder) -> impl Iterator<Item = [PatchCorner; 3]> {
    ladder.rungs.array_windows().flat_map(|[first, second]| {
        let ([a, d], [b, c]) = (ladder.corners(first), ladder.corners(second));
        [[a, b, c], [a, c, d]]
    })
}

/// As it is seen along z.
pub fn ladder_outline(ladder: &Ladder) -> Vec<Edge> {
    let rungs: Vec<_> = ladder
        .rungs
        .iter()
        .map(|rung| rung.ends.map(Vec3::truncate))
        .collect();
    let (Some(&first), Some(&last)) = (rungs.first(), rungs.last()) else {
        return Vec::new();
    };
    let sides = rungs
        .array_windows()
        .flat_map(|&[[a, d], [b, c]]| [[a, b], [c, d]]);
    let mut edges: Vec<Edge> = sides.collect();
    // A ring has no ends.
    let gap = first[0].distance(last[0]) + first[1].distance(last[1]);
    if gap > 1e-4 * first[0].distance(first[1]) || rungs.len() < 3 {
        edges.extend([[first[1], first[0]], last]);
    }
    let area: f32 = edges
        .iter()
        .map(|[start, end]| (start - first[0]).perp_dot(end - first[0]))
        .sum();
    if area < 0.0 {
        edges.iter_mut().for_each(|edge| edge.reverse());
    }
    edges
}
