//! Which buttons the selection has, where they go, and what they do.

use std::collections::BTreeSet;

use bartizan_rules::api::interface::Chord;
use bartizan_rules::{ActiveId, FormationId, ResourceId, StanceId, api};
use bartizan_sim::{Action, Entity, Mark, Product, Refusal, View};
use egui::Modifiers;

use crate::client::{Aim, Client};
use crate::control::Control;
use crate::input::Press;
use crate::input::bindings::{best, fit};
use crate::queries::is_worker;

pub(super) const COLUMNS: usize = 5;
pub(super) const SLOTS: usize = 15;
/// Shift on a button queues this many.
pub(super) const BATCH: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Button {
    Offer(Product),
    Stance(StanceId),
    Formation(FormationId),
    /// Buys a lot, or sells one.
    Deal(ResourceId, bool),
    Use(ActiveId),
    Order(Control),
    /// Opens one of the interface's pages, by its place among them.
    Page(usize),
}

/// A button with the slot that it wants: counted from 1 and on through the pages, or 0 for any.
type Wish = (u32, Button);
type Page = [Option<Button>; SLOTS];

/// Which part of the card is on show.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Opened {
    named: Option<usize>,
    turns: usize,
}

/// The buttons on show, each with its keys and whether those go by position.
#[derive(Default)]
pub(super) struct Card {
    pub(super) slots: Page,
    /// First those in `slots`, and then the orders that found no room.
    pub(super) keys: Vec<(Button, Vec<Chord>, bool)>,
}

/// The page, counted from 0, and the slot in it.
fn place(wish: u32) -> Option<(usize, usize)> {
    (wish as usize).checked_sub(1).map(|it| (it / SLOTS, it % SLOTS))
}

/// Lays out `offers`, which all get a place, and `orders`, which get one on the first page if they
/// can. The first to want a slot gets it. The others go to the end of that page, where they take no
/// key from a button that comes later in the match. No page is left empty.
fn lay_out(offers: &[Wish], orders: &[Wish]) -> Vec<Page> {
    let numbers: BTreeSet<usize> = offers.iter().filter_map(|it| Some(place(it.0)?.0)).collect();
    let attempt = |count: usize| {
        let mut pages = vec![[None; SLOTS]; count];
        if count > 1 {
            pages
                .iter_mut()
                .for_each(|page| page[SLOTS - 2] = Some(Button::Order(Control::NextPage)));
        }
        let mut claim = |wishes: &[Wish], last: usize| -> Vec<_> {
            let unmet = wishes.iter().filter_map(|&(wish, button)| {
                let Some((number, slot)) = place(wish) else { return Some((None, button)) };
                let page = numbers.range(..number).count().min(last);
                (*pages[page][slot].get_or_insert(button) != button).then_some((Some(page), button))
            });
            unmet.collect()
        };
        let (mut offers, orders) = (claim(offers, count - 1), claim(orders, 0));
        offers.sort_by_key(|(page, _)| page.is_none());
        for (page, button) in offers {
            let last = page.and_then(|page| {
                Some(page * SLOTS + pages[page].iter().rposition(Option::is_none)?)
            });
            let slot = last.or_else(|| pages.as_flattened().iter().position(Option::is_none))?;
            pages.as_flattened_mut()[slot] = Some(button);
        }
        let free = pages[0].iter_mut().filter(|slot| slot.is_none());
        free.zip(orders).for_each(|(slot, (_, button))| *slot = Some(button));
        Some(pages)
    };
    (numbers.len().max(1)..).find_map(attempt).unwrap_or_default()
}

/// What an entity can make, deal in and use.
fn offers<'a>(view: &View<'a>, lead: &Entity<'a>, slot_of: impl Fn(&str) -> u32) -> Vec<Wish> {
    let products = view.offers(lead).into_iter().chain(view.coming_age(lead));
    let mut wishes: Vec<_> =
        products.map(|(product, terms)| (terms.slot, Button::Offer(product))).collect();
    wishes.extend(lead.kind.actives().map(|(active, _)| (active.slot, Button::Use(active.id))));
    for (control, buying) in [(Control::SellOrder, false), (Control::BuyOrder, true)] {
        let (first, goods) =
            (slot_of(control.name()), lead.kind.exchange.iter().flat_map(|it| it.prices.keys()));
        wishes.extend(
            (first..)
                .zip(goods)
                .map(|(slot, &it)| (if first == 0 { 0 } else { slot }, Button::Deal(it, buying))),
        );
    }
    wishes
}

