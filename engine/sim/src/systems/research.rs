//! The techs that come to a player free: by themselves, with a building, or from an ally.

use bartizan_rules::TechId;

use crate::PlayerId;
use crate::state::Step;

impl Step<'_> {
    /// Sees to it that a player will have completed a tech so many times when the tick ends.
    pub(crate) fn bring_up_to(&mut self, seat: PlayerId, tech: TechId, times: u32) -> Option<()> {
        let due = self.caches.researched.iter().filter(|&&it| it == (seat, tech)).count();
        let short = self.progress(seat)?.completions(tech) + (due as u32) < times;
        short.then(|| self.caches.researched.push_back((seat, tech)))
    }

    /// Passes on a tech that a player has just completed, if it is one to share.
    pub(crate) fn share_tech(&mut self, seat: PlayerId, tech: TechId) -> Option<()> {
        let progress = self.progress(seat)?;
        progress.roster().tech(tech).filter(|it| it.shared)?;
        for ally in self.friends(seat).iter() {
            let theirs = self.progress(ally).and_then(|it| it.roster().tech(tech));
            if self.allied(ally, seat) && theirs.is_some_and(|it| it.available) {
                self.bring_up_to(ally, tech, progress.completions(tech));
            }
        }
        Some(())
    }

    /// Completes the automatic techs that were waiting on the map. Those that wait on other techs
    /// alone have completed with them.
    pub(crate) fn sweep_techs(&mut self) {
        for (seat, progress) in self.seats().zip(&self.progress[1..]) {
            let waiting = progress.roster().techs().filter(|(_, it)| it.automatic && it.available);
            for (id, tech) in waiting.filter(|(id, _)| !progress.has(*id)) {
                if self.all_hold(&tech.requires, seat, None, None) {
                    self.bring_up_to(seat, id, 1);
                }
            }
        }
    }
}
