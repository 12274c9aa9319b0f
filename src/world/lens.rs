//! Where points and nodes land on the canvas.

use glam::{Affine2, Affine3A, Mat2, Mat4, Vec2, Vec3, Vec3A, Vec4Swizzles};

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
const NEAREST_W: f32 = 1e-3;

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

    /// `None` for a node that is behind the camera. In perspective it faces the camera.
    pub fn place(&self, pose: &Affine3A) -> Option<OnCanvas> {
        let origin = self.project(pose.translation.into())?;
        let x_axis = pose.matrix3.x_axis;
        let y_axis = pose.matrix3.y_axis;
        let axes = if self.is_perspective {
            let mirror = pose.matrix3.determinant().signum();
            let scale = Vec2::new(x_axis.length(), y_axis.length() * mirror);
            let angle = x_axis.y.atan2(x_axis.x) + self.roll.to_radians();
            let to_pixels = Mat2::from_diagonal(Vec2::new(1.0, -1.0) * self.scale * origin.shrink);
            to_pixels * Mat2::from_scale_angle(scale, angle)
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
