//! Finds a game's media, whether in archives, in a cabinet or loose.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bartizan_platform::fs::{self, File, Scratch};

use super::cabinet;
use super::formats::drs::{self, Kind};
use super::formats::strings::{self, Strings};
use crate::dat::Layout;
use crate::install::find;

/// The largest member or loose file that is read.
const MAX_MEMBER: u64 = 256 << 20;

// In each list, what comes first wins.
pub(super) const ARCHIVES: [&str; 8] = [
    "gamedata_x1_p1.drs",
    "gamedata_x1.drs",
    "sounds_x1.drs",
    "gamedata.drs",
    "graphics.drs",
    "terrain.drs",
    "sounds.drs",
    "interfac.drs",
];
pub(super) const BLENDS: [&str; 2] = ["blendomatic_x1.dat", "blendomatic.dat"];
const DLLS: [&str; 3] = ["language_x1_p1.dll", "language_x1.dll", "language.dll"];
const MUSIC: [&str; 3] = ["sound/music", "sound/stream", "sound/civ"];
const HD: &str = "resources/_common";
const HD_FOLDERS: [&str; 6] =
    ["gamedata_x2", "gamedata_x1", "graphics", "terrain", "sounds", "interface"];
const HD_LANGUAGES: [&str; 11] = ["en", "de", "fr", "es", "it", "nl", "br", "ru", "jp", "ko", "zh"];

/// What an item is known by, wherever it lies.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Key {
    Numbered(Kind, u32),
    /// By the name that the dat gives a terrain's file, in lower case.
    Texture(String),
    /// By a file name that is safe on any system.
    Music(String),
    /// The same.
    Taunt(String),
    Blends,
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Numbered(kind, id) => write!(f, "{id}.{}", kind.extension()),
            Self::Texture(name) => write!(f, "the texture {name}"),
            Self::Music(name) | Self::Taunt(name) => f.write_str(name),
            Self::Blends => f.write_str(BLENDS[1]),
        }
    }
}

/// A stretch of a file.
#[derive(Clone)]
pub(super) struct Member {
    file: PathBuf,
    /// What messages call it, counted from the game's folder.
    pub(super) shown: String,
    offset: u64,
    pub(super) size: u64,
}

