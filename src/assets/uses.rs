//! What a part of a scene has asked of the assets, in a form that can be asked for again.

use std::{
    any::{Any, TypeId},
    path::PathBuf,
    sync::Arc,
};

use super::weights::Weight;
use crate::{diagnostic::Span, value::hash};

pub(super) type AssetKey = (TypeId, u64);
pub(super) type Decoded = Arc<dyn Any + Send + Sync>;

#[derive(Default)]
pub struct AssetUses {
    /// Each with the key of its contents, or `None` if it was missing.
    pub(super) files: Vec<(PathBuf, Option<u64>)>,
    pub(super) decoded: Vec<(AssetKey, Decoded)>,
    pub(super) weighed: Vec<(AssetKey, Weight, Span)>,
    /// Whether something had to wait for the load's next run.
    pub(super) has_put_off: bool,
    /// The same for all that have asked for the same. `None` if they have asked for nothing.
    pub(super) key: Option<u64>,
}

impl AssetUses {
    pub fn are_complete(&self) -> bool {
        !self.has_put_off
    }

    pub(super) fn with_key(self) -> Self {
        let decoded: Vec<_> = self.decoded.iter().map(|(key, _)| key).collect();
        let is_empty = self.files.is_empty() && decoded.is_empty();
        let key = (!is_empty).then(|| hash::key((&self.files, decoded)));
        Self { key, ..self }
    }
}
