//! The canvas, with the lenses through which the world and the UI land on it.

use glam::{Mat4, UVec2, Vec3, Vec4};

use super::{
    Area, Bounds, Instance, Lens, World,
    projection::{Projection, Viewport},
};

/// The canvas that a frame is drawn on.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub size: UVec2,
    /// Pixels for each logical pixel.
    pub density: f32,
    /// Its world's, which `eye` and the world's lens count from.
    pub origin: Vec3,
    pub eye: Vec3,
    pub world: Lens,
    pub ui: Lens,
    /// A host's depth d is at the distance (x·d + y) / (z·d + w).
    pub distance_from_depth: Vec4,
}

/// Nearer than any host's depth, so that the UI is never hidden.
pub const IN_FRONT: f32 = -1e20;

impl View {
    pub fn new(world: &World, size: UVec2, density: f32) -> Self {
        let half_size = size.as_vec2() / 2.0;
        let viewport = Viewport { half_size, density };
        let camera = Projection::new(world, viewport);
        let scale = camera.scale(viewport);
        let pixel_from_ui = Mat4::from_cols(
            Vec4::X * density,
            Vec4::Y * -density,
            Vec4::ZERO,
            Vec4::from((half_size, IN_FRONT, 1.0)),
        );
        Self {
            size,
            density,
            origin: world.origin,
            eye: camera.view_from_world.inverse().w_axis.truncate(),
            world: Lens {
                pixel_from_world: camera.pixel_from_world(viewport),
                scale,
                focus_scale: scale / camera.focus,
                roll: camera.roll(),
                is_perspective: camera.is_perspective(),
            },
            ui: Lens {
                pixel_from_world: pixel_from_ui,
                scale: density,
                focus_scale: density,
                roll: 0.0,
                is_perspective: false,
            },
            distance_from_depth: camera.distance_from_depth(),
        }
    }

    /// The same, but so far away that everything is tiny.
    pub fn zoomed_out(mut self) -> Self {
        self.world.scale = 0.0;
        self.ui.scale = 0.0;
        self
    }

    /// A point on a coarse grid near the camera, or zero while `f32`s are precise enough as they are.
    pub fn best_origin(&self) -> Vec3 {
        /// Pixels for each unit, beyond which a flat scene is taken to be in metres.
        const CLOSE_UP: f32 = 16.0;
        let is_in_metres = self.world.is_perspective || self.world.scale > CLOSE_UP;
        let spacing = if is_in_metres { 4096.0 } else { 65536.0 };
        let eye = self.origin + self.eye;
        if eye.abs().max_element() < 2.0 * spacing || !eye.is_finite() {
            return Vec3::ZERO;
        }
        // Adding 0 makes −0 equal to 0.
        (eye / spacing).round() * spacing + 0.0
    }

    pub fn area(&self) -> Area {
        Area {
            origin: glam::IVec2::ZERO,
            size: self.size,
        }
    }

    pub fn bounds(&self) -> Bounds {
        self.area().bounds()
    }

    /// The lens for geometry in space. The UI's own has no depth, which a mesh needs.
    pub fn solid_lens(&self, is_ui: bool) -> Lens {
        if !is_ui {
            return self.world;
        }
        let mut lens = self.ui;
        lens.pixel_from_world.z_axis.z = -1.0;
        lens.pixel_from_world.w_axis.z = 0.0;
        lens
    }

    pub fn lens(&self, instance: &Instance) -> &Lens {
        if instance.is_ui {
            &self.ui
        } else {
            &self.world
        }
    }
}