/// The orders that an entity takes, those that most need a button first.
fn orders<'a>(view: &View<'a>, lead: &Entity<'a>) -> Vec<Button> {
    let (kind, rules, works) = (lead.kind, view.rules(), is_worker(view, lead));
    let (moves, fights) =
        (kind.movement.is_some(), view.stance(lead).is_some() && !works && kind.create.is_none());
    let orders = [
        (Control::DeleteOrder, true),
        (
            Control::BombardOrder,
            kind.attacks.iter().any(|it| it.splash > 0 && it.missile.is_some()),
        ),
        (Control::UnloadOrder, view.occupants(lead).next().is_some()),
        (Control::RepairOrder, view.working_forms(lead).any(|form| form.repair.is_some())),
        (Control::ConvertOrder, kind.convert.is_some()),
        (Control::HealOrder, kind.heal.is_some()),
        (
            Control::RallyOrder,
            kind.create.is_some()
                && !view.offers(lead).iter().all(|it| matches!(it.0, Product::Tech(_))),
        ),
        (Control::LockOrder, view.is_locked(lead).is_some()),
        (Control::StopOrder, moves || fights),
        (Control::AdvanceOrder, moves && fights),
        (Control::PatrolOrder, moves && fights),
        (Control::GuardOrder, moves && fights),
        (Control::FollowOrder, moves && !works),
        (Control::EnterOrder, moves && lead.area().is_none()),
    ];
    let stances = rules.stances.iter().filter(|_| fights).map(|(id, _)| Button::Stance(id));
    let formations = rules.formations.iter().filter(|_| view.formation(lead).is_some() && !works);
    let orders =
        orders.into_iter().filter(|(_, has)| *has).map(|(control, _)| Button::Order(control));
    orders.chain(stances).chain(formations.map(|(id, _)| Button::Formation(id))).collect()
}

impl Button {
    /// The full names that its key, icon and slot may be listed under, the nearest first.
    pub(super) fn names<'a>(self, view: &View<'a>, lead: &Entity<'_>) -> [&'a str; 2] {
        let (rules, kind) = (view.rules(), lead.kind);
        let own = match self {
            Self::Offer(Product::Kind(id)) => rules.names().of(id),
            Self::Offer(Product::Tech(id)) => rules.names().of(id),
            Self::Stance(id) => rules.names().of(id),
            Self::Formation(id) => rules.names().of(id),
            Self::Use(id) => rules.names().of(id),
            Self::Order(control) => control.name(),
            Self::Page(index) => {
                rules.media.interface.pages.get(index).map_or("", |page| page.object.as_str())
            }
            Self::Deal(..) => "",
        };
        match self {
            Self::Use(id) if kind.bell.as_ref().is_some_and(|it| it.active.id == id) => {
                [own, "api.Bell"]
            }
            Self::Use(id) if kind.transform.as_ref().is_some_and(|it| it.active.id == id) => {
                [own, "api.Transform"]
            }
            _ => [own; 2],
        }
    }
}

/// The name that the player's own keys for a slot of the grid are kept under.
pub(super) fn slot_name(slot: usize) -> String {
    format!("slot{}", slot + 1)
}

impl Client {
    /// The card on show, which is that of the first of the selection.
    pub(super) fn card(&self, view: &View<'_>) -> Card {
        let lead = self.commanded(view).next();
        lead.map(|lead| self.card_of(view, lead, self.hud.page)).unwrap_or_default()
    }

