//! Readings such as `house.hp` and `player1.wood`, and the values expected of them.

use std::fmt;

use bartizan_rules::api::AnyAttribute;
use bartizan_rules::{AttributeId, KindId, ResourceId, SubjectId, TechId, TerrainId};
use bartizan_sim::{Entity, EntityId, Fixed, PlayerId, Tally, Tile, View};
use toml::{Table, Value};

use super::file::Number;
use super::stage::{Stage, unknown};
use super::{Problem, Result};

/// How far a reading may be from a single number.
const TOLERANCE: f64 = 0.01;

#[derive(Clone, Copy, PartialEq)]
enum Found {
    Number(f64),
    Truth(bool),
}

#[derive(Clone, Copy)]
enum Wanted {
    Exactly(Found),
    Between(f64, f64),
}

type Gauge = fn(&View<'_>, &Entity<'_>) -> Found;

/// Of the living members of a group together.
type Survey = fn(&[Entity<'_>]) -> Option<Fixed>;

enum Reading {
    Alive(Vec<EntityId>),
    Count(Vec<EntityId>),
    /// Of each living member; with the flag, of remains too.
    Each(Vec<EntityId>, Gauge, bool),
    Whole(Vec<EntityId>, Survey),
    Stock(PlayerId, ResourceId),
    Population(PlayerId),
    Room(PlayerId),
    Worth(PlayerId),
    Terrain(PlayerId, TerrainId),
    /// Whether each living member is in a form.
    Is(Vec<EntityId>, SubjectId),
    /// Whether each member, living or not, shows an animation.
    Plays(Vec<EntityId>, String),
    Sounds(Vec<EntityId>, String),
    Level(Vec<EntityId>, AttributeId),
    Tallied(PlayerId, fn(&Tally) -> u32),
    Missiles(PlayerId),
    /// How many of a group are there as remains.
    Remains(Vec<EntityId>),
    Defeated(PlayerId),
    Won(PlayerId),
    /// Of one part, by its place in the game's list, or of all.
    Score(PlayerId, Option<usize>),
    /// The seconds left of the first of its countdowns to end, or 0.
    Countdown(PlayerId),
    Owns(PlayerId, KindId),
    Has(PlayerId, TechId),
    Sees(PlayerId, Vec<EntityId>),
    Knows(PlayerId, Vec<EntityId>),
    /// How many tiles pass a test.
    Tiles(PlayerId, fn(&View<'_>, PlayerId, Tile) -> bool),
}

pub(super) struct Expectation {
    key: String,
    reading: Reading,
    wanted: Wanted,
}

/// Rounded, so that a range's ends are not missed by the last bit of a fixed-point number.
fn number(value: impl Into<Option<Fixed>>) -> Found {
    Found::Number((value.into().unwrap_or_default().to_num::<f64>() * 1e6).round() / 1e6)
}

fn count(count: usize) -> Found {
    Found::Number(count as f64)
}

const GAUGES: &[(&str, Gauge)] = &[
    ("hp", |view, entity| number(view.hit_points(entity))),
    ("max_hp", |_, entity| {
        number(entity.kind.health.as_ref().map(|health| Fixed::from_num(health.max)))
    }),
    ("x", |_, entity| number(entity.at.x)),
    ("y", |_, entity| number(entity.at.y)),
    ("speed", |view, entity| number(view.velocity(entity).length())),
    ("speed_x", |view, entity| number(view.velocity(entity).x)),
    ("speed_y", |view, entity| number(view.velocity(entity).y)),
    ("facing_x", |view, entity| number(view.pose(entity).map(|pose| pose.facing.x))),
    ("facing_y", |view, entity| number(view.pose(entity).map(|pose| pose.facing.y))),
    ("inside", |view, entity| Found::Truth(view.container(entity).is_some())),
    ("holds", |view, entity| count(view.occupants(entity).count())),
    ("locked", |view, entity| Found::Truth(view.is_locked(entity) == Some(true))),
    ("owner", |_, entity| count(entity.owner.0.into())),
    ("idle", |view, entity| Found::Truth(view.is_idle(entity))),
    ("begun", |view, entity| Found::Truth(view.site(entity).is_none_or(|site| site.begun))),
    ("complete", |view, entity| Found::Truth(view.site(entity).is_none())),
    ("progress", |view, entity| number(view.site(entity).map_or(Fixed::ONE, |site| site.progress))),
    ("stock", |view, entity| number(view.stock(entity))),
    ("load", |view, entity| number(view.load(entity).map(|load| load.amount))),
    ("queue", |view, entity| count(view.queue(entity).map_or(0, |queue| queue.items.len()))),
];

const SURVEYS: &[(&str, Survey)] = &[
    ("span_x", |group| span(group.iter().map(|member| member.at.x))),
    ("span_y", |group| span(group.iter().map(|member| member.at.y))),
    ("gap", |group| {
        let pairs =
            (1..).zip(group).flat_map(|(next, a)| group[next..].iter().map(move |b| (a, b)));
        pairs.map(|(a, b)| a.shape().gap(b.shape())).min()
    }),
];

fn span(values: impl Iterator<Item = Fixed> + Clone) -> Option<Fixed> {
    Some(values.clone().max()? - values.min()?)
}

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{}", (number * 1000.0).round() / 1000.0),
            Self::Truth(truth) => write!(f, "{truth}"),
        }
    }
}

impl fmt::Display for Wanted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(found) => write!(f, "{found}"),
            Self::Between(low, high) => write!(f, "[{low}, {high}]"),
        }
    }
}

