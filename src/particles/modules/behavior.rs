//! `behavior`: the user's own WGSL.

use glam::{Vec3, Vec4};

use super::module::{Hook, Module, ModulePicture, StepClock, Surroundings};
use crate::{
    effect::TEXTURE_NAMES,
    particles::tables::Tables,
    post::{behavior_values, material_pictures, parameters},
    scene::Emitter,
    value::{Clock, StructLayout, vec4s_in, wgsl_constants, wgsl_struct},
};

wgsl_struct! {
    pub struct BehaviorValues {
        /// What positions are counted from.
        origin: Vec3,
        /// Where its `fx` and its parameters are in the table.
        slots: u32,
    }
}

impl Module for BehaviorValues {
    const NAME: &str = "behavior";
    const VALUES: StructLayout = Self::LAYOUT;
    const HOOKS: &[Hook] = &[Hook::Birth, Hook::Spawn, Hook::After, Hook::Place];
    const LOOKS_AROUND: bool = true;
    const HAS_ATTRIBUTE: bool = true;

    fn is_asked_for(emitter: &Emitter) -> bool {
        emitter.behavior.is_some()
    }

    fn of(_: &Emitter, _: StepClock) -> Self {
        Self::default()
    }

    fn listed_values(emitter: &Emitter, clock: Clock) -> Vec<Vec4> {
        let behavior = emitter.behavior.as_deref();
        behavior.map_or(Vec::new(), |behavior| {
            parameters(behavior, clock).into_vec()
        })
    }

    fn look_around(&mut self, around: &Surroundings, step: i64, tables: &mut Tables) {
        self.origin = around.origin();
        if let Some(behavior) = around.emitter.behavior.as_deref() {
            let clock = around.instance().clock_at(around.grid.moment(step, 0.0));
            self.slots = tables.vec4s.push(behavior_values(behavior, clock));
        }
    }

    fn sees_change(around: &Surroundings) -> bool {
        let behavior = around.emitter.behavior.as_ref();
        behavior.is_some_and(|behavior| behavior.varies())
    }

    fn pictures(around: &Surroundings) -> Vec<ModulePicture> {
        let behavior = around.emitter.behavior.iter();
        let pictures = behavior.flat_map(|own| material_pictures(own, around.instance().clock));
        let named = TEXTURE_NAMES.into_iter().zip(pictures);
        named
            .map(|(name, picture)| ModulePicture {
                name,
                picture: picture.given().cloned(),
            })
            .collect()
    }

    fn shared_wgsl() -> String {
        wgsl_constants![BEHAVIOR_VEC4S = vec4s_in::<Self>()]
    }
}
