//! The real textures behind a graph's, kept so that a steady frame creates none.

use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;
use wgpu::TextureUsages;

use super::{
    shared::SharedDevice,
    tracked::{FEW_IDLE_FRAMES, MOST_IDLE_FRAMES, TrackedView, Tracker},
};
use crate::{assets::Picture, graph::TextureDesc};

/// Bytes of idle textures beyond which they go at once, as when a window is being resized.
const MOST_IDLE_BYTES: u64 = 64 << 20;
/// A swap chain's textures each come round within this many frames.
const MOST_IDLE_FRAMES_OF_EXTERNALS: u64 = 4;

/// The textures that passes write.
#[derive(Default)]
pub struct TexturePool {
    idle: FxHashMap<TextureDesc, Vec<TrackedView>>,
    persistent: FxHashMap<u64, (TextureDesc, TrackedView)>,
}

impl TexturePool {
    pub fn len(&self) -> usize {
        self.idle.values().map(Vec::len).sum::<usize>() + self.persistent.len()
    }

    /// `is_wanted` says which persistent textures stay so.
    pub fn free_idle(&mut self, tracker: &Tracker, is_wanted: impl Fn(u64) -> bool) {
        let ended = self.persistent.extract_if(|key, _| !is_wanted(*key));
        for (_, (desc, view)) in ended.collect::<Vec<_>>() {
            self.give_back(tracker, desc, view);
        }
        let mut idle_bytes = 0;
        for (desc, views) in &self.idle {
            let is_unused = |view: &&TrackedView| tracker.idle_frames(view) > FEW_IDLE_FRAMES;
            idle_bytes += desc.bytes() * views.iter().filter(is_unused).count() as u64;
        }
        let most_idle = if idle_bytes > MOST_IDLE_BYTES {
            FEW_IDLE_FRAMES
        } else {
            MOST_IDLE_FRAMES
        };
        self.idle.retain(|_, views| {
            views.retain(|view| tracker.idle_frames(view) <= most_idle);
            !views.is_empty()
        });
    }

    /// The one that was given back last, or a new one.
    pub fn take(&mut self, tracker: &mut Tracker, desc: TextureDesc) -> TrackedView {
        let idle = self.idle.get_mut(&desc).and_then(Vec::pop);
        idle.unwrap_or_else(|| tracker.create_texture(&desc.to_wgpu()))
    }

    pub fn give_back(&mut self, tracker: &Tracker, desc: TextureDesc, mut view: TrackedView) {
        view.last_used = tracker.frame;
        self.idle.entry(desc).or_default().push(view);
    }

    pub fn persistent(
        &mut self,
        tracker: &mut Tracker,
        key: u64,
        desc: TextureDesc,
    ) -> TrackedView {
        if let Some((_, view)) = self.persistent.get(&key) {
            return view.clone();
        }
        let view = self.take(tracker, desc);
        self.persistent.insert(key, (desc, view.clone()));
        view
    }

    pub fn has_persistent(&self, key: u64) -> bool {
        self.persistent.contains_key(&key)
    }

    pub fn idle_count(&self, desc: TextureDesc) -> u64 {
        self.idle.get(&desc).map_or(0, |views| views.len() as u64)
    }
}

struct PictureTexture {
    holder: Weak<Picture>,
    view: TrackedView,
    /// Keeps it on offer to other renderers.
    _shared: Arc<wgpu::TextureView>,
}

/// The textures of pictures. Each lives as long as a scene holds its picture.
pub struct PictureTextures {
    by_key: FxHashMap<u64, PictureTexture>,
    shared: Arc<SharedDevice>,
}

impl PictureTextures {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            by_key: FxHashMap::default(),
            shared: SharedDevice::of(device),
        }
    }

    pub fn len(&self) -> usize {
        self.by_key.len()
    }

    pub fn free_idle(&mut self) {
        self.by_key.retain(|_, own| own.holder.strong_count() > 0);
    }

    pub fn contains(&self, picture: &Picture) -> bool {
        self.by_key.contains_key(&picture.key) || self.shared.pictures.find(picture.key).is_some()
    }

    /// Uploads it if no renderer of this device has.
    pub fn get(
        &mut self,
        tracker: &mut Tracker,
        queue: &wgpu::Queue,
        picture: &Arc<Picture>,
    ) -> TrackedView {
        let own = self.by_key.entry(picture.key).or_insert_with(|| {
            let shared = self.shared.pictures.find(picture.key).unwrap_or_else(|| {
                let new = Arc::new(upload(tracker, queue, picture));
                self.shared.pictures.insert(picture.key, &new);
                new
            });
            PictureTexture {
                holder: Weak::new(),
                view: tracker.borrow(wgpu::TextureView::clone(&shared)),
                _shared: shared,
            }
        });
        // A reload may have decoded the same contents anew.
        own.holder = Arc::downgrade(picture);
        own.view.clone()
    }
}

fn upload(tracker: &mut Tracker, queue: &wgpu::Queue, picture: &Picture) -> wgpu::TextureView {
    let desc = TextureDesc {
        size: picture.size.extend(1),
        format: picture.format(),
        usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
        samples: 1,
    };
    let view = tracker.create_texture(&wgpu::TextureDescriptor {
        mip_level_count: picture.levels.len() as u32,
        ..desc.to_wgpu()
    });
    let texture = view.raw.texture();
    for (mip_level, bytes) in (0..)
        .zip(&picture.levels)
        .filter(|_| picture.host.is_none())
    {
        let extent = texture.size().mip_level_size(mip_level, desc.dimension());
        let level = wgpu::TexelCopyTextureInfo {
            mip_level,
            ..texture.as_image_copy()
        };
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(bytes.len() as u32 / extent.height),
            ..Default::default()
        };
        queue.write_texture(level, bytes, layout, extent);
    }
    view.raw
}

/// A host's views. Each keeps its serial number while it keeps coming.
#[derive(Default)]
pub struct ExternalViews(Vec<TrackedView>);

impl ExternalViews {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn free_idle(&mut self, tracker: &Tracker) {
        self.0
            .retain(|view| tracker.idle_frames(view) <= MOST_IDLE_FRAMES_OF_EXTERNALS);
    }

    pub fn get(&mut self, tracker: &mut Tracker, view: &wgpu::TextureView) -> TrackedView {
        if let Some(known) = self.0.iter_mut().find(|known| known.raw == *view) {
            known.last_used = tracker.frame;
            return known.clone();
        }
        let new = tracker.track(view.clone());
        self.0.push(new.clone());
        new
    }
}
