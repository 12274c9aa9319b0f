//! `drift`.

use glam::Vec3;

use super::module::{Hook, Module, StepClock};
use crate::{
    particles::reach::TravelLimits,
    scene::Emitter,
    value::{Lately, StructLayout, wgsl_struct},
};

wgsl_struct! {
    pub struct DriftValues {
        velocity: Vec3,
        padding: f32,
    }
}

impl Module for DriftValues {
    const NAME: &str = "drift";
    const VALUES: StructLayout = Self::LAYOUT;
    const HOOKS: &[Hook] = &[Hook::Travel, Hook::Flow];

    fn is_asked_for(emitter: &Emitter) -> bool {
        emitter.drifts()
    }

    fn of(emitter: &Emitter, clock: StepClock) -> Self {
        Self {
            velocity: emitter.drift.xyz(clock.middle),
            padding: 0.0,
        }
    }

    fn extend(emitter: &Emitter, lately: Lately, travel: &mut TravelLimits) {
        travel.flow += lately.largest_of(&emitter.drift);
    }
}
