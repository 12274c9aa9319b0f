//! Lit, tumbling cubes.

use std::{borrow::Cow, f32::consts::TAU};

use bevy::prelude::*;
use bevy_hanabi::{
    AlphaMode, Attribute, BoxedModifier, EffectMesh, ExprError, HanabiPlugin, Modifier,
    ModifierContext, Module, ParticleEffect, RenderContext, RenderModifier, SetAttributeModifier,
    SetColorModifier, SetSizeModifier, ShaderWriter,
};

use crate::particles::{SPIN, fountain, random_speed};

const SIDE: f32 = 16.0;
const COLOR: Vec4 = Vec4::new(0.6, 0.5, 0.4, 1.0);

pub fn add(app: &mut App, count: u32) {
    app.add_plugins(HanabiPlugin);
    let (mut m, speed) = random_speed(20.0, 120.0);
    let (least, most) = (m.lit(Vec3::NEG_ONE), m.lit(Vec3::ONE));
    let axis = SetAttributeModifier::new(Attribute::F32X3_0, m.uniform(least, most));
    let (least, most) = (m.lit(0.0), m.lit(TAU));
    let angle = SetAttributeModifier::new(Attribute::F32_0, m.uniform(least, most));
    let effect = fountain(m, speed, count, 400.0)
        .with_alpha_mode(AlphaMode::Opaque)
        .init(axis)
        .init(angle)
        .render(SetSizeModifier {
            size: Vec3::splat(SIDE).into(),
        })
        .render(SetColorModifier::new(COLOR))
        .render(TumbleAndLight);
    let world = app.world_mut();
    let effect = world.add_asset(effect);
    let cube = world.add_asset(Mesh::from(Cuboid::from_length(1.0)));
    world.spawn((ParticleEffect::new(effect), EffectMesh(cube)));
}

/// Turns a particle about its own axis, and lights it with one lamp and a fill. Hanabi has no modifier for either.
#[derive(Clone, Copy, Reflect)]
struct TumbleAndLight;

impl Modifier for TumbleAndLight {
    fn context(&self) -> ModifierContext {
        ModifierContext::Render
    }

    fn as_render(&self) -> Option<&dyn RenderModifier> {
        Some(self)
    }

    fn attributes(&self) -> Cow<'_, [Attribute]> {
        Cow::Borrowed(&[])
    }

    fn boxed_clone(&self) -> BoxedModifier {
        Box::new(*self)
    }

    fn apply(&self, _: &mut Module, _: &mut ShaderWriter) -> Result<(), ExprError> {
        Err(ExprError::GraphEvalError("it only renders".into()))
    }
}

impl RenderModifier for TumbleAndLight {
    fn apply_render(&self, _: &mut Module, context: &mut RenderContext) -> Result<(), ExprError> {
        context.set_needs_normal();
        context.vertex_code += &format!(
            "let pole = normalize(particle.f32x3_0);
            let angle = particle.f32_0 + {:?} * particle.age;
            let along = pole * (1.0 - cos(angle));
            axis_x = axis_x * cos(angle) + cross(pole, axis_x) * sin(angle) + along * pole.x;
            axis_y = axis_y * cos(angle) + cross(pole, axis_y) * sin(angle) + along * pole.y;
            axis_z = cross(axis_x, axis_y);",
            SPIN.to_radians()
        );
        context.fragment_code +=
            "let lamp = dot(normalize(normal), normalize(vec3(-0.55, 0.7, 0.45)));
            color = vec4(color.rgb * (0.15 + 0.85 * saturate(lamp)), 1.0);";
        Ok(())
    }

    fn boxed_render_clone(&self) -> Box<dyn RenderModifier> {
        Box::new(*self)
    }

    fn as_modifier(&self) -> &dyn Modifier {
        self
    }
}
