//! `radial_acceleration` and `tangential_acceleration`.

use glam::Vec2;

use super::module::{Hook, Module, StepClock};
use crate::{
    particles::reach::TravelLimits,
    scene::Emitter,
    value::{Lately, StructLayout, wgsl_struct},
};

wgsl_struct! {
    pub struct RadialValues {
        radial: f32,
        tangential: f32,
        padding: Vec2,
    }
}

impl Module for RadialValues {
    const NAME: &str = "radial";
    const VALUES: StructLayout = Self::LAYOUT;
    const HOOKS: &[Hook] = &[Hook::Pull];

    fn is_asked_for(emitter: &Emitter) -> bool {
        emitter.accelerates_radially()
    }

    fn of(emitter: &Emitter, clock: StepClock) -> Self {
        Self {
            radial: emitter.radial_acceleration.at(clock.middle),
            tangential: emitter.tangential_acceleration.at(clock.middle),
            padding: Vec2::ZERO,
        }
    }

    fn extend(emitter: &Emitter, lately: Lately, travel: &mut TravelLimits) {
        travel.pull += lately.largest(&emitter.radial_acceleration);
        travel.pull += lately.largest(&emitter.tangential_acceleration);
    }
}
