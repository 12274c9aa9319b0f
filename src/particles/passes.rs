//! The compute passes that have a thread for each particle: stepping, making primitives and counting.

use std::ops::Range;

use glam::UVec3;

use super::{
    features::{EmitStyle, Emitted, Features},
    layout::{ParticleDispatch, ROW_THREADS, ThreadSlice, packed_wgsl, shared_wgsl, varied_wgsl},
    memory::StatePool,
    stream::Stream,
    tables::Tables,
};
use crate::{
    effect::wgsl,
    graph::{Access, Bindings, BufferId, BufferKey, Graph, Pipeline, ShaderCode},
    linker::Linker,
    scene::{
        Newest,
        footprint::{EVENT_BYTES, VEC4_BYTES},
    },
    value::{List, Primitive, Quad, primitives_wgsl, wgsl_constants},
    world::NEAREST_W,
};

/// Steps in one dispatch: real GPUs have watchdogs, and the software adapter ends long loops.
pub const MOST_STEPS: i32 = 64;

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

/// A file of `shaders/particles`, specialised for some streams.
#[derive(Debug, Hash)]
pub struct ParticleShader {
    pub file: &'static str,
    pub features: Features,
    pub style: EmitStyle,
}

impl ShaderCode for ParticleShader {
    fn link(&self, linker: &mut Linker) {
        linker.provide("pipeline/emit_style", self.style.wgsl());
        linker.provide("shared/primitives", primitives_wgsl());
        linker.provide("shared/lens", wgsl_constants![NEAREST_W]);
        linker.provide_struct(&List::LAYOUT);
        linker.provide("pipeline/particle_features", self.features.wgsl());
        linker.provide(
            "pipeline/individual",
            wgsl_constants![IS_INDIVIDUAL = self.features.individual],
        );
        self.features.modules.provide(linker);
        linker.provide_importing("shared/particles", shared_wgsl(), vec!["shared/List"]);
        linker.provide_importing("shared/packed", packed_wgsl(), vec!["draw/table"]);
        let varied_imports = vec!["draw/variation", "shared/particles", "shared/packed"];
        linker.provide_importing("shared/varied", varied_wgsl(), varied_imports);
        linker.provide("shared/quad", Quad::shared_wgsl());
        wgsl::provide_library(linker, false);
        linker.import(self.file);
    }

    fn may_branch_on_uniforms(&self) -> bool {
        false
    }
}

fn pipeline(file: &'static str, entry_point: &'static str, features: Features) -> Pipeline {
    let shader = ParticleShader {
        file,
        features,
        style: EmitStyle::default(),
    };
    Pipeline::compute(shader, entry_point)
}

pub fn step_pipeline(features: Features) -> Pipeline {
    pipeline("particles/step", "main", features)
}

