//! A tournament's results as CSV, JSON and text.

use anyhow::Result;
use serde_json::{Value, json};

use super::results::{Record, Results};
use crate::cli::number;
use crate::cli::shared::markup::cell;

fn csv<const N: usize>(
    head: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(head)?;
    for row in rows {
        writer.write_record(row)?;
    }
    Ok(writer.into_inner()?)
}

pub(super) fn games(Results { plan, games }: &Results) -> Result<Vec<u8>> {
    let rows = games.values().map(|game| {
        let names = game.fixture.seats.map(|entrant| cell(&plan.entrants[entrant]));
        let winner = game.winner.map(|seat| names[seat].clone()).unwrap_or_default();
        let ([first, second], [points, others]) = (names, game.points.map(|it| it.to_string()));
        let seconds = (game.millis as f64 / 1000.0).to_string();
        [plan.seed_of(game.fixture).to_string(), first, second, winner, seconds, points, others]
    });
    csv(["seed", "first", "second", "winner", "seconds", "first_points", "second_points"], rows)
}

pub(super) fn pairs(results: &Results) -> Result<Vec<u8>> {
    let rows = results.by_pair().into_iter().map(|(pair, record)| {
        let [entrant, opponent] = pair.map(|it| cell(&results.plan.entrants[it]));
        let [wins, draws, losses] =
            [record.wins, record.draws, record.losses].map(|it| it.to_string());
        let [low, high] = record.interval().map(|it| format!("{it:.4}"));
        [entrant, opponent, wins, draws, losses, format!("{:.4}", record.rate()), low, high]
    });
    csv(["entrant", "opponent", "wins", "draws", "losses", "win_rate", "low", "high"], rows)
}

pub(super) fn json(results: &Results) -> Value {
    let tidy = |figure: f64| number((figure * 1e4).round() / 1e4);
    let standings = results.standings().into_iter().map(|(entrant, record)| {
        let Record { wins, draws, losses } = record;
        json!({
            "entrant": results.plan.entrants[entrant], "wins": wins, "draws": draws, "losses": losses,
            "win_rate": tidy(record.rate()), "interval": record.interval().map(tidy),
        })
    });
    let standings = Value::from_iter(standings);
    json!({"games": results.games.len(), "missing": results.missing(), "standings": standings})
}

pub(super) fn text(results: &Results) -> String {
    let names = &results.plan.entrants;
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or_default().min(60);
    let mut text = format!("{:width$}   wins  draws losses    rate   95% interval\n", "");
    for (entrant, record @ Record { wins, draws, losses }) in results.standings() {
        let (rate, [low, high]) = (100.0 * record.rate(), record.interval().map(|it| 100.0 * it));
        let name = &names[entrant];
        text += &format!(
            "{name:width$} {wins:6} {draws:6} {losses:6} {rate:6.1}% {low:5.1} to {high:5.1}\n"
        );
    }
    text + &format!("{} of {} games", results.games.len(), results.plan.size())
}
