//! A bitonic sort of particles by their distance from the camera. It sorts keys, which their primitives are
//! then copied by.

use std::ops::Range;

use glam::{UVec3, Vec4};

use crate::{
    graph::{Bindings, BufferId, BufferKey, Graph, Pipeline, PipelineList, ShaderCode},
    limits,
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
const MAKE_KEYS: &str = "make_keys";
const MERGE_WITHIN_BLOCKS: &str = "merge_within_blocks";
const MERGE_ACROSS_BLOCKS: &str = "merge_across_blocks";
const COPY_SORTED: &str = "copy_sorted";

wgsl_struct! {
    struct SortStep {
        /// The keys to sort, or the primitives to copy.
        count: u32,
        /// The length of the runs that merging makes; 0 for the first merge.
        run: u32,
        /// The distance between the keys that are compared.
        gap: u32,
        /// Where copying starts among the sorted primitives.
        first_rank: u32,
        /// Where it starts writing.
        destination: u32,
        /// The first particle of the page that is read, and how many it has.
        page_start: u32,
        page_particles: u32,
        primitives_each: u32,
    }
}

/// What is sorted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sorted {
    Quads,
    Primitives,
    /// What a behaviour gives the material of each of those.
    Customs,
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
            Self::Customs => size_of::<Vec4>() as u64,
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
            Self::Customs => "struct Sorted { head: vec3u, depth: f32 }".into(),
        };
        linker.provide("pipeline/sorted", element);
        linker.import("draw/sort");
    }
}

/// Particles whose primitives fit one binding.
#[derive(Clone)]
pub struct Page {
    number: u64,
    pub particles: Range<u32>,
    primitives_each: u32,
}

impl Page {
    pub fn all(kind: Sorted, particles: u32, primitives_each: u32) -> Vec<Self> {
        let most = (limits::BINDING_BYTES / kind.bytes()) as u32 / primitives_each;
        let starts = (0..particles).step_by(most as usize);
        let page = |(number, start): (u64, u32)| Self {
            number,
            particles: start..particles.min(start + most),
            primitives_each,
        };
        (0..).zip(starts).map(page).collect()
    }

    /// Where they wait to be copied.
    pub fn buffer(&self, graph: &mut Graph, kind: Sorted) -> BufferId {
        let name = match kind {
            Sorted::Customs => "unsorted customs",
            _ => "unsorted",
        };
        let key = BufferKey {
            name,
            number: self.number,
        };
        let primitives = self.particles.len() as u64 * u64::from(self.primitives_each);
        graph.buffer(key, primitives * kind.bytes())
    }

    fn step(&self) -> SortStep {
        SortStep {
            page_start: self.particles.start,
            page_particles: self.particles.len() as u32,
            primitives_each: self.primitives_each,
            ..SortStep::default()
        }
    }
}

pub fn sort_far_to_near(graph: &mut Graph, kind: Sorted, pages: &[Page]) {
    let count = pages.last().map_or(0, |page| page.particles.end);
    let key_count = count.next_power_of_two().max(SORT_BLOCK);
    let keys = graph.buffer(KEYS, u64::from(key_count) * KEY_BYTES);
    for page in pages {
        let bindings = Bindings::new()
            .read("sort", graph.uniform(&page.step()))
            .read("unsorted", page.buffer(graph, kind))
            .write("keys", keys);
        let threads = UVec3::new(page.particles.len() as u32, 1, 1);
        graph.compute(
            "sort",
            Pipeline::compute(kind, MAKE_KEYS),
            bindings,
            threads,
        );
    }
    let mut merge = |entry_point: &'static str, run: u32, gap: u32| {
        let step = graph.uniform(&SortStep {
            count,
            run,
            gap,
            ..SortStep::default()
        });
        let bindings = Bindings::new().read("sort", step).write("keys", keys);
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

/// Of the primitives that have these ranks in the last sort, copies those of one page to their places
/// from `destination` in `sorted`.
pub fn copy_sorted(
    graph: &mut Graph,
    kind: Sorted,
    page: &Page,
    ranks: Range<u32>,
    sorted: BufferId,
    destination: u32,
) {
    let count = ranks.len() as u32;
    let step = graph.uniform(&SortStep {
        count,
        first_rank: ranks.start,
        destination,
        ..page.step()
    });
    let bindings = Bindings::new()
        .read("sort", step)
        .read("unsorted", page.buffer(graph, kind))
        .read("keys", graph.buffer(KEYS, 0))
        .write("sorted", sorted);
    let pipeline = Pipeline::compute(kind, COPY_SORTED);
    graph.compute("sort", pipeline, bindings, UVec3::new(count, 1, 1));
}

pub fn list_pipelines(kind: Sorted, list: &mut PipelineList) {
    let entry_points: &[_] = match kind {
        Sorted::Customs => &[COPY_SORTED],
        _ => &[
            MAKE_KEYS,
            MERGE_WITHIN_BLOCKS,
            MERGE_ACROSS_BLOCKS,
            COPY_SORTED,
        ],
    };
    for &entry_point in entry_points {
        list.insert(Pipeline::compute(kind, entry_point));
    }
}
