//! Records a graph's passes into a command encoder.

use std::sync::Arc;

use glam::{UVec2, UVec3};

use super::{
    binder::{Binder, BoundPipeline},
    compile::{CompiledPipeline, RawPipeline},
    driver::Dialect,
    pipelines::Pipelines,
    resources::Resources,
    timer::PassTimer,
};
use crate::{
    Error,
    graph::{
        BufferId, Graph, Pass, RenderPass, Schedule, Scissor, TextureId, Transfer, Work,
        padded_row_bytes,
    },
};

/// A graph with all that running it takes.
#[derive(Clone, Copy)]
pub struct Recording<'a> {
    pub graph: &'a Graph,
    pub schedule: &'a Schedule,
    /// The views behind the graph's external textures, by their names.
    pub externals: &'a [(&'static str, &'a wgpu::TextureView)],
    pub dialect: Dialect,
    pub timer: Option<&'a PassTimer>,
    /// Whether it may submit the encoder, and put a new one in its place.
    pub may_submit: bool,
}

pub fn record(
    encoder: &mut wgpu::CommandEncoder,
    recording: Recording,
    pipelines: &Pipelines,
    resources: &mut Resources,
) -> Result<(), Error> {
    let graph = recording.graph;
    // Compiled first, so that a failure leaves the encoder untouched.
    let compiled = pipelines.get_all(graph.pipelines(), recording.dialect)?;

    let binder = Binder::new(
        encoder,
        resources,
        graph,
        recording.schedule,
        recording.externals,
    )?;
    let mut recorder = Recorder {
        encoder,
        graph,
        binder,
        compiled: compiled.into_iter(),
        timer: recording.timer,
        timed_passes: 0,
        may_submit: recording.may_submit,
        waiting: Vec::new(),
    };
    let recorded = graph.passes.iter().try_for_each(|pass| recorder.pass(pass));
    recorder.flush_dispatches("fxrun", None);
    recorder.binder.finish(recorder.encoder);
    recorded
}

struct Recorder<'a> {
    encoder: &'a mut wgpu::CommandEncoder,
    graph: &'a Graph,
    binder: Binder<'a>,
    /// The pipeline of each call that is still to come.
    compiled: std::vec::IntoIter<Arc<CompiledPipeline>>,
    timer: Option<&'a PassTimer>,
    timed_passes: u32,
    may_submit: bool,
    /// Dispatches and their threads. They wait to share one of wgpu's compute passes, since each of
    /// those costs the driver a command buffer.
    waiting: Vec<(BoundPipeline, UVec3)>,
}

