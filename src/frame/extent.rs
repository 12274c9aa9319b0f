//! Where some geometry lies on the canvas, gathered point by point.

use glam::{Affine3A, BVec3, Vec2, Vec3};

use crate::world::{Bounds, Lens};

pub struct CanvasExtent {
    lens: Lens,
    pixels: Bounds,
    nearest: f32,
    farthest: f32,
    passes_camera: bool,
}

impl CanvasExtent {
    pub fn new(lens: Lens) -> Self {
        Self {
            lens,
            pixels: Bounds::EMPTY,
            nearest: f32::INFINITY,
            farthest: f32::NEG_INFINITY,
            passes_camera: false,
        }
    }

    /// A point of the world, with a disc about it that faces the camera.
    pub fn add(&mut self, point: Vec3, radius: f32) {
        let Some(seen) = self.lens.project(point) else {
            self.passes_camera = true;
            self.nearest = 0.0;
            return;
        };
        // What is thinner than a pixel is still drawn.
        let pixels = (radius * self.lens.scale * seen.shrink).max(1e-3);
        self.pixels = self
            .pixels
            .union(Bounds::around(seen.pixel, Vec2::splat(pixels)));
        self.nearest = self.nearest.min(seen.depth);
        self.farthest = self.farthest.max(seen.depth);
    }

    pub fn add_box(&mut self, pose: &Affine3A, min: Vec3, max: Vec3) {
        let corners = if min.z == max.z { 4 } else { 8 };
        for corner in 0..corners {
            let is_far = BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
            self.add(pose.transform_point3(Vec3::select(is_far, max, min)), 0.0);
        }
    }

    /// `None` if nothing is in front of the camera. What passes it may cover all of `view`.
    pub fn bounds(&self, view: Bounds) -> Option<Bounds> {
        /// Beyond this, pixels are not precise.
        const FARTHEST_PIXEL: f32 = 65536.0;
        if !self.farthest.is_finite() {
            return None;
        }
        let precise = view.grown(Vec2::splat(FARTHEST_PIXEL));
        Some(if self.passes_camera {
            view
        } else {
            self.pixels.intersection(precise)
        })
    }

    /// In perspective, halfway between its nearest and its farthest point. Otherwise 0.
    pub fn sorting_depth(&self) -> f32 {
        if self.lens.is_perspective {
            self.nearest.midpoint(self.farthest)
        } else {
            0.0
        }
    }
}
