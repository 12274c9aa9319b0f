//! A game's effects: each moves, and is given a new value in every frame. Hanabi or fxrun's plugin draws them.

use std::f32::consts::PI;

use bevy::{asset::embedded_asset, prelude::*};
use bevy_fxrun::{Effect, FxrunPlugin};
use bevy_hanabi::{EffectProperties, Module};

use crate::{
    particles::{SPARK, add_emitters, effect, grid},
    pictures::soft_disc,
};

const ORBIT: f32 = 20.0;
const MEAN_SPEED: f32 = 70.0;
const SPEED_SWING: f32 = 50.0;

/// Goes around a point once in two seconds.
#[derive(Component)]
struct Orbit {
    centre: Vec2,
    phase: f32,
}

impl Orbit {
    fn angle(&self, time: &Time) -> f32 {
        self.phase + PI * time.elapsed_secs()
    }

    fn speed(&self, time: &Time) -> f32 {
        MEAN_SPEED + SPEED_SWING * self.angle(time).sin()
    }
}

fn orbits(count: u32) -> impl Iterator<Item = Orbit> {
    let centres = grid(count).into_iter().enumerate();
    centres.map(|(index, centre)| Orbit {
        centre,
        phase: index as f32,
    })
}

pub fn add_with_hanabi(app: &mut App, count: u32) {
    let mut module = Module::default();
    let speed = module.add_property("speed", MEAN_SPEED.into());
    let speed = module.prop(speed);
    let asset = effect(module, speed, 200, 10.0, SPARK);
    let entities = add_emitters(app, asset, soft_disc(), &grid(count), true);
    for (entity, orbit) in entities.into_iter().zip(orbits(count)) {
        let mut entity = app.world_mut().entity_mut(entity);
        entity.insert((orbit, EffectProperties::default()));
    }
    app.add_systems(Update, (go_around, drive_hanabi));
}

pub fn add_with_fxrun(app: &mut App, count: u32) {
    app.add_plugins(FxrunPlugin);
    embedded_asset!(app, "driven.ron");
    let assets = app.world().resource::<AssetServer>();
    let scene = assets.load("embedded://peer_bevy/driven.ron");
    for orbit in orbits(count) {
        app.world_mut().spawn((Effect::new(scene.clone()), orbit));
    }
    app.add_systems(Update, (go_around, drive_fxrun));
}

fn go_around(time: Res<Time>, mut effects: Query<(&Orbit, &mut Transform)>) {
    for (orbit, mut transform) in &mut effects {
        let position = orbit.centre + ORBIT * Vec2::from_angle(orbit.angle(&time));
        transform.translation = position.extend(0.0);
    }
}

fn drive_hanabi(time: Res<Time>, mut effects: Query<(&Orbit, &mut EffectProperties)>) {
    for (orbit, mut properties) in &mut effects {
        properties.set("speed", orbit.speed(&time).into());
    }
}

fn drive_fxrun(time: Res<Time>, mut effects: Query<(&Orbit, &mut Effect)>) {
    for (orbit, mut effect) in &mut effects {
        effect.drive("speed", orbit.speed(&time));
    }
}
