//! A colour table, and its form on the GPU.

use glam::{UVec2, Vec3, Vec4};

use crate::assets::Picture;

/// Texels in a row of the packed table. `shaders/lib/lut.wgsl` has the same number.
pub const LUT_WIDTH: usize = 4096;

/// A 1D table and a 3D table, applied in that order. Either may have size 0.
#[derive(Default)]
pub struct ColorTable {
    pub curves: TablePart,
    pub cube: TablePart,
    /// The curves' entries, then the cube's with red changing fastest and blue slowest.
    pub entries: Vec<Vec3>,
}

pub struct TablePart {
    /// Entries along each axis.
    pub size: usize,
    /// The inputs that give the first and the last entry.
    pub min: Vec3,
    pub max: Vec3,
}

impl Default for TablePart {
    fn default() -> Self {
        Self {
            size: 0,
            min: Vec3::ZERO,
            max: Vec3::ONE,
        }
    }
}

impl ColorTable {
    pub fn entries_needed(&self) -> usize {
        self.curves.size + self.cube.size.pow(3)
    }

    /// Two texels for each part, `(min, size)` and `max`, and then the entries.
    pub fn pack(self) -> Picture {
        let mut texels = Vec::with_capacity(self.entries.len() + 2 * LUT_WIDTH);
        for part in [self.curves, self.cube] {
            texels.push(part.min.extend(part.size as f32));
            texels.push(part.max.extend(0.0));
        }
        texels.extend(self.entries.into_iter().map(|entry| entry.extend(1.0)));
        let rows = texels.len().div_ceil(LUT_WIDTH);
        texels.resize(rows * LUT_WIDTH, Vec4::ZERO);
        Picture::flat(UVec2::new(LUT_WIDTH as u32, rows as u32), &texels, true)
    }
}

/// Whether a picture is a packed table that has a 1D part.
pub fn has_1d_part(picture: &Picture) -> bool {
    picture.exact
        && bytemuck::pod_read_unaligned::<Vec4>(&picture.levels[0][..size_of::<Vec4>()]).w > 0.0
}
