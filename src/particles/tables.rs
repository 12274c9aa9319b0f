//! The tables that are written anew for each frame's particle and surface shaders.

use rustc_hash::FxHashMap;

use super::job_layout::Job;
use super::layout::SubEmitterLink;
use crate::{
    limits,
    value::{List, Vec4Table, vec4s_in},
};

#[derive(Default)]
pub struct Tables {
    pub jobs: Vec<Job>,
    pub vec4s: Vec4Table,
    /// Entries that must lie side by side wait here while their lists are written.
    pub waiting: Vec4Table,
    /// Long lists in `vec4s`, by a hash of what each was made from.
    shared: FxHashMap<u64, List>,
}

impl Tables {
    /// Makes room for what this many plain emitters write.
    pub fn reserve(&mut self, emitters: usize) {
        self.jobs.reserve(emitters);
        self.vec4s.0.reserve(6 * emitters);
    }

    /// The list with this key, which `write` appends if no step or stream has yet.
    pub fn shared_list(&mut self, key: u64, write: impl FnOnce(&mut Vec4Table) -> List) -> List {
        *self
            .shared
            .entry(key)
            .or_insert_with(|| write(&mut self.vec4s))
    }

    /// One of the links that have been appended as this list.
    pub fn sub_emitter_at(&self, links: List, index: usize) -> SubEmitterLink {
        let all = &self.vec4s.0[links.first as usize..];
        let length = vec4s_in::<SubEmitterLink>() as usize;
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&all[index * length..][..length]))
    }

    fn sizes(&self) -> [u64; 2] {
        [size_of_val(&self.jobs[..]), size_of_val(&self.vec4s.0[..])].map(|bytes| bytes as u64)
    }

    pub fn bytes(&self) -> u64 {
        self.sizes().into_iter().sum()
    }

    /// Whether any table is too large for one binding under wgpu's default limits.
    pub fn is_over_limit(&self) -> bool {
        let mut sizes = self.sizes().into_iter();
        sizes.any(|bytes| bytes > limits::BINDING_BYTES)
    }
}
