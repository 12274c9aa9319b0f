//! A silhouette as straight edges, in a tree of boxes that finds those near a particle's way.

use glam::{IVec2, Vec2, Vec4};

use super::cover::Cover;

/// In one silhouette. One that is more intricate is traced from fewer texels.
pub const MOST_EDGES: usize = 1 << 14;
/// More alpha than this is inside.
const THRESHOLD: f32 = 0.5;
/// It holds no point, and as an edge it has no length.
const NOTHING: Vec4 = Vec4::splat(1e30);

/// From its start to its end, with the inside to its left.
pub type Edge = [Vec2; 2];

/// A complete binary tree. Node 1 is the root, and node n has the children 2n and 2n + 1. The second
/// half of the nodes are edges, and each other is a box: its low corner, then its high one.
pub struct EdgeTree(pub Vec<Vec4>);

impl EdgeTree {
    pub fn new(mut edges: Vec<Edge>) -> Self {
        edges.retain(|[start, end]| start != end);
        let mut tree = Self(vec![NOTHING; 2 * edges.len().next_power_of_two()]);
        tree.fill(1, &mut edges);
        tree
    }

    fn fill(&mut self, node: usize, edges: &mut [Edge]) {
        let Some(&[start, end]) = edges.first() else {
            return;
        };
        if node >= self.0.len() / 2 {
            self.0[node] = Vec4::from((start, end));
            return;
        }
        let points = || edges.iter().flatten().copied();
        let (min, max) = (
            points().fold(start, Vec2::min),
            points().fold(start, Vec2::max),
        );
        self.0[node] = Vec4::from((min, max));

        let axis = (max - min).max_position();
        let middle_of = |[start, end]: &Edge| start[axis] + end[axis];
        let half = edges.len() / 2;
        edges.select_nth_unstable_by(half, |a, b| middle_of(a).total_cmp(&middle_of(b)));
        let (low, high) = edges.split_at_mut(half);
        self.fill(2 * node, low);
        self.fill(2 * node + 1, high);
    }
}

impl Cover {
    /// By marching squares, from larger texels if need be to give at most `most`.
    pub fn edges(&self, most: usize) -> Vec<Edge> {
        let size = self.texels.size.as_ivec2();
        let mut edges = Vec::new();
        for y in -1..size.y {
            for x in -1..size.x {
                self.trace_square(IVec2::new(x, y), &mut edges);
            }
            if edges.len() > most
                && let Some(coarser) = self.halved()
            {
                return coarser.edges(most);
            }
        }
        edges
    }

    fn alpha_at(&self, texel: IVec2) -> f32 {
        let is_inside = texel.min_element() >= 0 && texel.as_uvec2().cmplt(self.texels.size).all();
        if is_inside {
            self.texels.get(texel.as_uvec2()).w
        } else {
            0.0
        }
    }

    /// Its corners are the centres of four texels.
    fn trace_square(&self, top_left: IVec2, edges: &mut Vec<Edge>) {
        // Counter-clockwise, where y is up.
        let corners = [IVec2::ZERO, IVec2::Y, IVec2::ONE, IVec2::X].map(|offset| top_left + offset);
        let alphas = corners.map(|corner| self.alpha_at(corner));
        let is_inside = |corner: usize| alphas[corner % 4] > THRESHOLD;
        let crossing = |side: usize| {
            let (from, to) = (side % 4, (side + 1) % 4);
            let share = (THRESHOLD - alphas[from]) / (alphas[to] - alphas[from]);
            let place = corners[from].as_vec2().lerp(corners[to].as_vec2(), share);
            self.own_from_texel.transform_point2(place + 0.5)
        };
        // An edge runs from where that way leaves the figure to where it next enters. So texels that
        // touch at a corner are joined, and a slanting line has no gaps.
        for leaving in (0..4).filter(|&side| is_inside(side) && !is_inside(side + 1)) {
            let entering = (leaving + 1..leaving + 4).find(|&side| is_inside(side + 1));
            edges.extend(entering.map(|entering| [crossing(leaving), crossing(entering)]));
        }
    }
}
