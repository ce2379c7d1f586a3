//! `bartizan pack`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use bartizan_rules::{MANIFEST, Pack as Contents};
use bartizan_runtime::{data_folder, write_whole};

use super::counted;
use super::shared::packs::{Packs, fail};

/// What a zip may unpack to and still be loaded.
const LARGEST_ZIP: usize = u32::MAX as usize;

/// Make a zip of a pack to share, or a data folder to carry to a phone
#[derive(clap::Args)]
pub(super) struct Pack {
    /// The packs. A dat or a game's folder is converted first
    #[arg(value_name = "PACK")]
    packs: Vec<PathBuf>,
    /// The zip to write, if it ends in .zip; otherwise the data folder
    #[arg(short, long = "output", value_name = "PATH")]
    output: PathBuf,
}

impl Pack {
    pub(super) fn run(self) -> Result<()> {
        let packs = Packs::converting(&self.packs)?;
        let (mut stack, named) = (packs.stack()?, packs.named()?);
        let is_needed = |name| stack.iter().flat_map(Contents::dependencies).any(|it| it == name);
        let tops = Vec::from_iter(stack.iter().filter(|pack| !is_needed(pack.name())));
        // Several games may travel together, so each is checked with only what it needs.
        for top in &tops {
            let needed = Vec::from_iter(top.with_dependencies(&stack).iter().map(|it| it.name()));
            let own = stack.iter().filter(|pack| needed.contains(&pack.name()));
            let checked = bartizan_rules::check(own.cloned().collect());
            checked.rules.ok_or_else(|| fail(&checked.diagnostics))?;
        }
        if self.output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip")) {
            let [pack] = tops[..] else {
                let names = Vec::from_iter(tops.iter().map(|pack| pack.name())).join("`, `");
                bail!("a zip holds one pack; zip `{names}` apart, or make a data folder of them");
            };
            return self.zip(pack);
        }
        stack.retain(|pack| {
            pack.path().is_some() || named.iter().any(|it| it.name() == pack.name())
        });
        let packed = data_folder::pack(&stack, &self.output)?;
        Ok(say!(
            "Packed `{}` into {}: {} copied, {} unchanged, {} removed.",
            Vec::from_iter(stack.iter().map(Contents::name)).join("`, `"),
            self.output.display(),
            counted(packed.copied, "file"),
            packed.unchanged,
            packed.removed
        )?)
    }

    fn zip(&self, pack: &Contents) -> Result<()> {
        let (name, output, text) = (pack.name(), self.output.display(), pack.text());
        let real = |path: &Path| path.canonicalize().ok();
        // A zip that is written inside its pack must not take in its last self.
        let own = real(&self.output);
        let is_output =
            |path: &str| own.is_some() && pack.path().and_then(|it| real(&it.join(path))) == own;
        if own.is_some() && pack.path().and_then(real) == own {
            bail!("cannot pack into {output}: that is the pack itself");
        }
        let others =
            pack.paths().filter(|path| !text.files.contains_key(*path) && !is_output(path));
        let others: Vec<_> = others.collect();
        if let Some(path) = pack.paths().find(|path| path.contains([':', '\\'])) {
            bail!("cannot pack `{name}/{path}`: a name in a zip may have no `\\` or `:`");
        }
        let zip = pack.zip(others.iter().copied(), LARGEST_ZIP);
        write_whole(&self.output, &zip.with_context(|| format!("cannot zip `{name}`"))?)?;
        say!(
            "Packed `{name}` into {output}: {}.",
            counted(text.files.len() + others.len(), "file")
        )?;
        let file = self.output.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        if !file.contains(&name.to_lowercase()) {
            eprintln!("warning: a zip is found by name only if its own name has `{name}` in it");
        }
        if pack.is_converted() {
            eprintln!(
                "warning: its {MANIFEST} says that it is converted, so it is for your own use"
            );
        }
        Ok(())
    }
}
