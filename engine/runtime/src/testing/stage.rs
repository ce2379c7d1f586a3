//! The match that a test plays, with the labels that its steps have given out.

use std::collections::BTreeMap;
use std::sync::Arc;

use bartizan_ai::Computer;
use bartizan_rules::{Rules, closest};
use bartizan_sim::{Contest, Reveal, TileRect, Vec2};
use bartizan_sim::{EntityId, Fixed, Ground, MAX_ENTITIES, Placement, PlayerId, Seat, Setup, Sim};
use toml::Table;

use super::file::{Point, Step, Test, Victory, needed};
use super::readings::Expectation;
use super::{Problem, Result};
use crate::{Session, SkirmishError};

/// The longest that one step may let time pass, in game seconds.
const LONGEST_WAIT: f64 = 86_400.0;

pub(super) struct Stage {
    pub(super) session: Session,
    pub(super) labels: BTreeMap<String, Vec<EntityId>>,
}

impl Stage {
    pub(super) fn set_up(rules: &Arc<Rules>, test: &Test) -> Result<Self> {
        if let Some(pack) = rules.interface() {
            return Err(Problem::Written(
                SkirmishError::Interface(pack.name().to_owned()).to_string(),
            ));
        }
        let terrain =
            |name: &Option<String>| name.as_ref().map(|name| rules.find(name)).transpose();
        let plain = terrain(&test.map.terrain)?.or(rules.ground());
        let plain = plain
            .ok_or_else(|| Problem::Written(bartizan_mapgen::MapError::NoTerrain.to_string()))?;
        let mut ground = Ground::new(test.map.size.unwrap_or(48), plain)?;
        for area in &test.map.areas {
            let (from, to) = (ground.clamp(area.from.into()), ground.clamp(area.to.into()));
            let first = Vec2::new(from.x.min(to.x), from.y.min(to.y)).tile();
            let last = Vec2::new(from.x.max(to.x), from.y.max(to.y)).tile();
            let terrain = terrain(&area.terrain)?;
            TileRect { first, last }
                .tiles()
                .for_each(|tile| ground.shape(tile, terrain, area.height));
        }
        let mut seats = Vec::new();
        for player in &test.players {
            seats.push(Seat {
                civ: player
                    .civ
                    .as_ref()
                    .map(|name| rules.find(name))
                    .transpose()?
                    .or(rules.civs.first()),
                team: player.team,
                techs: player
                    .techs
                    .iter()
                    .map(|name| Ok(rules.find(name)?))
                    .collect::<Result<_>>()?,
                ..Seat::default()
            });
        }
        let (seed, contest) = (test.seed.unwrap_or(1), contest(rules, test)?);
        if seats.is_empty() || seats.len() == 1 && !contest.decisive {
            seats.resize(2, Seat { civ: rules.civs.first(), ..Seat::default() });
        }
        let setup = Setup {
            seed,
            ground,
            entities: Vec::new(),
            population_limit: Some(test.population_limit.unwrap_or(200)),
            contest,
            reveal: if test.map.explored == Some(false) { Reveal::Nothing } else { Reveal::Ground },
            seats,
        };
        let mut sim = Sim::new(rules.clone(), setup)?;
        let mut computers = Vec::new();
        // The stock is what the test says, whatever the set-up's upgrades have granted.
        for (seat, player) in (1..).map(PlayerId).zip(&test.players) {
            for (name, amount) in &player.stock {
                sim.set_stock(seat, rules.find(name)?, amount.0);
            }
            if let Some(name) = &player.computer {
                computers.push(Computer::new(seat, rules.find(name)?, seed));
            }
        }
        Ok(Self { session: Session::new(sim, computers), labels: BTreeMap::new() })
    }

    /// The same match, by way of a save.
    pub(super) fn twin(&self) -> Result<Self> {
        let session = Session::load(self.session.rules(), &self.session.save())?;
        Ok(Self { session, labels: self.labels.clone() })
    }

    pub(super) fn seconds(&self) -> f64 {
        self.session.view().clock() as f64 / 1000.0
    }

