//! `bartizan map`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use bartizan_runtime::write_whole;
use bartizan_sim::{MAX_PLAYERS, SetupError};

use super::shared::packs::Packs;

/// Generate a map and store it as a rule file, to edit and to ship in a pack
#[derive(clap::Args)]
pub(super) struct Map {
    /// The game and its mods, in load order; a dat or a game's folder is converted first
    #[arg(value_name = "PACK")]
    packs: Vec<PathBuf>,
    /// The map to generate
    #[arg(long, value_name = "NAME")]
    map: Option<String>,
    /// The map's side
    #[arg(long, value_name = "TILES")]
    size: Option<u32>,
    /// How many players it is for
    #[arg(long, value_name = "N", default_value_t = 2)]
    players: usize,
    /// Seeds the map; the same seed gives the same one
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The file to write, which names the map: `twin_lakes.nyan` defines `TwinLakes`
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Replace the file if it is there
    #[arg(long)]
    force: bool,
}

impl Map {
    pub(super) fn run(self) -> Result<()> {
        let path = self.output.display();
        ensure!(self.force || !self.output.is_file(), "{path} is there; --force replaces it");
        ensure!(self.players <= MAX_PLAYERS, SetupError::Seats(self.players));
        let rules = Packs::converting(&self.packs)?.rules()?;
        super::shared::packs::playable(&rules)?;
        let map = self.map.as_ref().map(|name| rules.find(name)).transpose()?;
        let teams = vec![None; self.players];
        let layout = bartizan_mapgen::generate(&rules, map, self.size, &teams, self.seed)?;
        let side = layout.ground.side();
        ensure!(side >= 16, "a stored map has at least 16 tiles a side, not {side}");
        let name = object_name(&self.output.file_stem().unwrap_or_default().to_string_lossy());
        write_whole(&self.output, bartizan_mapgen::store(&rules, &layout, &name).as_bytes())?;
        eprintln!("wrote {path}; with it in a pack, play it with `--map {name}`");
        Ok(())
    }
}

/// A file's stem in capitalised words, made unlike any name that the file itself uses.
fn object_name(stem: &str) -> String {
    let words = stem.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name: String = words.map(|word| word[..1].to_uppercase() + &word[1..]).collect();
    let is_free = !["Map", "Chart", "Fixture", "None", "True", "False"].contains(&&*name);
    if is_free && name.starts_with(char::is_alphabetic) { name } else { format!("Stored{name}") }
}
