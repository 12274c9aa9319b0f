//! From the files of a sprite or a particle to the picture that it shows.

use std::sync::Arc;

use glam::{UVec2, Vec2};

use super::{
    Assets, Atlas, File, HostTexture, Picture, StoredAlpha, TexelUse, Weight,
    decode::decode_picture, repack::CellGrid, texels::Texels,
};
use crate::{diagnostic::Diagnostic, value::hash};

/// How a picture is cut into frames.
#[derive(Clone, Copy)]
pub enum Cut<'a> {
    /// Equal columns and rows.
    Evenly(UVec2),
    /// As an atlas says, with the file that it was read from.
    ByAtlas(&'a Atlas, &'a File),
}

/// All that a texture is made from.
pub struct Recipe<'a> {
    pub image: &'a File,
    /// The second picture of a split bake.
    pub added_light: Option<&'a File>,
    pub cut: Cut<'a>,
    pub alpha: StoredAlpha,
    /// Whether the scene blends linear light rather than sRGB-encoded values.
    pub linear: bool,
}

/// A picture whose cells are the frames.
pub struct Cells {
    pub picture: Arc<Picture>,
    /// From the pivot to the middle of a cell, in half cells, with y up.
    pub offset: Vec2,
    pub warnings: Vec<Diagnostic>,
}

impl Recipe<'_> {
    /// Identifies the texels.
    pub fn key(&self) -> u64 {
        let (cells, atlas) = match self.cut {
            Cut::Evenly(cells) => (Some(cells), None),
            Cut::ByAtlas(_, file) => (None, Some(file.key)),
        };
        hash::key((
            self.image.key,
            self.added_light.map(|file| file.key),
            cells,
            atlas,
            self.alpha,
            self.linear,
        ))
    }

    /// A tightly packed atlas may be far larger once its frames are untrimmed.
    pub fn weight(&self, assets: &mut Assets) -> Weight {
        let mut weight = assets.weight_of(self.image);
        if let Cut::ByAtlas(atlas, _) = self.cut
            && let Ok(grid) = CellGrid::new(&atlas.frames)
        {
            let pixels = grid.size().as_u64vec2().element_product();
            weight = Weight::of_pixels(pixels).made_from(weight);
        }
        match self.added_light {
            Some(added) => weight.made_from(assets.weight_of(added)),
            None => weight,
        }
    }

    pub fn make(&self) -> Result<Cells, Diagnostic> {
        if let (Some(bound), Cut::Evenly(cells)) = (&self.image.bound, self.cut) {
            return self.of_host(bound, cells);
        }
        let mut warnings = Vec::new();
        let whole = self.texels(&mut warnings)?;
        let (texels, cells, offset) = match self.cut {
            Cut::Evenly(cells) => {
                self.check_divides(whole.size, cells)?;
                (whole, cells, Vec2::ZERO)
            }
            Cut::ByAtlas(atlas, file) => {
                let misfit = |cause| {
                    Diagnostic::error(format!(
                        "cannot cut {} as {} says: {cause}",
                        self.image.path.display(),
                        file.path.display()
                    ))
                };
                let grid = CellGrid::new(&atlas.frames).map_err(misfit)?;
                (
                    grid.fill(&atlas.frames, whole).map_err(misfit)?,
                    grid.cells,
                    grid.offset(),
                )
            }
        };
        let picture = Arc::new(Picture::with_levels(
            self.key(),
            texels.size,
            cells,
            texels.values,
        ));
        Ok(Cells {
            picture,
            offset,
            warnings,
        })
    }

    fn of_host(&self, bound: &HostTexture, cells: UVec2) -> Result<Cells, Diagnostic> {
        self.check_divides(bound.size, cells)?;
        let mut source = bound.clone();
        source.is_premultiplied |= self.alpha == StoredAlpha::Premultiplied;
        let usage = if self.linear {
            TexelUse::Light
        } else {
            TexelUse::Encoded
        };
        Ok(Cells {
            picture: Arc::new(Picture::of_host(self.key(), &source, cells, usage)),
            offset: Vec2::ZERO,
            warnings: Vec::new(),
        })
    }

    fn texels(&self, warnings: &mut Vec<Diagnostic>) -> Result<Texels, Diagnostic> {
        let mut read = |file: &File, alpha: StoredAlpha, linear: bool| {
            let decoded = decode_picture(file)?;
            warnings.extend(decoded.warning);
            let alpha = if decoded.was_premultiplied {
                StoredAlpha::Straight
            } else {
                alpha
            };
            Ok::<_, Diagnostic>(Texels::colors(&decoded.image, alpha, linear))
        };
        let Some(added_file) = self.added_light else {
            return read(self.image, self.alpha, self.linear);
        };

        // A split bake's two pictures add up in encoded values.
        let blended = read(self.image, self.alpha, false)?;
        let added = read(added_file, StoredAlpha::Straight, false)?;
        if added.size != blended.size {
            let describe = |file: &File, size: UVec2| {
                format!("{} is {}×{}", file.path.display(), size.x, size.y)
            };
            let message = format!(
                "{}, but {}",
                describe(added_file, added.size),
                describe(self.image, blended.size)
            );
            return Err(
                Diagnostic::error(message).hint("a sheet's `addImage` has the size of its `image`")
            );
        }
        Ok(blended.with_added_light(&added, self.linear))
    }

    fn check_divides(&self, size: UVec2, cells: UVec2) -> Result<(), Diagnostic> {
        if size % cells == UVec2::ZERO {
            return Ok(());
        }
        let path = self.image.path.display();
        let message = format!(
            "{path} is {}×{}, which does not divide into {} columns and {} rows",
            size.x, size.y, cells.x, cells.y
        );
        Err(Diagnostic::error(message).hint(
            "play a padded or packed sheet through its JSON, as in `sheet: (file: \"sheet.json\")`",
        ))
    }
}
