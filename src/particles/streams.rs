//! Turns a world's emitters into streams of particles, each a job for the GPU.

use std::sync::Arc;

use super::{
    births::{self, Births},
    grid::Grid,
    group::{Group, GroupWriter},
    members::Roster,
    memory::{StatePool, Timeline},
    profile::{Profile, Profiles},
    route::{REMEMBERED_STEPS, Route, Routes},
    run::EmitterRun,
    schedule::recent_births,
    stream::Stream,
    tables::Tables,
};
use crate::{
    diagnostic::Diagnostic,
    limits,
    scene::{
        ParticleSpace,
        footprint::{Cause, Culprit, Tally, UPLOAD_COPIES},
    },
    value::Time,
    world::{Instance, View, World},
};

/// All that particles remember from frame to frame. None of it changes a picture.
#[derive(Default)]
pub struct ParticleCache {
    pub states: StatePool,
    profiles: Profiles,
    /// For each of the two timelines.
    routes: [Routes; 2],
    /// Of the frame at hand.
    time: Time,
    /// The frames are numbered. These are the first of this instant, and of the instant before.
    first_frames: [u64; 2],
}

impl ParticleCache {
    pub fn begin_frame(&mut self, time: Time) {
        self.states.frame += 1;
        if std::mem::replace(&mut self.time, time) != time {
            self.first_frames = [self.states.frame, self.first_frames[0]];
        }
    }

    /// Frees what no frame of this instant or of the one before has used, but for whole timelines that are
    /// spared. What one of a host's views leaves out, another may show.
    pub fn end_frame(&mut self, is_spared: impl Fn(Timeline) -> bool) {
        /// While the clock stands still, an instant has any number of frames.
        const MOST_VIEWS: u64 = 32;
        let oldest = self.first_frames[1].max(self.states.frame.saturating_sub(MOST_VIEWS));
        self.states
            .evict_unused_since(oldest, |key| is_spared(key.timeline));
        for timeline in [Timeline::Frame, Timeline::ExposureMeter] {
            let routes = &mut self.routes[timeline as usize];
            routes.retain(|_, (last_used, _)| *last_used >= oldest || is_spared(timeline));
        }
    }
}

/// Every stream, in the order of the instances that draw them.
pub fn streams<'a>(
    world: &World<'a>,
    view: &View,
    timeline: Timeline,
    cache: &mut ParticleCache,
    tables: &mut Tables,
    tally: &mut Tally,
) -> Result<Vec<Stream<'a>>, Diagnostic> {
    let profiles = &cache.profiles.of(world);
    let emitters = profiles.iter().flatten().count();
    tables.reserve(emitters);
    let roster = Roster::new(world, profiles);
    let mut writer = GroupWriter {
        world,
        view,
        tables,
        tally,
        streams: Vec::with_capacity(emitters),
        member_bounds: Vec::new(),
    };
    let routes = &mut cache.routes[timeline as usize];
    let mut route_room = REMEMBERED_STEPS;
    let mut members = Vec::new();
    let mut total = 0;
    for (index, instance) in world.instances.iter().enumerate() {
        let Some(mut root) = emitter_run(world, index, profiles) else {
            continue;
        };
        if instance.moves {
            let (_, route) = routes
                .remove(&world.storage_key(instance))
                .unwrap_or_default();
            root.route = route.resumed(world, index, &root.grid, route_room);
        }
        let Living {
            births,
            cap,
            replaced,
        } = living(&root, profiles);
        if instance.moves {
            route_room = route_room.saturating_sub(root.route.remembered_steps());
            let route = std::mem::take(&mut root.route);
            routes.insert(world.storage_key(instance), (cache.states.frame, route));
        }
        if births.is_empty() {
            continue;
        }
        total += births::count(&births);
        if total > limits::PARTICLES {
            return Err(past_the_limit(
                instance,
                limits::PARTICLES,
                "living particles",
            ));
        }

        roster.list(index, &mut members);
        let group = Group {
            root: &root,
            members: &members,
            births: &births,
            cap,
            replaced,
        };
        let Some(storage) = group.claim_storage(timeline, view, &mut cache.states) else {
            let what = "particles that fire sub-emitters";
            return Err(past_the_limit(instance, limits::SUB_EMITTER_EVENTS, what));
        };
        let bytes_before = writer.tables.bytes();
        writer.write(&group, &storage);
        if writer.tables.is_over_limit() {
            return Err(too_much_motion(instance));
        }
        let bytes = (writer.tables.bytes() - bytes_before) * UPLOAD_COPIES;
        writer
            .tally
            .charge(instance.scene, instance.node, Cause::Motion, bytes);
        writer.tally.check()?;
    }

    let mut streams = writer.streams;
    // A sub-emitter's streams were written with their parents'.
    if !streams.is_sorted_by_key(|stream| stream.instance) {
        streams.sort_by_key(|stream| stream.instance);
    }
    check_sorted(world, view, &streams)?;
    Ok(streams)
}