    /// The buttons that lead to the one for `name` on an entity's card, with their keys: that of a
    /// page, if it is on one, and then its own.
    pub(super) fn way_to<'a>(
        &self,
        view: &View<'a>,
        lead: Entity<'a>,
        name: &str,
    ) -> Option<Vec<(Button, Option<Chord>)>> {
        let keys = |named| {
            let card = self.card_of(view, lead, Opened { named, turns: 0 });
            card.keys.into_iter().map(|(button, keys, _)| (button, keys.first().copied()))
        };
        let find = |page| keys(page).find(|(it, _)| it.names(view, &lead).contains(&name));
        find(None).map(|own| vec![own]).or_else(|| {
            keys(None).find_map(|opener| match opener.0 {
                Button::Page(page) => Some(vec![opener, find(Some(page))?]),
                _ => None,
            })
        })
    }

    fn card_of<'a>(&self, view: &View<'a>, lead: Entity<'a>, opened: Opened) -> Card {
        let interface = &view.rules().media.interface;
        let slots = match lead.kind.movement {
            Some(_) if is_worker(view, &lead) => &interface.worker_slots,
            Some(_) => &interface.slots,
            None if lead.kind.transform.is_some() && lead.area().is_none() => &interface.slots,
            None => &interface.building_slots,
        };
        let slot_of = |name: &str| slots.get(name).copied().unwrap_or(0);
        let page_of = |wish: &Wish| {
            interface.pages.iter().rposition(|it| {
                place(wish.0).is_some_and(|(page, _)| page + 1 == it.number as usize)
            })
        };
        let all = offers(view, &lead, slot_of);
        let used: BTreeSet<usize> = all.iter().filter_map(page_of).collect();
        let named = opened.named.filter(|page| used.contains(page));
        let mut offers: Vec<_> = all.into_iter().filter(|wish| page_of(wish) == named).collect();
        let orders: Vec<Wish> = if named.is_some() {
            vec![(SLOTS as u32, Button::Order(Control::FirstPage))]
        } else {
            offers.extend(
                used.into_iter().map(|page| (interface.pages[page].slot, Button::Page(page))),
            );
            orders(view, &lead)
                .into_iter()
                .map(|it| (slot_of(it.names(view, &lead)[0]), it))
                .collect()
        };
        let pages = lay_out(&offers, &orders);
        let slots = pages[opened.turns % pages.len()];

        let spare = orders.iter().map(|wish| wish.1).filter(|&it| !slots.contains(&Some(it)));
        let own_keys = |button: Button| {
            let named = !self.settings.grid_keys || button == Button::Order(Control::DeleteOrder);
            let keys = button.names(view, &lead).map(|name| self.keys_of(name));
            (
                button,
                keys.into_iter()
                    .find(|keys| named && !keys.is_empty())
                    .unwrap_or_default()
                    .to_vec(),
                false,
            )
        };
        let mut keys: Vec<_> = slots.into_iter().flatten().chain(spare).map(own_keys).collect();
        // The key that opens a page is often pressed again from habit, and must not close it.
        let opener = named.map(|page| own_keys(Button::Page(page)));
        let taken: Vec<Chord> = keys.iter().chain(&opener).flat_map(|it| it.1.clone()).collect();
        let filled = (0..SLOTS).filter(|&slot| slots[slot].is_some());
        for (slot, (button, keys, by_position)) in filled.zip(&mut keys) {
            // Deleting is too grave for a key beside the others.
            if keys.is_empty() && *button != Button::Order(Control::DeleteOrder) {
                keys.extend(self.grid_keys(slot).iter().filter(|key| !taken.contains(key)));
                *by_position = true;
            }
        }
        Card { slots, keys }
    }

    pub(super) fn grid_keys(&self, slot: usize) -> &[Chord] {
        let usual = self.rules.media.interface.grid.0.get(slot..=slot).unwrap_or_default();
        self.settings.keys.get(&slot_name(slot)).map_or(usual, |keys| &keys.0)
    }

    /// Presses the button that a key is for, if there is one.
    pub(crate) fn press_card_key(
        &mut self,
        view: &View<'_>,
        press: Press,
        held: Modifiers,
    ) -> bool {
        let mut keys = self.card(view).keys;
        keys.sort_by_key(|(.., by_position)| *by_position);
        let fits = keys.iter().map(|(button, keys, by_position)| {
            (*button, fit(keys, if *by_position { press.place } else { press.key }, held))
        });
        best(fits).map(|button| self.press_button(view, button, held.shift)).is_some()
    }

    pub(super) fn press_button(&mut self, view: &View<'_>, button: Button, shift: bool) {
        let Some(lead) = self.commanded(view).next() else { return };
        let count = if shift { BATCH } else { 1 };
        self.aim = None;
        let action = match button {
            Button::Offer(product) => match (product, view.terms(self.seat, product)) {
                (Product::Kind(kind), Some(terms)) if terms.built => {
                    return match view.player(self.seat).and_then(|player| player.lacks(terms.cost))
                    {
                        Some(lacked) => self.refuse(Refusal::TooPoor(lacked)),
                        None => self.aim = Some(Aim::Build(kind)),
                    };
                }
                _ => Action::Make { product, count },
            },
            Button::Stance(stance) => Action::Stance(stance),
            Button::Formation(formation) => Action::Formation(formation),
            Button::Deal(resource, buying) => Action::Deal { resource, lots: count, buying },
            Button::Use(id)
                if lead
                    .kind
                    .actives()
                    .any(|(it, aim)| it.id == id && aim != api::Aim::AtNothing) =>
            {
                return self.aim = Some(Aim::Use(id));
            }
            Button::Use(id) => Action::Use(id, Mark::Nothing),
            Button::Page(page) => return self.hud.page = Opened { named: Some(page), turns: 0 },
            Button::Order(Control::FirstPage) => return self.hud.page = Opened::default(),
            Button::Order(Control::NextPage) => return self.hud.page.turns += 1,
            Button::Order(Control::LockOrder) => Action::Lock(view.is_locked(&lead) != Some(true)),
            Button::Order(Control::StopOrder) => Action::Stop,
            Button::Order(Control::DeleteOrder) => Action::Delete,
            Button::Order(Control::UnloadOrder)
                if lead.kind.movement.is_none() || lead.kind.container.is_none() =>
            {
                Action::Unload(None)
            }
            Button::Order(order) => return self.aim = Some(Aim::Order(order)),
        };
        let mut command = self.command(view, action, shift && action != Action::Delete);
        if action == Action::Delete && !shift {
            command.by.truncate(1);
        }
        self.send(view, command);
    }
}

