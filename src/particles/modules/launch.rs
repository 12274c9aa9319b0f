//! `speed_scale` and `steer`.

use glam::Vec2;

use super::module::{Hook, Module, StepClock};
use crate::{
    particles::reach::TravelLimits,
    scene::Emitter,
    value::{Lately, StructLayout, wgsl_struct},
};

wgsl_struct! {
    pub struct LaunchValues {
        speed_scale: f32,
        steer: f32,
        padding: Vec2,
    }
}

impl Module for LaunchValues {
    const NAME: &str = "launch";
    const VALUES: StructLayout = Self::LAYOUT;
    const HOOKS: &[Hook] = &[Hook::Travel, Hook::Before, Hook::After];
    const HAS_ATTRIBUTE: bool = true;

    fn is_asked_for(emitter: &Emitter) -> bool {
        emitter.changes_launch()
    }

    fn of(emitter: &Emitter, clock: StepClock) -> Self {
        Self {
            speed_scale: emitter.speed_scale.at(clock.middle),
            steer: emitter.steer.at(clock.middle),
            padding: Vec2::ZERO,
        }
    }

    fn extend(emitter: &Emitter, lately: Lately, travel: &mut TravelLimits) {
        // A bounce may keep a part of the launch that would have been taken back.
        travel.speed_scale = lately.largest(&emitter.speed_scale).max(1.0);
    }
}
