//! Hanabi's emitters.

use bevy::prelude::*;
use bevy_hanabi::{
    AccelModifier, AlphaMode, Attribute, ColorOverLifetimeModifier, EffectAsset, EffectMaterial,
    ExprHandle, Gradient, HanabiPlugin, LinearDragModifier, Module, ParticleEffect,
    ParticleTextureModifier, SetAttributeModifier, SetPositionCircleModifier, SetSizeModifier,
    SetVelocityCircleModifier, ShapeDimension, SlotDimension, SpawnerSettings,
};

use crate::pictures::{VIEW, soft_disc};

const LIFETIME: f32 = 2.0;

pub struct Look {
    size: f32,
    born: Vec4,
    dying: Vec4,
    blend: AlphaMode,
}

pub const SPARK: Look = Look {
    size: 3.0,
    born: Vec4::new(1.0, 0.6, 0.2, 0.05),
    dying: Vec4::new(1.0, 0.1, 0.0, 0.0),
    blend: AlphaMode::Add,
};

pub const SMOKE: Look = Look {
    size: 48.0,
    born: Vec4::new(0.6, 0.6, 0.6, 0.1),
    dying: Vec4::new(0.6, 0.6, 0.6, 0.0),
    blend: AlphaMode::Blend,
};

/// An [`effect`] whose particles have random speeds.
pub fn random_effect(live: u32, radius: f32, look: Look) -> EffectAsset {
    let mut module = Module::default();
    let (slowest, fastest) = (module.lit(20.0), module.lit(120.0));
    let speed = module.uniform(slowest, fastest);
    effect(module, speed, live, radius, look)
}

/// An emitter that settles at `live` particles, born in a disc of the given radius.
pub fn effect(mut m: Module, speed: ExprHandle, live: u32, radius: f32, look: Look) -> EffectAsset {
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
    let sprite = ParticleTextureModifier::new(0);
    m.add_texture_slot("sprite", SlotDimension::D2);

    // Size and colour are render modifiers, so a particle stores 32 bytes and no more.
    let rate = SpawnerSettings::rate((live as f32 / LIFETIME).into());
    EffectAsset::new(live, rate, m)
        .with_alpha_mode(look.blend)
        .init(position)
        .init(velocity)
        .init(age)
        .init(lifetime)
        .update(gravity)
        .update(drag)
        .render(SetSizeModifier {
            size: Vec3::splat(look.size).into(),
        })
        .render(ColorOverLifetimeModifier::new(Gradient::linear(
            look.born, look.dying,
        )))
        .render(sprite)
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
    places: &[Vec2],
    shared_asset: bool,
) -> Vec<Entity> {
    app.add_plugins(HanabiPlugin);
    let world = app.world_mut();
    let sprite = world.add_asset(soft_disc());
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
