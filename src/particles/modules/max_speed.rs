//! `max_speed`.

use glam::Vec3;

use super::module::{Hook, Module, StepClock};
use crate::{
    particles::reach::TravelLimits,
    scene::Emitter,
    value::{Lately, StructLayout, wgsl_struct},
};

wgsl_struct! {
    pub struct MaxSpeedValues {
        padding: Vec3,
        speed: f32,
    }
}

impl Module for MaxSpeedValues {
    const NAME: &str = "max_speed";
    const VALUES: StructLayout = Self::LAYOUT;
    const HOOKS: &[Hook] = &[Hook::Pull];

    fn is_asked_for(emitter: &Emitter) -> bool {
        emitter.max_speed.is_some()
    }

    fn of(emitter: &Emitter, clock: StepClock) -> Self {
        let limit = emitter.max_speed.as_ref();
        Self {
            padding: Vec3::ZERO,
            speed: limit.map_or(f32::MAX, |speed| speed.at(clock.middle)),
        }
    }

    fn extend(emitter: &Emitter, _: Lately, travel: &mut TravelLimits) {
        // It only shortens a way, unless the launch that it has cut short is taken away again.
        travel.is_known &= !emitter.changes_launch();
    }
}
