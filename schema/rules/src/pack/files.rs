//! Lists the files of a pack, from a folder or a zip, and never anything outside it.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bartizan_nyan::{Diagnostic, Place};
use bartizan_platform::fs::{self, File};

use super::MANIFEST;

/// The largest rule, test or manifest file.
const MAX_TEXT_BYTES: u64 = 64 << 20;
/// The most text that one pack may hold.
const MAX_PACK_TEXT_BYTES: u64 = 256 << 20;
/// The most that a zip may unpack to.
const MAX_UNPACKED_BYTES: u64 = 4 << 30;
/// The most files and folders in one pack.
const MAX_FILES: usize = 200_000;
/// How deep folders may nest.
const MAX_FOLDER_DEPTH: usize = 32;

/// Tells one saved version of a file from the next: its time, and its length or checksum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stamp(Option<SystemTime>, u64);

/// What is known of a file.
pub(super) enum Contents {
    Read(Vec<u8>),
    /// An asset is only listed.
    Listed(Stamp),
}

/// A pack's files by their path inside it, with `/` between components.
#[derive(Default)]
pub(super) struct Listing {
    pub(super) files: BTreeMap<String, Contents>,
    pub(super) problems: Vec<Diagnostic>,
    text_bytes: u64,
}

/// What a file in a pack is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Manifest,
    Rules,
    Test,
    Asset,
}

pub(super) fn role(path: &str) -> Role {
    let lower = path.to_ascii_lowercase();
    if path == MANIFEST {
        Role::Manifest
    } else if lower.ends_with(".nyan") {
        Role::Rules
    } else if lower.starts_with("tests/") && lower.ends_with(".toml") {
        Role::Test
    } else {
        Role::Asset
    }
}

/// Whether a file or folder is one that editors, archivers and version control leave about.
pub fn is_litter(name: &str) -> bool {
    name.starts_with(['.', '#', '~']) || name.ends_with('~') || name == "__MACOSX"
}

fn problem(code: &'static str, shown: &str, message: impl Display) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(code, Place::whole_file(shown), message.to_string()))
}

fn unreadable(shown: &str, cause: impl Display) -> Box<Diagnostic> {
    problem("unreadable", shown, format_args!("cannot read this: {cause}"))
}

fn too_large(shown: &str, what: &str, limit: u64) -> Box<Diagnostic> {
    problem("limit", shown, format_args!("{what} is larger than the limit of {} MiB", limit >> 20))
}

fn take_limited(source: impl Read, shown: &str) -> Result<Vec<u8>, Box<Diagnostic>> {
    let mut bytes = Vec::new();
    source
        .take(MAX_TEXT_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| unreadable(shown, cause))?;
    if bytes.len() as u64 > MAX_TEXT_BYTES {
        return Err(too_large(shown, "this file", MAX_TEXT_BYTES));
    }
    Ok(bytes)
}

pub(super) fn read_limited(path: &Path, shown: &str) -> Result<Vec<u8>, Box<Diagnostic>> {
    take_limited(File::open(path).map_err(|cause| unreadable(shown, cause))?, shown)
}

/// The path that messages show for a file of the pack at `root`.
pub(super) fn shown_in(root: &Path, path: &str) -> String {
    let joined = root.join(path);
    joined.strip_prefix(".").unwrap_or(&joined).display().to_string()
}

impl Listing {
    pub(super) fn of_folder(root: &Path) -> Result<Self, Box<Diagnostic>> {
        let real = fs::canonicalize(root)
            .map_err(|cause| unreadable(&root.display().to_string(), cause))?;
        let mut listing = Self::default();
        let mut seen = 0;
        let mut pending = vec![(String::new(), vec![real.clone()])];
        while let Some((prefix, ancestors)) = pending.pop() {
            let shown = shown_in(root, &prefix);
            let entries =
                fs::read_dir(root.join(&prefix)).map_err(|cause| unreadable(&shown, cause))?;
            for entry in entries {
                let entry = entry.map_err(|cause| unreadable(&shown, cause))?;
                let name = entry.file_name().to_string_lossy().into_owned();
                if is_litter(&name) {
                    continue;
                }
                seen += 1;
                let path = format!("{prefix}{name}");
                let shown = shown_in(root, &path);
                check_extent(seen, ancestors.len(), &shown)?;
                let target = match follow(&entry, &ancestors, &real, &shown) {
                    Ok(target) => target,
                    Err(problem) => {
                        listing.problems.push(*problem);
                        continue;
                    }
                };
                let Ok(facts) = fs::metadata(&target) else { continue };
                // A folder with a manifest of its own is another pack.
                if facts.is_dir()
                    && !fs::exists(target.join(MANIFEST))
                    && !ancestors.contains(&target)
                {
                    pending.push((path + "/", [&ancestors[..], &[target]].concat()));
                } else if facts.is_file() {
                    let stamp = Stamp(facts.modified().ok(), facts.len());
                    listing.add(path, &shown, stamp, || read_limited(&target, &shown))?;
                }
            }
        }
        Ok(listing)
    }

