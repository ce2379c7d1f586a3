//! The page of one entity or tech.

use bartizan_rules::api::Condition;
use bartizan_rules::{Card, Kind, KindId, TechId};
use bartizan_sim::Product;
use maud::{Markup, html};
use rayon::prelude::*;

use super::site::Site;

/// How many of a fighter's best and worst matches are shown.
const COUNTERS_SHOWN: usize = 8;

impl Site<'_> {
    pub(super) fn cards(&self) -> Vec<(String, String)> {
        let pages = self.pages.par_iter();
        pages.filter_map(|(&product, path)| Some((path.clone(), self.card(product)?))).collect()
    }

    fn card(&self, product: Product) -> Option<String> {
        let (rules, progress, roster) = (self.rules, &self.progress, self.progress.roster());
        let (card, description, links) = match product {
            Product::Kind(id) => (
                Card::of_kind(rules, progress, id)?,
                &roster.kind(id)?.description,
                self.of_entity(id),
            ),
            Product::Tech(id) => (
                Card::of_tech(rules, progress, id)?,
                &roster.tech(id)?.description,
                self.of_tech(id),
            ),
        };
        let (at, requires) = product.needs(self.progress.roster()).unzip();
        let makers = self.entities(|kind| at.is_some_and(|at| at.selects(&kind.labels)));
        let body = html! {
            header {
                @if let Some(picture) = self.pictures.of(product) { img src=(picture) alt=""; }
                div {
                    h1 { (self.title(product)) }
                    p { (description) }
                    small { (card.name) @for alias in &card.aliases { ", " (alias) } }
                }
            }
            (figures(&card))
            @if let Some(requires) = requires.filter(|it| !it.is_empty()) {
                h2 { "Requires" }
                (self.conditions(requires))
            }
            (self.section("Made by", makers.into_iter().map(|it| self.chip(Product::Kind(it), ""))))
            (links)
        };
        Some(self.page(self.title(product), body))
    }

    fn conditions(&self, conditions: &[Condition]) -> Markup {
        let one = |condition: &Condition| match condition {
            &Condition::Tech(tech) => self.link(Product::Tech(tech)),
            &Condition::Civilisation(civ) => {
                html! { "Leading the " (self.rules.civs.get(civ).map_or("", |it| &it.name)) }
            }
            Condition::AtLeast(some) => html! { (some.count) " of" (self.conditions(&some.of)) },
            Condition::AllOf(all) => html! { "All of" (self.conditions(&all.of)) },
            Condition::NoneOf(none) => html! { "None of" (self.conditions(&none.of)) },
            Condition::Owns(owns) => html! {
                "Owning " (owns.count)
                @for (place, kind) in self.entities(|it| owns.what.selects(&it.labels)).iter().enumerate() {
                    (if place == 0 { " " } else { " or " }) (self.link(Product::Kind(*kind)))
                }
            },
            _ => html! { "Something that holds only of an entity" },
        };
        html! { ul { @for condition in conditions { li { (one(condition)) } } } }
    }

    fn improves(&self, tech: TechId, kind: &Kind) -> bool {
        let upgrades = self.progress.roster().tech(tech).into_iter().flat_map(|it| &it.upgrades);
        let mut upgrades = upgrades.filter_map(|&id| self.rules.upgrade(id));
        upgrades.any(|it| it.to.selects(&kind.labels) && !it.except.selects(&kind.labels))
    }

    fn of_entity(&self, id: KindId) -> Markup {
        let roster = self.progress.roster();
        let forms: Vec<_> = roster.kinds().filter(|kind| kind.forms.entity == id).collect();
        let made = self.pages.keys().filter(|&&product| {
            let at = product.needs(self.progress.roster()).map(|(at, _)| at);
            at.is_some_and(|at| forms.iter().any(|form| at.selects(&form.labels)))
        });
        let bought = roster.techs().filter(|(_, tech)| !tech.automatic);
        let techs = bought.filter(|&(tech, _)| forms.iter().any(|it| self.improves(tech, it)));
        let record = self.counters.as_ref().map(|it| it.record(id)).unwrap_or_default();
        let rival = |&(kind, margin): &(KindId, f64)| {
            self.chip(Product::Kind(kind), &format!("{:+.0}", 100.0 * margin))
        };
        let best = record.iter().filter(|it| it.1 > 0.0).take(COUNTERS_SHOWN);
        let worst = record.iter().rev().filter(|it| it.1 < 0.0).take(COUNTERS_SHOWN);
        html! {
            (self.section("Makes", made.map(|&product| self.chip(product, ""))))
            (self.section("Strong against", best.map(rival)))
            (self.section("Weak against", worst.map(rival)))
            (self.section("Improved by", techs.map(|(tech, _)| self.chip(Product::Tech(tech), ""))))
        }
    }

    fn of_tech(&self, id: TechId) -> Markup {
        let upgrades = self.progress.roster().tech(id).into_iter().flat_map(|it| &it.upgrades);
        let upgrades: Vec<_> = upgrades.filter_map(|&it| self.rules.upgrade(it)).collect();
        let enabled =
            self.entities(|kind| upgrades.iter().any(|it| it.enable.selects(&kind.labels)));
        let opened = self.pages.keys().filter(|&&product| {
            matches!(product, Product::Kind(kind) if enabled.contains(&kind))
                || product
                    .needs(self.progress.roster())
                    .is_some_and(|(_, all)| Condition::techs_in(all).contains(&id))
        });
        let chip = |kind| self.chip(Product::Kind(kind), "");
        html! {
            (self.section("Improves", self.entities(|it| self.improves(id, it)).into_iter().map(chip)))
            (self.section("Turns them into", upgrades.iter().filter_map(|it| it.becomes).map(chip)))
            (self.section("Leads to", opened.map(|&product| self.chip(product, ""))))
        }
    }
}

/// Each figure opens on the lines that made it.
fn figures(card: &Card) -> Markup {
    html! {
        table {
            @for stat in &card.stats {
                @if let Some(figure) = &stat.figure {
                    tr {
                        th { (stat.key.replace('_', " ")) }
                        td { details {
                            summary { (figure.to_string()) }
                            @for reason in &stat.reasons {
                                div { code { (reason.text) } " " small { (reason.cause.to_string()) " " (reason.source) } }
                            }
                        } }
                    }
                }
            }
        }
    }
}
