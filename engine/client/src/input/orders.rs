//! Giving commands to the selection.

use bartizan_rules::KindId;
use bartizan_sim::{Action, Command, Entity, EntityId, Mark, View};
use egui::CursorIcon;
use glam::Vec2;

use crate::client::{Aim, Aimed, Client};
use crate::convert::exact;
use crate::hud::theme;
use crate::world::Flash;

/// What a right-click would have the selection do, when that is more than to go there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Deed {
    Work,
    Fight,
}

impl Deed {
    pub(super) fn cursor(self) -> CursorIcon {
        match self {
            Self::Work => CursorIcon::PointingHand,
            Self::Fight => CursorIcon::Crosshair,
        }
    }
}

impl Aimed {
    fn action(self, at: bartizan_sim::Vec2, target: Option<EntityId>) -> Option<Action> {
        Some(match self {
            Self::Advance => Action::Advance(at),
            Self::Enter => Action::Enter(target?),
            Self::Follow => Action::Follow(target?),
            Self::Patrol => Action::Patrol(at),
            Self::Guard => Action::Guard(target?),
            Self::Bombard => Action::Bombard(at),
            Self::Land => Action::Unload(Some(at)),
            Self::Use(ability) => {
                Action::Use(ability, target.map_or(Mark::Point(at), Mark::Entity))
            }
        })
    }
}

impl Client {
    pub(crate) fn command(&self, view: &View<'_>, action: Action, queued: bool) -> Command {
        Command { queued, ..Command::new(self.commanded(view).map(|entity| entity.id), action) }
    }

    /// Sends a command, or says why it would be refused. Returns whether it was sent.
    pub(crate) fn send(&mut self, view: &View<'_>, command: Command) -> bool {
        let verdict = view.check(self.seat, &command);
        match verdict {
            Ok(()) => self.outbox.push(command),
            Err(refusal) => self.hud.notices.refuse(refusal, view.rules(), self.now),
        }
        verdict.is_ok()
    }

    pub(super) fn deed(&self, view: &View<'_>, target: &Entity<'_>) -> Option<Deed> {
        let id = target.id;
        let deeds = [
            (Action::Join(id), Deed::Work),
            (Action::Gather(id), Deed::Work),
            (Action::Repair(id), Deed::Work),
            (Action::Trade(id), Deed::Work),
            (Action::Heal(id), Deed::Work),
            (Action::Convert(id), Deed::Fight),
            (Action::Attack(id), Deed::Fight),
        ];
        let possible = |action| view.check(self.seat, &self.command(view, action, false)).is_ok();
        deeds.into_iter().find(|(action, _)| possible(*action)).map(|(_, deed)| deed)
    }

    pub(crate) fn order_smart(
        &mut self,
        view: &View<'_>,
        at: Vec2,
        target: Option<Entity<'_>>,
        queued: bool,
    ) {
        let command = self.command(
            view,
            Action::Smart { at: exact(at), target: target.map(|target| target.id) },
            queued,
        );
        if !command.by.is_empty() && self.send(view, command) {
            let deed = target.and_then(|target| self.deed(view, &target));
            let colour = if deed == Some(Deed::Fight) { theme::BAD } else { theme::GOOD };
            let target = target.filter(|_| deed.is_some()).map(|target| target.id);
            self.world.flashes.push(Flash { at, target, colour, since: self.now });
        }
    }

    pub(crate) fn is_dragged(&self, view: &View<'_>, kind: KindId) -> bool {
        view.kind(self.seat, kind)
            .and_then(|kind| kind.constructable())
            .is_some_and(|it| it.dragged)
    }

    /// Turns the building being placed to the next way that it can lie.
    pub(super) fn turn_aim(&mut self, view: &View<'_>) -> Option<()> {
        let Aim::Build(kind) = self.aim? else { return None };
        let ways = &view
            .kind(self.seat, kind)
            .filter(|_| !self.is_dragged(view, kind))?
            .forms
            .perspectives;
        let next = ways.iter().position(|way| way.variant == kind).unwrap_or(0) + 1;
        self.aim = Some(Aim::Build(ways.get(next).or(ways.first())?.variant));
        Some(())
    }

    /// Gives the order that was waiting for a place, or for a line `from` one. It keeps waiting if refused, or if `queued`.
    pub(crate) fn confirm_aim(
        &mut self,
        view: &View<'_>,
        (from, at): (Vec2, Vec2),
        target: Option<EntityId>,
        queued: bool,
    ) {
        let (action, colour) = match self.aim {
            Some(Aim::Build(kind)) if self.is_dragged(view, kind) => {
                (Action::Wall { kind, from: exact(from), to: exact(at) }, theme::GOOD)
            }
            Some(Aim::Build(kind)) => (Action::Build { kind, at: exact(at) }, theme::GOOD),
            Some(Aim::Order(order)) => match order.action(exact(at), target) {
                Some(action @ (Action::Advance(_) | Action::Bombard(_))) => (action, theme::BAD),
                Some(action) => (action, theme::GOOD),
                None => return,
            },
            None => return,
        };
        if self.send(view, self.command(view, action, queued)) {
            self.world.flashes.push(Flash { at, target: None, colour, since: self.now });
            self.aim = self.aim.filter(|_| queued);
        }
    }
}
