//! Writes the streams of an emitter and of all the sub-emitters that descend from it.

use std::sync::Arc;

use glam::{Affine3A, UVec2, UVec4};
use rustc_hash::FxHashMap;

use super::{
    Features, Stream, Tables,
    births::{self, BirthSchedule, Births},
    forces::{self, ActingField},
    job::{self, EmitterContext, EmitterValues},
    layout,
    memory::{Allocation, GroupKey, MemberSize, StatePool, Timeline},
    profile::Profile,
    reach::MotionBounds,
};
use crate::{
    limits,
    scene::{
        Emitter, ParticleSpace,
        footprint::{BIRTH_BYTES, Cause, STREAM_BYTES, Tally, ring_slots},
    },
    value::hash,
    world::{View, World},
};

/// An emitter in a group: the root, or one that a member fires.
struct Member<'a, 'w> {
    index: usize,
    emitter: &'a Emitter,
    profile: &'w Profile,
    /// The member that fires it, and through which of its `sub_emitters`.
    parent: Option<(usize, usize)>,
    fields: Vec<ActingField<'a>>,
    need: MemberSize,
    generation: usize,
}

pub struct GroupWriter<'a, 'w> {
    world: &'w World<'a>,
    view: &'w View,
    pub tables: &'w mut Tables,
    pub tally: &'w mut Tally,
    /// By instance.
    profiles: &'w [Option<Arc<Profile>>],
    fields: Vec<ActingField<'a>>,
    /// The instances of each sub-emitter, by node id.
    fired: FxHashMap<u64, Vec<usize>>,
    streams: Vec<Stream<'a>>,
    /// The group that is being written, and how far each member's particles get.
    members: Vec<Member<'a, 'w>>,
    reaches: Vec<MotionBounds>,
}

impl<'a, 'w> GroupWriter<'a, 'w> {
    pub fn new(
        world: &'w World<'a>,
        view: &'w View,
        profiles: &'w [Option<Arc<Profile>>],
        tables: &'w mut Tables,
        tally: &'w mut Tally,
    ) -> Self {
        let emitters = profiles.iter().flatten().count();
        tables.reserve(emitters);
        let mut fired: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        for (index, instance) in world.instances.iter().enumerate() {
            if instance.node.is_fired {
                fired.entry(instance.node.id).or_default().push(index);
            }
        }
        Self {
            world,
            view,
            tables,
            tally,
            profiles,
            fields: forces::all_fields(world),
            fired,
            streams: Vec::with_capacity(emitters),
            members: Vec::new(),
            reaches: Vec::new(),
        }
    }

