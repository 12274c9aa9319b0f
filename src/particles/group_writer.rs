//! Writes the streams of an emitter group. Each member gets a `Job` for the GPU and a `Stream` for
//! the CPU.

use super::{
    birth_tables::BirthTables,
    draft::StreamDraft,
    features::Features,
    group::{Group, Storage},
    job::{self, EmitterContext},
    job_layout::{self, Job},
    kept::{KeptGroup, SteadyStream},
    layout::SubEmitterLink,
    members::{Firing, Member},
    modules::{Hook, Surroundings},
    placing::{Owner, Placer},
    reach::MotionBounds,
    stream::Stream,
    tables::Tables,
    values::EmitterValues,
};
use crate::{
    scene::{
        Facing, ParticleSpace, Trigger,
        footprint::{Cause, STREAM_BYTES, Tally},
    },
    value::{List, hash},
    world::{Instance, View, World},
};

pub struct GroupWriter<'a, 'w> {
    pub world: &'w World<'a>,
    pub view: &'w View,
    pub placer: Placer<'w>,
    pub tables: &'w mut Tables,
    pub birth_tables: &'w mut BirthTables,
    pub tally: &'w mut Tally,
    pub streams: Vec<Stream<'a>>,
    /// How far the particles get, for each member so far of the group that is being written.
    pub member_bounds: Vec<MotionBounds>,
}

/// One member of a group, with all that writing it reads.
struct MemberInputs<'m, 'a> {
    group: &'m Group<'m, 'a>,
    /// Its place among the members.
    number: usize,
    member: &'m Member<'a, 'm>,
    context: EmitterContext<'m>,
}

