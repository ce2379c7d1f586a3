//! The report's plots, as SVG.

use maud::{Markup, html};

use super::results::Record;

const WIDTH: f64 = 800.0;
/// The room for names to the left of the win rates, and the most characters that fit in it.
const NAMES: f64 = 260.0;
const LONGEST_NAME: usize = 36;
const ROW: f64 = 24.0;
const BARS: u64 = 24;
const BAR_HEIGHT: f64 = 140.0;

/// A dot for each win rate, on a line for its interval.
pub(super) fn win_rates(rows: &[(&str, Record)]) -> Markup {
    let x = |share: f64| (NAMES + share * (WIDTH - NAMES - 24.0)).round();
    let bottom = ROW * rows.len() as f64;
    let clipped = |name: &str| match name.char_indices().nth(LONGEST_NAME) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name.to_owned(),
    };
    html! {
        svg viewBox=(format!("0 0 {WIDTH} {}", bottom + ROW)) role="img" aria-label="Win rates" {
            @for percent in [0, 25, 50, 75, 100] {
                @let x = x(f64::from(percent) / 100.0);
                line.rule x1=(x) x2=(x) y1="0" y2=(bottom) stroke-width=(if percent == 50 { 3 } else { 1 }) {}
                text x=(x) y=(bottom + 17.0) text-anchor="middle" { (percent) "%" }
            }
            @for (place, (name, record)) in rows.iter().enumerate() {
                @let (y, [low, high]) = (ROW * (place as f64 + 0.5), record.interval());
                text x=(NAMES - 14.0) y=(y + 4.0) text-anchor="end" { (clipped(name)) }
                line.mark x1=(x(low)) x2=(x(high)) y1=(y) y2=(y) {}
                circle.mark cx=(x(record.rate())) cy=(y) r="4" {}
            }
        }
    }
}

/// How many games lasted how long.
pub(super) fn lengths(millis: &[u64]) -> Markup {
    let longest = millis.iter().max().map_or(0, |it| it / 1000);
    let mut rounds = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900].into_iter();
    let step = rounds.find(|step| step * BARS > longest).unwrap_or(longest / BARS + 1);
    let mut counts = [0_u32; BARS as usize];
    millis.iter().for_each(|it| counts[(it / 1000 / step) as usize] += 1);
    let (most, width) =
        (f64::from(counts.into_iter().fold(1, u32::max)), (WIDTH - 56.0) / BARS as f64);
    let (x, floor) = (|bar: u64| 28.0 + width * bar as f64, BAR_HEIGHT + 20.0);
    html! {
        svg viewBox=(format!("0 0 {WIDTH} {}", floor + ROW)) role="img" aria-label="Lengths of the games" {
            line.rule x1=(x(0)) x2=(x(BARS)) y1=(floor) y2=(floor) {}
            @for (bar, count) in (0..).zip(counts).filter(|(_, count)| *count > 0) {
                @let height = (BAR_HEIGHT * f64::from(count) / most).ceil();
                rect.mark x=(x(bar) + 2.0) y=(floor - height) width=(width - 4.0) height=(height) {}
                text x=(x(bar) + width / 2.0) y=(floor - height - 6.0) text-anchor="middle" { (count) }
            }
            @for bar in (0..=BARS).step_by(4) {
                text x=(x(bar)) y=(floor + 17.0) text-anchor="middle" {
                    (format!("{}:{:02}", bar * step / 60, bar * step % 60))
                }
            }
        }
    }
}
