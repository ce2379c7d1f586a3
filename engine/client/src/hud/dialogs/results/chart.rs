//! The end screen's graphs over time.

use bartizan_sim::{Sample, View};
use egui::epaint::Mesh;
use egui::{Align2, Color32, Pos2, Rect, Sense, Shape, Stroke, pos2, vec2};

use super::report::{Entry, Report};
use super::{cells, rows};
use crate::client::Client;
use crate::hud::pen::{Layer, Pen};
use crate::hud::theme;
use crate::words::clock_time;

/// The width of the legend.
const LEGEND: f32 = 240.0;
/// The seconds between the marks of the time axis: the first of these that gives few enough.
const TIME_STEPS: [u64; 10] = [1, 5, 15, 30, 60, 120, 300, 600, 900, 1800];
const MOST_MARKS: u64 = 8;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Series {
    #[default]
    Population,
    Workers,
    Soldiers,
    Score,
    Gathered,
}

impl Series {
    const ALL: [(Self, &str); 5] = [
        (Self::Population, "Population"),
        (Self::Workers, "Workers"),
        (Self::Soldiers, "Soldiers"),
        (Self::Score, "Score"),
        (Self::Gathered, "Gathered"),
    ];

    fn of(self, sample: &Sample) -> u64 {
        match self {
            Self::Population => u64::from(sample.workers) + u64::from(sample.soldiers),
            Self::Workers => sample.workers.into(),
            Self::Soldiers => sample.soldiers.into(),
            Self::Score => sample.score,
            Self::Gathered => sample.gathered.saturating_to_num(),
        }
    }
}

/// The least of 1, 2, 5, 10, 20 and so on that reaches `most` in few enough steps.
fn round_step(most: u64) -> u64 {
    let steps = (0..19).flat_map(|power| [1, 2, 5].map(|it| it * 10_u64.pow(power)));
    steps.into_iter().find(|step| most.div_ceil(*step) < MOST_MARKS).unwrap_or(most)
}

/// Between times and values, and the screen.
struct Axes {
    area: Rect,
    /// In milliseconds.
    end: u64,
    top: u64,
    step: u64,
}

impl Axes {
    fn place(&self, clock: u64, value: u64) -> Pos2 {
        self.area
            .lerp_inside(vec2(clock as f32 / self.end as f32, 1.0 - value as f32 / self.top as f32))
    }

    fn paint(&self, pen: &Pen<'_>) {
        let rule = |ends, is_axis| {
            let colour = if is_axis { theme::OLD_BRASS } else { Color32::from_white_alpha(10) };
            pen.put(Layer::Under, Shape::line_segment(ends, Stroke::new(1.0, colour)));
        };
        for value in (0..=self.top / self.step).map(|mark| mark * self.step) {
            let ends = [0, self.end].map(|clock| self.place(clock, value).round() + vec2(0.0, 0.5));
            rule(ends, value == 0);
            pen.text(ends[0] - vec2(7.0, 0.0), Align2::RIGHT_CENTER, value, 13.0, theme::FADED);
        }
        let seconds = TIME_STEPS.into_iter().find(|step| self.end / 1000 / step <= MOST_MARKS);
        let step = 1000 * seconds.unwrap_or_else(|| 3600 * round_step(self.end / 3_600_000));
        for clock in (0..=self.end / step).map(|mark| mark * step) {
            let ends = [0, self.top].map(|value| self.place(clock, value).round() + vec2(0.5, 0.0));
            rule(ends, clock == 0);
            pen.text(
                ends[0] + vec2(0.0, 5.0),
                Align2::CENTER_TOP,
                clock_time(clock),
                13.0,
                theme::FADED,
            );
        }
    }

    fn plot(&self, pen: &Pen<'_>, entry: &Entry, series: Series, colour: Color32) {
        let timeline = &entry.tally.timeline;
        let line = |series: Series| {
            Vec::from_iter(timeline.iter().map(|it| self.place(it.clock, series.of(it))))
        };
        let points = line(series);
        if series == Series::Population {
            let (workers, mut band) = (line(Series::Workers), Mesh::default());
            for (index, (&top, &bottom)) in (0_u32..).zip(points.iter().zip(&workers)) {
                [top, bottom]
                    .into_iter()
                    .for_each(|at| band.colored_vertex(at, colour.gamma_multiply(0.3)));
                if let Some(first) = (2 * index).checked_sub(2) {
                    band.add_triangle(first, first + 1, first + 2);
                    band.add_triangle(first + 1, first + 2, first + 3);
                }
            }
            pen.put(Layer::Under, band);
            pen.over(Shape::line(workers, Stroke::new(1.0, colour.gamma_multiply(0.7))));
        }
        pen.over(Shape::line(points.clone(), Stroke::new(2.0, colour)));
        for &reached in entry.tally.ages.values().filter(|&&reached| reached > 0) {
            let next = timeline.partition_point(|sample| sample.clock < reached);
            if let Some(&[from, to]) = points.get(next.saturating_sub(1)..=next) {
                let share = (self.place(reached, 0).x - from.x) / (to.x - from.x).max(0.01);
                pen.diamond(from.lerp(to, share), 6.0, colour);
            }
        }
    }
}

