//! One of a game's own shaders. It makes its vertices from their numbers, and reads one resource.

use fxrun::wgpu;

pub struct Painter {
    pipeline: wgpu::RenderPipeline,
}

/// What a painter draws on.
pub struct Canvas {
    pub format: wgpu::TextureFormat,
    pub samples: u32,
    pub blend: Option<wgpu::BlendState>,
    /// Reversed: nearer is greater.
    pub depth: Option<wgpu::TextureFormat>,
}

impl Painter {
    pub fn new(
        device: &wgpu::Device,
        shader: wgpu::ShaderModuleDescriptor,
        canvas: Canvas,
    ) -> Self {
        let module = device.create_shader_module(shader);
        let target = wgpu::ColorTargetState {
            blend: canvas.blend,
            ..canvas.format.into()
        };
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(target)],
            }),
            primitive: Default::default(),
            depth_stencil: canvas.depth.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Greater),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: canvas.samples,
                ..Default::default()
            },
            multiview_mask: None,
            cache: None,
        });
        Self { pipeline }
    }

    /// Readies a pass for its draws.
    pub fn begin(
        &self,
        device: &wgpu::Device,
        pass: &mut wgpu::RenderPass,
        resource: wgpu::BindingResource,
    ) {
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry {
                binding: 0,
                resource,
            }],
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
    }
}

pub fn uniform(device: &wgpu::Device, values: &[glam::Vec4]) -> wgpu::Buffer {
    let descriptor = wgpu::util::BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(values),
        usage: wgpu::BufferUsages::UNIFORM,
    };
    wgpu::util::DeviceExt::create_buffer_init(device, &descriptor)
}

/// With `clear`, it begins with that colour and with the farthest depth.
pub fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: &wgpu::TextureView,
    depth: Option<&wgpu::TextureView>,
    clear: Option<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    fn operations<T>(clear: Option<T>) -> wgpu::Operations<T> {
        wgpu::Operations {
            load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
            store: wgpu::StoreOp::Store,
        }
    }
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: color,
            depth_slice: None,
            resolve_target: None,
            ops: operations(clear),
        })],
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(operations(clear.map(|_| 0.0))),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
