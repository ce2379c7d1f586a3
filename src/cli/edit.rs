//! `bartizan edit`.

use std::path::PathBuf;

use anyhow::Result;

/// Edit a pack in a window, with a live sandbox and a map editor
#[derive(clap::Args)]
pub(super) struct Edit {
    /// The pack's folder. Given a zip, a built-in pack or a dat, it opens a mod of that, in the
    /// data folder
    #[arg(value_name = "PACK")]
    pack: Option<PathBuf>,
}

#[cfg(not(feature = "gui"))]
impl Edit {
    pub(super) fn run(self) -> Result<()> {
        anyhow::bail!("this build has no window; install it again with the `gui` feature")
    }
}

#[cfg(feature = "gui")]
impl Edit {
    pub(super) fn run(self) -> Result<()> {
        use anyhow::Context;
        use bartizan_studio::StudioError;

        use super::shared::packs::{Packs, fail};

        let wanted = self.pack.as_deref().map(super::convert::if_needed).transpose()?;
        let is_converted = wanted != self.pack;
        let pack = Packs::new(Vec::from_iter(wanted)).named()?.pop().context("there is no pack")?;
        anyhow::ensure!(
            bartizan_client::has_display(),
            "the editor needs a display, and there is none"
        );
        let folder = match pack.path().filter(|path| path.is_dir() && !is_converted) {
            Some(folder) => folder.to_owned(),
            None => mod_of(&pack)?,
        };
        eprintln!("Editing {}", folder.display());
        bartizan_studio::edit(bartizan::library(), &folder, bartizan::home().as_deref()).map_err(
            |error| match error {
                StudioError::Pack(errors) => fail(&errors),
                error => error.into(),
            },
        )
    }
}

/// The folder of the user's own mod of a pack that is not to be written to. It is begun if need be.
#[cfg(feature = "gui")]
fn mod_of(pack: &bartizan_rules::Pack) -> Result<PathBuf> {
    use anyhow::{Context, ensure};

    let (base, home) =
        (pack.name(), bartizan::home().context("there is no data folder; set BARTIZAN_HOME")?);
    let (packs, is_found) = (home.join("packs"), bartizan::library().open(base.as_ref()).is_ok());
    ensure!(is_found, "`{base}` cannot be written to; unpack it, or put it in {}", packs.display());
    let folder = packs.join(format!("my_{base}"));
    let manifest = folder.join(bartizan_rules::MANIFEST);
    if !manifest.exists() {
        let text = format!(
            "name = \"my_{base}\"\nversion = \"0.1.0\"\napi = \"1\"\n\n[dependencies]\n{base} = \"*\"\n"
        );
        bartizan_runtime::write_whole(&manifest, text.as_bytes())?;
    }
    Ok(folder)
}
