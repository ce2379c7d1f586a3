//! Line drawings for the buttons that have no sprite.

use egui::{Color32, Rect, Shape, Stroke, vec2};

use super::pen::Pen;
use super::theme;
use crate::control::Control;

#[derive(Clone, Copy)]
pub(super) enum Glyph {
    Swords,
    Shield,
    Post,
    Truce,
    Charge,
    Halt,
    More,
    Cross,
    Scroll,
    Locked,
    Rows,
    Scatter,
    Square,
    Wings,
    Inward,
    Outward,
    Trail,
    Shuttle,
    Ward,
    Sights,
    Spark,
    Plus,
    Flag,
    Back,
    Up,
    Tree,
    Chart,
    Speech,
    Lines,
    Eye,
    Person,
    House,
    Bars,
    Turn,
    Less,
    Dots,
}

/// Points from -10 to 10, y downwards.
type Path = &'static [[i8; 2]];

impl Glyph {
    pub(super) fn of(control: Control) -> Self {
        match control {
            Control::StopOrder => Self::Halt,
            Control::AdvanceOrder => Self::Charge,
            Control::PatrolOrder => Self::Shuttle,
            Control::GuardOrder => Self::Ward,
            Control::FollowOrder => Self::Trail,
            Control::EnterOrder => Self::Inward,
            Control::UnloadOrder => Self::Outward,
            Control::BombardOrder => Self::Sights,
            Control::RepairOrder | Control::HealOrder => Self::Plus,
            Control::RallyOrder | Control::ShowDiplomacy => Self::Flag,
            Control::LockOrder => Self::Locked,
            Control::DeleteOrder => Self::Cross,
            Control::NextPage => Self::More,
            Control::FirstPage => Self::Back,
            Control::ShowTechTree => Self::Tree,
            Control::ShowScores => Self::Chart,
            Control::OpenChat => Self::Speech,
            Control::ShowMenu => Self::Lines,
            Control::NextMinimap => Self::Eye,
            Control::GoHome => Self::House,
            Control::NextIdleSoldier => Self::Swords,
            Control::GoToSelection => Self::Sights,
            Control::PauseGame => Self::Bars,
            Control::SpeedUp => Self::More,
            Control::SlowDown => Self::Less,
            Control::TurnBuilding => Self::Turn,
            _ => Self::Spark,
        }
    }

