//! Work that no frame waits for.

use std::sync::mpsc::{self, Receiver, TryRecvError};

/// Turns a request into its answer. In a browser it is not called: the page's workers, which share
/// no memory with the game, answer with the same function.
pub type Serve = fn(&[u8]) -> Vec<u8>;

/// Work that is put into bytes, so that even a browser can do it on another core.
pub struct Errand {
    /// What does the work.
    pub serve: Serve,
    /// What it is given.
    pub request: Vec<u8>,
    /// Takes the answer, which is empty if a worker has failed.
    pub then: Box<dyn FnOnce(Vec<u8>) + Send>,
}

impl Errand {
    pub(crate) fn run(self) {
        (self.then)((self.serve)(&self.request));
    }
}

/// Has the errand that `next` gives run in the background. That is asked once it can begin.
pub fn send_out(next: impl FnOnce() -> Option<Errand> + Send + 'static) {
    #[cfg(target_family = "wasm")]
    crate::browser::workers::enqueue(Box::new(next));
    #[cfg(not(target_family = "wasm"))]
    std::thread::Builder::new().spawn(|| next().map(Errand::run)).ok();
}

/// At most one piece of work. Dropping it drops the result.
pub struct Task<T> {
    outcome: Option<Receiver<T>>,
    /// With no threads, the work is done when its result is first asked for.
    put_off: Option<Box<dyn FnOnce() + Send>>,
}

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self { outcome: None, put_off: None }
    }
}

impl<T: Send + 'static> Task<T> {
    /// Begins `work` on a thread of its own, if there are threads.
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, outcome) = mpsc::channel();
        let work = move || drop(sender.send(work()));
        if crate::IS_BROWSER {
            return Self { outcome: Some(outcome), put_off: Some(Box::new(work)) };
        }
        // If no thread can be had, the receiver finds that its sender has gone.
        std::thread::Builder::new().spawn(work).ok();
        Self { outcome: Some(outcome), put_off: None }
    }

    /// Begins an errand, of whose answer `read` makes the result. It must only be polled.
    pub fn errand(
        serve: Serve,
        request: Vec<u8>,
        read: impl FnOnce(Vec<u8>) -> T + Send + 'static,
    ) -> Self {
        let (sender, outcome) = mpsc::channel();
        let then = Box::new(move |answer| drop(sender.send(read(answer))));
        send_out(move || Some(Errand { serve, request, then }));
        Self { outcome: Some(outcome), put_off: None }
    }

    /// Whether its result is still to be taken.
    pub fn is_pending(&self) -> bool {
        self.outcome.is_some()
    }

    /// Waits for its result.
    pub fn finish(&mut self) -> Option<T> {
        self.put_off.take().into_iter().for_each(|work| work());
        self.outcome.take()?.recv().ok()
    }

    /// Its result, if that is there.
    pub fn poll(&mut self) -> Option<T> {
        self.put_off.take().into_iter().for_each(|work| work());
        let result = self.outcome.as_ref()?.try_recv();
        self.outcome.take_if(|_| !matches!(result, Err(TryRecvError::Empty)));
        result.ok()
    }
}
