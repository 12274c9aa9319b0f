//! The `ForceField` nodes that act on an emitter.

use glam::{Vec2, Vec3};

use super::module::{Actor, Hook, Module, StepClock, Surroundings};
use crate::{
    particles::{reach::TravelLimits, tables::Tables},
    scene::{Emitter, FieldKind, ForceField, Node, footprint::FIELD_VEC4S},
    value::{Lately, List, StructLayout, mean_scale, vec4s_in, wgsl_constants, wgsl_struct},
    world::{Instance, Moment},
};

wgsl_struct! {
    /// A force field during one step.
    struct FieldForce {
        position: Vec3,
        strength: f32,
        /// Its direction, or the axis of a vortex.
        axis: Vec3,
        /// 0 if it reaches everywhere.
        radius: f32,
        /// A [`FieldKind`].
        kind: u32,
        /// 1 if it fades towards its radius, or else 0.
        falloff: f32,
        kill_radius: f32,
        padding: f32,
    }
}

const _: () = assert!(vec4s_in::<FieldForce>() == FIELD_VEC4S);

wgsl_struct! {
    pub struct FieldsValues {
        /// Of [`FieldForce`].
        fields: List,
        padding: Vec2,
    }
}

impl Module for FieldsValues {
    const NAME: &str = "fields";
    const VALUES: StructLayout = Self::LAYOUT;
    const HOOKS: &[Hook] = &[Hook::Pull, Hook::Kill];
    const LOOKS_AROUND: bool = true;

    fn is_needed_by(actor: &Node) -> bool {
        actor.force_field().is_some()
    }

    fn of(_: &Emitter, _: StepClock) -> Self {
        Self::default()
    }

    fn look_around(&mut self, around: &Surroundings, step: i64, tables: &mut Tables) {
        let table = &mut tables.vec4s;
        self.fields = List {
            first: table.next(),
            count: fields_on(around).count() as u32,
        };
        let moment = around.grid.moment(step, 0.0);
        for (index, instance, field) in fields_on(around) {
            let force = if instance.acts_at(moment) {
                force_at(around, index, field, moment)
            } else {
                FieldForce::default()
            };
            table.push_struct(&force);
        }
    }

    fn sees_change(around: &Surroundings) -> bool {
        fields_on(around).any(|(_, instance, field)| instance.comes_or_moves() || field.varies())
    }

    fn extend_in_world(around: &Surroundings, travel: &mut TravelLimits) {
        for (_, instance, field) in fields_on(around) {
            let lately = Lately {
                driving: instance.clock.driving,
                ..around.lately
            };
            if field.kind != FieldKind::Drag {
                travel.pull += lately.largest(&field.strength);
            } else if lately.bounds(&field.strength).x < 0.0 {
                // It takes the damping away.
                travel.coast = travel.life;
            }
        }
    }

    fn shared_wgsl() -> String {
        FieldForce::LAYOUT.wgsl_with_reader("vec4s")
            + &wgsl_constants![
                FIELD_VEC4S,
                FIELD_DIRECTIONAL = FieldKind::Directional as u32,
                FIELD_VORTEX = FieldKind::Vortex as u32,
                FIELD_DRAG = FieldKind::Drag as u32,
            ]
    }
}

fn fields_on<'a>(
    around: &'a Surroundings,
) -> impl Iterator<Item = (usize, &'a Instance<'a>, &'a ForceField)> {
    around
        .nearby
        .actors
        .iter()
        .filter_map(|&Actor { index, .. }| {
            let instance = &around.world.instances[index];
            Some((index, instance, instance.node.force_field()?))
        })
}

fn force_at(around: &Surroundings, index: usize, field: &ForceField, moment: Moment) -> FieldForce {
    let instance = &around.world.instances[index];
    let clock = instance.clock_at(moment);
    let pose = around.world.pose_at(index, moment);
    let scale = mean_scale(&pose);
    let axis = if field.kind == FieldKind::Vortex {
        Vec3::Z
    } else {
        field.direction.xyz(clock)
    };
    let faded = instance.track.map_or(1.0, |track| {
        track.faded(1.0, instance.own_clock.time_at(moment))
    });
    FieldForce {
        position: pose.translation.into(),
        strength: field.strength.at(clock) * faded,
        axis: pose.transform_vector3(axis).normalize_or_zero(),
        radius: field.radius.at(clock) * scale,
        kind: field.kind as u32,
        falloff: f32::from(field.falloff),
        kill_radius: field.kill_radius.at(clock) * scale,
        padding: 0.0,
    }
}
