//! Finds the dat and the media in whatever a person points at.

use std::io::Read;
use std::path::{Path, PathBuf};

use bartizan_platform::fs::{self, File};

use crate::ConvertError;
use crate::dat::{Dat, MAX_INFLATED};
use crate::media::{Media, Store};

/// Where each edition keeps its rules, newest first.
const DATS: [&str; 6] = [
    "resources/_common/dat/empires2_x2_p1.dat",
    "resources/_common/dat/empires2_x1_p1.dat",
    "data/empires2_x1_p1.dat",
    "data/empires2_x1.dat",
    "data/empires2.dat",
    "game/data/empires2.dat",
];

/// A dat, alone or in its game's folder.
pub(crate) struct Install {
    pub(crate) dat: Dat,
    pub(crate) media: Option<Media>,
    /// Tells one source from another.
    pub(crate) digest: String,
}

/// `path` under `folder`, in whatever letter case it has there.
pub(crate) fn find(folder: &Path, path: &str) -> Option<PathBuf> {
    path.split('/').try_fold(folder.to_owned(), |folder, name| {
        let exact = Some(folder.join(name)).filter(|exact| fs::exists(exact));
        exact.or_else(|| {
            let entries = fs::read_dir(&folder).ok()?.flatten();
            entries
                .filter(|entry| entry.file_name().eq_ignore_ascii_case(name))
                .map(|entry| entry.path())
                .min()
        })
    })
}

pub(crate) fn dat_in(folder: &Path) -> Option<PathBuf> {
    DATS.iter().find_map(|path| find(folder, path))
}

impl Install {
    /// Reads `source`; its media too if `with_media`, with any that it lacks taken from `base`.
    pub(crate) fn open(
        source: &Path,
        with_media: bool,
        base: Option<&Self>,
    ) -> Result<Self, ConvertError> {
        let (path, root) = match fs::is_dir(source) {
            true => (
                dat_in(source).ok_or_else(|| ConvertError::NoDat(source.to_owned()))?,
                Some(source.to_owned()),
            ),
            false => (source.to_owned(), root_of(source)),
        };
        let mut bytes = Vec::new();
        if let Err(cause) =
            File::open(&path).and_then(|file| file.take(MAX_INFLATED).read_to_end(&mut bytes))
        {
            return Err(ConvertError::Read { path, cause });
        }
        let mut dat = Dat::parse(&bytes).map_err(|cause| ConvertError::Dat { path, cause })?;
        let store = root.filter(|_| with_media).map(|root| Store::open(&root, dat.layout));
        let base = base.and_then(|base| base.media.as_ref());
        let media = Media::survey(store.unwrap_or_default(), &dat, base);
        if media.is_none() {
            dat.forget_art();
        }
        let digest = xxhash_rust::xxh3::xxh3_64(&bytes) ^ media.as_ref().map_or(0, Media::digest);
        Ok(Self { dat, media, digest: format!("{digest:016x}") })
    }
}

/// The game's folder, if `dat` lies where a game keeps its dats.
fn root_of(dat: &Path) -> Option<PathBuf> {
    let dat = fs::canonicalize(dat).ok()?;
    let folder = dat.parent()?;
    ["resources/_common/dat", "game/data", "data"].into_iter().find_map(|usual| {
        let root = folder.ancestors().nth(usual.split('/').count())?;
        (fs::canonicalize(find(root, usual)?).ok()? == folder).then(|| root.to_owned())
    })
}
