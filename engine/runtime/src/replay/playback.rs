//! Plays a replay: forwards, from any point, and under a simulation that has changed since.

use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use bartizan_rules::{Pack, PackText, Rules};
use bartizan_sim::{Command, Event, PlayerId, Refusal};

use super::{Mark, Record};
use crate::archive::check;
use crate::codec::{Frames, Sort};
use crate::journal::{Deed, Entry};
use crate::label::read_file;
use crate::save::State;
use crate::{Archive, Clock, Driver, Label, LoadError, Session};

/// Where a playback first came out otherwise than the match did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Divergence {
    /// The first tick that is known to differ.
    pub tick: u64,
    /// The last at which the whole state was known to agree.
    pub agreed: u64,
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tick, agreed } = self;
        write!(
            f,
            "the match first differs from its recording at tick {tick} (the last full hash to agree was at tick {agreed})"
        )
    }
}

/// The records of a replay, as far as they can be read.
#[derive(Default)]
struct Reel {
    entries: Vec<Entry>,
    /// Each with the number of entries before it.
    marks: Vec<(usize, Mark)>,
    last_tick: u64,
    last_clock: u64,
    flaw: Option<LoadError>,
}

impl Reel {
    fn read(frames: &mut Frames<'_>) -> Self {
        let mut reel = Self::default();
        reel.flaw = loop {
            let at = frames.at;
            match frames.read() {
                Ok(Record::Entries(entries, clock)) if !reel.marks.is_empty() => {
                    let ticks = entries.iter().filter(|entry| entry.is_tick()).count();
                    reel.last_tick = reel.last_tick.saturating_add(ticks as u64);
                    reel.last_clock = clock;
                    reel.entries.extend(entries);
                }
                Ok(Record::Snapshot(mark))
                    if mark.tick == reel.last_tick || mark.leap && mark.tick > reel.last_tick =>
                {
                    reel.last_tick = mark.tick;
                    reel.marks.push((reel.entries.len(), mark));
                }
                Ok(Record::End) => break None,
                Ok(_) => break Some(LoadError::Damaged(at)),
                Err(flaw) => break Some(flaw),
            }
        };
        reel
    }
}

/// The rules that a replay began with, and those that it was last asked for.
struct Editions {
    first: Vec<Pack>,
    /// After so many reloads.
    latest: Option<(usize, Arc<Rules>)>,
}

impl Editions {
    fn after(&mut self, entries: &[Entry]) -> Result<Arc<Rules>, LoadError> {
        let reloads = entries.iter().filter_map(|entry| match entry {
            Entry::Deed(deed) => {
                if let Deed::Reload(it) = &**deed {
                    Some(it)
                } else {
                    None
                }
            }
            _ => None,
        });
        let reloads: Vec<_> = reloads.collect();
        if let Some((_, rules)) = self.latest.as_ref().filter(|it| it.0 == reloads.len()) {
            return Ok(rules.clone());
        }
        let packs = reloads.iter().try_fold(self.first.clone(), |packs, it| it.apply(&packs))?;
        Ok(self.latest.insert((reloads.len(), check(packs)?)).1.clone())
    }
}

/// A replay being played.
pub struct Playback {
    label: Label,
    reel: Reel,
    editions: Editions,
    session: Session,
    /// The next entry, the next mark, and the tick that those before them reach.
    entry: usize,
    mark: usize,
    tick: u64,
    agreed: u64,
    /// Whether it has differed since the last snapshot.
    astray: bool,
    divergence: Option<Divergence>,
}

impl Playback {
    /// Opens the replay at `path`, at its start, under the rules that it was played with.
    pub fn open(path: &Path, archive: &Archive) -> Result<Self, LoadError> {
        let bytes = read_file(path, Sort::Replay)?;
        let mut frames = Sort::Replay.open(&bytes)?;
        let (label, texts): (Label, Vec<PackText>) = (frames.read()?, frames.read()?);
        let mut reel = Reel::read(&mut frames);
        let Some((_, start)) = reel.marks.first() else {
            return Err(reel.flaw.unwrap_or(LoadError::CutShort));
        };
        let mut editions = Editions { first: archive.recall(&label.packs, &texts)?, latest: None };
        let (session, tick) = (State::restore(&start.state, &editions.after(&[])?)?, start.tick);
        reel.last_clock = reel.last_clock.max(label.clock);
        let (entry, mark, agreed, astray, divergence) = (0, 1, tick, false, None);
        let mut playback =
            Self { label, reel, editions, session, entry, mark, tick, agreed, astray, divergence };
        playback.run_to_next_tick();
        Ok(playback)
    }

