//! The pages about the whole game: the index, the tech trees and the table of counters.

use std::collections::BTreeSet;

use bartizan_rules::api::Condition;
use bartizan_rules::{CivId, Kind};
use bartizan_runtime::syllabus::{Lesson, syllabus};
use bartizan_sim::Product;
use maud::{Markup, html};
use rayon::prelude::*;

use super::counters::{Counters, MOST_FIGHTERS};
use super::site::Site;
use crate::cli::shared::markup::heat;

const AUTOMATIC: &str = "Techs that complete by themselves";

fn heading_of(kind: &Kind) -> &'static str {
    match kind.creatable().filter(|made| !made.at.is_empty()) {
        Some(_) if kind.constructable().is_some() => "Buildings",
        Some(_) => "Units",
        None => "Everything else",
    }
}

impl Site<'_> {
    pub(super) fn overviews(&self) -> Vec<(String, String)> {
        let trees = self.trees.par_iter().map(|(civ, path)| (path.clone(), self.tree(*civ)));
        let mut pages: Vec<_> = trees.collect();
        pages.push(("index.html".to_owned(), self.index()));
        pages.extend(self.counters.iter().map(|it| ("counters.html".to_owned(), self.table(it))));
        pages
    }

    fn index(&self) -> String {
        let roster = self.progress.roster();
        let listed = |heading: &'static str| {
            let products = self.pages.keys().copied().filter(|&product| match product {
                Product::Kind(id) => roster.kind(id).is_some_and(|it| heading_of(it) == heading),
                Product::Tech(id) => {
                    let is_automatic = roster.tech(id).is_some_and(|it| it.automatic);
                    heading == if is_automatic { AUTOMATIC } else { "Techs" }
                }
            });
            let mut products: Vec<_> = products.collect();
            products.sort_by_key(|&product| self.title(product).to_lowercase());
            // Namesakes are told apart by what the rules call them.
            let note = |product| match product {
                _ if products
                    .iter()
                    .filter(|&&it| self.title(it) == self.title(product))
                    .count()
                    == 1 =>
                {
                    ""
                }
                Product::Kind(id) => self.rules.short_name(id),
                Product::Tech(id) => self.rules.short_name(id),
            };
            self.section(heading, products.iter().map(|&product| self.chip(product, note(product))))
        };
        let body = html! {
            h1 { (self.rules.game.name) }
            p.faded { "Figures are those of a player of no civilisation who has just started." }
            table {
                @for pack in self.rules.packs() {
                    tr { th { (pack.name()) } td { (pack.version()) } td { (pack.description()) } }
                }
            }
            @for heading in ["Units", "Buildings", "Techs", "Everything else", AUTOMATIC] { (listed(heading)) }
        };
        self.page(&self.rules.game.name, body)
    }

    /// A chip that says which techs must be bought first, the ages apart.
    fn lesson(&self, lesson: &Lesson) -> Markup {
        let (roster, ages) = (self.progress.roster(), &self.rules.game.ages);
        let requires = lesson.product.needs(roster).into_iter().flat_map(|(_, requires)| requires);
        let is_bought = |tech| roster.tech(tech).is_some_and(|it| !it.automatic);
        let earlier = requires.filter_map(|condition| match *condition {
            Condition::Tech(tech) if is_bought(tech) && !ages.contains(&tech) => {
                Some(format!("after {}", self.title(Product::Tech(tech))))
            }
            _ => None,
        });
        let chip = self.chip(lesson.product, &Vec::from_iter(earlier).join(", "));
        html! { @if lesson.withheld { span.withheld title="Withheld" { (chip) } } @else { (chip) } }
    }

    fn tree(&self, civ: Option<CivId>) -> String {
        let people = |civ: Option<CivId>| self.rules.civs.get(civ?);
        let (title, syllabus) =
            (people(civ).map_or("Tech tree", |it| &it.name), syllabus(self.rules, civ));
        let eras: BTreeSet<_> = syllabus.iter().flat_map(|it| &it.1).map(|it| it.era).collect();
        let age = |era: usize| self.rules.game.ages.get(era.checked_sub(1)?);
        let body = html! {
            nav {
                @for (civ, path) in &self.trees {
                    @if let Some(people) = people(*civ) { a href=(path) { (people.name) } }
                }
            }
            h1 { (title) }
            @if let Some(people) = people(civ) { p { (people.description) } }
            table {
                thead { tr {
                    th {}
                    @for &era in &eras {
                        th { @if let Some(&age) = age(era) { (self.link(Product::Tech(age))) } }
                    }
                } }
                @for (maker, lessons) in &syllabus {
                    tr {
                        th { (self.chip(Product::Kind(*maker), "")) }
                        @for &era in &eras {
                            td { .chips {
                                @for lesson in lessons.iter().filter(|it| it.era == era) { (self.lesson(lesson)) }
                            } }
                        }
                    }
                }
            }
        };
        self.page(title, body)
    }

    fn table(&self, counters: &Counters) -> String {
        let army = |&(kind, count)| html! { span { (count) " " (self.link(Product::Kind(kind))) } };
        let body = html! {
            h1 { "Counters" }
            p {
                "Armies of about the same price fight once on open ground, with no techs and nobody to "
                "manage them. A cell is the percentage of its price that the column loses, less the "
                "percentage that the row does: +100 is a win for the row with no loss."
                @if counters.beyond > 0 {
                    " Only the first " (MOST_FIGHTERS) " fighters are here; " (counters.beyond) " are left out."
                }
            }
            .wide { table.grid {
                thead { tr { th {} @for column in &counters.armies { th { (army(column)) } } } }
                tbody {
                    @for row in &counters.armies {
                        tr {
                            th { (army(row)) }
                            @for column in &counters.armies {
                                @match counters.margin(row.0, column.0) {
                                    Some(margin) => td style=(heat(margin)) { (format!("{:+.0}", 100.0 * margin)) },
                                    None => td {},
                                }
                            }
                        }
                    }
                }
            } }
        };
        self.page("Counters", body)
    }
}
