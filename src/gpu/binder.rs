//! Gives one graph's resources their real objects, and binds them to shaders.

use std::{num::NonZeroU64, sync::Arc};

use super::{
    buffers::UNIFORMS, compile::CompiledPipeline, reflect::VariableKind, resources::Resources,
    samplers::SamplerKind, staging::Staged, tracked::TrackedView,
};
use crate::{
    Error,
    graph::{Backing, Bindings, Buffer, BufferId, BufferKey, Graph, Resource, Schedule, TextureId},
};

/// Room after the last uniform, since a binding is as large as its shader says.
const UNIFORM_SLACK_BYTES: u64 = 1 << 16;

/// A pipeline that is ready to draw or to dispatch.
pub struct BoundPipeline {
    pub pipeline: Arc<CompiledPipeline>,
    pub bind_group: wgpu::BindGroup,
    pub uniform_offsets: Vec<u32>,
}

/// What one of a bind group's entries holds.
enum BoundResource {
    Uniforms { bytes: Option<NonZeroU64> },
    Buffer(BufferKey),
    View(TrackedView),
    Sampler(SamplerKind),
}

pub struct Binder<'a> {
    resources: &'a mut Resources,
    graph: &'a Graph,
    schedule: &'a Schedule,
    slots: Vec<TrackedView>,
    /// By texture. `None` for a transient one that no pass uses.
    views: Vec<Option<TrackedView>>,
    /// By buffer: whether nothing has written it since it was copied to its mirror.
    is_mirrored: Vec<bool>,
    /// The mirrors that must be brought up to date before the next pass.
    stale_mirrors: Vec<(BufferId, TrackedView)>,
}

