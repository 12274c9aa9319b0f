//! The forces on a stream at each step, as `shaders/particles/forces.wgsl` reads them.

use glam::Vec3;

use super::{
    job::EmitterContext,
    layout::{FieldForce, Job},
    tables::Tables,
    values::own_forces,
};
use crate::{
    limits,
    scene::{Emitter, FieldKind, ForceField, NodeKind, ParticleSpace, footprint::FORCE_VEC4S},
    value::mean_scale,
    world::{Moment, World},
};

#[derive(Clone, Copy)]
pub struct ActingField<'a> {
    index: usize,
    field: &'a ForceField,
}

pub fn all_fields<'a>(world: &World<'a>) -> Vec<ActingField<'a>> {
    let instances = world
        .instances
        .iter()
        .enumerate()
        .filter(|(_, instance)| instance.run.is_some());
    instances
        .filter_map(|(index, instance)| {
            if let NodeKind::ForceField(field) = &instance.node.kind {
                Some(ActingField { index, field })
            } else {
                None
            }
        })
        .collect()
}

/// The fields that act on an emitter; of too many, the newest.
pub fn fields_on<'a>(
    world: &World,
    index: usize,
    emitter: &Emitter,
    all: &[ActingField<'a>],
) -> Vec<ActingField<'a>> {
    let instance = &world.instances[index];
    let acts = |ActingField { index, field }: &&ActingField| {
        field.names(&instance.node.path)
            && world.instances[*index].is_ui == instance.is_ui
            && emitter.space == ParticleSpace::World
    };
    let mut fields: Vec<_> = all.iter().filter(acts).copied().collect();
    fields.drain(..fields.len().saturating_sub(limits::FIELDS));
    fields
}

impl ActingField<'_> {
    fn varies(&self, world: &World) -> bool {
        let instance = &world.instances[self.index];
        let field = self.field;
        let is_cued = instance.is_transient
            || instance.track.is_some()
            || instance.run.is_some_and(|run| run.until.is_finite());
        is_cued || instance.moves || field.varies()
    }

    fn forces_at(&self, world: &World, moment: Moment) -> FieldForce {
        let instance = &world.instances[self.index];
        let field = self.field;
        // A field that has always been there also acts on prewarmed particles.
        if !instance.is_present(moment) && (instance.is_transient || moment.real >= 0.0) {
            return FieldForce::default();
        }
        let clock = instance.clock_at(moment);
        let pose = world.pose_at(self.index, moment);
        let scale = mean_scale(&pose);
        let axis = if field.kind == FieldKind::Vortex {
            Vec3::Z
        } else {
            field.direction.xyz(clock)
        };
        let faded = instance
            .track
            .map_or(1.0, |track| track.faded(1.0, moment.real));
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
}

/// Writes the forces of the last `steps` steps, or one entry for all if nothing varies.
pub fn write(
    context: &EmitterContext,
    fields: &[ActingField],
    steps: i64,
    job: &mut Job,
    tables: &mut Tables,
) {
    let &EmitterContext {
        world,
        instance,
        emitter,
        profile,
        values,
        grid,
        ..
    } = context;
    let varies = profile.forces_vary || fields.iter().any(|field| field.varies(world));
    job.forces = tables.vec4s.next();
    job.fields = fields.len() as u32;
    job.forces_stride = FORCE_VEC4S * (1 + job.fields);
    job.forces_last = if varies { steps as u32 } else { 0 };
    for ago in 0..=i64::from(job.forces_last) {
        let moment = if varies {
            grid.moment(grid.now - ago, 0.0)
        } else {
            world.now
        };
        let own = if profile.forces_vary {
            own_forces(emitter, instance.clock_at(moment), grid.step_seconds)
        } else {
            values.forces
        };
        tables.vec4s.push_struct(&own);
        for field in fields {
            tables.vec4s.push_struct(&field.forces_at(world, moment));
        }
        if tables.is_over_limit() {
            return;
        }
    }
}

/// The greatest acceleration that the fields can give.
pub fn strongest_pull(fields: &[ActingField]) -> f32 {
    fields
        .iter()
        .filter(|field| field.field.kind != FieldKind::Drag)
        .map(|field| field.field.strength.largest_magnitude())
        .sum()
}
