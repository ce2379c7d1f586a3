//! `bartizan reference-match`.

use anyhow::{Result, anyhow};

use super::shared::summary::Summary;

/// Play the match that every build must end on the same hash, and print how it stands as JSON
#[derive(clap::Args)]
pub(super) struct ReferenceMatch {}

impl ReferenceMatch {
    pub(super) fn run(self) -> Result<()> {
        let session = bartizan::reference_match().map_err(|error| anyhow!("{error}"))?;
        Ok(say!("{}", serde_json::to_string(&Summary::of(&session))?)?)
    }
}
