//! A tournament's results as one page of HTML, which needs no other file.

use maud::{Markup, html};

use super::plots;
use super::results::{Record, Results};
use crate::cli::shared::markup::{heat, page};

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// "58% (49% to 66%)".
fn estimate(record: Record) -> String {
    let [low, high] = record.interval().map(percent);
    format!("{} ({low} to {high})", percent(record.rate()))
}

pub(super) fn html(results: &Results) -> String {
    let (plan, standings) = (&results.plan, results.standings());
    let title =
        format!("{}: {}", plan.game, if plan.settings.is_some() { "matches" } else { "duels" });
    let named: Vec<_> =
        standings.iter().map(|&(it, record)| (&*plan.entrants[it], record)).collect();
    let lengths: Vec<_> = results.games.values().map(|game| game.millis).collect();
    let body = html! {
        h1 { (title) }
        p {
            (results.games.len()) " games among " (plan.entrants.len()) " entrants, " (plan.runs) " for each pair. "
            @if results.missing() > 0 { b { (results.missing()) " more are still to be played or merged. " } }
            "The first seat won " (estimate(results.first_seat())) " of those that were decided."
        }
        h2 { "Win rates" }
        p.faded { "Lines and ranges are Wilson's 95% intervals. A draw is not a win." }
        (plots::win_rates(&named))
        table {
            thead { tr { th { "Entrant" } th { "Won" } th { "Drawn" } th { "Lost" } th { "Win rate" } } }
            @for &(name, record) in &named {
                tr { td { (name) } td { (record.wins) } td { (record.draws) } td { (record.losses) } td { (estimate(record)) } }
            }
        }
        h2 { "Pair by pair" }
        p.faded { "The row's win rate against the column. Bold is beyond chance: its interval leaves out 50%." }
        (grid(results, &Vec::from_iter(standings.iter().map(|(entrant, _)| *entrant))))
        h2 { "Length in minutes of game time" }
        (plots::lengths(&lengths))
        h2 { "How it was played" }
        (provenance(results))
    };
    page(&title, body)
}

fn grid(results: &Results, order: &[usize]) -> Markup {
    let (names, pairs) = (&results.plan.entrants, results.by_pair());
    let cell = |record: &Record| {
        let ([low, high], rate) = (record.interval(), percent(record.rate()));
        let lead = (record.wins as f64 - record.losses as f64) / record.games() as f64;
        html! {
            td style=(heat(lead)) title=(estimate(*record)) {
                @if low > 0.5 || high < 0.5 { b { (rate) } } @else { (rate) }
            }
        }
    };
    html! {
        .wide { table.grid {
            thead { tr { th {} @for &column in order { th { span { (names[column]) } } } } }
            tbody {
                @for &row in order {
                    tr {
                        th { (names[row]) }
                        @for &column in order {
                            @if let Some(record) = pairs.get(&[row, column]) { (cell(record)) } @else { td {} }
                        }
                    }
                }
            }
        } }
    }
}

fn provenance(Results { plan, .. }: &Results) -> Markup {
    let settings = serde_json::to_value(&plan.settings).unwrap_or_default();
    let settings = settings.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    html! {
        table {
            tr { th { "Bartizan" } td { (plan.engine) } }
            @for (name, digest) in &plan.packs { tr { th { "Pack " (name) } td { code { (digest) } } } }
            tr { th { "First seed" } td { (plan.seed) } }
            @for (name, value) in settings {
                tr { th { "--" (name) } td { (value.as_str().map_or(value.to_string(), str::to_owned)) } }
            }
        }
    }
}