    /// The streams in the order of the instances that draw them.
    pub fn finish(mut self) -> Vec<Stream<'a>> {
        if !self.fired.is_empty() {
            self.streams.sort_by_key(|stream| stream.instance);
        }
        self.streams
    }

    /// Of the instances of a sub-emitter, the one that shares the most ancestors with `parent`.
    fn nearest(&self, parent: usize, node: u64) -> Option<usize> {
        let all = self.fired.get(&node)?;
        let within = |ancestor: usize| {
            all.get(all.partition_point(|&index| index < ancestor))
                .filter(|&&index| index < self.world.instances[ancestor].end)
        };
        self.world
            .lineage(parent)
            .find_map(within)
            .or(all.first())
            .copied()
    }

    fn list_members(&self, root: usize, members: &mut Vec<Member<'a, 'w>>) {
        let world = self.world;
        let member = |index: usize, parent, particles: u32, generation| {
            let node = world.instances[index].node;
            let emitter = world.instances[index].node.emitter()?;
            let profile = self.profiles[index].as_deref()?;
            let fields = forces::fields_on(world, index, emitter, &self.fields);
            let stride = if profile.needs_steps || !fields.is_empty() {
                emitter.state_lanes()
            } else {
                0
            };
            Some(Member {
                index,
                emitter,
                profile,
                parent,
                fields,
                need: MemberSize {
                    particles,
                    stride,
                    subs: node.fires.len() as u32,
                },
                generation,
            })
        };
        members.clear();
        members.extend(member(root, None, 1, 0));
        for parent in 0.. {
            let Some(&Member {
                index,
                need,
                generation,
                ..
            }) = members.get(parent)
            else {
                break;
            };
            let instance = &world.instances[index];
            for (sub, child) in instance
                .node
                .fires
                .iter()
                .map(|&child| &instance.scene.nodes[child])
                .enumerate()
            {
                let burst = child.emitter().map_or(0, Emitter::burst);
                let found = self.nearest(index, child.id);
                members.extend(found.filter(|_| burst > 0).and_then(|found| {
                    member(
                        found,
                        Some((parent, sub)),
                        need.particles.saturating_mul(burst),
                        generation + 1,
                    )
                }));
            }
        }
    }

    /// `None` if the group's events pass their limit.
    pub fn write_group(
        &mut self,
        source: &BirthSchedule,
        births: &[Births],
        cap: u32,
        timeline: Timeline,
        memory: &mut StatePool,
    ) -> Option<()> {
        let Some(oldest) = births.first() else {
            return Some(());
        };
        let world = self.world;
        let grid = &source.grid;
        let root = &self.world.instances[source.index];
        let mut members = std::mem::take(&mut self.members);
        self.list_members(source.index, &mut members);
        let count = births::count(births);
        let estimate = members.first()?.profile.births;
        let age = (grid.now - oldest.step).max(0) + 1;
        let mut ring = UVec2::Y;
        let mut allocations = &[][..];
        let mut stored_ago = None;
        if members
            .iter()
            .any(|member| member.need.stride > 0 || member.need.subs > 0)
        {
            let needs: Vec<_> = members.iter().map(|member| member.need).collect();
            let seeds = members.iter().fold(0, |all, member| {
                hash::mix(all, world.instances[member.index].clock.seed)
            });
            let signature = hash::key((
                &needs,
                seeds,
                world.scene.generation,
                root.scene.generation,
                world.events.revision,
                source.run.from.to_bits(),
            ));
            // Births by distance have no bound, so their ring grows by doubling.
            let size = if count > ring_slots(estimate) {
                count.next_power_of_two()
            } else {
                ring_slots(estimate).min(limits::PARTICLES)
            };
            let (group, ago) = memory.claim(
                GroupKey {
                    seed: root.clock.seed,
                    timeline,
                },
                signature,
                &needs,
                size as u32,
                births,
                grid.now + grid.turned,
            )?;
            ring = UVec2::new(group.head, group.size);
            allocations = &group.allocations[..];
            stored_ago = ago.filter(|&ago| ago < age);
        }
        let first_job = self.tables.jobs.len();
        let no_allocation = Allocation::default();
        self.reaches.clear();
        for (number, member) in members.iter().enumerate() {
            let instance = &world.instances[member.index];
            let emitter = member.emitter;
            let allocation = allocations.get(number).unwrap_or(&no_allocation);
            let lens = self.view.lens(instance);
            let is_local = emitter.space == ParticleSpace::Local && member.parent.is_none();
            let pose = if is_local {
                instance.pose
            } else {
                Affine3A::IDENTITY
            };
            let profile = member.profile;
            let mut fresh = None;
            let values = profile
                .values
                .as_ref()
                .unwrap_or_else(|| fresh.insert(EmitterValues::new(instance, emitter)));
            let context = EmitterContext {
                world,
                index: member.index,
                instance,
                emitter,
                profile,
                values,
                grid,
            };
            let mut job = job::describe(&context, lens, &pose, self.tables);
            self.tally.count(STREAM_BYTES, 0);
            // The renderer counts the buffers that hold the states.
            self.tally.blame(
                instance.scene,
                instance.node,
                Cause::States,
                member.need.bytes(ring.y.into()),
            );
            let steps = stored_ago.unwrap_or(age);
            job.stored_ago = stored_ago.map_or(i32::MAX, |ago| ago as i32);
            job.ring = (ring * member.need.particles).max(UVec2::Y);
            forces::write(&context, &member.fields, steps, &mut job, self.tables);

            let samples_vary = instance.moves || profile.births_vary;
            let mut reach = MotionBounds::NONE;
            if member.parent.is_some() || (is_local && member.need.subs > 0) {
                // No more than it takes to pass the table's limit, which then refuses the frame.
                let room = (limits::BINDING_BYTES / BIRTH_BYTES)
                    .saturating_sub(self.tables.births.len() as u64)
                    as i64;
                reach = job::write_samples(
                    &context,
                    if samples_vary { age.min(room) } else { 0 },
                    &mut job,
                    self.tables,
                );
                job.flags |= if is_local { layout::LOCAL } else { 0 };
            }
            match member.parent {
                None => {
                    (job.cap, reach) = (
                        cap,
                        job::write_spans(&context, births, &mut job, self.tables),
                    )
                }
                Some((parent, sub)) => {
                    let above = self.tables.jobs[first_job + parent];
                    let link = &members[parent].emitter.sub_emitters[sub];
                    job.burst = emitter.burst();
                    job.inherit_velocity = link.inherit_velocity;
                    job.cap = emitter.max_particles.unwrap_or(0);
                    job.count = above.count * job.burst;
                    job.parent_ring = above.ring;
                    job.parent_events = self.tables.lanes[above.subs.x as usize + sub].x;
                    reach = self.reaches[parent].inherited(link.inherit_velocity, reach);
                }
            }
            job.subs = UVec2::new(self.tables.next_lane(), member.need.subs);
            self.tables
                .lanes
                .extend(emitter.sub_emitters.iter().zip(0..).map(|(sub, number)| {
                    UVec4::new(
                        allocation.events.start + number * job.ring.y,
                        sub.trigger as u32,
                        sub.chance.to_bits(),
                        hash::mix(
                            instance.scene.nodes[instance.node.fires[number as usize]].id,
                            number.into(),
                        ) as u32,
                    )
                }));

            let reach = reach.travelled(&profile.extremes, forces::strongest_pull(&member.fields));
            let size = reach.largest(&profile.extremes);
            let shrink = lens
                .project(pose.transform_point3(reach.middle()))
                .map_or(f32::MAX, |(.., shrink)| shrink);
            // A `Local` parent's children are born in the world, wherever it has been.
            let is_adrift = member.parent.is_some() && source.emitter.space == ParticleSpace::Local;
            let bounds = reach
                .on_canvas(lens, &pose, size * job.size_scale / lens.scale)
                .filter(|_| !is_adrift);
            let stepped = member.need.stride > 0;
            let linked = members.len() > 1 || member.need.subs > 0;
            let styled = profile.is_styled;
            let moving = source.is_moving || (samples_vary && linked);
            self.streams.push(Stream {
                instance: member.index,
                emitter,
                job: self.tables.jobs.len() as u32,
                count: job.count,
                capacity: estimate.max(count) * u64::from(member.need.particles),
                features: Features {
                    stepped,
                    linked,
                    moving,
                    solid: job.flags & layout::SOLID_NOISE != 0,
                    noisy: job.octaves > 0,
                    styled,
                },
                generation: member.generation,
                replay: (stepped || member.need.subs > 0).then_some(if stepped {
                    steps as i32
                } else {
                    0
                }),
                kind: values.kind,
                picture: instance.node.picture(),
                diameter: size * job.size_scale * shrink,
                bounds: bounds
                    .filter(|bounds| bounds.size().is_finite())
                    .unwrap_or(self.view.bounds()),
                ring: job.ring,
                blocks: allocation.blocks.clone(),
            });
            self.tables.jobs.push(job);
            self.reaches.push(reach);
        }
        self.members = members;
        Some(())
    }
}
