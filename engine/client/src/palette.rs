//! The colours that carry meaning on the map.

use bartizan_sim::{MAX_PLAYERS, PlayerId};
use egui::Color32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Palette {
    Usual,
    /// Nothing hangs on red against green. The first eight seats have Okabe and Ito's colours.
    ColourBlind,
}

fn colour(hex: u32) -> Color32 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

impl Palette {
    pub(crate) fn player(self, seat: PlayerId) -> Color32 {
        let seats: [u32; MAX_PLAYERS] = match self {
            Self::Usual => [
                0x3064e2, 0xd62c26, 0x2cac42, 0xf0cc28, 0x28c4ce, 0xa842cc, 0x606068, 0xf28420,
                0xfa8cbe, 0x1a2678, 0xa4f03c, 0x7c4618, 0x0a6e58, 0xfafafa, 0x780c3c, 0xaaa0ff,
            ],
            Self::ColourBlind => [
                0x0072b2, 0xd55e00, 0xf0e442, 0x56b4e9, 0x202020, 0xcc79a7, 0x009e73, 0xe69f00,
                0xfafafa, 0x332288, 0x882255, 0x999933, 0x99ffdd, 0x7c7c7c, 0x664400, 0x8844ff,
            ],
        };
        let own = usize::from(seat.0).checked_sub(1).and_then(|index| seats.get(index));
        colour(*own.unwrap_or(&0xcec6b4))
    }

    pub(crate) fn good(self) -> Color32 {
        colour(if self == Self::Usual { 0x7ed060 } else { 0x56b4e9 })
    }

    pub(crate) fn bad(self) -> Color32 {
        colour(if self == Self::Usual { 0xf0543c } else { 0xd55e00 })
    }

    /// Good when whole, through yellow to bad.
    pub(crate) fn health(self, share: f32) -> Color32 {
        match share {
            0.5.. => self.good(),
            0.25.. => colour(0xecc846),
            _ => self.bad(),
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::convert::rgb;

    /// The least distance between two seats' colours for an eye without green cones, by Viénot's model.
    fn least_gap(palette: Palette) -> f32 {
        let seen = |seat| {
            let [red, green, blue, _] = egui::Rgba::from(palette.player(PlayerId(seat))).to_array();
            let mixed = 0.29275 * red + 0.70725 * green;
            Vec3::new(mixed, mixed, blue + 0.02234 * (green - red)).max(Vec3::ZERO).powf(1.0 / 2.2)
        };
        let pairs = (1..=4).flat_map(|a| (1..a).map(move |b| seen(a).distance(seen(b))));
        pairs.fold(f32::MAX, f32::min)
    }

    #[test]
    fn no_two_seats_look_alike() {
        for palette in [Palette::Usual, Palette::ColourBlind] {
            let shade = |seat| Vec3::from(rgb(palette.player(PlayerId(seat))).map(f32::from));
            for (a, b) in (1..=MAX_PLAYERS as u8).flat_map(|a| (0..a).map(move |b| (a, b))) {
                assert!(shade(a).distance(shade(b)) > 60.0, "seats {a} and {b}");
            }
        }
    }

    #[test]
    fn the_colour_blind_palette_keeps_the_first_seats_apart() {
        assert!(least_gap(Palette::ColourBlind) > 0.35 && least_gap(Palette::Usual) < 0.25);
    }
}
