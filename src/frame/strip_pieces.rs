//! Cuts strips into pieces, each with what it must know of its neighbours. The GPU does the rest.

use glam::{Affine3A, Mat3, Vec3, Vec4, Vec4Swizzles};

use crate::{
    frame::extent::CanvasExtent,
    value::{Primitive, StripPiece, Vec4Table, mean_scale},
    world::{Lens, strips::Knot},
};

/// Closer together than this, two knots give a piece no direction.
const LEAST_PIXELS: f32 = 0.05;

/// A node's xy plane, with y down and in units of about a pixel, as a canvas is.
pub struct StripPlane {
    pub plane_from_node: Affine3A,
    world_from_plane: Affine3A,
    plane_from_pixel: Mat3,
}

impl StripPlane {
    /// `None` if it is seen edge on.
    pub fn new(pose: &Affine3A, lens: &Lens) -> Option<Self> {
        let scale = mean_scale(pose) * lens.focus_scale;
        let mut world_from_plane = *pose;
        world_from_plane.x_axis /= scale;
        world_from_plane.y_axis /= -scale;
        world_from_plane.z_axis = pose.x_axis.cross(pose.y_axis);
        let in_pixels = |column: Vec4| (lens.pixel_from_world * column).xyw();
        let plane_from_pixel = Mat3::from_cols(
            in_pixels(world_from_plane.x_axis.extend(0.0)),
            in_pixels(world_from_plane.y_axis.extend(0.0)),
            in_pixels(world_from_plane.translation.extend(1.0)),
        )
        .inverse();
        plane_from_pixel.is_finite().then_some(Self {
            plane_from_node: Affine3A::from_scale(Vec3::new(scale, -scale, 0.0)),
            world_from_plane,
            plane_from_pixel,
        })
    }

    /// As `shaders/surface/strip.wgsl` reads it.
    pub fn write(&self, table: &mut Vec4Table) -> u32 {
        table.push_poses(&[
            self.world_from_plane,
            Affine3A::from_mat3(self.plane_from_pixel),
        ])
    }
}

pub struct PieceWriter<'w> {
    /// What every piece begins as. Its start's colour multiplies the knots'.
    pub template: StripPiece,
    pub lens: Lens,
    pub extent: &'w mut CanvasExtent,
    pub primitives: &'w mut Vec<Primitive>,
}

impl PieceWriter<'_> {
    /// A strip that faces the camera.
    pub fn add_strip(&mut self, knots: &[Knot]) {
        for knot in knots {
            self.extent.add(knot.position, knot.half_width);
        }
        let lens = self.lens;
        self.add_joined(knots, |a, b| match (lens.project(a), lens.project(b)) {
            (Some(a), Some(b)) => a.pixel.distance(b.pixel) < LEAST_PIXELS,
            _ => a == b,
        });
    }

    /// One whose knots are in a plane's units.
    pub fn add_in_plane(&mut self, knots: &[Knot], plane: &StripPlane) {
        for knot in knots {
            let reach = Vec3::new(knot.half_width, knot.half_width, 0.0);
            self.extent.add_box(
                &plane.world_from_plane,
                knot.position - reach,
                knot.position + reach,
            );
        }
        self.add_joined(knots, |a, b| a.distance(b) < LEAST_PIXELS);
    }

    pub fn add_band(&mut self, knots: &[Knot]) {
        for knot in knots {
            self.extent.add(knot.position + knot.side, 0.0);
            self.extent.add(knot.position - knot.side, 0.0);
        }
        for [start, end] in knots.array_windows() {
            let piece = StripPiece {
                before: start.side,
                after: end.side,
                ..self.piece(start, end)
            };
            self.primitives.push(bytemuck::cast(piece));
        }
    }

    fn piece(&self, start: &Knot, end: &Knot) -> StripPiece {
        StripPiece {
            before: start.position,
            start: start.position,
            end: end.position,
            after: end.position,
            start_half_width: start.half_width,
            end_half_width: end.half_width,
            start_color: start.color * self.template.start_color,
            end_color: end.color * self.template.start_color,
            start_u: start.u,
            end_u: end.u,
            ..self.template
        }
    }

    fn add_joined(&mut self, knots: &[Knot], coincide: impl Fn(Vec3, Vec3) -> bool) {
        let Some((&first, rest)) = knots.split_first() else {
            return;
        };
        let mut pieces: Vec<StripPiece> = Vec::with_capacity(rest.len());
        let mut start = first;
        for end in rest {
            if coincide(start.position, end.position) {
                // A jump in its width or its colour happens here.
                start = Knot {
                    position: start.position,
                    ..*end
                };
                continue;
            }
            let mut piece = self.piece(&start, end);
            if let Some(last) = pieces.last_mut() {
                last.after = piece.end;
                piece.before = last.start;
            }
            pieces.push(piece);
            start = *end;
        }
        if let [first, _, .., last] = &mut pieces[..]
            && coincide(first.start, last.end)
        {
            first.before = last.start;
            last.after = first.end;
        }
        self.primitives
            .extend(pieces.into_iter().map(bytemuck::cast::<_, Primitive>));
    }
}
