//! What a module must say of itself.

use std::sync::Arc;

use bytemuck::Pod;
use glam::{Vec3, Vec4};

use crate::{
    assets::Picture,
    particles::{grid::Grid, reach::TravelLimits, run::EmitterRun, tables::Tables},
    scene::{Emitter, Node},
    value::{Clock, Lately, StructLayout, Vec4Table, vec4s_in, vec4s_of},
    world::{Instance, Moment, View, World},
};

/// When a module's shader is called, and with what `so_far`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    /// The `Born`, which is worked out anew in each pass. With an id of 0 it is never born.
    Birth,
    /// The `Motion` at birth.
    Spawn,
    /// The `Motion` at any age, for a stream that is not stepped. The next six are for one that is.
    Travel,
    /// The `Motion` at the start of a step.
    Before,
    /// The `Pull` during a step.
    Pull,
    /// A velocity that carries the particle along, and is not damped.
    Flow,
    /// The first `Contact` on its way.
    Meet,
    /// The `Motion` at the end of a step. It dies there if that has the flag `DEAD`.
    After,
    /// The share of a step at which it dies.
    Kill,
    /// Where it is seen, which changes nothing of its motion.
    Place,
}

/// The instances of other nodes that act on an emitter.
#[derive(Clone, Default)]
pub struct Nearby {
    /// Force fields and colliders. Each leaves its motion no closed form.
    pub actors: Vec<Actor>,
    /// What it seeks.
    pub goal: Option<usize>,
    /// What its particles are born on.
    pub birthplace: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Actor {
    pub index: usize,
    /// For a collider: the instance whose silhouette it is.
    pub figure: Option<usize>,
}

/// A texture that a module's shader declares under this name. With no picture it is white.
pub struct ModulePicture {
    pub name: &'static str,
    pub picture: Option<Arc<Picture>>,
}

/// One stream in its world.
pub struct Surroundings<'a> {
    pub world: &'a World<'a>,
    pub view: &'a View,
    pub index: usize,
    pub emitter: &'a Emitter,
    pub nearby: &'a Nearby,
    pub grid: &'a Grid<'a>,
    /// `None` for a stream that another's particles fire.
    pub run: Option<&'a EmitterRun<'a>>,
    pub is_local: bool,
    /// For the bounds of the emitter's values.
    pub lately: Lately<'a>,
}

impl Surroundings<'_> {
    pub fn instance(&self) -> &Instance<'_> {
        &self.world.instances[self.index]
    }

    /// The point of the scene that the particles' positions are counted from.
    pub fn origin(&self) -> Vec3 {
        if self.is_local {
            Vec3::ZERO
        } else {
            self.instance().scene_origin()
        }
    }

    /// The start and the end of a step.
    pub fn ends_of(&self, step: i64) -> [Moment; 2] {
        [0.0, 1.0].map(|fraction| self.grid.moment(step, fraction))
    }
}

/// The emitter's clock during one step.
#[derive(Clone, Copy)]
pub struct StepClock<'a> {
    pub start: Clock<'a>,
    pub middle: Clock<'a>,
}

pub trait Module: Pod {
    /// Of its shader's file, and the start of its functions' names.
    const NAME: &str;
    const VALUES: StructLayout;
    const HOOKS: &[Hook];
    /// Whether a stepped particle keeps a `vec4` for it, at `NAME_ATTRIBUTE`.
    const HAS_ATTRIBUTE: bool = false;
    /// Whether [`Self::look_around`] is called. A stream with such a module is written anew in each frame.
    const LOOKS_AROUND: bool = false;

    /// Whether the emitter's own fields ask for it.
    fn is_asked_for(_: &Emitter) -> bool {
        false
    }

    /// Whether a force field or a collider does.
    fn is_needed_by(_: &Node) -> bool {
        false
    }

    /// What follows from the emitter's own fields. Those may be a `Life` or a `Vary`, so each value
    /// must be a sum of multiples of them.
    fn of(emitter: &Emitter, clock: StepClock) -> Self;

    /// Any more that take `Life` and `Vary`. Their variations come after those of its own `vec4`s.
    fn listed_values(_: &Emitter, _: Clock) -> Vec<Vec4> {
        Vec::new()
    }

    /// Fills in what follows from the rest of the world. Lists go in the tables.
    fn look_around(&mut self, _: &Surroundings, _step: i64, _: &mut Tables) {}

    fn pictures(_: &Surroundings) -> Vec<ModulePicture> {
        Vec::new()
    }

    /// Whether that can differ from step to step.
    fn sees_change(_: &Surroundings) -> bool {
        false
    }

    /// Takes in the most that it can do to a particle. If it does not know, no stream with it is culled.
    fn extend(_: &Emitter, _: Lately, travel: &mut TravelLimits) {
        travel.is_known = false;
    }

    /// The same, for one that knows only once it can look around.
    fn extend_in_world(around: &Surroundings, travel: &mut TravelLimits) {
        Self::extend(around.emitter, around.lately, travel);
    }

    /// Any other structs and constants that its shader needs.
    fn shared_wgsl() -> String {
        String::new()
    }
}

/// A [`Module`] without its type.
pub struct Listed {
    pub name: &'static str,
    pub values: StructLayout,
    pub vec4s: u32,
    pub hooks: &'static [Hook],
    pub has_attribute: bool,
    pub looks_around: bool,
    pub is_asked_for: fn(&Emitter) -> bool,
    pub is_needed_by: fn(&Node) -> bool,
    pub own_values: fn(&Emitter, StepClock) -> Vec<Vec4>,
    /// Appends its values during a step to the first table, and their lists to the others.
    pub write: fn(&Surroundings, StepClock, i64, &mut Vec4Table, &mut Tables),
    pub pictures: fn(&Surroundings) -> Vec<ModulePicture>,
    pub sees_change: fn(&Surroundings) -> bool,
    pub extend: fn(&Emitter, Lately, &mut TravelLimits),
    pub extend_in_world: fn(&Surroundings, &mut TravelLimits),
    pub shared_wgsl: fn() -> String,
}

impl Listed {
    pub const fn of<M: Module>() -> Self {
        assert!(
            size_of::<M>().is_multiple_of(16),
            "values must fill whole `vec4`s"
        );
        Self {
            name: M::NAME,
            values: M::VALUES,
            vec4s: vec4s_in::<M>(),
            hooks: M::HOOKS,
            has_attribute: M::HAS_ATTRIBUTE,
            looks_around: M::LOOKS_AROUND,
            is_asked_for: M::is_asked_for,
            is_needed_by: M::is_needed_by,
            own_values: |emitter, clock| {
                let mut values = vec4s_of(&M::of(emitter, clock));
                values.extend(M::listed_values(emitter, clock.start));
                values
            },
            write: |around, clock, step, entries, tables| {
                let mut values = M::of(around.emitter, clock);
                if M::LOOKS_AROUND {
                    values.look_around(around, step, tables);
                }
                entries.push_struct(&values);
            },
            pictures: M::pictures,
            sees_change: M::sees_change,
            extend: M::extend,
            extend_in_world: M::extend_in_world,
            shared_wgsl: M::shared_wgsl,
        }
    }
}
