//! What can stop the client.

/// Why a match cannot be shown.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ClientError {
    /// The system would not open a window.
    #[error("cannot open a window: {0}")]
    Window(String),
    /// The graphics adapter is missing or failed.
    #[error(transparent)]
    Render(#[from] bartizan_render::RenderError),
    /// The match cannot begin.
    #[error(transparent)]
    Skirmish(#[from] bartizan_runtime::SkirmishError),
    /// A guide was asked for, and the rules have none.
    #[error("this game has no guided first game; define an heir of `Guide`")]
    NoGuide,
    /// A picture could not be encoded.
    #[error("cannot make a PNG: {0}")]
    Picture(std::io::Error),
    /// A picture could not be saved.
    #[error(transparent)]
    Write(#[from] bartizan_runtime::WriteError),
}
