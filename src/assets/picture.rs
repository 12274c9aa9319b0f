//! Pictures as the GPU takes them: premultiplied, in the blending space, with smaller copies.

use glam::{UVec2, Vec4};
use half::f16;
use rayon::prelude::*;

use super::{
    host_texture::{HostTexels, HostTexture, TexelUse},
    texels::Texels,
};
use crate::value::hash;

pub(super) const HALF_TEXEL_BYTES: usize = 8;

#[derive(Debug)]
pub struct Picture {
    /// Identifies the contents.
    pub key: u64,
    pub size: UVec2,
    pub cells: UVec2,
    /// Rows of texels, each level half the size of the one before. A sheet's cells are halved one
    /// by one and packed from the top left, so that no cell takes colour from another.
    pub levels: Vec<Vec<u8>>,
    /// 32-bit floats rather than 16-bit ones: a table, which is never filtered.
    pub exact: bool,
    /// Whether some cell is opaque along most of its border. Such a picture is taken to be a tile,
    /// or a sheet of tiles.
    pub has_tiles: bool,
    /// For one whose `levels` are empty, because each frame's passes make them.
    pub host: Option<HostTexels>,
}

/// The sizes at one level.
#[derive(Clone, Copy)]
pub struct MipLevel {
    pub size: UVec2,
    pub cell: UVec2,
}

impl MipLevel {
    /// From the largest.
    pub fn all(size: UVec2, cells: UVec2) -> Vec<Self> {
        let halved = |level: &Self| {
            // A sheet's level must have room for one texel a cell.
            let side = if cells == UVec2::ONE {
                level.cell.max_element()
            } else {
                level.cell.min_element()
            };
            (side > 1).then(|| Self {
                size: (level.size / 2).max(UVec2::ONE),
                cell: (level.cell / 2).max(UVec2::ONE),
            })
        };
        let cell = size / cells;
        std::iter::successors(Some(Self { size, cell }), halved).collect()
    }
}

impl Picture {
    /// A picture from texels that are ready, with every smaller level.
    pub fn with_levels(key: u64, size: UVec2, cells: UVec2, mut texels: Vec<Vec4>) -> Self {
        let has_tiles = has_tiles(&texels, size, cells);
        let mut levels = vec![to_halves(&texels)];
        for &[finer, coarser] in MipLevel::all(size, cells).array_windows() {
            let MipLevel {
                size: level_size,
                cell,
            } = finer;
            let MipLevel {
                size: next_size,
                cell: next_cell,
            } = coarser;
            texels = (0..next_size.element_product())
                .into_par_iter()
                .map(|index| {
                    let texel = UVec2::new(index % next_size.x, index / next_size.x)
                        .min(next_cell * cells - 1);
                    let origin = texel / next_cell * cell;
                    let within = texel % next_cell;
                    let mut sum = Vec4::ZERO;
                    for (y, share_y) in footprint(within.y, cell.y, next_cell.y) {
                        for (x, share_x) in footprint(within.x, cell.x, next_cell.x) {
                            sum += texels[((origin.y + y) * level_size.x + origin.x + x) as usize]
                                * (share_x * share_y);
                        }
                    }
                    sum
                })
                .collect();
            levels.push(to_halves(&texels));
        }
        Self {
            key,
            size,
            cells,
            levels,
            exact: false,
            has_tiles,
            host: None,
        }
    }

    pub fn of_host(key: u64, source: &HostTexture, cells: UVec2, usage: TexelUse) -> Self {
        Self {
            key,
            size: source.size,
            cells,
            levels: vec![Vec::new(); MipLevel::all(source.size, cells).len()],
            exact: false,
            has_tiles: false,
            host: Some(HostTexels {
                source: source.clone(),
                view: source.view(),
                usage,
            }),
        }
    }

    /// Whether its texels may differ from one frame to the next, under the same key.
    pub fn changes(&self) -> bool {
        self.host.as_ref().is_some_and(|host| !host.source.is_fixed)
    }

    /// A picture with no smaller levels.
    pub fn flat(size: UVec2, texels: &[Vec4], exact: bool) -> Self {
        let bytes = if exact {
            bytemuck::cast_slice(texels).to_vec()
        } else {
            to_halves(texels)
        };
        Self {
            key: hash::key((size, &bytes)),
            size,
            cells: UVec2::ONE,
            levels: vec![bytes],
            exact,
            has_tiles: false,
            host: None,
        }
    }

    /// A table of one row, which must not be empty.
    pub fn row(texels: &[Vec4]) -> Self {
        Self::flat(UVec2::new(texels.len() as u32, 1), texels, true)
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        if self.exact {
            wgpu::TextureFormat::Rgba32Float
        } else {
            wgpu::TextureFormat::Rgba16Float
        }
    }

    pub fn bytes(&self) -> u64 {
        if self.host.is_some() {
            return self.size.as_u64vec2().element_product() * HALF_TEXEL_BYTES as u64 * 4 / 3;
        }
        self.levels.iter().map(|level| level.len() as u64).sum()
    }

    pub fn cell_size(&self) -> UVec2 {
        self.size / self.cells
    }

    /// One cell at one level, for a picture that is not `exact` and not a host's.
    pub(super) fn cell_texels(&self, cell: u32, level: usize) -> Texels {
        let halved = |size: UVec2| (size >> level as u32).max(UVec2::ONE);
        let size = halved(self.cell_size());
        let corner = UVec2::new(cell % self.cells.x, cell / self.cells.x) * size;
        let width = halved(self.size).x;
        let (all, _) = self.levels[level].as_chunks::<HALF_TEXEL_BYTES>();
        let row = |y: u32| &all[((corner.y + y) * width + corner.x) as usize..][..size.x as usize];
        Texels {
            size,
            values: (0..size.y).flat_map(row).map(from_halves).collect(),
        }
    }
}

fn has_tiles(texels: &[Vec4], size: UVec2, cells: UVec2) -> bool {
    let cell_size = size / cells;
    let is_tile = |cell: u32| {
        let first = UVec2::new(cell % cells.x, cell / cells.x) * cell_size;
        let last = first + cell_size - 1;
        let rows = (first.x..=last.x).flat_map(|x| [(x, first.y), (x, last.y)]);
        let columns = (first.y..=last.y).flat_map(|y| [(first.x, y), (last.x, y)]);
        let is_opaque = |&(x, y): &(u32, u32)| texels[(y * size.x + x) as usize].w > 0.99;
        let half_the_border = cell_size.element_sum() as usize;
        rows.chain(columns).filter(is_opaque).count() > half_the_border
    };
    cell_size.min_element() > 0 && (0..cells.element_product()).any(is_tile)
}

/// The texels of a row of `from` that texel `index` of a row of `to` covers, with their shares.
fn footprint(index: u32, from: u32, to: u32) -> impl Iterator<Item = (u32, f32)> {
    let start = index * from;
    let end = (index + 1) * from;
    (start / to..end.div_ceil(to)).map(move |texel| {
        (
            texel,
            (end.min((texel + 1) * to) - start.max(texel * to)) as f32 / from as f32,
        )
    })
}

pub(super) fn from_halves(bytes: &[u8; HALF_TEXEL_BYTES]) -> Vec4 {
    let halves: [f16; 4] = bytemuck::cast(*bytes);
    halves.map(f16::to_f32).into()
}

/// The bytes of texels in half floats.
pub(super) fn to_halves(texels: &[Vec4]) -> Vec<u8> {
    use half::vec::HalfFloatVecExt;
    bytemuck::cast_slice(&Vec::<f16>::from_f32_slice(bytemuck::cast_slice(texels))).to_vec()
}
