//! What completing a tech costs, with few units alive and with many.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use bartizan_rules::Rules;
use bartizan_sim::{Placement, PlayerId, Tile};

use super::{Bench, Figures, RUNS, field};

const OWNER: PlayerId = PlayerId(1);
const SIDE: i32 = 512;

pub(super) fn techs(bench: &Bench) -> Result<Figures> {
    let rules = bench.rules()?;
    let few = heaviest(&rules, 100)?;
    Ok(vec![("with_100_ms".into(), few), ("with_50000_ms".into(), heaviest(&rules, 50_000)?)])
}

/// The median time of the slowest tech, each completed as soon as its requirements are met, with
/// the automatic ones that it leads to.
fn heaviest(rules: &Arc<Rules>, units: i32) -> Result<f64> {
    let kinds = rules.roster().kinds().filter(|it| it.is_entity() && it.movement.is_some());
    let kinds: Vec<_> = kinds.filter(|it| it.creatable().is_some()).map(|it| it.id).collect();
    let mut times: Vec<Vec<f64>> = Vec::new();
    for _ in 0..RUNS {
        let mut sim = field(rules, SIDE as u32, 1)?;
        for (index, &kind) in (0..units).zip(kinds.iter().cycle()) {
            let at = Tile { x: 2 * index % SIDE, y: 2 * (2 * index / SIDE) }.middle();
            sim.place(Placement { kind, owner: OWNER, at });
        }
        for step in 0.. {
            let progress = sim.view().progress(OWNER).context("there is no player")?;
            let mut techs = progress.roster().techs().filter(|(id, _)| !progress.has(*id));
            let next = techs.find(|(_, it)| it.available && progress.meets_all(&it.requires));
            let Some(tech) = next.map(|(id, _)| id) else { break };
            drop(techs);
            let began = Instant::now();
            sim.grant(OWNER, tech);
            times.resize_with(times.len().max(step + 1), Vec::new);
            times[step].push(began.elapsed().as_secs_f64() * 1000.0);
        }
    }
    times.iter_mut().for_each(|runs| runs.sort_by(f64::total_cmp));
    Ok(times.iter().map(|runs| runs[runs.len() / 2]).fold(0.0, f64::max))
}
