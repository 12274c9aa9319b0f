//! Finds the members of each emitter group, and what acts on them.

use rustc_hash::FxHashMap;

use super::{
    features::Features,
    memory::MemberSize,
    modules::{Actor, Nearby},
    profile::{Profile, extremes_of},
    reach::Extremes,
};
use crate::{
    limits,
    scene::{
        Emitter, NodeId, ParticleSpace,
        footprint::{EPOCH, state_vec4s},
    },
    value::Lately,
    world::World,
};

/// An emitter in a group: the root, or one that another member fires.
pub struct Member<'a, 'w> {
    /// Of its instance.
    pub index: usize,
    pub emitter: &'a Emitter,
    pub profile: &'w Profile,
    pub fired_by: Option<Firing>,
    pub nearby: Nearby,
    /// All but those that follow from its group.
    pub features: Features,
    pub size: MemberSize,
    /// For as long as any of its particles has lived.
    pub lately: Lately<'a>,
    pub extremes: Extremes,
    /// 0 for the root, 1 for those that it fires, and so on.
    pub depth: usize,
}

impl Member<'_, '_> {
    /// Whether it searches a silhouette at each step, or runs a user's loops.
    pub fn has_long_steps(&self) -> bool {
        let behavior = self.features.behavior.as_ref();
        let mut actors = self.nearby.actors.iter();
        behavior.is_some_and(|own| own.has_loops) || actors.any(|actor| actor.figure.is_some())
    }
}

#[derive(Clone, Copy)]
pub struct Firing {
    /// Its place among the members.
    pub parent: usize,
    /// Which of that one's `sub_emitters` it is.
    pub sub: usize,
}

/// Finds the members of a world's groups.
pub struct Roster<'a, 'w> {
    world: &'w World<'a>,
    /// By instance.
    profiles: &'w [Option<&'w Profile>],
    /// The force fields and the colliders.
    actors: Vec<usize>,
    /// The instances of each node that is fired, or that particles seek, start on or bounce off, by its id.
    named: FxHashMap<u64, Vec<usize>>,
}

impl<'a, 'w> Roster<'a, 'w> {
    pub fn new(world: &'w World<'a>, profiles: &'w [Option<&'w Profile>]) -> Self {
        let mut named: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        let mut actors = Vec::new();
        for (index, instance) in world.instances.iter().enumerate() {
            if instance.run.is_some() && instance.node.particle_targets().is_some() {
                actors.push(index);
            }
            if instance.node.links.is_fired || instance.node.links.is_used_by_particles {
                named.entry(instance.node.id).or_default().push(index);
            }
        }
        Self {
            world,
            profiles,
            actors,
            named,
        }
    }

    /// Fills `members` for the group of this instance, parents before their children.
    pub fn list(&self, root: usize, members: &mut Vec<Member<'a, 'w>>) {
        members.clear();
        members.extend(self.member(root));
        let mut parent = 0;
        while let Some(&Member {
            index, size, depth, ..
        }) = members.get(parent)
        {
            let instance = &self.world.instances[index];
            for (sub, &child) in instance.node.links.fires.iter().enumerate() {
                let child = &instance.scene.nodes[child];
                let burst = instance.node.links.births[sub];
                let found = self.nearest(index, child.id).filter(|_| burst > 0);
                if let Some(mut member) = found.and_then(|found| self.member(found)) {
                    member.fired_by = Some(Firing { parent, sub });
                    member.size.per_root_particle = size.per_root_particle.saturating_mul(burst);
                    member.depth = depth + 1;
                    members.push(member);
                }
            }
            parent += 1;
        }
    }

    /// Whether any force field or collider acts on this emitter.
    pub fn is_acted_on(&self, index: usize, emitter: &Emitter) -> bool {
        !self.actors.is_empty() && !self.nearby(index, emitter).actors.is_empty()
    }

    /// The instance as the root of a group.
    fn member(&self, index: usize) -> Option<Member<'a, 'w>> {
        let node = self.world.instances[index].node;
        let emitter = node.emitter()?;
        let profile = self.profiles[index]?;
        let nearby = self.nearby(index, emitter);
        let actors = nearby
            .actors
            .iter()
            .map(|actor| self.world.instances[actor.index].node);
        let features = actors.fold(profile.features.clone(), Features::with);
        let stride = state_vec4s(emitter, features.modules.attributes());
        // A birth takes the values of its step's start.
        let seconds = node.particles.chain_seconds + 2.0 / EPOCH as f64;
        let lately = self.world.instances[index].lately(self.world.now, seconds);
        Some(Member {
            lately,
            extremes: if node.is_driven {
                extremes_of(node, emitter, lately)
            } else {
                profile.extremes
            },
            index,
            emitter,
            profile,
            fired_by: None,
            nearby,
            size: MemberSize {
                per_root_particle: 1,
                stride: if features.stepped { stride } else { 0 },
                subs: node.links.event_slots,
            },
            features,
            depth: 0,
        })
    }

    fn nearby(&self, index: usize, emitter: &Emitter) -> Nearby {
        let world = self.world;
        let own = &world.instances[index];
        let mut nearby = Nearby {
            goal: self.named_by(index, own.node.links.seeks),
            birthplace: self.named_by(index, own.node.links.figure),
            actors: Vec::new(),
        };
        if emitter.space == ParticleSpace::Local {
            return nearby;
        }
        let acts = |&actor: &usize| {
            let instance = &world.instances[actor];
            let is_for_all = instance
                .node
                .particle_targets()
                .is_some_and(<[_]>::is_empty);
            instance.is_ui == own.is_ui
                && instance.node.acts_on(own.node)
                && (is_for_all || world.are_in_one_copy(actor, index))
        };
        let mut acting: Vec<_> = self.actors.iter().copied().filter(acts).collect();
        // Of too many, the newest act.
        acting.drain(..acting.len().saturating_sub(limits::FIELDS));
        let with_figure = |index: usize| Actor {
            index,
            figure: self.named_by(index, world.instances[index].node.links.figure),
        };
        nearby.actors = acting.into_iter().map(with_figure).collect();
        nearby
    }

    /// The instance of a node that this instance's own node names.
    fn named_by(&self, index: usize, named: Option<NodeId>) -> Option<usize> {
        self.nearest(index, self.world.instances[index].scene.nodes[named?].id)
    }

    /// Of the instances of a node, the one that shares the most ancestors with `parent`.
    fn nearest(&self, parent: usize, node: u64) -> Option<usize> {
        let all = self.named.get(&node)?;
        // An instance's descendants come right after it.
        let first_within = |ancestor: usize| {
            let first = *all.get(all.partition_point(|&index| index < ancestor))?;
            (first < self.world.instances[ancestor].end).then_some(first)
        };
        let related = self.world.lineage(parent).find_map(first_within);
        related.or(all.first().copied())
    }
}
