//! A bitonic sort of quads by their distance from the camera. It sorts keys, which the quads are
//! then copied by.

use std::ops::Range;

use glam::UVec3;

use crate::{
    graph::{Bindings, BufferId, Graph, Pipeline, PipelineList, ShaderCode},
    linker::Linker,
    value::{Quad, wgsl_constants, wgsl_struct},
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
        /// The quads to sort, or to copy.
        count: u32,
        /// The length of the runs that merging makes; 0 to begin from the quads.
        run: u32,
        /// The distance between the keys that are compared.
        gap: u32,
        /// Where copying starts in the sorted order.
        first_rank: u32,
        /// Where it starts writing.
        destination: u32,
    }
}

#[derive(Debug, Hash)]
struct SortShader;

impl ShaderCode for SortShader {
    fn link(&self, linker: &mut Linker) {
        let module = SortStep::LAYOUT.wgsl() + &wgsl_constants![SORT_THREADS, SORT_BLOCK];
        linker.provide("shared/sort", module);
        linker.provide("shared/quad", Quad::shared_wgsl());
        linker.import("draw/sort");
    }
}

pub fn sort_far_to_near(graph: &mut Graph, unsorted: BufferId, count: u32) {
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
        let pipeline = Pipeline::compute(SortShader, entry_point);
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

/// Copies the quads that have these ranks in the last sort to `destination` in `sorted`.
pub fn copy_sorted(
    graph: &mut Graph,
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
    let pipeline = Pipeline::compute(SortShader, COPY_SORTED);
    graph.compute("sort", pipeline, bindings, UVec3::new(count, 1, 1));
}

pub fn list_pipelines(list: &mut PipelineList) {
    for entry_point in [MERGE_WITHIN_BLOCKS, MERGE_ACROSS_BLOCKS, COPY_SORTED] {
        list.insert(Pipeline::compute(SortShader, entry_point));
    }
}
