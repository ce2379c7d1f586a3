//! Which buttons the selection has, where they go, and what they do.

use std::collections::BTreeSet;

use bartizan_rules::api;
use bartizan_rules::{ActiveId, FormationId, ResourceId, StanceId};
use bartizan_sim::{Action, Entity, Mark, Product, View};
use egui::Key;

use crate::client::{Aim, Aimed, Client, is_worker};

pub(super) const COLUMNS: usize = 5;
const SLOTS: usize = 15;
/// Shift on a button queues this many.
const BATCH: u32 = 5;

/// Each slot's key. The last slot deletes, which is too grave for a key beside the others.
#[rustfmt::skip]
pub(super) const KEYS: [Key; SLOTS] = [
    Key::Q, Key::W, Key::E, Key::R, Key::T,
    Key::A, Key::S, Key::D, Key::F, Key::G,
    Key::Z, Key::X, Key::C, Key::V, Key::Delete,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Button {
    Offer(Product),
    Stance(StanceId),
    Formation(FormationId),
    /// Locks gates, or unlocks them.
    Lock(bool),
    /// Buys a lot, or sells one.
    Deal(ResourceId, bool),
    Aim(Aimed),
    Unload,
    /// An active ability that is aimed at nothing.
    Use(ActiveId),
    Stop,
    NextPage,
    Delete,
}

pub(super) type Page = [Option<Button>; SLOTS];

/// Lays out buttons, each with the slot it wants: counted from 1 and on through the pages, or 0 for
/// any. The first to want a slot gets it. The others go to the end of that page, where they take
/// no key from a button that comes later in the match. No page is left empty.
fn lay_out(wishes: &[(u32, Button)]) -> Vec<Page> {
    let place = |wish: u32| (wish as usize).checked_sub(1).map(|it| (it / SLOTS, it % SLOTS));
    let numbers: BTreeSet<usize> = wishes.iter().filter_map(|it| Some(place(it.0)?.0)).collect();
    let mut blank: Page = [None; SLOTS];
    blank[SLOTS - 1] = Some(Button::Delete);
    if wishes.len() >= SLOTS || numbers.len() > 1 {
        blank[SLOTS - 2] = Some(Button::NextPage);
    }
    let room = blank.iter().filter(|slot| slot.is_none()).count();
    let mut pages = vec![blank; wishes.len().div_ceil(room).max(numbers.len()).max(1)];
    let (mut displaced, mut homeless) = (Vec::new(), Vec::new());
    for &(wish, button) in wishes {
        match place(wish).map(|(number, slot)| (numbers.range(..number).count(), slot)) {
            Some((page, slot)) if pages[page][slot].is_none() => pages[page][slot] = Some(button),
            Some((page, _)) => displaced.push((page, button)),
            None => homeless.push(button),
        }
    }
    for (page, button) in displaced {
        match pages[page].iter_mut().rfind(|slot| slot.is_none()) {
            Some(slot) => *slot = Some(button),
            None => homeless.push(button),
        }
    }
    let free = pages.iter_mut().flatten().filter(|slot| slot.is_none());
    free.zip(homeless).for_each(|(slot, button)| *slot = Some(button));
    pages
}

fn wishes<'a>(view: &View<'a>, lead: &Entity<'a>) -> Vec<(u32, Button)> {
    let offers = view.offers(lead).into_iter().chain(view.coming_age(lead));
    let mut wishes: Vec<_> =
        offers.map(|(product, terms)| (terms.slot, Button::Offer(product))).collect();
    let (moves, fights) = (lead.kind.movement.is_some(), view.stance(lead).is_some());
    if wishes.is_empty() && fights {
        wishes.extend(
            (1..)
                .zip(view.rules().stances.iter())
                .map(|(slot, (stance, _))| (slot, Button::Stance(stance))),
        );
        wishes.splice(
            ..0,
            moves
                .then_some((6, Button::Aim(Aimed::Advance)))
                .into_iter()
                .chain([(7, Button::Stop)]),
        );
    } else if moves {
        wishes.push((if view.formation(lead).is_some() { 7 } else { 14 }, Button::Stop));
    }
    for (column, &resource) in (0..).zip(lead.kind.exchange.iter().flat_map(|it| it.prices.keys()))
    {
        wishes.extend([
            (7 + column, Button::Deal(resource, false)),
            (12 + column, Button::Deal(resource, true)),
        ]);
    }
    if moves && lead.area().is_none() && !is_worker(view, lead) {
        wishes.extend([(10, Button::Aim(Aimed::Enter)), (9, Button::Aim(Aimed::Follow))]);
    }
    if moves && fights && !is_worker(view, lead) {
        wishes.extend([(8, Button::Aim(Aimed::Patrol)), (5, Button::Aim(Aimed::Guard))]);
    }
    let splashes = lead.kind.attacks.iter().any(|it| it.splash > 0 && it.missile.is_some());
    wishes.extend(splashes.then_some((0, Button::Aim(Aimed::Bombard))));
    let lands = moves && lead.kind.container.is_some();
    let unload = if lands { Button::Aim(Aimed::Land) } else { Button::Unload };
    wishes.extend(view.occupants(lead).next().map(|_| (5, unload)));
    wishes.extend(lead.kind.actives().map(|(active, aim)| match aim {
        api::Aim::AtNothing => (active.slot, Button::Use(active.id)),
        _ => (active.slot, Button::Aim(Aimed::Use(active.id))),
    }));
    wishes.extend(view.is_locked(lead).map(|locked| (11, Button::Lock(!locked))));
    if view.formation(lead).is_some() {
        let formations = view.rules().formations.iter().map(|(id, _)| Button::Formation(id));
        wishes.extend((11..=14).chain(std::iter::repeat(0)).zip(formations));
    }
    wishes
}

