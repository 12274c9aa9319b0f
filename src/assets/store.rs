//! Remembers every file that a load read or looked for, and what it decoded to.

use std::{
    any::TypeId,
    collections::HashMap,
    convert::Infallible,
    hash::Hash,
    io, mem,
    path::{Path, PathBuf},
    sync::Arc,
};

use rustc_hash::FxHashSet;

use super::{
    AssetSource, File,
    bound::BoundTextures,
    uses::{AssetKey, AssetUses, Decoded},
    weights::{Weight, Weights},
};
use crate::{
    budget::Budget,
    diagnostic::{Diagnostic, Span},
    limits,
    value::hash,
};

type ReadOutcome = Result<Arc<File>, Arc<io::Error>>;
pub type ReadFiles = HashMap<PathBuf, ReadOutcome>;
type CachedAsset = HashMap<AssetKey, Decoded>;

pub struct Assets {
    source: Arc<dyn AssetSource>,
    files: ReadFiles,
    /// What a reload that failed has read. It is watched, while edits go on using the last good
    /// files.
    failed: Option<ReadFiles>,
    /// Files that exist only live, until they are frozen.
    pub lent: HashMap<PathBuf, Arc<File>>,
    pub bound: BoundTextures,
    decoded: CachedAsset,
    /// What the load before used; dropped unless this one asks for it again.
    stale: CachedAsset,
    pub budget: Budget,
    /// Of what the current load has asked for.
    pub weights: Weights,
    /// Since they were last taken.
    uses: AssetUses,
    /// The keys of those that the current load has made again.
    used_again: FxHashSet<u64>,
}

impl Assets {
    pub fn new(source: Arc<dyn AssetSource>) -> Self {
        Self {
            source,
            files: ReadFiles::new(),
            failed: None,
            lent: HashMap::new(),
            bound: BoundTextures::default(),
            decoded: CachedAsset::new(),
            stale: CachedAsset::new(),
            budget: Budget::default(),
            weights: Weights::default(),
            uses: AssetUses::default(),
            used_again: FxHashSet::default(),
        }
    }

    pub fn source(&self) -> &Arc<dyn AssetSource> {
        &self.source
    }

    pub fn begin_load(&mut self) {
        self.weights = Weights::default();
        self.used_again.clear();
        self.take_uses();
    }

    /// All that has been asked for since the last call.
    pub fn take_uses(&mut self) -> AssetUses {
        mem::take(&mut self.uses).with_key()
    }

    /// Asks for the same again, unless one of its files has changed. Returns whether it has asked.
    pub fn use_again(&mut self, uses: &AssetUses) -> bool {
        let Some(key) = uses.key.filter(|key| !self.used_again.contains(key)) else {
            return true;
        };
        let mut files = uses.files.iter();
        if !files.all(|(path, then)| self.read_once(path).ok().map(|file| file.key) == *then) {
            return false;
        }
        for (key, value) in &uses.decoded {
            self.decoded.entry(*key).or_insert_with(|| value.clone());
        }
        for (key, weight, span) in &uses.weighed {
            self.weights.admit(hash::key(key), *weight, true, span);
        }
        self.used_again.insert(key)
    }

    pub fn read(&mut self, path: &Path) -> ReadOutcome {
        let outcome = self.read_once(path);
        let contents = outcome.as_ref().ok().map(|file| file.key);
        self.uses.files.push((path.into(), contents));
        outcome
    }

    fn read_once(&mut self, path: &Path) -> ReadOutcome {
        if let Some(lent) = self.lent.get(path) {
            return Ok(lent.clone());
        }
        if let Some(known) = self.files.get(path) {
            return known.clone();
        }
        let bytes = self
            .make_sure_of_room(path)
            .and_then(|()| self.source.read(path));
        let reading = bytes
            .map(|bytes| Arc::new(File::new(path, bytes)))
            .map_err(Arc::new);
        self.files.insert(path.into(), reading.clone());
        reading
    }

