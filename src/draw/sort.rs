//! A bitonic sort of primitives by their distance from the camera. It sorts keys, which the primitives are
//! then copied by.

use std::ops::Range;

use glam::UVec3;

use crate::{
    graph::{Bindings, BufferId, Graph, Pipeline, PipelineList, ShaderCode},
    linker::Linker,
    particles::Emitted,
    value::{Primitive, Quad, vec4s_in, wgsl_constants, wgsl_struct},
};

const SORT_THREADS: u32 = 256;
/// The keys that one workgroup holds: a pair for each thread.
const SORT_BLOCK: u32 = 2 * SORT_THREADS;
/// A distance and an index.
const KEY_BYTES: u64 = 8;
const KEYS: &str = "sort keys";

// The entry points.
const MERGE_WITHIN_BLOCKS: &str = "merge_within_blocks";
const MERGE_ACROSS_BLOCKS: &str = "merge_across_blocks";
const COPY_SORTED: &str = "copy_sorted";

wgsl_struct! {
    struct SortStep {
        /// The primitives to sort, or to copy.
        count: u32,
        /// The length of the runs that merging makes; 0 to begin from the primitives.
        run: u32,
        /// The distance between the keys that are compared.
        gap: u32,
        /// Where copying starts in the sorted order.
        first_rank: u32,
        /// Where it starts writing.
        destination: u32,
    }
}

/// What is sorted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sorted {
    Quads,
    Primitives,
}

impl Sorted {
    pub fn of(emitted: Emitted) -> Self {
        match emitted {
            Emitted::Quad | Emitted::Dot | Emitted::QuadAfterTrail => Self::Quads,
            _ => Self::Primitives,
        }
    }

    pub fn bytes(self) -> u64 {
        match self {
            Self::Quads => size_of::<Quad>() as u64,
            Self::Primitives => size_of::<Primitive>() as u64,
        }
    }
}

impl ShaderCode for Sorted {
    fn link(&self, linker: &mut Linker) {
        let module = SortStep::LAYOUT.wgsl() + &wgsl_constants![SORT_THREADS, SORT_BLOCK];
        linker.provide("shared/sort", module);
        let element = match self {
            Self::Quads => Quad::LAYOUT.wgsl() + "alias Sorted = Quad;",
            // Whole numbers, since a copy of a float need not keep its bits.
            Self::Primitives => format!(
                "struct Sorted {{ head: vec3u, depth: f32, rest: array<vec4u, {}> }}",
                vec4s_in::<Primitive>() - 1
            ),
        };
        linker.provide("pipeline/sorted", element);
        linker.import("draw/sort");
    }
}

pub fn sort_far_to_near(graph: &mut Graph, kind: Sorted, unsorted: BufferId, count: u32) {
    let key_count = count.next_power_of_two().max(SORT_BLOCK);
    let keys = graph.buffer(KEYS, u64::from(key_count) * KEY_BYTES);
    let mut merge = |entry_point: &'static str, run: u32, gap: u32| {
        let step = graph.uniform(&SortStep {
            count,
            run,
            gap,
            ..SortStep::default()
        });
        let bindings = Bindings::new()
            .read("sort", step)
            .read("unsorted", unsorted)
            .write("keys", keys);
        let pipeline = Pipeline::compute(kind, entry_point);
        let pairs = UVec3::new(key_count / 2, 1, 1);
        graph.compute("sort", pipeline, bindings, pairs);
    };
    merge(MERGE_WITHIN_BLOCKS, 0, 0);
    let mut run = 2 * SORT_BLOCK;
    while run <= key_count {
        let mut gap = run / 2;
        while gap >= SORT_BLOCK {
            merge(MERGE_ACROSS_BLOCKS, run, gap);
            gap /= 2;
        }
        merge(MERGE_WITHIN_BLOCKS, run, 0);
        run *= 2;
    }
}

/// Copies the primitives that have these ranks in the last sort to `destination` in `sorted`.
pub fn copy_sorted(
    graph: &mut Graph,
    kind: Sorted,
    unsorted: BufferId,
    ranks: Range<u32>,
    sorted: BufferId,
    destination: u32,
) {
    let count = ranks.len() as u32;
    let step = graph.uniform(&SortStep {
        count,
        first_rank: ranks.start,
        destination,
        ..SortStep::default()
    });
    let bindings = Bindings::new()
        .read("sort", step)
        .read("unsorted", unsorted)
        .read("keys", graph.buffer(KEYS, 0))
        .write("sorted", sorted);
    let pipeline = Pipeline::compute(kind, COPY_SORTED);
    graph.compute("sort", pipeline, bindings, UVec3::new(count, 1, 1));
}

pub fn list_pipelines(kind: Sorted, list: &mut PipelineList) {
    for entry_point in [MERGE_WITHIN_BLOCKS, MERGE_ACROSS_BLOCKS, COPY_SORTED] {
        list.insert(Pipeline::compute(kind, entry_point));
    }
}