    pub(super) fn take(&mut self, step: &Step) -> Result<()> {
        if let Some(name) = &step.place {
            step.only("place", &["place", "at", "as", "player", "count", "to", "hp", "stance"])?;
            self.place(name, step)
        } else if let Some(verb) = &step.order {
            self.order(verb, step)
        } else if let Some(seconds) = step.wait {
            step.only("wait", &["wait", "while"])?;
            let (end, constants) =
                (self.seconds() + span(seconds.0.to_num())?, self.constants(step)?);
            while self.seconds() < end - 1e-6 {
                self.tick(&constants)?;
            }
            Ok(())
        } else if let Some(readings) = &step.expect {
            step.only("expect", &["expect"])?;
            self.verify(&self.expectations(readings)?)
        } else if let Some(readings) = &step.until {
            step.only("until", &["until", "seconds", "while"])?;
            self.until(readings, step.seconds.unwrap_or([0.0, 600.0]), &self.constants(step)?)
        } else if let Some(readings) = &step.set {
            step.only("set", &["set"])?;
            self.set(readings)
        } else if let Some(name) = &step.find {
            step.only("find", &["find", "player", "at", "as"])?;
            self.find(name, step)
        } else if let Some(name) = &step.grant {
            step.only("grant", &["grant", "player"])?;
            let (seat, tech) =
                (self.seat(step.player.unwrap_or(1))?, self.session.rules().find(name)?);
            self.session.sim.grant(seat, tech);
            Ok(())
        } else {
            Err(Problem::Written(
                "a step needs one of place, order, wait, expect, until, set, grant and find"
                    .to_owned(),
            ))
        }
    }

    /// What must hold after every tick of a step.
    fn constants(&self, step: &Step) -> Result<Vec<Expectation>> {
        step.throughout.as_ref().map_or(Ok(Vec::new()), |readings| self.expectations(readings))
    }

    fn tick(&mut self, constants: &[Expectation]) -> Result<()> {
        self.session.tick();
        self.verify(constants).map_err(|problem| match problem {
            Problem::Mismatch { expected, found } => {
                Problem::Mismatch { expected: format!("{expected} all the while"), found }
            }
            other => other,
        })
    }

    fn until(
        &mut self,
        readings: &Table,
        [least, most]: [f64; 2],
        constants: &[Expectation],
    ) -> Result<()> {
        let (expectations, start) = (self.expectations(readings)?, self.seconds());
        let (least, most) = (span(least)?, span(most.min(LONGEST_WAIT))?);
        loop {
            let taken = self.seconds() - start;
            let tick = f64::from(self.session.rules().game.tick) / 1000.0;
            match self.verify(&expectations) {
                Ok(()) if taken >= least - 1e-6 => return Ok(()),
                Ok(()) => {
                    let expected = format!("this to take from {least} to {most} s");
                    return Err(Problem::Mismatch {
                        expected,
                        found: format!("that it took {taken:.2} s"),
                    });
                }
                Err(Problem::Mismatch { expected, found }) if taken + tick > most + 1e-6 => {
                    return Err(Problem::Mismatch {
                        expected: format!("{expected} within {most} s"),
                        found,
                    });
                }
                Err(Problem::Mismatch { .. }) => self.tick(constants)?,
                Err(other) => return Err(other),
            }
        }
    }

    fn place(&mut self, name: &str, step: &Step) -> Result<()> {
        let rules = self.session.rules().clone();
        let (kind, owner) = (rules.find(name)?, self.seat(step.player.unwrap_or(1))?);
        let stance = step.stance.as_ref().map(|name| rules.find(name)).transpose()?;
        let at = self.point(needed(step.at, "at")?)?;
        let spots = match (step.to, step.count) {
            (Some(_), Some(_)) => {
                return Err(Problem::Written("give `count` or `to`, not both".to_owned()));
            }
            (Some(to), None) => line(at, self.point(to)?),
            (None, Some(count)) => {
                let view = self.session.view();
                let free = view
                    .kind(owner, kind)
                    .into_iter()
                    .flat_map(|kind| view.free_spots(owner, kind, at));
                let spots: Vec<_> = free.take(MAX_ENTITIES.min(count as usize)).collect();
                if spots.len() < count as usize {
                    return Err(Problem::Written(format!(
                        "the map has free ground for only {} of these",
                        spots.len()
                    )));
                }
                spots
            }
            (None, None) => vec![at],
        };
        let sim = &mut self.session.sim;
        let placed: Vec<_> =
            spots.into_iter().filter_map(|at| sim.place(Placement { kind, owner, at })).collect();
        for &id in &placed {
            stance.inspect(|&stance| sim.set_stance(id, stance));
            step.hp.inspect(|hp| sim.set_hit_points(id, hp.0));
        }
        self.label(step, placed);
        Ok(())
    }

