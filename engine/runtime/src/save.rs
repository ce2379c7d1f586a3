//! A session as bytes: a signature, a format version, a checksum, and then the snapshot and the
//! computer players' memory in `postcard`.

use std::sync::Arc;

use bartizan_ai::Computer;
use bartizan_rules::Rules;
use bartizan_sim::{Sim, Snapshot, SnapshotError};
use xxhash_rust::xxh3::xxh3_64;

use crate::Session;

const SIGNATURE: &[u8] = b"Bartizan save\n";
const VERSION: u16 = 1;

/// Why bytes are not a match.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SaveError {
    /// They are something else.
    #[error("this is not a saved match")]
    NotASave,
    /// They are from a later release.
    #[error("this match was saved in format {0}, and this release reads format {VERSION}")]
    Version(u16),
    /// They are damaged, or do not fit the rules.
    #[error(transparent)]
    Snapshot(#[from] SnapshotError),
}

impl Session {
    /// The match as it is now.
    pub fn save(&self) -> Vec<u8> {
        // Writing plain data to memory cannot fail.
        let body = postcard::to_stdvec(&(self.sim.snapshot(), &self.computers)).unwrap_or_default();
        [SIGNATURE, &VERSION.to_le_bytes(), &xxh3_64(&body).to_le_bytes(), &body].concat()
    }

    /// Takes up a saved match, under the rules that it was played with or edited ones.
    pub fn load(rules: &Arc<Rules>, bytes: &[u8]) -> Result<Self, SaveError> {
        let rest = bytes.strip_prefix(SIGNATURE).ok_or(SaveError::NotASave)?;
        let (version, rest) = rest.split_first_chunk().ok_or(SnapshotError::Damaged)?;
        if u16::from_le_bytes(*version) != VERSION {
            return Err(SaveError::Version(u16::from_le_bytes(*version)));
        }
        let intact = rest
            .split_first_chunk()
            .filter(|(sum, body)| u64::from_le_bytes(**sum) == xxh3_64(body));
        let parsed = intact.and_then(|(_, body)| postcard::from_bytes(body).ok());
        let (snapshot, computers): (Snapshot, Vec<Computer>) =
            parsed.ok_or(SnapshotError::Damaged)?;
        Ok(Self::new(Sim::restore(rules, snapshot)?, computers))
    }
}