impl Client {
    pub(super) fn show_chart(
        &mut self,
        pen: &Pen<'_>,
        view: &View<'_>,
        room: Rect,
        report: &Report,
        chosen: &mut Series,
    ) {
        let (left, legend) = room.split_left_right_at_x(room.right() - LEGEND);
        let (tabs, left) = left.split_top_bottom_at_y(left.top() + 26.0);
        let area = Rect::from_min_max(left.min + vec2(56.0, 18.0), left.max - vec2(28.0, 42.0));
        for ((series, name), place) in Series::ALL.into_iter().zip(cells(
            tabs.with_min_x(area.left()).with_max_x(area.right()),
            5,
            4.0,
        )) {
            if self.tab(pen, place, &format!("graph {name}"), name, series == *chosen).clicked {
                *chosen = series;
            }
        }
        let (series, words) = (*chosen, self.words.clone());
        let samples = || report.entries.iter().flat_map(|entry| &entry.tally.timeline);
        let most = samples().map(|sample| series.of(sample)).max().unwrap_or(0).max(1);
        let (step, end) = (round_step(most), samples().map(|it| it.clock).max().unwrap_or(0));
        let axes = Axes { area, end: end.max(1000), top: most.div_ceil(step) * step, step };
        axes.paint(pen);
        let note = match series {
            Series::Population => {
                "Workers are below each band, and soldiers are in it. A diamond marks a new age."
            }
            _ => "A diamond marks a new age.",
        };
        pen.text_in(
            left.with_min_x(area.left()),
            Align2::LEFT_BOTTOM,
            words.of(note),
            theme::plain(13.0),
            theme::FADED,
        );

        // The legend gives the figures at the time under the pointer, or else at the end.
        let pointer = self.sense(pen, area, "graph", Sense::hover()).hover_pos();
        let clock = pointer
            .map_or(axes.end, |at| ((at.x - area.left()) / area.width() * axes.end as f32) as u64);
        let nearest = |entry: &Entry| {
            entry.tally.timeline.iter().min_by_key(|it| it.clock.abs_diff(clock)).copied()
        };
        let (head, legend) = legend.split_top_bottom_at_y(legend.top() + 24.0);
        if let Some(Sample { clock, .. }) = report.entries.first().and_then(nearest) {
            let time = words.fill("At {1}", &[&clock_time(clock)]);
            pen.text_in(head, Align2::RIGHT_TOP, time, theme::plain(14.0), theme::FADED);
            let x = axes.place(clock, 0).x;
            let ends = [pos2(x, area.top()), pos2(x, area.bottom())];
            pointer
                .into_iter()
                .for_each(|_| pen.over(Shape::line_segment(ends, Stroke::new(1.0, theme::FADED))));
        }
        let pitch = (legend.height() / report.entries.len() as f32).min(26.0).floor();
        let mut singled = None;
        for (entry, row) in report.entries.iter().zip(rows(legend, pitch, 0.0)) {
            if self.sense(pen, row, &format!("legend {}", entry.seat.0), Sense::hover()).hovered() {
                singled = Some(entry.seat);
            }
            pen.diamond(
                row.left_center() + vec2(7.0, 0.0),
                7.0,
                self.settings.palette().player(entry.seat),
            );
            let (value, font) = (nearest(entry).map_or(0, |it| series.of(&it)), theme::plain(14.0));
            let value = pen.text_in(row, Align2::RIGHT_CENTER, value, font.clone(), theme::BRASS);
            let name = row.with_min_x(row.left() + 20.0).with_max_x(value.left() - 6.0);
            pen.text_in(
                name,
                Align2::LEFT_CENTER,
                self.owner_title(view, entry.seat),
                font,
                theme::INK,
            );
        }
        for entry in report.entries.iter().rev() {
            let colour =
                self.settings.palette().player(entry.seat).lerp_to_gamma(Color32::WHITE, 0.2);
            let faint = singled.is_some_and(|seat| seat != entry.seat);
            axes.plot(pen, entry, series, colour.gamma_multiply(if faint { 0.15 } else { 1.0 }));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_is_marked_in_round_steps() {
        assert_eq!([0, 7, 8, 120, 9_400].map(round_step), [1, 1, 2, 20, 2_000]);
    }
}
