//! Joins the textures that particles choose from into one grid, so that they are still one draw.

use std::{ops::Range, sync::Arc};

use glam::{UVec2, Vec4};

use super::{Picture, Weight, repack::cells_for};
use crate::value::hash;

pub struct ChoiceGrid {
    pictures: Vec<Arc<Picture>>,
    /// The cells that are taken from each.
    played: Range<u32>,
    is_nearest: bool,
    cells: UVec2,
    /// Each is stretched to this, as it will be over a particle.
    cell_size: UVec2,
}

impl ChoiceGrid {
    /// `None` if they do not fit one picture.
    pub fn new(pictures: Vec<Arc<Picture>>, played: Range<u32>, is_nearest: bool) -> Option<Self> {
        let sizes = pictures.iter().map(|picture| picture.cell_size());
        let cell_size = sizes.fold(UVec2::ONE, UVec2::max);
        let count = u32::try_from(pictures.len() * played.len()).ok()?;
        Some(Self {
            cells: cells_for(count, cell_size.as_i64vec2())?,
            pictures,
            played,
            is_nearest,
            cell_size,
        })
    }

    pub fn key(&self) -> u64 {
        let keys: Vec<_> = self.pictures.iter().map(|picture| picture.key).collect();
        hash::key((keys, &self.played, self.is_nearest))
    }

    pub fn weight(&self) -> Weight {
        Weight::of_pixels((self.cells * self.cell_size).as_u64vec2().element_product())
    }

    pub fn picture(&self) -> Picture {
        let size = self.cells * self.cell_size;
        let mut values = vec![Vec4::ZERO; size.element_product() as usize];
        let cells = self
            .pictures
            .iter()
            .flat_map(|picture| self.played.clone().map(|cell| picture.cell_texels(cell, 0)));
        for (index, texels) in (0..).zip(cells) {
            let corner = UVec2::new(index % self.cells.x, index / self.cells.x) * self.cell_size;
            for y in 0..self.cell_size.y {
                for x in 0..self.cell_size.x {
                    let place = (UVec2::new(x, y).as_vec2() + 0.5) / self.cell_size.as_vec2();
                    values[((corner.y + y) * size.x + corner.x + x) as usize] = if self.is_nearest {
                        texels.nearest_to(place)
                    } else {
                        texels.blended_at(place)
                    };
                }
            }
        }
        Picture::with_levels(self.key(), size, self.cells, values)
    }
}
