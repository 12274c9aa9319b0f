//! A figure as small pieces, of which a birth picks one by its weight.

use std::sync::Arc;

use glam::{UVec2, Vec3, Vec4};

use super::cover::Cover;
use crate::{
    assets::Picture,
    value::{List, hash, wgsl_struct},
};

/// In texels, each of which holds a `vec4`.
pub const PATCH_TABLE_WIDTH: u32 = 4096;
/// Fainter texels are as good as clear, and a soft picture has many.
const LEAST_ALPHA: f32 = 1.0 / 512.0;

wgsl_struct! {
    /// A parallelogram, or the half of one that has its `corner`.
    pub struct Patch {
        pub corner: Vec3,
        /// The share of all the weight that the patches before it have.
        pub share: f32,
        pub first_side: Vec3,
        /// 1 or 0, as `takes_color` is.
        pub is_triangle: f32,
        pub second_side: Vec3,
        /// Multiplies its weight.
        pub alpha: f32,
        /// Straight.
        pub color: Vec3,
        /// Whether the node's own colour multiplies that.
        pub takes_color: f32,
    }
}

impl Cover {
    /// One for each texel that shows, or for larger ones if that gives more than `most`.
    pub fn patches(&self, most: usize) -> Vec<Patch> {
        let shown = || {
            (0..)
                .zip(&self.texels.values)
                .filter(|(_, texel)| texel.w > LEAST_ALPHA)
        };
        if shown().count() > most
            && let Some(coarser) = self.halved()
        {
            return coarser.patches(most);
        }
        let width = self.texels.size.x;
        let patch = |(index, texel): (u32, &Vec4)| {
            let place = UVec2::new(index % width, index / width).as_vec2();
            Patch {
                corner: self.own_from_texel.transform_point2(place).extend(0.0),
                first_side: self.own_from_texel.x_axis.extend(0.0),
                second_side: self.own_from_texel.y_axis.extend(0.0),
                alpha: texel.w,
                color: texel.truncate() / texel.w,
                takes_color: self.takes_color.into(),
                ..Patch::default()
            }
        };
        shown().map(patch).collect()
    }
}

/// How patches are weighed and put in order.
#[derive(Clone, Copy)]
pub struct PatchOrder {
    /// The proportions that the figure is drawn with.
    pub stretch: Vec3,
    /// The degrees of the direction in which they follow each other.
    pub sweep: Option<f32>,
}

impl PatchOrder {
    pub fn key(&self) -> u64 {
        hash::key((
            self.stretch.to_array().map(f32::to_bits),
            self.sweep.map(f32::to_bits),
        ))
    }

    /// Gives each its `share`. Those with no weight are dropped.
    pub fn arrange(&self, mut patches: Vec<Patch>) -> Vec<Patch> {
        patches.retain(|patch| self.weight(patch) > 0.0);
        if let Some(degrees) = self.sweep {
            let direction = glam::Vec2::from_angle(degrees.to_radians()).extend(0.0) * self.stretch;
            // By a random point of each, or evenly timed births would form a lattice.
            for (index, patch) in (0..).zip(&mut patches) {
                let [a, b] = [0, 1].map(|side| hash::unit(hash::mix(index, side)));
                let within = patch.first_side * a + patch.second_side * b;
                let point = patch.corner + within / (1.0 + patch.is_triangle);
                patch.share = point.dot(direction);
            }
            patches.sort_by(|a, b| a.share.total_cmp(&b.share));
        }
        let whole: f64 = patches.iter().map(|patch| self.weight(patch)).sum();
        let mut before = 0.0;
        for patch in &mut patches {
            patch.share = (before / whole) as f32;
            before += self.weight(patch);
        }
        patches
    }

    fn weight(&self, patch: &Patch) -> f64 {
        let [first, second] =
            [patch.first_side, patch.second_side].map(|side| (side * self.stretch).as_dvec3());
        first.cross(second).length() * f64::from(patch.alpha / (1.0 + patch.is_triangle))
    }
}

/// The patches of a figure that never changes but for its cell. They are too many to upload in
/// each frame, so they lie in a picture.
pub struct PatchTable {
    pub picture: Arc<Picture>,
    /// Their `first` counts `vec4`s.
    pub cells: Vec<List>,
}

impl PatchTable {
    pub fn new(cells: impl Iterator<Item = Vec<Patch>>, order: PatchOrder) -> Self {
        let mut texels: Vec<Vec4> = Vec::new();
        let mut lists = Vec::new();
        for patches in cells.map(|patches| order.arrange(patches)) {
            lists.push(List {
                first: texels.len() as u32,
                count: patches.len() as u32,
            });
            let (words, _) = bytemuck::cast_slice::<_, f32>(&patches).as_chunks();
            texels.extend(words.iter().copied().map(Vec4::from_array));
        }
        let rows = (texels.len() as u32).div_ceil(PATCH_TABLE_WIDTH).max(1);
        let size = UVec2::new(PATCH_TABLE_WIDTH, rows);
        texels.resize(size.element_product() as usize, Vec4::ZERO);
        Self {
            picture: Arc::new(Picture::flat(size, &texels, true)),
            cells: lists,
        }
    }
}
