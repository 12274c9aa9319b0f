//! Deals particles to the threads of dispatches, and binds what all of those read.

use std::ops::Range;

use glam::UVec3;

use super::{
    birth_tables::{BIRTHS, SPANS},
    features::{Emitted, Features},
    layout::{ParticleDispatch, ROW_THREADS, ThreadSlice},
    memory::StatePool,
    modules::ModulePicture,
    stream::Stream,
    tables::Tables,
};
use crate::{
    graph::{Access, Bindings, BufferKey, Graph, Pipeline},
    scene::{
        Newest,
        footprint::{EVENT_BYTES, VEC4_BYTES},
    },
    value::hash,
};

/// Some of a stream's particles, which one dispatch works on.
#[derive(Clone)]
pub struct ParticleRange<'a> {
    pub stream: &'a Stream<'a>,
    pub particles: Range<u32>,
    /// Where their primitives go, if they make any.
    pub first_primitive: u32,
    /// From one particle's to the next one's, which may come before.
    pub primitives_each: i32,
}

impl<'a> ParticleRange<'a> {
    /// The particles that are at these places in the order of drawing, with their primitives from
    /// `first_primitive` on.
    pub fn in_drawing_order(
        stream: &'a Stream<'a>,
        emitted: Emitted,
        drawn: Range<u32>,
        first_primitive: u32,
    ) -> Self {
        let each = emitted.count(stream.emitter);
        if stream.emitter.newest == Newest::Front || emitted == Emitted::RibbonPiece {
            return Self {
                stream,
                particles: drawn,
                first_primitive,
                primitives_each: each as i32,
            };
        }
        Self {
            stream,
            particles: stream.count - drawn.end..stream.count - drawn.start,
            first_primitive: first_primitive + (drawn.len() as u32).saturating_sub(1) * each,
            primitives_each: -(each as i32),
        }
    }

    pub fn all_of(stream: &'a Stream<'a>) -> Self {
        Self {
            stream,
            particles: 0..stream.count,
            first_primitive: 0,
            primitives_each: 1,
        }
    }
}

/// What a pass does with each particle.
pub struct ParticlePass<'a> {
    pub label: &'static str,
    pub pipeline: &'a dyn Fn(Features) -> Pipeline,
    /// All but the tables and the states.
    pub bindings: Bindings,
    /// If it takes steps: from this many steps ago to this many.
    pub steps: Option<(i32, i32)>,
}

/// Particles whose states lie side by side in one page.
struct Slice<'a> {
    stream: &'a Stream<'a>,
    page: usize,
    count: u32,
    /// All but its first thread.
    threads: ThreadSlice,
}

impl Slice<'_> {
    /// What the slices of one dispatch have in common.
    fn shared(&self) -> (&Features, usize, u64) {
        let pictures = self.stream.module_pictures.iter();
        let keys = pictures.map(|own| own.picture.as_ref().map_or(0, |picture| picture.key));
        (&self.stream.features, self.page, keys.fold(0, hash::mix))
    }
}

impl ParticlePass<'_> {
    pub fn dispatch(&self, graph: &mut Graph, tables: &mut Tables, ranges: &[ParticleRange]) {
        for threads in ParticleThreads::of(graph, tables, ranges, self.steps) {
            let pipeline = (self.pipeline)(threads.features.clone());
            threads.run(graph, self.label, pipeline, &self.bindings);
        }
    }
}

/// Particles that one dispatch can work on, a thread each.
pub struct ParticleThreads<'a> {
    pub features: &'a Features,
    pub count: u32,
    bindings: Bindings,
}

impl<'a> ParticleThreads<'a> {
    /// One for each set of features and pictures, and each page of states. `steps` are a pass's.
    pub fn of(
        graph: &mut Graph,
        tables: &mut Tables,
        ranges: &[ParticleRange<'a>],
        steps: Option<(i32, i32)>,
    ) -> Vec<Self> {
        let mut slices = Vec::with_capacity(ranges.len());
        for range in ranges {
            let stream = range.stream;
            for adjacent in stream.adjacent_states(range.particles.clone()) {
                let skipped = adjacent.particles.start - range.particles.start;
                slices.push(Slice {
                    stream,
                    page: adjacent.page,
                    count: adjacent.particles.len() as u32,
                    threads: ThreadSlice {
                        job: stream.job,
                        first_index: adjacent.particles.start,
                        first_state: adjacent.first_state,
                        state_vec4s: stream.state_vec4s,
                        first_primitive: range
                            .first_primitive
                            .wrapping_add_signed(skipped as i32 * range.primitives_each),
                        primitives_each: range.primitives_each,
                        ..ThreadSlice::default()
                    },
                });
            }
        }
        slices.sort_by(|a, b| a.shared().cmp(&b.shared()));
        let alike = slices.chunk_by(|a, b| a.shared() == b.shared());
        alike
            .map(|alike| Self::of_alike(graph, tables, alike, steps))
            .collect()
    }

    pub fn run(
        &self,
        graph: &mut Graph,
        label: &'static str,
        pipeline: Pipeline,
        bindings: &Bindings,
    ) {
        let rows = UVec3::new(
            self.count.min(ROW_THREADS),
            self.count.div_ceil(ROW_THREADS),
            1,
        );
        graph.compute(label, pipeline, bindings.clone().and(&self.bindings), rows);
    }

    fn of_alike(
        graph: &mut Graph,
        tables: &mut Tables,
        slices: &[Slice<'a>],
        steps: Option<(i32, i32)>,
    ) -> Self {
        let first_slice = tables.vec4s.next();
        let mut threads = 0;
        for slice in slices {
            tables.vec4s.push_struct(&ThreadSlice {
                first_thread: threads,
                ..slice.threads
            });
            threads += slice.count;
        }
        let (from_ago, to_ago) = steps.unwrap_or_default();
        let dispatch = graph.uniform(&ParticleDispatch {
            first_slice,
            slices: slices.len() as u32,
            threads,
            from_ago,
            to_ago,
        });

        let states = graph.persistent_buffer(states_key(slices[0].page), 0);
        let events = graph.persistent_buffer(EVENTS, 0);
        let access = match steps {
            Some(_) => Access::Write,
            None => Access::Read,
        };
        let mut bindings = Bindings::new()
            .read("dispatch", dispatch)
            .with("states", states.into(), access)
            .with("events", events.into(), access);
        for table in [JOBS, SPANS, BIRTHS, VEC4S] {
            bindings = bindings.read(table, graph.buffer(table, 0));
        }
        let stream = slices[0].stream;
        for ModulePicture { name, picture } in &stream.module_pictures {
            let texture = picture.as_ref().map(|picture| graph.picture(picture));
            bindings = bindings.read(name, texture.unwrap_or_else(|| graph.white()));
        }
        Self {
            features: &stream.features,
            count: threads,
            bindings,
        }
    }
}

// Each is both a buffer's key and the variable in `shaders/particles/job.wgsl`.
pub const JOBS: &str = "jobs";
pub const VEC4S: &str = "vec4s";
const EVENTS: &str = "events";

fn states_key(page: usize) -> BufferKey {
    BufferKey {
        name: "states",
        number: page as u64,
    }
}

/// Makes room for all states and events.
pub fn reserve_states(graph: &mut Graph, pool: &StatePool) {
    for (page, vec4s) in pool.vec4s_in_use().enumerate() {
        graph.persistent_buffer(states_key(page), u64::from(vec4s) * VEC4_BYTES);
    }
    let events = pool.events_in_use();
    if events > 0 {
        graph.persistent_buffer(EVENTS, u64::from(events) * EVENT_BYTES);
    }
}
