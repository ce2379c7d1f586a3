//! Turns the data of Age of Kings, The Conquerors or HD Edition into a Bartizan pack.
//!
//! This is the only place that knows a Genie format or a Genie id, and none of that is public.

mod dat;
mod derived;
mod document;
mod install;
mod media;
mod output;
mod pack;
mod review;
#[cfg(test)]
mod tests;
mod translate;

use std::io;
use std::path::{Path, PathBuf};

use bartizan_platform::fs;
use bartizan_rules::{MANIFEST, is_valid_pack_name};

pub use self::dat::DatError;
use self::install::Install;

/// What to make of a source.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The pack's name, if not `aok`, `aoc` or `hd` by edition.
    pub name: Option<String>,
    /// The source that this one is a mod of. The pack then holds only the differences.
    pub base: Option<PathBuf>,
    /// Whether to write names and types only, with none of the game's figures, text or art.
    pub interface: bool,
    /// Whether to write over a folder that the converter did not write, or that has been edited.
    pub force: bool,
}

/// What a conversion made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The pack's name.
    pub name: String,
    /// How many rule files it has.
    pub files: usize,
    /// How many lines those have.
    pub lines: usize,
    /// How many things were left out that can affect play. The pack's report lists them.
    pub omissions: usize,
}

/// Why nothing was converted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each is")]
pub enum ConvertError {
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("{}: {cause}", path.display())]
    Dat { path: PathBuf, cause: DatError },
    #[error("{} holds no game: there is no Data/empires2.dat or the like in it", .0.display())]
    NoDat(PathBuf),
    #[error(
        "`{0}` cannot name this pack; use letters, digits and `_`, and not the name of its base"
    )]
    Name(String),
    #[error("{} holds files that the converter did not write; choose another folder, or use --force", .0.display())]
    Foreign(PathBuf),
    #[error("{file} in {} has been added or changed since it was converted; choose another folder, or use --force", folder.display())]
    Edited { folder: PathBuf, file: String },
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
}

/// Whether `path` is something to convert, as against a pack: a file that is no zip or manifest,
/// or a game's folder.
pub fn is_source(path: &Path) -> bool {
    let is_pack_file =
        |extension: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
    match fs::is_dir(path) {
        true => !fs::exists(path.join(MANIFEST)) && install::dat_in(path).is_some(),
        false => {
            is_pack_file("dat")
                || fs::is_file(path) && !["zip", "toml", "nyan"].into_iter().any(is_pack_file)
        }
    }
}

/// Converts a dat, an installed game or a CD's folder into a pack in `folder`.
pub fn convert(source: &Path, folder: &Path, options: &Options) -> Result<Summary, ConvertError> {
    if let Some(name) =
        options.name.as_ref().filter(|name| !is_valid_pack_name(name) || *name == pack::MODELS)
    {
        return Err(ConvertError::Name(name.clone()));
    }
    let base = options.base.as_deref().map(|base| Install::open(base, true, None)).transpose()?;
    let install = Install::open(source, !options.interface, base.as_ref())?;
    if !options.force {
        output::check_overwritable(folder)?;
    }
    let (files, exports, summary) = pack::assemble(&install, base.as_ref(), options)?;
    output::write(folder, &install, files, &exports)?;
    Ok(summary)
}

/// Converts `source` into a folder under `packs` and gives that folder. An earlier conversion of
/// the same source is kept if it has been edited.
pub fn convert_into(source: &Path, packs: &Path) -> Result<PathBuf, ConvertError> {
    let install = Install::open(source, true, None)?;
    let (name, stamp) = (pack::usual_name(install.dat.layout), install.digest.clone());
    let usual = Some(packs.join(name))
        .filter(|usual| !fs::exists(usual) || output::source_of(usual).as_ref() == Some(&stamp));
    let folder = usual.unwrap_or_else(|| packs.join(format!("{name}-{stamp}")));
    match output::check_overwritable(&folder) {
        Ok(()) => {
            let (files, exports, _) = pack::assemble(&install, None, &Options::default())?;
            if !output::is_current(&folder, &files) {
                output::write(&folder, &install, files, &exports)?;
            }
        }
        Err(ConvertError::Edited { .. }) => {}
        Err(other) => return Err(other),
    }
    Ok(folder)
}
