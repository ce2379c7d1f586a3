//! Tells when the files of some packs change, and when they keep still.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use bartizan_rules::{MANIFEST, Objects, is_litter};
use notify::{EventKind, RecursiveMode, Watcher as _};

/// How often it looks for a pack that has gone, perhaps with the folder that was being watched.
const SEARCH: Duration = Duration::from_millis(200);

enum Signal {
    Changed(notify::Event, Instant),
    Stop,
}

/// Stops a [`Lookout`] when it is dropped.
pub(super) struct Stopper(Sender<Signal>);

impl Drop for Stopper {
    fn drop(&mut self) {
        let _ = self.0.send(Signal::Stop);
    }
}

pub(super) struct Lookout {
    notifier: notify::RecommendedWatcher,
    signals: Receiver<Signal>,
    /// The packs' folders and zips.
    roots: Vec<PathBuf>,
    /// Those that were not there when their watches were last renewed.
    lost: Vec<PathBuf>,
    /// The pictures and sounds that the rules name. Any other such file may well be a command's
    /// own output.
    assets: BTreeSet<PathBuf>,
    last_change: Instant,
    stopped: bool,
}

impl Lookout {
    pub(super) fn new() -> notify::Result<(Self, Stopper)> {
        let (sender, signals) = mpsc::channel();
        let stopper = Stopper(sender.clone());
        let notifier = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Reading the files raises events too, and would never let them settle.
            if let Some(event) = event.ok().filter(|it| !matches!(it.kind, EventKind::Access(_))) {
                let _ = sender.send(Signal::Changed(event, Instant::now()));
            }
        })?;
        let ((roots, lost, assets), last_change) = (Default::default(), Instant::now());
        Ok((Self { notifier, signals, roots, lost, assets, last_change, stopped: false }, stopper))
    }

    /// Watches a pack's folder, manifest or zip.
    pub(super) fn add(&mut self, path: &Path) -> notify::Result<()> {
        let Ok(mut root) = path.canonicalize() else { return Ok(()) };
        if root.ends_with(MANIFEST) {
            root.pop();
        }
        let is_pack = root.is_file() || root.join(MANIFEST).exists();
        if is_pack && !self.roots.contains(&root) {
            self.watch(&root)?;
            self.roots.push(root);
        }
        Ok(())
    }

    fn watch(&mut self, root: &Path) -> notify::Result<()> {
        // Zips and whole folders get replaced, which shows only in the folder above.
        let above = root.parent().unwrap_or(root);
        let outer = match self.roots.iter().any(|other| above.starts_with(other)) {
            true => Ok(()),
            false => self.notifier.watch(above, RecursiveMode::NonRecursive),
        };
        if root.is_file() { outer } else { self.notifier.watch(root, RecursiveMode::Recursive) }
    }

    /// A watch stays with a folder that is moved or deleted, and not with its name.
    fn renew(&mut self) {
        let mut lost = self.roots.clone();
        lost.retain(|root| self.watch(root).is_err() || !root.exists());
        self.lost = lost;
    }

    /// Watches the files that these rules name, in place of those that earlier ones did.
    pub(super) fn heed(&mut self, objects: &Objects) {
        let folders = objects.packs().iter();
        let folders: Vec<_> =
            folders.filter_map(|it| Some((it.name(), it.path()?.canonicalize().ok()?))).collect();
        let folder = |name| folders.iter().find(|it| it.0 == name).map(|it| &it.1);
        let named = objects.named_files();
        self.assets =
            named.filter_map(|(pack, path)| Some(folder(pack.name())?.join(path))).collect();
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.stopped
    }

    /// Waits for a change. Returns `false` on being stopped.
    pub(super) fn await_change(&mut self) -> bool {
        while !self.stopped {
            let patience = if self.lost.is_empty() { Duration::MAX } else { SEARCH };
            if self.sees_change_within(patience) {
                return true;
            }
            // One that came back unseen, at any time since it was lost, shows here.
            let lost = self.lost.len();
            self.renew();
            if self.lost.len() != lost {
                self.last_change = Instant::now();
                return true;
            }
        }
        false
    }

    /// Waits until `calm` has passed since the last change. Returns `false` at another.
    pub(super) fn keeps_still(&mut self, calm: Duration) -> bool {
        self.keeps_still_from_now(calm.saturating_sub(self.last_change.elapsed()))
    }

    pub(super) fn keeps_still_from_now(&mut self, calm: Duration) -> bool {
        !self.sees_change_within(calm) && !self.stopped
    }

    fn sees_change_within(&mut self, patience: Duration) -> bool {
        let began = Instant::now();
        while !self.stopped {
            match self.signals.recv_timeout(patience.saturating_sub(began.elapsed())) {
                Ok(Signal::Changed(event, when)) => {
                    let holds_a_root = |path| self.roots.iter().any(|root| root.starts_with(path));
                    if event.need_rescan() || event.paths.iter().any(holds_a_root) {
                        self.renew();
                    } else if !event.paths.iter().any(|path| self.matters(path)) {
                        continue;
                    }
                    self.last_change = when;
                    return true;
                }
                Ok(Signal::Stop) | Err(RecvTimeoutError::Disconnected) => self.stopped = true,
                Err(RecvTimeoutError::Timeout) => break,
            }
        }
        false
    }

    /// Whether `path` is a text file of a pack, an asset in use, or what may be a folder of those.
    fn matters(&self, path: &Path) -> bool {
        let is_text = |it: &std::ffi::OsStr| {
            ["nyan", "toml"].iter().any(|known| it.eq_ignore_ascii_case(known))
        };
        let is_wanted = |inside: &Path| {
            !inside.iter().any(|name| is_litter(&name.to_string_lossy()))
                && inside.extension().map_or_else(|| !path.is_file(), is_text)
        };
        self.assets.contains(path)
            || self.roots.iter().filter_map(|root| path.strip_prefix(root).ok()).any(is_wanted)
    }
}
