//! A match to try things in. All that is done to it is done as a step of a rule test, so it can be
//! written out as one.

use std::sync::Arc;

use bartizan_rules::{KindId, Rules, TechId, TerrainId};
use bartizan_sim::{Command, EntityId, Event, PlayerId, Refusal, Vec2};
use toml::Value;

use super::Problem;
use super::file::TestFile;
use super::script::{self, Keys, name, number, point};
use super::stage::Stage;
use crate::{Driver, Session};

/// What each player has of each resource.
const STOCK: u32 = 5000;
/// The corners of the water, in a game that has ships.
const WATER: [[u32; 2]; 2] = [[0, 36], [47, 47]];

/// One player of a [`Sandbox`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Side {
    /// The name of its civilisation. With none, it leads the first.
    pub civ: Option<String>,
    /// Players on one team are allies.
    pub team: Option<u32>,
}

/// Why something cannot be done in a [`Sandbox`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SandboxError(String);

impl From<Problem> for SandboxError {
    fn from(problem: Problem) -> Self {
        Self(problem.to_string())
    }
}

/// A small open map on which anything can be placed for anyone.
pub struct Sandbox {
    stage: Stage,
    sides: Vec<Side>,
    steps: Vec<Keys>,
    /// The game time at the end of the last step.
    recorded: u64,
}

/// What the first thing that cannot cross plain ground sails on.
fn water(rules: &Rules) -> Option<TerrainId> {
    let domains = rules.roster().kinds().filter_map(|kind| kind.movement.as_ref()?.domain);
    let ground = rules.ground()?;
    let seas = domains.filter(|&domain| !rules.allows(Some(domain), ground));
    let mut terrains = seas.filter_map(|sea| rules.domains.get(sea)).flat_map(|sea| &sea.terrains);
    terrains.find(|&&it| rules.terrains.get(it).is_some_and(|it| it.liquid)).copied()
}

/// The text of a test.
fn write(rules: &Rules, title: &str, sides: &[Side], steps: &[Keys]) -> String {
    let list = |items: Vec<Keys>| -> String {
        items.into_iter().map(|item| format!("  {},\n", Value::from(item))).collect()
    };
    let stock = rules.resources.iter().map(|(id, _)| name(rules, id).to_lowercase());
    let stock = stock.fold(Keys::default(), |stock, name| stock.with(&name, STOCK));
    let players = sides.iter().map(|Side { civ, team }| {
        Keys::default()
            .with_any("civ", civ.clone())
            .with_any("team", *team)
            .with("stock", stock.clone())
    });
    let map = water(rules).map(|water| {
        let area = Keys::of("from", WATER[0].to_vec()).with("to", WATER[1].to_vec());
        let map = Keys::of("areas", vec![area.with("terrain", name(rules, water))]);
        format!("map = {}\n", Value::from(map))
    });
    let (title, map) = (Value::from(title), map.unwrap_or_default());
    let (players, steps) = (list(players.collect()), list(steps.to_vec()));
    format!("[[test]]\nname = {title}\nplayers = [\n{players}]\n{map}steps = [\n{steps}]\n")
}

impl Sandbox {
    /// An empty one, with two players or more.
    pub fn new(rules: &Arc<Rules>, sides: &[Side]) -> Result<Self, SandboxError> {
        let file = toml::from_str::<TestFile>(&write(rules, "", sides, &[]));
        let file = file.map_err(|error| SandboxError(error.to_string()))?;
        let stage = Stage::set_up(rules, &file.test[0])?;
        Ok(Self { stage, sides: sides.to_vec(), steps: Vec::new(), recorded: 0 })
    }

    /// Its players, from seat 1.
    pub fn sides(&self) -> &[Side] {
        &self.sides
    }

