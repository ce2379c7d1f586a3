//! Checks on a thread of its own, so that an edit waits for the errors and not for the warnings.

use std::sync::mpsc::{self, Receiver, Sender};

use bartizan_rules::{Checked, Checker, Pack};

enum Reply {
    Errors(Checked),
    Complete(Checked),
}

pub(super) struct Checks {
    requests: Sender<Vec<Pack>>,
    replies: Receiver<Reply>,
}

impl Checks {
    pub(super) fn start() -> Self {
        let ((requests, inbox), (outbox, replies)) = (mpsc::channel(), mpsc::channel());
        let serve = move || {
            let (mut checker, mut next) = (Checker::default(), None);
            while let Some(packs) = next.take().or_else(|| inbox.recv().ok()) {
                let complete = checker.check_errors_first(packs, |early| {
                    let _ = outbox.send(Reply::Errors(early.clone()));
                    // One edit in a form may take several checks in a row.
                    next = inbox.recv_timeout(std::time::Duration::from_millis(50)).ok();
                    next.is_none()
                });
                let _ = outbox.send(Reply::Complete(complete));
            }
        };
        // With no thread, `errors` does the work itself.
        let _ = std::thread::Builder::new().spawn(serve);
        Self { requests, replies }
    }

    pub(super) fn errors(&mut self, packs: Vec<Pack>) -> Checked {
        let _ = self.requests.send(packs.clone());
        let early = self.replies.iter().find_map(|reply| match reply {
            Reply::Errors(checked) => Some(checked),
            Reply::Complete(_) => None,
        });
        early.unwrap_or_else(|| bartizan_rules::check(packs))
    }

    /// The last outcome with its warnings, once.
    pub(super) fn complete(&self) -> Option<Checked> {
        let (Reply::Complete(checked) | Reply::Errors(checked)) = self.replies.try_recv().ok()?;
        Some(checked)
    }
}
