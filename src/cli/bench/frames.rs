//! What drawing costs.

use anyhow::Result;
use bartizan_client::{FrameCosts, measure_frames};
use bartizan_runtime::{Session, Skirmish};

use super::{Bench, Figures, armies};

/// The zoom at which the whole battle fits in the view.
const FAR: f32 = 0.35;

/// The time, in milliseconds, that `share` of the frames stay within.
fn within(times: &[f64], share: f64) -> f64 {
    let mut times = times.to_vec();
    times.sort_by(f64::total_cmp);
    1000.0 * times.get((times.len() as f64 * share) as usize).copied().unwrap_or_default()
}

/// One side is selected throughout, so most of those in view have a ring and a bar.
pub(super) fn battle(bench: &Bench) -> Result<Figures> {
    let (rules, cache) = (bench.rules()?, tempfile::tempdir()?);
    let measure = |side, trees| -> Result<FrameCosts> {
        let mut session = Session::from(armies::melee(&rules, side, trees)?);
        Ok(measure_frames(&mut session, cache.path(), FAR, true)?)
    };
    let (small, large) = (measure(128, 0)?, measure(1024, 200_000)?);
    eprintln!("drawn with {}", small.adapter);
    Ok(vec![
        ("in_view".into(), small.in_view as f64),
        ("cpu_ms".into(), within(&small.building, 0.5)),
        ("p95_cpu_ms".into(), within(&small.building, 0.95)),
        ("drawn_ms".into(), within(&small.drawing, 0.5)),
        ("draw_calls".into(), small.draw_calls.max(large.draw_calls) as f64),
        ("large_map_cpu_ms".into(), within(&large.building, 0.5)),
    ])
}

pub(super) fn first(bench: &Bench) -> Result<Figures> {
    let (cache, mut figures) = (tempfile::tempdir()?, Figures::new());
    for state in ["cold", "warm"] {
        let began = std::time::Instant::now();
        let mut session = Session::skirmish(bench.rules()?, &Skirmish::default())?;
        let loading = began.elapsed().as_secs_f64();
        let costs = measure_frames(&mut session, cache.path(), 1.0, false)?;
        figures.extend([
            (format!("{state}_first_s").into(), loading + costs.first),
            (format!("{state}_complete_s").into(), loading + costs.complete),
            (format!("{state}_worst_cpu_ms").into(), 1000.0 * costs.worst_while_baking),
            (format!("{state}_town_cpu_ms").into(), within(&costs.building, 0.5)),
        ]);
    }
    Ok(figures)
}
