//! From the saving of a rule file to the first tick under the new rules.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use bartizan_rules::{Card, Checked, KindId, MANIFEST, Progress, Rules, TechId};
use bartizan_runtime::{Session, Watcher};
use bartizan_sim::{Action, Command, Placement, PlayerId, Sim, Tile};

use super::{Bench, Figures, field};
use crate::cli::shared::packs::Packs;

const SAVES: usize = 15;
const PLAYERS: u8 = 4;
const SOLDIERS: usize = 2000;
/// The ages that the players have been through, with every tech that those offer.
const AGES: usize = 3;
const TICK: Duration = Duration::from_millis(16);

/// A file to save again and again, and its text before and after the archer's range.
struct Edited {
    path: PathBuf,
    around: [String; 2],
}

impl Edited {
    /// The file that gives the archer its range, if that was converted into `folder`; or else that
    /// of a new mod there, which joins `packs`.
    fn find(rules: &Rules, folder: &Path, packs: &mut Vec<PathBuf>) -> Result<Self> {
        let card = Card::named(rules, &Progress::new(rules), archer(rules))?;
        let range = card.stats.iter().find(|stat| stat.key == "range");
        let reason = range.and_then(|it| it.reasons.last()).context("the archer has no range")?;
        let path = PathBuf::from(&*reason.place.file);
        if path.starts_with(folder) {
            let text = fs::read_to_string(&path)?;
            let lines: Vec<_> = text.split_inclusive('\n').collect();
            let (before, after) = lines.split_at(reason.place.line as usize - 1);
            return Ok(Self { path, around: [before.concat(), after[1..].concat()] });
        }
        let base = rules.packs().last().context("there is no pack")?.name();
        let manifest = "name = 'edit'\nversion = '1.0.0'\napi = '1'\n[dependencies]\n";
        let pack = folder.join("edit");
        fs::create_dir(&pack)?;
        fs::write(pack.join(MANIFEST), format!("{manifest}{base} = '*'\n"))?;
        let before = format!("!version 1\nFarther<{}>():\n", reason.source);
        let edited = Self { path: pack.join("rules.nyan"), around: [before, String::new()] };
        packs.push(pack);
        edited.save(4, false).map(|()| edited)
    }

    fn save(&self, range: usize, with_new_kind: bool) -> Result<()> {
        let [before, after] = &self.around;
        let indent = if after.is_empty() { 4 } else { 8 };
        let kind = format!("Statue{range}(GameEntity):\n    name = \"Statue\"\n");
        let kind = if with_new_kind { &kind } else { "" };
        Ok(fs::write(&self.path, format!("{before}{:indent$}range = {range}\n{after}{kind}", ""))?)
    }
}

fn archer(rules: &Rules) -> &'static str {
    if rules.find::<KindId>("unit:4").is_ok() { "unit:4" } else { "Archer" }
}

fn next_tech(sim: &Sim, owner: PlayerId, barred: &[TechId]) -> Option<TechId> {
    let progress = sim.view().progress(owner)?;
    let techs =
        progress.roster().techs().filter(|(id, _)| !progress.has(*id) && !barred.contains(id));
    let mut open = techs.filter(|(_, it)| it.available && !it.at.is_empty());
    Some(open.find(|(_, it)| progress.meets_all(&it.requires))?.0)
}

/// Archers of several players, each well on in its research, who advance on the middle.
fn battle(rules: &std::sync::Arc<Rules>) -> Result<Session> {
    let (mut sim, kind) = (field(rules, 120, PLAYERS.into())?, rules.find(archer(rules))?);
    let later = rules.game.ages.get(AGES..).unwrap_or_default();
    for owner in (1..=PLAYERS).map(PlayerId) {
        rules.game.ages.iter().take(AGES).for_each(|&age| sim.grant(owner, age));
        while let Some(tech) = next_tech(&sim, owner, later) {
            sim.grant(owner, tech);
        }
        let [x, y] = [owner.0 % 2, owner.0 / 3].map(|far| 20 + 80 * i32::from(far));
        let view = sim.view();
        let soldier = view.kind(owner, kind).context("there is no such seat")?;
        let spots = view.free_spots(owner, soldier, Tile { x, y }.middle());
        let spots: Vec<_> = spots.take(SOLDIERS / usize::from(PLAYERS)).collect();
        drop(view);
        let army: Vec<_> =
            spots.into_iter().filter_map(|at| sim.place(Placement { kind, owner, at })).collect();
        sim.command(owner, &Command::new(army, Action::Advance(Tile { x: 60, y: 60 }.middle())))?;
    }
    Ok(sim.into())
}

/// Plays on in real time until the watcher has new rules, and then one tick under those. Gives how
/// long the swap itself held up the match.
fn follow(session: &mut Session, watcher: &Watcher) -> Result<Duration> {
    let (began, mut played) = (Instant::now(), 0);
    let checked = loop {
        match watcher.poll() {
            Some(checked) => break checked,
            None if began.elapsed() > Duration::from_secs(30) => bail!("the save went unnoticed"),
            None if began.elapsed() > TICK * played => {
                session.tick();
                played += 1;
            }
            None => std::thread::sleep(Duration::from_micros(500)),
        }
    };
    let Some(rules) = &checked.rules else {
        return Err(crate::cli::shared::packs::fail(&checked.diagnostics));
    };
    let swapping = Instant::now();
    session.reload(rules)?;
    let held = swapping.elapsed();
    session.tick();
    Ok(held)
}

pub(super) fn reload(bench: &Bench) -> Result<Figures> {
    let folder = tempfile::tempdir()?;
    let mut wanted = bench.converted(folder.path())?;
    let rules = Packs::new(wanted.clone()).rules()?;
    let edited = Edited::find(&rules, folder.path(), &mut wanted)?;
    let (packs, began) = (Packs::new(wanted), Instant::now());
    let rules = packs.rules()?;
    let cold = began.elapsed();
    let (mut session, watcher) = (battle(&rules)?, packs.watch(&Checked::of(&rules))?);
    let (mut times, mut holds) = ([Vec::new(), Vec::new()], Vec::new());
    for save in 0..2 * SAVES {
        // As in the game, the old rules are freed only after the swap.
        let _old = session.rules().clone();
        watcher.follow(session.rules());
        std::thread::sleep(Duration::from_millis(400));
        let saved = Instant::now();
        edited.save(5 + save, save >= SAVES)?;
        holds.push(follow(&mut session, &watcher)?);
        times[save / SAVES].push(saved.elapsed());
    }
    times.iter_mut().chain([&mut holds]).for_each(|times| times.sort());
    let view = session.view();
    let techs = rules
        .roster()
        .techs()
        .filter(|&(id, _)| view.progress(PlayerId(1)).is_some_and(|it| it.has(id)));
    let millis = |time: Duration| time.as_secs_f64() * 1000.0;
    Ok(vec![
        ("value_ms".into(), millis(times[0][SAVES / 2])),
        ("value_worst_ms".into(), millis(times[0][SAVES - 1])),
        ("new_kind_ms".into(), millis(times[1][SAVES / 2])),
        ("swap_ms".into(), millis(holds[SAVES])),
        ("cold_check_ms".into(), millis(cold)),
        ("units".into(), view.entities().filter(|it| it.alive).count() as f64),
        ("techs_each".into(), techs.count() as f64),
    ])
}