impl Recorder<'_> {
    fn pass(&mut self, pass: &Pass) -> Result<(), Error> {
        let mut calls = Vec::new();
        for ((_, bindings), pipeline) in pass.work.calls().zip(&mut self.compiled) {
            let bound = self.binder.bind(pipeline, bindings);
            calls.push(
                bound.map_err(|fault| Error::Gpu(format!("the pass `{}` {fault}", pass.label)))?,
            );
        }
        if self.binder.has_stale_mirrors() {
            self.flush_dispatches("fxrun", None);
            self.binder.update_mirrors(self.encoder);
        }

        match &pass.work {
            Work::Compute(dispatch) => {
                let threads = dispatch.threads;
                self.waiting
                    .extend(calls.into_iter().map(|call| (call, threads)));
                let timer = self.timer;
                if let Some(writes) =
                    timer.and_then(|timer| timer.compute_writes(self.timed_passes))
                {
                    self.flush_dispatches(&pass.label, Some(writes));
                }
                self.timed_passes += 1;
            }
            Work::Render(render) => {
                self.flush_dispatches("fxrun", None);
                self.render(&pass.label, render, &calls);
                self.timed_passes += 1;
            }
            Work::Transfer(transfer) => {
                self.flush_dispatches("fxrun", None);
                self.transfer(transfer);
            }
        }
        Ok(())
    }

    fn flush_dispatches(
        &mut self,
        label: &str,
        timestamp_writes: Option<wgpu::ComputePassTimestampWrites>,
    ) {
        if self.waiting.is_empty() {
            return;
        }
        let descriptor = wgpu::ComputePassDescriptor {
            label: Some(label),
            timestamp_writes,
        };
        let mut pass = self.encoder.begin_compute_pass(&descriptor);
        for (call, threads) in self.waiting.drain(..) {
            let RawPipeline::Compute(pipeline) = &call.pipeline.raw else {
                unreachable!("a dispatch was given a render pipeline");
            };
            let group = call.pipeline.workgroup_size;
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &call.bind_group, &call.uniform_offsets);
            pass.dispatch_workgroups(
                threads.x.div_ceil(group.x),
                threads.y.div_ceil(group.y),
                threads.z.div_ceil(group.z),
            );
        }
    }

    fn render(&mut self, label: &str, render: &RenderPass, calls: &[BoundPipeline]) {
        let colors = render.colors.iter().map(|color| {
            let clear = color.clear.map(|clear| {
                let [r, g, b, a] = clear.as_dvec4().to_array();
                wgpu::Color { r, g, b, a }
            });
            Some(wgpu::RenderPassColorAttachment {
                view: self.binder.view(color.texture),
                depth_slice: None,
                resolve_target: None,
                ops: load_and_store(clear),
            })
        });
        let depth = render
            .depth
            .map(|depth| wgpu::RenderPassDepthStencilAttachment {
                view: self.binder.view(depth.texture),
                depth_ops: Some(load_and_store(depth.clear)),
                stencil_ops: None,
            });
        let timer = self.timer;
        let mut pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &colors.collect::<Vec<_>>(),
            depth_stencil_attachment: depth,
            timestamp_writes: timer.and_then(|timer| timer.render_writes(self.timed_passes)),
            ..Default::default()
        });

        // A padded texture is drawn on only where it is in use.
        let first = render.attachments().next();
        let size = first.map_or(UVec2::ONE, |first| self.graph.size(first));
        pass.set_viewport(0.0, 0.0, size.x as f32, size.y as f32, 0.0, 1.0);
        let whole = Scissor {
            corner: UVec2::ZERO,
            size,
        };
        let mut set_scissor = None;
        let mut bound_buffers = &[][..];
        for (draw, call) in render.draws.iter().zip(calls) {
            let RawPipeline::Render(pipeline) = &call.pipeline.raw else {
                unreachable!("a draw was given a compute pipeline");
            };
            let scissor = draw.scissor.or(render.scissor).unwrap_or(whole);
            if set_scissor.replace(scissor) != Some(scissor) {
                let Scissor { corner, size } = scissor;
                pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
            }
            if draw.vertex_buffers != bound_buffers {
                bound_buffers = &draw.vertex_buffers;
                for (slot, &buffer) in (0..).zip(bound_buffers) {
                    pass.set_vertex_buffer(slot, self.binder.buffer(buffer).slice(..));
                }
            }
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &call.bind_group, &call.uniform_offsets);
            let Some(indices) = draw.index_buffer else {
                pass.draw(draw.vertices.clone(), draw.instances.clone());
                continue;
            };
            let indices = self.binder.buffer(indices).slice(..);
            pass.set_index_buffer(indices, wgpu::IndexFormat::Uint32);
            pass.draw_indexed(draw.vertices.clone(), 0, draw.instances.clone());
        }
    }

    fn transfer(&mut self, transfer: &Transfer) {
        match transfer {
            Transfer::WriteBuffer {
                buffer,
                offset,
                bytes,
            } => self
                .binder
                .write_buffer(self.encoder, *buffer, *offset, bytes),
            Transfer::ClearBuffer { buffer, bytes } => {
                self.binder.mark_written(*buffer);
                let buffer = self.binder.buffer(*buffer);
                self.encoder.clear_buffer(buffer, 0, Some(*bytes));
            }
            Transfer::Handover if self.may_submit => self.binder.submit(self.encoder),
            Transfer::Handover => {}
            Transfer::WriteTexture { texture, texels } => self.write_texture(*texture, texels),
            Transfer::CopyTexture { from, to } => self.copy_texture(*from, *to),
            &Transfer::CopyToLevel { from, to, level } => {
                let destination = wgpu::TexelCopyTextureInfo {
                    mip_level: level,
                    ..self.binder.view(to).texture().as_image_copy()
                };
                let source = self.binder.view(from).texture().as_image_copy();
                let extent = TexelCopy::of(self.graph, from).extent;
                self.encoder
                    .copy_texture_to_texture(source, destination, extent);
            }
        }
    }

    fn write_texture(&mut self, texture: TextureId, texels: &[u8]) {
        let copy = TexelCopy::of(self.graph, texture);
        let mut padded = Vec::with_capacity(copy.padded_row * (texels.len() / copy.row));
        for row in texels.chunks(copy.row) {
            padded.extend_from_slice(row);
            padded.resize(padded.len() + copy.padded_row - copy.row, 0);
        }
        let Some(staged) = self.binder.stage(&padded) else {
            return;
        };
        self.encoder.copy_buffer_to_texture(
            copy.in_buffer(&staged.buffer, staged.offset),
            self.binder.view(texture).texture().as_image_copy(),
            copy.extent,
        );
    }

    fn copy_texture(&mut self, from: TextureId, to: BufferId) {
        let copy = TexelCopy::of(self.graph, from);
        self.binder.mark_written(to);
        self.encoder.copy_texture_to_buffer(
            self.binder.view(from).texture().as_image_copy(),
            copy.in_buffer(self.binder.buffer(to), 0),
            copy.extent,
        );
    }
}

fn load_and_store<T>(clear: Option<T>) -> wgpu::Operations<T> {
    wgpu::Operations {
        load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
        store: wgpu::StoreOp::Store,
    }
}

/// The shape of a copy between a buffer and the texels of a texture that are in use.
struct TexelCopy {
    extent: wgpu::Extent3d,
    /// In bytes.
    row: usize,
    padded_row: usize,
}

impl TexelCopy {
    fn of(graph: &Graph, texture: TextureId) -> Self {
        let size = graph.size(texture);
        let desc = graph.desc(texture);
        let row = size.x * desc.texel_bytes();
        Self {
            extent: wgpu::Extent3d {
                width: size.x,
                height: size.y,
                depth_or_array_layers: desc.size.z,
            },
            row: row as usize,
            padded_row: padded_row_bytes(row) as usize,
        }
    }

    fn in_buffer<'a>(
        &self,
        buffer: &'a wgpu::Buffer,
        offset: u64,
    ) -> wgpu::TexelCopyBufferInfo<'a> {
        let layout = wgpu::TexelCopyBufferLayout {
            offset,
            bytes_per_row: Some(self.padded_row as u32),
            rows_per_image: Some(self.extent.height),
        };
        wgpu::TexelCopyBufferInfo { buffer, layout }
    }
}
