//! Takes up edited rules, and tells the player what has come of it.

use std::sync::Arc;

use bartizan_platform::{Task, log};
use bartizan_rules::{Change, Checked, Diagnostic, Place, Rules};
use bartizan_runtime::{Driver, Session};

use crate::client::Client;
use crate::hud::theme::{BRASS, GOOD, INK};

/// More changes than this are only counted; standard error has them all.
const CHANGES_SHOWN: usize = 3;

impl Client {
    /// Swaps in the rules, or shows why it cannot.
    pub(crate) fn reload(&mut self, driver: &mut dyn Driver, checked: &Checked) {
        if let Some(changes) = self.review.finish() {
            self.tell_of_changes(driver.session(), &changes);
        }
        let refusal = checked.rules.as_ref().and_then(|rules| driver.swap_rules(rules).err());
        let refusal = refusal.map(|cause| {
            let error = Diagnostic::error("mid-match", Place::whole_file(""), cause.to_string());
            error.with_help("undo that, or begin a new match")
        });
        self.hud.notices.errors = checked.errors().cloned().chain(refusal).collect();
        if self.hud.notices.errors.is_empty() {
            self.take_up_edit(driver.session().rules());
        } else {
            self.hud.notices.errors.iter().for_each(|error| log!("{error}"));
            log!("the match plays on under the last good rules");
        }
    }

    /// Turns to the rules that the match now has, and begins to find out what has changed.
    pub(crate) fn take_up_edit(&mut self, rules: &Arc<Rules>) {
        let (old, new) = (self.rules.clone(), rules.clone());
        self.take_up(rules);
        // The old rules are also freed there, which takes longer than a frame has.
        self.review = Task::start(move || new.changes_since(&old));
    }

    pub(crate) fn tell_of_changes(&mut self, session: &Session, changes: &[Change]) {
        let lines: Vec<_> = changes.iter().map(|change| session.describe(change)).collect();
        log!("rules reloaded");
        lines.iter().for_each(|line| log!("  {}", line.replace(char::is_control, " ")));
        let heading = match lines.len() {
            0 => self.words.of("Rules reloaded: no value has changed").to_owned(),
            1..=CHANGES_SHOWN => self.words.of("Rules reloaded").to_owned(),
            count => self.words.fill("Rules reloaded: {1} changes, among them", &[&count]),
        };
        self.tell(heading, GOOD);
        lines.into_iter().take(CHANGES_SHOWN).for_each(|line| self.tell(line, INK));
    }

    pub(crate) fn tell_of_warnings(&mut self, warnings: &[Diagnostic]) {
        warnings.iter().for_each(|warning| log!("{warning}"));
        if let Some(Diagnostic { place, message, .. }) = warnings.first() {
            let warning = format!("{}:{}: {message}", place.file, place.line);
            self.tell(self.words.fill("Warning: {1}", &[&warning]), BRASS);
        }
    }
}
