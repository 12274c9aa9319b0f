//! Keeps compiled pipelines, and lets go of those that recent scenes have not wanted.

use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use wgpu::ErrorFilter;

use super::{
    compile::{CompiledPipeline, compile, compiled_key},
    driver::{Dialect, Driver},
    errors::LateErrors,
    shared::SharedDevice,
};
use crate::{Error, graph::Pipeline};

/// Scene changes that an unused pipeline with a user's code survives, so that undoing an edit is
/// free.
const MOST_IDLE_SCENES: u64 = 16;
/// Scene changes that any pipeline survives, however many there are.
const FEWEST_IDLE_SCENES: u64 = 2;
/// Beyond this many pipelines, those that have been unused longest go.
const CAPACITY: usize = 400;
/// A software adapter keeps several megabytes for each.
const SOFTWARE_CAPACITY: usize = 12;

struct CachedPipeline {
    compiled: Arc<CompiledPipeline>,
    /// The count of scene changes when it was last wanted.
    last_wanted: u64,
}

#[derive(Default)]
struct Store {
    entries: FxHashMap<u64, CachedPipeline>,
    /// The generation of the scene that is being drawn.
    scene: u64,
    scene_changes: u64,
    compilations: u64,
}

impl Store {
    fn hold(&mut self, compiled: &Arc<CompiledPipeline>) {
        let entry = self
            .entries
            .entry(compiled.key)
            .or_insert_with(|| CachedPipeline {
                compiled: compiled.clone(),
                last_wanted: 0,
            });
        entry.last_wanted = self.scene_changes;
    }
}

/// Those that one renderer holds. Clones share them, for the thread that compiles ahead.
#[derive(Clone)]
pub struct Pipelines {
    device: wgpu::Device,
    store: Arc<Mutex<Store>>,
    shared: Arc<SharedDevice>,
    pub driver: Driver,
    pub late_errors: LateErrors,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            device: device.clone(),
            store: Arc::default(),
            shared: SharedDevice::of(device),
            driver: Driver::of(&device.adapter_info()),
            late_errors: LateErrors::default(),
        }
    }

    /// Never held while something compiles.
    fn store(&self) -> MutexGuard<'_, Store> {
        self.store.lock()
    }

    pub fn len(&self) -> usize {
        self.store().entries.len()
    }

    /// How many have ever been compiled.
    pub fn compilations(&self) -> u64 {
        self.store().compilations
    }

    /// Notes which scene is being drawn. If it is a new one, frees the pipelines that have been
    /// idle longest.
    pub fn begin_scene(&self, generation: u64) {
        let mut store = self.store();
        if store.scene == generation {
            return;
        }
        store.scene = generation;
        store.scene_changes += 1;

        let now = store.scene_changes;
        let capacity = if self.driver.is_software {
            SOFTWARE_CAPACITY
        } else {
            CAPACITY
        };
        let entries = store.entries.values();
        let mut idle_times: Vec<u64> = entries.map(|entry| now - entry.last_wanted).collect();
        idle_times.sort_unstable();
        let too_idle = match idle_times.get(capacity) {
            Some(&first_without_room) => first_without_room.max(FEWEST_IDLE_SCENES + 1),
            None => u64::MAX,
        };
        store.entries.retain(|_, entry| {
            let idle = now - entry.last_wanted;
            let is_old_edit = entry.compiled.has_user_code && idle > MOST_IDLE_SCENES;
            idle < too_idle && !is_old_edit
        });
    }

    /// The pipeline if any renderer of this device has it. Asking counts as wanting it.
    pub fn find(&self, pipeline: &Pipeline, dialect: Dialect) -> Option<Arc<CompiledPipeline>> {
        let key = compiled_key(pipeline, dialect);
        let mut store = self.store();
        let compiled = match store.entries.get(&key) {
            Some(entry) => entry.compiled.clone(),
            None => self.shared.pipelines.find(key)?,
        };
        store.hold(&compiled);
        Some(compiled)
    }

    /// The same pipelines as [`Self::get`] gives, but those that are missing are compiled side by
    /// side.
    pub fn get_all<'a>(
        &self,
        pipelines: impl Iterator<Item = &'a Pipeline> + Clone,
        dialect: Dialect,
    ) -> Result<Vec<Arc<CompiledPipeline>>, Error> {
        let find = |pipeline: &Pipeline| self.find(pipeline, dialect);
        if let Some(all) = pipelines.clone().map(find).collect() {
            return Ok(all);
        }
        let distinct: FxHashSet<_> = pipelines.clone().collect();
        distinct
            .into_par_iter()
            .try_for_each(|pipeline| self.get(pipeline, dialect).map(drop))?;
        pipelines.map(|own| self.get(own, dialect)).collect()
    }

    /// The pipeline, which is compiled now if it has to be.
    pub fn get(
        &self,
        pipeline: &Pipeline,
        dialect: Dialect,
    ) -> Result<Arc<CompiledPipeline>, Error> {
        if let Some(known) = self.find(pipeline, dialect) {
            return Ok(known);
        }
        let kinds = [ErrorFilter::Internal, ErrorFilter::Validation];
        let compiled = self
            .late_errors
            .catching(&self.device, &kinds, || {
                compile(&self.device, pipeline, dialect)
            })
            .map_err(|refusal| Error::Gpu(format!("the GPU refused a shader: {refusal}")))?;
        let compiled = Arc::new(compiled?);

        self.shared.pipelines.insert(compiled.key, &compiled);
        let mut store = self.store();
        store.hold(&compiled);
        store.compilations += 1;
        Ok(compiled)
    }
}
