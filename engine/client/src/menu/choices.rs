//! What is chosen in a game's lobby.

use bartizan_rules::api::Victory;
use bartizan_rules::{Id, Rules, Table};
use bartizan_runtime::{Entrant, Skirmish};
use bartizan_sim::{MAP_SIDES, MAX_PLAYERS, PlayerId, Reveal};
use serde::{Deserialize, Serialize};

pub(super) const MOST_TEAMS: u32 = 8;

/// One seat. Rules are kept by their full names, and `None` is the game's usual choice.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Place {
    pub(super) person: bool,
    /// Whether it is for a guest.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) open: bool,
    /// With `None`, one is drawn by lot.
    pub(super) civ: Option<String>,
    pub(super) team: Option<u32>,
    pub(super) difficulty: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Shown {
    #[default]
    Nothing,
    Ground,
    Everything,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Choices {
    pub(super) mods: Vec<String>,
    pub(super) map: Option<String>,
    pub(super) size: Option<u32>,
    /// With `None`, each match has a new one.
    pub(super) seed: Option<u64>,
    pub(super) mode: Option<String>,
    pub(super) victory: Option<String>,
    pub(super) goal: Option<u32>,
    pub(super) wealth: Option<String>,
    pub(super) age: Option<String>,
    pub(super) all_researched: bool,
    pub(super) population: Option<u32>,
    pub(super) reveal: Shown,
    pub(super) lock_teams: bool,
    pub(super) all_techs: bool,
    pub(super) cheats: bool,
    pub(super) seats: Vec<Place>,
}

impl Default for Choices {
    fn default() -> Self {
        Self {
            mods: Vec::new(),
            map: None,
            size: None,
            seed: None,
            mode: None,
            victory: None,
            goal: None,
            wealth: None,
            age: None,
            all_researched: false,
            population: None,
            reveal: Shown::Nothing,
            lock_teams: false,
            all_techs: false,
            cheats: true,
            seats: vec![Place { person: true, ..Place::default() }, Place::default()],
        }
    }
}

/// The row that has this full name.
fn named<'a, I: Id, T>(
    rules: &Rules,
    table: &'a Table<I, T>,
    name: &Option<String>,
) -> Option<&'a T> {
    table.iter().find(|(id, _)| Some(rules.names().of(*id)) == name.as_deref()).map(|(_, row)| row)
}

/// The same; or else the first.
pub(super) fn chosen<'a, I: Id, T>(
    rules: &Rules,
    table: &'a Table<I, T>,
    name: &Option<String>,
) -> Option<&'a T> {
    named(rules, table, name).or_else(|| table.get(table.first()?))
}

fn forget_unknown<I: Id, T>(rules: &Rules, table: &Table<I, T>, name: &mut Option<String>) {
    if named(rules, table, name).is_none() {
        *name = None;
    }
}

impl Choices {
    pub(crate) fn own_seat(&self) -> Option<PlayerId> {
        self.seats.iter().position(|place| place.person).map(|index| PlayerId(index as u8 + 1))
    }

    /// The victory in force, which the mode may decide.
    pub(super) fn victory_in<'a>(&self, rules: &'a Rules) -> Option<&'a Victory> {
        let forced = chosen(rules, &rules.modes, &self.mode).and_then(|mode| mode.victory);
        forced.and_then(|id| rules.victories.get(id)).or(chosen(
            rules,
            &rules.victories,
            &self.victory,
        ))
    }

    /// Drops whatever these rules do not offer. They may have been edited, and so may the file.
    pub(super) fn fit(&mut self, rules: &Rules) {
        let game = &rules.game;
        forget_unknown(rules, &rules.maps, &mut self.map);
        forget_unknown(rules, &rules.modes, &mut self.mode);
        forget_unknown(rules, &rules.victories, &mut self.victory);
        forget_unknown(rules, &rules.wealths, &mut self.wealth);
        self.age.take_if(|age| game.ages.iter().all(|&known| rules.names().of(known) != age));
        self.size.take_if(|side| !MAP_SIDES.contains(side));
        self.population.take_if(|limit| !(game.lowest_limit..=game.highest_limit).contains(limit));
        let victory = self.victory_in(rules).filter(|it| it.time.or(it.score).is_some());
        self.goal.take_if(|goal| victory.is_none_or(|victory| !victory.goals.contains(goal)));
        self.seats.resize(self.seats.len().clamp(1, MAX_PLAYERS), Place::default());
        let mut seated = false;
        for place in &mut self.seats {
            place.person &= !seated;
            seated |= place.person;
            place.team.take_if(|team| !(1..=MOST_TEAMS).contains(team));
            forget_unknown(rules, &rules.civs, &mut place.civ);
            forget_unknown(rules, &rules.difficulties, &mut place.difficulty);
        }
    }

    /// The match that they make. What is left to chance follows from `luck`.
    pub(crate) fn skirmish(&self, rules: &Rules, luck: u64) -> Skirmish {
        let mut own = self.clone();
        own.fit(rules);
        let mut skirmish = Skirmish::default();
        skirmish.seed = own.seed.unwrap_or(luck);
        // Nobody draws a people again until all have been drawn.
        let mut lots = Vec::from_iter(rules.civs.iter().map(|(id, _)| rules.names().of(id)));
        fastrand::Rng::with_seed(skirmish.seed).shuffle(&mut lots);
        lots.sort_by_key(|&civ| own.seats.iter().any(|place| place.civ.as_deref() == Some(civ)));
        let mut lots = lots.into_iter().cycle().map(str::to_owned);
        let seats = own.seats.into_iter().map(|place| {
            let mut entrant = Entrant::default();
            (entrant.person, entrant.team) = (place.person || place.open, place.team);
            entrant.difficulty = place.difficulty.filter(|_| !place.person);
            entrant.civ = place.civ.or_else(|| lots.next());
            entrant
        });
        skirmish.seats = seats.collect();
        (skirmish.map, skirmish.size) = (own.map, own.size);
        (skirmish.mode, skirmish.victory, skirmish.goal) = (own.mode, own.victory, own.goal);
        (skirmish.wealth, skirmish.population_limit) = (own.wealth, own.population);
        (skirmish.age, skirmish.all_researched) = (own.age, own.all_researched);
        (skirmish.locked_teams, skirmish.all_techs) = (own.lock_teams, own.all_techs);
        skirmish.cheats = own.cheats;
        skirmish.reveal = match own.reveal {
            Shown::Nothing => Reveal::Nothing,
            Shown::Ground => Reveal::Ground,
            Shown::Everything => Reveal::Everything,
        };
        skirmish
    }
}
