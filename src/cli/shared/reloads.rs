//! Reloading, for a match that has no window.

use bartizan_runtime::{Driver, Session, Watcher};

use super::packs::fail;
use crate::cli::{counted, printable};

/// Takes up saved rules and says what has changed, or else says why not.
pub(crate) fn follow_files(driver: &mut impl Driver, watcher: &Watcher) {
    if let Some(checked) = watcher.poll() {
        let old = driver.session().rules().clone();
        match checked.rules.as_ref().map(|rules| driver.swap_rules(rules)) {
            Some(Ok(())) => tell_of_reload(driver.session(), &old),
            failure => {
                match failure {
                    Some(Err(error)) => eprintln!("error: {}", printable(&error.to_string())),
                    _ => drop(fail(&checked.diagnostics)),
                }
                eprintln!("the match goes on under the old rules");
            }
        }
        watcher.follow(driver.session().rules());
    }
    watcher.warnings().iter().flatten().for_each(|warning| eprintln!("{warning}\n"));
}

pub(crate) fn tell_of_reload(session: &Session, old: &bartizan_rules::Rules) {
    let changes = session.rules().changes_since(old);
    let (tick, count) = (session.view().tick(), counted(changes.len(), "change"));
    let lines = changes.iter().map(|change| format!("\n  {}", session.describe(change)));
    eprintln!("reloaded at tick {tick}: {count}{}", printable(&lines.collect::<String>()));
}
