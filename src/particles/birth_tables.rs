//! The GPU's copy of each emitter's births. It lasts from frame to frame, so a frame writes only the
//! runs of births that are new.

use std::ops::Range;

use glam::{Affine3A, UVec4};

use super::layout::{Birth, BirthSpan};
use crate::{
    graph::{AllocatedTable, Graph},
    scene::footprint::{BIRTH_BYTES, POSE_VEC4S, VEC4_BYTES},
    value::{pose_rows, vec4s_in},
};

// Each is both a buffer's key and the variable in `shaders/particles/job.wgsl`.
pub const SPANS: &str = "spans";
pub const BIRTHS: &str = "births";

pub struct BirthTables {
    /// Spans of births, and poses.
    spans: AllocatedTable<UVec4>,
    /// Emitters' values at some instants.
    births: AllocatedTable<Birth>,
}

impl Default for BirthTables {
    fn default() -> Self {
        Self {
            spans: AllocatedTable::new(SPANS),
            births: AllocatedTable::new(BIRTHS),
        }
    }
}

/// A part of each table.
#[derive(Clone, Default)]
pub struct Share {
    pub spans: Range<u32>,
    pub births: Range<u32>,
}

impl Share {
    pub fn bytes(&self) -> u64 {
        self.spans.len() as u64 * VEC4_BYTES + self.births.len() as u64 * BIRTH_BYTES
    }
}

impl BirthTables {
    /// Adds the passes for what has been written.
    pub fn flush(&mut self, graph: &mut Graph) {
        self.spans.flush(graph);
        self.births.flush(graph);
    }

    pub fn free(&mut self, mut shares: Vec<Share>) {
        // In order, neighbours join at once, which keeps the list of free ranges short.
        shares.sort_unstable_by_key(|share| share.spans.start);
        for share in shares {
            self.spans.free(share.spans);
            self.births.free(share.births);
        }
    }

    /// How many of something to make room for, where `needed` must fit and `expected` may come.
    pub fn room_for(&self, needed: u64, expected: u64) -> u64 {
        if self.spans.has_plenty() && self.births.has_plenty() {
            expected.max(needed + needed / 4 + 2)
        } else {
            needed
        }
    }

    pub fn reallocate(&mut self, share: &mut Share, vec4s: u64, births: u64) -> Option<()> {
        self.spans.reallocate(&mut share.spans, vec4s)?;
        self.births.reallocate(&mut share.births, births)
    }

    pub fn write_poses(&mut self, place: u32, poses: &[Affine3A]) {
        for (index, pose) in (0..).zip(poses) {
            let rows: [UVec4; 3] = bytemuck::cast(pose_rows(pose));
            self.spans.write(place + index * POSE_VEC4S, &rows);
        }
    }

    pub fn write_span(&mut self, place: u32, span: BirthSpan) {
        let vec4s: [UVec4; vec4s_in::<BirthSpan>() as usize] = bytemuck::cast(span);
        self.spans.write(place, &vec4s);
    }

    pub fn write_births(&mut self, place: u32, births: &[Birth]) {
        self.births.write(place, births);
    }
}
