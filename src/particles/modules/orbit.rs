//! `orbit`.

use glam::Vec3;

use super::module::{Hook, Module, StepClock};
use crate::{
    particles::reach::{OrbitExtremes, TravelLimits},
    scene::Emitter,
    value::{Lately, StructLayout, wgsl_struct},
};

wgsl_struct! {
    pub struct OrbitValues {
        axis: Vec3,
        speed: f32,
        padding: Vec3,
        radius: f32,
    }
}

impl Module for OrbitValues {
    const NAME: &str = "orbit";
    const VALUES: StructLayout = Self::LAYOUT;
    const HOOKS: &[Hook] = &[Hook::After, Hook::Place];
    const HAS_ATTRIBUTE: bool = true;

    fn is_asked_for(emitter: &Emitter) -> bool {
        emitter.orbit.is_some()
    }

    fn of(emitter: &Emitter, clock: StepClock) -> Self {
        let Some(orbit) = &emitter.orbit else {
            return Self::default();
        };
        Self {
            axis: orbit.axis.0.truncate(),
            speed: orbit.speed.at(clock.middle),
            padding: Vec3::ZERO,
            radius: orbit.radius.at(clock.middle),
        }
    }

    fn extend(emitter: &Emitter, lately: Lately, travel: &mut TravelLimits) {
        if let Some(orbit) = &emitter.orbit {
            travel.orbit = Some(OrbitExtremes {
                radius: lately.largest(&orbit.radius),
                radians_a_second: lately.largest(&orbit.speed).to_radians(),
            });
        }
    }
}
