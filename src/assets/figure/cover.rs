//! A flat figure as texels.

use glam::{Affine2, UVec2, Vec2, Vec3, Vec4};
use tiny_skia::{FillRule, Mask, PathBuilder, Transform};

use crate::assets::{Model, Outlines, Picture, picture::from_halves, texels::Texels};

/// About the texels with which a text or a model is painted.
const PAINTED_TEXELS: f32 = (1 << 18) as f32;
const LONGEST_PAINTED_SIDE: f32 = 8192.0;
const BLOB_SIDE: u32 = 256;

pub struct Cover {
    /// Premultiplied.
    pub(super) texels: Texels,
    /// From a place among those to the figure's own space.
    pub(super) own_from_texel: Affine2,
    /// Whether the node's `color` multiplies them.
    pub(super) takes_color: bool,
}

impl Cover {
    /// It lies from −1 to 1, as a blob does.
    pub fn of_cell(picture: &Picture, cell: u32) -> Self {
        Self::over_square(picture.cell_texels(cell, 0))
    }

    /// `ramp` has its colours from the centre to the rim.
    pub fn of_blob(ramp: &Picture) -> Self {
        let ramp = ramp.cell_texels(0, 0);
        let texel = |index: u32| {
            let place = UVec2::new(index % BLOB_SIDE, index / BLOB_SIDE).as_vec2() + 0.5;
            let radius = (2.0 * place / BLOB_SIDE as f32 - 1.0).length();
            if radius < 1.0 {
                ramp.blended_at(Vec2::X * radius)
            } else {
                Vec4::ZERO
            }
        };
        Self::over_square(Texels {
            size: UVec2::splat(BLOB_SIDE),
            values: (0..BLOB_SIDE * BLOB_SIDE).map(texel).collect(),
        })
    }

    /// Its plain glyphs and its coloured ones, if it has any, in ems.
    pub fn of_text(outlines: &Outlines, is_linear: bool) -> Vec<Self> {
        let Some(frame) = PaintedFrame::around(outlines.extent.min, outlines.extent.max) else {
            return Vec::new();
        };
        let mut covers = Vec::new();
        if outlines.has_plain_glyphs() {
            covers.push(frame.of_mask(&outlines.fill(frame.texel_from_own, frame.size)));
        }
        if outlines.has_color_glyphs()
            && let Some(bytes) =
                outlines.paint(frame.texel_from_own, frame.size, Vec3::ONE, is_linear)
        {
            let values = bytes.as_chunks().0.iter().map(from_halves).collect();
            covers.push(frame.cover(values, false));
        }
        covers
    }

    /// As it is seen along z; `None` if it is edge on.
    pub fn of_model(model: &Model) -> Option<Self> {
        let frame = PaintedFrame::around(model.min.truncate(), model.max.truncate())?;
        let mut path = PathBuilder::new();
        for triangle in model.triangles() {
            let seen = triangle.map(|corner| corner.position.truncate());
            let [a, b, c] = seen.map(|corner| frame.texel_from_own.transform_point2(corner));
            // All must turn one way, or its far side would cancel its near side.
            let [b, c] = if (b - a).perp_dot(c - a) > 0.0 {
                [b, c]
            } else {
                [c, b]
            };
            path.move_to(a.x, a.y);
            path.line_to(b.x, b.y);
            path.line_to(c.x, c.y);
            path.close();
        }
        let mut mask = Mask::new(frame.size.x, frame.size.y)?;
        mask.fill_path(
            &path.finish()?,
            FillRule::Winding,
            true,
            Transform::identity(),
        );
        Some(frame.of_mask(mask.data()))
    }

    fn over_square(texels: Texels) -> Self {
        let scale = Vec2::new(2.0, -2.0) / texels.size.as_vec2();
        Self {
            texels,
            own_from_texel: Affine2::from_scale_angle_translation(scale, 0.0, Vec2::new(-1.0, 1.0)),
            takes_color: true,
        }
    }

    /// With half as many texels along each side; `None` if it has only one.
    pub(super) fn halved(&self) -> Option<Self> {
        let old = &self.texels;
        let size = (old.size + 1) / 2;
        let mean = |index: u32| {
            let corner = 2 * UVec2::new(index % size.x, index / size.x);
            let four = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|offset| corner + offset);
            let inside = four.into_iter().filter(|place| place.cmplt(old.size).all());
            inside.map(|place| old.get(place)).sum::<Vec4>() / 4.0
        };
        (size != old.size).then(|| Self {
            texels: Texels {
                size,
                values: (0..size.element_product()).map(mean).collect(),
            },
            own_from_texel: self.own_from_texel * Affine2::from_scale(Vec2::splat(2.0)),
            ..*self
        })
    }
}

/// The texels on which something is painted.
struct PaintedFrame {
    size: UVec2,
    texel_from_own: Affine2,
}

impl PaintedFrame {
    fn around(min: Vec2, max: Vec2) -> Option<Self> {
        let extent = max - min;
        let by_area = (PAINTED_TEXELS / extent.element_product()).sqrt();
        let scale = by_area.min(LONGEST_PAINTED_SIDE / extent.max_element());
        let top_left = Vec2::new(min.x, max.y);
        extent.cmpgt(Vec2::ZERO).all().then(|| Self {
            size: (extent * scale).ceil().as_uvec2().max(UVec2::ONE),
            texel_from_own: Affine2::from_scale(Vec2::new(scale, -scale))
                * Affine2::from_translation(-top_left),
        })
    }

    fn of_mask(&self, codes: &[u8]) -> Cover {
        let white = |&code: &u8| Vec4::splat(f32::from(code) / 255.0);
        self.cover(codes.iter().map(white).collect(), true)
    }

    fn cover(&self, values: Vec<Vec4>, takes_color: bool) -> Cover {
        Cover {
            texels: Texels {
                size: self.size,
                values,
            },
            own_from_texel: self.texel_from_own.inverse(),
            takes_color,
        }
    }
}
