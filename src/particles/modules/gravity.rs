//! `gravity` and `damping`, which every emitter has.

use glam::Vec3;

use super::module::{Hook, Module, StepClock};
use crate::{
    particles::reach::TravelLimits,
    scene::Emitter,
    value::{Lately, StructLayout, wgsl_struct},
};

wgsl_struct! {
    pub struct GravityValues {
        gravity: Vec3,
        damping: f32,
    }
}

impl Module for GravityValues {
    const NAME: &str = "gravity";
    const VALUES: StructLayout = Self::LAYOUT;
    const HOOKS: &[Hook] = &[Hook::Travel, Hook::Pull];

    fn is_asked_for(_: &Emitter) -> bool {
        true
    }

    fn of(emitter: &Emitter, clock: StepClock) -> Self {
        Self {
            gravity: emitter.gravity.xyz(clock.middle),
            damping: emitter.damping.at(clock.middle),
        }
    }

    fn extend(emitter: &Emitter, lately: Lately, travel: &mut TravelLimits) {
        let [x, y, z] = [0, 1, 2].map(|axis| lately.bounds(&emitter.gravity[axis]));
        travel.least_gravity = Vec3::new(x.x, y.x, z.x);
        travel.greatest_gravity = Vec3::new(x.y, y.y, z.y);
        let least_damping = lately.bounds(&emitter.damping).x;
        if least_damping * travel.life > 0.01 {
            travel.coast = (1.0 - (-least_damping * travel.life).exp()) / least_damping;
        }
    }
}
