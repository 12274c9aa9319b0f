//! Where points and nodes land on the canvas.

use glam::{Affine2, Affine3A, Mat2, Mat4, Vec2, Vec3, Vec3A, Vec4, Vec4Swizzles};

/// From some space to the canvas.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    /// To homogeneous pixels, with the distance from the camera in z.
    pub pixel_from_world: Mat4,
    /// Pixels for each unit, where w is 1.
    pub scale: f32,
    /// The same at the camera's target.
    pub focus_scale: f32,
    /// Degrees by which the world's x axis looks turned.
    pub roll: f32,
    pub is_perspective: bool,
}

/// A node on the canvas.
#[derive(Clone, Copy)]
pub struct OnCanvas {
    /// From its own plane to pixels.
    pub transform: Affine2,
    /// Its distance from the camera.
    pub depth: f32,
}

/// Anything nearer to the camera's plane than this counts as behind it.
pub const NEAREST_W: f32 = 1e-3;

/// A point on the canvas.
#[derive(Clone, Copy)]
pub struct Projected {
    pub pixel: Vec2,
    /// Its distance from the camera.
    pub depth: f32,
    /// How much perspective shrinks things there.
    pub shrink: f32,
}

impl Lens {
    /// `None` for a point that is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Projected> {
        let clip = self.pixel_from_world * point.extend(1.0);
        (clip.w > NEAREST_W).then(|| Projected {
            pixel: Vec2::new(clip.x, clip.y) / clip.w,
            depth: clip.z,
            shrink: 1.0 / clip.w,
        })
    }

    /// What things of equal order are sorted by: the distance in perspective, and else nothing.
    pub fn sorting_depth(&self, pose: &Affine3A) -> f32 {
        if self.is_perspective {
            (self.pixel_from_world * pose.translation.extend(1.0)).z
        } else {
            0.0
        }
    }

    /// From a node's own plane to pixels, if it stood upright at `pixel` and in focus.
    pub fn at_focus(&self, pose: &Affine3A, pixel: Vec2) -> Affine2 {
        let axes = pose.matrix3;
        let scale = Vec2::new(axes.x_axis.length(), -axes.y_axis.length()) * self.focus_scale;
        Affine2::from_scale_angle_translation(scale, 0.0, pixel)
    }

    /// The same lens for a canvas whose pixels are `pixel_size` times as large.
    pub fn reduced(&self, pixel_size: u32) -> Self {
        let share = 1.0 / pixel_size as f32;
        Self {
            pixel_from_world: Mat4::from_scale(Vec3::new(share, share, 1.0))
                * self.pixel_from_world,
            scale: self.scale * share,
            focus_scale: self.focus_scale * share,
            ..*self
        }
    }

    /// Takes a pixel times its w, with its distance from the camera, back to the world.
    pub fn world_from_pixel(&self) -> Affine3A {
        Affine3A::from_mat4(self.pixel_from_world).inverse()
    }

    /// In perspective the camera's position, with 1 in w. Otherwise the way to it, with 0.
    pub fn eye(&self) -> Vec4 {
        let to_world = self.world_from_pixel();
        if self.is_perspective {
            to_world.translation.extend(1.0)
        } else {
            -to_world.z_axis.normalize_or_zero().extend(0.0)
        }
    }

    /// `None` for a node that is behind the camera. In perspective it faces the camera.
    pub fn place(&self, pose: &Affine3A) -> Option<OnCanvas> {
        let origin = self.project(pose.translation.into())?;
        let x_axis = pose.matrix3.x_axis;
        let y_axis = pose.matrix3.y_axis;
        let axes = if self.is_perspective {
            // It keeps its axes' lengths and the angle between them, which a squashed parent changes.
            let along = x_axis.normalize_or_zero();
            let mirror = pose.matrix3.determinant().signum();
            let skewed_y = Vec2::new(along.dot(y_axis), along.cross(y_axis).length() * mirror);
            let flattened = Mat2::from_cols(Vec2::X * x_axis.length(), skewed_y);
            let angle = x_axis.y.atan2(x_axis.x) + self.roll.to_radians();
            let to_pixels = Mat2::from_diagonal(Vec2::new(1.0, -1.0) * self.scale * origin.shrink);
            to_pixels * Mat2::from_angle(angle) * flattened
        } else {
            let in_pixels = |axis: Vec3A| (self.pixel_from_world * axis.extend(0.0)).xy();
            Mat2::from_cols(in_pixels(x_axis), in_pixels(y_axis))
        };
        let transform = Affine2::from_mat2_translation(axes, origin.pixel);
        transform.is_finite().then_some(OnCanvas {
            transform,
            depth: origin.depth,
        })
    }
}
