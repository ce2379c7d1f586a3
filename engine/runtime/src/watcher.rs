//! Checks the rules again, on the side, whenever their files change.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use bartizan_rules::{Checked, Library, Pack, is_litter};
use notify::{EventKind, RecursiveMode, Watcher as _};

/// Editors save in several steps, so the files are read once they have been still this long.
const SETTLING: Duration = Duration::from_millis(40);

/// The system cannot watch files.
#[derive(Debug, thiserror::Error)]
#[error("cannot watch the rule files for changes: {0}")]
pub struct WatchError(#[from] notify::Error);

enum Signal {
    Changed(Vec<PathBuf>),
    Stop,
}

/// Watches a stack of packs until it is dropped.
pub struct Watcher {
    outcomes: Receiver<Checked>,
    signals: Sender<Signal>,
}

/// The background half of a [`Watcher`].
struct Watch {
    notifier: notify::RecommendedWatcher,
    roots: Vec<PathBuf>,
}

impl Watcher {
    /// Watches `packs`, which `library` stacked from `wanted`.
    pub fn new(library: Library, wanted: Vec<PathBuf>, packs: &[Pack]) -> Result<Self, WatchError> {
        let ((signals, inbox), (outbox, outcomes)) = (mpsc::channel(), mpsc::channel());
        let sender = signals.clone();
        let notifier = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Reading the files raises events too, and would never let them settle.
            if let Some(event) =
                event.ok().filter(|event| !matches!(event.kind, EventKind::Access(_)))
            {
                let _ = sender.send(Signal::Changed(event.paths));
            }
        })?;
        let mut watch = Watch { notifier, roots: Vec::new() };
        watch.add(packs)?;
        thread::spawn(move || {
            while watch.await_change(&inbox).is_some() {
                watch.renew();
                let checked = library.stack(&wanted).map_or_else(Checked::failed, |packs| {
                    // A new dependency that cannot be watched still loads.
                    let _ = watch.add(&packs);
                    bartizan_rules::check(packs)
                });
                let _ = outbox.send(checked);
            }
        });
        Ok(Self { outcomes, signals })
    }

    /// The outcome of the latest change, if there has been one since the last call.
    pub fn poll(&self) -> Option<Checked> {
        self.outcomes.try_iter().last()
    }

    /// Waits for the next change and gives its outcome.
    pub fn wait(&self) -> Option<Checked> {
        let first = self.outcomes.recv().ok()?;
        self.poll().or(Some(first))
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.signals.send(Signal::Stop);
    }
}

impl Watch {
    fn add(&mut self, packs: &[Pack]) -> notify::Result<()> {
        for root in packs.iter().filter_map(|pack| pack.path()?.canonicalize().ok()) {
            if !self.roots.contains(&root) {
                // Zips and whole folders get replaced, which shows only in the folder above.
                let above = root.parent().unwrap_or(&root);
                let is_covered = self.roots.iter().any(|other| above.starts_with(other));
                let outer = if is_covered {
                    Ok(())
                } else {
                    self.notifier.watch(above, RecursiveMode::NonRecursive)
                };
                match root.is_file() {
                    true => outer?,
                    false => self.notifier.watch(&root, RecursiveMode::Recursive)?,
                }
                self.roots.push(root);
            }
        }
        Ok(())
    }

    /// A watch stays with a folder that is moved or deleted, and not with its name.
    fn renew(&mut self) {
        for root in self.roots.iter().filter(|root| root.is_dir()) {
            let _ = self.notifier.watch(root, RecursiveMode::Recursive);
        }
    }

    /// Returns when files that matter have changed and settled; `None` on being stopped.
    fn await_change(&self, inbox: &Receiver<Signal>) -> Option<()> {
        let mut changed = false;
        loop {
            let signal =
                if changed { inbox.recv_timeout(SETTLING).ok() } else { inbox.recv().ok() };
            match signal {
                Some(Signal::Changed(paths)) => {
                    changed |= paths.iter().any(|path| self.matters(path))
                }
                Some(Signal::Stop) => return None,
                None => return changed.then_some(()),
            }
        }
    }

    /// Whether `path` is a pack, one of its text files, or what may be a folder of them.
    fn matters(&self, path: &Path) -> bool {
        self.roots.iter().filter_map(|root| path.strip_prefix(root).ok()).any(|inside| {
            let text = |extension: &std::ffi::OsStr| {
                ["nyan", "toml"].iter().any(|known| extension.eq_ignore_ascii_case(known))
            };
            !inside.iter().any(|name| is_litter(&name.to_string_lossy()))
                && inside.extension().map_or(!path.is_file() || inside == Path::new(""), text)
        })
    }
}
