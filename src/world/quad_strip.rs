//! A shape as a strip of quads between its cross-sections. That gives both its triangles and its outline.

use glam::{Vec2, Vec3};

use crate::assets::figure::{Edge, PatchCorner};

pub struct CrossSection {
    /// Where v is lowest, and where it is highest.
    pub ends: [Vec3; 2],
    pub u: f32,
    pub color: Vec3,
}

pub struct QuadStrip {
    pub sections: Vec<CrossSection>,
    /// At the two ends of each.
    pub v: [f32; 2],
}

impl QuadStrip {
    pub(super) fn new(sections: impl IntoIterator<Item = CrossSection>) -> Self {
        Self {
            sections: Vec::from_iter(sections),
            v: [0.0, 1.0],
        }
    }

    fn corners(&self, section: &CrossSection) -> [PatchCorner; 2] {
        [0, 1].map(|end| PatchCorner {
            position: section.ends[end],
            uv: Vec2::new(section.u, self.v[end]),
            color: section.color,
        })
    }
}

pub fn quad_strip_triangles(quad_strip: &QuadStrip) -> impl Iterator<Item = [PatchCorner; 3]> {
    quad_strip
        .sections
        .array_windows()
        .flat_map(|[first, second]| {
            let ([a, d], [b, c]) = (quad_strip.corners(first), quad_strip.corners(second));
            [[a, b, c], [a, c, d]]
        })
}

/// As it is seen along z.
pub fn quad_strip_outline(quad_strip: &QuadStrip) -> Vec<Edge> {
    let sections: Vec<_> = quad_strip
        .sections
        .iter()
        .map(|section| section.ends.map(Vec3::truncate))
        .collect();
    let (Some(&first), Some(&last)) = (sections.first(), sections.last()) else {
        return Vec::new();
    };
    let sides = sections
        .array_windows()
        .flat_map(|&[[a, d], [b, c]]| [[a, b], [c, d]]);
    let mut edges: Vec<Edge> = sides.collect();
    // A ring has no ends.
    let gap = first[0].distance(last[0]) + first[1].distance(last[1]);
    if gap > 1e-4 * first[0].distance(first[1]) || sections.len() < 3 {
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
