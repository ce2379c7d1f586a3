//! `bartizan fmt`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use bartizan_nyan::{Diagnostic, Source, format};
use bartizan_rules::TextFile;
use bartizan_runtime::write_whole;

use super::shared::packs::{Packs, fail};
use super::{counted, printable};

/// Lay rule files out in the one canonical way
#[derive(clap::Args)]
pub(super) struct Fmt {
    /// The packs to format, without their dependencies; or single .nyan files
    #[arg(value_name = "PACK")]
    packs: Vec<PathBuf>,
    /// Change nothing; list the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,
}

/// A rule file, and where to write it unless it is built in or zipped.
type Target = (TextFile, Option<PathBuf>);

impl Fmt {
    pub(super) fn run(self) -> Result<()> {
        let (mut errors, mut untidy) = (Vec::new(), 0);
        for (file, path) in self.targets(&mut errors)? {
            let formatted = match format(&Source::new(&file.shown, "", &file.text)) {
                Ok(formatted) if formatted == *file.text => continue,
                Ok(formatted) => formatted,
                Err(mistakes) => {
                    errors.extend(mistakes);
                    continue;
                }
            };
            match path {
                _ if self.check => untidy += 1,
                Some(path) => rewrite(&path, &formatted)?,
                None => bail!("cannot rewrite {}, which is not in a folder", file.shown),
            }
            say!("{}", printable(&file.shown))?;
        }
        if !errors.is_empty() {
            return Err(fail(&errors));
        }
        if untidy > 0 {
            bail!("`bartizan fmt` would change {}", counted(untidy, "file"));
        }
        Ok(())
    }

    fn targets(&self, errors: &mut Vec<Diagnostic>) -> Result<Vec<Target>> {
        let is_rule_file = |path: &PathBuf| path.extension().is_some_and(|it| it == "nyan");
        let (mut paths, packs): (Vec<_>, Vec<_>) =
            self.packs.iter().cloned().partition(is_rule_file);
        let mut targets = Vec::new();
        if paths.is_empty() || !packs.is_empty() {
            for pack in Packs::new(packs).named()? {
                match pack.path().filter(|path| path.is_dir()) {
                    Some(root) => paths.extend(pack.rule_files().map(|(path, _)| root.join(path))),
                    None => targets.extend(pack.rule_files().map(|(_, it)| (it.clone(), None))),
                }
            }
        }
        // Read again, since a pack holds only a guess at a file in the wrong encoding.
        for path in paths {
            match TextFile::read(path.strip_prefix(".").unwrap_or(&path)) {
                Ok(file) => targets.push((file, Some(path))),
                Err(error) => errors.push(*error),
            }
        }
        Ok(targets)
    }
}

/// Writes `text` with the encoding, byte-order mark and line ends that the file has.
fn rewrite(path: &Path, text: &str) -> Result<()> {
    let old = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    type Utf16 = fn(u16) -> [u8; 2];
    let (mark, unit): (_, Option<Utf16>) = match old[..] {
        [0xff, 0xfe, ..] => ("\u{feff}", Some(u16::to_le_bytes)),
        [0xfe, 0xff, ..] => ("\u{feff}", Some(u16::to_be_bytes)),
        [0xef, 0xbb, 0xbf, ..] => ("\u{feff}", None),
        _ => ("", None),
    };
    let encode = |text: &str| match unit {
        Some(unit) => text.encode_utf16().flat_map(unit).collect(),
        None => text.as_bytes().to_vec(),
    };
    let crlf: Vec<u8> = encode("\r\n");
    let line_end = if old.windows(crlf.len()).any(|bytes| bytes == crlf) { "\r\n" } else { "\n" };
    Ok(write_whole(path, &encode(&format!("{mark}{}", text.replace('\n', line_end))))?)
}
