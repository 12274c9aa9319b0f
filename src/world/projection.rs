//! The camera that a frame is seen through, as matrices: the scene's own, or a host's.

use std::f32::consts::FRAC_PI_2;

use glam::{DMat4, DVec4, EulerRot, Mat4, Quat, Vec2, Vec3, Vec4};

use super::{Camera, World};

/// In degrees, from the top of the scene to its bottom.
const DEFAULT_FIELD_OF_VIEW: f32 = 45.0;

pub(super) struct Projection {
    pub view_from_world: Mat4,
    pub clip_from_view: Mat4,
    /// The w of what is in focus: the distance at which a unit is a logical pixel, or 1 if flat.
    pub focus: f32,
    /// Logical pixels by which the user has dragged the picture, y up.
    pub pan: Vec2,
}

/// The size of the canvas.
#[derive(Clone, Copy)]
pub(super) struct Viewport {
    /// In pixels.
    pub half_size: Vec2,
    pub density: f32,
}

impl Projection {
    pub fn new(world: &World, viewport: Viewport) -> Self {
        match world.events.camera {
            None => Self::of_scene(world, viewport, 1.0, Vec2::ZERO),
            Some(Camera::Adjusted { pan, zoom, orbit }) => Self {
                pan: pan.into(),
                ..Self::of_scene(world, viewport, zoom, orbit.into())
            },
            Some(Camera::Flat {
                position,
                zoom,
                rotation,
            }) => Self::flat(
                viewport,
                Vec2::from(position).extend(0.0) - world.origin,
                zoom,
                rotation,
            ),
            Some(Camera::Matrices { view, projection }) => {
                let projection = Mat4::from_cols_array_2d(&projection);
                let mirror = Mat4::from_scale(view_axes(&projection));
                let view = Mat4::from_cols_array_2d(&view).as_dmat4();
                let from_origin = view * DMat4::from_translation(world.origin.as_dvec3());
                let mut matrices = Self {
                    view_from_world: mirror * from_origin.as_mat4(),
                    clip_from_view: projection * mirror,
                    focus: 1.0,
                    pan: Vec2::ZERO,
                };
                if matrices.is_perspective() {
                    matrices.focus = matrices.scale(viewport) / viewport.density;
                }
                matrices
            }
        }
    }

    /// `roll` is in degrees.
    fn flat(viewport: Viewport, eye: Vec3, zoom: f32, roll: f32) -> Self {
        let turn = Quat::from_rotation_z(roll.to_radians());
        let spread = zoom * viewport.density / viewport.half_size;
        Self {
            view_from_world: Mat4::from_rotation_translation(turn, eye).inverse(),
            clip_from_view: Mat4::from_scale(spread.extend(-1.0)),
            focus: 1.0,
            pan: Vec2::ZERO,
        }
    }

    /// The scene's own camera, zoomed and turned about its target by the user. `orbit` is yaw and
    /// pitch, in degrees.
    fn of_scene(world: &World, viewport: Viewport, extra_zoom: f32, orbit: Vec2) -> Self {
        let camera = &world.scene.settings.camera;
        let clock = world.clock();
        let position = camera.position.xyz(clock);
        let zoom = camera.zoom.at(clock);
        let roll = camera.rotation.at(clock);
        if !camera.is_perspective() {
            return Self::flat(viewport, position - world.origin, zoom * extra_zoom, roll);
        }

        let field_of_view = camera
            .fov
            .as_ref()
            .map_or(DEFAULT_FIELD_OF_VIEW, |fov| fov.at(clock));
        let focal_length = world.scene.size().y / 2.0 / (field_of_view / 2.0).to_radians().tan();
        let target = match &camera.look_at {
            Some(target) => target.xyz(clock),
            None => position.with_z(position.z.min(0.0)),
        };
        let mut back = position - target;
        let is_placed = back.length() > 1e-4;
        if !is_placed {
            back = Vec3::Z * focal_length;
        }
        let yaw = back.x.atan2(back.z) + orbit.x.to_radians();
        let pitch = back.y.atan2(back.x.hypot(back.z)) + orbit.y.to_radians();
        let pitch = pitch.clamp(-FRAC_PI_2, FRAC_PI_2);
        let turn = Quat::from_euler(EulerRot::YXZ, yaw, -pitch, roll.to_radians());
        let eye = (target - world.origin) + turn * Vec3::Z * back.length();
        let spread = focal_length * zoom * extra_zoom * viewport.density / viewport.half_size;
        Self {
            view_from_world: Mat4::from_rotation_translation(turn, eye).inverse(),
            clip_from_view: Mat4::from_cols(
                Vec4::X * spread.x,
                Vec4::Y * spread.y,
                -Vec4::W,
                Vec4::Z,
            ),
            focus: focal_length,
            pan: Vec2::ZERO,
        }
    }

    pub fn is_perspective(&self) -> bool {
        self.clip_from_view.z_axis.w != 0.0
    }

    /// Pixels for each unit, where w is 1.
    pub fn scale(&self, viewport: Viewport) -> f32 {
        self.clip_from_view.y_axis.y.abs() * viewport.half_size.y
    }

    /// Degrees by which the world's x axis looks turned.
    pub fn roll(&self) -> f32 {
        let view = &self.view_from_world;
        // In perspective, billboards stay upright on the screen but for the camera's own roll.
        let radians = if self.is_perspective() {
            -view.y_axis.x.atan2(view.y_axis.y + 1e-9)
        } else {
            view.x_axis.y.atan2(view.x_axis.x)
        };
        radians.to_degrees()
    }

    /// To homogeneous pixels, with the distance from the camera in z.
    pub fn pixel_from_world(&self, viewport: Viewport) -> Mat4 {
        let Viewport { half_size, density } = viewport;
        let center = half_size + self.pan * Vec2::new(density, -density);
        let pixel_from_clip = Mat4::from_cols(
            Vec4::X * half_size.x,
            Vec4::Y * -half_size.y,
            Vec4::ZERO,
            Vec4::from((center, 0.0, 1.0)),
        );
        let mut rows = (pixel_from_clip * self.clip_from_view * self.view_from_world).transpose();
        rows.z_axis = -self.view_from_world.row(2);
        rows.transpose()
    }

    /// A depth d is at the distance (x·d + y) / (z·d + w).
    pub fn distance_from_depth(&self) -> Vec4 {
        let Mat4 { z_axis, w_axis, .. } = self.clip_from_view.inverse();
        Vec4::new(-z_axis.z, -w_axis.z, z_axis.w, w_axis.w)
    }
}

/// −1 for each axis of a host's view space that is not as fxrun's: x right, y up, and looking down −z.
fn view_axes(projection: &Mat4) -> Vec3 {
    // Whatever way its depth runs, the middle of that range is in front of the camera.
    let middle = projection.as_dmat4().inverse() * DVec4::new(0.0, 0.0, 0.5, 1.0);
    let half_range = 0.5 / f64::from(projection.z_axis.z).abs();
    let looks_up_z = if projection.z_axis.w == 0.0 {
        middle.z > 1e-3 * half_range
    } else {
        projection.z_axis.w > 0.0
    };
    let sign = |is_reversed: bool| if is_reversed { -1.0 } else { 1.0 };
    Vec3::new(
        sign(projection.x_axis.x < 0.0),
        sign(projection.y_axis.y < 0.0),
        sign(looks_up_z),
    )
}
