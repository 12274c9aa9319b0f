//! Cameras, and where things land on the canvas.

use glam::{Affine2, Affine3A, Mat2, Mat4, Quat, UVec2, Vec2, Vec3, Vec4};

use super::{Area, Bounds, Camera, Instance, World};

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

/// The canvas that a frame is drawn on.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub size: UVec2,
    /// Pixels for each logical pixel.
    pub density: f32,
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
        let half = size.as_vec2() / 2.0;
        let own = &world.scene.settings.camera;
        let clock = world.clock();
        let (pan, closer, orbit) = match world.events.camera {
            Some(Camera::Adjusted { pan, zoom, orbit }) => {
                (Vec2::from(pan), zoom, Vec2::from(orbit))
            }
            _ => (Vec2::ZERO, 1.0, Vec2::ZERO),
        };
        let flat = |eye: Vec3, zoom: f32, roll: f32| {
            let view =
                Mat4::from_rotation_translation(Quat::from_rotation_z(roll.to_radians()), eye)
                    .inverse();
            (
                view,
                Mat4::from_scale((zoom * density / half).extend(-1.0)),
                1.0,
            )
        };
        let position = own.position.xyz(clock);
        let zoom = own.zoom.at(clock);
        let roll = own.rotation.at(clock);
        let (view, projection, focus) = match world.events.camera {
            Some(Camera::Flat {
                position,
                zoom,
                rotation,
            }) => flat(Vec2::from(position).extend(0.0), zoom, rotation),
            Some(Camera::Matrices { view, projection }) => {
                let view = Mat4::from_cols_array_2d(&view);
                let projection = Mat4::from_cols_array_2d(&projection);
                (
                    view,
                    projection,
                    if projection.z_axis.w == 0.0 {
                        1.0
                    } else {
                        projection.y_axis.y.abs() * half.y / density
                    },
                )
            }
            _ if own.is_perspective() => {
                let focal = world.scene.size().y
                    / 2.0
                    / (own.fov.as_ref().map_or(45.0, |fov| fov.at(clock)) / 2.0)
                        .to_radians()
                        .tan();
                let target = own
                    .look_at
                    .as_ref()
                    .map_or(position.with_z(position.z.min(0.0)), |target| {
                        target.xyz(clock)
                    });
                let back = Some(position - target)
                    .filter(|back| back.length() > 1e-4)
                    .unwrap_or(Vec3::Z * focal);
                let yaw = back.x.atan2(back.z) + orbit.x.to_radians();
                let pitch = (back.y.atan2(back.x.hypot(back.z)) + orbit.y.to_radians())
                    .clamp(-90f32.to_radians(), 90f32.to_radians());
                let turn = Quat::from_euler(glam::EulerRot::YXZ, yaw, -pitch, roll.to_radians());
                let view =
                    Mat4::from_rotation_translation(turn, target + turn * Vec3::Z * back.length())
                        .inverse();
                let spread = focal * zoom * closer * density / half;
                (
                    view,
                    Mat4::from_cols(Vec4::X * spread.x, Vec4::Y * spread.y, -Vec4::W, Vec4::Z),
                    focal,
                )
            }
            _ => flat(position, zoom * closer, roll),
        };
        let center = half + pan * Vec2::new(density, -density);
        let pixel_from_clip = Mat4::from_cols(
            Vec4::X * half.x,
            Vec4::Y * -half.y,
            Vec4::ZERO,
            center.extend(0.0).extend(1.0),
        );
        let mut rows = (pixel_from_clip * projection * view).transpose();
        rows.z_axis = -view.row(2);
        let scale = projection.y_axis.y.abs() * half.y;
        let is_perspective = projection.z_axis.w != 0.0;
        // In perspective, billboards stay upright on the screen but for the camera's own roll.
        let roll = if is_perspective {
            -view.y_axis.x.atan2(view.y_axis.y + 1e-9)
        } else {
            view.x_axis.y.atan2(view.x_axis.x)
        }
        .to_degrees();
        let ui = Mat4::from_cols(
            Vec4::X * density,
            Vec4::Y * -density,
            Vec4::ZERO,
            half.extend(IN_FRONT).extend(1.0),
        );
        let unproject = projection.inverse();
        Self {
            size,
            density,
            eye: view.inverse().w_axis.truncate(),
            world: Lens {
                pixel_from_world: rows.transpose(),
                scale,
                focus_scale: scale / focus,
                roll,
                is_perspective,
            },
            ui: Lens {
                pixel_from_world: ui,
                scale: density,
                focus_scale: density,
                roll: 0.0,
                is_perspective: false,
            },
            distance_from_depth: Vec4::new(
                -unproject.z_axis.z,
                -unproject.w_axis.z,
                unproject.z_axis.w,
                unproject.w_axis.w,
            ),
        }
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

    pub fn lens(&self, instance: &Instance) -> &Lens {
        if instance.is_ui {
            &self.ui
        } else {
            &self.world
        }
    }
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

    /// From a node's own plane to pixels, with its distance. In perspective it faces the camera.
    pub fn place(&self, pose: &Affine3A) -> Option<(Affine2, f32)> {
        let Projected {
            pixel,
            depth,
            shrink,
        } = self.project(pose.translation.into())?;
        let [x, y] = [pose.matrix3.x_axis, pose.matrix3.y_axis];
        let axes = if self.is_perspective {
            let mirror = pose.matrix3.determinant().signum();
            let turned = Mat2::from_scale_angle(
                Vec2::new(x.length(), y.length() * mirror),
                x.y.atan2(x.x) + self.roll.to_radians(),
            );
            Mat2::from_diagonal(Vec2::new(1.0, -1.0) * self.scale * shrink) * turned
        } else {
            Mat2::from_cols_array_2d(&[x, y].map(|axis| {
                (self.pixel_from_world * axis.extend(0.0))
                    .truncate()
                    .truncate()
                    .into()
            }))
        };
        Some((Affine2::from_mat2_translation(axes, pixel), depth))
            .filter(|(place, _)| place.is_finite())
    }
}
