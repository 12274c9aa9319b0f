//! The graph itself: declaring resources and adding passes, which run in the order of adding.

use std::{
    borrow::Cow,
    sync::{Arc, LazyLock},
};

use bytemuck::Pod;
use glam::{UVec2, UVec3, Vec4};
use rustc_hash::FxHashMap;
use wgpu::TextureFormat;

use super::{
    pass::{Bindings, Dispatch, Pass, RenderPass, Transfer, Work},
    pipeline::Pipeline,
    resource::{
        AsBytes, Backing, Buffer, BufferId, BufferKey, GraphTexture, TextureDesc, TextureId,
        UniformId, padded_row_bytes,
    },
};
use crate::assets::{HostTexels, Picture};

/// wgpu's default limit on the offset of a uniform.
const UNIFORM_ALIGNMENT: usize = 256;

static WHITE: LazyLock<Arc<Picture>> =
    LazyLock::new(|| Arc::new(Picture::flat(UVec2::ONE, &[Vec4::ONE], false)));

#[derive(Default)]
pub struct Graph {
    pub passes: Vec<Pass>,
    pub textures: Vec<GraphTexture>,
    pub buffers: Vec<Buffer>,
    pub uniforms: Vec<u8>,
    /// The size of most textures, which is therefore never padded.
    frame_size: UVec2,
    /// Textures by a hash of what they hold, so that none is made twice.
    pub(super) by_key: FxHashMap<u64, TextureId>,
}

/// Textures.
impl Graph {
    pub fn new(frame_size: UVec2) -> Self {
        Self {
            frame_size,
            ..Self::default()
        }
    }

    /// A transient texture of any format and dimension. It holds garbage until it is written.
    pub fn texture(&mut self, desc: TextureDesc) -> TextureId {
        self.add_texture(desc.size.truncate(), desc, Backing::Transient)
    }

    /// The same in 2D, but it may be a little larger than `size`. That lets a layer whose size
    /// keeps changing reuse a texture. Shaders must be told the size that is in use.
    pub fn padded_texture(&mut self, size: UVec2, format: TextureFormat) -> TextureId {
        let allocated = if size == self.frame_size {
            size
        } else {
            size.map(padded_length)
        };
        let texture = self.texture(TextureDesc::new(allocated.extend(1), format));
        self.textures[texture.0].size = size;
        texture
    }

    /// The same with several samples in each pixel.
    pub fn multisampled_texture(
        &mut self,
        size: UVec2,
        format: TextureFormat,
        samples: u32,
    ) -> TextureId {
        let texture = self.padded_texture(size, format);
        let desc = &mut self.textures[texture.0].desc;
        *desc = desc.multisampled(samples);
        texture
    }

    /// A texture of the caller's, such as the target.
    pub fn external_texture(&mut self, name: &'static str, desc: TextureDesc) -> TextureId {
        self.add_texture(desc.size.truncate(), desc, Backing::External(name))
    }

    /// What a picture's texels come from. Only its size and its format count.
    pub fn bound_texture(&mut self, host: &HostTexels) -> TextureId {
        let size = host.source.size;
        let desc = TextureDesc::new(size.extend(1), host.source.texture.format());
        self.add_texture(size, desc, Backing::Bound(host.view.clone()))
    }

    pub fn picture(&mut self, picture: &Arc<Picture>) -> TextureId {
        if let Some(&known) = self.by_key.get(&picture.key) {
            return known;
        }
        let desc = TextureDesc::new(picture.size.extend(1), picture.format());
        let texture = self.add_texture(picture.size, desc, Backing::Picture(picture.clone()));
        self.by_key.insert(picture.key, texture);
        texture
    }

    /// One white texel, for a variable that a pass has no use for.
    pub fn white(&mut self) -> TextureId {
        self.picture(&WHITE)
    }

    fn add_texture(&mut self, size: UVec2, desc: TextureDesc, backing: Backing) -> TextureId {
        self.textures.push(GraphTexture {
            size,
            desc,
            backing,
        });
        TextureId(self.textures.len() - 1)
    }

    pub fn size(&self, texture: TextureId) -> UVec2 {
        self.textures[texture.0].size
    }

    pub fn desc(&self, texture: TextureId) -> TextureDesc {
        self.textures[texture.0].desc
    }

    /// The pipeline of each dispatch and draw, in order.
    pub fn pipelines(&self) -> impl Iterator<Item = &Pipeline> + Clone {
        let calls = self.passes.iter().flat_map(|pass| pass.work.calls());
        calls.map(|(pipeline, _)| pipeline)
    }

