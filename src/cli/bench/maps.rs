//! How long each map takes to generate.

use std::time::Instant;

use anyhow::Result;

use super::{Bench, Figures};

const SIDE: u32 = 240;
const PLAYERS: usize = 8;
const SEEDS: u64 = 20;

/// For each recipe, the median and the worst of some seeds; `seconds` is the worst of all.
pub(super) fn maps(bench: &Bench) -> Result<Figures> {
    let rules = bench.rules()?;
    let (mut figures, mut worst) = (Figures::new(), 0.0_f64);
    for (id, _) in rules.maps.iter().filter(|(_, map)| map.chart().is_none()) {
        let mut times = Vec::new();
        for seed in 1..=SEEDS {
            let began = Instant::now();
            bartizan_mapgen::generate(&rules, Some(id), Some(SIDE), &[None; PLAYERS], seed)?;
            times.push(began.elapsed().as_secs_f64());
        }
        times.sort_by(f64::total_cmp);
        let name = rules.names().of(id).rsplit('.').next().unwrap_or_default().to_lowercase();
        figures.push((format!("{name}_median_ms").into(), times[times.len() / 2] * 1000.0));
        figures.push((format!("{name}_worst_ms").into(), times[times.len() - 1] * 1000.0));
        worst = worst.max(times[times.len() - 1]);
    }
    figures.insert(0, ("seconds".into(), worst));
    Ok(figures)
}
