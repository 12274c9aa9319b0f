//! The part of the world that a view shows.

use glam::{Mat4, Vec3, Vec4};

use super::View;

pub struct Frustum {
    /// Gives a point's pixels inside each of the four edges, times its w.
    sides: Mat4,
    /// How fast those change from place to place.
    slopes: Vec4,
    w: Vec4,
    w_slope: f32,
    /// What faces the camera keeps its shape, even where a host's projection squeezes the world.
    widening: f32,
}

impl Frustum {
    pub fn of(view: &View) -> Self {
        let [x, y, _, w] = [0, 1, 2, 3].map(|row| view.world.pixel_from_world.row(row));
        let size = view.size.as_vec2();
        let sides = [x, w * size.x - x, y, w * size.y - y];
        let across = (x - w * size.x / 2.0).truncate().length();
        Self {
            sides: Mat4::from_cols(sides[0], sides[1], sides[2], sides[3]).transpose(),
            slopes: sides.map(|side| side.truncate().length()).into(),
            w,
            w_slope: w.truncate().length(),
            widening: (view.world.scale / across).max(1.0),
        }
    }

    /// Whether anything within a ball can come within `margin` pixels of the canvas.
    #[inline]
    pub fn may_show(&self, center: Vec3, radius: f32, margin: f32) -> bool {
        let center = center.extend(1.0);
        let radius = radius * self.widening;
        let greatest_w = self.w.dot(center) + radius * self.w_slope;
        let inside = self.sides * center + radius * self.slopes + margin * greatest_w;
        !inside.cmplt(Vec4::ZERO).any()
    }
}
