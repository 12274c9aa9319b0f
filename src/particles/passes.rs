//! The compute passes that have a thread for each particle: stepping, making primitives and counting.

use std::ops::Range;

use glam::UVec3;

use super::{
    features::{EmitStyle, Emitted, Features},
    layout::{ParticleDispatch, ROW_THREADS, ThreadSlice, packed_wgsl, shared_wgsl, varied_wgsl},
    memory::StatePool,
    modules::ModulePicture,
    stream::Stream,
    tables::Tables,
};
use crate::{
    effect::{provide_behavior, wgsl},
    graph::{Access, Bindings, BufferId, BufferKey, Graph, Pipeline, ShaderCode},
    linker::Linker,
    scene::{
        Newest,
        footprint::{EVENT_BYTES, VEC4_BYTES},
    },
    value::{List, Primitive, Quad, hash, primitives_wgsl, wgsl_constants},
    world::NEAREST_W,
};

/// Steps in one dispatch: real GPUs have watchdogs, and the software adapter ends long loops.
pub const MOST_STEPS: i32 = 64;
/// The same where a step may itself loop for long.
const MOST_LONG_STEPS: i32 = 8;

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
        let behavior = self.features.behavior.as_deref();
        provide_behavior(linker, behavior);
        wgsl::provide_library(linker, behavior.is_some());
        linker.import(self.file);
    }

    fn has_user_code(&self) -> bool {
        self.features.behavior.is_some()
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
                features: features.clone(),
                style,
            },
            entry_point,
        )
    };
    entry_points.iter().map(pipeline).collect()
}

pub fn customs_pipeline(features: Features, emitted: Emitted) -> Pipeline {
    let shader = ParticleShader {
        file: "particles/emit_customs",
        features,
        style: EmitStyle {
            emitted,
            ..EmitStyle::default()
        },
    };
    Pipeline::compute(shader, "emit_customs")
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
    /// Adds one dispatch for each set of features and pictures, and each page of states.
    pub fn dispatch(&self, graph: &mut Graph, tables: &mut Tables, ranges: &[ParticleRange]) {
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
        for alike in slices.chunk_by(|a, b| a.shared() == b.shared()) {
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
        let stream = slices[0].stream;
        for ModulePicture { name, picture } in &stream.module_pictures {
            let texture = picture.as_ref().map(|picture| graph.picture(picture));
            bindings = bindings.read(name, texture.unwrap_or_else(|| graph.white()));
        }
        let rows = UVec3::new(threads.min(ROW_THREADS), threads.div_ceil(ROW_THREADS), 1);
        let pipeline = (self.pipeline)(stream.features.clone());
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
        let has_long_steps = siblings.iter().any(|(stream, _)| stream.has_long_steps);
        let at_once = if has_long_steps {
            MOST_LONG_STEPS
        } else {
            MOST_STEPS
        };
        let stops = (0..most_steps.max(1)).step_by(at_once as usize);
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
                steps: Some((to_ago + at_once, to_ago)),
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

/// Writes a `vec4` for each of those primitives: its particle's `custom`.
pub fn emit_customs(
    graph: &mut Graph,
    tables: &mut Tables,
    ranges: &[ParticleRange],
    emitted: Emitted,
    output: BufferId,
) {
    let pass = ParticlePass {
        label: "emit_customs",
        pipeline: &|features| customs_pipeline(features, emitted),
        bindings: Bindings::new().write("customs", output),
        steps: None,
    };
    pass.dispatch(graph, tables, ranges);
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