#[cfg(test)]
mod tests {
    use bartizan_rules::{Id, KindId};

    use super::*;

    const STOP: Button = Button::Order(Control::StopOrder);

    fn offer(index: usize) -> Button {
        Button::Offer(Product::Kind(KindId::from_index(index)))
    }

    #[test]
    fn slots_past_the_first_page_are_on_the_next_and_a_displaced_button_goes_last() {
        let pages = lay_out(&[(16, offer(1)), (2, offer(0)), (2, offer(2))], &[(2, STOP)]);
        let shown = [pages[0][0], pages[0][1], pages[0][14], pages[1][0]];
        assert_eq!(shown, [STOP, offer(0), offer(2), offer(1)].map(Some));
        assert_eq!(lay_out(&[(32, offer(1))], &[]), lay_out(&[(2, offer(1))], &[]));
    }

    #[test]
    fn every_offer_gets_one_place_and_the_first_claim_wins() {
        let mut random = fastrand::Rng::with_seed(5);
        for count in 0..60 {
            let wishes: Vec<_> = (0..count).map(|index| (random.u32(..20), offer(index))).collect();
            let pages = lay_out(&wishes, &[(random.u32(..20), STOP)]);
            for (_, button) in &wishes {
                assert_eq!(
                    pages.iter().flatten().filter(|slot| **slot == Some(*button)).count(),
                    1
                );
            }
            if let Some(&(wish @ 1..=13, button)) = wishes.first() {
                assert_eq!(pages[0][wish as usize - 1], Some(button));
            }
            let more = Some(Button::Order(Control::NextPage));
            assert!(pages.iter().all(|page| page.contains(&more) == (pages.len() > 1)));
        }
    }
}
