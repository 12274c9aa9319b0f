//! All the memory that a renderer holds on the GPU, and what a graph would add to it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{
    bind_groups::BindGroups,
    buffers::{BufferPool, UNIFORMS, allocated_bytes},
    driver::Dialect,
    errors::has_room,
    samplers::Samplers,
    staging::Staging,
    textures::{ExternalViews, PictureTextures, TexturePool},
    tracked::{FEW_IDLE_FRAMES, MOST_IDLE_FRAMES, Tracker},
};
use crate::{
    assets::Picture,
    graph::{Backing, BufferId, Graph, Schedule, TextureDesc},
};

pub struct Resources {
    pub(super) tracker: Tracker,
    pub(super) queue: wgpu::Queue,
    pub(super) samplers: Samplers,
    pub(super) staging: Staging,
    pub(super) buffers: BufferPool,
    pub(super) textures: TexturePool,
    pub(super) pictures: PictureTextures,
    pub(super) externals: ExternalViews,
    pub(super) bind_groups: BindGroups,
}

/// Bytes that a frame needs, and how many of them earlier frames have taken already.
#[derive(Clone, Copy, Default)]
pub struct Demand {
    pub needed: u64,
    pub held: u64,
}

impl Demand {
    fn add(&mut self, needed: u64, held: u64) {
        self.needed += needed;
        self.held += held.min(needed);
    }
}

impl Resources {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            tracker: Tracker::new(device),
            queue: queue.clone(),
            samplers: Samplers::new(device),
            staging: Staging::new(device),
            buffers: BufferPool::default(),
            textures: TexturePool::default(),
            pictures: PictureTextures::new(device),
            externals: ExternalViews::default(),
            bind_groups: BindGroups::default(),
        }
    }

    /// How many GPU objects it holds.
    pub fn len(&self) -> usize {
        self.buffers.len() + self.textures.len() + self.pictures.len() + self.bind_groups.len()
    }

    /// How many it has ever made.
    pub fn created(&self) -> u64 {
        self.tracker.created
    }

    /// The bytes that uploads can pass through without any more being taken.
    pub fn staging_bytes(&self) -> u64 {
        self.staging.capacity()
    }

    /// Frees what has not been used for a while. `is_wanted` says which persistent textures stay.
    pub fn begin_frame(&mut self, is_wanted: impl Fn(u64) -> bool) {
        self.tracker.frame += 1;
        let count = |resources: &Self| resources.len() + resources.externals.len();
        let before = count(self);
        self.textures.free_idle(&self.tracker, is_wanted);
        self.pictures.free_idle();
        self.buffers.free_idle(&self.tracker);
        self.externals.free_idle(&self.tracker);
        // A bind group holds on to what it binds.
        let most_idle = if count(self) < before {
            FEW_IDLE_FRAMES
        } else {
            MOST_IDLE_FRAMES
        };
        self.bind_groups.free_idle(&self.tracker, most_idle);
    }

    /// A buffer of the graph that was recorded last.
    pub fn buffer(&self, graph: &Graph, buffer: BufferId) -> &wgpu::Buffer {
        &self.buffers.get(graph.buffers[buffer.0].key).raw
    }

    /// Uploads pictures before a frame needs them. If the GPU has no room, that frame says so.
    pub fn upload_ahead(&mut self, pictures: &[&Arc<Picture>]) {
        let is_new = |picture: &&&Arc<Picture>| !self.pictures.contains(picture);
        let new_bytes = pictures.iter().filter(is_new).map(|new| new.bytes()).sum();
        if has_room(&self.tracker.device, new_bytes) {
            for picture in pictures {
                self.pictures.get(&mut self.tracker, &self.queue, picture);
            }
        }
    }

    pub fn buffer_demand(&self, graph: &Graph, dialect: Dialect) -> Demand {
        let mut demand = Demand::default();
        let mut add = |key, bytes: u64, copies: u64| {
            if self.buffers.bytes(key) >= bytes {
                demand.add(copies * bytes, copies * bytes);
            } else {
                demand.add(copies * allocated_bytes(bytes), 0);
            }
        };
        add(UNIFORMS, graph.uniforms.len() as u64, 1);
        for buffer in &graph.buffers {
            let is_only_read = buffer.is_table || !(buffer.is_persistent || buffer.is_constant);
            let may_be_mirrored = dialect == Dialect::Software && is_only_read;
            let copies = if may_be_mirrored { 2 } else { 1 };
            add(buffer.key, buffer.bytes, copies);
        }
        demand
    }

    pub fn picture_demand(&self, graph: &Graph) -> Demand {
        let mut demand = Demand::default();
        for picture in graph.pictures() {
            let bytes = picture.bytes();
            // The scene has a copy, and a new one also passes through a staging buffer.
            if self.pictures.contains(picture) {
                demand.add(2 * bytes, 2 * bytes);
            } else {
                demand.add(3 * bytes, bytes);
            }
        }
        demand
    }

    /// For the transient and the persistent textures.
    pub fn texture_demand(&self, graph: &Graph, schedule: &Schedule) -> Demand {
        let mut demand = Demand::default();
        let mut from_pool = FxHashMap::<TextureDesc, u64>::default();
        for &slot in &schedule.slots {
            *from_pool.entry(slot).or_default() += 1;
        }
        for texture in &graph.textures {
            match texture.backing {
                Backing::Persistent(key) if self.textures.has_persistent(key) => {
                    demand.add(texture.desc.bytes(), texture.desc.bytes());
                }
                Backing::Persistent(_) => *from_pool.entry(texture.desc).or_default() += 1,
                _ => {}
            }
        }
        for (desc, count) in from_pool {
            let idle = self.textures.idle_count(desc);
            demand.add(count * desc.bytes(), idle * desc.bytes());
        }
        demand
    }
}