impl Wanted {
    fn parse(key: &str, value: &Value) -> Result<Self> {
        let plain = |value: &Value| {
            value.as_float().or(value.as_integer().map(|n| n as f64)).filter(|n| !n.is_nan())
        };
        let wanted = match value {
            Value::Boolean(truth) => Some(Self::Exactly(Found::Truth(*truth))),
            Value::Array(ends) if ends.len() == 2 => plain(&ends[0])
                .zip(plain(&ends[1]))
                .filter(|(low, high)| low <= high)
                .map(|(low, high)| Self::Between(low, high)),
            other => plain(other).map(|number| Self::Exactly(Found::Number(number))),
        };
        wanted.ok_or_else(|| {
            Problem::Written(format!(
                "`{key}` needs a number, a range [LOW, HIGH], true or false, not {value}"
            ))
        })
    }

    /// `None` if one is a number and the other is not.
    fn admits(self, found: Found) -> Option<bool> {
        match (self, found) {
            (Self::Exactly(Found::Truth(wanted)), Found::Truth(found)) => Some(wanted == found),
            (Self::Exactly(Found::Number(wanted)), Found::Number(found)) => {
                Some((wanted - found).abs() <= TOLERANCE)
            }
            (Self::Between(low, high), Found::Number(found)) => Some((low..=high).contains(&found)),
            _ => None,
        }
    }
}

