//! A saved match: three frames, with its label, the text of its packs, and its state.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use bartizan_ai::Computer;
use bartizan_rules::{Pack, PackText, Rules};
use bartizan_sim::{PlayerId, Sim, Snapshot, SnapshotError};
use serde::{Deserialize, Serialize};

use crate::archive::check;
use crate::codec::{Sort, frame, unpack};
use crate::label::{PackId, carried_texts, read_file};
use crate::{Archive, Label, LoadError, Session};

/// A match without its rules.
#[derive(Serialize, Deserialize)]
pub(crate) struct State {
    snapshot: Snapshot,
    computers: Vec<Computer>,
    people: BTreeMap<PlayerId, String>,
}

impl State {
    pub(crate) fn of(session: &Session) -> Self {
        let (computers, people) = (session.computers.clone(), session.people.clone());
        Self { snapshot: session.sim.snapshot(), computers, people }
    }

    /// The match that a packed state makes under `rules`.
    pub(crate) fn restore(packed: &[u8], rules: &Arc<Rules>) -> Result<Session, LoadError> {
        let Self { snapshot, computers, people } = unpack(packed).ok_or(SnapshotError::Damaged)?;
        let mut session = Session::new(Sim::restore(rules, snapshot)?, computers);
        let view = session.sim.view();
        let are_sound = session.computers.iter().all(|computer| computer.fits(&view));
        are_sound.then_some(()).ok_or(SnapshotError::Damaged)?;
        let named = view
            .seats()
            .filter_map(|seat| Some((seat, crate::text::tidy_name(people.get(&seat)?))));
        session.people = named.collect();
        drop(view);
        Ok(session)
    }
}

/// A saved match that has been read and checked.
pub struct Save {
    label: Label,
    /// These two are still packed.
    texts: Vec<u8>,
    state: Vec<u8>,
}

impl Save {
    /// Reads the file at `path`.
    pub fn open(path: &Path) -> Result<Self, LoadError> {
        Self::parse(&read_file(path, Sort::Save)?)
    }

    fn parse(bytes: &[u8]) -> Result<Self, LoadError> {
        let mut frames = Sort::Save.open(bytes)?;
        Ok(Self {
            label: frames.read()?,
            texts: frames.body()?.into(),
            state: frames.body()?.into(),
        })
    }

    /// What it is of.
    pub fn label(&self) -> &Label {
        &self.label
    }

    /// Its packs as they are now. One that is gone is taken from the data folder, or from the save.
    pub fn packs(&self, archive: &Archive) -> Result<Vec<Pack>, LoadError> {
        let mut packs = Vec::new();
        for id in &self.label.packs {
            let pack = match (archive.find(&id.name), id.rules) {
                (Some(pack), _) => pack,
                (None, digest) => match archive.kept(id).or_else(|| self.carried(id)) {
                    Some(text) => {
                        Pack::from_text(&id.name, &text, None).map_err(LoadError::Rules)?
                    }
                    // The match does not depend on a pack of pictures or phrases.
                    None if digest.is_none() => continue,
                    None => return Err(id.missing()),
                },
            };
            add_with_dependencies(&mut packs, pack, archive, 0);
        }
        Ok(packs)
    }

    fn carried(&self, id: &PackId) -> Option<PackText> {
        unpack::<Vec<PackText>>(&self.texts)?.into_iter().find(|text| text.digest() == id.text)
    }

    /// Whether `rules` play otherwise than those that it was saved under.
    pub fn is_edited(&self, rules: &Rules) -> bool {
        !PackId::agree(&self.label.packs, rules)
    }

    /// Takes up the match under `rules`. If they have been edited since, that is a reload.
    pub fn resume(&self, rules: &Arc<Rules>, archive: &Archive) -> Result<Session, LoadError> {
        if let Some((saved, now)) = self.label.game_pack.as_ref().zip(rules.game_pack())
            && now.dependencies().chain([now.name()]).all(|name| name != saved)
        {
            return Err(LoadError::OtherGame(saved.clone()));
        }
        let former = || {
            let texts: Vec<PackText> = unpack(&self.texts)?;
            let mut archive = archive.clone();
            archive.given.splice(..0, rules.packs().iter().cloned());
            archive.recall(&self.label.packs, &texts).and_then(check).ok()
        };
        let former = self.is_edited(rules).then(former).flatten();
        let mut session = State::restore(&self.state, former.as_ref().unwrap_or(rules))?;
        if former.is_some() {
            session.reload(rules)?;
        }
        Ok(session)
    }
}

/// A pack may have come to need others since the match was saved.
fn add_with_dependencies(packs: &mut Vec<Pack>, pack: Pack, archive: &Archive, depth: u32) {
    let has = |packs: &[Pack], name: &str| packs.iter().any(|known| known.name() == name);
    for name in pack.dependencies().filter(|_| depth < 8) {
        if let Some(needed) = (!has(packs, name)).then(|| archive.find(name)).flatten() {
            add_with_dependencies(packs, needed, archive, depth + 1);
        }
    }
    if !has(packs, pack.name()) {
        packs.push(pack);
    }
}

impl Session {
    /// The match as it is now, as the bytes of a save.
    pub fn save(&self) -> Vec<u8> {
        self.save_from(None)
    }

    /// The same, noting the seat of whoever saves it.
    pub fn save_from(&self, seat: Option<PlayerId>) -> Vec<u8> {
        let (label, texts) = (Label::of(self, seat), carried_texts(self.rules()));
        [Sort::Save.head(), frame(&label), frame(&texts), frame(&State::of(self))].concat()
    }

    /// Takes up a saved match, under the rules that it was played with or edited ones.
    pub fn load(rules: &Arc<Rules>, bytes: &[u8]) -> Result<Self, LoadError> {
        Save::parse(bytes)?.resume(rules, &Archive::default())
    }
}