impl<'a> GroupWriter<'a, '_> {
    /// `None` if the tables of births are full.
    pub fn write(
        &mut self,
        group: &Group<'_, 'a>,
        storage: &Storage,
        kept: &mut KeptGroup,
    ) -> Option<()> {
        self.member_bounds.clear();
        for (number, member) in group.members.iter().enumerate() {
            let instance = &self.world.instances[member.index];
            let of_this_frame;
            let values = match &member.profile.values {
                Some(fixed) => fixed,
                None => {
                    of_this_frame = EmitterValues::new(instance, member.emitter);
                    &of_this_frame
                }
            };
            let context = EmitterContext {
                world: self.world,
                index: member.index,
                instance,
                emitter: member.emitter,
                profile: member.profile,
                values,
                grid: &group.root.grid,
            };
            self.tally.count(STREAM_BYTES, 0);
            // The renderer counts the buffers that hold the states.
            let state_bytes = member.size.bytes(storage.ring.slots.into());
            self.tally
                .blame(instance.scene, instance.node, Cause::States, state_bytes);
            let inputs = MemberInputs {
                group,
                number,
                member,
                context,
            };
            self.write_member(&inputs, storage, kept)?;
        }
        Some(())
    }

    /// Adds a steady stream once more, with this frame's births.
    pub fn write_again(
        &mut self,
        steady: &SteadyStream,
        kept: &KeptGroup,
        owner: Owner<'a, '_>,
        replaced: u64,
    ) {
        self.tally.count(STREAM_BYTES, 0);
        let first_list = self.tables.vec4s.append(&steady.lists);
        let stream = self
            .streams
            .push_mut(self.placer.place(&steady.draft, owner, self.tables));
        let job = &mut self.tables.jobs[stream.job as usize];
        if first_list != steady.first_list {
            job.move_lists(first_list.wrapping_sub(steady.first_list));
        }
        kept.ring.point_to(&kept.log, &mut job.schedule);
        stream.count = job.schedule.count;
        stream.replaced = replaced;
    }

    fn write_member(
        &mut self,
        inputs: &MemberInputs<'_, 'a>,
        storage: &Storage,
        kept: &mut KeptGroup,
    ) -> Option<()> {
        let &MemberInputs {
            group,
            number,
            member,
            ref context,
        } = inputs;
        let instance = &self.world.instances[member.index];
        let allocation = storage.allocations.get(number);
        let steps_behind = storage.stored_ago.unwrap_or(group.age());

        let first_list = self.tables.vec4s.next();
        let mut job = job::begin(context, self.tables);
        job.schedule.stored_ago = storage
            .stored_ago
            .map_or(job_layout::NOTHING_STORED, |ago| ago as i32);
        job.schedule.ring = storage.ring.times(member.size.per_root_particle);
        let around = Surroundings {
            world: self.world,
            view: self.view,
            index: member.index,
            emitter: member.emitter,
            nearby: &member.nearby,
            grid: context.grid,
            run: member.fired_by.is_none().then_some(group.root),
            is_local: is_local(member),
            lately: member.lately,
        };
        let features = features_of(context, group, member);
        let steps = steps_of_modules(group, member, steps_behind);
        let modules = features.modules;
        job.modules = modules.write(&around, member.profile.forces_vary, steps, self.tables);
        let of_births = self.write_births(inputs, kept, &mut job)?;
        let first_event = allocation.map_or(0, |allocation| allocation.events.start);
        self.write_sub_emitters(context, first_event, &mut job);

        let extremes = &member.extremes;
        let reach = of_births.travelled(extremes, &modules.travel(&around, extremes.life));
        let is_in_plane = matches!(instance.node.facing, Facing::Node | Facing::Upright);
        let draft = StreamDraft {
            job,
            expected_count: group.members[0].profile.births
                * u64::from(member.size.per_root_particle),
            features,
            kind: context.values.kind,
            reach,
            largest: reach.largest(extremes),
            is_local: is_local(member),
            is_adrift: member.fired_by.is_some() && is_local(&group.members[0]),
            has_depth: is_in_plane || member.emitter.model.is_some(),
            is_faint: extremes.is_faint(),
            may_be_mirrored: reach.may_be_mirrored || extremes.may_flip,
        };
        kept.steady = is_steady(instance, &draft.features)
            .then(|| SteadyStream::new(instance, &draft, first_list, self.tables));

        let steps_to_take = if member.size.is_stepped() {
            Some(steps_behind as i32)
        } else {
            // Its particles have a formula, so the pass only works out their events.
            member.size.fires().then_some(0)
        };
        let owner = Owner {
            index: member.index,
            instance,
            emitter: member.emitter,
            grid: context.grid,
        };
        self.streams.push(Stream {
            depth: member.depth,
            steps_to_take,
            replaced: if number == 0 { group.replaced } else { 0 },
            has_long_steps: member.has_long_steps(),
            module_pictures: modules.pictures(&around),
            state_vec4s: member.size.stride,
            ring: job.schedule.ring,
            blocks: allocation.map_or(Vec::new(), |allocation| allocation.blocks.clone()),
            ..self.placer.place(&draft, owner, self.tables)
        });
        self.member_bounds.push(reach);
        Some(())
    }

    /// Tells the job when its particles are born: by spans of time for the root, and by its parent's
    /// events for any other member. Returns where that happens.
    fn write_births(
        &mut self,
        inputs: &MemberInputs,
        kept: &mut KeptGroup,
        job: &mut Job,
    ) -> Option<MotionBounds> {
        let MemberInputs {
            group,
            member,
            context,
            ..
        } = inputs;
        let Some(Firing { parent, sub }) = member.fired_by else {
            // Its events must be taken to the world, by the pose that it had at each.
            if is_local(member) && member.size.fires() {
                self.write_samples(inputs, kept, job)?;
                job.flags |= job_layout::LOCAL;
            }
            job.schedule.cap = group.cap;
            return kept
                .ring
                .write(context, &kept.log, self.birth_tables, &mut job.schedule);
        };
        let own = self.write_samples(inputs, kept, job)?;
        let first_job = self.tables.jobs.len() - self.member_bounds.len();
        let parent_job = &self.tables.jobs[first_job + parent];
        let link = &group.members[parent].emitter.sub_emitters[sub];
        let parent_node = self.world.instances[group.members[parent].index].node;
        job.schedule.burst = parent_node.links.births[sub];
        job.flags |= job_layout::firing_flags(link);
        job.schedule.inherit_velocity = link.inherit_velocity;
        job.schedule.cap = member.emitter.max_particles.unwrap_or(0);
        job.schedule.count = parent_job.schedule.count * job.schedule.burst;
        job.schedule.parent_ring = parent_job.schedule.ring;
        let written = self.tables.sub_emitter_at(parent_job.schedule.subs, sub);
        job.schedule.parent_events = written.first_event;
        job.schedule.event_slots = written.slots;
        Some(self.member_bounds[parent].fired(link, &group.members[parent].extremes, own))
    }

    /// Writes the emitter's pose and values at each step, for instants that only the GPU will know.
    fn write_samples(
        &mut self,
        inputs: &MemberInputs,
        kept: &mut KeptGroup,
        job: &mut Job,
    ) -> Option<MotionBounds> {
        let &MemberInputs {
            group,
            number,
            ref context,
            ..
        } = inputs;
        if kept.samples.len() <= number {
            kept.samples.resize_with(number + 1, Default::default);
        }
        kept.samples[number].write(context, group.age(), self.birth_tables, &mut job.schedule)
    }

    /// Each sub-emitter has a ring of events of its own.
    fn write_sub_emitters(&mut self, context: &EmitterContext, first_event: u32, job: &mut Job) {
        let instance = context.instance;
        let fires = &instance.node.links.fires;
        job.schedule.subs = List {
            first: self.tables.vec4s.next(),
            count: fires.len() as u32,
        };
        let mut first_event = first_event;
        for (number, (sub, &child)) in context.emitter.sub_emitters.iter().zip(fires).enumerate() {
            let child = &instance.scene.nodes[child];
            let births = instance.node.links.births[number];
            let mut link = SubEmitterLink {
                first_event,
                trigger: sub.trigger as u32,
                chance: sub.chance,
                seed: hash::mix(child.id, number as u64) as u32,
                slots: sub.event_slots(births),
                flags: job_layout::firing_flags(sub),
                ..SubEmitterLink::default()
            };
            if let Some(emitter) = child.emitter().filter(|_| sub.trigger == Trigger::Alive) {
                link.births = births;
                link.rate = emitter.rate().largest_magnitude();
            }
            self.tables.vec4s.push_struct(&link);
            first_event += link.slots * job.schedule.ring.slots;
        }
    }
}

/// What is fired is born in the world, whatever its `space`.
fn is_local(member: &Member) -> bool {
    member.emitter.space == ParticleSpace::Local && member.fired_by.is_none()
}

/// Whether its draft is the same in every frame, for as long as its log goes on.
fn is_steady(instance: &Instance, features: &Features) -> bool {
    let Features {
        stepped,
        linked,
        moving,
        modules,
        ..
    } = *features;
    instance.node.has_constant_fields && !(stepped || linked || moving || modules.looks_around())
}

/// How far back the modules' values are read. Births and their events are worked out anew in each frame.
fn steps_of_modules(group: &Group, member: &Member, steps_behind: i64) -> i64 {
    let features = &member.features;
    let places_events = member.size.fires() && features.modules.has(Hook::Place);
    if places_events || features.modules.has(Hook::Birth) {
        group.age()
    } else if features.stepped {
        steps_behind
    } else {
        0
    }
}

fn features_of(context: &EmitterContext, group: &Group, member: &Member) -> Features {
    // A root may fire and yet be alone in its group, if its sub-emitters are disabled.
    let linked = group.members.len() > 1 || member.size.fires();
    Features {
        linked,
        moving: group.root.is_moving || (linked && context.samples_vary()),
        ..member.features.clone()
    }
}