impl Reading {
    /// Every value that must be as wanted.
    fn take(&self, view: &View<'_>) -> Vec<Found> {
        let living = |id: &EntityId| view.get(*id).filter(|entity| entity.alive);
        let of_player = |seat: &PlayerId| view.player(*seat);
        match self {
            Self::Alive(group) => {
                group.iter().map(|id| Found::Truth(living(id).is_some())).collect()
            }
            Self::Count(group) => vec![count(group.iter().filter_map(living).count())],
            Self::Each(group, gauge, remains) => {
                let members = group.iter().filter_map(|&id| view.get(id));
                let read = members
                    .filter(|member| member.alive || *remains && view.stock(member).is_some());
                read.map(|member| gauge(view, &member)).collect()
            }
            Self::Whole(group, survey) => {
                let members: Vec<_> = group.iter().filter_map(living).collect();
                survey(&members).map(number).into_iter().collect()
            }
            Self::Knows(seat, group) => {
                let standing = |id| view.believed(*seat, id).is_some_and(|entity| entity.alive);
                group.iter().map(|&id| Found::Truth(standing(id))).collect()
            }
            Self::Tiles(seat, test) => {
                vec![count(view.ground().tiles().filter(|&tile| test(view, *seat, tile)).count())]
            }
            Self::Stock(seat, resource) => {
                vec![number(of_player(seat).map(|player| player.stock(*resource)))]
            }
            Self::Population(seat) => vec![count(view.population(*seat) as usize)],
            Self::Room(seat) => vec![count(view.room(*seat) as usize)],
            Self::Worth(seat) => vec![count(view.worth(*seat) as usize)],
            Self::Terrain(seat, terrain) => {
                let is_of = |&tile: &Tile| view.believed_terrain(*seat, tile) == Some(*terrain);
                vec![count(view.ground().tiles().filter(is_of).count())]
            }
            Self::Is(group, subject) => {
                let members = group.iter().filter_map(living);
                members.map(|member| Found::Truth(member.kind.labels.contains(subject))).collect()
            }
            Self::Plays(group, name) => {
                let plays = |member| {
                    view.animation(&member)
                        .map_or("Stand", |it| it.short())
                        .eq_ignore_ascii_case(name)
                };
                group.iter().filter_map(|&id| view.get(id)).map(plays).map(Found::Truth).collect()
            }
            Self::Sounds(group, name) => {
                let sounds = |member| {
                    view.sound(&member).is_some_and(|it| it.short().eq_ignore_ascii_case(name))
                };
                group.iter().filter_map(|&id| view.get(id)).map(sounds).map(Found::Truth).collect()
            }
            Self::Level(group, attribute) => {
                let level = |member| {
                    view.level(&member, AnyAttribute::Attribute(*attribute)).map(|it| it.0)
                };
                group.iter().filter_map(living).map(level).map(number).collect()
            }
            Self::Tallied(seat, read) => {
                vec![count(of_player(seat).map_or(0, |it| read(&it.tally)) as usize)]
            }
            Self::Missiles(seat) => {
                vec![count(view.missiles().filter(|it| it.owner == *seat).count())]
            }
            Self::Remains(group) => {
                vec![count(
                    group.iter().filter_map(|&id| view.get(id)).filter(|it| !it.alive).count(),
                )]
            }
            Self::Defeated(seat) => {
                vec![Found::Truth(of_player(seat).is_some_and(|player| player.defeated))]
            }
            Self::Won(seat) => {
                vec![Found::Truth(view.winners().is_some_and(|it| it.contains(seat)))]
            }
            Self::Score(seat, part) => {
                let part = part.and_then(|part| view.rules().game.score.get(part));
                vec![count(part.map_or(view.score(*seat), |it| view.score_in(*seat, it)) as usize)]
            }
            Self::Countdown(seat) => {
                let own = view.countdowns().iter().filter(|it| it.owner == *seat);
                let left = own.map(|it| it.ends.saturating_sub(view.clock())).min();
                vec![Found::Number(left.unwrap_or(0) as f64 / 1000.0)]
            }
            Self::Owns(seat, id) => {
                // A state that belongs to no variant stands for that state of each.
                let forms = view.census(*seat).filter(|(kind, _)| {
                    let entity = view.kind(*seat, kind.forms.entity).unwrap_or(kind);
                    [kind.id, kind.forms.plain, entity.id, kind.as_variant(entity)].contains(id)
                });
                vec![count(forms.map(|(_, count)| count as usize).sum())]
            }
            Self::Has(seat, tech) => {
                vec![Found::Truth(view.progress(*seat).is_some_and(|progress| progress.has(*tech)))]
            }
            Self::Sees(seat, group) => group
                .iter()
                .filter_map(living)
                .map(|member| Found::Truth(view.sees(*seat, &member)))
                .collect(),
        }
    }
}

/// The entries of a table by their dotted keys, whether or not those were written in quotes.
fn flatten<'a>(prefix: &str, table: &'a Table, entries: &mut Vec<(String, &'a Value)>) {
    for (key, value) in table {
        match value {
            Value::Table(inner) => flatten(&format!("{prefix}{key}."), inner, entries),
            value => entries.push((format!("{prefix}{key}"), value)),
        }
    }
}

