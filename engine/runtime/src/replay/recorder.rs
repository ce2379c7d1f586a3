//! Writes a replay as the match goes, so that a crash leaves all but its last second.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bartizan_platform::Instant;
use bartizan_platform::fs::{self, File};
use bartizan_sim::PlayerId;

use super::{Mark, Record};
use crate::codec::{Sort, frame, pack};
use crate::journal::Entry;
use crate::label::carried_texts;
use crate::save::State;
use crate::{Label, Session, WriteError};

/// The state is hashed once in this many ticks.
const HASH_PERIOD: u64 = 256;
/// A snapshot is taken after this much game time; or sooner, once the ticks since the last have
/// taken this long to play, since a seek has to play them again.
const SNAPSHOT_PERIOD: u64 = 120_000;
const SNAPSHOT_EFFORT: Duration = Duration::from_millis(800);
const LONGEST_UNWRITTEN: Duration = Duration::from_secs(1);

pub(crate) struct Recorder {
    path: PathBuf,
    file: Result<File, WriteError>,
    unwritten: Vec<Entry>,
    written: Instant,
    /// The game time of the last snapshot, and how long the ticks since have taken.
    marked: u64,
    pub(crate) effort: Duration,
}

fn snapshot(session: &Session, leap: bool) -> Record {
    let (tick, state) = (session.view().tick(), pack(&State::of(session)).into());
    Record::Snapshot(Mark { tick, leap, state })
}

impl Recorder {
    /// After a failure nothing more is written, so what the file has stays playable.
    fn write(&mut self, record: &Record) {
        if let Ok(Err(cause)) = self.file.as_mut().map(|file| file.write_all(&frame(record))) {
            self.file = Err(WriteError::at(&self.path)(cause));
        }
    }

    fn flush(&mut self, session: &Session) {
        let entries = std::mem::take(&mut self.unwritten);
        self.write(&Record::Entries(entries, session.view().clock()));
        self.written = Instant::now();
    }

    fn mark(&mut self, session: &Session, leap: bool) {
        self.flush(session);
        self.write(&snapshot(session, leap));
        (self.marked, self.effort) = (session.view().clock(), Duration::ZERO);
    }

    fn add(&mut self, session: &Session, entry: Entry) {
        let (view, is_tick) = (session.view(), entry.is_tick());
        self.unwritten.push(entry);
        let is_marked = is_tick
            && (view.clock() >= self.marked.saturating_add(SNAPSHOT_PERIOD)
                || self.effort >= SNAPSHOT_EFFORT);
        let is_hashed = is_marked || is_tick && view.tick().is_multiple_of(HASH_PERIOD);
        self.unwritten.extend(is_hashed.then(|| Entry::Hash(session.hash())));
        if is_marked {
            self.mark(session, false);
        } else if !is_tick || is_hashed || self.written.elapsed() >= LONGEST_UNWRITTEN {
            self.flush(session);
        }
    }
}

impl Session {
    /// Records the match from now on, as seen from `seat`, in place of any file at `path`.
    pub fn record(&mut self, path: &Path, seat: Option<PlayerId>) -> Result<(), WriteError> {
        self.stop_recording()?;
        let (label, texts) = (Label::of(self, seat), carried_texts(self.rules()));
        let head =
            [Sort::Replay.head(), frame(&label), frame(&texts), frame(&snapshot(self, true))];
        let file = fs::replace(path, |file| file.write_all(&head.concat()));
        self.recorder = Some(Recorder {
            path: path.to_owned(),
            file: Ok(file.map_err(WriteError::at(path))?),
            unwritten: Vec::new(),
            written: Instant::now(),
            marked: label.clock,
            effort: Duration::ZERO,
        });
        Ok(())
    }

    /// Whether writing the recording has failed. [`stop_recording`](Self::stop_recording) says why.
    #[doc(hidden)]
    pub fn has_recording_failed(&self) -> bool {
        self.recorder.as_ref().is_some_and(|recorder| recorder.file.is_err())
    }

    /// Finishes the recording, if there is one. Dropping the match does too.
    pub fn stop_recording(&mut self) -> Result<(), WriteError> {
        let Some(mut recorder) = self.recorder.take() else { return Ok(()) };
        recorder.unwritten.push(Entry::Hash(self.hash()));
        recorder.flush(self);
        recorder.write(&Record::End);
        recorder.file.map(drop)
    }

    fn with_recorder(&mut self, work: impl FnOnce(&mut Recorder, &Self)) {
        if let Some(mut recorder) = self.recorder.take() {
            work(&mut recorder, self);
            self.recorder = Some(recorder);
        }
    }

    pub(crate) fn record_entry(&mut self, entry: Entry) {
        self.with_recorder(|recorder, session| recorder.add(session, entry));
    }

    pub(crate) fn record_leap(&mut self) {
        self.with_recorder(|recorder, session| recorder.mark(session, true));
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // A panic may have left the state halfway through a tick.
        if !std::thread::panicking() {
            let _ = self.stop_recording();
        }
    }
}
