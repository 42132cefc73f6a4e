//! Says when a file in use may have changed. Whether it did is told by comparing content.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::files::{builtin, folder_of};

/// Network drives and shared folders give no events, so files are also compared this often.
const SAFETY_NET: Duration = Duration::from_secs(2);
/// And this often when the system has run out of watches.
const POLLING: Duration = Duration::from_millis(100);

/// Watches folders rather than files, since editors save by replacing a file, and a missing one may appear.
pub(super) struct Watcher {
    system: Option<RecommendedWatcher>,
    folders: BTreeSet<PathBuf>,
    /// Paths that were removed or renamed. A watch on one of them is gone, even if the folder is back.
    gone: Arc<Mutex<Vec<PathBuf>>>,
    /// Whether the system watches every folder that it was asked to.
    pub is_complete: bool,
}

impl Watcher {
    pub fn new(on_event: impl Fn() + Send + 'static) -> Self {
        let gone = Arc::<Mutex<Vec<_>>>::default();
        let seen_gone = gone.clone();
        let handler = move |event: notify::Result<Event>| {
            if let Ok(Event {
                kind: EventKind::Remove(_) | EventKind::Modify(notify::event::ModifyKind::Name(_)),
                paths,
                ..
            }) = event
            {
                seen_gone.lock().unwrap_or_else(PoisonError::into_inner).extend(paths);
            }
            on_event();
        };
        // Without access events, or our own reads would wake us.
        let system = RecommendedWatcher::new(handler, Config::default().with_event_kinds(EventKindMask::CORE)).ok();
        Self { system, folders: BTreeSet::new(), gone, is_complete: false }
    }

    /// Watches just what is needed to hear of changes to `paths`.
    pub fn watch<'a>(&mut self, paths: impl Iterator<Item = &'a Path>) {
        let wanted: BTreeSet<_> = paths.filter(|path| !builtin::is_embedded(path)).flat_map(folders_for).collect();
        let gone = std::mem::take(&mut *self.gone.lock().unwrap_or_else(PoisonError::into_inner));
        let Some(system) = &mut self.system else { return };
        self.folders.retain(|folder| {
            let stays = wanted.contains(folder) && !gone.iter().any(|path| folder.starts_with(path));
            if !stays {
                // This fails if the watch went with its folder, which is as good.
                _ = system.unwatch(folder);
            }
            stays
        });
        for folder in &wanted {
            if !self.folders.contains(folder) && system.watch(folder, RecursiveMode::NonRecursive).is_ok() {
                self.folders.insert(folder.clone());
            }
        }
        self.is_complete = self.folders == wanted;
    }

    /// How long to wait for an event before looking anyway.
    pub fn patience(&self) -> Duration {
        if self.is_complete { SAFETY_NET } else { POLLING }
    }
}

/// The nearest folder that exists at or above `path`, and the one that a symlink leads to.
fn folders_for(path: &Path) -> impl Iterator<Item = PathBuf> {
    let nearest = path.ancestors().find(|ancestor| ancestor.is_dir()).and_then(|folder| fs::canonicalize(folder).ok());
    let linked = path.is_symlink().then(|| fs::canonicalize(path).ok()).flatten();
    nearest.into_iter().chain(linked.map(|target| folder_of(&target).to_owned()))
}
