//! A node's transform.

use glam::{Affine3A, EulerRot, Quat, Vec3};

/// Scales, turns about z, x and then y, and moves.
pub fn pose(position: Vec3, degrees: Vec3, scale: Vec3) -> Affine3A {
    let radians = |angle: f32| (angle % 360.0).to_radians();
    let turn = match degrees.to_array() {
        [0.0, 0.0, 0.0] => Quat::IDENTITY,
        [0.0, 0.0, z] => Quat::from_rotation_z(radians(z)),
        [x, y, z] => Quat::from_euler(EulerRot::YXZ, radians(y), radians(x), radians(z)),
    };
    Affine3A::from_scale_rotation_translation(scale, turn, position)
}

/// How much a pose scales what has one size for both of its sides, such as a width or a radius.
pub fn mean_scale(pose: &Affine3A) -> f32 {
    (pose.matrix3.x_axis.length() + pose.matrix3.y_axis.length()) / 2.0
}