/// Triggers and births by distance can bring more particles than a load foresees.
fn check_sorted(world: &World, view: &View, streams: &[Stream]) -> Result<(), Diagnostic> {
    for own in streams.chunk_by(|a, b| a.instance == b.instance) {
        let count: u64 = own.iter().map(|stream| u64::from(stream.count)).sum();
        let instance = &world.instances[own[0].instance];
        if count > limits::SORTED_PARTICLES
            && own[0].emitter.needs_sorting()
            && view.lens(instance).is_perspective
        {
            let what = "particles of one emitter sorted far to near";
            return Err(past_the_limit(instance, limits::SORTED_PARTICLES, what));
        }
    }
    Ok(())
}

fn past_the_limit(instance: &Instance, limit: u64, what: &str) -> Diagnostic {
    let path = &instance.node.path;
    let message = format!("`{path}` brings the scene past the limit of {limit} {what}");
    Diagnostic::error(message).at(&instance.node.span)
}

/// The report that an emitter has filled one of the frame's tables.
pub fn too_much_motion(instance: &Instance) -> Diagnostic {
    let path = &instance.node.path;
    let mebibytes = limits::BINDING_BYTES >> 20;
    let refusal = Diagnostic::error(format!(
        "`{path}` brings the scene past the limit of {mebibytes} MiB of sampled motion: \
         its particles live too long for something that keeps changing"
    ));
    Culprit::new(instance.scene, instance.node, Cause::Motion).point(refusal)
}

/// `None` if the instance is no emitter, or only waits to be fired.
fn emitter_run<'a>(
    world: &'a World<'a>,
    index: usize,
    profiles: &[Option<Arc<Profile>>],
) -> Option<EmitterRun<'a>> {
    let profile = profiles[index].as_ref()?;
    let instance = &world.instances[index];
    let emitter = instance.node.emitter()?;
    let run = instance.run?;
    let leaves_a_path = instance.moves && emitter.space == ParticleSpace::World;
    Some(EmitterRun {
        world,
        index,
        emitter,
        run,
        grid: Grid::new(world, instance, &run),
        is_moving: profile.births_vary || leaves_a_path,
        route: Route::default(),
    })
}

/// The births that may matter now.
struct Living {
    births: Vec<Births>,
    /// The cap that the GPU must still apply; 0 for none.
    cap: u32,
    /// Those that it has left out already.
    replaced: u64,
}

fn living(root: &EmitterRun, profiles: &[Option<Arc<Profile>>]) -> Living {
    let instance = root.instance();
    let mut births = recent_births(root, instance.node.particles.chain_seconds);
    let Some(max_particles) = root.emitter.max_particles else {
        return Living {
            births,
            cap: 0,
            replaced: 0,
        };
    };
    // The same emitter's newer runs come first to its `max_particles`.
    let world = root.world;
    let newer = std::iter::successors(instance.newer, |&index| world.instances[index].newer);
    let mut left = u64::from(max_particles);
    for run in newer.filter_map(|index| emitter_run(world, index, profiles)) {
        let alive = recent_births(&run, root.emitter.longest_life());
        left = left.saturating_sub(births::count(&alive));
    }
    // A replaced particle's children live on, so a parent is followed to the end.
    if instance.node.links.fires.is_empty() || left == 0 {
        let replaced = births::count(&births).saturating_sub(left);
        births::keep_newest(&mut births, left);
        return Living {
            births,
            cap: 0,
            replaced,
        };
    }
    Living {
        births,
        cap: left as u32,
        replaced: 0,
    }
}