    /// The manifest may lie at the top of the zip, or in its one folder.
    pub(super) fn of_zip(root: &Path) -> Result<Self, Box<Diagnostic>> {
        let shown = root.display().to_string();
        let damaged = |cause| {
            problem("unreadable", &shown, format_args!("cannot read this as a zip: {cause}"))
        };
        let file = File::open(root).map_err(|cause| unreadable(&shown, cause))?;
        let mut zip = zip::ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
        let (mut paths, mut unpacked) = (Vec::new(), 0u64);
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).map_err(damaged)?;
            let path = entry.name().map_err(damaged)?.replace('\\', "/");
            let path = path.trim_start_matches("./");
            check_extent(index, path.matches('/').count(), &shown)?;
            if leaves_pack(path) || entry.is_symlink() {
                let message =
                    format_args!("the entry `{path}` is a link, or leads outside the pack");
                return Err(problem("outside-pack", &shown, message));
            }
            unpacked = unpacked.saturating_add(entry.size());
            if unpacked > MAX_UNPACKED_BYTES {
                return Err(too_large(&shown, "unpacked, this zip", MAX_UNPACKED_BYTES));
            }
            if !path.ends_with('/') && !path.split('/').any(is_litter) {
                paths.push((index, path.to_owned(), Stamp(None, entry.crc32().into())));
            }
        }
        let packs = pack_folders(paths.iter().map(|(_, path, _)| path.as_str()));
        let packs = Vec::from_iter(packs.into_iter().map(str::to_owned));
        let (top, inner) =
            packs.split_first().map_or(("", &[][..]), |(top, inner)| (top.as_str(), inner));
        let mut listing = Self::default();
        for (index, path, stamp) in paths {
            let own = inner.iter().all(|other| other == top || !path.starts_with(other));
            let Some(inside) = path.strip_prefix(top).filter(|_| own) else { continue };
            let shown = shown_in(root, inside);
            listing.add(inside.to_owned(), &shown, stamp, || {
                take_limited(
                    zip.by_index(index).map_err(|cause| unreadable(&shown, cause))?,
                    &shown,
                )
            })?;
        }
        Ok(listing)
    }

    fn add(
        &mut self,
        path: String,
        shown: &str,
        stamp: Stamp,
        read: impl FnOnce() -> Result<Vec<u8>, Box<Diagnostic>>,
    ) -> Result<(), Box<Diagnostic>> {
        let contents = (role(&path) != Role::Asset).then(read).transpose()?;
        self.text_bytes += contents.as_ref().map_or(0, Vec::len) as u64;
        if self.text_bytes > MAX_PACK_TEXT_BYTES {
            return Err(too_large(shown, "with this file, the pack's text", MAX_PACK_TEXT_BYTES));
        }
        self.files.insert(path, contents.map_or(Contents::Listed(stamp), Contents::Read));
        Ok(())
    }
}

/// The folders among a zip's `paths` that hold a manifest, the outermost first.
pub(super) fn pack_folders<'a>(paths: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let paths = paths.filter(|path| !path.split('/').any(is_litter));
    let folders = paths.filter_map(|path| path.strip_suffix(MANIFEST));
    let mut folders = Vec::from_iter(folders.filter(|it| it.is_empty() || it.ends_with('/')));
    folders.sort_by_key(|folder| folder.len());
    folders
}

/// Whether a relative path, as a zip or a rule spells it, could name something outside.
fn leaves_pack(path: &str) -> bool {
    path.starts_with('/')
        || path.contains(':')
        || path.split('/').any(|component| component == "..")
}

fn check_extent(files: usize, depth: usize, shown: &str) -> Result<(), Box<Diagnostic>> {
    if files > MAX_FILES {
        Err(problem("limit", shown, format_args!("a pack may hold {MAX_FILES} files at most")))
    } else if depth > MAX_FOLDER_DEPTH {
        Err(problem(
            "limit",
            shown,
            format_args!("folders may nest {MAX_FOLDER_DEPTH} deep at most"),
        ))
    } else {
        Ok(())
    }
}

/// Where a folder entry really is, which must be inside the pack at `root`.
fn follow(
    entry: &fs::DirEntry,
    ancestors: &[PathBuf],
    root: &Path,
    shown: &str,
) -> Result<PathBuf, Box<Diagnostic>> {
    if entry.file_type().is_ok_and(|kind| !kind.is_symlink()) {
        return Ok(ancestors.last().map_or(root, PathBuf::as_path).join(entry.file_name()));
    }
    let target = fs::canonicalize(entry.path()).map_err(|cause| unreadable(shown, cause))?;
    if !target.starts_with(root) {
        return Err(problem("outside-pack", shown, "this link leads outside the pack"));
    }
    Ok(target)
}
