//! The figures of the end screen.

use std::collections::BTreeSet;

use bartizan_rules::Kind;
use bartizan_rules::api::Measure;
use bartizan_sim::{PlayerId, Tally, View};

use crate::hud::standings::item_name;
use crate::words::{Words, clock_time};

/// The most kinds of monument that get a column.
const MOST_MONUMENTS: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    /// The more the better.
    Gain,
    /// Nobody is best at it.
    Loss,
    Percent,
    /// The sooner the better.
    Time,
}

#[derive(Clone)]
pub(super) struct Column {
    /// With `{1}` for the name, if there is one. If empty, the name is the heading.
    pattern: &'static str,
    name: String,
    pub(super) unit: Unit,
    /// For each of the report's entries.
    pub(super) values: Vec<Option<u64>>,
}

impl Column {
    pub(super) fn heading(&self, words: &Words) -> String {
        let name = words.of(&self.name);
        if self.pattern.is_empty() { name.to_owned() } else { words.fill(self.pattern, &[&name]) }
    }

    pub(super) fn text(&self, row: usize) -> String {
        match (self.values[row], self.unit) {
            (None, _) => "–".to_owned(),
            (Some(value), Unit::Percent) => format!("{value}%"),
            (Some(value), Unit::Time) => clock_time(value),
            (Some(value), _) => value.to_string(),
        }
    }

    /// The value to be marked, if any stands out.
    pub(super) fn best(&self) -> Option<u64> {
        let values = self.values.iter().flatten().copied();
        let best = if self.unit == Unit::Time { values.min() } else { values.max() };
        best.filter(|_| self.unit != Unit::Loss && self.values.iter().any(|it| *it != best))
    }
}

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) seat: PlayerId,
    pub(super) won: bool,
    pub(super) defeated: bool,
    pub(super) tally: Tally,
}

#[derive(Clone)]
pub(crate) struct Report {
    /// The game time, in milliseconds.
    pub(super) clock: u64,
    /// By seat while the match goes on. At its end, the winners first, and then by score.
    pub(super) entries: Vec<Entry>,
    /// Each with the name of its tab.
    pub(super) tables: Vec<(&'static str, Vec<Column>)>,
}

/// Fills columns in for the players.
struct Clerk<'a>(&'a [Entry]);

