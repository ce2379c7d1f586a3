//! What the player is told, and hears, when something happens.

use bartizan_platform::log;
use bartizan_rules::api::sound::Occasion;
use bartizan_rules::{Kind, KindId};
use bartizan_sim::{Attitude, Countdown, Entity, Event, PlayerId, Refusal, Vec2, View};
use egui::Color32;

use super::theme::{BAD, BRASS, GOOD, INK};
use crate::client::{Client, Part};
use crate::control::Control;
use crate::convert::loose;
use crate::queries::is_worker;
use crate::sound::{civ_of, trappings};
use crate::words::clock_time;

/// A message, with where it happened and the sound that marks it.
struct Notice(String, Color32, Option<Vec2>, Option<Occasion>);

impl Client {
    fn announce(&mut self, Notice(text, colour, at, occasion): Notice) {
        if !text.is_empty() {
            self.hud.notices.say(text, colour, self.now);
        }
        at.into_iter().for_each(|at| self.hud.notices.mark(loose(at), colour, self.now));
        occasion.into_iter().for_each(|occasion| self.mark(occasion));
    }

    pub(crate) fn refuse(&mut self, refusal: Refusal) {
        let occasion = if matches!(refusal, Refusal::TooPoor(_)) {
            Occasion::OnShortage
        } else {
            Occasion::OnRefusal
        };
        self.announce(Notice(self.words.refusal(refusal, &self.rules), BAD, None, Some(occasion)));
    }

    /// Says why there is no chat and no flare.
    pub(crate) fn hush(&mut self) {
        let text = self.words.of("Only those who are in the match can chat or signal").to_owned();
        self.announce(Notice(text, BAD, None, Some(Occasion::OnRefusal)));
    }

    pub(crate) fn warn(&mut self, warning: impl std::fmt::Display) {
        log!("warning: {warning}");
        self.announce(Notice(self.words.fill("Warning: {1}", &[&warning]), BAD, None, None));
    }

    /// Shows a message that is of no place and has no sound.
    pub(crate) fn tell(&mut self, text: String, colour: Color32) {
        self.announce(Notice(text, colour, None, None));
    }

    pub(crate) fn hear(&mut self, view: &View<'_>, event: Event) {
        let news = match event {
            _ if self.part == Part::Backdrop => None,
            Event::Died { entity, .. } => self.hear_death(view, view.get(entity)).and(None),
            _ if self.part != Part::Player => self.public_news(view, event),
            Event::Struck { owner, entity, at, by, attacker, .. }
                if owner == self.seat && by != owner =>
            {
                self.alarm(view, view.get(entity), at, view.kind(by, attacker), by)
            }
            Event::Tempted { owner, entity, at, .. } if owner == self.seat => {
                let name = self.words.of(view.get(entity).map_or("", |it| &it.kind.name));
                let text = self.words.fill("{1} is being won over!", &[&name]);
                Some(Notice(text, BAD, Some(at), Some(Occasion::OnTemptation)))
            }
            Event::Researched { owner, .. } if view.hostile(self.seat, owner) => {
                let player = view.progress(owner).and_then(|it| it.roster().player());
                let is_new =
                    player.is_some_and(|it| it.sees_enemies) && self.hud.spies.insert(owner);
                is_new.then(|| self.spied(owner))
            }
            Event::Spied { owner, by, .. } if owner == self.seat => Some(self.spied(by)),
            Event::Made { owner, entity, .. } if owner == self.seat => {
                let made = view
                    .get(entity)
                    .filter(|it| !it.kind.constructable().is_some_and(|it| it.dragged));
                made.map(|made| {
                    self.noises.answer(view, &made, |it| it.made.as_ref());
                    let pattern =
                        if made.kind.footprint.is_some() { "{1} built" } else { "{1} ready" };
                    Notice(
                        self.words.fill(pattern, &[&self.words.of(&made.kind.name)]),
                        INK,
                        Some(made.at),
                        None,
                    )
                })
            }
            _ => self.public_news(view, event).or_else(|| self.news(view, event)),
        };
        news.into_iter().for_each(|news| self.announce(news));
    }

