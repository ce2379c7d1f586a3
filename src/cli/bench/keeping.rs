//! Saving and loading a large match, and seeking in its replay.

use std::time::Instant;

use anyhow::Result;
use bartizan_runtime::{Archive, Playback, Save, write_whole};

use super::matches::{allies, owned};
use super::{Bench, Figures, measure};

const SEEKS: u64 = 24;

/// Eight players build until they own 3,000 things, or for an hour.
pub(super) fn keeping(bench: &Bench) -> Result<Figures> {
    let (folder, rules) = (tempfile::tempdir()?, bench.rules()?);
    let (save, replay) = (folder.path().join("save"), folder.path().join("replay"));
    let archive = Archive::new(bartizan::library(), rules.packs().to_vec(), None);
    let mut session = allies(rules.clone())?;
    session.record(&replay, None)?;
    while owned(&session.view()) < 3000.0 && session.view().clock() < 3_600_000 {
        (0..300).for_each(|_| _ = session.tick());
    }
    session.stop_recording()?;
    let millis = |figures: Figures| figures[0].1 * 1000.0;
    let saving = measure(|| Ok(write_whole(&save, &session.save())?))?;
    let loading = measure(|| Ok(Save::open(&save)?.resume(&rules, &archive)?))?;

    let mut playback = Playback::open(&replay, &archive)?;
    let mut worst = 0.0_f64;
    // Backwards, so that none gains by the one before.
    for step in (1..=SEEKS).rev() {
        let began = Instant::now();
        playback.seek(playback.ticks()[2] * step / SEEKS - 1)?;
        worst = worst.max(began.elapsed().as_secs_f64());
    }
    anyhow::ensure!(playback.divergence().is_none(), "the replay differs from its match");
    let megabytes = |path: &std::path::Path| path.metadata().map(|it| it.len() as f64 / 1e6);
    let view = session.view();
    Ok(vec![
        ("owned".into(), owned(&view)),
        ("entities".into(), view.entities().count() as f64),
        ("save_ms".into(), millis(saving)),
        ("load_ms".into(), millis(loading)),
        ("save_mb".into(), megabytes(&save)?),
        ("minutes".into(), view.clock() as f64 / 60_000.0),
        ("replay_mb".into(), megabytes(&replay)?),
        ("worst_seek_s".into(), worst),
    ])
}
