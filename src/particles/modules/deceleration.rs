//! `deceleration`.

use glam::Vec3;

use super::module::{Hook, Module, StepClock};
use crate::{
    particles::reach::TravelLimits,
    scene::Emitter,
    value::{Lately, StructLayout, wgsl_struct},
};

wgsl_struct! {
    pub struct DecelerationValues {
        padding: Vec3,
        rate: f32,
    }
}

impl Module for DecelerationValues {
    const NAME: &str = "deceleration";
    const VALUES: StructLayout = Self::LAYOUT;
    const HOOKS: &[Hook] = &[Hook::Travel, Hook::Pull];

    fn is_asked_for(emitter: &Emitter) -> bool {
        emitter.decelerates()
    }

    fn of(emitter: &Emitter, clock: StepClock) -> Self {
        Self {
            padding: Vec3::ZERO,
            rate: emitter.deceleration.at(clock.middle),
        }
    }

    fn extend(emitter: &Emitter, lately: Lately, travel: &mut TravelLimits) {
        // By itself it only shortens a way. But it acts on the velocity before a change of the launch.
        if emitter.changes_launch() {
            travel.pull += lately.largest(&emitter.deceleration);
        }
    }
}
