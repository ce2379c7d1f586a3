//! The mouse pointer's pictures: a pack's own, or an arrow with a sign beside it.

use std::collections::BTreeMap;

use bartizan_art::Frame;
use bartizan_rules::Rules;
use bartizan_rules::api::interface::Icon;
use egui::{Color32, CustomCursorImage};
use glam::Vec2;

use super::Gallery;
use super::album::crop;
use crate::control::Control;
use crate::hud::theme;

/// In points: the side of the whole picture, and that of the sign in its lower right.
const SIDE: f32 = 46.0;
const SIGN: f32 = 32.0;
const ARROW: [[f32; 2]; 4] = [[1.5, 1.5], [19.0, 12.5], [11.0, 14.5], [6.5, 21.5]];
/// A pack's picture is cut off beyond this many pixels.
const LARGEST: f32 = 128.0;

/// By control and size in pixels.
pub(super) type Cursors = BTreeMap<(Control, u16), CustomCursorImage>;

impl Gallery {
    /// The pointer that announces `control`, with `scale` pixels to a point, once it is loaded.
    pub(crate) fn cursor(
        &mut self,
        rules: &Rules,
        control: Control,
        scale: f32,
    ) -> Option<CustomCursorImage> {
        let key = (control, (SIDE * scale.clamp(1.0, 2.5)) as u16);
        if let Some(known) = self.cursors.get(&key) {
            return Some(known.clone());
        }
        let of = |control: Control| {
            rules.media.icons.iter().rev().find_map(|icon| match icon {
                Icon::Cursor(cursor) => cursor
                    .picture
                    .of
                    .iter()
                    .any(|it| it.as_str() == control.name())
                    .then_some(cursor),
                Icon::Button(_) => None,
            })
        };
        let image = match of(control)
            .or_else(|| of(Control::Aiming).filter(|_| control < Control::Pointing))
        {
            Some(cursor) if cursor.picture.image.is_some() => {
                own(&*self.picture(rules, &cursor.picture)?, cursor.anchor.0)
            }
            Some(cursor) => arrow(control, Some(&*self.picture(rules, &cursor.picture)?), key.1),
            None => arrow(control, None, key.1),
        };
        Some(self.cursors.entry(key).or_insert(image).clone())
    }
}

fn image(size: [u16; 2], hotspot: [u16; 2], pixel: impl Fn(Vec2) -> Color32) -> CustomCursorImage {
    let places =
        (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| Vec2::new(x.into(), y.into())));
    let rgba = places.flat_map(|at| pixel(at + 0.5).to_srgba_unmultiplied()).collect();
    CustomCursorImage { rgba, size, hotspot }
}

fn own(frame: &Frame, anchor: [i32; 2]) -> CustomCursorImage {
    let size = frame.body[1].clamp(Vec2::ONE, Vec2::splat(LARGEST)).as_u16vec2().to_array();
    let hotspot = [0, 1].map(|axis| anchor[axis].clamp(0, i32::from(size[axis]) - 1) as u16);
    image(size, hotspot, |at| {
        let [red, green, blue, alpha] = frame.pixel(at, [255; 3]);
        Color32::from_rgba_premultiplied(red, green, blue, alpha)
    })
}

/// How far inside the arrow a point is.
fn depth(at: Vec2) -> f32 {
    let [tip, right, notch, left] = ARROW.map(Vec2::from);
    let side = |from: Vec2, to: Vec2| (to - from).normalize().perp_dot(at - from);
    side(tip, right).min(side(left, tip)).min(side(right, notch).max(side(notch, left)))
}

fn arrow(control: Control, sign: Option<&Frame>, side: u16) -> CustomCursorImage {
    let scale = f32::from(side) / SIDE;
    let sign = sign.map(|frame| crop(frame, theme::INK, false, (SIGN * scale) as usize));
    let metal = match control {
        Control::Pointing => theme::BRASS,
        Control::Forbidding => Color32::GRAY,
        Control::AttackOrder | Control::AdvanceOrder | Control::BombardOrder => theme::BAD,
        _ => theme::INK,
    };
    image([side; 2], [1, 1], |at| {
        let under = sign.as_ref().and_then(|sign| {
            let at = at - f32::from(side) + sign.width() as f32;
            (at.min_element() >= 0.0).then(|| sign[(at.x as usize, at.y as usize)])
        });
        let (at, cover) = (at / scale, |depth: f32| (depth * scale + 0.5).clamp(0.0, 1.0));
        let facet = if at.x * 1.35 > at.y { metal } else { metal.lerp_to_gamma(theme::NIGHT, 0.3) };
        let colour = theme::NIGHT.lerp_to_gamma(facet, cover(depth(at) - 0.6));
        under.unwrap_or(Color32::TRANSPARENT).blend(colour.gamma_multiply(cover(depth(at) + 0.7)))
    })
}
