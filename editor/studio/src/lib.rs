//! Bartizan's visual editor.
//!
//! The text of the open pack is the only truth. The `workspace` holds it, with its history and what
//! checking it has found; `edits` turn a wish such as "this range is to be 5" into the fewest changes
//! to that text; and the `views` only read, and say what is wished for.

mod edits;
mod studio;
#[cfg(test)]
mod tests;
mod views;
mod window;
mod workspace;

use std::path::Path;

use bartizan_rules::{Diagnostic, Library};

/// Why the editor cannot be opened, or has had to stop.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StudioError {
    /// The pack, or one that it depends on, cannot be read.
    #[error("the pack cannot be opened")]
    Pack(Vec<Diagnostic>),
    /// There is no window, or nothing to draw on it with.
    #[error(transparent)]
    Client(#[from] bartizan_client::ClientError),
}

/// Edits the pack in `folder` in a window, until that is closed. `home` has the player's settings
/// and baked art.
///
/// Call it once, on the main thread.
pub fn edit(library: Library, folder: &Path, home: Option<&Path>) -> Result<(), StudioError> {
    let workspace = workspace::Workspace::open(library, folder).map_err(StudioError::Pack)?;
    Ok(window::run(studio::Studio::new(workspace, home))?)
}
