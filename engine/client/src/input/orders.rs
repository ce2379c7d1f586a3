//! Giving commands to the selection.

use bartizan_rules::KindId;
use bartizan_runtime::net::Remark;
use bartizan_sim::{Action, Command, Entity, EntityId, Mark, Refusal, View};
use egui::{Modifiers, Pos2};
use glam::Vec2;

use crate::client::{Aim, Client, Part};
use crate::control::Control;
use crate::convert::exact;
use crate::world::Flash;

/// The cursor goes by this many of the selection, so that a great army costs no more than a small.
const SAMPLE: usize = 60;

/// What an order that waits for a click comes to, if that click is enough.
fn aimed(aim: Aim, at: bartizan_sim::Vec2, target: Option<EntityId>) -> Option<Action> {
    Some(match aim {
        Aim::Build(kind) => Action::Build { kind, at },
        Aim::Use(ability) => Action::Use(ability, target.map_or(Mark::Point(at), Mark::Entity)),
        Aim::Order(Control::AdvanceOrder) => Action::Advance(at),
        Aim::Order(Control::PatrolOrder) => Action::Patrol(at),
        Aim::Order(Control::BombardOrder) => Action::Bombard(at),
        Aim::Order(Control::UnloadOrder) => Action::Unload(Some(at)),
        Aim::Order(Control::RallyOrder) => Action::Rally { at, target },
        Aim::Order(Control::EnterOrder) => Action::Enter(target?),
        Aim::Order(Control::FollowOrder) => Action::Follow(target?),
        Aim::Order(Control::GuardOrder) => Action::Guard(target?),
        Aim::Order(Control::RepairOrder) => Action::Repair(target?),
        Aim::Order(Control::HealOrder) => Action::Heal(target?),
        Aim::Order(Control::ConvertOrder) => Action::Convert(target?),
        Aim::Order(_) => return None,
    })
}

impl Client {
    pub(crate) fn command(&self, view: &View<'_>, action: Action, queued: bool) -> Command {
        Command::new(self.commanded(view).map(|entity| entity.id), action).queued(queued)
    }

    /// Sends a command, or says why it would be refused. Returns whether it was sent.
    pub(crate) fn send(&mut self, view: &View<'_>, command: Command) -> bool {
        let verdict = match self.part {
            Part::Player => view.check(self.seat, &command),
            _ => Err(Refusal::NotPlaying),
        };
        match verdict {
            Ok(()) => self.outbox.push(command),
            Err(refusal) => self.refuse(refusal),
        }
        verdict.is_ok()
    }

    fn is_possible(&self, view: &View<'_>, action: Action) -> bool {
        let some = self.commanded(view).take(SAMPLE).map(|entity| entity.id);
        view.check(self.seat, &Command::new(some, action)).is_ok()
    }

    /// What a right-click on `target` would have the selection do, when that is more than to go there.
    pub(super) fn deed<'a>(
        &self,
        view: &View<'a>,
        target: &Entity<'a>,
        alt: bool,
    ) -> Option<Control> {
        // Alt asks for shelter, where a plain click would have a worker deliver or mend.
        if (alt || self.settings.one_click_shelter)
            && self.is_possible(view, Action::Enter(target.id))
        {
            return Some(Control::EnterOrder);
        }
        let action = self.commanded(view).take(SAMPLE).find_map(|it| view.intent(&it, target))?;
        Some(Control::of(action).unwrap_or(Control::AttackOrder))
    }

    /// What a click for an order at a point of the field would do.
    pub(super) fn intent_at(&self, view: &View<'_>, at: Pos2, alt: bool) -> Control {
        let target = self.target_at(view, at);
        let Some(aim) = self.aim else {
            return target.and_then(|it| self.deed(view, &it, alt)).unwrap_or(Control::Pointing);
        };
        let action = aimed(aim, exact(self.viewpoint.ground(at)), target.map(|it| it.id));
        match aim {
            Aim::Build(_) => Control::Pointing,
            Aim::Order(Control::SendFlare) => Control::Aiming,
            _ if !action.is_some_and(|action| self.is_possible(view, action)) => {
                Control::Forbidding
            }
            Aim::Order(control) => control,
            Aim::Use(_) => Control::Aiming,
        }
    }

    /// Whether a left click gives an order: with one button, wherever it has nothing of one's own to select.
    pub(super) fn click_orders(&self, view: &View<'_>, at: Pos2) -> bool {
        let moves = || self.commanded(view).next().is_some_and(|it| it.kind.movement.is_some());
        let selects = |it| self.commands(view, &it) && self.deed(view, &it, false).is_none();
        self.settings.one_button && moves() && !self.choice_at(view, at).is_some_and(selects)
    }

    pub(super) fn order_at(&mut self, view: &View<'_>, at: Pos2, held: Modifiers) {
        self.order_smart(view, self.viewpoint.ground(at), self.target_at(view, at), held);
    }

    pub(crate) fn order_smart<'a>(
        &mut self,
        view: &View<'a>,
        at: Vec2,
        target: Option<Entity<'a>>,
        held: Modifiers,
    ) {
        let (deed, target) =
            (target.and_then(|it| self.deed(view, &it, held.alt)), target.map(|it| it.id));
        let shelters =
            held.alt || self.settings.one_click_shelter && deed == Some(Control::EnterOrder);
        let action = target
            .filter(|_| shelters)
            .map_or(Action::Smart { at: exact(at), target }, Action::Enter);
        let command = self.command(view, action, held.shift);
        if !command.by.is_empty() && self.send(view, command) {
            let colour = self.settings.palette().good();
            self.world.flashes.push(Flash {
                at,
                target: deed.and(target),
                colour,
                since: self.now,
            });
        }
    }

    pub(crate) fn cancel_aim(&mut self) {
        self.aim = None;
        self.hud.close_page();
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

    /// Gives the order that was waiting for a place, or for a line `from` one. It keeps waiting if
    /// refused, or if `queued`.
    pub(crate) fn confirm_aim(
        &mut self,
        view: &View<'_>,
        (from, at): (Vec2, Vec2),
        target: Option<EntityId>,
        queued: bool,
    ) {
        let palette = self.settings.palette();
        let (action, colour) = match self.aim.map(|aim| (aim, aimed(aim, exact(at), target))) {
            Some((Aim::Order(Control::SendFlare), _)) => {
                self.say(Remark::Flare(exact(at)));
                return self.aim = None;
            }
            Some((Aim::Build(kind), _)) if self.is_dragged(view, kind) => {
                (Action::Wall { kind, from: exact(from), to: exact(at) }, palette.good())
            }
            Some((_, Some(action @ (Action::Advance(_) | Action::Bombard(_))))) => {
                (action, palette.bad())
            }
            Some((_, Some(action))) => (action, palette.good()),
            _ => return,
        };
        if self.send(view, self.command(view, action, queued)) {
            self.world.flashes.push(Flash { at, target: None, colour, since: self.now });
            self.aim = self.aim.filter(|_| queued);
            if self.aim.is_none() {
                self.hud.close_page();
            }
        }
    }
}
