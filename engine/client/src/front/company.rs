//! Network games: from the waiting room into the match, and the news in it.

use std::error::Error;
use std::path::Path;

use bartizan_platform::log;
use bartizan_runtime::Holder;
use bartizan_runtime::net::{Ending, Guest, Host, HostError, Hosting, Joiner, Joining, Party};
use bartizan_sim::PlayerId;

use super::{Entrance, Front, Stage};
use crate::circumstances::Company;
use crate::client::Part;
use crate::menu::Door;

impl Front {
    fn hosting(&self, seat: Option<PlayerId>) -> Hosting {
        let (mut hosting, settings) = (Hosting::default(), &self.client.settings);
        (hosting.bind, hosting.name, hosting.seat) =
            (settings.listen.clone(), settings.name.clone(), seat);
        hosting
    }

    /// Hosts the match that the lobby is set for.
    pub(super) fn host(&mut self) -> Result<(), HostError> {
        let Some((rules, skirmish)) = self.menu.shelf.rules.clone().zip(self.menu.lobby_skirmish())
        else {
            return Ok(());
        };
        let seat = self.menu.choices().own_seat();
        self.enter(Entrance::Hosted(Host::skirmish(self.hosting(seat), rules, skirmish)?.into()));
        Ok(())
    }

    /// Hosts a saved match. The seats that people had are open; with no others, they all are.
    pub(super) fn rehost(&mut self, path: &Path) -> Result<(), Box<dyn Error>> {
        let (mut session, seat) = self.load(path)?;
        let (own, seats) = (seat.unwrap_or(PlayerId(1)), Vec::from_iter(session.view().seats()));
        let was_shared = session.people().keys().any(|&seat| seat != own);
        for seat in seats {
            let name = session.people().get(&seat).cloned();
            if name.is_some() || !was_shared || seat == own {
                session.hand_over(seat, Holder::Person(name.unwrap_or_default()));
            }
        }
        self.enter(Entrance::Hosted(Host::resume(self.hosting(Some(own)), session)?.into()));
        Ok(())
    }

    pub(super) fn join(&mut self, joining: Joining) {
        self.enter(Entrance::Joined(Joiner::new(joining, self.archive()).into()));
    }

    /// Leaves the waiting room for the match, once that has begun.
    pub(super) fn tend_room(&mut self) {
        let has_begun = self.menu.room.as_mut().is_some_and(|room| room.poll(&mut self.client));
        let stage = match self.menu.room.take_if(|_| has_begun).map(|room| room.door) {
            None => return,
            Some(Door::Host(host)) => Ok(Stage::Host(host)),
            Some(Door::Joiner(joiner)) => Guest::enter(*joiner).map(|it| Stage::Guest(it.into())),
        };
        let mut stage = match stage {
            Ok(stage) => stage,
            Err(ending) => return self.client.warn(ending),
        };
        let seat = stage.party().and_then(|party| party.seat());
        let is_watched = matches!(&stage, Stage::Host(host) if host.roll().reloads);
        let part = seat.map_or(Part::Onlooker, |_| Part::Player);
        self.begin_one_off(stage, seat.unwrap_or(PlayerId(1)), part, is_watched);
    }

    pub(super) fn hear_party(&mut self) {
        let is_hosted_here = matches!(self.stage, Stage::Host(_));
        let Some(party) = self.stage.party() else { return };
        party.poll().iter().for_each(|news| self.client.tell_news(news));
        let (roll, ending) = (party.roll().clone(), party.ending().cloned());
        let told = self.client.circumstances.company.take().and_then(|it| it.ending);
        let ending = told.or_else(|| ending.map(|ending| self.explain(&ending)));
        self.client.circumstances.company = Some(Company { roll, is_hosted_here, ending });
    }

    fn explain(&self, ending: &Ending) -> String {
        let (words, text) = (&self.client.words, crate::words::capitalised(&ending.to_string()));
        let Ending::Desync(report) = ending else { return words.of(&text).to_owned() };
        log!("{report}");
        match self.archive().file_report(report) {
            Some(path) => {
                words.fill("{1}. The report is in {2}", &[&words.of(&text), &path.display()])
            }
            None => words.of(&text).to_owned(),
        }
    }
}
