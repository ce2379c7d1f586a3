//! All that happens to a match from outside, in order. A replay is a journal on disk, and a
//! network game is the host's journal, followed by everyone else as it is written.

use bartizan_sim::{Command, Hash, PlayerId};
use serde::{Deserialize, Serialize};

use crate::amendment::Amendment;
use crate::archive::check;
use crate::{Holder, Session};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Entry {
    /// A tick was played, and left this pulse.
    Tick(u16),
    /// The state had this hash.
    Hash(Hash),
    Deed(Box<Deed>),
}

/// Computer players think again wherever a journal is followed, so their commands are not in it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Deed {
    Command(PlayerId, Command),
    Reload(Amendment),
    HandOver(PlayerId, Holder),
}

impl Entry {
    pub(crate) fn is_tick(&self) -> bool {
        matches!(self, Self::Tick(_))
    }
}

impl Session {
    /// Adds to the journal, if one is being kept.
    pub(crate) fn note(&mut self, entry: impl FnOnce(&Self) -> Entry) {
        if self.recorder.is_some() || self.feed.is_some() {
            let entry = entry(self);
            self.feed.iter_mut().for_each(|feed| feed.push(entry.clone()));
            self.record_entry(entry);
        }
    }

    pub(crate) fn note_deed(&mut self, deed: impl FnOnce(&Self) -> Deed) {
        self.note(|session| Entry::Deed(Box::new(deed(session))));
    }

    /// Does as another's journal says. Returns whether that came out here as it did there.
    pub(crate) fn follow(&mut self, entry: &Entry) -> bool {
        let deed = match entry {
            Entry::Tick(pulse) => {
                self.tick();
                return self.sim.pulse() == *pulse;
            }
            Entry::Hash(hash) => return self.hash() == *hash,
            Entry::Deed(deed) => &**deed,
        };
        match deed {
            Deed::Command(seat, command) => self.command(*seat, command).is_ok(),
            Deed::Reload(amendment) => {
                let rules = amendment.apply(self.rules().packs()).and_then(check);
                rules.is_ok_and(|rules| self.reload(&rules).is_ok())
            }
            Deed::HandOver(seat, holder) => {
                self.hand_over(*seat, holder.clone());
                true
            }
        }
    }
}
