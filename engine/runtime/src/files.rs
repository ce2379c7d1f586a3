//! Writing files so that a failure loses nothing.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bartizan_platform::fs;

/// A file could not be written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", path.display())]
pub struct WriteError {
    path: PathBuf,
    cause: io::Error,
}

impl WriteError {
    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self { path: path.to_owned(), cause }
    }
}

/// Replaces the file at `path` whole or not at all, creating its folder if need be.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
    fs::replace(path, |file| file.write_all(bytes)).map(drop).map_err(WriteError::at(path))
}
