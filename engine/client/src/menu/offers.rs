//! What the lobby's lists hold.

use std::collections::BTreeSet;

use bartizan_rules::api::Victory;
use bartizan_rules::{Id, Rules, Table};

use super::choices::{MOST_TEAMS, Shown};
use super::picker::Offer;
use crate::words::{Words, clock_time};

/// The sides that are offered in a game that names no sizes.
const SIDES: [u32; 7] = [64, 96, 120, 144, 168, 200, 240];
/// A finer range of population limits is offered in larger steps.
const MOST_LIMITS: u32 = 56;

type Named = Vec<Offer<Option<String>>>;

/// Who is to have a seat.
#[derive(PartialEq)]
pub(super) enum Sitter {
    You,
    Guest,
    /// With its difficulty.
    Computer(Option<String>),
}

#[derive(Clone, Copy)]
pub(super) struct Offers<'a> {
    pub(super) rules: &'a Rules,
    pub(super) words: &'a Words,
}

impl Offers<'_> {
    fn plain<T>(self, value: T, title: &str, help: &str) -> Offer<T> {
        Offer::new(value, self.words.of(title), self.words.of(help))
    }

    pub(super) fn name<I: Id>(self, id: I) -> Option<String> {
        Some(self.rules.names().of(id).to_owned())
    }

    /// A table's rows by their full names. `texts` gives a row's name and its description.
    pub(super) fn all<I: Id, T>(
        self,
        table: &Table<I, T>,
        texts: impl Fn(&T) -> (&str, &str),
    ) -> Named {
        let offers =
            table.iter().map(|(id, row)| self.plain(self.name(id), texts(row).0, texts(row).1));
        offers.collect()
    }

    pub(super) fn players(self, hosting: bool) -> Vec<Offer<Sitter>> {
        let computers = self.all(&self.rules.difficulties, |it| (&it.name, &it.description));
        let computers = computers.into_iter().map(|Offer { value, title, help }| {
            Offer::new(Sitter::Computer(value), self.words.fill("Computer: {1}", &[&title]), &help)
        });
        let own = self.plain(Sitter::You, "You", "With no seat of your own, you watch.");
        let open = self.plain(
            Sitter::Guest,
            "Open",
            "For a guest. Until one comes, the computer plays it.",
        );
        [own].into_iter().chain(hosting.then_some(open)).chain(computers).collect()
    }

    pub(super) fn civs(self) -> Named {
        let mut civs = self.all(&self.rules.civs, |it| (&it.name, &it.description));
        civs.sort_by(|a, b| a.title.cmp(&b.title));
        [self.plain(None, "Random", "")].into_iter().chain(civs).collect()
    }

    pub(super) fn teams(self) -> Vec<Offer<Option<u32>>> {
        let help = self.words.of("Those of one team start as allies, and win together.");
        let teams = (1..=MOST_TEAMS).map(|team| Offer::new(Some(team), team, help));
        [Offer::new(None, "–", help)].into_iter().chain(teams).collect()
    }

    pub(super) fn sizes(self, chosen: Option<u32>) -> Vec<Offer<Option<u32>>> {
        let named = self.rules.map_sizes.iter().map(|(_, it)| Offer {
            title: format!("{} ({})", self.words.of(&it.name), it.side),
            ..self.plain(Some(it.side), "", &it.description)
        });
        let mut sizes: Vec<_> = named.collect();
        let unnamed = SIDES.into_iter().filter(|_| self.rules.map_sizes.first().is_none());
        for side in unnamed.chain(chosen) {
            if sizes.iter().all(|size| size.value != Some(side)) {
                sizes.push(Offer::new(Some(side), format!("{side} × {side}"), ""));
            }
        }
        sizes.push(self.plain(None, "To suit", "The map grows with the number of players."));
        sizes.sort_by_key(|size| size.value);
        sizes
    }

    /// `None` is the victory's own.
    pub(super) fn goals(self, victory: &Victory) -> Vec<Offer<Option<u32>>> {
        let Some(usual) = victory.time.or(victory.score) else { return Vec::new() };
        let goals = BTreeSet::from_iter(victory.goals.iter().copied().chain([usual]));
        let title = |goal: u32| match victory.time {
            Some(_) => clock_time(u64::from(goal) * 1000),
            None => self.words.fill("{1} points", &[&goal]),
        };
        goals
            .into_iter()
            .map(|goal| Offer::new((goal != usual).then_some(goal), title(goal), ""))
            .collect()
    }

    /// Those with no description say what they give.
    pub(super) fn wealths(self) -> Named {
        let (rules, words) = (self.rules, self.words);
        let mut offers = self.all(&rules.wealths, |it| (&it.name, &it.description));
        for (offer, (_, wealth)) in
            offers.iter_mut().zip(rules.wealths.iter()).filter(|it| it.0.help.is_empty())
        {
            let stock = if wealth.stock.is_empty() { &rules.game.stock } else { &wealth.stock };
            let amounts = stock.iter().filter_map(|(&id, amount)| {
                Some(format!("{} {amount}", words.of(&rules.resources.get(id)?.name)))
            });
            offer.help = Vec::from_iter(amounts).join(", ");
        }
        offers
    }

    /// Each an age, and whether all is researched.
    pub(super) fn ages(self) -> Vec<Offer<(Option<String>, bool)>> {
        let (roster, mut offers) = (self.rules.roster(), Vec::new());
        for (id, age) in self.rules.game.ages.iter().filter_map(|&id| Some((id, roster.tech(id)?)))
        {
            let comes_anyway = offers.is_empty() && age.automatic;
            offers.push(self.plain(
                (self.name(id).filter(|_| !comes_anyway), false),
                &age.name,
                "",
            ));
        }
        if offers.first().is_none_or(|first| first.value.0.is_some()) {
            offers.insert(0, self.plain((None, false), "The beginning", ""));
        }
        let help = "Everyone starts with every tech that they could have.";
        offers.extend(
            roster.techs().next().map(|_| self.plain((None, true), "All researched", help)),
        );
        offers
    }

    /// `None` is the game's own.
    pub(super) fn limits(self, chosen: Option<u32>) -> Vec<Offer<Option<u32>>> {
        let game = &self.rules.game;
        let (usual, step) = (game.population_limit, game.limit_step.max(1));
        let stride =
            (game.highest_limit.saturating_sub(game.lowest_limit) / step / MOST_LIMITS + 1) * step;
        let steps = (game.lowest_limit..=game.highest_limit).step_by(stride as usize);
        let highest = Some(game.highest_limit).filter(|&highest| highest >= game.lowest_limit);
        let limits = BTreeSet::from_iter(steps.chain([usual]).chain(highest).chain(chosen));
        let help = self.words.of("The most room that a player can have.");
        limits
            .into_iter()
            .map(|limit| Offer::new((limit != usual).then_some(limit), limit, help))
            .collect()
    }

    pub(super) fn reveals(self) -> Vec<Offer<Shown>> {
        vec![
            self.plain(Shown::Nothing, "Unexplored", "Players know only what they have seen."),
            self.plain(Shown::Ground, "Explored", "The land is known, but not who is on it."),
            self.plain(Shown::Everything, "All visible", "There is no fog."),
        ]
    }
}
