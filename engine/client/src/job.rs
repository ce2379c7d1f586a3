//! Work that no frame waits for.

use std::thread::{Builder, JoinHandle};

/// At most one piece of work, on a thread of its own. Dropping it drops the result.
pub(crate) struct Job<T>(Option<JoinHandle<T>>);

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Job<T> {
    pub(crate) fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(Builder::new().spawn(work).ok())
    }

    /// Whether its result is still to be taken.
    pub(crate) fn is_pending(&self) -> bool {
        self.0.is_some()
    }

    /// Waits for its result.
    pub(crate) fn finish(&mut self) -> Option<T> {
        self.0.take()?.join().ok()
    }

    pub(crate) fn poll(&mut self) -> Option<T> {
        self.0.take_if(|thread| thread.is_finished())?.join().ok()
    }
}
