//! Whole matches between computer players.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};
use bartizan_rules::Rules;
use bartizan_runtime::{Entrant, Session, Skirmish};
use bartizan_sim::{Action, Attitude, Command, PlayerId, View};
use rayon::prelude::*;

use super::{Bench, Figures, resident_mib};

const MINUTE: u64 = 60_000;
/// A match that has no winner by now has none.
const LIMIT: u64 = 90 * MINUTE;
const SEEDS: u64 = 10;
/// How many matches each pair of civilisations plays.
const PAIR_SEEDS: u64 = 40;
/// Workers are counted once in this many ticks.
const CENSUS: u64 = 300;

/// What came of a match between two.
struct Outcome {
    winner: Option<PlayerId>,
    minutes: f64,
    /// For each player, the minute at which it reached each age after the first.
    ages: Vec<Vec<f64>>,
    /// For each player, the share of its workers' time that they stood idle outside.
    idle: Vec<f64>,
}

fn skirmish(seed: u64, difficulties: &[&str]) -> Skirmish {
    let mut skirmish = Skirmish::default();
    skirmish.seed = seed;
    skirmish.seats = vec![Entrant::default(); difficulties.len()];
    for (seat, difficulty) in skirmish.seats.iter_mut().zip(difficulties) {
        seat.difficulty = Some((*difficulty).to_owned());
    }
    skirmish
}

/// Adds each player's idle workers, and all its workers, to `counts`.
fn count_workers(view: &View<'_>, counts: &mut [[f64; 2]]) {
    let units = view.entities().filter(|it| it.owner != PlayerId::NATURE && it.alive);
    for unit in units.filter(|it| view.container(it).is_none()) {
        if view.working_forms(&unit).any(|form| form.build.is_some()) {
            let [idle, all] = &mut counts[usize::from(unit.owner.0) - 1];
            (*idle, *all) = (*idle + f64::from(view.is_idle(&unit)), *all + 1.0);
        }
    }
}

fn play(rules: &Arc<Rules>, skirmish: &Skirmish) -> Result<Outcome> {
    let mut session = Session::skirmish(rules.clone(), skirmish)?;
    let mut counts = vec![[0.0; 2]; skirmish.seats.len()];
    while session.view().winners().is_none() && session.view().clock() < LIMIT {
        (0..CENSUS).for_each(|_| _ = session.tick());
        count_workers(&session.view(), &mut counts);
    }
    let view = session.view();
    let minutes = |clock: u64| clock as f64 / MINUTE as f64;
    let ages = view.seats().filter_map(|seat| view.player(seat)).map(|player| {
        let ages = rules.game.ages.iter().skip(1);
        ages.map(|age| minutes(player.tally.ages.get(age).copied().unwrap_or(LIMIT))).collect()
    });
    Ok(Outcome {
        winner: view.winners().and_then(|winners| winners.first().copied()),
        minutes: minutes(view.clock()),
        ages: ages.collect(),
        idle: counts.iter().map(|[idle, all]| idle / all.max(1.0)).collect(),
    })
}

fn play_all(rules: &Arc<Rules>, skirmishes: &[Skirmish]) -> Result<Vec<Outcome>> {
    skirmishes.par_iter().with_max_len(1).map(|skirmish| play(rules, skirmish)).collect()
}

fn most(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(0.0, f64::max)
}

fn lengths(outcomes: &[Outcome]) -> Figures {
    let mut minutes: Vec<_> = outcomes.iter().map(|it| it.minutes).collect();
    minutes.sort_by(f64::total_cmp);
    vec![
        ("matches".into(), outcomes.len() as f64),
        ("decided".into(), outcomes.iter().filter(|it| it.winner.is_some()).count() as f64),
        ("median_minutes".into(), minutes[minutes.len() / 2]),
        ("most_minutes".into(), minutes[minutes.len() - 1]),
    ]
}

pub(super) fn hard_pair(bench: &Bench) -> Result<Figures> {
    let skirmishes: Vec<_> = (1..=SEEDS).map(|seed| skirmish(seed, &["hard"; 2])).collect();
    let outcomes = play_all(&bench.rules()?, &skirmishes)?;
    let mut figures = lengths(&outcomes);
    for (index, key) in ["latest_second_age", "latest_third_age"].into_iter().enumerate() {
        let minutes = outcomes.iter().flat_map(|it| &it.ages).filter_map(|it| it.get(index));
        figures.extend(minutes.copied().reduce(f64::max).map(|latest| (key.into(), latest)));
    }
    let idle = most(outcomes.iter().flat_map(|it| it.idle.iter().copied()));
    Ok(figures.into_iter().chain([("most_idle_share".into(), idle)]).collect())
}

/// Each takes the first seat in every other match.
pub(super) fn hard_against(bench: &Bench, other: &str) -> Result<Figures> {
    let seats = |seed| if seed % 2 == 1 { ["hard", other] } else { [other, "hard"] };
    let skirmishes: Vec<_> = (1..=SEEDS).map(|seed| skirmish(seed, &seats(seed))).collect();
    let outcomes = play_all(&bench.rules()?, &skirmishes)?;
    let won = (0..).zip(&outcomes).filter(|(index, it)| it.winner == Some(PlayerId(index % 2 + 1)));
    Ok(lengths(&outcomes).into_iter().chain([("hard_wins".into(), won.count() as f64)]).collect())
}

