//! Moves an atlas's frames into a regular grid, upright and with their pivots in one place, so that
//! shaders know only grids.

use glam::{I64Vec2, UVec2, Vec2, Vec4};

use super::{atlas::AtlasFrame, texels::Texels};
use crate::limits;

pub struct CellGrid {
    /// Columns and rows. The last row may have cells to spare.
    pub cells: UVec2,
    /// Holds any frame, untrimmed.
    cell_size: UVec2,
    /// Where the frames' pivots are in a cell, in pixels from its top left.
    pivot: Vec2,
    /// Where each frame's trimmed pixels begin in its cell.
    corners: Vec<UVec2>,
}

/// Columns and rows that hold so many cells; `None` if no picture is large enough.
pub fn cells_for(count: u32, cell_size: I64Vec2) -> Option<UVec2> {
    let room = (I64Vec2::splat(limits::PICTURE_SIDE.into()) / cell_size).as_uvec2();
    if room.element_product() < count {
        return None;
    }
    let rows = count.div_ceil(room.x);
    Some(UVec2::new(count.div_ceil(rows), rows))
}

impl CellGrid {
    /// Lays out at least one frame.
    pub fn new(frames: &[AtlasFrame]) -> Result<Self, String> {
        // Places are counted from the first frame's corner. Others move by whole pixels, so that
        // none is resampled.
        let first_pivot = frames[0].pivot;
        let mut min = I64Vec2::MAX;
        let mut max = I64Vec2::MIN;
        let mut corners = Vec::new();
        for frame in frames {
            let whole_corner = (first_pivot - frame.pivot).round().as_i64vec2();
            let trimmed_corner = whole_corner + frame.trimmed_corner;
            min = min.min(whole_corner).min(trimmed_corner);
            max = max
                .max(whole_corner + frame.whole_size.as_i64vec2())
                .max(trimmed_corner + frame.trimmed_size.as_i64vec2());
            corners.push(trimmed_corner);
        }

        let cell_size = (max - min).max(I64Vec2::ONE);
        let count = frames.len() as u32;
        let Some(cells) = cells_for(count, cell_size) else {
            return Err(format!(
                "untrimmed, its {count} frames of {}×{} do not fit the limit of {} pixels a side",
                cell_size.x,
                cell_size.y,
                limits::PICTURE_SIDE
            ));
        };
        Ok(Self {
            cells,
            cell_size: cell_size.as_uvec2(),
            pivot: (first_pivot - min.as_dvec2()).as_vec2(),
            corners: corners
                .into_iter()
                .map(|corner| (corner - min).as_uvec2())
                .collect(),
        })
    }

    /// In pixels.
    pub fn size(&self) -> UVec2 {
        self.cells * self.cell_size
    }

    /// From the pivot to the middle of a cell, in half cells, with y up.
    pub fn offset(&self) -> Vec2 {
        (1.0 - 2.0 * self.pivot / self.cell_size.as_vec2()) * Vec2::new(1.0, -1.0)
    }

    /// Copies the frames that the grid was laid out for from their sheet.
    pub fn fill(&self, frames: &[AtlasFrame], sheet: Texels) -> Result<Texels, String> {
        let size = self.size();
        let mut values = vec![Vec4::ZERO; size.element_product() as usize];
        for (index, frame) in (0..).zip(frames) {
            let trimmed = frame.trimmed_size;
            let end = frame.corner
                + if frame.is_rotated {
                    UVec2::new(trimmed.y, trimmed.x)
                } else {
                    trimmed
                };
            if end.cmpgt(sheet.size).any() {
                return Err(format!(
                    "frame {index} reaches to ({}, {}), but the picture is {}×{}",
                    end.x, end.y, sheet.size.x, sheet.size.y
                ));
            }
            let cell = UVec2::new(index % self.cells.x, index / self.cells.x);
            let corner = cell * self.cell_size + self.corners[index as usize];
            for y in 0..trimmed.y {
                for x in 0..trimmed.x {
                    let stored = if frame.is_rotated {
                        UVec2::new(trimmed.y - 1 - y, x)
                    } else {
                        UVec2::new(x, y)
                    };
                    values[((corner.y + y) * size.x + corner.x + x) as usize] =
                        sheet.get(frame.corner + stored);
                }
            }
        }
        Ok(Texels { size, values })
    }
}
