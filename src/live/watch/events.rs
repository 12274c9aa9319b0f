//! The system's reports of changes. Folders are watched, not files, since editors save by replacing
//! the file.

use std::{
    collections::HashSet,
    fs,
    path::{self, Path, PathBuf},
    sync::{Arc, mpsc},
};

use notify::{EventKindMask, RecursiveMode, Watcher as _};
use parking_lot::Mutex;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// Each file, by every name that an event may give it, and the folders above it.
#[derive(Default)]
struct Names(HashSet<String>);

impl Names {
    /// Some disks ignore case, and report a file as it is spelt there. On others, a false alarm
    /// costs only a look.
    fn folded(path: &Path) -> String {
        path.to_string_lossy().to_lowercase()
    }

    fn of(files: &[PathBuf]) -> Self {
        Self(
            files
                .iter()
                .flat_map(|file| file.ancestors())
                .map(Self::folded)
                .collect(),
        )
    }

    fn contains(&self, path: &Path) -> bool {
        self.0.contains(&Self::folded(path))
    }
}

pub struct SystemEvents {
    backend: notify::RecommendedWatcher,
    folders: HashSet<PathBuf>,
    names: Arc<Mutex<Names>>,
    /// Whether the watches must be set again: a folder that was deleted and made anew has lost its
    /// own.
    pub may_have_lost_folders: bool,
}

impl SystemEvents {
    /// `None` if the system has no watcher to spare.
    pub fn start(nudge: mpsc::Sender<()>) -> Option<Self> {
        let names = Arc::new(Mutex::new(Names::default()));
        let wanted = names.clone();
        let handler = move |event: notify::Result<notify::Event>| {
            let wanted = wanted.lock();
            let matters = |event: notify::Event| {
                event.need_rescan() || event.paths.iter().any(|path| wanted.contains(path))
            };
            if event.map_or(true, matters) {
                let _ = nudge.send(());
            }
        };
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let backend = notify::RecommendedWatcher::new(handler, config).ok()?;
        Some(Self {
            backend,
            folders: HashSet::new(),
            names,
            may_have_lost_folders: false,
        })
    }

    /// Has changes to these files reported, as far as the system will. Their stamps show the
    /// others.
    pub fn follow(&mut self, files: &[PathBuf]) {
        let files: Vec<_> = files.iter().flat_map(|file| names_of(file)).collect();
        *self.names.lock() = Names::of(&files);
        // Where a folder is missing, the nearest one above it shows when it comes.
        let nearest_folders = files
            .iter()
            .filter_map(|file| file.ancestors().skip(1).find(|folder| folder.is_dir()));
        let needed: HashSet<_> = nearest_folders.map(Path::to_owned).collect();
        for folder in self.folders.difference(&needed) {
            let _ = self.backend.unwatch(folder);
        }
        for folder in needed
            .iter()
            .filter(|folder| self.may_have_lost_folders || !self.folders.contains(*folder))
        {
            let _ = self.backend.watch(folder, RecursiveMode::NonRecursive);
        }
        self.folders = needed;
        self.may_have_lost_folders = false;
    }
}

/// The file's name within its real folder, then each link that it leads through.
fn names_of(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let first = path::absolute(path).ok().map(in_real_folder);
    let target = |link: &PathBuf| {
        Some(in_real_folder(
            link.parent()?.join(fs::read_link(link).ok()?),
        ))
    };
    std::iter::successors(first, target).take(MOST_LINKS)
}

fn in_real_folder(path: PathBuf) -> PathBuf {
    let real = || {
        Some(
            fs::canonicalize(path.parent()?)
                .ok()?
                .join(path.file_name()?),
        )
    };
    real().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_event_counts_in_whatever_case_the_disk_spells_it() {
        let names = Names::of(&["/game/art/spark.png".into()]);
        assert!(names.contains("/game/Art/Spark.PNG".as_ref()));
        assert!(names.contains("/game/ART".as_ref()));
        assert!(!names.contains("/game/art/sparks.png".as_ref()));
    }
}
