//! Passes that run a WGSL function `shade(pixel) -> vec4f` over every pixel of a texture: as a
//! fragment shader, or as a compute shader under the compute executor.

use std::{borrow::Cow, hash::Hash};

use glam::{UVec2, UVec3};
use wgpu::{TextureFormat, TextureUsages};

use crate::{
    graph::{
        Bindings, COLOR_FORMAT, ColorAttachment, DrawCall, Graph, Pipeline, RenderPass,
        RenderState, ShaderCode, ShaderFile, TextureDesc, TextureId,
    },
    linker::Linker,
    scene::Executor,
};

/// Code that defines `shade`, with the entry points that call it.
#[derive(Debug, Hash)]
struct Fullscreen<Code> {
    code: Code,
    /// In WGSL. A render pipeline drops the entry point that stores, so there any format does.
    storage_format: &'static str,
}

impl<Code: ShaderCode> ShaderCode for Fullscreen<Code> {
    fn link(&self, linker: &mut Linker) {
        self.code.link(linker);
        let format = self.storage_format;
        let output = format!("var fxrun_output: texture_storage_2d<{format}, write>;");
        linker.provide("pipeline/shade", output);
        linker.import("post/entry");
    }

    fn has_user_code(&self) -> bool {
        self.code.has_user_code()
    }
}

/// WGSL's name for a texture's format, if a compute shader can write it.
fn storage_format(desc: TextureDesc) -> Option<&'static str> {
    if !desc.usage.contains(TextureUsages::STORAGE_BINDING) {
        return None;
    }
    match desc.format {
        TextureFormat::Rgba16Float => Some("rgba16float"),
        TextureFormat::Rgba32Float => Some("rgba32float"),
        TextureFormat::Rgba8Unorm => Some("rgba8unorm"),
        _ => None,
    }
}

/// Stands for any picture between passes, where the size does not matter.
pub fn working_desc() -> TextureDesc {
    TextureDesc::new(UVec3::ONE, COLOR_FORMAT)
}

/// The pipeline that [`run`] takes for such a target.
pub fn pipeline(code: impl ShaderCode + Hash, target: TextureDesc, executor: Executor) -> Pipeline {
    match storage_format(target) {
        Some(storage_format) if executor == Executor::Compute => {
            let fullscreen = Fullscreen {
                code,
                storage_format,
            };
            Pipeline::compute(fullscreen, "compute_main")
        }
        _ => render_pipeline(code, target.format.into()),
    }
}

pub fn render_pipeline(code: impl ShaderCode + Hash, target: wgpu::ColorTargetState) -> Pipeline {
    multisampled_pipeline(code, target, 1)
}

/// It gives all of a pixel's samples the same colour.
pub fn multisampled_pipeline(
    code: impl ShaderCode + Hash,
    target: wgpu::ColorTargetState,
    samples: u32,
) -> Pipeline {
    let fullscreen = Fullscreen {
        code,
        storage_format: "rgba16float",
    };
    let state = RenderState {
        targets: vec![Some(target)],
        multisample: wgpu::MultisampleState {
            count: samples,
            ..Default::default()
        },
        ..RenderState::default()
    };
    Pipeline::render(fullscreen, state)
}

/// One triangle that covers the target.
pub fn draw_call(pipeline: Pipeline, bindings: Bindings) -> DrawCall {
    DrawCall {
        pipeline,
        bindings,
        vertex_buffers: Vec::new(),
        index_buffer: None,
        vertices: 0..3,
        instances: 0..1,
        scissor: None,
    }
}

pub fn run(
    graph: &mut Graph,
    executor: Executor,
    label: impl Into<Cow<'static, str>>,
    code: impl ShaderCode + Hash,
    bindings: Bindings,
    target: TextureId,
) {
    let pipeline = pipeline(code, graph.desc(target), executor);
    if pipeline.is_compute() {
        let bindings = bindings.write("fxrun_output", target);
        let threads = graph.size(target).extend(1);
        graph.compute(label, pipeline, bindings, threads);
        return;
    }
    let attachment = ColorAttachment {
        texture: target,
        clear: None,
    };
    let pass = RenderPass {
        colors: vec![attachment],
        draws: vec![draw_call(pipeline, bindings)],
        ..RenderPass::default()
    };
    graph.render(label, pass);
}

/// Runs a file's `shade` into a new picture.
pub fn filter(
    graph: &mut Graph,
    executor: Executor,
    file: ShaderFile,
    bindings: Bindings,
    size: UVec2,
) -> TextureId {
    let target = graph.padded_texture(size, COLOR_FORMAT);
    run(graph, executor, file.stem(), file, bindings, target);
    target
}

/// The pipeline that [`filter`] takes.
pub fn filter_pipeline(file: ShaderFile, executor: Executor) -> Pipeline {
    pipeline(file, working_desc(), executor)
}
