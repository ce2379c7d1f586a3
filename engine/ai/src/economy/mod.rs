//! The town: what is made and researched, in order of need, and who gathers what.

mod market;
mod research;
mod sources;
mod town;
mod workforce;

use crate::turn::Turn;

impl Turn<'_, '_> {
    /// Each wish spends, or saves for, what it wants before the next.
    pub(crate) fn grow(&mut self) {
        self.review_errands();
        self.choose_soldiers();
        self.tend_sites();
        self.make_room();
        let is_outmatched = self.outmatched;
        if is_outmatched && self.menace > 0 {
            self.muster();
        }
        self.train_workers();
        self.open_sources();
        self.launch_fleet();
        self.improve(true);
        if is_outmatched && self.menace == 0 {
            self.muster();
        }
        let is_saving = self.advance_age() | self.raise_monument();
        self.improve(false);
        self.expand();
        self.collect_items();
        if !is_outmatched {
            if is_saving { self.muster_with_surplus() } else { self.muster() }
        }
        self.spend_surplus();
        self.repair();
        self.trade();
    }
}
