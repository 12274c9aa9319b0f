//! An emitter's `inherit_velocity`.

use glam::Vec3;

use super::{
    module::{Hook, Module, StepClock, Surroundings},
    watched::Watched,
};
use crate::{
    particles::tables::Tables,
    scene::Emitter,
    value::{StructLayout, wgsl_struct},
};

wgsl_struct! {
    pub struct InheritValues {
        /// The emitter's own.
        velocity: Vec3,
        share: f32,
    }
}

impl Module for InheritValues {
    const NAME: &str = "inherit";
    const VALUES: StructLayout = Self::LAYOUT;
    const HOOKS: &[Hook] = &[Hook::Birth];
    const LOOKS_AROUND: bool = true;

    fn is_asked_for(emitter: &Emitter) -> bool {
        emitter.inherit_velocity.largest_magnitude() > 0.0
    }

    fn of(emitter: &Emitter, clock: StepClock) -> Self {
        Self {
            velocity: Vec3::ZERO,
            share: emitter.inherit_velocity.at(clock.middle),
        }
    }

    fn look_around(&mut self, around: &Surroundings, step: i64, _: &mut Tables) {
        if !Self::sees_change(around) {
            return;
        }
        let [start, end] = Watched::new(around, around.index, step).poses();
        let way = Vec3::from(end.translation - start.translation);
        self.velocity = way / around.grid.step_seconds as f32;
    }

    fn sees_change(around: &Surroundings) -> bool {
        around.instance().moves && !around.is_local
    }
}