impl Stage {
    fn reading(&self, key: &str) -> Result<Reading> {
        let Some((subject, what)) = key.split_once('.') else {
            return Err(Problem::Written(format!(
                "`{key}` is no reading; write LABEL.WHAT or playerN.WHAT"
            )));
        };
        let seat = subject.strip_prefix("player").and_then(|number| number.parse().ok());
        let Some(seat) = seat.filter(|_| !self.labels.contains_key(subject)) else {
            let group = self.labelled(subject)?.to_vec();
            if let Some(name) = what.strip_prefix("is.") {
                return Ok(Reading::Is(group, self.session.rules().find(name)?));
            } else if let Some(name) = what.strip_prefix("plays.") {
                return Ok(Reading::Plays(group, name.to_owned()));
            } else if let Some(name) = what.strip_prefix("sounds.") {
                return Ok(Reading::Sounds(group, name.to_owned()));
            } else if let Some(name) = what.strip_prefix("level.") {
                return Ok(Reading::Level(group, self.session.rules().find(name)?));
            } else if let Some((_, survey)) = SURVEYS.iter().find(|(name, _)| *name == what) {
                return Ok(Reading::Whole(group, *survey));
            }
            return match (what, GAUGES.iter().find(|(name, _)| *name == what)) {
                ("alive", _) => Ok(Reading::Alive(group)),
                ("remains", _) => Ok(Reading::Remains(group)),
                ("count", _) => Ok(Reading::Count(group)),
                (_, Some((_, gauge))) => Ok(Reading::Each(group, *gauge, what == "stock")),
                (_, None) => {
                    let known = ["alive", "count", "remains"]
                        .into_iter()
                        .chain(GAUGES.iter().map(|(name, _)| *name));
                    let known = known.chain(SURVEYS.iter().map(|(name, _)| *name));
                    Err(Problem::Written(unknown("reading", what, known)))
                }
            };
        };
        let (seat, rules) = (self.seat(seat)?, self.session.rules());
        Ok(match (what, what.split_once('.')) {
            ("population", _) => Reading::Population(seat),
            ("kills", _) => Reading::Tallied(seat, |tally| tally.kills),
            ("cut_chains", _) => Reading::Tallied(seat, |tally| tally.cut_chains),
            ("missiles", _) => Reading::Missiles(seat),
            ("room", _) => Reading::Room(seat),
            ("worth", _) => Reading::Worth(seat),
            (_, Some(("terrain", name))) => Reading::Terrain(seat, rules.find(name)?),
            ("defeated", _) => Reading::Defeated(seat),
            ("won", _) => Reading::Won(seat),
            ("countdown", _) => Reading::Countdown(seat),
            ("score", _) => Reading::Score(seat, None),
            (_, Some(("score", name))) => {
                let names = rules.game.score.iter().map(|part| part.name.as_str());
                let part = names.clone().position(|known| known.eq_ignore_ascii_case(name));
                let miss = || Problem::Written(unknown("score", name, names));
                Reading::Score(seat, Some(part.ok_or_else(miss)?))
            }
            ("tiles_seen", _) => {
                Reading::Tiles(seat, |view, seat, tile| view.sees_tile(seat, tile))
            }
            ("tiles_explored", _) => {
                Reading::Tiles(seat, |view, seat, tile| view.has_explored(seat, tile))
            }
            (_, Some(("knows", label))) => Reading::Knows(seat, self.labelled(label)?.to_vec()),
            (_, Some(("count", name))) => Reading::Owns(seat, rules.find(name)?),
            (_, Some(("has", name))) => Reading::Has(seat, rules.find(name)?),
            (_, Some(("sees", label))) => Reading::Sees(seat, self.labelled(label)?.to_vec()),
            (name, _) => Reading::Stock(seat, rules.find(name)?),
        })
    }

    pub(super) fn expectations(&self, table: &Table) -> Result<Vec<Expectation>> {
        let mut entries = Vec::new();
        flatten("", table, &mut entries);
        if entries.is_empty() {
            return Err(Problem::Written("this step has no readings".to_owned()));
        }
        let expectations = entries.into_iter().map(|(key, value)| {
            Ok(Expectation {
                reading: self.reading(&key)?,
                wanted: Wanted::parse(&key, value)?,
                key,
            })
        });
        expectations.collect()
    }

    pub(super) fn verify(&self, expectations: &[Expectation]) -> Result<()> {
        let view = self.session.view();
        for Expectation { key, reading, wanted } in expectations {
            let found = reading.take(&view);
            let found = match found.iter().find(|&&found| wanted.admits(found) != Some(true)) {
                Some(&found) if wanted.admits(found).is_none() => {
                    return Err(Problem::Written(format!(
                        "`{key}` reads like {found}, and so can never be {wanted}"
                    )));
                }
                Some(found) => found.to_string(),
                None if found.is_empty() => "none of them alive".to_owned(),
                None => continue,
            };
            return Err(Problem::Mismatch { expected: format!("{key} = {wanted}"), found });
        }
        Ok(())
    }

    pub(super) fn set(&mut self, table: &Table) -> Result<()> {
        for Expectation { key, reading, wanted } in self.expectations(table)? {
            let Wanted::Exactly(Found::Number(amount)) = wanted else {
                return Err(Problem::Written(format!("`{key}` can only be set to a number")));
            };
            let Number(amount) = Number::try_from(amount).map_err(Problem::Written)?;
            match reading {
                Reading::Stock(seat, resource) => {
                    self.session.sim.set_stock(seat, resource, amount)
                }
                Reading::Each(group, ..) if key.ends_with(".hp") => {
                    group.into_iter().for_each(|id| self.session.sim.set_hit_points(id, amount));
                }
                _ => {
                    return Err(Problem::Written(format!(
                        "`{key}` cannot be set; hit points and stockpiles can"
                    )));
                }
            }
        }
        Ok(())
    }
}
