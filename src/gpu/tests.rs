//! Small graphs that no scene makes, run on a device.

use glam::{UVec2, UVec3, Vec4};
use wgpu::TextureFormat;

use super::{Pipelines, Recording, Resources, record};
use crate::{
    Error, Gpu,
    graph::{
        Bindings, BufferId, ColorAttachment, DepthAttachment, DrawCall, Graph, Pipeline,
        RenderPass, RenderState, Schedule, ShaderCode, TextureCache, TextureDesc, padded_row_bytes,
    },
    linker::Linker,
    scene::Executor,
};

#[derive(Debug, Hash)]
struct Inline(&'static str);

impl ShaderCode for Inline {
    fn link(&self, linker: &mut Linker) {
        linker.provide("inline", self.0.into());
        linker.import("inline");
    }
}

struct Runner {
    gpu: Gpu,
    pipelines: Pipelines,
    resources: Resources,
    cache: TextureCache,
}

impl Runner {
    fn new() -> Self {
        let gpu = Gpu::headless().unwrap();
        Self {
            pipelines: Pipelines::new(&gpu.device),
            resources: Resources::new(&gpu.device, &gpu.queue),
            cache: TextureCache::default(),
            gpu,
        }
    }

    fn run(&mut self, graph: &Graph) -> Result<(), Error> {
        let recording = Recording {
            may_submit: false,
            graph,
            schedule: &Schedule::new(graph).unwrap(),
            externals: &[],
            dialect: self.pipelines.driver.dialect(Executor::Raster),
            timer: None,
        };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.resources.begin_frame(|key| self.cache.holds(key));
        record(
            &mut encoder,
            recording,
            &self.pipelines,
            &mut self.resources,
        )?;
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.wait(None)
    }

    fn read<T: bytemuck::Pod>(&self, graph: &Graph, buffer: BufferId) -> Vec<T> {
        let size = graph.buffers[buffer.0].bytes;
        let readback = self.gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let from = self.resources.buffer(graph, buffer);
        encoder.copy_buffer_to_buffer(from, 0, &readback, 0, size);
        encoder.map_buffer_on_submit(&readback, wgpu::MapMode::Read, .., Result::unwrap);
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.wait(None).unwrap();
        bytemuck::pod_collect_to_vec(&readback.get_mapped_range(..).unwrap())
    }
}

#[test]
fn a_depth_test_decides_what_two_targets_of_different_formats_get() {
    const SHADER: Inline = Inline(
        "
        var<uniform> depths: vec4f;
        struct Corner { @builtin(position) position: vec4f, @location(0) @interpolate(flat) instance: u32 }
        struct Targets { @location(0) instance: u32, @location(1) depth: f32 }
        @vertex fn vertex_main(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Corner {
            let corner = vec2f(vec2u(index % 2u, index / 2u)) * 4.0 - 1.0;
            return Corner(vec4f(corner, depths[instance], 1.0), instance);
        }
        @fragment fn fragment_main(corner: Corner) -> Targets {
            return Targets(corner.instance, corner.position.z);
        }",
    );
    let mut graph = Graph::default();
    let formats = [TextureFormat::R32Uint, TextureFormat::R32Float];
    let [instances, depths] = formats.map(|format| graph.padded_texture(UVec2::ONE, format));
    let depth_buffer = graph.padded_texture(UVec2::ONE, TextureFormat::Depth32Float);
    let state = RenderState {
        targets: formats.map(|format| Some(format.into())).into(),
        depth: Some(wgpu::DepthStencilState {
            format: TextureFormat::Depth32Float,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        ..RenderState::default()
    };
    let draw = DrawCall {
        pipeline: Pipeline::render(SHADER, state),
        bindings: Bindings::new().read("depths", graph.uniform(&Vec4::new(0.5, 0.75, 0.25, 0.5))),
        vertex_buffers: Vec::new(),
        index_buffer: None,
        scissor: None,
        vertices: 0..3,
        instances: 0..4,
    };
    let cleared = |texture| ColorAttachment {
        texture,
        clear: Some(Vec4::ZERO),
    };
    let pass = RenderPass {
        colors: vec![cleared(instances), cleared(depths)],
        depth: Some(DepthAttachment {
            texture: depth_buffer,
            clear: Some(1.0),
        }),
        scissor: None,
        draws: vec![draw],
    };
    graph.render("nearest", pass);
    let instances = graph.copy_to_buffer(instances, "instances");
    let depths = graph.copy_to_buffer(depths, "depths");

    let mut runner = Runner::new();
    runner.run(&graph).unwrap();
    assert_eq!(runner.read::<u32>(&graph, instances)[0], 2);
    assert_eq!(runner.read::<f32>(&graph, depths)[0], 0.25);
}

#[test]
fn a_3d_texture_is_carried_from_frame_to_frame() {
    const ADD_DEPTH: Inline = Inline(
        "
        var before: texture_3d<f32>;
        var after: texture_storage_3d<r32float, write>;
        @compute @workgroup_size(2, 2, 2) fn main(@builtin(global_invocation_id) id: vec3u) {
            textureStore(after, id, textureLoad(before, id, 0) + f32(id.z));
        }",
    );
    let size = UVec3::new(2, 2, 4);
    let desc = TextureDesc::new(size, TextureFormat::R32Float);
    let mut runner = Runner::new();
    for frame in 1..=3 {
        let mut graph = Graph::default();
        runner.cache.begin_frame();
        let before = runner.cache.find(&mut graph, frame - 1).unwrap_or_else(|| {
            let first = graph.texture(desc);
            graph.write_texture(first, bytemuck::cast_slice(&[10.0_f32; 16]).into());
            first
        });
        let after = graph.texture(desc);
        let bindings = Bindings::new().read("before", before).write("after", after);
        graph.compute("add", Pipeline::compute(ADD_DEPTH, "main"), bindings, size);
        runner.cache.keep(&mut graph, frame, after);
        let copy = graph.copy_to_buffer(after, "copy");
        runner.run(&graph).unwrap();

        let floats_in_a_slice = 2 * padded_row_bytes(8) as usize / size_of::<f32>();
        let texels = runner.read::<f32>(&graph, copy);
        let corners: Vec<f32> = texels.into_iter().step_by(floats_in_a_slice).collect();
        let wanted = [0, 1, 2, 3].map(|z| (10 + z * frame) as f32);
        assert_eq!(corners, wanted, "in frame {frame}");
    }
}

const COUNT_UP: Inline = Inline(
    "
    var<storage, read_write> counts: array<u32>;
    @compute @workgroup_size(1) fn main() { counts[0] += 1u; }",
);

#[test]
fn a_persistent_buffer_keeps_its_contents_as_it_grows() {
    let mut runner = Runner::new();
    for (frame, bytes) in (1..).zip([4, 4, 1 << 20, 1 << 22]) {
        let mut graph = Graph::default();
        let counts = graph.persistent_buffer("counts", bytes);
        let bindings = Bindings::new().write("counts", counts);
        graph.compute(
            "count",
            Pipeline::compute(COUNT_UP, "main"),
            bindings,
            UVec3::ONE,
        );
        runner.run(&graph).unwrap();
        assert_eq!(runner.read::<u32>(&graph, counts)[0], frame);
    }
}

#[test]
fn a_wrong_binding_is_an_error_that_names_the_pass_and_the_variable() {
    let mut runner = Runner::new();
    let mut graph = Graph::default();
    let buffer = graph.buffer("counts", 4);
    let texture = graph.white();
    for (bindings, wanted) in [
        (
            Bindings::new().write("cuonts", buffer),
            "binds nothing to `counts`",
        ),
        (
            Bindings::new().read("counts", buffer),
            "says that it reads `counts`, but writes it",
        ),
        (
            Bindings::new().write("counts", texture),
            "to `counts`, a Buffer",
        ),
    ] {
        graph.passes.clear();
        graph.compute(
            "count",
            Pipeline::compute(COUNT_UP, "main"),
            bindings,
            UVec3::ONE,
        );
        let error = runner.run(&graph).unwrap_err().to_string();
        assert!(error.contains("the pass `count`"), "{error}");
        assert!(error.contains(wanted), "{error}");
    }
}
