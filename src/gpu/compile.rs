//! From a pipeline's description to wgpu's pipeline.

use std::borrow::Cow;

use glam::UVec3;

use super::{
    driver::Dialect,
    reflect::{Variable, reflect},
};
use crate::{
    Error,
    graph::{Pipeline, PipelineKind, RenderState},
    value::hash,
};

pub enum RawPipeline {
    Compute(wgpu::ComputePipeline),
    Render(wgpu::RenderPipeline),
}

pub struct CompiledPipeline {
    pub key: u64,
    pub raw: RawPipeline,
    pub layout: wgpu::BindGroupLayout,
    /// In the order of their binding numbers.
    pub variables: Vec<Variable>,
    pub workgroup_size: UVec3,
    pub has_user_code: bool,
}

pub fn compiled_key(pipeline: &Pipeline, dialect: Dialect) -> u64 {
    hash::mix(pipeline.key(), dialect as u64)
}

pub fn compile(
    device: &wgpu::Device,
    pipeline: &Pipeline,
    dialect: Dialect,
) -> Result<CompiledPipeline, Error> {
    let reflection = reflect(pipeline, dialect, &device.limits())
        .map_err(|report| Error::Gpu(format!("a generated shader is not valid: {report}")))?;
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some("fxrun"),
        entries: &reflection.layout,
    });
    let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: Some("fxrun"),
        bind_group_layouts: &[Some(&layout)],
        immediate_size: 0,
    });

    let has_user_code = pipeline.code().has_user_code();
    let descriptor = wgpu::ShaderModuleDescriptor {
        label: Some("fxrun"),
        source: wgpu::ShaderSource::Naga(Cow::Owned(reflection.module)),
    };
    let mut checks = wgpu::ShaderRuntimeChecks::checked();
    checks.force_loop_bounding = has_user_code;
    // SAFETY: bounds checks stay on. Loops lose their counters only in fxrun's own shaders, where
    // each one ends.
    let module = unsafe { device.create_shader_module_trusted(descriptor, checks) };

    let raw = match pipeline.kind() {
        PipelineKind::Compute { entry_point } => {
            let descriptor = wgpu::ComputePipelineDescriptor {
                label: Some(entry_point),
                layout: Some(&pipeline_layout),
                module: &module,
                entry_point: Some(entry_point),
                compilation_options: compilation_options(),
                cache: None,
            };
            RawPipeline::Compute(device.create_compute_pipeline(&descriptor))
        }
        PipelineKind::Render(state) => {
            RawPipeline::Render(render_pipeline(device, &module, &pipeline_layout, state))
        }
    };
    Ok(CompiledPipeline {
        key: compiled_key(pipeline, dialect),
        raw,
        layout,
        variables: reflection.variables,
        workgroup_size: reflection.workgroup_size,
        has_user_code,
    })
}

fn compilation_options() -> wgpu::PipelineCompilationOptions<'static> {
    wgpu::PipelineCompilationOptions {
        // Each shader writes its workgroup's memory before it reads it.
        zero_initialize_workgroup_memory: false,
        ..Default::default()
    }
}

fn render_pipeline(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    layout: &wgpu::PipelineLayout,
    state: &RenderState,
) -> wgpu::RenderPipeline {
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("fxrun"),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: compilation_options(),
            buffers: state.vertex_buffers,
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: compilation_options(),
            targets: &state.targets,
        }),
        primitive: state.primitive,
        depth_stencil: state.depth.clone(),
        multisample: state.multisample,
        multiview_mask: None,
        cache: None,
    })
}
