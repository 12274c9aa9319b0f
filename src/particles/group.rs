//! An *emitter group* in one frame: a run of an emitter, the *root*, with all the sub-emitters that
//! descend from it. These *members* share one clock and one ring, so they are kept or replayed together.

use super::{
    job_layout::Ring,
    log::BirthLog,
    members::Member,
    memory::{Allocation, GroupKey, StatePool, StateRequest},
    run::EmitterRun,
};
use crate::{limits, scene::footprint::ring_slots, value::hash, world::View};

/// One frame of an emitter group.
pub struct Group<'g, 'a> {
    pub root: &'g EmitterRun<'g>,
    /// The root first, and each parent before the members that it fires.
    pub members: &'g [Member<'a, 'g>],
    /// Of the root's births. There is at least one.
    pub count: u64,
    pub oldest_step: i64,
    /// Its `max_particles`: only this many of the newest births live. Older ones may still be
    /// counted, for the events that they fired. 0 if all may live.
    pub cap: u32,
    /// The births that it has kept out of `count`.
    pub replaced: u64,
}

/// Where a group's states and particle events are.
pub struct Storage<'p> {
    /// The root's. Another member's is a multiple of it.
    pub ring: Ring,
    /// By member; empty if none needs any.
    pub allocations: &'p [Allocation],
    /// How many steps ago the stored states stand, if they are worth anything.
    pub stored_ago: Option<i64>,
}

impl Group<'_, '_> {
    /// The steps since its oldest birth, with the frame's own.
    pub fn age(&self) -> i64 {
        (self.root.grid.now - self.oldest_step).max(0) + 1
    }

    /// `None` if there would be more particle events than the limit allows.
    pub fn claim_storage<'p>(
        &self,
        key: GroupKey,
        log: &BirthLog,
        view: &View,
        pool: &'p mut StatePool,
    ) -> Option<Storage<'p>> {
        let keeps_nothing = |member: &Member| !member.size.is_stepped() && !member.size.fires();
        if self.members.iter().all(keeps_nothing) {
            return Some(Storage {
                ring: Ring::UNUSED,
                allocations: &[],
                stored_ago: None,
            });
        }
        let world = self.root.world;
        let root = self.root.instance();
        let sizes: Vec<_> = self.members.iter().map(|member| member.size).collect();
        let sources = self.members.iter().map(|member| {
            let instance = &world.instances[member.index];
            hash::mix(instance.clock.seed, instance.node.fingerprints.motion)
        });
        // A spawn may have a scene of its own, whose fingerprints know nothing of the running one.
        let has_own_scene = root.scene.generation != world.scene.generation;
        let count = self.count;
        let expected_slots = ring_slots(self.members[0].profile.births);
        // Births by distance have no bound, so their ring grows by doubling.
        let slots = if count > expected_slots {
            count.next_power_of_two()
        } else {
            expected_slots.min(limits::PARTICLES)
        };
        // Only for what seeks a node across the UI does the camera decide where it goes.
        let seeks = |member: &Member| {
            member
                .nearby
                .goal
                .is_some_and(|goal| world.instances[goal].is_ui || root.is_ui)
        };
        let lenses = self.members.iter().any(seeks).then(|| {
            [false, true].map(|is_ui| {
                view.solid_lens(is_ui)
                    .pixel_from_world
                    .to_cols_array()
                    .map(f32::to_bits)
            })
        });
        // If any of this changes, the group is replayed. The revision changes when the clock goes back.
        let signature = hash::key((
            &sizes,
            lenses,
            // Lightning, which particles may start on, has depth only in perspective.
            view.world.is_perspective,
            // It decides which particles fire.
            self.cap,
            sources.fold(0, hash::mix),
            has_own_scene.then_some(world.scene.actors_fingerprint),
            self.root.grid.loop_seconds.map(f64::to_bits),
            world.events.revision,
            self.root.run.from.to_bits(),
        ));
        let (states, stored_ago) = pool.claim(StateRequest {
            key,
            signature,
            sizes: &sizes,
            slots: slots as u32,
            births: log.living_numbers().collect(),
            step: self.root.grid.since_the_start(self.root.grid.now),
        })?;
        Some(Storage {
            ring: Ring {
                head: states.head,
                slots: states.slots,
            },
            allocations: &states.allocations,
            // States from before the oldest birth would only be replayed from birth.
            stored_ago: stored_ago.filter(|&ago| ago < self.age()),
        })
    }
}
