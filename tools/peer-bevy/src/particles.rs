//! Hanabi's emitters.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_hanabi::{
    AccelModifier, AlphaMode, Attribute, ColorOverLifetimeModifier, EffectAsset, EffectMaterial,
    ExprHandle, Gradient, HanabiPlugin, LinearDragModifier, Module, OrientMode, OrientModifier,
    ParticleEffect, ParticleTextureModifier, SetAttributeModifier, SetPositionCircleModifier,
    SetSizeModifier, SetVelocityCircleModifier, ShapeDimension, SlotDimension, SpawnerSettings,
};

use crate::pictures::VIEW;

const LIFETIME: f32 = 2.0;

pub struct Look {
    size: f32,
    born: Vec4,
    dying: Vec4,
    blend: AlphaMode,
    spins: bool,
}

pub const SPARK: Look = Look {
    size: 3.0,
    born: Vec4::new(1.0, 0.6, 0.2, 0.05),
    dying: Vec4::new(1.0, 0.1, 0.0, 0.0),
    blend: AlphaMode::Add,
    spins: false,
};

pub const SMOKE: Look = Look {
    size: 48.0,
    born: Vec4::new(0.6, 0.6, 0.6, 0.1),
    dying: Vec4::new(0.6, 0.6, 0.6, 0.0),
    blend: AlphaMode::Blend,
    spins: false,
};

pub const PUFF: Look = Look {
    size: 56.0,
    spins: true,
    ..SMOKE
};

/// Degrees a second, for whatever spins or tumbles.
pub const SPIN: f32 = 90.0;

/// A module, and in it a speed that differs from particle to particle.
pub fn random_speed(slowest: f32, fastest: f32) -> (Module, ExprHandle) {
    let mut module = Module::default();
    let (slowest, fastest) = (module.lit(slowest), module.lit(fastest));
    let speed = module.uniform(slowest, fastest);
    (module, speed)
}

/// An [`effect`] whose particles have random speeds.
pub fn random_effect(live: u32, radius: f32, look: Look) -> EffectAsset {
    let (module, speed) = random_speed(20.0, 120.0);
    effect(module, speed, live, radius, look)
}

/// An emitter that settles at `live` particles, born in a disc of the given radius. They have no look yet.
pub fn fountain(mut m: Module, speed: ExprHandle, live: u32, radius: f32) -> EffectAsset {
    let (center, axis) = (m.lit(Vec3::ZERO), m.lit(Vec3::Z));
    let position = SetPositionCircleModifier {
        center,
        axis,
        radius: m.lit(radius),
        dimension: ShapeDimension::Volume,
    };
    let velocity = SetVelocityCircleModifier {
        center,
        axis,
        speed,
    };
    let age = SetAttributeModifier::new(Attribute::AGE, m.lit(0.0));
    let lifetime = SetAttributeModifier::new(Attribute::LIFETIME, m.lit(LIFETIME));
    let gravity = AccelModifier::constant(&mut m, Vec3::new(0.0, -40.0, 0.0));
    let drag = LinearDragModifier::constant(&mut m, 0.2);
    let rate = SpawnerSettings::rate((live as f32 / LIFETIME).into());
    EffectAsset::new(live, rate, m)
        .init(position)
        .init(velocity)
        .init(age)
        .init(lifetime)
        .update(gravity)
        .update(drag)
}

/// A [`fountain`] of textured quads.
pub fn effect(mut m: Module, speed: ExprHandle, live: u32, radius: f32, look: Look) -> EffectAsset {
    m.add_texture_slot("sprite", SlotDimension::D2);
    let spin = look.spins.then(|| spin(&mut m));

    // Size and colour are render modifiers, so a particle stores 32 bytes and no more.
    let effect = fountain(m, speed, live, radius)
        .with_alpha_mode(look.blend)
        .render(SetSizeModifier {
            size: Vec3::splat(look.size).into(),
        })
        .render(ColorOverLifetimeModifier::new(Gradient::linear(
            look.born, look.dying,
        )))
        .render(ParticleTextureModifier::new(0));
    match spin {
        Some((start, turn)) => effect.init(start).render(turn),
        None => effect,
    }
}

/// A random angle at birth, and a steady turn from there.
fn spin(m: &mut Module) -> (SetAttributeModifier, OrientModifier) {
    let (least, most) = (m.lit(0.0), m.lit(TAU));
    let start = SetAttributeModifier::new(Attribute::F32_0, m.uniform(least, most));
    let (at_birth, age) = (m.attr(Attribute::F32_0), m.attr(Attribute::AGE));
    let rate = m.lit(SPIN.to_radians());
    let turned = m.mul(age, rate);
    let turn = OrientModifier::new(OrientMode::ParallelCameraDepthPlane);
    (start, turn.with_rotation(m.add(at_birth, turned)))
}

/// The centres of the first `n` cells of a near-square grid over the view, from the top left.
pub fn grid(n: u32) -> Vec<Vec2> {
    let columns = (n as f32 * VIEW.x / VIEW.y).sqrt().ceil() as u32;
    let cells = UVec2::new(columns, n.div_ceil(columns)).as_vec2();
    (0..n)
        .map(|i| (UVec2::new(i % columns, i / columns).as_vec2() + 0.5) / cells)
        .map(|uv| Vec2::new(uv.x - 0.5, 0.5 - uv.y) * VIEW)
        .collect()
}

pub fn add_emitters(
    app: &mut App,
    effect: EffectAsset,
    sprite: Image,
    places: &[Vec2],
    shared_asset: bool,
) -> Vec<Entity> {
    app.add_plugins(HanabiPlugin);
    let world = app.world_mut();
    let sprite = world.add_asset(sprite);
    let shared = shared_asset.then(|| world.add_asset(effect.clone()));
    let mut entities = Vec::new();
    for (seed, place) in (1..).zip(places) {
        let handle = shared
            .clone()
            .unwrap_or_else(|| world.add_asset(effect.clone()));
        let entity = world.spawn((
            ParticleEffect {
                handle,
                prng_seed: Some(seed),
            },
            EffectMaterial {
                images: vec![sprite.clone()],
            },
            Transform::from_translation(place.extend(0.0)),
        ));
        entities.push(entity.id());
    }
    entities
}