    /// What it is of.
    pub fn label(&self) -> &Label {
        &self.label
    }

    /// Why it ends before the match did, if it does. A crash leaves it [`LoadError::CutShort`].
    pub fn flaw(&self) -> Option<&LoadError> {
        self.reel.flaw.as_ref()
    }

    /// Where it was first seen to differ from the recording. It plays on, and returns to the
    /// recorded match at each snapshot.
    pub fn divergence(&self) -> Option<Divergence> {
        self.divergence
    }

    /// Its first tick, the one that it is at, and its last.
    pub fn ticks(&self) -> [u64; 3] {
        [self.reel.marks[0].1.tick, self.tick, self.reel.last_tick]
    }

    /// The game time at its end, in milliseconds.
    pub fn last_clock(&self) -> u64 {
        self.reel.last_clock
    }

    /// Whether it has nothing more to play.
    pub fn is_over(&self) -> bool {
        self.entry == self.reel.entries.len()
    }

    /// Goes to a tick, or to the nearer end.
    pub fn seek(&mut self, tick: u64) -> Result<(), LoadError> {
        let mark = self.reel.marks.partition_point(|(_, mark)| mark.tick <= tick).max(1) - 1;
        if tick < self.tick || mark >= self.mark {
            self.return_to(mark)?;
            self.run_to_next_tick();
        }
        while self.tick < tick && !self.is_over() {
            self.play_tick();
        }
        self.session.leaps += 1;
        Ok(())
    }

    fn return_to(&mut self, index: usize) -> Result<(), LoadError> {
        let (entry, mark) = &self.reel.marks[index];
        let rules = self.editions.after(&self.reel.entries[..*entry])?;
        self.session.leap_to(State::restore(&mark.state, &rules)?);
        (self.entry, self.mark, self.tick) = (*entry, index + 1, mark.tick);
        (self.agreed, self.astray) = (mark.tick, false);
        Ok(())
    }

    fn step(&mut self) {
        let Some(entry) = self.reel.entries.get(self.entry) else { return };
        self.entry += 1;
        self.tick = self.tick.saturating_add(entry.is_tick().into());
        if !self.session.follow(entry) {
            self.stray();
        } else if matches!(entry, Entry::Hash(_)) {
            self.agreed = self.tick;
        }
    }

    fn stray(&mut self) {
        self.astray = true;
        self.divergence.get_or_insert(Divergence { tick: self.tick, agreed: self.agreed });
    }

    fn run_to_next_tick(&mut self) {
        loop {
            if let Some((_, mark)) = self.reel.marks.get(self.mark).filter(|it| it.0 == self.entry)
            {
                let (index, tick, is_needed) = (self.mark, mark.tick, mark.leap || self.astray);
                if is_needed && self.return_to(index).is_err() {
                    self.stray();
                }
                (self.mark, self.tick) = (index + 1, tick);
            } else if self.reel.entries.get(self.entry).is_some_and(|entry| !entry.is_tick()) {
                self.step();
            } else {
                return;
            }
        }
    }
}

impl Driver for Playback {
    fn session(&self) -> &Session {
        &self.session
    }

    fn order(&mut self, _: PlayerId, _: &Command) -> Result<(), Refusal> {
        Err(Refusal::NotPlaying)
    }

    fn due(&mut self, clock: &mut Clock, real: Duration) -> u32 {
        clock.paused |= self.is_over();
        clock.advance(real, &self.session.rules().game)
    }

    fn play_tick(&mut self) -> &[Event] {
        self.session.events.clear();
        self.step();
        self.run_to_next_tick();
        &self.session.events
    }
}
