//! The lights of one instant, as shaders read them.

use glam::{Vec3, Vec4Swizzles};

use crate::{
    limits,
    scene::{LightKind, NodeKind},
    value::{mean_scale, wgsl_struct},
    world::{Lens, World},
};

wgsl_struct! {
    pub struct LightValues {
        /// A point light's position, or else the way to the light.
        source: Vec3,
        /// 1 or 0.
        is_point: f32,
        color: Vec3,
        /// 0 if it does not fade.
        inverse_radius: f32,
    }
}

#[derive(Default)]
pub struct Lighting {
    pub ambient: Vec3,
    pub lights: Vec<LightValues>,
}

impl Lighting {
    /// The scene's lights shine on the world, and never on the UI.
    pub fn new(world: &World, lens: &Lens, is_ui: bool) -> Self {
        if is_ui || !world.scene.has_lights {
            return Self::soft_key_light(lens);
        }
        let mut lighting = Self::default();
        for (index, instance) in world.instances.iter().enumerate() {
            let NodeKind::Light(light) = &instance.node.kind else {
                continue;
            };
            if !instance.is_present(world.now) {
                continue;
            }
            let clock = instance.clock;
            let opacity = world.whole_opacity(index);
            let written = light.color.at(clock);
            let color = written.xyz() * written.w * light.intensity.at(clock) * opacity;
            if color == Vec3::ZERO {
                continue;
            }
            match light.kind {
                LightKind::Ambient => lighting.ambient += color,
                LightKind::Directional => {
                    let travel = instance.pose.transform_vector3(light.direction.xyz(clock));
                    lighting
                        .lights
                        .push(LightValues::from_direction(-travel, color));
                }
                LightKind::Point => {
                    let radius = light.radius.at(clock) * mean_scale(&instance.pose);
                    lighting.lights.push(LightValues {
                        source: instance.pose.translation.into(),
                        is_point: 1.0,
                        color,
                        inverse_radius: if radius > 0.0 { radius.recip() } else { 0.0 },
                    });
                }
            }
        }
        // The scene's own come first, and the newest spawned ones last.
        let too_many = lighting.lights.len().saturating_sub(limits::LIGHTS);
        let first_dropped = limits::LIGHTS / 2;
        if too_many > 0 {
            lighting
                .lights
                .drain(first_dropped..first_dropped + too_many);
        }
        lighting
    }

    /// From the viewer's upper left, wherever the camera is.
    fn soft_key_light(lens: &Lens) -> Self {
        const KEY: f32 = 0.85;
        const FILL: f32 = 0.15;
        let to_world = lens.world_from_pixel();
        let right = Vec3::from(to_world.x_axis).normalize_or_zero();
        let up = -Vec3::from(to_world.y_axis).normalize_or_zero();
        let to_light = -0.55 * right + 0.7 * up + 0.45 * right.cross(up);
        Self {
            ambient: Vec3::splat(FILL),
            lights: vec![LightValues::from_direction(to_light, Vec3::splat(KEY))],
        }
    }
}

impl LightValues {
    fn from_direction(to_light: Vec3, color: Vec3) -> Self {
        Self {
            source: to_light.normalize_or_zero(),
            color,
            ..Self::default()
        }
    }
}
