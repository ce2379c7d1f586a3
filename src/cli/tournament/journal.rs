//! The record that a tournament resumes and merges from: a line of JSON for its plan, and one for
//! each game as it ends. Each shard has a file of its own, so that they can share a folder.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use bartizan_runtime::write_whole;
use serde::{Deserialize, Serialize};

use super::plan::{FORMAT, Plan, Shard};
use super::results::{Game, Results};

const STEM: &str = "games";
const ENDING: &str = ".jsonl";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line {
    Plan(Box<Plan>),
    Game(Game),
}

impl Line {
    fn bytes(&self) -> Result<Vec<u8>> {
        Ok([serde_json::to_vec(self)?, b"\n".to_vec()].concat())
    }
}

/// How much of a journal is whole lines. An interruption may have torn the last.
fn whole(bytes: &[u8]) -> usize {
    bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1)
}

fn journals_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.with_context(|| format!("cannot read {}", folder.display()))?,
    };
    let is_journal = |name: &str| name.starts_with(STEM) && name.ends_with(ENDING);
    let named = entries.flatten().filter(|it| it.file_name().to_str().is_some_and(is_journal));
    let mut paths: Vec<_> = named.map(|entry| entry.path()).collect();
    paths.sort();
    Ok(paths)
}

/// Hands `take` each line of a journal, and names the line in any error.
fn read(path: &Path, mut take: impl FnMut(Line) -> Result<()>) -> Result<()> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let lines = bytes[..whole(&bytes)].split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    for (number, line) in (1_usize..).zip(lines).filter(|(_, line)| !line.is_empty()) {
        let mut parse = || -> Result<()> {
            let line: serde_json::Value = serde_json::from_slice(line).context("it is damaged")?;
            let format = line["plan"]["format"].as_u64().unwrap_or_default();
            ensure!(format <= u64::from(FORMAT), "a later release wrote it, in format {format}");
            match serde_json::from_value(line).context("it is damaged")? {
                Line::Game(_) if number == 1 => bail!("it does not begin with its plan"),
                Line::Plan(plan) => plan.check().and_then(|()| take(Line::Plan(plan))),
                game => take(game),
            }
        };
        parse().with_context(|| format!("{}:{number}", path.display()))?;
    }
    Ok(())
}

/// The plan of the tournament in a folder.
pub(super) fn plan_in(folder: &Path) -> Result<Plan> {
    let mut found = None;
    for path in journals_in(folder)? {
        read(&path, |line| {
            if let Line::Plan(plan) = line {
                found.get_or_insert(*plan);
            }
            Ok(())
        })?;
    }
    found.with_context(|| format!("there is no tournament in {}", folder.display()))
}

/// Adds the games in a folder, which must be of the same tournament.
pub(super) fn read_folder(folder: &Path, results: &mut Results) -> Result<()> {
    journals_in(folder)?.iter().try_for_each(|path| {
        read(path, |line| match line {
            Line::Game(game) => results.add(game),
            Line::Plan(plan) => {
                if let Some(what) = results.plan.clash(&plan) {
                    bail!("this is of a tournament with {what}; each needs a folder of its own");
                }
                results.plan.runs = results.plan.runs.max(plan.runs);
                Ok(())
            }
        })
    })
}

fn path_of(folder: &Path, Shard { number, of }: Shard) -> PathBuf {
    let share = if of == 1 { String::new() } else { format!("-{number}-of-{of}") };
    folder.join(format!("{STEM}{share}{ENDING}"))
}

/// Writes all the games as the journal of the whole tournament.
pub(super) fn write(folder: &Path, results: &Results) -> Result<()> {
    let mut bytes = Line::Plan(Box::new(results.plan.clone())).bytes()?;
    for game in results.games.values() {
        bytes.extend(Line::Game(*game).bytes()?);
    }
    Ok(write_whole(&path_of(folder, Shard::WHOLE), &bytes)?)
}

pub(super) struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    pub(super) fn open(folder: &Path, shard: Shard, plan: &Plan) -> Result<Self> {
        let path = path_of(folder, shard);
        let open = || {
            fs::create_dir_all(folder)?;
            let mut file =
                File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
            // Some network file systems have no locks, and must do without. On Windows a lock would
            // keep the other shards from reading.
            if cfg!(unix) && matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
                bail!("this shard is being played already");
            }
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes)?;
            file.set_len(whole(&bytes) as u64)?;
            file.seek(SeekFrom::End(0))?;
            file.write_all(&Line::Plan(Box::new(plan.clone())).bytes()?)?;
            Ok(file)
        };
        let file = open().with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { path, file })
    }

    pub(super) fn add(&mut self, game: &Game) -> Result<()> {
        let written = self.file.write_all(&Line::Game(*game).bytes()?);
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }
}
