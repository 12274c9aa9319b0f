//! A point of a strip.

use glam::{Affine3A, Vec3, Vec4};

use crate::value::mean_scale;

#[derive(Clone, Copy)]
pub struct Knot {
    pub position: Vec3,
    pub half_width: f32,
    pub color: Vec4,
    pub u: f32,
    /// For a band: the way from its middle to the edge where v is 1.
    pub side: Vec3,
}

impl Knot {
    pub fn transformed(self, pose: &Affine3A) -> Self {
        Self {
            position: pose.transform_point3(self.position),
            half_width: self.half_width * mean_scale(pose),
            ..self
        }
    }
}