    fn find(&mut self, name: &str, step: &Step) -> Result<()> {
        let (seat, kind) = (self.seat(step.player.unwrap_or(1))?, self.session.rules().find(name)?);
        needed(step.label.as_ref(), "as")?;
        let (view, at) = (self.session.view(), step.at.map(|at| self.point(at)).transpose()?);
        let fitting =
            view.entities().filter(|it| it.owner == seat && it.kind.forms.entity.thawed() == kind);
        let is_new = |id: &EntityId| self.labels.values().all(|group| !group.contains(id));
        let found = match at {
            Some(at) => Vec::from_iter(
                fitting.min_by_key(|it| (it.at - at).length_squared()).map(|it| it.id),
            ),
            None => fitting.filter(|it| it.alive).map(|it| it.id).filter(is_new).collect(),
        };
        drop(view);
        self.label(step, found);
        Ok(())
    }

    pub(super) fn label(&mut self, step: &Step, entities: Vec<EntityId>) {
        if let Some(label) = &step.label {
            self.labels.entry(label.clone()).or_default().extend(entities);
        }
    }

    pub(super) fn labelled(&self, label: &str) -> Result<&[EntityId]> {
        self.labels.get(label).map(Vec::as_slice).ok_or_else(|| {
            Problem::Written(unknown("label", label, self.labels.keys().map(String::as_str)))
        })
    }

    pub(super) fn seat(&self, number: u8) -> Result<PlayerId> {
        let seat =
            Some(PlayerId(number)).filter(|&seat| self.session.view().player(seat).is_some());
        seat.ok_or_else(|| {
            Problem::Written(format!("there is no player {number}; list more `players`"))
        })
    }

    pub(super) fn point(&self, point: Point) -> Result<Vec2> {
        let (at, side) = (Vec2::from(point), self.session.view().ground().side());
        if [at.x, at.y].iter().all(|axis| (Fixed::ZERO..=Fixed::from_num(side)).contains(axis)) {
            return Ok(at);
        }
        Err(Problem::Written(format!(
            "[{}, {}] is off the map, which is {side} tiles a side",
            at.x, at.y
        )))
    }
}

fn contest(rules: &Rules, test: &Test) -> Result<Contest> {
    let mut contest = Contest::default();
    (contest.decisive, contest.victory) = match &test.victory {
        None | Some(Victory::Usual(false)) => (false, None),
        Some(Victory::Usual(true)) => (true, rules.victories.first()),
        Some(Victory::Named(name)) => (true, Some(rules.find(name)?)),
    };
    contest.mode = test.mode.as_ref().map(|name| rules.find(name)).transpose()?;
    contest.difficulty = test.difficulty.as_ref().map(|name| rules.find(name)).transpose()?;
    (contest.goal, contest.locked_teams, contest.cheats) =
        (test.goal, test.locked_teams, test.cheats);
    Ok(contest)
}

/// A complaint about a word that is none of `known`.
pub(super) fn unknown<'a>(
    noun: &str,
    word: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> String {
    let hint = match closest(word, known.clone()) {
        Some(near) => format!("did you mean `{near}`?"),
        None if known.clone().next().is_none() => "there is none yet".to_owned(),
        None => format!("there are: {}", known.collect::<Vec<_>>().join(", ")),
    };
    format!("no {noun} is called `{word}`; {hint}")
}

fn span(seconds: f64) -> Result<f64> {
    let fitting = Some(seconds).filter(|seconds| (0.0..=LONGEST_WAIT).contains(seconds));
    fitting.ok_or_else(|| {
        Problem::Written(format!("a step may take from 0 to {LONGEST_WAIT} s, not {seconds}"))
    })
}

/// One point on each tile from `from` to `to`.
fn line(from: Vec2, to: Vec2) -> Vec<Vec2> {
    let (first, last) = (from.tile(), to.tile());
    let steps = (last.x - first.x).abs().max((last.y - first.y).abs());
    let way = last.middle() - first.middle();
    let along = |step| first.middle() + way * (Fixed::from_num(step) / i64::from(steps.max(1)));
    (0..=steps).map(|step| along(step).tile().middle()).collect()
}
