//! The order in which particles with trails are splatted. It changes the time that takes, and never the sum.

use glam::{UVec2, UVec3};

use crate::{
    graph::{Bindings, Graph, Pipeline, PipelineList, ShaderCode, TextureId},
    linker::Linker,
    particles::{EmitStyle, Features, ParticleShader, ParticleThreads},
    value::wgsl_constants,
};

const SQUARES_ACROSS: u32 = 64;
const SQUARES: u32 = SQUARES_ACROSS * SQUARES_ACROSS;
/// The order is a texture, since a splat has no buffer to spare.
pub const ORDER_WIDTH: u32 = 2048;
/// The struct `Counts` before its places, and each of those.
const HEAD_BYTES: u64 = 8 + 4 * SQUARES as u64;
const PLACE_BYTES: u64 = 8;
const LABEL: &str = "order splats";

#[derive(Debug, Hash)]
struct OrderShader(ParticleShader);

impl ShaderCode for OrderShader {
    fn link(&self, linker: &mut Linker) {
        linker.provide(
            "shared/splat_order",
            wgsl_constants![SQUARES_ACROSS, SQUARES, ORDER_WIDTH],
        );
        self.0.link(linker);
    }

    fn may_branch_on_uniforms(&self) -> bool {
        false
    }
}

/// In the order in which they run.
fn pipelines(features: &Features) -> [Pipeline; 3] {
    let pipeline = |features: Features, entry_point: &'static str| {
        let shader = ParticleShader {
            file: "draw/splat_order",
            features,
            style: EmitStyle::default(),
        };
        Pipeline::compute(OrderShader(shader), entry_point)
    };
    // They decide where a state's trail is.
    let modules = Features {
        modules: features.modules,
        ..Features::default()
    };
    [
        pipeline(modules, "count_squares"),
        pipeline(Features::default(), "place_squares"),
        pipeline(Features::default(), "place_particles"),
    ]
}

pub fn list_pipelines(features: &Features, list: &mut PipelineList) {
    list.extend(pipelines(features));
}

/// For each thread, the one whose particle it takes.
pub fn order_by_place(graph: &mut Graph, threads: &ParticleThreads) -> TextureId {
    let size = UVec2::new(ORDER_WIDTH, threads.count.div_ceil(ORDER_WIDTH));
    let order = graph.padded_texture(size, wgpu::TextureFormat::R32Uint);
    let counts = graph.buffer(
        "splat counts",
        HEAD_BYTES + PLACE_BYTES * u64::from(threads.count),
    );
    graph.clear_buffer(counts, HEAD_BYTES);
    let bindings = Bindings::new().write("counts", counts);
    let [count_squares, place_squares, place_particles] = pipelines(threads.features);
    threads.run(graph, LABEL, count_squares, &bindings);
    graph.compute(
        LABEL,
        place_squares,
        bindings.clone(),
        UVec3::new(SQUARES, 1, 1),
    );
    threads.run(
        graph,
        LABEL,
        place_particles,
        &bindings.write("order", order),
    );
    order
}
