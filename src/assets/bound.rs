//! A host's textures, which stand in for picture files.

use std::{
    collections::BTreeMap,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use super::{file::File, host_texture::HostTexture};
use crate::value::hash;

/// By the names that scenes have for them.
#[derive(Clone, Default)]
pub struct BoundTextures(BTreeMap<String, Arc<File>>);

impl BoundTextures {
    pub fn get(&self, name: &str) -> Option<&Arc<File>> {
        self.0.get(name)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn set(&mut self, name: &str, texture: Option<HostTexture>) {
        /// Only the host knows a texture's contents, so each binding counts as other contents.
        static BINDINGS: AtomicU64 = AtomicU64::new(0);
        let Some(texture) = texture else {
            self.0.remove(name);
            return;
        };
        let file = File {
            key: hash::key(("bound", BINDINGS.fetch_add(1, Ordering::Relaxed))),
            bound: Some(texture),
            ..File::new(Path::new(name), Vec::new())
        };
        self.0.insert(name.into(), Arc::new(file));
    }

    pub fn key(&self) -> u64 {
        self.0
            .values()
            .fold(0, |all, file| hash::mix(all, file.key))
    }
}