    pub fn pictures(&self) -> impl Iterator<Item = &Arc<Picture>> {
        self.textures
            .iter()
            .filter_map(|texture| match &texture.backing {
                Backing::Picture(picture) => Some(picture),
                _ => None,
            })
    }
}

/// Rounds up by at most a quarter, or to 32.
fn padded_length(length: u32) -> u32 {
    let step = (length.next_power_of_two() / 8).max(32);
    length.next_multiple_of(step)
}

/// Buffers and uniforms.
impl Graph {
    /// The buffer with this key, grown to at least `bytes`. Passes may take turns with it. It holds
    /// garbage until it is written.
    pub fn buffer(&mut self, key: impl Into<BufferKey>, bytes: u64) -> BufferId {
        let key = key.into();
        let known = self.buffers.iter().position(|buffer| buffer.key == key);
        let index = known.unwrap_or_else(|| {
            self.buffers.push(Buffer::new(key));
            self.buffers.len() - 1
        });
        let buffer = &mut self.buffers[index];
        buffer.bytes = buffer.bytes.max(bytes);
        BufferId(index)
    }

    /// The same, but it holds what the frame before left in it.
    pub fn persistent_buffer(&mut self, key: impl Into<BufferKey>, bytes: u64) -> BufferId {
        let buffer = self.buffer(key, bytes);
        self.buffers[buffer.0].is_persistent = true;
        buffer
    }

    /// A persistent buffer that the CPU keeps filled.
    pub(super) fn lasting_table(&mut self, name: &'static str, bytes: u64) -> BufferId {
        let buffer = self.persistent_buffer(name, bytes);
        self.buffers[buffer.0].is_table = true;
        buffer
    }

    /// Fills a buffer before the first pass, however many have been added since.
    pub fn upload(&mut self, key: impl Into<BufferKey>, table: impl AsBytes + 'static) {
        let buffer = self.buffer(key, table.as_bytes().len() as u64);
        self.buffers[buffer.0].is_table = true;
        self.buffers[buffer.0].contents = Some(Box::new(table));
    }

    /// A buffer that is only read, and whose key decides its contents.
    pub fn constant_buffer(
        &mut self,
        key: BufferKey,
        contents: impl AsBytes + 'static,
    ) -> BufferId {
        let id = self.buffer(key, contents.as_bytes().len() as u64);
        let buffer = &mut self.buffers[id.0];
        buffer.is_constant = true;
        buffer.contents.get_or_insert_with(|| Box::new(contents));
        id
    }

    pub fn uniform<T: Pod>(&mut self, value: &T) -> UniformId {
        self.uniform_array(std::slice::from_ref(value))
    }

    pub fn uniform_array<T: Pod>(&mut self, values: &[T]) -> UniformId {
        let offset = self.uniforms.len().next_multiple_of(UNIFORM_ALIGNMENT);
        self.uniforms.resize(offset, 0);
        self.uniforms
            .extend_from_slice(bytemuck::cast_slice(values));
        UniformId(offset as u32)
    }
}

/// Passes.
impl Graph {
    pub fn compute(
        &mut self,
        label: impl Into<Cow<'static, str>>,
        pipeline: Pipeline,
        bindings: Bindings,
        threads: UVec3,
    ) {
        let dispatch = Dispatch {
            pipeline,
            bindings,
            threads,
        };
        self.passes.push(Pass {
            label: label.into(),
            work: Work::Compute(dispatch),
        });
    }

    pub fn render(&mut self, label: impl Into<Cow<'static, str>>, pass: RenderPass) {
        self.passes.push(Pass {
            label: label.into(),
            work: Work::Render(pass),
        });
    }

    /// A write that goes on where the last pass wrote joins that one.
    pub fn write_buffer<T: Pod>(&mut self, buffer: BufferId, offset: u64, values: &[T]) {
        let new: &[u8] = bytemuck::cast_slice(values);
        if let Some(Work::Transfer(Transfer::WriteBuffer {
            buffer: last_buffer,
            offset: last_offset,
            bytes,
        })) = self.passes.last_mut().map(|pass| &mut pass.work)
            && *last_buffer == buffer
            && *last_offset + bytes.len() as u64 == offset
        {
            bytes.extend_from_slice(new);
            return;
        }
        self.transfer(Transfer::WriteBuffer {
            buffer,
            offset,
            bytes: new.to_vec(),
        });
    }

    pub fn clear_buffer(&mut self, buffer: BufferId, bytes: u64) {
        self.transfer(Transfer::ClearBuffer { buffer, bytes });
    }

