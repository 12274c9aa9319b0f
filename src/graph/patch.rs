//! Changes to a table that the GPU keeps. A copy is cheap for each byte and dear for each run, so
//! many short runs travel together, and a dispatch puts them in their places.

use std::ops::Range;

use glam::UVec3;

use super::{
    builder::Graph,
    pass::Bindings,
    pipeline::{Pipeline, ShaderFile},
    resource::BufferId,
};
use crate::value::wgsl_struct;

const SCATTER: ShaderFile = ShaderFile::new("graph/scatter").sharing(&[Scatter::LAYOUT]);
pub const WORD_BYTES: usize = size_of::<u32>();
/// So few runs are all copied, as is any run of so many words.
const FEW_RUNS: usize = 16;
const LONG_RUN: usize = 4096;
/// The entries of one dispatch, well within wgpu's limit on workgroups.
const MOST_ENTRIES: usize = 1 << 19;

wgsl_struct! {
    struct Scatter {
        words: u32,
        /// Without the entry's place.
        entry_words: u32,
    }
}

struct Run {
    /// In the table, in words.
    place: usize,
    /// Among the patch's.
    words: Range<usize>,
}

/// No word may be written twice.
pub struct Patch {
    /// Every write is a multiple of this many words.
    unit: usize,
    runs: Vec<Run>,
    words: Vec<u32>,
}

impl Patch {
    pub fn new(unit: usize) -> Self {
        Self {
            unit,
            runs: Vec::new(),
            words: Vec::new(),
        }
    }

    /// What [`Self::add_to`] can need.
    pub fn pipeline() -> Pipeline {
        Pipeline::compute(SCATTER, "main")
    }

    pub fn written_words(&self) -> usize {
        self.words.len()
    }

    /// `place` is counted in words.
    #[inline]
    pub fn write(&mut self, place: usize, words: &[u32]) {
        let start = self.words.len();
        self.words.extend_from_slice(words);
        let end = self.words.len();
        match self.runs.last_mut() {
            Some(last) if last.place + last.words.len() == place => last.words.end = end,
            _ => self.runs.push(Run {
                place,
                words: start..end,
            }),
        }
    }

    pub fn add_to(self, graph: &mut Graph, table: BufferId) {
        let mut entries = Vec::new();
        for run in &self.runs {
            let words = &self.words[run.words.clone()];
            if self.runs.len() <= FEW_RUNS || words.len() >= LONG_RUN {
                graph.write_buffer(table, (run.place * WORD_BYTES) as u64, words);
                continue;
            }
            for (index, entry) in words.chunks(self.unit).enumerate() {
                entries.push((run.place + index * self.unit) as u32);
                entries.extend_from_slice(entry);
            }
        }
        for some in entries.chunks(MOST_ENTRIES * (1 + self.unit)) {
            self.scatter(graph, some, table);
        }
    }

    fn scatter(&self, graph: &mut Graph, entries: &[u32], table: BufferId) {
        let buffer = graph.buffer("patch", size_of_val(entries) as u64);
        graph.write_buffer(buffer, 0, entries);
        let scatter = Scatter {
            words: (entries.len() / (1 + self.unit) * self.unit) as u32,
            entry_words: self.unit as u32,
        };
        let bindings = Bindings::new()
            .read("scatter", graph.uniform(&scatter))
            .read("entries", buffer)
            .write("table", table);
        let threads = UVec3::new(scatter.words, 1, 1);
        graph.compute("patch", Self::pipeline(), bindings, threads);
    }
}
