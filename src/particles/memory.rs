//! Where stepped particles and sub-emitter events live from frame to frame.
//!
//! A stream's births form a sliding window, so its states form a ring. All that is remembered is
//! which birth was at the ring's head; if that cannot be found, the window is replayed.

use std::ops::Range;

use range_alloc::RangeAllocator;
use rustc_hash::FxHashMap;

use super::births::Births;
use crate::{
    limits,
    scene::footprint::{EVENT_BYTES, LANE_BYTES},
};

/// The `vec4f`s in one binding under wgpu's default limits.
pub const PAGE_LANES: u32 = (limits::BINDING_BYTES / LANE_BYTES) as u32;

/// What a simulation is run for. The two stand at different times, so each keeps its own states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Timeline {
    Frame,
    ExposureMeter,
}

/// What one member of a group needs for each of the root's particles.
#[derive(Clone, Copy, Hash)]
pub struct MemberSize {
    pub particles: u32,
    /// Lanes for each particle's state; 0 if it is not stepped.
    pub stride: u32,
    pub subs: u32,
}

impl MemberSize {
    /// Its bytes in a ring with this many slots.
    pub fn bytes(self, slots: u64) -> u64 {
        let each = u64::from(self.stride) * LANE_BYTES + u64::from(self.subs) * EVENT_BYTES;
        slots
            .saturating_mul(self.particles.into())
            .saturating_mul(each)
    }
}

/// A member's share of the memory.
#[derive(Clone, Default)]
pub struct Allocation {
    /// The page and the lanes of each block of its ring.
    pub blocks: Vec<(usize, Range<u32>)>,
    pub events: Range<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct GroupKey {
    /// The root emitter's, which no other instance has.
    pub seed: u64,
    pub timeline: Timeline,
}

/// An emitter's run with all the sub-emitters that descend from it.
#[derive(Default)]
pub struct EmitterGroup {
    signature: u64,
    pub size: u32,
    pub head: u32,
    pub allocations: Vec<Allocation>,
    /// The step that its states stand at, and the births that they belong to.
    step: i64,
    births: Vec<(u64, Range<u32>)>,
    is_used: bool,
}

pub struct StatePool {
    groups: FxHashMap<GroupKey, EmitterGroup>,
    pages: Vec<RangeAllocator<u32>>,
    events: RangeAllocator<u32>,
}

impl Default for StatePool {
    fn default() -> Self {
        Self {
            groups: FxHashMap::default(),
            pages: Vec::new(),
            events: RangeAllocator::new(0..2 * limits::SUB_EMITTER_EVENTS as u32),
        }
    }
}

impl StatePool {
    /// Finds or makes a group's rings, and turns them to this frame's births. Returns how many
    /// steps ago its states stand, or `None` in their place if they are worth nothing.
    pub fn claim(
        &mut self,
        key: GroupKey,
        signature: u64,
        needs: &[MemberSize],
        size: u32,
        births: &[Births],
        step: i64,
    ) -> Option<(&EmitterGroup, Option<i64>)> {
        let mut group = self.groups.remove(&key).unwrap_or_default();
        let count = super::births::count(births) as u32;
        if group.signature != signature || group.size < count {
            self.free(&group);
            group = EmitterGroup {
                signature,
                size: size.max(count).max(1),
                ..EmitterGroup::default()
            };
            for need in needs {
                let Some(share) = self.allocate(*need, group.size) else {
                    self.free(&group);
                    return None;
                };
                group.allocations.push(share);
            }
        }
        let mut skipped = 0;
        let found = births
            .first()
            .filter(|_| step >= group.step)
            .and_then(|oldest| {
                group.births.iter().find_map(|(group, numbers)| {
                    let holds = *group == oldest.group && numbers.contains(&oldest.numbers.start);
                    skipped += if holds {
                        oldest.numbers.start
                    } else {
                        numbers.end
                    } - numbers.start;
                    holds.then_some(skipped)
                })
            });
        let stored_ago = found.map(|_| step - group.step);
        group.head = found.map_or(0, |skipped| (group.head + skipped) % group.size);
        group.births.clear();
        group.births.extend(
            births
                .iter()
                .map(|births| (births.group, births.numbers.clone())),
        );
        group.step = step;
        group.is_used = true;
        Some((self.groups.entry(key).or_insert(group), stored_ago))
    }

    fn allocate(&mut self, need: MemberSize, size: u32) -> Option<Allocation> {
        let particles = size
            .checked_mul(need.particles)
            .filter(|&particles| u64::from(particles) <= 2 * limits::PARTICLES)?;
        let mut share = Allocation::default();
        if need.subs > 0 && particles > 0 {
            share.events = self
                .events
                .allocate_range(particles.checked_mul(need.subs)?)
                .ok()?;
        }
        let mut left = if need.stride > 0 { particles } else { 0 };
        while left > 0 {
            let slots = left.min(PAGE_LANES / need.stride);
            let mut fitting = self
                .pages
                .iter_mut()
                .enumerate()
                .filter_map(|(page, free)| {
                    Some((page, free.allocate_range(slots * need.stride).ok()?))
                });
            match fitting.next() {
                Some(block) => {
                    share.blocks.push(block);
                    left -= slots;
                }
                None => self.pages.push(RangeAllocator::new(0..PAGE_LANES)),
            }
        }
        Some(share)
    }

    fn free(&mut self, group: &EmitterGroup) {
        for share in &group.allocations {
            share
                .blocks
                .iter()
                .for_each(|(page, lanes)| self.pages[*page].free_range(lanes.clone()));
            if !share.events.is_empty() {
                self.events.free_range(share.events.clone());
            }
        }
    }

    /// Frees the groups that no frame has claimed since the last call, but for those that
    /// `is_spared` names.
    pub fn evict_unused(&mut self, is_spared: impl Fn(GroupKey) -> bool) {
        let unused: Vec<_> = self
            .groups
            .extract_if(|key, group| !std::mem::take(&mut group.is_used) && !is_spared(*key))
            .collect();
        unused.iter().for_each(|(_, group)| self.free(group));
    }

    /// How far each page is in use.
    pub fn lanes_in_use(&self) -> impl Iterator<Item = u32> {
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
