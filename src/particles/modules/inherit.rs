//! An emitter's `inherit_velocity`.

use glam::Vec3;

use super::module::{Hook, Module, StepClock, Surroundings};
use crate::{
    scene::Emitter,
    value::{StructLayout, Vec4Table, wgsl_struct},
    world::jump_between,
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
    const HOOKS: &[Hook] = &[Hook::Spawn];

    fn is_asked_for(emitter: &Emitter) -> bool {
        emitter.inherit_velocity.largest_magnitude() > 0.0
    }

    fn of(emitter: &Emitter, clock: StepClock) -> Self {
        Self {
            velocity: Vec3::ZERO,
            share: emitter.inherit_velocity.at(clock.middle),
        }
    }

    fn look_around(&mut self, around: &Surroundings, step: i64, _: &mut Vec4Table) {
        if !Self::sees_change(around) {
            return;
        }
        // Where a host will have put it by the end of this step is not known yet.
        let step = step - i64::from(around.instance().is_hosted);
        let position_at = |fraction: f64| -> Vec3 {
            let moment = around.grid.moment(step, fraction);
            around
                .world
                .pose_at(around.index, moment)
                .translation
                .into()
        };
        let [start, end] = [0.0, 1.0].map(position_at);
        if jump_between([start, end], position_at).is_none() {
            self.velocity = (end - start) / around.grid.step_seconds as f32;
        }
    }

    fn sees_change(around: &Surroundings) -> bool {
        around.instance().moves && !around.is_local
    }
}
