//! The compute passes that have a thread for each particle: stepping, making primitives and counting.

use super::{
    dispatch::{ParticlePass, ParticleRange},
    features::{EmitStyle, Emitted, Features},
    layout::{packed_wgsl, shared_wgsl, spans_wgsl, varied_wgsl},
    stream::Stream,
    tables::Tables,
};
use crate::{
    effect::{provide_behavior, wgsl},
    graph::{Bindings, BufferId, Graph, Pipeline, ShaderCode},
    linker::Linker,
    value::{List, Primitive, Quad, primitives_wgsl, wgsl_constants},
    world::NEAREST_W,
};

/// Steps in one dispatch: real GPUs have watchdogs, and the software adapter ends long loops.
pub const MOST_STEPS: i32 = 64;
/// The same where a step may itself loop for long.
const MOST_LONG_STEPS: i32 = 8;

/// The steps of all particles together in one submission, since watchdogs time those too.
const MOST_STEPS_SUBMITTED: u64 = 1 << 26;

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
        linker.provide_importing("shared/spans", spans_wgsl(), vec!["particles/job"]);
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

/// Brings every stored state up to the frame, parents before their children.
pub fn simulate(graph: &mut Graph, tables: &mut Tables, streams: &[Stream]) {
    let mut stepped: Vec<(&Stream, i32)> = streams
        .iter()
        .filter_map(|stream| Some((stream, stream.steps_to_take?)))
        .collect();
    stepped.sort_by_key(|&(stream, steps)| (stream.depth, std::cmp::Reverse(steps)));
    let mut unsubmitted = 0;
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

            let particles: u64 = due.iter().map(|range| range.particles.len() as u64).sum();
            // A long step weighs as much as the plain ones that would take its place.
            let weight = most_steps.min(at_once) * (MOST_STEPS / at_once);
            unsubmitted += particles * weight as u64;
            if unsubmitted >= MOST_STEPS_SUBMITTED && to_ago > 0 {
                graph.hand_over();
                unsubmitted = 0;
            }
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