    /// Its convex filled shapes, its lines and its colour.
    fn drawing(self) -> (&'static [Path], &'static [Path], Color32) {
        const SHIELD: Path = &[[0, -9], [8, -7], [7, 3], [0, 10], [-7, 3], [-8, -7]];
        const CASE: Path = &[[-7, -1], [7, -1], [7, 9], [-7, 9]];
        const DOOR: Path = &[[-1, -8], [8, -8], [8, 8], [-1, 8]];
        const POLE: Path = &[[-5, -9], [-5, 9]];
        match self {
            Self::Swords => (
                &[],
                &[&[[-8, 8], [8, -8]], &[[8, 8], [-8, -8]], &[[-8, 2], [-2, 8]], &[[8, 2], [2, 8]]],
                theme::INK,
            ),
            Self::Shield => (&[SHIELD], &[], theme::INK),
            Self::Post => (
                &[&[[-4, -8], [4, -8], [6, 8], [-6, 8]], &[[-7, -9], [7, -9], [7, -4], [-7, -4]]],
                &[],
                theme::INK,
            ),
            Self::Truce => (&[&[[-5, -9], [9, -4], [-5, 1]]], &[POLE], theme::INK),
            Self::Charge => (
                &[&[[1, -8], [10, 0], [1, 8]]],
                &[&[[-9, -3], [1, -3]], &[[-9, 3], [1, 3]]],
                theme::BRASS,
            ),
            Self::Halt => (
                &[&[[-3, -8], [3, -8], [8, -3], [8, 3], [3, 8], [-3, 8], [-8, 3], [-8, -3]]],
                &[],
                theme::BRASS,
            ),
            Self::More => {
                (&[], &[&[[-7, -7], [0, 0], [-7, 7]], &[[1, -7], [8, 0], [1, 7]]], theme::BRASS)
            }
            Self::Locked => {
                (&[CASE], &[&[[-4, 0], [-4, -6], [0, -9], [4, -6], [4, 0]]], theme::BRASS)
            }
            Self::Cross => (&[], &[&[[-6, -6], [6, 6]], &[[6, -6], [-6, 6]]], theme::BAD),
            Self::Inward => {
                (&[&[[-3, -5], [3, 0], [-3, 5]]], &[DOOR, &[[-11, 0], [-3, 0]]], theme::INK)
            }
            Self::Outward => {
                (&[&[[-6, -5], [-6, 5], [-12, 0]]], &[DOOR, &[[-6, 0], [3, 0]]], theme::INK)
            }
            Self::Trail => (
                &[&[[4, -4], [10, 0], [4, 4]]],
                &[&[[-10, 0], [-6, 0]], &[[-3, 0], [1, 0]]],
                theme::INK,
            ),
            Self::Shuttle => (
                &[&[[5, -8], [10, -4], [5, 0]], &[[-5, 0], [-5, 8], [-10, 4]]],
                &[&[[-8, -4], [5, -4]], &[[-5, 4], [8, 4]]],
                theme::BRASS,
            ),
            Self::Ward => (&[SHIELD], &[], theme::BRASS),
            Self::Sights => (
                &[],
                &[
                    &[[0, -7], [7, 0], [0, 7], [-7, 0], [0, -7]],
                    &[[-10, 0], [10, 0]],
                    &[[0, -10], [0, 10]],
                ],
                theme::BRASS,
            ),
            Self::Spark => (
                &[&[[0, -10], [3, 0], [0, 10], [-3, 0]], &[[-10, 0], [0, -3], [10, 0], [0, 3]]],
                &[],
                theme::BRASS,
            ),
            Self::Plus => (&[], &[&[[0, -8], [0, 8]], &[[-8, 0], [8, 0]]], theme::GOOD),
            Self::Flag => (&[&[[-5, -9], [9, -4], [-5, 1]]], &[POLE], theme::BRASS),
            Self::Back => (&[&[[-2, -7], [-2, 7], [-10, 0]]], &[&[[-2, 0], [9, 0]]], theme::BRASS),
            Self::Up => (
                &[&[[0, -10], [9, 1], [-9, 1]], &[[-4, 1], [4, 1], [4, 9], [-4, 9]]],
                &[],
                theme::BRASS,
            ),
            Self::Tree => {
                (&[], &[&[[0, -9], [0, 9]], &[[-8, 9], [-8, 0], [8, 0], [8, 9]]], theme::BRASS)
            }
            Self::Chart => {
                (&[], &[&[[-7, 9], [-7, 1]], &[[0, 9], [0, -9]], &[[7, 9], [7, -4]]], theme::BRASS)
            }
            Self::Speech => (
                &[&[[-6, 3], [0, 3], [-7, 10]], &[[-9, -8], [9, -8], [9, 4], [-9, 4]]],
                &[],
                theme::BRASS,
            ),
            Self::Lines => {
                (&[], &[&[[-8, -7], [8, -7]], &[[-8, 0], [8, 0]], &[[-8, 7], [8, 7]]], theme::BRASS)
            }
            Self::Eye => (
                &[&[[0, -3], [3, 0], [0, 3], [-3, 0]]],
                &[&[[-11, 0], [0, -7], [11, 0], [0, 7], [-11, 0]]],
                theme::BRASS,
            ),
            Self::Person => (
                &[
                    &[[-5, 0], [5, 0], [9, 4], [9, 10], [-9, 10], [-9, 4]],
                    &[[-2, -11], [2, -11], [5, -8], [5, -4], [2, 0], [-2, 0], [-5, -4], [-5, -8]],
                ],
                &[],
                theme::INK,
            ),
            Self::House => (
                &[&[[0, -10], [11, 0], [-11, 0]], &[[-7, 0], [7, 0], [7, 9], [-7, 9]]],
                &[],
                theme::BRASS,
            ),
            Self::Bars => (&[], &[&[[-4, -8], [-4, 8]], &[[4, -8], [4, 8]]], theme::BRASS),
            Self::Less => {
                (&[], &[&[[7, -7], [0, 0], [7, 7]], &[[-1, -7], [-8, 0], [-1, 7]]], theme::BRASS)
            }
            Self::Turn => (
                &[&[[2, -11], [10, -6], [2, -1]]],
                &[&[[2, -6], [-4, -6], [-8, -1], [-6, 6], [0, 9], [7, 5]]],
                theme::BRASS,
            ),
            Self::Rows | Self::Scatter | Self::Square | Self::Wings | Self::Dots => {
                (&[], &[], theme::INK)
            }
            Self::Scroll => (
                &[
                    &[[-7, -7], [7, -7], [7, 7], [-7, 7]],
                    &[[-9, -10], [9, -10], [9, -6], [-9, -6]],
                    &[[-9, 6], [9, 6], [9, 10], [-9, 10]],
                    &[[0, -4], [4, 0], [0, 4], [-4, 0]],
                ],
                &[],
                Color32::from_rgb(226, 204, 150),
            ),
        }
    }

    /// The soldiers of a formation.
    #[rustfmt::skip]
    fn dots(self) -> Path {
        match self {
            Self::Rows => &[[-9, -3], [-3, -3], [3, -3], [9, -3], [-9, 3], [-3, 3], [3, 3], [9, 3]],
            Self::Dots => &[[-8, 0], [0, 0], [8, 0]],
            Self::Scatter => &[[-10, -6], [0, -6], [10, -6], [-5, 5], [5, 5]],
            Self::Square => &[[-7, -7], [0, -7], [7, -7], [-7, 0], [7, 0], [-7, 7], [0, 7], [7, 7]],
            Self::Wings => &[[-12, -3], [-7, -3], [7, -3], [12, -3], [-12, 3], [-7, 3], [7, 3], [12, 3]],
            _ => &[],
        }
    }
}

/// Fills a square with a glyph.
pub(super) fn paint(pen: &Pen<'_>, place: Rect, glyph: Glyph) {
    let (shapes, lines, colour) = glyph.drawing();
    let (centre, unit) = (place.center(), place.width() / 34.0);
    let points = |path: Path| {
        Vec::from_iter(path.iter().map(|&[x, y]| centre + vec2(x.into(), y.into()) * unit))
    };
    for (width, colour) in [(4.6, theme::NIGHT), (2.8, colour)] {
        lines.iter().for_each(|line| {
            pen.over(Shape::line(points(line), Stroke::new(width * unit, colour)))
        });
    }
    for &shape in shapes {
        pen.over(Shape::convex_polygon(points(shape), colour, Stroke::new(1.0, theme::NIGHT)));
    }
    for dot in points(glyph.dots()) {
        pen.over(Shape::circle_filled(dot, 2.9 * unit, theme::NIGHT));
        pen.over(Shape::circle_filled(dot, 2.2 * unit, colour));
    }
}
