//! The keyboard: the command card's grid first, then the keys that always work.

use bartizan_sim::{Entity, View};
use egui::{Key, Modifiers};
use glam::Vec2;

use crate::client::{Client, home, is_worker};
use crate::convert::loose;

/// The game's speeds, against the one that its rules give.
const SPEEDS: [f64; 7] = [0.25, 0.5, 1.0, 1.5, 2.0, 4.0, 8.0];
const DIGITS: [Key; 10] = [
    Key::Num0,
    Key::Num1,
    Key::Num2,
    Key::Num3,
    Key::Num4,
    Key::Num5,
    Key::Num6,
    Key::Num7,
    Key::Num8,
    Key::Num9,
];

/// The two sorts of unit that have a key for finding the idle ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Idler {
    Worker,
    Soldier,
}

impl Client {
    pub(super) fn press(
        &mut self,
        view: &View<'_>,
        key: Key,
        place: Key,
        twice: bool,
        modifiers: Modifiers,
    ) {
        if let Some(group) = DIGITS.iter().position(|&digit| digit == place) {
            return self.press_digit(view, group, twice, modifiers);
        }
        if modifiers.command || modifiers.alt || self.press_card_key(view, place, modifiers.shift) {
            return;
        }
        match key {
            Key::Escape if self.aim.is_some() => self.aim = None,
            Key::Escape => self.select(view, Vec::new(), false),
            Key::Tab => drop(self.turn_aim(view)),
            Key::Period => self.next_idler(view, Idler::Worker),
            Key::Comma => self.next_idler(view, Idler::Soldier),
            Key::Space => self.look_at_selection(view),
            Key::H => self.go_to(view, home(view, self.seat)),
            Key::Home => {
                self.hud.notices.revisit().into_iter().for_each(|at| self.viewpoint.look_at(at))
            }
            Key::F3 | Key::P => self.clock.paused ^= true,
            Key::Plus | Key::Equals => self.change_speed(1),
            Key::Minus => self.change_speed(-1),
            _ => {}
        }
    }

    fn press_digit(&mut self, view: &View<'_>, group: usize, twice: bool, modifiers: Modifiers) {
        if modifiers.command {
            if self.commanded(view).next().is_some() {
                self.selection.make_group(group);
            }
            return;
        }
        let mut members = self.selection.group(group).to_vec();
        members.retain(|&id| view.get(id).is_some_and(|entity| self.commands(&entity)));
        if !members.is_empty() {
            self.select(view, members, modifiers.shift);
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

    fn go_to(&mut self, view: &View<'_>, entity: Option<Entity<'_>>) {
        if let Some(entity) = entity {
            self.select(view, vec![entity.id], false);
            self.viewpoint.look_at(loose(entity.at));
        }
    }

    pub(crate) fn idlers<'a>(&self, view: &View<'a>, sort: Idler) -> Vec<Entity<'a>> {
        let idle = view.entities().filter(|unit| {
            self.commands(unit)
                && unit.kind.movement.is_some()
                && view.is_idle(unit)
                && view.container(unit).is_none()
        });
        idle.filter(|unit| match sort {
            Idler::Worker => is_worker(view, unit),
            Idler::Soldier => !is_worker(view, unit) && !unit.kind.attacks.is_empty(),
        })
        .collect()
    }

    /// Goes to the idle unit after the one selected.
    pub(crate) fn next_idler(&mut self, view: &View<'_>, sort: Idler) {
        let idlers = self.idlers(view, sort);
        let current = idlers.iter().position(|idler| self.selection.ids() == [idler.id]);
        self.go_to(
            view,
            current.and_then(|index| idlers.get(index + 1)).or(idlers.first()).copied(),
        );
    }

    fn change_speed(&mut self, by: isize) {
        let current = SPEEDS.partition_point(|&speed| speed < self.clock.speed);
        self.clock.speed = SPEEDS[current.saturating_add_signed(by).min(SPEEDS.len() - 1)];
    }
}
