//! The keyboard: the command card first, then the controls that always work.

use bartizan_sim::{Entity, View};
use egui::Modifiers;
use glam::Vec2;

use super::Press;
use super::bindings::{best, fit};
use crate::client::{Aim, Client, Part};
use crate::control::Control;
use crate::convert::loose;
use crate::hud::Act;
use crate::queries::{homes, is_worker};

/// The game's speeds, against the one that its rules give.
const SPEEDS: [f64; 7] = [0.25, 0.5, 1.0, 1.5, 2.0, 4.0, 8.0];
/// How many notches of the wheel double the zoom.
const OCTAVE: f32 = 5.0;

/// The two sorts of unit that have a key for finding the idle ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Idler {
    Worker,
    Soldier,
}

impl Idler {
    /// Which of them an entity is, if it is idle.
    pub(crate) fn of<'a>(view: &View<'a>, unit: &Entity<'a>) -> Option<Self> {
        let idle = unit.alive
            && unit.kind.movement.is_some()
            && view.is_idle(unit)
            && view.container(unit).is_none();
        match idle.then(|| is_worker(view, unit))? {
            true => Some(Self::Worker),
            false => (!unit.kind.attacks.is_empty()).then_some(Self::Soldier),
        }
    }
}

impl Client {
    pub(super) fn press(&mut self, view: &View<'_>, press: Press, held: Modifiers) {
        if press.key == "Escape" {
            return self.back_out(view);
        } else if self.press_card_key(view, press, held) {
            return;
        }
        let finds = self.findable().into_iter();
        let sought = best(finds.map(|it| (it, fit(self.keys_to_find(it), press.key, held))));
        match (sought, self.control_for(press.key, held), press.place.parse()) {
            (Some(subject), ..) => {
                let own = view
                    .entities()
                    .filter(|it| self.commands(view, it) && it.kind.labels.contains(&subject));
                self.go_to_next(view, &own.collect::<Vec<_>>());
            }
            (_, Some(control @ (Control::ZoomIn | Control::ZoomOut)), _) => {
                let (field, pointer) = (self.viewpoint.field, self.gestures.pointer());
                let at = pointer.filter(|&at| field.contains(at)).unwrap_or(field.center());
                let notches =
                    if control == Control::ZoomIn { press.notches } else { -press.notches };
                self.viewpoint.zoom(at, (notches / OCTAVE).exp2());
            }
            // A touchpad sends many small turns, which must not each count as a press.
            (_, Some(control), _) if press.notches >= 0.5 => self.work(view, control),
            (.., Ok(group)) if !held.alt => self.press_digit(view, group, press.twice, held),
            _ => {}
        }
    }

    /// Leaves whatever was entered last.
    pub(crate) fn back_out(&mut self, view: &View<'_>) {
        if self.aim.take().is_none() && !self.hud.close_page() {
            self.select(view, Vec::new(), false);
        }
    }

    /// Does what one of the controls that always work asks.
    pub(crate) fn work(&mut self, view: &View<'_>, control: Control) {
        self.note(Some(Act::Used(control)));
        match control {
            Control::OpenChat if self.circumstances.company.is_some() => self.hud.work(control),
            Control::OpenChat | Control::SendFlare if self.part != Part::Player => self.hush(),
            Control::NextIdleWorker => self.next_idler(view, Idler::Worker),
            Control::NextIdleSoldier => self.next_idler(view, Idler::Soldier),
            Control::GoHome => self.go_to_next(view, &homes(view, self.seat)),
            Control::GoToSelection => self.look_at_selection(view),
            Control::GoToNotice => {
                self.hud.notices.revisit().into_iter().for_each(|at| self.viewpoint.look_at(at))
            }
            Control::TurnBuilding => drop(self.turn_aim(view)),
            Control::PauseGame => self.clock.paused ^= true,
            Control::SpeedUp => self.change_speed(1),
            Control::SlowDown => self.change_speed(-1),
            Control::ShowScores => self.settings.scores ^= true,
            Control::ShowClock => self.settings.clock ^= true,
            Control::FillScreen => self.settings.fullscreen ^= true,
            Control::SendFlare => self.aim = Some(Aim::Order(control)),
            Control::SaveGame if self.circumstances.home.is_none() => {}
            _ => self.hud.work(control),
        }
    }

    pub(crate) fn press_digit(
        &mut self,
        view: &View<'_>,
        group: usize,
        twice: bool,
        modifiers: Modifiers,
    ) {
        if modifiers.command {
            if self.commanded(view).next().is_some() {
                self.selection.make_group(group);
                self.note(Some(Act::Grouped));
            }
            return;
        }
        let mut members = self.selection.group(group).to_vec();
        members.retain(|&id| {
            view.get(id).is_some_and(|it| self.commands(view, &it) && view.container(&it).is_none())
        });
        if !members.is_empty() {
            self.select(view, members, modifiers.shift);
            self.note(Some(Act::Recalled));
            if twice {
                self.look_at_selection(view);
            }
        }
    }

    /// Centres on the selected thing nearest to the middle of them all.
    pub(crate) fn look_at_selection(&mut self, view: &View<'_>) {
        let places: Vec<Vec2> = self.selected(view).map(|entity| loose(entity.at)).collect();
        let middle = places.iter().sum::<Vec2>() / places.len() as f32;
        if let Some(place) =
            places.into_iter().min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)))
        {
            self.viewpoint.look_at(place);
        }
    }

    /// Selects and goes to the one of `among` that follows the one selected.
    fn go_to_next(&mut self, view: &View<'_>, among: &[Entity<'_>]) {
        let current = among.iter().position(|it| self.selection.ids() == [it.id]);
        if let Some(entity) = current.and_then(|index| among.get(index + 1)).or(among.first()) {
            self.select(view, vec![entity.id], false);
            self.viewpoint.look_at(loose(entity.at));
        }
    }

    fn next_idler(&mut self, view: &View<'_>, sort: Idler) {
        let own = view.entities().filter(|unit| unit.owner == self.seat);
        self.go_to_next(
            view,
            &own.filter(|unit| Idler::of(view, unit) == Some(sort)).collect::<Vec<_>>(),
        );
    }

    fn change_speed(&mut self, by: isize) {
        let current = SPEEDS.partition_point(|&speed| speed < self.clock.speed);
        self.clock.speed = SPEEDS[current.saturating_add_signed(by).min(SPEEDS.len() - 1)];
    }
}
