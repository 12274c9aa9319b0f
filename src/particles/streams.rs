//! Turns a world's emitters into streams of particles, each a job for the GPU.

use std::sync::Arc;

use super::{
    Stream, Tables,
    births::{self, BirthSchedule, Births, Grid},
    group::GroupWriter,
    memory::{StatePool, Timeline},
    profile::{Profile, Profiles},
    route::{REMEMBERED_STEPS, Route, Routes},
};
use crate::{
    diagnostic::Diagnostic,
    limits,
    scene::{
        ParticleSpace,
        footprint::{Cause, Culprit, Tally, UPLOAD_COPIES},
    },
    world::{Instance, View, World},
};

/// All that particles remember from frame to frame. None of it changes a picture.
#[derive(Default)]
pub struct ParticleCache {
    pub states: StatePool,
    profiles: Profiles,
    /// For each of the two timelines.
    routes: [Routes; 2],
}

/// Every stream, in the order of the instances that draw them.
pub fn streams<'a>(
    world: &World<'a>,
    view: &View,
    timeline: Timeline,
    ParticleCache {
        states,
        profiles,
        routes,
    }: &mut ParticleCache,
    tables: &mut Tables,
    tally: &mut Tally,
) -> Result<Vec<Stream<'a>>, Diagnostic> {
    let profiles = &profiles.of(world);
    let mut writer = GroupWriter::new(world, view, profiles, tables, tally);
    let mut total = 0;
    let routes = &mut routes[timeline as usize];
    let mut earlier = std::mem::take(routes);
    let mut route_room = REMEMBERED_STEPS;
    for (index, instance) in world.instances.iter().enumerate() {
        let Some(mut source) = profiles[index]
            .as_ref()
            .and_then(|profile| source(world, index, profile))
        else {
            continue;
        };
        let over = |what: &str| {
            Diagnostic::error(format!(
                "`{}` brings the scene past the limit of {what}",
                instance.node.path
            ))
            .at(&instance.node.span)
        };
        if instance.moves {
            source.route = earlier
                .remove(&instance.clock.seed)
                .unwrap_or_default()
                .resumed(world, index, &source.grid, route_room);
        }
        let (births, cap) = living(&source, profiles);
        route_room = route_room.saturating_sub(source.route.remembered_steps());
        routes.extend(
            instance
                .moves
                .then(|| (instance.clock.seed, std::mem::take(&mut source.route))),
        );
        total += births::count(&births);
        if total > limits::PARTICLES {
            return Err(over(&format!("{} living particles", limits::PARTICLES)));
        }
        let written = writer.tables.bytes();
        writer
            .write_group(&source, &births, cap, timeline, states)
            .ok_or_else(|| {
                over(&format!(
                    "{} particles that fire sub-emitters",
                    limits::SUB_EMITTER_EVENTS
                ))
            })?;
        if writer.tables.is_over_limit() {
            return Err(too_much_motion(instance));
        }
        writer.tally.charge(
            instance.scene,
            instance.node,
            Cause::Motion,
            (writer.tables.bytes() - written) * UPLOAD_COPIES,
        );
        writer.tally.check()?;
    }
    Ok(writer.finish())
}

/// The report that an emitter has filled one of the frame's tables.
pub fn too_much_motion(instance: &Instance) -> Diagnostic {
    let path = &instance.node.path;
    let mebibytes = limits::BINDING_BYTES >> 20;
    let refusal = Diagnostic::error(format!(
        "`{path}` brings the scene past the limit of {mebibytes} MiB of sampled motion: its particles live too long for something that keeps changing"
    ));
    Culprit::new(instance.scene, instance.node, Cause::Motion).point(refusal)
}

fn source<'a>(world: &'a World<'a>, index: usize, profile: &Profile) -> Option<BirthSchedule<'a>> {
    let instance = &world.instances[index];
    let emitter = instance.node.emitter()?;
    let run = instance.run?;
    let is_moving =
        profile.births_vary || (instance.moves && emitter.space == ParticleSpace::World);
    Some(BirthSchedule {
        world,
        index,
        emitter,
        run,
        grid: Grid::new(world, instance, &run),
        is_moving,
        route: Route::default(),
    })
}

/// The births that may matter now, and the cap that the GPU must still apply.
fn living(own: &BirthSchedule, profiles: &[Option<Arc<Profile>>]) -> (Vec<Births>, u32) {
    let world = own.world;
    let instance = &own.world.instances[own.index];
    let mut births = own.births(instance.node.chain_seconds);
    let Some(cap) = own.emitter.max_particles else {
        return (births, 0);
    };
    let newer = std::iter::successors(instance.newer, |&index| world.instances[index].newer)
        .filter_map(|index| source(world, index, profiles[index].as_ref()?));
    let left = u64::from(cap).saturating_sub(
        newer
            .map(|run| births::count(&run.births(own.emitter.longest_life())))
            .sum(),
    );
    // A replaced particle's children live on, so a parent is followed to the end.
    if instance.node.fires.is_empty() || left == 0 {
        births::keep_newest(&mut births, left);
        return (births, 0);
    }
    (births, left as u32)
}
