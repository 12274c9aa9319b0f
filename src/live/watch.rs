//! Hot reload. Folders are watched, not files, since editors save by replacing the file.

use std::{
    collections::HashSet,
    fs,
    path::{self, Path, PathBuf},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicU8, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    time::{Duration, Instant},
};

use notify::{EventKindMask, RecursiveMode, Watcher as _};

use super::Player;
use crate::Error;

/// Quiet after which a save is taken to be over, and the longest wait for it.
const QUIET: Duration = Duration::from_millis(6);
const LONGEST_WAIT: Duration = Duration::from_millis(200);
/// A file that does not load may be only half saved, so that is reported only after this much more.
const GRACE: Duration = Duration::from_millis(250);
const POLL_INTERVAL: Duration = Duration::from_millis(150);

const CHANGED: u8 = 1;
const SETTLED: u8 = 2;

/// How changes on disk are noticed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Watch {
    /// The system reports them.
    Events,
    /// The files are read several times a second, for network drives and containers that report nothing.
    Polling,
}

pub struct Watcher {
    backend: Option<notify::RecommendedWatcher>,
    folders: HashSet<PathBuf>,
    /// Each file, by every name that an event may give it, and the folders above it.
    wanted: Arc<Mutex<HashSet<PathBuf>>>,
    nudge: mpsc::Sender<()>,
    news: Arc<AtomicU8>,
    is_error_reported: bool,
}

/// Turns bursts of events into `CHANGED`, and the quiet after them into `SETTLED`. Ends with its watcher.
fn debounce(events: &mpsc::Receiver<()>, how: Watch, announce: impl Fn(u8)) {
    let mut is_settled = true;
    loop {
        let idle = if how == Watch::Polling { POLL_INTERVAL } else { Duration::from_secs(3600) };
        match events.recv_timeout(if is_settled { idle } else { GRACE }) {
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => {
                is_settled = true;
                announce(CHANGED | SETTLED);
            }
            Ok(()) => {
                let first = Instant::now();
                while first.elapsed() < LONGEST_WAIT && events.recv_timeout(QUIET).is_ok() {}
                is_settled = false;
                announce(CHANGED);
            }
        }
    }
}

/// The file's name within its real folder, then each link that it leads through.
fn names_of(path: &Path) -> impl Iterator<Item = PathBuf> {
    let in_real_folder =
        |path: PathBuf| path.parent().and_then(|folder| Some(fs::canonicalize(folder).ok()?.join(path.file_name()?))).unwrap_or(path);
    let first = path::absolute(path).ok().map(in_real_folder);
    std::iter::successors(first, move |link| Some(in_real_folder(link.parent()?.join(fs::read_link(link).ok()?)))).take(40)
}

impl Player {
    /// Watches the scene's file and all that it uses. `wake` is called, on another thread, whenever
    /// [`Self::poll`] has something to do; a game that polls every frame can pass `|| {}`.
    pub fn watch(&mut self, how: Watch, wake: impl Fn() + Send + 'static) -> Result<(), Error> {
        let ((nudge, events), news) = (mpsc::channel(), Arc::new(AtomicU8::new(0)));
        let wanted = Arc::new(Mutex::new(HashSet::<PathBuf>::new()));
        let (sender, filter, told) = (nudge.clone(), wanted.clone(), news.clone());
        let handler = move |event: notify::Result<notify::Event>| {
            let wanted = filter.lock().unwrap_or_else(PoisonError::into_inner);
            if event.map_or(true, |event| event.need_rescan() || event.paths.iter().any(|path| wanted.contains(path))) {
                let _ = sender.send(());
            }
        };
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let backend = (how == Watch::Events).then(|| notify::RecommendedWatcher::new(handler, config)).transpose();
        let backend = backend.map_err(|error| Error::File {
            action: "watch",
            path: self.loader.path.clone(),
            cause: std::io::Error::other(error),
        })?;
        std::thread::spawn(move || {
            debounce(&events, how, |what| {
                told.fetch_or(what, Ordering::Relaxed);
                wake();
            });
        });
        self.watcher = Some(Watcher { backend, folders: HashSet::new(), wanted, nudge, news, is_error_reported: true });
        self.watch_files();
        Ok(())
    }

    /// Reloads if a watched file has changed, and says how that went. After a failure the last good scene goes on running.
    pub fn poll(&mut self) -> Option<Result<(), Error>> {
        let watcher = self.watcher.as_mut()?;
        let news = Some(watcher.news.swap(0, Ordering::Relaxed)).filter(|&news| news != 0)?;
        if self.loader.assets.changed() {
            // A folder that was deleted and made again has lost its watch.
            watcher.folders.clear();
            // After a slow frame, the save and the quiet that followed it arrive together.
            let is_settled = news & SETTLED != 0;
            watcher.is_error_reported = is_settled;
            return Some(self.reload()).filter(|outcome| outcome.is_ok() || is_settled);
        }
        if news & SETTLED != 0 && !std::mem::replace(&mut watcher.is_error_reported, true) {
            return self.error.clone().map(|error| Err(error.into()));
        }
        if news & SETTLED == 0 {
            watcher.folders.clear();
            self.watch_files();
        }
        None
    }

    pub(super) fn watch_files(&mut self) {
        let Some(Watcher { backend: Some(backend), folders, wanted, nudge, .. }) = &mut self.watcher else { return };
        let files: Vec<_> = self.loader.assets.paths().flat_map(names_of).collect();
        let named: HashSet<_> = files.iter().flat_map(|file| file.ancestors()).map(Path::to_owned).collect();
        let mut wanted = wanted.lock().unwrap_or_else(PoisonError::into_inner);
        // A new file may have changed between being read and being watched.
        let has_new_files = !named.is_subset(&wanted);
        *wanted = named;
        drop(wanted);
        // Where a folder is missing, the nearest one above it shows when it comes.
        let needed: HashSet<_> =
            files.iter().filter_map(|file| file.ancestors().skip(1).find(|folder| folder.is_dir())).map(Path::to_owned).collect();
        folders.difference(&needed).for_each(|folder| drop(backend.unwatch(folder)));
        // A folder far above the scene may be closed to this user; it holds nothing that was read.
        needed.difference(folders).for_each(|folder| drop(backend.watch(folder, RecursiveMode::NonRecursive)));
        *folders = needed;
        if has_new_files {
            let _ = nudge.send(());
        }
    }
}