    pub fn write_texture(&mut self, texture: TextureId, texels: Vec<u8>) {
        self.transfer(Transfer::WriteTexture { texture, texels });
    }

    /// Copies a texture into the buffer with this key, from where it can be read back.
    pub fn copy_to_buffer(&mut self, from: TextureId, key: impl Into<BufferKey>) -> BufferId {
        let to = self.buffer(key, self.copied_bytes(from));
        self.transfer(Transfer::CopyTexture { from, to });
        to
    }

    /// Fills one of a picture's levels.
    pub fn copy_to_level(&mut self, from: TextureId, to: TextureId, level: u32) {
        self.transfer(Transfer::CopyToLevel { from, to, level });
    }

    /// Marks a place at which a long frame may be cut into submissions.
    pub fn hand_over(&mut self) {
        self.transfer(Transfer::Handover);
    }

    /// Puts the passes that `add` adds before all others.
    pub fn prepend(&mut self, add: impl FnOnce(&mut Self)) {
        let others = self.passes.len();
        add(self);
        self.passes.rotate_left(others);
    }

    fn transfer(&mut self, transfer: Transfer) {
        self.passes.push(Pass {
            label: Cow::Borrowed("transfer"),
            work: Work::Transfer(transfer),
        });
    }

    /// The pixels of a render pass, or the threads of a dispatch.
    pub fn pass_size(&self, pass: &Pass) -> UVec2 {
        match &pass.work {
            Work::Compute(dispatch) => dispatch.threads.truncate(),
            Work::Render(pass) => {
                let first = pass.attachments().next();
                first.map_or(UVec2::ZERO, |texture| self.size(texture))
            }
            Work::Transfer(_) => UVec2::ZERO,
        }
    }

    /// The size of a texture's texels in a buffer, with each row padded.
    fn copied_bytes(&self, texture: TextureId) -> u64 {
        let GraphTexture { size, desc, .. } = &self.textures[texture.0];
        let row = padded_row_bytes(size.x * desc.texel_bytes());
        u64::from(row) * u64::from(size.y) * u64::from(desc.size.z)
    }

    /// All that the CPU hands to the GPU, but for pictures and constant buffers.
    pub fn uploaded_bytes(&self) -> u64 {
        let mut total = self.uniforms.len() as u64;
        let changing = self.buffers.iter().filter(|buffer| !buffer.is_constant);
        for contents in changing.flat_map(|buffer| &buffer.contents) {
            total += contents.as_bytes().len() as u64;
        }
        for pass in &self.passes {
            total += match &pass.work {
                Work::Transfer(Transfer::WriteBuffer { bytes, .. }) => bytes.len() as u64,
                Work::Transfer(Transfer::WriteTexture { texture, .. }) => {
                    self.copied_bytes(*texture)
                }
                _ => 0,
            };
        }
        total
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::resource::COLOR_FORMAT;

    #[test]
    fn a_buffer_is_as_large_as_its_largest_use() {
        let mut graph = Graph::default();
        let first = graph.buffer("quads", 100);
        let other = graph.buffer("keys", 7);
        assert_eq!(graph.buffer("quads", 40), first);
        assert_ne!(other, first);
        assert_eq!(graph.buffers[first.0].bytes, 100);
    }

    #[test]
    fn only_adjacent_writes_are_joined() {
        let mut graph = Graph::default();
        let buffer = graph.buffer("quads", 64);
        graph.write_buffer(buffer, 0, &[1_u32, 2]);
        graph.write_buffer(buffer, 8, &[3_u32]);
        assert_eq!(graph.passes.len(), 1);
        graph.write_buffer(buffer, 16, &[4_u32]);
        assert_eq!(graph.passes.len(), 2);
        assert_eq!(graph.uploaded_bytes(), 16);
    }

    #[test]
    fn padding_spares_the_frames_size_and_adds_at_most_a_quarter() {
        let frame = UVec2::new(1921, 1081);
        let mut graph = Graph::new(frame);
        let whole = graph.padded_texture(frame, COLOR_FORMAT);
        assert_eq!(graph.desc(whole).size, frame.extend(1));
        for length in 128..5000 {
            let layer = graph.padded_texture(UVec2::splat(length), COLOR_FORMAT);
            let allocated = graph.desc(layer).size.x;
            assert_eq!(graph.size(layer).x, length);
            assert!(
                (length..=length + length / 4).contains(&allocated),
                "{length} became {allocated}"
            );
        }
    }
}