    /// Whether nothing has been done in it.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// Creates entities free and finished: one at `at`, or several on the free ground round it.
    pub fn place(
        &mut self,
        kind: KindId,
        owner: PlayerId,
        at: Vec2,
        count: u32,
    ) -> Result<(), SandboxError> {
        let (session, label) = (&self.stage.session, self.fresh_label(kind));
        let at = session.view().ground().clamp(at);
        let step =
            Keys::of("place", name(session.rules(), kind)).with("as", label).for_player(owner);
        Ok(self
            .take(step.with("at", point(at)).with_any("count", Some(count).filter(|&it| it > 1)))?)
    }

    /// Completes a tech for a player, free, whatever it requires.
    pub fn grant(&mut self, seat: PlayerId, tech: TechId) -> Result<(), SandboxError> {
        Ok(self.take(Keys::of("grant", name(self.stage.session.rules(), tech)).for_player(seat))?)
    }

    /// Another, under `rules` and for `sides`, with all that was placed and granted in this one that
    /// still can be. No order has been given in it, and no time has passed.
    pub fn rewound(&self, rules: &Arc<Rules>, sides: &[Side]) -> Result<Self, SandboxError> {
        let mut fresh = Self::new(rules, sides)?;
        let is_set_up =
            |step: &&Keys| ["place", "grant"].iter().any(|key| step.0.contains_key(*key));
        self.steps.iter().filter(is_set_up).for_each(|step| _ = fresh.take(step.clone()));
        Ok(fresh)
    }

    /// All that has been done, as a rule test that expects what that comes to under the rules in
    /// force. The rules may have changed along the way, so it is played again from the start.
    pub fn to_test(&self, title: &str) -> Result<String, SandboxError> {
        let steps: Vec<_> = self.steps.iter().cloned().chain(self.pause()).collect();
        let seats = steps.iter().filter_map(|step| step.0.get("player")?.as_integer());
        // An idle seat matters only if it is on a team, whose bonus it may bring.
        let teamed = self.sides.iter().rposition(|side| side.team.is_some()).map_or(0, |it| it + 1);
        let seats = (seats.fold(2, i64::max) as usize).max(teamed).min(self.sides.len());
        let mut again = Self::new(self.stage.session.rules(), &self.sides[..seats])?;
        for (number, step) in (1..).zip(steps) {
            again.take(step).map_err(|problem| {
                SandboxError(format!(
                    "played again under the rules as they are now, step {number} fails: {problem}"
                ))
            })?;
        }
        let expectations = again.outcome().into_iter().map(|readings| Keys::of("expect", readings));
        let steps: Vec<_> = again.steps.iter().cloned().chain(expectations).collect();
        Ok(write(again.stage.session.rules(), title, &again.sides, &steps))
    }

    /// The readings of each thing that was placed, and of each player's stocks that have changed.
    fn outcome(&self) -> Vec<Keys> {
        let (view, rules) = (self.stage.session.view(), self.stage.session.rules());
        let placed = self.steps.iter().filter(|step| step.0.contains_key("place"));
        let groups = placed.filter_map(|step| {
            let label = step.0.get("as")?.as_str()?;
            let members = self.stage.labels.get(label)?.iter().filter_map(|&id| view.get(id));
            let living: Vec<_> = members.filter(|entity| entity.alive).collect();
            let key = |reading| format!("{label}.{reading}");
            let readings = Keys::of(&key("count"), living.len() as i64);
            let [only] = living[..] else { return Some(readings) };
            let about = |axis: bartizan_sim::Fixed| {
                let axis = axis.to_num::<f64>();
                only.kind
                    .movement
                    .as_ref()
                    .map(|_| vec![number((axis - 0.5).floor()), number((axis + 0.5).ceil())])
            };
            let points = view.hit_points(&only).map(|points| number(points.to_num()));
            let readings = readings.with_any(&key("hp"), points);
            Some(
                readings
                    .with_any(&key("x"), about(only.at.x))
                    .with_any(&key("y"), about(only.at.y)),
            )
        });
        let stocks = view.seats().filter_map(|seat| {
            let player = view.player(seat)?;
            let changed = rules.resources.iter().filter(|&(id, _)| player.stock(id) != STOCK);
            let readings = changed.fold(Keys::default(), |readings, (id, _)| {
                let key = format!("player{}.{}", seat.0, name(rules, id).to_lowercase());
                readings.with(&key, number(player.stock(id).to_num()))
            });
            Some(readings).filter(|readings| !readings.0.is_empty())
        });
        groups.chain(stocks).collect()
    }

