//! The particles of one playing of an emitter, as the planner sees them.

use std::{ops::Range, sync::Arc};

use super::{features::Features, job_layout::Ring, memory::PAGE_VEC4S, modules::ModulePicture};
use crate::{assets::Picture, scene::Emitter, value::QuadKind, world::Bounds};

/// The particles of one run of an emitter, or those that one parent stream fires.
pub struct Stream<'a> {
    /// The instance that draws it.
    pub instance: usize,
    pub emitter: &'a Emitter,
    pub job: u32,
    pub count: u32,
    /// About the most particles that its emitter's fields give.
    pub(super) expected_count: u64,
    pub features: Features,
    /// 0 for an emitter's own stream, 1 for those that it fires, and so on.
    pub depth: usize,
    /// The whole steps that its states are behind the frame: usually 0 or 1, and many for a replay.
    /// `None` if it needs no `take_steps` pass.
    pub steps_to_take: Option<i32>,
    pub kind: QuadKind,
    pub picture: Option<&'a Arc<Picture>>,
    /// The largest that a particle gets, in pixels; in perspective, in the middle of the stream.
    pub diameter: f32,
    /// In the pixels of its emitter's `resolution`, as that is.
    pub bounds: Bounds,
    pub is_in_perspective: bool,
    /// Whether half floats are too coarse to add up its light.
    pub is_faint: bool,
    /// Whether its particles are in its emitter's space, and not in the world's.
    pub is_local: bool,
    /// False only if none of its particles is turned inside out, by a mirror or by a size below 0.
    pub may_be_mirrored: bool,
    /// The births of the last lifetime that `max_particles` has kept out of it.
    pub replaced: u64,
    /// Whether one step may take a thousand turns of a loop.
    pub(super) has_long_steps: bool,
    pub(super) module_pictures: Vec<ModulePicture>,
    /// Of each particle; 0 if they keep no states.
    pub(super) state_vec4s: u32,
    pub(super) ring: Ring,
    pub(super) blocks: Vec<(usize, Range<u32>)>,
}

/// Particles whose states lie side by side.
pub struct AdjacentStates {
    pub page: usize,
    pub first_state: u32,
    pub particles: Range<u32>,
}

impl Stream<'_> {
    /// About the most that `count` will be.
    pub fn capacity(&self) -> u64 {
        self.expected_count.max(self.count.into())
    }

    /// Cuts a range of its particles where their states stop being adjacent: at the end of a block,
    /// and where the ring wraps.
    pub fn adjacent_states(
        &self,
        mut particles: Range<u32>,
    ) -> impl Iterator<Item = AdjacentStates> {
        let stride = self.state_vec4s.max(1);
        let slots_in_a_block = PAGE_VEC4S / stride;
        std::iter::from_fn(move || {
            if particles.is_empty() {
                return None;
            }
            let first = particles.start;
            let slot = (first + self.ring.head) % self.ring.slots;
            let Some((page, block)) = self.blocks.get((slot / slots_in_a_block) as usize) else {
                // They keep no states.
                return Some(AdjacentStates {
                    page: 0,
                    first_state: 0,
                    particles: std::mem::take(&mut particles),
                });
            };
            let slot_in_block = slot % slots_in_a_block;
            let slots_left = block.len() as u32 / stride - slot_in_block;
            particles.start = first.saturating_add(slots_left).min(particles.end);
            Some(AdjacentStates {
                page: *page,
                first_state: block.start + slot_in_block * stride,
                particles: first..particles.start,
            })
        })
    }
}
