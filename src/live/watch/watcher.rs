//! A thread that looks out for saves, and tells the player when to look at its files.

use std::{
    io,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicU8, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    time::{Duration, Instant},
};

use parking_lot::Mutex;

use super::{events::SystemEvents, stamps::Stamps};

/// Quiet after which a save is taken to be over, and the longest wait for it.
const QUIET: Duration = Duration::from_millis(6);
const LONGEST_WAIT: Duration = Duration::from_millis(200);
/// A file that does not load may be only half saved, so that is reported only after this much more.
const GRACE: Duration = Duration::from_millis(250);
const STAMP_INTERVAL: Duration = Duration::from_millis(300);
const POLL_INTERVAL: Duration = Duration::from_millis(150);

/// The bits of the news: a file may have changed, and nothing has for a while.
const CHANGED: u8 = 1;
const SETTLED: u8 = 2;

/// How changes on disk are noticed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Watch {
    /// The system reports them. What it does not report is found a moment later, by the files'
    /// sizes and dates.
    Events,
    /// The files are read several times a second, for network drives whose sizes and dates lag.
    Polling,
}

/// What the watching thread and the player share.
#[derive(Default)]
struct Shared {
    files: Mutex<Vec<PathBuf>>,
    news: AtomicU8,
}

pub struct Watcher {
    events: Option<SystemEvents>,
    shared: Arc<Shared>,
    nudge: mpsc::Sender<()>,
    pub is_error_reported: bool,
}

/// A file may have changed.
pub struct News {
    /// Whether none has for a while. After a slow frame, a save and the quiet that followed it
    /// arrive together.
    pub is_settled: bool,
}

impl Watcher {
    pub fn start(how: Watch, wake: impl Fn() + Send + 'static) -> io::Result<Self> {
        let (nudge, nudges) = mpsc::channel();
        let shared = Arc::new(Shared::default());
        let told = shared.clone();
        std::thread::Builder::new().spawn(move || look_out(&nudges, &told, how, wake))?;
        let events = match how {
            Watch::Events => SystemEvents::start(nudge.clone()),
            Watch::Polling => None,
        };
        Ok(Self {
            events,
            shared,
            nudge,
            is_error_reported: true,
        })
    }

    pub fn has_news(&self) -> bool {
        self.shared.news.load(Ordering::Relaxed) != 0
    }

    pub fn take_news(&mut self) -> Option<News> {
        let bits = self.shared.news.swap(0, Ordering::Relaxed);
        if bits == 0 {
            return None;
        }
        if let Some(events) = &mut self.events {
            events.may_have_lost_folders = true;
        }
        Some(News {
            is_settled: bits & SETTLED != 0,
        })
    }

    pub fn follow<'a>(&mut self, files: impl Iterator<Item = &'a Path>) {
        let mut files: Vec<_> = files.map(Path::to_owned).collect();
        files.sort_unstable();
        if let Some(events) = &mut self.events {
            events.follow(&files);
        }
        let mut known = self.shared.files.lock();
        let has_new_files = files.iter().any(|file| known.binary_search(file).is_err());
        *known = files;
        // A new file may have changed between being read and being watched.
        if has_new_files {
            let _ = self.nudge.send(());
        }
    }
}

/// Turns bursts of changes into `CHANGED`, and the quiet after them into `SETTLED`. Ends with its
/// watcher.
fn look_out(nudges: &mpsc::Receiver<()>, shared: &Shared, how: Watch, wake: impl Fn()) {
    let idle = if how == Watch::Polling {
        POLL_INTERVAL
    } else {
        STAMP_INTERVAL
    };
    let mut stamps = Stamps::default();
    let mut is_settled = true;
    loop {
        let is_nudged = match nudges.recv_timeout(if is_settled { idle } else { GRACE }) {
            Ok(()) => true,
            Err(RecvTimeoutError::Timeout) => false,
            Err(RecvTimeoutError::Disconnected) => return,
        };
        let first = Instant::now();
        while is_nudged && first.elapsed() < LONGEST_WAIT && nudges.recv_timeout(QUIET).is_ok() {}

        // The stamps are taken before the player reads, so a save between the two is seen twice and
        // never missed.
        let files = shared.files.lock().clone();
        let has_changed = stamps.update(&files) || is_nudged;
        if has_changed || !is_settled || how == Watch::Polling {
            shared.news.fetch_or(
                if has_changed {
                    CHANGED
                } else {
                    CHANGED | SETTLED
                },
                Ordering::Relaxed,
            );
            wake();
        }
        is_settled = !has_changed;
    }
}