impl Clerk<'_> {
    fn named(
        &self,
        pattern: &'static str,
        name: &str,
        unit: Unit,
        value: impl Fn(&Entry) -> Option<u64>,
    ) -> Column {
        Column { pattern, name: name.to_owned(), unit, values: self.0.iter().map(value).collect() }
    }

    fn count(&self, heading: &'static str, unit: Unit, value: impl Fn(&Tally) -> u64) -> Column {
        self.named(heading, "", unit, |entry| Some(value(&entry.tally)))
    }

    fn score(&self, view: &View<'_>) -> Vec<Column> {
        let parts = view.rules().game.score.iter();
        let parts = parts.map(|part| {
            self.named("", &part.name, Unit::Gain, |it| Some(view.score_in(it.seat, part)))
        });
        parts.chain([self.named("Total", "", Unit::Gain, |it| Some(view.score(it.seat)))]).collect()
    }

    fn military(&self) -> Vec<Column> {
        vec![
            self.count("Units killed", Unit::Gain, |it| (it.kills - it.razed).into()),
            self.count("Units lost", Unit::Loss, |it| (it.losses - it.ruins).into()),
            self.count("Buildings razed", Unit::Gain, |it| it.razed.into()),
            self.count("Buildings lost", Unit::Loss, |it| it.ruins.into()),
            self.count("Won over", Unit::Gain, |it| it.converted.into()),
            self.count("Largest army", Unit::Gain, |it| it.most_soldiers.into()),
        ]
    }

    fn economy(&self, view: &View<'_>) -> Vec<Column> {
        let gathered = view.rules().resources.iter().map(|(id, resource)| {
            let amount =
                |it: &Entry| Some(it.tally.harvest.get(&id).map_or(0, |it| it.saturating_to_num()));
            self.named("{1} gathered", &resource.name, Unit::Gain, amount)
        });
        let dealt = [
            self.count("Profit from trade", Unit::Gain, |it| it.traded.saturating_to_num()),
            self.count("Tribute sent", Unit::Gain, |it| it.sent),
            self.count("Tribute received", Unit::Loss, |it| it.received),
        ];
        gathered.chain(dealt).collect()
    }

    fn technology(&self, view: &View<'_>) -> Vec<Column> {
        let ages = view.rules().game.ages.iter().filter_map(|age| {
            let name = &view.rules().roster().tech(*age)?.name;
            Some(self.named("", name, Unit::Time, |it| it.tally.ages.get(age).copied()))
        });
        let explored = |it: &Entry| Some((view.share_explored(it.seat) * 100).saturating_to_num());
        let rest = [
            self.count("Techs researched", Unit::Gain, |it| it.techs.into()),
            self.named("Map explored", "", Unit::Percent, explored),
        ];
        ages.filter(|age| age.values.iter().any(|it| *it != Some(0))).chain(rest).collect()
    }

    fn society(&self, view: &View<'_>) -> Vec<Column> {
        let rules = view.rules();
        let terms = rules.game.score.iter().flat_map(|part| &part.terms);
        let terms: Vec<_> = terms.filter(|term| term.of == Measure::ValueOwned).collect();
        // A monument is what can win a match, or what the score singles out.
        let is_monument = |kind: &Kind| {
            kind.countdown.is_some() || terms.iter().any(|term| term.what.selects(&kind.labels))
        };
        let kinds = rules.roster().kinds().filter(|kind| kind.is_entity() && is_monument(kind));
        let names: BTreeSet<_> = kinds.map(|kind| &kind.name).collect();
        let built = view.entities().filter(|it| it.alive && is_monument(it.kind));
        let built: Vec<_> = built.filter(|it| view.site(it).is_none()).collect();
        let monuments = names.into_iter().take(MOST_MONUMENTS).map(|name| {
            self.named("{1} owned", name, Unit::Gain, |entry| {
                let own = built.iter().filter(|it| it.owner == entry.seat && it.kind.name == *name);
                Some(own.count() as u64)
            })
        });
        let items =
            item_name(view).map(|name| {
                [
                    self.named("{1} held", name, Unit::Gain, |it| {
                        Some(view.items_held(it.seat) as u64)
                    }),
                    self.named("{1} income", name, Unit::Gain, |it| {
                        Some(it.tally.treasure.saturating_to_num())
                    }),
                ]
            });
        let people = [
            self.count("Most workers", Unit::Gain, |it| it.most_workers.into()),
            self.count("Units trained", Unit::Gain, |it| it.trained.into()),
            self.count("Buildings raised", Unit::Gain, |it| it.built.into()),
        ];
        monuments.chain(items.into_iter().flatten()).chain(people).collect()
    }
}

impl Report {
    pub(crate) fn of(view: &View<'_>) -> Self {
        let entries = view.seats().filter_map(|seat| {
            let (player, winners) = (view.player(seat)?, view.winners().unwrap_or_default());
            let (won, defeated) = (winners.contains(&seat), player.defeated);
            Some(Entry { seat, won, defeated, tally: player.tally.clone() })
        });
        let mut entries: Vec<_> = entries.collect();
        if view.winners().is_some() {
            entries.sort_by_cached_key(|it| std::cmp::Reverse((it.won, view.score(it.seat))));
        }
        let clerk = Clerk(&entries);
        let tables = vec![
            ("Score", clerk.score(view)),
            ("Military", clerk.military()),
            ("Economy", clerk.economy(view)),
            ("Technology", clerk.technology(view)),
            ("Society", clerk.society(view)),
        ];
        Self { clock: view.clock(), entries, tables }
    }

    /// The figure under a heading, for a seat.
    #[cfg(test)]
    pub(crate) fn figure(&self, heading: &str, seat: PlayerId) -> Option<String> {
        let mut columns = self.tables.iter().flat_map(|(_, columns)| columns);
        let column = columns.find(|it| it.heading(&Words::default()) == heading)?;
        Some(column.text(self.entries.iter().position(|entry| entry.seat == seat)?))
    }
}
