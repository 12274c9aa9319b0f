//! Turns a world's emitters into streams of particles, each a job for the GPU.

use super::{
    birth_tables::Share,
    births,
    cache::ParticleCache,
    grid::Grid,
    group::Group,
    group_writer::GroupWriter,
    log::BirthLog,
    members::Roster,
    memory::{GroupKey, Timeline},
    placing::{Owner, Placer},
    profile::Profile,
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
    world::{Instance, View, World},
};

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
        placer: Placer::new(view),
        tables,
        birth_tables: &mut cache.birth_tables,
        tally,
        streams: Vec::with_capacity(emitters),
        member_bounds: Vec::new(),
    };
    let mut members = Vec::new();
    let mut total = 0;
    for (index, instance) in world.instances.iter().enumerate() {
        let Some(root) = emitter_run(world, index, profiles) else {
            continue;
        };
        let key = GroupKey {
            seed: world.storage_key(instance),
            timeline,
        };
        let kept = cache.groups.entry(key).or_default();
        kept.last_used = cache.states.frame;
        let first_changed = kept
            .log
            .update(&root, instance.node.particles.chain_seconds);
        kept.ring.forget_from(first_changed);
        let Capped { cap, replaced } = apply_cap(&root, &mut kept.log, profiles);
        let count = kept.log.count();
        if count == 0 {
            continue;
        }
        total += count;
        if total > limits::PARTICLES {
            return Err(past_the_limit(
                instance,
                limits::PARTICLES,
                "living particles",
            ));
        }

        let bytes_before = writer.tables.bytes();
        if let Some(steady) = kept.steady_for(instance)
            && let Some(emitter) = instance.node.emitter()
            && !roster.is_acted_on(index, emitter)
        {
            let owner = Owner {
                index,
                instance,
                emitter,
                grid: &root.grid,
            };
            writer.write_again(steady, kept, owner, replaced);
        } else {
            roster.list(index, &mut members);
            let group = Group {
                root: &root,
                members: &members,
                count,
                oldest_step: kept.log.oldest_step(),
                cap,
                replaced,
            };
            let Some(storage) = group.claim_storage(key, &kept.log, view, &mut cache.states) else {
                let what = "particles that fire sub-emitters";
                return Err(past_the_limit(instance, limits::SUB_EMITTER_EVENTS, what));
            };
            writer
                .write(&group, &storage, kept)
                .ok_or_else(|| too_much_motion(instance))?;
        }
        if writer.tables.is_over_limit() {
            return Err(too_much_motion(instance));
        }
        let of_births: u64 = kept.shares().map(Share::bytes).sum();
        let bytes = (writer.tables.bytes() - bytes_before + of_births) * UPLOAD_COPIES;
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
#[inline]
fn emitter_run<'a>(
    world: &'a World<'a>,
    index: usize,
    profiles: &[Option<&Profile>],
) -> Option<EmitterRun<'a>> {
    let profile = profiles[index]?;
    let instance = &world.instances[index];
    let emitter = instance.node.emitter()?;
    let run = instance.run.as_ref()?;
    let leaves_a_path = instance.moves && emitter.space == ParticleSpace::World;
    Some(EmitterRun {
        world,
        index,
        emitter,
        run,
        grid: Grid::new(world, instance, run),
        is_moving: profile.births_vary || leaves_a_path,
    })
}

/// What `max_particles` does to a frame's births.
#[derive(Default)]
struct Capped {
    /// The cap that the GPU must still apply; 0 for none.
    cap: u32,
    /// Those that it has left out already.
    replaced: u64,
}

fn apply_cap(root: &EmitterRun, log: &mut BirthLog, profiles: &[Option<&Profile>]) -> Capped {
    let instance = root.instance();
    let Some(max_particles) = root.emitter.max_particles else {
        return Capped::default();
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
        let replaced = log.count().saturating_sub(left);
        log.keep_newest(left);
        return Capped { cap: 0, replaced };
    }
    Capped {
        cap: left as u32,
        replaced: 0,
    }
}
