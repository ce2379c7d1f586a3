//! Between the simulation's numbers, the renderer's and the interface's.

use bartizan_rules::Kind;
use bartizan_rules::api::Colour;
use bartizan_sim::{Fixed, PlayerId};
use egui::{Color32, Pos2};
use glam::Vec2;

pub(crate) fn point(pos: Pos2) -> Vec2 {
    Vec2::new(pos.x, pos.y)
}

pub(crate) fn pos(point: Vec2) -> Pos2 {
    Pos2::new(point.x, point.y)
}

pub(crate) fn loose(exact: bartizan_sim::Vec2) -> Vec2 {
    Vec2::new(exact.x.to_num(), exact.y.to_num())
}

pub(crate) fn exact(loose: Vec2) -> bartizan_sim::Vec2 {
    let fixed = |number: f32| Fixed::checked_from_num(number).unwrap_or_default();
    bartizan_sim::Vec2::new(fixed(loose.x), fixed(loose.y))
}

/// Half the sides of a kind's footprint.
pub(crate) fn half_footprint(kind: &Kind) -> Option<Vec2> {
    let footprint = kind.footprint.as_ref()?;
    Some(Vec2::new(footprint.width as f32, footprint.depth as f32) / 2.0)
}

pub(crate) fn colour32(colour: Colour) -> Color32 {
    Color32::from_rgb(colour.red, colour.green, colour.blue)
}

pub(crate) fn rgb(colour: Color32) -> [u8; 3] {
    [colour.r(), colour.g(), colour.b()]
}

/// `colour` at an opacity from 0 to 1, as the renderer takes it.
pub(crate) fn rgba(colour: Color32, opacity: f32) -> [u8; 4] {
    [colour.r(), colour.g(), colour.b(), (opacity * 255.0) as u8]
}

/// The colour of a seat. The second eight are paler forms of the first.
pub(crate) fn player_colour(seat: PlayerId) -> Color32 {
    const SEATS: [[u8; 3]; 8] = [
        [48, 100, 226],
        [214, 44, 38],
        [44, 172, 66],
        [240, 204, 40],
        [40, 196, 206],
        [168, 66, 204],
        [96, 96, 104],
        [242, 132, 32],
    ];
    let Some(index) = usize::from(seat.0).checked_sub(1) else {
        return Color32::from_rgb(206, 198, 180);
    };
    let [red, green, blue] = SEATS[index % SEATS.len()];
    let paleness = if index < SEATS.len() { 0.0 } else { 0.5 };
    Color32::from_rgb(red, green, blue).lerp_to_gamma(Color32::WHITE, paleness)
}