    fn hear_death(&mut self, view: &View<'_>, entity: Option<Entity<'_>>) -> Option<()> {
        let entity = entity
            .filter(|it| self.eyes().is_none_or(|seat| it.owner == seat || view.sees(seat, it)))?;
        let sound =
            trappings(view, view.kind(entity.owner, entity.kind.forms.plain)?)?.killed.as_ref()?;
        let at = self.viewpoint.screen(loose(entity.at));
        self.noises.place(sound, civ_of(view, &entity), self.viewpoint.field, at);
        Some(())
    }

    fn spied(&self, by: PlayerId) -> Notice {
        let text = self.words.fill("{1} is spying on you", &[&self.words.player(by)]);
        Notice(text, BAD, None, Some(Occasion::OnSpying))
    }

    fn alarm<'a>(
        &mut self,
        view: &View<'a>,
        victim: Option<Entity<'a>>,
        at: Vec2,
        attacker: Option<&Kind>,
        by: PlayerId,
    ) -> Option<Notice> {
        // Game that only hits back at its hunters is no news.
        let is_wild = by == PlayerId::NATURE;
        let preys = attacker.and_then(|it| it.wander.as_ref()).is_some_and(|it| it.preys);
        ((preys || !is_wild) && self.hud.notices.is_new_battle(loose(at), self.now)).then(|| {
            let civil =
                victim.is_some_and(|it| it.kind.footprint.is_some() || is_worker(view, &it));
            let text = self.words.fill(
                "You are under attack! ({1} goes there)",
                &[&self.key_label(Control::GoToNotice)],
            );
            let occasion = match (is_wild, civil) {
                (true, _) => Occasion::OnPredator,
                (false, true) => Occasion::OnTownAttacked,
                (false, false) => Occasion::OnArmyAttacked,
            };
            Notice(text, BAD, Some(at), Some(occasion))
        })
    }

    /// What everyone is told, in the match or not.
    fn public_news(&self, view: &View<'_>, event: Event) -> Option<Notice> {
        let (words, rules) = (&self.words, view.rules());
        let of_player = |pattern, player| words.fill(pattern, &[&words.player(player)]);
        Some(match event {
            Event::Announced { owner, entity, at, .. } => {
                let name = words.of(view.get(entity).map_or("", |entity| &entity.kind.name));
                let text =
                    words.fill("{1} has begun to build: {2}", &[&words.player(owner), &name]);
                Notice(text, BRASS, Some(at), Some(Occasion::OnAnnouncement))
            }
            Event::CountdownBegun(countdown @ Countdown { entity, at, ends, .. }) => {
                let left = clock_time(ends.saturating_sub(view.clock()) + 999);
                let title = self.countdown_title(view, &countdown);
                let text = words.fill("{1}. That wins in {2}.", &[&title, &left]);
                let occasion = entity.map_or(Occasion::OnHoard, |_| Occasion::OnMonument);
                Notice(text, self.omen(view, countdown.owner), Some(at), Some(occasion))
            }
            Event::CountdownBroken(Countdown { owner, entity, at, .. }) => {
                let occasion = entity.map_or(Occasion::OnHoardLost, |_| Occasion::OnMonumentLost);
                Notice(
                    of_player("The countdown of {1} is stopped", owner),
                    BRASS,
                    Some(at),
                    Some(occasion),
                )
            }
            Event::Resigned { player, .. } => {
                Notice(of_player("{1} has resigned", player), BRASS, None, None)
            }
            Event::Defeated { player, .. } => {
                let occasion = (!self.sits_in(player)).then_some(Occasion::OnDefeat);
                Notice(of_player("{1} is defeated", player), BRASS, None, occasion)
            }
            Event::Cheated { player, cheat, .. } => {
                let phrase = &rules.cheats.get(cheat)?.phrase;
                let text = words.fill("{1} cheats: {2}", &[&words.player(player), phrase]);
                Notice(text, BRASS, None, Some(Occasion::OnChat))
            }
            Event::ChainCut { owner, kind, at, .. } => Notice(
                words.fill(
                    "Warning: a chain of reactions was cut short at {1}",
                    &[&rules.names().of(kind)],
                ),
                BAD,
                (owner == self.seat).then_some(at),
                None,
            ),
            _ => return None,
        })
    }

    /// Good for what favours the player's side, and bad for what does not.
    fn omen(&self, view: &View<'_>, favoured: PlayerId) -> Color32 {
        match self.part {
            Part::Onlooker => BRASS,
            _ if view.are_partners(self.seat, favoured) => GOOD,
            _ => BAD,
        }
    }

    fn news(&self, view: &View<'_>, event: Event) -> Option<Notice> {
        let (seat, words, rules) = (self.seat, &self.words, view.rules());
        let kind_name =
            |kind: KindId| words.of(view.kind(seat, kind).map_or("", |kind| &kind.name));
        let name = |entity| words.of(view.get(entity).map_or("", |entity| &entity.kind.name));
        let sound = |occasion| Notice(String::new(), INK, None, Some(occasion));
        Some(match event {
            Event::GaveUp { owner, at, why, .. } if owner == seat => Notice(
                words.fill("Work has stopped. {1}", &[&words.refusal(why, rules)]),
                BAD,
                Some(at),
                None,
            ),
            Event::Regarded { by, player, attitude, .. } if player == seat => {
                let (pattern, colour) = match attitude {
                    Attitude::Ally => ("{1} now regards you as an ally", GOOD),
                    Attitude::Neutral => ("{1} now regards you as neutral", BRASS),
                    Attitude::Enemy => ("{1} now regards you as an enemy", BAD),
                };
                Notice(
                    words.fill(pattern, &[&words.player(by)]),
                    colour,
                    None,
                    Some(Occasion::OnChat),
                )
            }
            Event::Researched { owner, tech, at, .. } if owner == seat => {
                let text =
                    words.fill("{1} researched", &[&words.of(&rules.roster().tech(tech)?.name)]);
                let occasion = if rules.game.ages.contains(&tech) {
                    Occasion::OnAge
                } else {
                    Occasion::OnResearch
                };
                Notice(text, GOOD, Some(at), Some(occasion))
            }
            Event::Tribute { from, to, resource, amount, .. } if to == seat => {
                let goods = words.of(&rules.resources.get(resource)?.name);
                Notice(
                    words.fill("{1} has sent you {2} {3}", &[&words.player(from), &amount, &goods]),
                    GOOD,
                    None,
                    Some(Occasion::OnTribute),
                )
            }
            Event::Exhausted { owner, kind, at, .. } if owner == seat => Notice(
                words.fill("{1} exhausted", &[&kind_name(kind)]),
                BRASS,
                Some(at),
                Some(Occasion::OnExhaustion),
            ),
            Event::Herded { owner, entity, .. } if owner == seat => {
                let found = view.get(entity)?;
                let occasion =
                    view.yields(&found).map_or(Occasion::OnFind, |_| Occasion::OnHerding);
                Notice(
                    words.fill("{1} found", &[&name(entity)]),
                    GOOD,
                    Some(found.at),
                    Some(occasion),
                )
            }
            Event::Herded { from, entity, .. } if from == seat => Notice(
                words.fill("{1} lost", &[&name(entity)]),
                BAD,
                Some(view.get(entity)?.at),
                None,
            ),
            Event::Captured { owner, from, entity, at, .. } if [owner, from].contains(&seat) => {
                let (pattern, colour) = if owner == seat {
                    ("{1} won over", GOOD)
                } else {
                    ("{1} lost to the enemy", BAD)
                };
                Notice(
                    words.fill(pattern, &[&name(entity)]),
                    colour,
                    Some(at),
                    Some(Occasion::OnCapture),
                )
            }
            Event::NoRoom { owner, .. } if owner == seat => {
                let capped = view.room(seat) >= view.population_limit();
                let text = if capped {
                    "The population is at its limit"
                } else {
                    "Build more room for your population"
                };
                Notice(words.of(text).to_owned(), BAD, None, Some(Occasion::OnNoRoom))
            }
            Event::Rung { owner, calling, .. } if owner == seat => {
                sound(if calling { Occasion::OnBell } else { Occasion::OnAllClear })
            }
            Event::PickedUp { owner, .. } if owner == seat => sound(Occasion::OnPickUp),
            Event::Locked { owner, locked, .. } if owner == seat => {
                sound(if locked { Occasion::OnLock } else { Occasion::OnUnlock })
            }
            _ => return None,
        })
    }
}
