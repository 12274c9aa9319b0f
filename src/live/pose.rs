//! Where a host puts a node or an instance.

use glam::{Quat, Vec3};

use super::axes::Axes;
use crate::{Error, world::Placement};

/// A position and a rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// In the [`Axes`] of the game: unless it says otherwise, x right, y up, z toward the viewer.
    pub position: [f32; 3],
    /// Degrees about z, from x towards y.
    pub rotation: f32,
}

impl From<[f32; 2]> for Pose {
    fn from([x, y]: [f32; 2]) -> Self {
        [x, y, 0.0].into()
    }
}

impl From<[f32; 3]> for Pose {
    fn from(position: [f32; 3]) -> Self {
        Self {
            position,
            rotation: 0.0,
        }
    }
}

/// A position, a rotation about any axis, and a scale. Any [`Pose`] is one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// In the [`Axes`] of the game: unless it says otherwise, x right, y up, z toward the viewer.
    pub position: [f32; 3],
    /// A quaternion: x, y, z and then w.
    pub rotation: [f32; 4],
    /// Along the instance's own axes.
    pub scale: [f32; 3],
}

impl Default for Transform {
    fn default() -> Self {
        Pose::default().into()
    }
}

impl<T: Into<Pose>> From<T> for Transform {
    fn from(pose: T) -> Self {
        let Pose { position, rotation } = pose.into();
        Self {
            position,
            rotation: Quat::from_rotation_z((rotation % 360.0).to_radians()).into(),
            scale: [1.0; 3],
        }
    }
}

impl Transform {
    pub(super) fn in_scene(self, axes: Axes) -> Result<Placement, Error> {
        let placement = Placement {
            position: self.position.into(),
            rotation: Quat::from_array(self.rotation).normalize(),
            scale: Vec3::from(self.scale),
        };
        if placement.position.is_finite()
            && placement.rotation.is_finite()
            && placement.scale.is_finite()
        {
            return Ok(axes.placement_in_scene(placement));
        }
        Err(Error::Invalid(format!(
            "a pose must be finite, and its rotation not all zeros, but is {self:?}"
        )))
    }
}
