//! `noise`.

use glam::Vec3;

use super::module::{Hook, Module, StepClock, Surroundings};
use crate::{
    effect::wgsl,
    particles::{reach::TravelLimits, tables::Tables},
    scene::Emitter,
    value::{Lately, StructLayout, wgsl_struct},
};

const PERIOD: f64 = wgsl::NOISE_PERIOD as f64;
/// The shader scales noise by a measured peak, which it may pass a little.
const MARGIN: f32 = 1.2;

wgsl_struct! {
    pub struct NoiseValues {
        strength: f32,
        frequency: f32,
        /// How far it has scrolled now and a loop ago, and the weight of the latter. A seamless scene
        /// cross-fades the two, so that it ends as it began.
        scroll_now: f32,
        scroll_before: f32,
        weight_before: f32,
        octaves: u32,
        /// 1 if it flows in three dimensions.
        is_solid: u32,
        padding: f32,
        /// What positions are counted from.
        origin: Vec3,
        more_padding: f32,
    }
}

impl Module for NoiseValues {
    const NAME: &str = "noise";
    const VALUES: StructLayout = Self::LAYOUT;
    const HOOKS: &[Hook] = &[Hook::Flow];
    const LOOKS_AROUND: bool = true;

    fn is_asked_for(emitter: &Emitter) -> bool {
        emitter.noise().is_some()
    }

    fn of(emitter: &Emitter, clock: StepClock) -> Self {
        let Some(noise) = emitter.noise() else {
            return Self::default();
        };
        let clock = clock.start;
        let mut values = Self {
            strength: noise.strength.at(clock),
            frequency: noise.frequency.at(clock),
            octaves: noise.octaves,
            is_solid: emitter.has_solid_noise().into(),
            ..Self::default()
        };
        if noise.scroll_speed != 0.0 {
            let time = clock.wrapped();
            values.scroll_now = within_period(time * noise.scroll_speed);
            if let Some(length) = clock.loop_seconds {
                values.scroll_before = within_period((time - length) * noise.scroll_speed);
                values.weight_before = (time / length) as f32;
            }
        }
        values
    }

    fn look_around(&mut self, around: &Surroundings, _: i64, _: &mut Tables) {
        self.origin = around.origin();
    }

    fn extend(emitter: &Emitter, lately: Lately, travel: &mut TravelLimits) {
        if let Some(noise) = emitter.noise() {
            travel.flow += MARGIN * lately.largest(&noise.strength);
        }
    }
}

/// The same place in the noise, near enough to 0 for an `f32` to be precise.
fn within_period(cells: f64) -> f32 {
    let half_period = PERIOD / 2.0;
    ((cells + half_period).rem_euclid(PERIOD) - half_period) as f32
}
