//! The buffers that graphs name, kept and grown from frame to frame.

use glam::UVec3;
use rustc_hash::FxHashMap;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use super::{
    software::MIRROR_WIDTH,
    tracked::{MOST_IDLE_FRAMES, Tracked, TrackedView, Tracker},
};
use crate::{
    graph::{Buffer, BufferKey, TextureDesc},
    limits,
};

/// The buffer that holds all of a graph's uniforms.
pub const UNIFORMS: BufferKey = BufferKey {
    name: "all uniforms",
    number: 0,
};
/// Buffers are whole rows of a mirror.
const ROW_BYTES: u64 = size_of::<u32>() as u64 * MIRROR_WIDTH as u64;
/// A buffer up to this size is never too large for its job.
const SMALL_BYTES: u64 = 1 << 20;

/// The size of a new buffer for this many bytes, with some room to grow.
pub fn allocated_bytes(bytes: u64) -> u64 {
    let roomy = (bytes + bytes / 8 + 1).min(limits::BINDING_BYTES);
    roomy.max(bytes).next_multiple_of(ROW_BYTES)
}

struct PooledBuffer {
    buffer: Tracked<wgpu::Buffer>,
    mirror: Option<TrackedView>,
}

#[derive(Default)]
pub struct BufferPool {
    entries: FxHashMap<BufferKey, PooledBuffer>,
}

impl BufferPool {
    /// How many GPU objects it holds.
    pub fn len(&self) -> usize {
        let mirrors = self.entries.values().flat_map(|entry| &entry.mirror);
        self.entries.len() + mirrors.count()
    }

    pub fn free_idle(&mut self, tracker: &Tracker) {
        self.entries
            .retain(|_, entry| tracker.idle_frames(&entry.buffer) <= MOST_IDLE_FRAMES);
    }

    /// The size of a buffer; 0 if there is none.
    pub fn bytes(&self, key: BufferKey) -> u64 {
        let entry = self.entries.get(&key);
        entry.map_or(0, |entry| entry.buffer.raw.size())
    }

    /// A buffer that has been reserved this frame.
    pub fn get(&self, key: BufferKey) -> &Tracked<wgpu::Buffer> {
        &self.entries[&key].buffer
    }

    /// Makes sure of a buffer that is large enough. Returns whether that replaced an old one.
    pub fn reserve(
        &mut self,
        tracker: &mut Tracker,
        encoder: &mut wgpu::CommandEncoder,
        wanted: &Buffer,
    ) -> bool {
        if self.can_keep(tracker, wanted) {
            return false;
        }
        let usage = if wanted.key == UNIFORMS {
            BufferUsages::UNIFORM
        } else if wanted.is_constant {
            BufferUsages::VERTEX | BufferUsages::INDEX
        } else {
            BufferUsages::STORAGE | BufferUsages::VERTEX | BufferUsages::COPY_SRC
        };
        let new = tracker.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(wanted.key.name),
            size: allocated_bytes(wanted.bytes),
            usage: usage | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let entry = PooledBuffer {
            buffer: tracker.track(new.clone()),
            mirror: None,
        };
        let Some(old) = self.entries.insert(wanted.key, entry) else {
            return false;
        };
        if wanted.is_persistent {
            let kept_bytes = old.buffer.raw.size().min(new.size());
            encoder.copy_buffer_to_buffer(&old.buffer.raw, 0, &new, 0, kept_bytes);
        }
        true
    }

    /// A buffer that has become far too large counts as idle, so it is freed in time. If its
    /// contents are wanted, they move to a smaller one just before that.
    fn can_keep(&mut self, tracker: &Tracker, wanted: &Buffer) -> bool {
        let Some(PooledBuffer { buffer, .. }) = self.entries.get_mut(&wanted.key) else {
            return false;
        };
        if buffer.raw.size() < wanted.bytes {
            return false;
        }
        let is_far_too_large = buffer.raw.size() > (4 * wanted.bytes).max(SMALL_BYTES);
        if !is_far_too_large {
            buffer.last_used = tracker.frame;
        }
        let has_contents = wanted.is_persistent && wanted.bytes > 0;
        !has_contents || tracker.idle_frames(buffer) < MOST_IDLE_FRAMES
    }

    /// The texture that stands in for a reserved buffer on a software adapter.
    pub fn mirror(&mut self, tracker: &mut Tracker, key: BufferKey) -> TrackedView {
        let entry = self.entries.get_mut(&key).expect("it has been reserved");
        let rows = entry.buffer.raw.size() / ROW_BYTES;
        let desc = TextureDesc {
            size: UVec3::new(MIRROR_WIDTH, rows as u32, 1),
            format: TextureFormat::R32Uint,
            usage: TextureUsages::STORAGE_BINDING | TextureUsages::COPY_DST,
            samples: 1,
        };
        let create = || tracker.create_texture(&desc.to_wgpu());
        entry.mirror.get_or_insert_with(create).clone()
    }

    /// Copies what a graph uses of a buffer to its mirror.
    pub fn update_mirror(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        used: &Buffer,
        mirror: &TrackedView,
    ) {
        let from = wgpu::TexelCopyBufferInfo {
            buffer: &self.get(used.key).raw,
            layout: wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(ROW_BYTES as u32),
                ..Default::default()
            },
        };
        let extent = wgpu::Extent3d {
            width: MIRROR_WIDTH,
            height: used.bytes.div_ceil(ROW_BYTES) as u32,
            depth_or_array_layers: 1,
        };
        encoder.copy_buffer_to_texture(from, mirror.raw.texture().as_image_copy(), extent);
    }
}
