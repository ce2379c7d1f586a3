//! `bartizan verify`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use bartizan_rules::Pack;
use bartizan_runtime::data_folder;

use super::{counted, printable};

/// Check that every file of a data folder or a zip is there and whole
#[derive(clap::Args)]
pub(super) struct Verify {
    /// What `bartizan pack` wrote
    path: PathBuf,
}

impl Verify {
    pub(super) fn run(self) -> Result<()> {
        let (packs, files) = if self.path.is_file() { self.zip()? } else { self.folder()? };
        Ok(say!("{} is whole: {} of `{packs}`.", self.path.display(), counted(files, "file"))?)
    }

    fn folder(&self) -> Result<(String, usize)> {
        let verified = data_folder::verify(&self.path)?;
        for path in &verified.unlisted {
            eprintln!(
                "warning: {} is not in the manifest, and will not be imported",
                printable(path)
            );
        }
        Ok((verified.packs.join("`, `"), verified.files))
    }

    /// A zip has a CRC-32 of each file, which reading checks.
    fn zip(&self) -> Result<(String, usize)> {
        let faults: String = match Pack::open(&self.path) {
            Ok(pack) => {
                let mut reader = pack.reader();
                let fault =
                    |path| Some(format!("\n  {path} is damaged: {}", reader.read(path).err()?));
                let faults: String = pack.paths().filter_map(fault).collect();
                if faults.is_empty() {
                    return Ok((pack.name().to_owned(), pack.paths().count()));
                }
                faults
            }
            Err(errors) => {
                errors.iter().map(|it| format!("\n  {}: {}", it.place.file, it.message)).collect()
            }
        };
        bail!("{} is not a sound pack:{faults}", self.path.display())
    }
}