impl<'a> Binder<'a> {
    /// Takes what the graph needs from the pools, and records its uploads.
    pub fn new(
        encoder: &mut wgpu::CommandEncoder,
        resources: &'a mut Resources,
        graph: &'a Graph,
        schedule: &'a Schedule,
        externals: &[(&'static str, &wgpu::TextureView)],
    ) -> Result<Self, Error> {
        let mut binder = Self {
            resources,
            graph,
            schedule,
            slots: Vec::new(),
            views: Vec::new(),
            is_mirrored: vec![false; graph.buffers.len()],
            stale_mirrors: Vec::new(),
        };
        binder.take_textures(externals)?;
        binder.fill_buffers(encoder);
        Ok(binder)
    }

    fn take_textures(&mut self, externals: &[(&str, &wgpu::TextureView)]) -> Result<(), Error> {
        let resources = &mut *self.resources;
        let tracker = &mut resources.tracker;
        for &desc in &self.schedule.slots {
            self.slots.push(resources.textures.take(tracker, desc));
        }
        for (index, texture) in self.graph.textures.iter().enumerate() {
            let view = match &texture.backing {
                Backing::Transient => {
                    let slot = self.schedule.slot_of(TextureId(index));
                    slot.map(|slot| self.slots[slot].clone())
                }
                Backing::Persistent(key) => {
                    Some(resources.textures.persistent(tracker, *key, texture.desc))
                }
                Backing::Picture(picture) => {
                    Some(resources.pictures.get(tracker, &resources.queue, picture))
                }
                Backing::Bound(view) => Some(resources.externals.get(tracker, view)),
                Backing::External(name) => {
                    let (_, view) = externals
                        .iter()
                        .find(|(given, _)| given == name)
                        .ok_or_else(|| Error::Gpu(format!("no texture was given for `{name}`")))?;
                    Some(resources.externals.get(tracker, view))
                }
            };
            self.views.push(view);
        }
        Ok(())
    }

    fn fill_buffers(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let graph = self.graph;
        let resources = &mut *self.resources;
        let uniforms = Buffer {
            bytes: graph.uniforms.len() as u64 + UNIFORM_SLACK_BYTES,
            ..Buffer::new(UNIFORMS)
        };
        for buffer in graph.buffers.iter().chain([&uniforms]) {
            let is_new = resources.buffers.bytes(buffer.key) == 0;
            let tracker = &mut resources.tracker;
            let is_replaced = resources.buffers.reserve(tracker, encoder, buffer);
            // Through the queue, so that it is filled even if the encoder is never submitted.
            if let Some(contents) = buffer
                .contents
                .as_ref()
                .filter(|_| buffer.is_constant && is_new)
            {
                let raw = &resources.buffers.get(buffer.key).raw;
                resources.queue.write_buffer(raw, 0, contents.as_bytes());
            }
            // They would keep the old one alive.
            if is_replaced {
                resources.bind_groups.clear();
            }
        }

        resources.staging.begin_frame(graph.uploaded_bytes());
        self.copy_in(encoder, UNIFORMS, 0, &graph.uniforms);
        for buffer in graph.buffers.iter().filter(|buffer| !buffer.is_constant) {
            if let Some(contents) = &buffer.contents {
                self.copy_in(encoder, buffer.key, 0, contents.as_bytes());
            }
        }
    }

    /// Gives the textures back to the pool.
    pub fn finish(self, encoder: &mut wgpu::CommandEncoder) {
        let resources = self.resources;
        // Last first, so that the next frame's slots get the same ones and find their bind groups.
        for (&desc, view) in self.schedule.slots.iter().zip(self.slots).rev() {
            resources.textures.give_back(&resources.tracker, desc, view);
        }
        resources.staging.finish(encoder);
    }

    /// Submits what has been recorded, and leaves a new encoder for the rest.
    pub fn submit(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let resources = &mut *self.resources;
        resources.staging.finish(encoder);
        let next = resources
            .tracker
            .device
            .create_command_encoder(&Default::default());
        let recorded = std::mem::replace(encoder, next);
        resources.queue.submit([recorded.finish()]);
    }

    fn tracked_view(&self, texture: TextureId) -> &TrackedView {
        let view = self.views[texture.0].as_ref();
        view.expect("a texture that a pass uses has been given a view")
    }

    pub fn view(&self, texture: TextureId) -> &wgpu::TextureView {
        &self.tracked_view(texture).raw
    }

    pub fn buffer(&self, buffer: BufferId) -> &wgpu::Buffer {
        self.resources.buffer(self.graph, buffer)
    }

    pub fn stage(&mut self, bytes: &[u8]) -> Option<Staged> {
        self.resources.staging.stage(bytes)
    }

    pub fn write_buffer(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        buffer: BufferId,
        offset: u64,
        bytes: &[u8],
    ) {
        self.mark_written(buffer);
        self.copy_in(encoder, self.graph.buffers[buffer.0].key, offset, bytes);
    }

    fn copy_in(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        key: BufferKey,
        offset: u64,
        bytes: &[u8],
    ) {
        if let Some(staged) = self.stage(bytes) {
            let to = &self.resources.buffers.get(key).raw;
            let length = bytes.len() as u64;
            encoder.copy_buffer_to_buffer(&staged.buffer, staged.offset, to, offset, length);
        }
    }

    pub fn mark_written(&mut self, buffer: BufferId) {
        self.is_mirrored[buffer.0] = false;
    }

    pub fn has_stale_mirrors(&self) -> bool {
        !self.stale_mirrors.is_empty()
    }

    pub fn update_mirrors(&mut self, encoder: &mut wgpu::CommandEncoder) {
        for (buffer, mirror) in self.stale_mirrors.drain(..) {
            let used = &self.graph.buffers[buffer.0];
            self.resources.buffers.update_mirror(encoder, used, &mirror);
        }
    }

    fn mirror(&mut self, buffer: BufferId) -> TrackedView {
        let used = &self.graph.buffers[buffer.0];
        let tracker = &mut self.resources.tracker;
        let mirror = self.resources.buffers.mirror(tracker, used.key);
        if !self.is_mirrored[buffer.0] && used.bytes > 0 {
            self.is_mirrored[buffer.0] = true;
            self.stale_mirrors.push((buffer, mirror.clone()));
        }
        mirror
    }

    /// Fails with what is wrong with the bindings.
    pub fn bind(
        &mut self,
        pipeline: Arc<CompiledPipeline>,
        bindings: &Bindings,
    ) -> Result<BoundPipeline, String> {
        let mut entries = Vec::with_capacity(pipeline.variables.len());
        let mut uniform_offsets = Vec::new();
        for variable in &pipeline.variables {
            if variable.kind == VariableKind::Sampler {
                entries.push(BoundResource::Sampler(SamplerKind::of_variable(
                    &variable.name,
                )));
                continue;
            }
            let entry = match (variable.resolve(bindings)?, variable.kind) {
                (Resource::Uniform(uniform), VariableKind::Uniform { bytes }) => {
                    uniform_offsets.push(uniform.0);
                    BoundResource::Uniforms { bytes }
                }
                (Resource::Buffer(buffer), VariableKind::Mirror) => {
                    BoundResource::View(self.mirror(buffer))
                }
                (Resource::Buffer(buffer), _) => {
                    if variable.is_written {
                        self.mark_written(buffer);
                    }
                    BoundResource::Buffer(self.graph.buffers[buffer.0].key)
                }
                (Resource::Texture(texture), _) => {
                    BoundResource::View(self.tracked_view(texture).clone())
                }
                (Resource::Uniform(_), _) => unreachable!("`resolve` has matched the kinds"),
            };
            entries.push(entry);
        }
        Ok(BoundPipeline {
            bind_group: self.bind_group(&pipeline, &entries),
            pipeline,
            uniform_offsets,
        })
    }

    fn bind_group(
        &mut self,
        pipeline: &CompiledPipeline,
        entries: &[BoundResource],
    ) -> wgpu::BindGroup {
        let Resources {
            tracker,
            buffers,
            samplers,
            bind_groups,
            ..
        } = &mut *self.resources;
        let uniforms = buffers.get(UNIFORMS);
        let serials = entries.iter().filter_map(|entry| match entry {
            BoundResource::Uniforms { .. } => Some(uniforms.serial),
            BoundResource::Buffer(key) => Some(buffers.get(*key).serial),
            BoundResource::View(view) => Some(view.serial),
            BoundResource::Sampler(_) => None,
        });
        let key: Vec<u64> = serials.chain([pipeline.key]).collect();

        bind_groups.get(tracker, &key, &pipeline.layout, || {
            let resources = entries.iter().map(|entry| match entry {
                BoundResource::Uniforms { bytes } => {
                    wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                        buffer: &uniforms.raw,
                        offset: 0,
                        size: *bytes,
                    })
                }
                BoundResource::Buffer(key) => buffers.get(*key).raw.as_entire_binding(),
                BoundResource::View(view) => wgpu::BindingResource::TextureView(&view.raw),
                BoundResource::Sampler(kind) => wgpu::BindingResource::Sampler(samplers.get(*kind)),
            });
            let numbered = (0..).zip(resources);
            numbered
                .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
                .collect()
        })
    }
}
