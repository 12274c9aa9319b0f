//! What all the renderers of one device share: the pipelines and the pictures that any of them holds.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::{compile::CompiledPipeline, errors::LateErrors};

static DEVICES: Mutex<Vec<Weak<SharedDevice>>> = Mutex::new(Vec::new());

pub struct SharedDevice {
    device: wgpu::Device,
    pub pipelines: WeakCache<CompiledPipeline>,
    pub pictures: WeakCache<wgpu::TextureView>,
}

impl SharedDevice {
    pub fn of(device: &wgpu::Device) -> Arc<Self> {
        let mut all = DEVICES.lock();
        all.retain(|known| known.strong_count() > 0);
        let mut living = all.iter().filter_map(Weak::upgrade);
        if let Some(known) = living.find(|known| is_same(&known.device, device)) {
            return known;
        }
        let new = Arc::new(Self {
            device: device.clone(),
            pipelines: WeakCache(Mutex::default()),
            pictures: WeakCache(Mutex::default()),
        });
        all.push(Arc::downgrade(&new));
        new
    }
}

/// `==` is not enough: it compares numbers, and devices of two `wgpu::Instance`s can have the same one.
/// So this makes a harmless mistake on `one`, and sees whether an error scope on `other` catches it.
fn is_same(one: &wgpu::Device, other: &wgpu::Device) -> bool {
    if one != other {
        return false;
    }
    // In a browser `==` is enough, and error scopes answer too late for this.
    if one.adapter_info().backend == wgpu::Backend::BrowserWebGpu {
        return true;
    }
    let unusable = wgpu::BufferDescriptor {
        label: Some("fxrun: which device is this?"),
        size: 4,
        usage: wgpu::BufferUsages::empty(),
        mapped_at_creation: false,
    };
    let errors = LateErrors::default();
    let kinds = [wgpu::ErrorFilter::Validation];
    let is_caught_by_other = || {
        errors
            .catching(other, &kinds, || one.create_buffer(&unusable))
            .is_err()
    };
    errors
        .catching(one, &kinds, is_caught_by_other)
        .unwrap_or(false)
}

/// Things by their keys, each for as long as some renderer holds it.
pub struct WeakCache<T>(Mutex<FxHashMap<u64, Weak<T>>>);

impl<T> WeakCache<T> {
    pub fn find(&self, key: u64) -> Option<Arc<T>> {
        self.0.lock().get(&key)?.upgrade()
    }

    pub fn insert(&self, key: u64, thing: &Arc<T>) {
        let mut all = self.0.lock();
        if all.len() == all.capacity() {
            all.retain(|_, known| known.strong_count() > 0);
        }
        all.insert(key, Arc::downgrade(thing));
    }
}