impl Client {
    /// The card on show, which is that of the first of the selection.
    pub(super) fn card(&self, view: &View<'_>) -> Page {
        let Some(lead) = self.commanded(view).next() else { return [None; SLOTS] };
        let pages = lay_out(&wishes(view, &lead));
        pages[self.hud.page % pages.len()]
    }

    /// Presses the button that `key` is for, if there is one.
    pub(crate) fn press_card_key(&mut self, view: &View<'_>, key: Key, shift: bool) -> bool {
        let button =
            KEYS.iter().position(|&known| known == key).and_then(|slot| self.card(view)[slot]);
        button.map(|button| self.press_button(view, button, shift)).is_some()
    }

    pub(super) fn press_button(&mut self, view: &View<'_>, button: Button, shift: bool) {
        self.aim = None;
        let action = match button {
            Button::Offer(product) => match (product, view.terms(self.seat, product)) {
                (Product::Kind(kind), Some(terms)) if terms.built => {
                    match view.player(self.seat).and_then(|player| player.lacks(terms.cost)) {
                        Some(lacked) => self.hud.notices.refuse(
                            bartizan_sim::Refusal::TooPoor(lacked),
                            view.rules(),
                            self.now,
                        ),
                        None => self.aim = Some(Aim::Build(kind)),
                    }
                    return;
                }
                _ => Action::Make { product, count: if shift { BATCH } else { 1 } },
            },
            Button::Stance(stance) => Action::Stance(stance),
            Button::Formation(formation) => Action::Formation(formation),
            Button::Lock(locked) => Action::Lock(locked),
            Button::Stop => Action::Stop,
            Button::Delete => Action::Delete,
            Button::Deal(resource, buying) => {
                Action::Deal { resource, lots: if shift { BATCH } else { 1 }, buying }
            }
            Button::Unload => Action::Unload(None),
            Button::Use(ability) => Action::Use(ability, Mark::Nothing),
            Button::Aim(order) => return self.aim = Some(Aim::Order(order)),
            Button::NextPage => return self.hud.page += 1,
        };
        let mut command = self.command(view, action, shift && button != Button::Delete);
        if button == Button::Delete && !shift {
            command.by.truncate(1);
        }
        self.send(view, command);
    }
}

#[cfg(test)]
mod tests {
    use bartizan_rules::{Id, KindId};

    use super::*;

    #[test]
    fn slots_past_the_first_page_are_on_the_next_and_a_displaced_button_goes_last() {
        let [house, barracks] =
            [0, 1].map(|it| Button::Offer(Product::Kind(KindId::from_index(it))));
        let pages = lay_out(&[(16, barracks), (2, house), (14, Button::Stop)]);
        let shown = [pages[0][0], pages[0][1], pages[0][12], pages[1][0]];
        assert_eq!(shown, [None, Some(house), Some(Button::Stop), Some(barracks)]);
        assert_eq!(lay_out(&[(32, barracks)])[..], lay_out(&[(2, barracks)]));
    }

    #[test]
    fn every_button_gets_one_place_and_the_first_claim_wins() {
        let mut random = fastrand::Rng::with_seed(5);
        for count in 0..60 {
            let offer = |index| Button::Offer(Product::Kind(KindId::from_index(index)));
            let wishes: Vec<_> = (0..count).map(|index| (random.u32(..20), offer(index))).collect();
            let pages = lay_out(&wishes);
            for (_, button) in &wishes {
                assert_eq!(
                    pages.iter().flatten().filter(|slot| **slot == Some(*button)).count(),
                    1
                );
            }
            if let Some(&(wish @ 1..=13, button)) = wishes.first() {
                assert_eq!(pages[0][wish as usize - 1], Some(button));
            }
            assert!(
                pages
                    .iter()
                    .all(|page| page.contains(&Some(Button::NextPage)) == (pages.len() > 1))
            );
        }
    }
}
