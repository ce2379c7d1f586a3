//! What the tooltips of buttons and figures say.

use bartizan_rules::api::{Amounts, AnyAttribute};
use bartizan_rules::{ActiveId, Card, Cause};
use bartizan_sim::{Action, Command, Entity, Product, Refusal, View};
use egui::Rect;

use super::buttons::{BATCH, Button};
use super::{Tip, stats, theme};
use crate::client::Client;

/// The most lines that explain one figure. The earliest are left out.
const MOST_REASONS: usize = 14;

/// What pressing a button once takes from the stockpile.
pub(super) fn price<'a>(view: &View<'a>, lead: &Entity<'a>, button: Button) -> Amounts {
    let price = match button {
        Button::Offer(product) => view.terms(lead.owner, product).map(|terms| terms.price()),
        Button::Use(id) => {
            lead.kind.casts.iter().find(|cast| cast.active.id == id).map(|cast| cast.cost.clone())
        }
        Button::Deal(resource, buying) => lead.kind.exchange.as_ref().and_then(|exchange| {
            let price = view.price(lead, resource, buying)?.try_into().ok()?;
            Some(Amounts::from([if buying {
                (exchange.currency, price)
            } else {
                (resource, exchange.lot)
            }]))
        }),
        _ => None,
    };
    price.unwrap_or_default()
}

impl Client {
    pub(super) fn help<'a>(
        &self,
        view: &View<'a>,
        lead: &Entity<'a>,
        button: Button,
        about: Rect,
    ) -> Tip {
        let (rules, words) = (view.rules(), &self.words);
        let tip = match button {
            Button::Offer(product) => {
                let mut tip = self.product_help(view, product, about);
                let order = Command::new([lead.id], Action::Make { product, count: 1 });
                if let Err(refusal @ Refusal::Requires(_)) = view.check(self.seat, &order) {
                    tip.lines.push((words.refusal(refusal, rules), theme::BAD));
                }
                tip
            }
            Button::Deal(resource, buying) => {
                let name =
                    |id| words.of(rules.resources.get(id).map_or("", |resource| &resource.name));
                let price = view.price(lead, resource, buying).unwrap_or_default();
                let terms = lead.kind.exchange.iter().map(|it| {
                    (
                        words.fill(
                            "{1} {2} for {3} {4}. With Shift, {5} times.",
                            &[
                                &it.lot,
                                &name(resource),
                                &price,
                                &name(it.currency),
                                &BATCH.min(it.most_lots),
                            ],
                        ),
                        theme::INK,
                    )
                });
                let title =
                    words.fill(if buying { "Buy {1}" } else { "Sell {1}" }, &[&name(resource)]);
                Tip { title, lines: terms.collect(), ..self.tip(about, "", "") }
            }
            Button::Stance(id) => match rules.stances.get(id) {
                Some(stance) if stance.fights => self.tip(
                    about,
                    &stance.name,
                    "How far to follow enemies when there is no order.",
                ),
                stance => {
                    self.tip(about, stance.map_or("", |it| &it.name), "Fight only when ordered to.")
                }
            },
            Button::Formation(id) => self.tip(
                about,
                rules.formations.get(id).map_or("", |it| &it.name),
                "The shape to march and stand in.",
            ),
            Button::Use(id) => self.active_help(view, lead, id, about),
            Button::Order(control) => self.tip(about, control.title(), control.help()),
            Button::Page(page) => {
                let page = &rules.media.interface.pages[page];
                self.tip(about, &page.name, &page.description)
            }
        };
        Tip { cost: price(view, lead, button), ..tip }
    }

    /// With the player's present figures.
    pub(super) fn product_help(&self, view: &View<'_>, product: Product, about: Rect) -> Tip {
        let Some(terms) = view.terms(self.seat, product) else { return self.tip(about, "", "") };
        let mut tip = Tip {
            cost: terms.price(),
            seconds: terms.time.to_num(),
            ..self.tip(about, terms.name, terms.description)
        };
        if let Product::Kind(kind) = product
            && let Some(kind) = view.kind(self.seat, kind)
        {
            let health =
                kind.health.iter().map(|it| format!("{} {}", self.words.of("Hit points"), it.max));
            let rows = stats::of_kind(view.rules(), kind, &self.hud.damage_types).into_iter();
            let figures = health.chain(
                rows.map(|row| format!("{}\u{a0}{}", self.words.of(&row.caption), row.value)),
            );
            tip.lines.push((figures.collect::<Vec<_>>().join("  ·  "), theme::FADED));
        }
        if let (Product::Tech(id), Some(progress)) = (product, view.progress(self.seat))
            && let Some(tech) = progress.roster().tech(id).filter(|it| it.times > 1)
        {
            let counts: [&dyn std::fmt::Display; 2] = [&progress.completions(id), &tech.times];
            tip.lines
                .push((self.words.fill("Researched {1} times of {2}.", &counts), theme::FADED));
        }
        tip
    }

    fn active_help(&self, view: &View<'_>, user: &Entity<'_>, id: ActiveId, about: Rect) -> Tip {
        let (rules, cast) =
            (view.rules(), user.kind.casts.iter().find(|cast| cast.active.id == id));
        let Some((active, _)) = user.kind.actives().find(|(it, _)| it.id == id) else {
            return self.tip(about, "", "");
        };
        let title = match &active.name[..] {
            _ if cast.is_none() && view.is_ringing(user) => "All clear",
            "" => rules.names().of(id).rsplit('.').next().unwrap_or_default(),
            name => name,
        };
        let mut tip = self.tip(about, title, &active.description);
        tip.lines.extend(cast.into_iter().flat_map(|cast| &cast.drain).map(
            |(&attribute, amount)| {
                let name = match attribute {
                    AnyAttribute::HitPoints => "hit points",
                    AnyAttribute::Attribute(id) => {
                        rules.attributes.get(id).map_or("", |it| &it.name)
                    }
                };
                (self.words.fill("Takes {1} {2}.", &[amount, &self.words.of(name)]), theme::FADED)
            },
        ));
        tip
    }

    /// The lines of the rules that made one of an entity's figures. `key` is that of a card's stat.
    pub(super) fn explain(
        &self,
        view: &View<'_>,
        entity: &Entity<'_>,
        caption: &str,
        key: &str,
        about: Rect,
    ) -> Option<Tip> {
        let card = Card::of_kind(view.rules(), view.progress(entity.owner)?, entity.kind.id)?;
        let stat = card.stats.into_iter().find(|stat| stat.key == key)?;
        let mut tip = self.tip(about, caption, "");
        tip.lines.push((stat.figure?.to_string(), theme::INK));
        for reason in &stat.reasons[stat.reasons.len().saturating_sub(MOST_REASONS)..] {
            let (place, source) =
                (&reason.place, reason.source.rsplit('.').next().unwrap_or_default());
            let file = place.file.rsplit(['/', '\\']).next().unwrap_or_default();
            let (cause, line) = (reason.cause.to_string(), place.line);
            let colour = if matches!(
                reason.cause,
                Cause::Tech | Cause::Civilisation | Cause::Mod | Cause::Mode
            ) {
                theme::GOOD
            } else {
                theme::FADED
            };
            tip.lines.push((
                format!("{}   ({} {source}, {file}:{line})", reason.text, self.words.of(&cause)),
                colour,
            ));
        }
        Some(tip)
    }
}
