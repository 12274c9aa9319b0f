//! Where stepped particles and sub-emitter events live from frame to frame.
//!
//! A stream's births form a sliding window, so its states form a ring. All that is remembered is
//! which birth was at the ring's head; if that cannot be found, the window is replayed.

use std::ops::Range;

use range_alloc::RangeAllocator;
use rustc_hash::FxHashMap;

use crate::{
    limits,
    scene::footprint::{EVENT_BYTES, VEC4_BYTES},
};

/// The `vec4f`s in one binding under wgpu's default limits.
pub const PAGE_VEC4S: u32 = (limits::BINDING_BYTES / VEC4_BYTES) as u32;

/// What a simulation is run for. The two stand at different times, so each keeps its own states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Timeline {
    Frame,
    ExposureMeter,
}

/// What one member of a group needs for each of the root's particles.
#[derive(Clone, Copy, Hash)]
pub struct MemberSize {
    /// Its particles for each of the root's: the product of the bursts on the way down to it.
    pub per_root_particle: u32,
    /// The `vec4`s of each particle's state; 0 if it is not stepped.
    pub stride: u32,
    /// The events that each particle keeps for its sub-emitters.
    pub subs: u32,
}

impl MemberSize {
    pub fn is_stepped(self) -> bool {
        self.stride > 0
    }

    pub fn fires(self) -> bool {
        self.subs > 0
    }

    /// Its bytes in a ring with this many slots.
    pub fn bytes(self, slots: u64) -> u64 {
        let each = u64::from(self.stride) * VEC4_BYTES + u64::from(self.subs) * EVENT_BYTES;
        slots
            .saturating_mul(self.per_root_particle.into())
            .saturating_mul(each)
    }
}

/// A member's share of the memory.
#[derive(Clone, Default)]
pub struct Allocation {
    /// The page and the `vec4`s of each block of its ring.
    pub blocks: Vec<(usize, Range<u32>)>,
    pub events: Range<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct GroupKey {
    /// The root emitter's storage key, which no other instance has.
    pub seed: u64,
    pub timeline: Timeline,
}

/// The rings of one emitter group.
#[derive(Default)]
pub struct GroupStates {
    signature: u64,
    /// In the root's ring. Each other member has so many for each particle of the root's.
    pub slots: u32,
    /// The slot of the oldest birth.
    pub head: u32,
    /// By member.
    pub allocations: Vec<Allocation>,
    /// The step that its states stand at, and the births that they belong to.
    step: i64,
    births: Vec<(u64, Range<u32>)>,
    /// The number of that frame.
    last_used: u64,
}

impl GroupStates {
    /// How many of the births that it holds came before this one, if it holds that.
    fn position_of(&self, own_group: u64, number: u32) -> Option<u32> {
        let mut earlier = 0;
        for (group, numbers) in &self.births {
            if *group == own_group && numbers.contains(&number) {
                return Some(earlier + number - numbers.start);
            }
            earlier += numbers.len() as u32;
        }
        None
    }
}

/// What a frame asks for on behalf of a group.
pub struct StateRequest<'a> {
    pub key: GroupKey,
    /// A hash of all that its states depend on, but for the time.
    pub signature: u64,
    pub sizes: &'a [MemberSize],
    /// For the root's ring, if that has to be made.
    pub slots: u32,
    /// Oldest first, as groups and their numbers.
    pub births: Vec<(u64, Range<u32>)>,
    pub step: i64,
}

pub struct StatePool {
    /// The number of the frame at hand.
    pub frame: u64,
    groups: FxHashMap<GroupKey, GroupStates>,
    pages: Vec<RangeAllocator<u32>>,
    events: RangeAllocator<u32>,
}

impl Default for StatePool {
    fn default() -> Self {
        Self {
            frame: 0,
            groups: FxHashMap::default(),
            pages: Vec::new(),
            events: RangeAllocator::new(0..2 * limits::SUB_EMITTER_EVENTS as u32),
        }
    }
}