    /// The time that has passed since the last step, as a step. Before the first it counts for nothing.
    fn pause(&self) -> Option<Keys> {
        let passed = self.stage.session.view().clock() - self.recorded;
        (passed > 0 && !self.is_empty()).then(|| Keys::of("wait", passed as f64 / 1000.0))
    }

    fn take(&mut self, step: Keys) -> Result<(), Problem> {
        let pause = self.pause();
        let parsed =
            step.0.clone().try_into().map_err(|error| Problem::Written(format!("{error}")));
        self.stage.take(&parsed?)?;
        self.steps.extend(pause.into_iter().chain([step]));
        self.recorded = self.stage.session.view().clock();
        Ok(())
    }

    fn fresh_label(&self, kind: KindId) -> String {
        let full = self.stage.session.rules().names().of(kind);
        let word = full.rsplit('.').next().unwrap_or_default().to_lowercase();
        // `player1` would be taken for a seat.
        let word = if word == "player" { "thing".to_owned() } else { word };
        let mut labels = (1..).map(|number| format!("{word}{number}"));
        labels.find(|label| !self.stage.labels.contains_key(label)).unwrap_or(word)
    }

    /// Labels that between them stand for just these entities. Any that are lacking are given out.
    fn labels(&mut self, ids: &[EntityId]) -> Vec<String> {
        let (mut left, mut labels) = (ids.to_vec(), Vec::new());
        for (label, group) in &self.stage.labels {
            if !group.is_empty() && group.iter().all(|id| left.contains(id)) {
                left.retain(|id| !group.contains(id));
                labels.push(label.clone());
            }
        }
        labels.extend(left.into_iter().filter_map(|id| self.single_out(id)));
        labels
    }

    fn single_out(&mut self, id: EntityId) -> Option<String> {
        let view = self.stage.session.view();
        let (entity, rules) = (view.get(id)?, view.rules());
        let kind = entity.kind.forms.entity.thawed();
        let label = self.fresh_label(kind);
        let step = Keys::of("find", name(rules, kind)).with("as", label.as_str());
        let step = step.for_player(entity.owner).with("at", point(entity.at));
        drop(view);
        self.take(step).ok().map(|()| label)
    }
}

impl Driver for Sandbox {
    fn session(&self) -> &Session {
        &self.stage.session
    }

    /// As in a test, one tick passes with it.
    fn order(&mut self, seat: PlayerId, command: &Command) -> Result<(), Refusal> {
        let (view, rules) = (self.stage.session.view(), self.stage.session.rules().clone());
        view.check(seat, command)?;
        // A test knows who gives an order only by whom it is given to.
        let spokesman = view.entities().find(|it| command.by.is_empty() && it.owner == seat);
        let by: Vec<_> = command.by.iter().copied().chain(spokesman.map(|it| it.id)).collect();
        drop(view);
        let by = match &self.labels(&by)[..] {
            [] => return Err(Refusal::Nobody),
            [only] => Value::from(only.as_str()),
            several => Value::from(several.to_vec()),
        };
        let step = script::order(&rules, command.action, |target| self.labels(&[target]).pop());
        let step = step.with("by", by).with_any("queued", command.queued.then_some(true));
        self.take(step).map_err(|_| Refusal::Unable)
    }

    fn play_tick(&mut self) -> &[Event] {
        self.stage.session.tick()
    }

    fn swap_rules(&mut self, rules: &Arc<Rules>) -> Result<(), crate::SwapError> {
        self.stage.session.swap_rules(rules)
    }
}
