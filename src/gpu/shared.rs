//! What all the renderers of one device share: the pipelines and the pictures that any of them holds.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use rustc_hash::FxHashMap;

use super::{compile::CompiledPipeline, errors::LateErrors};

static DEVICES: Mutex<Vec<Weak<SharedDevice>>> = Mutex::new(Vec::new());

pub struct SharedDevice {
    device: wgpu::Device,
    pub pipelines: Loans<CompiledPipeline>,
    pub pictures: Loans<wgpu::TextureView>,
}

impl SharedDevice {
    pub fn of(device: &wgpu::Device) -> Arc<Self> {
        let mut all = locked(&DEVICES);
        all.retain(|known| known.strong_count() > 0);
        let mut living = all.iter().filter_map(Weak::upgrade);
        if let Some(known) = living.find(|known| is_same(&known.device, device)) {
            return known;
        }
        let new = Arc::new(Self {
            device: device.clone(),
            pipelines: Loans(Mutex::default()),
            pictures: Loans(Mutex::default()),
        });
        all.push(Arc::downgrade(&new));
        new
    }
}

/// wgpu compares only their numbers, which each instance counts anew. But a mistake on one is caught
/// by a later error scope on the other only if they are one device.
fn is_same(one: &wgpu::Device, other: &wgpu::Device) -> bool {
    if one != other {
        return false;
    }
    // A browser's devices are told apart, and its error scopes answer too late.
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
pub struct Loans<T>(Mutex<FxHashMap<u64, Weak<T>>>);

impl<T> Loans<T> {
    pub fn find(&self, key: u64) -> Option<Arc<T>> {
        locked(&self.0).get(&key)?.upgrade()
    }

    pub fn offer(&self, key: u64, thing: &Arc<T>) {
        let mut all = locked(&self.0);
        if all.len() == all.capacity() {
            all.retain(|_, known| known.strong_count() > 0);
        }
        all.insert(key, Arc::downgrade(thing));
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