impl StatePool {
    /// Finds or makes a group's rings, and turns them to this frame's births. Returns how many
    /// steps ago its states stand, or `None` in their place if they are worth nothing.
    pub fn claim(&mut self, claim: StateRequest) -> Option<(&GroupStates, Option<i64>)> {
        let count = claim
            .births
            .iter()
            .map(|(_, numbers)| numbers.len() as u32)
            .sum();
        let fits = |group: &GroupStates| group.signature == claim.signature && group.slots >= count;
        if !self.groups.get(&claim.key).is_some_and(fits) {
            let unfit = self.groups.remove(&claim.key).unwrap_or_default();
            self.free(&unfit);
            let new = self.allocate_group(&claim, claim.slots.max(count).max(1))?;
            self.groups.insert(claim.key, new);
        }
        let group = self.groups.get_mut(&claim.key)?;
        let goes_forward = claim.step >= group.step;
        let oldest = claim.births.first().filter(|_| goes_forward);
        let died = oldest.and_then(|(own, numbers)| group.position_of(*own, numbers.start));
        let stored_ago = died.map(|_| claim.step - group.step);
        group.head = died.map_or(0, |died| (group.head + died) % group.slots);
        group.births = claim.births;
        group.step = claim.step;
        group.last_used = self.frame;
        Some((group, stored_ago))
    }

    fn allocate_group(&mut self, claim: &StateRequest, slots: u32) -> Option<GroupStates> {
        let mut group = GroupStates {
            signature: claim.signature,
            slots,
            ..GroupStates::default()
        };
        for &size in claim.sizes {
            let Some(allocation) = self.allocate_member(size, slots) else {
                self.free(&group);
                return None;
            };
            group.allocations.push(allocation);
        }
        Some(group)
    }

    fn allocate_member(&mut self, size: MemberSize, slots: u32) -> Option<Allocation> {
        let particles = slots.checked_mul(size.per_root_particle)?;
        // A ring that grows by doubling may have twice the slots that it needs.
        if u64::from(particles) > 2 * limits::PARTICLES {
            return None;
        }
        let mut allocation = Allocation::default();
        let events = particles.checked_mul(size.subs)?;
        if events > 0 {
            allocation.events = self.events.allocate_range(events).ok()?;
        }
        let mut left = if size.stride > 0 { particles } else { 0 };
        while left > 0 {
            let in_block = left.min(PAGE_VEC4S / size.stride);
            allocation
                .blocks
                .push(self.allocate_block(in_block * size.stride));
            left -= in_block;
        }
        Some(allocation)
    }

    /// In the first page that has room, which may be a new one.
    fn allocate_block(&mut self, length: u32) -> (usize, Range<u32>) {
        let mut page = 0;
        loop {
            if page == self.pages.len() {
                self.pages.push(RangeAllocator::new(0..PAGE_VEC4S));
            }
            if let Ok(block) = self.pages[page].allocate_range(length) {
                return (page, block);
            }
            page += 1;
        }
    }

    fn free(&mut self, group: &GroupStates) {
        for allocation in &group.allocations {
            for (page, block) in &allocation.blocks {
                self.pages[*page].free_range(block.clone());
            }
            if !allocation.events.is_empty() {
                self.events.free_range(allocation.events.clone());
            }
        }
    }

    /// Frees the groups that have not been claimed from that frame on, but for those that
    /// `is_spared` names.
    pub fn evict_unused_since(&mut self, frame: u64, is_spared: impl Fn(GroupKey) -> bool) {
        let unused: Vec<_> = self
            .groups
            .extract_if(|key, group| group.last_used < frame && !is_spared(*key))
            .collect();
        unused.iter().for_each(|(_, group)| self.free(group));
    }

    /// How far each page is in use.
    pub fn vec4s_in_use(&self) -> impl Iterator<Item = u32> {
        self.pages.iter().map(end_of_use)
    }

