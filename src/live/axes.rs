//! The directions of a host's world, and the way from there to a scene's.

use glam::{Mat3, Mat4, Quat, Vec3};

use crate::world::{Camera, Placement};

/// How a game's world lies. A scene is always written with x right, y up and z toward the viewer,
/// and is stood upright in that world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Axes {
    /// As a scene is written: right-handed, with y up.
    #[default]
    YUp,
    /// x right and y down, as in many 2D games.
    YDown,
    /// x right, y up, and z away from the viewer.
    LeftHanded,
    /// Right-handed, with x right and z up.
    ZUp,
}

impl Axes {
    fn scene_from_host(self) -> Mat3 {
        match self {
            Self::YUp => Mat3::IDENTITY,
            Self::YDown => Mat3::from_cols(Vec3::X, Vec3::NEG_Y, Vec3::Z),
            Self::LeftHanded => Mat3::from_cols(Vec3::X, Vec3::Y, Vec3::NEG_Z),
            Self::ZUp => Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y),
        }
    }

    pub(super) fn placement_in_scene(self, placement: Placement) -> Placement {
        let change = self.scene_from_host();
        // In a mirror, a turn about an axis goes the other way round.
        let axis = change * placement.rotation.xyz() * change.determinant();
        Placement {
            position: change * placement.position,
            rotation: Quat::from_vec4(axis.extend(placement.rotation.w)),
            scale: change.abs() * placement.scale,
        }
    }

    pub(super) fn camera_in_scene(self, camera: Camera) -> Camera {
        match camera {
            Camera::Flat {
                position: [x, y],
                zoom,
                rotation,
            } if self == Self::YDown => Camera::Flat {
                position: [x, -y],
                zoom,
                rotation: -rotation,
            },
            Camera::Matrices { view, projection } => {
                let host_from_scene = Mat4::from_mat3(self.scene_from_host().transpose());
                let view = (Mat4::from_cols_array_2d(&view) * host_from_scene).to_cols_array_2d();
                Camera::Matrices { view, projection }
            }
            other => other,
        }
    }
}
