//! Between the simulation's numbers, the renderer's and the interface's.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use bartizan_rules::Kind;
use bartizan_rules::api::Colour;
use bartizan_sim::Fixed;
use egui::{Color32, Pos2};
use glam::Vec2;

pub(crate) fn point(pos: Pos2) -> Vec2 {
    Vec2::new(pos.x, pos.y)
}

pub(crate) fn pos(point: Vec2) -> Pos2 {
    Pos2::new(point.x, point.y)
}

pub(crate) fn loose(exact: bartizan_sim::Vec2) -> Vec2 {
    Vec2::new(float(exact.x), float(exact.y))
}

/// Far quicker than `to_num`, which rounds with care.
pub(crate) fn float(exact: Fixed) -> f32 {
    exact.to_bits() as f32 / (1_u64 << Fixed::FRAC_NBITS) as f32
}

pub(crate) fn exact(loose: Vec2) -> bartizan_sim::Vec2 {
    let fixed = |number: f32| Fixed::checked_from_num(number).unwrap_or_default();
    bartizan_sim::Vec2::new(fixed(loose.x), fixed(loose.y))
}

/// The angle of a step, to within a tenth of a degree. That is plenty to choose a facing by, and
/// far quicker than `to_angle`.
pub(crate) fn heading(step: Vec2) -> f32 {
    let Vec2 { x, y } = step.abs();
    let slope = x.min(y) / x.max(y).max(f32::MIN_POSITIVE);
    let eighth = slope * (FRAC_PI_4 + (1.0 - slope) * (0.2447 + 0.0663 * slope));
    let quarter = if y > x { FRAC_PI_2 - eighth } else { eighth };
    if step.x < 0.0 { PI - quarter } else { quarter }.copysign(step.y)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_is_within_a_tenth_of_a_degree_all_the_way_round() {
        for degrees in -179..180 {
            let step = Vec2::from_angle((degrees as f32).to_radians()) * 3.0;
            assert!((heading(step).to_degrees() - degrees as f32).abs() < 0.1, "{degrees}");
        }
        assert_eq!(heading(Vec2::ZERO), 0.0);
    }
}
