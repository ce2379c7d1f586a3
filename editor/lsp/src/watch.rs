//! Hears of changes on disk. Not every editor tells of them, and none of those to a dependency.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use notify::event::ModifyKind;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::discovery::{has_ending, real};
use crate::server::Event;

/// Programs save in several steps, so changes are gathered for this long.
const GATHERING: Duration = Duration::from_millis(40);

pub(crate) struct Watch {
    changes: Sender<PathBuf>,
    watched: BTreeSet<PathBuf>,
    notifier: Option<RecommendedWatcher>,
}

impl Watch {
    pub(crate) fn new(events: Sender<Event>) -> Self {
        let (changes, inbox) = mpsc::channel();
        thread::spawn(move || {
            while let Ok(first) = inbox.recv() {
                thread::sleep(GATHERING);
                let paths = BTreeSet::from_iter(inbox.try_iter().chain([first]));
                let _ = events.send(Event::Disk(paths.into_iter().collect()));
            }
        });
        Self { changes, watched: BTreeSet::new(), notifier: None }
    }

    /// Has the next [`follow`](Self::follow) start afresh if one of `paths` is a pack: a watch stays
    /// with a folder that is replaced, and not with its name.
    pub(crate) fn renew(&mut self, paths: &[PathBuf]) {
        self.watched.retain(|pack| !paths.contains(pack) && !paths.contains(&real(pack)));
    }

    /// Watches these packs and no others. Gives those that are new to it, whose changes so far it
    /// may have missed, and any failure to watch them.
    pub(crate) fn follow(
        &mut self,
        packs: BTreeSet<PathBuf>,
    ) -> (Vec<PathBuf>, notify::Result<()>) {
        if packs == self.watched {
            return (Vec::new(), Ok(()));
        }
        let new = packs.difference(&self.watched).cloned().collect();
        self.watched = packs;
        (new, self.restart())
    }

    fn restart(&mut self) -> notify::Result<()> {
        let changes = self.changes.clone();
        let mut notifier = notify::recommended_watcher(move |event: notify::Result<_>| {
            let Ok(notify::Event { kind, paths, .. }) = event else { return };
            for path in paths.into_iter().filter(|path| matters(kind, path)) {
                let _ = changes.send(path);
            }
        })?;
        let packs: Vec<_> = self.watched.iter().map(|pack| real(pack)).collect();
        // A pack that is replaced, or put beside another, shows only in the folder above.
        for above in packs.iter().filter_map(|pack| pack.parent()) {
            let _ = notifier.watch(above, RecursiveMode::NonRecursive);
        }
        let folders = packs.iter().filter(|pack| pack.is_dir());
        let outcomes: Vec<_> =
            folders.map(|folder| notifier.watch(folder, RecursiveMode::Recursive)).collect();
        self.notifier = Some(notifier);
        outcomes.into_iter().collect()
    }
}

/// Of an asset, a check needs only to know that it is there.
fn matters(kind: EventKind, path: &Path) -> bool {
    match kind {
        EventKind::Access(_) => false,
        EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)) => {
            true
        }
        _ => ["nyan", "toml", "zip"].iter().any(|ending| has_ending(path, ending)),
    }
}
