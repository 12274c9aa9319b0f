//! How much a region weighs at a point. `shaders/post/region.wgsl` has the same for pixels.

use glam::{Affine3A, Mat3, Vec3};

use super::life::Mask;
use crate::{
    scene::{PostProcess, RegionShape},
    world::{Instance, View},
};

/// A box or a sphere, measured along its own axes in world units.
pub struct Volume {
    is_sphere: bool,
    local_from_world: Affine3A,
    half: Vec3,
    falloff: f32,
}

impl Volume {
    pub fn of(region: &PostProcess, instance: &Instance) -> Option<Self> {
        let half = match region.shape {
            RegionShape::Global => return None,
            RegionShape::Box => region.extents.xyz(instance.clock),
            RegionShape::Sphere => Vec3::splat(region.radius.at(instance.clock)),
        };
        let columns = [0, 1, 2].map(|axis| Vec3::from(instance.pose.matrix3.col(axis)));
        let [x, y, z] =
            [0, 1, 2].map(|axis| columns[axis].try_normalize().unwrap_or(Vec3::AXES[axis]));
        Some(Self {
            is_sphere: region.shape == RegionShape::Sphere,
            local_from_world: Affine3A::from_mat3_translation(
                Mat3::from_cols(x, y, z),
                instance.pose.translation.into(),
            )
            .inverse(),
            half: (half * Vec3::from(columns.map(Vec3::length)))
                .clamp(Vec3::splat(1e-9), Vec3::splat(1e30)),
            falloff: region.falloff.at(instance.clock),
        })
    }

    pub fn weight_at(&self, point: Vec3) -> f32 {
        let local = self.local_from_world.transform_point3(point);
        let outside = match self.is_sphere {
            true => local.length() * (1.0 - 1.0 / (local / self.half).length().max(1.0)),
            false => (local.abs() - self.half).max(Vec3::ZERO).length(),
        };
        let share = (outside / self.falloff.max(1e-6)).min(1.0);
        1.0 - share * share * (3.0 - 2.0 * share)
    }

    /// The rows that take a pixel of the canvas to its place on the plane z = 0, in the region's
    /// axes.
    pub fn mask(&self, view: &View) -> Mask {
        let from_plane = Affine3A::from_translation(Vec3::NEG_Z * view.origin.z);
        let matrix = view.world.pixel_from_world * from_plane;
        let [x, y, w] = [matrix.x_axis, matrix.y_axis, matrix.w_axis]
            .map(|column| Vec3::new(column.x, column.y, column.w));
        let plane_from_pixel = Mat3::from_cols(x, y, w).inverse();
        let Affine3A {
            matrix3,
            translation,
        } = self.local_from_world * from_plane;
        let local = Mat3::from_cols(
            matrix3.x_axis.into(),
            matrix3.y_axis.into(),
            translation.into(),
        ) * plane_from_pixel;
        let [x, y, z] = [0, 1, 2].map(|axis| local.row(axis).extend(self.half[axis]));
        Mask {
            is_sphere: self.is_sphere,
            rows: [x, y, z, plane_from_pixel.row(2).extend(self.falloff)],
        }
    }
}