    fn make_sure_of_room(&self, path: &Path) -> io::Result<()> {
        // Small files are weighed together, once the load is over.
        let Some(size) = self
            .source
            .size(path)
            .filter(|size| (limits::TEXT_BYTES as u64..=limits::FILE_BYTES).contains(size))
        else {
            return Ok(());
        };
        let held = self.file_bytes();
        let checked = self.budget.check(held + size, held);
        checked.map_err(|shortfall| {
            io::Error::new(
                io::ErrorKind::OutOfMemory,
                format!("the scene's files would take {shortfall}"),
            )
        })
    }

    fn file_bytes(&self) -> u64 {
        self.files
            .values()
            .flatten()
            .map(|file| file.bytes.len() as u64)
            .sum()
    }

    /// What a file takes if it is a picture.
    pub fn weight_of(&mut self, file: &File) -> Weight {
        let Ok(weight) = self.cached((file.key, &file.path), || {
            Ok::<_, Infallible>(Weight::of_picture(file))
        });
        *weight
    }

    /// Weighs a text that is about to be shaped, as [`Self::admit`] does.
    pub fn admit_text<T: 'static>(
        &mut self,
        key: impl Hash,
        text: &str,
        span: &Span,
    ) -> Option<()> {
        self.admit::<T>(key, Weight::of_text(text), span)
    }

    /// Counts something that is about to be decoded and cached under `key`. `None` means that it
    /// must wait for the load's next run.
    pub fn admit<T: 'static>(&mut self, key: impl Hash, weight: Weight, span: &Span) -> Option<()> {
        let key = (TypeId::of::<T>(), hash::key(key));
        let is_decoded = self.decoded.contains_key(&key) || self.stale.contains_key(&key);
        let is_admitted = self.weights.admit(hash::key(key), weight, is_decoded, span);
        self.uses.weighed.push((key, weight, span.clone()));
        self.uses.has_put_off |= !is_admitted;
        is_admitted.then_some(())
    }

    /// The bytes of the files and of all that the load has asked to decode, or a refusal if that is
    /// over the budget.
    pub fn weigh(&self) -> Result<u64, Diagnostic> {
        let files = self.file_bytes();
        self.weights.check(self.budget, files)?;
        Ok(files + self.weights.total())
    }

    /// The value cached under `key`, made if need be.
    pub fn cached<T: Send + Sync + 'static, E>(
        &mut self,
        key: impl Hash,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        let key = (TypeId::of::<T>(), hash::key(key));
        let known = self
            .decoded
            .get(&key)
            .cloned()
            .or_else(|| self.stale.remove(&key));
        let value = match known.and_then(|known| known.downcast().ok()) {
            Some(known) => known,
            None => Arc::new(make()?),
        };
        self.decoded.insert(key, value.clone());
        self.uses.decoded.push((key, value.clone()));
        Ok(value)
    }

    pub fn has_read(&self, path: &Path) -> bool {
        self.files.contains_key(path) || self.lent.contains_key(path)
    }

    /// Every path that was read or found missing.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.failed
            .as_ref()
            .unwrap_or(&self.files)
            .keys()
            .map(PathBuf::as_path)
    }

    /// Whether any of those files now holds other bytes, has appeared or has gone.
    pub fn changed(&self) -> bool {
        self.failed
            .as_ref()
            .unwrap_or(&self.files)
            .iter()
            .any(|(path, known)| {
                self.source.read(path).ok().as_ref() != known.as_ref().ok().map(|file| &file.bytes)
            })
    }

    /// Makes the next load read every file again, and returns what they held.
    pub fn forget_files(&mut self) -> ReadFiles {
        self.failed = None;
        mem::take(&mut self.files)
    }

    /// Goes back to those files after a load has failed.
    pub fn fall_back_to(&mut self, good: ReadFiles) {
        self.failed = Some(mem::replace(&mut self.files, good));
    }

    /// Frees what was decoded for the load before last and not used since.
    pub fn age(&mut self) {
        self.stale = mem::take(&mut self.decoded);
    }
}
