//! Works out the tech tree without holding up the picture.

use std::sync::Arc;

use bartizan_platform::Task;
use bartizan_rules::{CivId, Rules};
use bartizan_runtime::syllabus::{Syllabus, syllabus};

/// A syllabus that is being worked out in the background.
pub(crate) struct Pending(Task<Syllabus>, Option<Syllabus>);

impl Pending {
    pub(super) fn start(rules: Arc<Rules>, civ: Option<CivId>) -> Self {
        Self(Task::start(move || syllabus(&rules, civ)), None)
    }

    pub(super) fn get(&mut self) -> Option<&Syllabus> {
        self.1 = self.1.take().or_else(|| self.0.poll());
        self.1.as_ref()
    }

    pub(crate) fn is_ready(&self) -> bool {
        !self.0.is_pending()
    }
}