/// The file, and the entry points in it that run one after another.
fn emit_shader(emitted: Emitted) -> (&'static str, &'static [&'static str]) {
    match emitted {
        Emitted::Quad | Emitted::Dot | Emitted::QuadAfterTrail => ("particles/emit", &["main"]),
        Emitted::Card => ("particles/emit_bodies", &["emit_cards"]),
        Emitted::Mesh => ("particles/emit_bodies", &["emit_meshes"]),
        Emitted::Trail => ("particles/emit_strips", &["emit_trails"]),
        Emitted::RibbonPiece => ("particles/emit_strips", &["emit_knots", "join_knots"]),
    }
}

pub fn emit_pipelines(features: Features, style: EmitStyle) -> Vec<Pipeline> {
    let (file, entry_points) = emit_shader(style.emitted);
    let pipeline = |&entry_point: &&'static str| {
        Pipeline::compute(
            ParticleShader {
                file,
                features,
                style,
            },
            entry_point,
        )
    };
    entry_points.iter().map(pipeline).collect()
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
struct Slice {
    features: Features,
    page: usize,
    count: u32,
    /// All but its first thread.
    threads: ThreadSlice,
}

impl ParticlePass<'_> {
    /// Adds one dispatch for each set of features and each page of states among the ranges.
    pub fn dispatch(&self, graph: &mut Graph, tables: &mut Tables, ranges: &[ParticleRange]) {
        let mut slices = Vec::with_capacity(ranges.len());
        for range in ranges {
            let stream = range.stream;
            for adjacent in stream.adjacent_states(range.particles.clone()) {
                let skipped = adjacent.particles.start - range.particles.start;
                slices.push(Slice {
                    features: stream.features,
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
        let shared = |slice: &Slice| (slice.features, slice.page);
        slices.sort_by_key(shared);
        for alike in slices.chunk_by(|a, b| shared(a) == shared(b)) {
            self.dispatch_alike(graph, tables, alike);
        }
    }

    fn dispatch_alike(&self, graph: &mut Graph, tables: &mut Tables, slices: &[Slice]) {
        let first_slice = tables.vec4s.next();
        let mut threads = 0;
        for slice in slices {
            tables.vec4s.push_struct(&ThreadSlice {
                first_thread: threads,
                ..slice.threads
            });
            threads += slice.count;
        }
        let (from_ago, to_ago) = self.steps.unwrap_or_default();
        let dispatch = graph.uniform(&ParticleDispatch {
            first_slice,
            slices: slices.len() as u32,
            threads,
            from_ago,
            to_ago,
        });

        let states = graph.persistent_buffer(states_key(slices[0].page), 0);
        let events = graph.persistent_buffer(EVENTS, 0);
        let access = match self.steps {
            Some(_) => Access::Write,
            None => Access::Read,
        };
        let mut bindings = self
            .bindings
            .clone()
            .read("dispatch", dispatch)
            .with("states", states.into(), access)
            .with("events", events.into(), access);
        for table in [JOBS, SPANS, BIRTHS, VEC4S] {
            bindings = bindings.read(table, graph.buffer(table, 0));
        }
        let rows = UVec3::new(threads.min(ROW_THREADS), threads.div_ceil(ROW_THREADS), 1);
        let pipeline = (self.pipeline)(slices[0].features);
        graph.compute(self.label, pipeline, bindings, rows);
    }
}

// Each is both a buffer's key and the variable in `shaders/particles/job.wgsl`.
const JOBS: &str = "jobs";
const SPANS: &str = "spans";
const BIRTHS: &str = "births";
pub const VEC4S: &str = "vec4s";
const EVENTS: &str = "events";

fn states_key(page: usize) -> BufferKey {
    BufferKey {
        name: "states",
        number: page as u64,
    }
}

/// Hands the finished tables to the graph, and makes room for the states. It comes after all passes
/// have been added, since each adds to the tables.
pub fn upload(graph: &mut Graph, tables: Tables, pool: &StatePool) {
    if !tables.jobs.is_empty() {
        graph.upload(JOBS, tables.jobs);
        graph.upload(SPANS, tables.spans);
        graph.upload(BIRTHS, tables.births);
    }
    if tables.vec4s.next() > 0 {
        graph.upload(VEC4S, tables.vec4s.0);
    }
    for (page, vec4s) in pool.vec4s_in_use().enumerate() {
        graph.persistent_buffer(states_key(page), u64::from(vec4s) * VEC4_BYTES);
    }
    let events = pool.events_in_use();
    if events > 0 {
        graph.persistent_buffer(EVENTS, u64::from(events) * EVENT_BYTES);
    }
}

/// Brings every stored state up to the frame, parents before their children.
pub fn simulate(graph: &mut Graph, tables: &mut Tables, streams: &[Stream]) {
    let mut stepped: Vec<(&Stream, i32)> = streams
        .iter()
        .filter_map(|stream| Some((stream, stream.steps_to_take?)))
        .collect();
    stepped.sort_by_key(|&(stream, steps)| (stream.depth, std::cmp::Reverse(steps)));
    for siblings in stepped.chunk_by(|(a, _), (b, _)| a.depth == b.depth) {
        let (_, most_steps) = siblings[0];
        let stops = (0..most_steps.max(1)).step_by(MOST_STEPS as usize);
        for to_ago in stops.rev() {
            // The last dispatch also notes the events of the frame's own step, so all take part.
            let due: Vec<_> = siblings
                .iter()
                .take_while(|&&(_, steps)| steps > to_ago || to_ago == 0)
                .map(|&(stream, _)| ParticleRange::all_of(stream))
                .collect();
            let pass = ParticlePass {
                label: "take_steps",
                pipeline: &step_pipeline,
                bindings: Bindings::new(),
                steps: Some((to_ago + MOST_STEPS, to_ago)),
            };
            pass.dispatch(graph, tables, &due);
        }
    }
}

/// Writes the primitives of particles into a buffer.
pub fn emit(
    graph: &mut Graph,
    tables: &mut Tables,
    ranges: &[ParticleRange],
    style: EmitStyle,
    output: BufferId,
) {
    let mut bindings = Bindings::new();
    for name in ["quads", "bodies", "pieces"] {
        bindings = bindings.write(name, output);
    }
    if style.emitted == Emitted::RibbonPiece {
        let ends = ranges
            .iter()
            .map(|range| range.first_primitive + range.particles.len() as u32);
        let bytes = u64::from(ends.max().unwrap_or(0)) * size_of::<Primitive>() as u64;
        bindings = bindings.write("knots", graph.buffer("ribbon knots", bytes));
    }
    let (_, entry_points) = emit_shader(style.emitted);
    for stage in 0..entry_points.len() {
        let pass = ParticlePass {
            label: "emit",
            pipeline: &|features| emit_pipelines(features, style).swap_remove(stage),
            bindings: bindings.clone(),
            steps: None,
        };
        pass.dispatch(graph, tables, ranges);
    }
}

/// Counts the living and the replaced particles in the pair of `u32`s in `counters` that their job names.
pub fn count_living(
    graph: &mut Graph,
    tables: &mut Tables,
    streams: &[Stream],
    counters: BufferId,
) {
    let pass = ParticlePass {
        label: "count",
        pipeline: &|features| pipeline("particles/count", "count", features),
        bindings: Bindings::new().write("counters", counters),
        steps: None,
    };
    let all: Vec<_> = streams.iter().map(ParticleRange::all_of).collect();
    pass.dispatch(graph, tables, &all);
}

/// Writes a `ListedParticle` for each of the ranges' particles, living or not.
pub fn list_living(
    graph: &mut Graph,
    tables: &mut Tables,
    ranges: &[ParticleRange],
    listed: BufferId,
) {
    let pass = ParticlePass {
        label: "list",
        pipeline: &|features| pipeline("particles/count", "list", features),
        bindings: Bindings::new().write("listed", listed),
        steps: None,
    };
    pass.dispatch(graph, tables, ranges);
}