pub(super) fn islands(bench: &Bench) -> Result<Figures> {
    let mut skirmishes: Vec<_> = (1..=4).map(|seed| skirmish(seed, &["hard"; 2])).collect();
    skirmishes.iter_mut().for_each(|skirmish| skirmish.map = Some("islands".to_owned()));
    Ok(lengths(&play_all(&bench.rules()?, &skirmishes)?))
}

/// For each pair of the first three civilisations, the share of their matches that each wins.
pub(super) fn peoples(bench: &Bench) -> Result<Figures> {
    let rules = bench.rules()?;
    let civs: Vec<_> = rules.civs.iter().take(3).collect();
    ensure!(civs.len() > 1, "the game has no two civilisations to compare");
    let mut figures = Figures::new();
    for pair in (1..).zip(&civs).flat_map(|(next, a)| civs[next..].iter().map(move |b| [a, b])) {
        // Each seed is played from both sides.
        let skirmishes = (0..PAIR_SEEDS).map(|index| {
            let mut skirmish = skirmish(1 + index / 2, &["hard"; 2]);
            for (seat, entrant) in skirmish.seats.iter_mut().enumerate() {
                entrant.civ =
                    Some(rules.names().of(pair[(index as usize + seat) % 2].0).to_owned());
            }
            skirmish
        });
        let outcomes = play_all(&rules, &skirmishes.collect::<Vec<_>>())?;
        for side in 0..2 {
            let seat = |index: u8| Some(PlayerId((index + side as u8) % 2 + 1));
            let wins = (0..).zip(&outcomes).filter(|(index, it)| it.winner == seat(*index)).count();
            let key = format!("{}_over_{}", pair[side].1.name, pair[1 - side].1.name);
            let key = crate::cli::printable(&key).to_lowercase().replace(' ', "_");
            figures.push((key.into(), wins as f64 / PAIR_SEEDS as f64));
        }
    }
    Ok(figures)
}

/// What the players own, summed.
pub(super) fn owned(view: &View<'_>) -> f64 {
    view.seats().flat_map(|seat| view.census(seat)).map(|(_, count)| f64::from(count)).sum()
}

/// Plays until `end`. Gives the mean tick in milliseconds, and what was owned on average.
fn stretch(session: &mut Session, end: u64) -> (f64, f64) {
    let (mut counts, mut seconds) = (Vec::new(), 0.0);
    while counts.is_empty() || session.view().clock() < end {
        let began = Instant::now();
        (0..CENSUS).for_each(|_| _ = session.tick());
        seconds += began.elapsed().as_secs_f64();
        counts.push(owned(&session.view()));
    }
    let samples = counts.len() as f64;
    (seconds * 1000.0 / (samples * CENSUS as f64), (counts.iter().sum::<f64>() / samples).round())
}

/// Eight hard players on one team, on 240 tiles.
pub(super) fn allies(rules: Arc<Rules>) -> Result<Session> {
    let mut skirmish = skirmish(1, &["hard"; 8]);
    skirmish.seats.iter_mut().for_each(|seat| seat.team = Some(1));
    let limit = 300.min(rules.game.highest_limit).max(rules.game.lowest_limit);
    (skirmish.size, skirmish.population_limit) = (Some(240), Some(limit));
    Ok(Session::skirmish(rules, &skirmish)?)
}

/// Players who fight from the start never own so much at once. So these are allies until they own
/// 3,000 things or an hour has passed, and then fall out into two sides.
pub(super) fn eight_players(bench: &Bench) -> Result<Figures> {
    let mut session = allies(bench.rules()?)?;
    let (mut minutes, mut memory) = (Vec::new(), Vec::new());
    let mut outbreak = None;
    for minute in 1..=120 {
        minutes.push(stretch(&mut session, minute * MINUTE));
        memory.extend(resident_mib().filter(|_| minute % 30 == 0).map(|mib| (minute, mib)));
        if outbreak.is_none() && (owned(&session.view()) >= 3000.0 || minute == 60) {
            outbreak = Some(minutes.len());
            for (a, b) in (1..=4).flat_map(|a| (5..=8).flat_map(move |b| [(a, b), (b, a)])) {
                let enmity = Command::new([], Action::Regard(PlayerId(b), Attitude::Enemy));
                // One that has been defeated has no more say.
                _ = session.command(PlayerId(a), &enmity);
            }
        }
    }
    let outbreak = outbreak.unwrap_or_default();
    let spans = [
        ("two_hours", 0..120),
        ("peace", outbreak - 1..outbreak),
        ("war", outbreak..outbreak + 10),
    ];
    let mut figures = Figures::new();
    for (name, span) in spans {
        let mean = |of: fn(&(f64, f64)) -> f64| {
            minutes[span.clone()].iter().map(of).sum::<f64>() / span.len() as f64
        };
        figures.push((format!("{name}_tick_ms").into(), mean(|it| it.0)));
        figures.push((format!("{name}_owned").into(), mean(|it| it.1).round()));
    }
    figures
        .extend(memory.into_iter().map(|(minute, mib)| (format!("mib_at_{minute}").into(), mib)));
    Ok(figures)
}