impl Member {
    pub(super) fn read(&self) -> io::Result<Vec<u8>> {
        let mut file = File::open(&self.file)?;
        if self.size > MAX_MEMBER {
            return Err(io::Error::other(format!("it is over {} MiB", MAX_MEMBER >> 20)));
        } else if self.offset + self.size > file.metadata()?.len() {
            return Err(io::Error::other("the file ends before it does"));
        }
        let mut bytes = vec![0; self.size as usize];
        file.seek(SeekFrom::Start(self.offset))?;
        file.read_exact(&mut bytes).map(|()| bytes)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Store {
    pub(super) members: BTreeMap<Key, Member>,
    pub(super) strings: Strings,
    /// What could not be read.
    pub(super) problems: Vec<String>,
    /// Keeps what came out of a cabinet for as long as members point into it.
    unpacked: Vec<Arc<Scratch>>,
}

impl Store {
    /// Lists what the game in `root` has for the rules of one edition.
    pub(crate) fn open(root: &Path, layout: Layout) -> Self {
        let mut store = Self::default();
        // An expansion installs over the game, and its files are not for the game's own rules.
        let fits = |name: &&str| layout != Layout::Kings || !name.contains("_x1");
        let whole = |path: &str| whole(root, &find(root, path)?);
        let cabinet = whole("game/empires2.cab").or_else(|| whole("empires2.cab"));
        let unpacked = cabinet.and_then(|cabinet| store.unpack(&cabinet));
        let in_data = |name: &str| {
            let folders = ["data", "game/data", "resources/_common/dat"].into_iter();
            let loose = folders.filter_map(|folder| whole(&format!("{folder}/{name}"))).next();
            loose.or_else(|| {
                let (folder, cabinet) = unpacked.as_ref()?;
                let member = self::whole(folder, &folder.join(name))?;
                Some(Member { shown: format!("{cabinet}/{name}"), ..member })
            })
        };
        ARCHIVES.into_iter().filter(fits).filter_map(in_data).for_each(|it| store.add_archive(&it));
        BLENDS.into_iter().filter_map(in_data).for_each(|file| store.add(Key::Blends, file));
        store.add_loose(root);

        for name in DLLS.into_iter().filter(fits) {
            let dll = whole(name).or_else(|| whole(&format!("game/{name}")));
            dll.iter().for_each(|dll| store.add_strings(dll, strings::from_dll));
        }
        let text = HD_LANGUAGES.into_iter().find_map(|language| {
            whole(&format!("resources/{language}/strings/key-value/key-value-strings-utf8.txt"))
        });
        text.iter().for_each(|text| store.add_strings(text, |it| Ok(strings::from_key_values(it))));
        store
    }

    /// Whether the folder held nothing but a dat.
    pub(crate) fn is_empty(&self) -> bool {
        self.members.is_empty() && self.strings.is_empty() && self.problems.is_empty()
    }

    /// Takes from `base` whatever this lacks.
    pub(super) fn fill_from(&mut self, base: &Self) {
        base.members.iter().for_each(|(key, member)| self.add(key.clone(), member.clone()));
        self.strings = base.strings.clone().into_iter().chain(self.strings.clone()).collect();
        self.unpacked.extend(base.unpacked.iter().cloned());
    }

    fn add(&mut self, key: Key, member: Member) {
        self.members.entry(key).or_insert(member);
    }

    /// The folder that a cabinet's media are now in, and what messages call the cabinet.
    fn unpack(&mut self, cabinet: &Member) -> Option<(PathBuf, String)> {
        let mut complain = |cause| self.problems.push(format!("{}: {cause}", cabinet.shown));
        let folder = Scratch::new(None).map_err(&mut complain).ok()?;
        cabinet::unpack(&cabinet.file, folder.path()).into_iter().for_each(complain);
        let path = folder.path().to_owned();
        self.unpacked.push(Arc::new(folder));
        Some((path, cabinet.shown.clone()))
    }

    fn add_archive(&mut self, archive: &Member) {
        let entries = File::open(&archive.file)
            .and_then(|file| drs::entries(file, archive.size as usize).map_err(io::Error::other));
        let complain = |cause| self.problems.push(format!("{}: {cause}", archive.shown));
        for entry in entries.map_err(complain).unwrap_or_default() {
            let (key, offset) = (Key::Numbered(entry.kind, entry.id), entry.offset.into());
            let shown = format!("{}/{key} (from offset {offset})", archive.shown);
            let (file, size) = (archive.file.clone(), entry.size.into());
            self.add(key, Member { file, shown, offset, size });
        }
    }

    fn add_loose(&mut self, root: &Path) {
        for folder in HD_FOLDERS {
            for (stem, extension, file) in files(root, &format!("{HD}/drs/{folder}")) {
                if let Some((kind, id)) = Kind::of(&extension).zip(stem.parse().ok()) {
                    self.add(Key::Numbered(kind, id), file);
                }
            }
        }
        for (stem, extension, file) in files(root, &format!("{HD}/terrain/textures")) {
            if let Some((name, _)) = stem.split_once("_00_").filter(|_| extension == "png") {
                self.add(Key::Texture(name.to_owned()), file);
            }
        }
        let music = MUSIC.map(|it| [it.to_owned(), format!("game/{it}"), format!("{HD}/{it}")]);
        let spoken = HD_LANGUAGES.map(|language| format!("resources/{language}/sound/taunt"));
        let mut taunts = spoken.into_iter().chain(["taunt".into(), "game/taunt".into()]);
        let taunts = taunts.find(|folder| find(root, folder).is_some());
        let audio = |folders: &[String]| -> Vec<_> {
            let all = folders.iter().flat_map(|folder| files(root, folder));
            all.filter(|(_, extension, _)| ["mp3", "ogg", "wav"].contains(&extension.as_str()))
                .map(|(stem, extension, file)| (format!("{stem}.{extension}"), file))
                .collect()
        };
        for (name, file) in audio(music.as_flattened()) {
            self.add(Key::Music(name), file);
        }
        for (name, file) in audio(taunts.as_slice()) {
            self.add(Key::Taunt(name), file);
        }
    }

    fn add_strings(
        &mut self,
        file: &Member,
        parse: fn(&[u8]) -> Result<Strings, super::formats::Damage>,
    ) {
        match file.read().and_then(|bytes| parse(&bytes).map_err(io::Error::other)) {
            Ok(mut older) => {
                older.append(&mut self.strings);
                self.strings = older;
            }
            Err(cause) => self.problems.push(format!("{}: {cause}", file.shown)),
        }
    }
}

/// All of the file at `path`, which lies under `root`.
fn whole(root: &Path, path: &Path) -> Option<Member> {
    let size = fs::metadata(path).ok().filter(fs::Metadata::is_file)?.len();
    let shown = path.strip_prefix(root).ok()?.to_string_lossy().replace('\\', "/");
    Some(Member { file: path.to_owned(), shown, offset: 0, size })
}

/// The files in a folder, in order, each with a plain lower-case stem and extension.
fn files(root: &Path, folder: &str) -> Vec<(String, String, Member)> {
    let entries = find(root, folder).and_then(|folder| fs::read_dir(folder).ok());
    let mut paths: Vec<_> = entries.into_iter().flatten().flatten().map(|it| it.path()).collect();
    paths.sort();
    let named = paths.iter().filter_map(|path| {
        let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
        let (stem, extension) = name.rsplit_once('.').filter(|_| !name.starts_with('.'))?;
        let stem = stem.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        Some((stem, extension.to_owned(), whole(root, path)?))
    });
    named.collect()
}
