//! Sparks with trails, made as Hanabi's own `worms` example makes them: each spark fires a point of a ribbon in every frame.

use bevy::prelude::*;
use bevy_hanabi::{
    AlphaMode, Attribute, ColorOverLifetimeModifier, EffectAsset, EffectParent,
    EmitSpawnEventModifier, EventEmitCondition, Gradient, HanabiPlugin, InheritAttributeModifier,
    Module, MotionIntegration, ParticleEffect, SetAttributeModifier, SetColorModifier,
    SetSizeModifier, SizeOverLifetimeModifier, SpawnerSettings,
};

use crate::particles::{fountain, grid, random_speed};

/// Of one emitter. Hanabi passes on at most 256 events from an effect in a frame.
const SPARKS: u32 = 200;
const POINTS: u32 = 9;
/// A point is first drawn a frame or two after the spark has left it, and must be whole until then.
const WHOLE_FRAMES: f32 = 2.0;
const LIFE_FRAMES: f32 = POINTS as f32 + 1.5;
const WIDTH: f32 = 3.0;
const COLOR: Vec4 = Vec4::new(1.0, 0.6, 0.2, 0.5);

pub fn add(app: &mut App, emitters: u32) {
    app.add_plugins(HanabiPlugin);
    let world = app.world_mut();
    let (heads, ribbons) = (world.add_asset(heads()), world.add_asset(ribbons()));
    for (seed, place) in (1..).zip(grid(emitters)) {
        let effect = ParticleEffect {
            handle: heads.clone(),
            prng_seed: Some(seed),
        };
        let place = Transform::from_translation(place.extend(0.0));
        let parent = world.spawn((effect, place)).id();
        world.spawn((
            ParticleEffect::new(ribbons.clone()),
            EffectParent::new(parent),
        ));
    }
}

fn heads() -> EffectAsset {
    let (mut m, speed) = random_speed(100.0, 300.0);
    let ribbon = SetAttributeModifier::new(Attribute::U32_0, m.attr(Attribute::PARTICLE_COUNTER));
    let fire = EmitSpawnEventModifier {
        condition: EventEmitCondition::Always,
        count: m.lit(1_u32),
        child_index: 0,
    };
    fountain(m, speed, SPARKS, 10.0)
        .with_alpha_mode(AlphaMode::Add)
        .init(ribbon)
        .update(fire)
        .render(SetSizeModifier {
            size: Vec3::splat(WIDTH).into(),
        })
        .render(SetColorModifier::new(COLOR))
}

fn ribbons() -> EffectAsset {
    let mut m = Module::default();
    let ribbon = SetAttributeModifier::new(Attribute::RIBBON_ID, m.parent_attr(Attribute::U32_0));
    let age = SetAttributeModifier::new(Attribute::AGE, m.lit(0.0));
    let seconds = LIFE_FRAMES / 60.0;
    let lifetime = SetAttributeModifier::new(Attribute::LIFETIME, m.lit(seconds));
    EffectAsset::new(SPARKS * (POINTS + 2), SpawnerSettings::default(), m)
        .with_alpha_mode(AlphaMode::Add)
        .with_motion_integration(MotionIntegration::None)
        .init(InheritAttributeModifier::new(Attribute::POSITION))
        .init(ribbon)
        .init(age)
        .init(lifetime)
        .render(SizeOverLifetimeModifier {
            gradient: Gradient::from_keys(taper(Vec3::splat(WIDTH), Vec3::ZERO)),
            screen_space_size: false,
        })
        .render(ColorOverLifetimeModifier::new(Gradient::from_keys(taper(
            COLOR,
            COLOR.with_w(0.0),
        ))))
}

fn taper<T: Copy>(whole: T, gone: T) -> [(f32, T); 3] {
    [
        (0.0, whole),
        (WHOLE_FRAMES / LIFE_FRAMES, whole),
        (1.0, gone),
    ]
}
