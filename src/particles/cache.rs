//! All that particles remember from frame to frame. None of it changes a picture.

use glam::UVec4;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{
    birth_tables::BirthTables,
    dispatch::{JOBS, VEC4S, reserve_states},
    job_layout::Job,
    kept::KeptGroup,
    memory::{GroupKey, StatePool, Timeline},
    profile::Profiles,
    tables::Tables,
};
use crate::{
    graph::{ComparedTable, Graph},
    value::Time,
};

#[derive(Default)]
pub struct ParticleCache {
    pub(super) states: StatePool,
    pub(super) profiles: Profiles,
    /// In the order of their first use, which is mostly that in which a frame reads them.
    pub(super) groups: IndexMap<GroupKey, KeptGroup, FxBuildHasher>,
    pub(super) birth_tables: BirthTables,
    jobs: ComparedTable<Job>,
    vec4s: ComparedTable<UVec4>,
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

    /// Adds the passes that hand over the births of the instant that was listed last.
    pub fn upload_births(&mut self, graph: &mut Graph) {
        self.birth_tables.flush(graph);
    }

    /// Frees what no frame of this instant or of the one before has used, but for whole timelines that are
    /// spared. What one of a host's views leaves out, another may show.
    pub fn end_frame(&mut self, is_spared: impl Fn(Timeline) -> bool) {
        /// While the clock stands still, an instant has any number of frames.
        const MOST_VIEWS: u64 = 32;
        let oldest = self.first_frames[1].max(self.states.frame.saturating_sub(MOST_VIEWS));
        self.states
            .evict_unused_since(oldest, |key| is_spared(key.timeline));
        let mut shares = Vec::new();
        self.groups.retain(|key, group| {
            let is_kept = group.last_used >= oldest || is_spared(key.timeline);
            if !is_kept {
                shares.extend(group.shares().cloned());
            }
            is_kept
        });
        self.birth_tables.free(shares);
    }

    /// Has the next upload send whole tables, which takes no pass.
    pub fn forget_tables(&mut self) {
        self.jobs = ComparedTable::default();
        self.vec4s = ComparedTable::default();
    }

    /// Hands the finished tables to the graph, and makes room for the states. It comes after all passes
    /// have been added, since each adds to the tables.
    pub fn upload(&mut self, graph: &mut Graph, tables: Tables) {
        self.jobs.upload(graph, JOBS, tables.jobs);
        self.vec4s.upload(graph, VEC4S, tables.vec4s.0);
        self.birth_tables.flush(graph);
        reserve_states(graph, &self.states);
    }
}
