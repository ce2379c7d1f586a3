//! Plays one game of a tournament.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use bartizan_rules::{CivId, DifficultyId, Rules};
use bartizan_runtime::{Army, Duel, Entrant, Session};
use bartizan_sim::PlayerId;
use serde::{Deserialize, Serialize};

use super::plan::{Fixture, Plan};
use super::results::Game;
use crate::cli::shared::armies::{army, even_armies};
use crate::cli::shared::terms::Terms;

#[derive(Clone, PartialEq, Serialize, Deserialize, clap::Args)]
pub(super) struct MatchArgs {
    /// How well those play who name no difficulty
    #[arg(long, value_name = "NAME", default_value = "Hard")]
    difficulty: String,
    #[command(flatten)]
    #[serde(flatten)]
    terms: Terms,
    /// A match that nobody has won by this game time is a draw
    #[arg(long, value_name = "N", default_value_t = 5400)]
    seconds: u32,
}

pub(super) struct Arena {
    rules: Arc<Rules>,
    entrants: Entrants,
}

enum Entrants {
    Armies(Vec<Army>),
    Players(Vec<Entrant>, MatchArgs),
}

fn player(rules: &Rules, text: &str, settings: &MatchArgs) -> Result<Entrant> {
    let mut entrant = Entrant::default();
    entrant.difficulty = Some(settings.difficulty.clone());
    // Entrants that differ only in skill must lead the same people.
    entrant.civ = rules.civs.first().map(|civ| rules.names().of(civ).to_owned());
    for name in text.split([',', '+']).map(str::trim) {
        match rules.find::<CivId>(name) {
            Ok(_) => entrant.civ = Some(name.to_owned()),
            Err(error) => {
                ensure!(rules.find::<DifficultyId>(name).is_ok(), error);
                entrant.difficulty = Some(name.to_owned());
            }
        }
    }
    Ok(entrant)
}

impl Arena {
    /// Also gives the entrants' names, which are the usual ones if `names` is empty.
    pub(super) fn new(
        rules: Arc<Rules>,
        mut names: Vec<String>,
        settings: Option<&MatchArgs>,
    ) -> Result<(Self, Vec<String>)> {
        if names.is_empty() && settings.is_some() {
            names.extend(rules.civs.iter().map(|(civ, _)| rules.short_name(civ).to_owned()));
        } else if names.is_empty() {
            let side = |(kind, count)| format!("{count} {}", rules.short_name(kind));
            names.extend(even_armies(&rules).into_iter().map(side));
        }
        let entrants = match settings {
            None => {
                Entrants::Armies(names.iter().map(|it| army(&rules, it)).collect::<Result<_>>()?)
            }
            Some(settings) => {
                let players = names.iter().map(|it| player(&rules, it, settings));
                Entrants::Players(players.collect::<Result<_>>()?, settings.clone())
            }
        };
        Ok((Self { rules, entrants }, names))
    }

    /// Fails if an army cannot be fielded, or the settings make no match.
    pub(super) fn check(&self, plan: &Plan, fixture: Fixture) -> Result<()> {
        match &self.entrants {
            Entrants::Armies(armies) => {
                armies.iter().zip(&plan.entrants).try_for_each(|(it, name)| {
                    let mirror = Duel::new(self.rules.clone(), [it.clone(), it.clone()], None);
                    mirror.map(drop).with_context(|| format!("cannot field `{name}`"))
                })
            }
            Entrants::Players(players, settings) => {
                self.begin(players, settings, plan, fixture).map(drop)
            }
        }
    }

    fn begin(
        &self,
        players: &[Entrant],
        settings: &MatchArgs,
        plan: &Plan,
        fixture: Fixture,
    ) -> Result<Session> {
        let mut skirmish = settings.terms.skirmish();
        skirmish.seats = fixture.seats.map(|entrant| players[entrant].clone()).into();
        skirmish.seed = plan.seed_of(fixture);
        Ok(Session::skirmish(self.rules.clone(), &skirmish)?)
    }

    pub(super) fn play(&self, plan: &Plan, fixture: Fixture) -> Result<Game> {
        let game = match &self.entrants {
            Entrants::Armies(armies) => self.fight(armies, plan, fixture),
            Entrants::Players(players, settings) => {
                let session = self.begin(players, settings, plan, fixture);
                session.map(|session| play_out(session, settings, fixture))
            }
        };
        let [first, second] = fixture.seats.map(|entrant| &plan.entrants[entrant]);
        let seed = plan.seed_of(fixture);
        game.with_context(|| format!("cannot play `{first}` against `{second}` with seed {seed}"))
    }

    fn fight(&self, armies: &[Army], plan: &Plan, fixture: Fixture) -> Result<Game> {
        let sides = fixture.seats.map(|entrant| armies[entrant].clone());
        match Duel::new(self.rules.clone(), sides, None)?.fight(plan.seed_of(fixture)) {
            // Two that can never meet have drawn.
            Err(bartizan_runtime::DuelError::NoGround) => {
                Ok(Game { fixture, winner: None, millis: 0, points: [0; 2] })
            }
            fight => fight.map_err(Into::into).map(|fight| {
                let points = [fight.lost[1], fight.lost[0]];
                Game { fixture, winner: fight.winner, millis: fight.millis, points }
            }),
        }
    }
}

fn play_out(mut session: Session, settings: &MatchArgs, fixture: Fixture) -> Game {
    let end = 1000 * u64::from(settings.seconds);
    while session.view().winners().is_none() && session.view().clock() < end {
        session.tick();
    }
    let (view, seats) = (session.view(), [PlayerId(1), PlayerId(2)]);
    let winner = seats.iter().position(|seat| view.winners() == Some(std::slice::from_ref(seat)));
    Game { fixture, winner, millis: view.clock(), points: seats.map(|seat| view.score(seat)) }
}