    pub fn events_in_use(&self) -> u32 {
        end_of_use(&self.events)
    }
}

fn end_of_use(allocator: &RangeAllocator<u32>) -> u32 {
    let last = allocator.allocated_ranges().last();
    last.map_or(0, |range| range.end)
}

#[cfg(test)]
mod tests {
    use super::*;

    const STEPPED: MemberSize = MemberSize {
        per_root_particle: 1,
        stride: 2,
        subs: 0,
    };

    struct Ask {
        seed: u64,
        signature: u64,
        size: MemberSize,
        slots: u32,
        numbers: Range<u32>,
        step: i64,
    }

    const ASK: Ask = Ask {
        seed: 1,
        signature: 1,
        size: STEPPED,
        slots: 10,
        numbers: 0..8,
        step: 100,
    };

    /// The ring's head, and how many steps ago its states stand.
    fn claim(pool: &mut StatePool, ask: Ask) -> Option<(u32, Option<i64>)> {
        let (group, ago) = pool.claim(StateRequest {
            key: GroupKey {
                seed: ask.seed,
                timeline: Timeline::Frame,
            },
            signature: ask.signature,
            sizes: &[ask.size],
            slots: ask.slots,
            births: vec![(7, ask.numbers)],
            step: ask.step,
        })?;
        Some((group.head, ago))
    }

    #[test]
    fn a_particle_keeps_its_slot_while_the_ring_turns() {
        let mut pool = StatePool::default();
        assert_eq!(claim(&mut pool, ASK), Some((0, None)));
        let later = |numbers, step| Ask {
            numbers,
            step,
            ..ASK
        };
        assert_eq!(claim(&mut pool, later(6..14, 103)), Some((6, Some(3))));
        assert_eq!(claim(&mut pool, later(13..20, 104)), Some((3, Some(1))));
    }

    #[test]
    fn a_seek_an_edit_or_a_gap_makes_the_states_worthless() {
        for (why, next) in [
            ("a seek backward", Ask { step: 99, ..ASK }),
            (
                "an edit",
                Ask {
                    signature: 2,
                    ..ASK
                },
            ),
            (
                "a gap",
                Ask {
                    numbers: 8..16,
                    ..ASK
                },
            ),
            (
                "a ring that is too small",
                Ask {
                    numbers: 1..40,
                    ..ASK
                },
            ),
        ] {
            let mut pool = StatePool::default();
            claim(&mut pool, ASK);
            assert_eq!(claim(&mut pool, next), Some((0, None)), "after {why}");
        }
    }

    #[test]
    fn a_large_ring_spans_pages_and_all_is_freed_once_it_is_unused() {
        let mut pool = StatePool::default();
        claim(
            &mut pool,
            Ask {
                slots: PAGE_VEC4S,
                ..ASK
            },
        );
        claim(&mut pool, Ask { seed: 2, ..ASK });
        let in_use = |pool: &StatePool| pool.vec4s_in_use().collect::<Vec<_>>();
        assert_eq!(in_use(&pool), [PAGE_VEC4S, PAGE_VEC4S, 20]);

        pool.frame = 1;
        assert_eq!(in_use(&pool), [PAGE_VEC4S, PAGE_VEC4S, 20]);
        pool.evict_unused_since(1, |key| key.seed == 2);
        assert_eq!(in_use(&pool), [0, 0, 20]);
    }

    #[test]
    fn too_many_events_are_refused_and_leave_nothing_taken() {
        let mut pool = StatePool::default();
        let firing = Ask {
            size: MemberSize { subs: 3, ..STEPPED },
            slots: limits::SUB_EMITTER_EVENTS as u32,
            ..ASK
        };
        assert_eq!(claim(&mut pool, firing), None);
        assert_eq!(pool.events_in_use(), 0);
        assert_eq!(pool.vec4s_in_use().sum::<u32>(), 0);
    }
}
