//! Patches from triangles. A patch has one colour and one place in a sweep, so large ones are cut up.

use glam::{Vec2, Vec3};

use super::patches::Patch;
use crate::{
    assets::{Model, Picture, model::bounding_box, texels::Texels},
    value::color,
};

/// Cutting makes about this many patches at most.
const MOST_CUT_PATCHES: usize = 1 << 17;
/// A texture is read at a level of at most this many texels a side.
const MOST_TEXELS_ACROSS: u32 = 256;

#[derive(Clone, Copy)]
pub struct PatchCorner {
    pub position: Vec3,
    /// `v` runs upward.
    pub uv: Vec2,
    pub color: Vec3,
}

impl PatchCorner {
    fn towards(self, other: Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, share),
            uv: self.uv.lerp(other.uv, share),
            color: self.color.lerp(other.color, share),
        }
    }
}

pub fn model_triangles(model: &Model, is_linear: bool) -> Vec<[PatchCorner; 3]> {
    let in_blending_space = |light: Vec3| {
        if is_linear {
            light
        } else {
            color::encode(light)
        }
    };
    let corners = model.triangles().map(|triangle| {
        triangle.map(|vertex| PatchCorner {
            position: vertex.position,
            uv: vertex.uv,
            color: in_blending_space(vertex.color.truncate()),
        })
    });
    corners.collect()
}

pub struct TriangleCutter {
    texture: Option<Texels>,
    longest_side: f32,
    patches: Vec<Patch>,
}

impl TriangleCutter {
    /// No patch is longer than the whole figure over `fineness`. With 1, none is cut.
    pub fn patches(
        triangles: &[[PatchCorner; 3]],
        texture: Option<&Picture>,
        fineness: f32,
    ) -> Vec<Patch> {
        let (min, max) = bounding_box(triangles.iter().flatten().map(|corner| corner.position));
        let small_level = |picture: &Picture| {
            let halvings = picture
                .size
                .max_element()
                .div_ceil(MOST_TEXELS_ACROSS)
                .next_power_of_two()
                .ilog2();
            picture.cell_texels(0, (halvings as usize).min(picture.levels.len() - 1))
        };
        let mut cutter = Self {
            texture: texture.map(small_level),
            longest_side: min.distance(max) / fineness,
            patches: Vec::new(),
        };
        // Each has a share of the most by its area.
        let area = |[a, b, c]: &[PatchCorner; 3]| {
            (b.position - a.position)
                .cross(c.position - a.position)
                .length()
        };
        let whole: f32 = triangles.iter().map(area).sum();
        for triangle in triangles {
            let most_patches = MOST_CUT_PATCHES as f32 * area(triangle) / whole;
            cutter.add(*triangle, most_patches.max(1.0).log2() as u32);
        }
        cutter.patches
    }

    /// Halves its longest side, at most so many times.
    fn add(&mut self, mut triangle: [PatchCorner; 3], halvings: u32) {
        let side = |first: usize| {
            triangle[first]
                .position
                .distance(triangle[(first + 1) % 3].position)
        };
        let longest = (0..3)
            .max_by(|&a, &b| side(a).total_cmp(&side(b)))
            .unwrap_or(0);
        if halvings == 0 || side(longest) <= self.longest_side {
            return self.add_whole(triangle);
        }
        triangle.rotate_left(longest);
        let [a, b, c] = triangle;
        let middle = a.towards(b, 0.5);
        self.add([a, middle, c], halvings - 1);
        self.add([middle, b, c], halvings - 1);
    }

    fn add_whole(&mut self, [a, b, c]: [PatchCorner; 3]) {
        let centre = a.towards(b, 0.5).towards(c, 1.0 / 3.0);
        let mut color = centre.color;
        if let Some(texture) = &self.texture {
            let texel = texture.blended_at(Vec2::new(centre.uv.x, -centre.uv.y).fract_gl());
            color *= texel.truncate() / texel.w.max(1e-6);
        }
        self.patches.push(Patch {
            corner: a.position,
            first_side: b.position - a.position,
            second_side: c.position - a.position,
            is_triangle: 1.0,
            alpha: 1.0,
            color,
            takes_color: 1.0,
            ..Patch::default()
        });
    }
}
