//! Draws the command card.

use bartizan_sim::{Action, Command, Entity, Product, Refusal, View};
use egui::{Align2, Color32, Rect, vec2};

use super::buttons::{Button, COLUMNS};
use super::glyph::Glyph;
use super::pen::Pen;
use super::{Tip, theme};
use crate::client::{Aim, Client};
use crate::control::Control;

const GAP: f32 = 3.0;

impl Client {
    pub(super) fn show_card(&mut self, pen: &Pen<'_>, view: &View<'_>, rect: Rect, rim: f32) {
        let pitch = (rect.width() - 2.0 * rim + GAP) / COLUMNS as f32;
        let side = pitch - GAP;
        let (lead, card) = (self.commanded(view).next(), self.card(view));
        let mut keys = card
            .keys
            .iter()
            .map(|(_, keys, _)| keys.first().map(ToString::to_string).unwrap_or_default());
        let taught = self.taught_buttons(view);
        for (slot, button) in card.slots.into_iter().enumerate() {
            let corner = rect.min
                + vec2(rim, rim)
                + vec2((slot % COLUMNS) as f32, (slot / COLUMNS) as f32) * pitch;
            let place = Rect::from_min_size(corner, vec2(side, side));
            let Some((button, lead)) = button.zip(lead) else {
                pen.well(place);
                continue;
            };
            let (key, lit) = (keys.next().unwrap_or_default(), self.is_lit(view, &lead, button));
            let response = self.blank_button(pen, place, &super::buttons::slot_name(slot), lit);
            self.show_face(pen, view, &lead, place, button);
            if self.is_locked(view, &lead, button) {
                pen.fill(place, Color32::from_black_alpha(160));
            } else if view
                .player(self.seat)
                .is_some_and(|it| it.lacks(&super::help::price(view, &lead, button)).is_some())
            {
                pen.fill(place, Color32::from_rgba_unmultiplied(110, 12, 6, 95));
            }
            if !key.is_empty() && !self.devices.lacks_keys {
                let text = pen.lay_out(key.replace("Delete", "Del"), theme::plain(10.0), side, 1);
                pen.fill(
                    Rect::from_min_size(place.min + vec2(1.0, 1.0), text.size() + vec2(5.0, 0.0)),
                    Color32::from_black_alpha(170),
                );
                pen.write(place.min + vec2(3.0, 1.0), Align2::LEFT_TOP, text, theme::BRASS);
            }
            if taught.contains(&button) {
                self.beckon(pen, place);
            }
            if response.hovered() {
                self.hud.tip = Some(Tip { key, ..self.help(view, &lead, button, rect) });
            }
            if response.clicked() {
                self.press_button(view, button, pen.ui.input(|input| input.modifiers.shift));
            }
        }
    }

    /// Whether a button is for an ability that is cooling down, or a tech that cannot be had yet.
    fn is_locked(&self, view: &View<'_>, lead: &Entity<'_>, button: Button) -> bool {
        match button {
            Button::Use(id) => view.cooldown(lead, id) > 0,
            Button::Offer(product @ Product::Tech(_)) => {
                let order = Command::new([lead.id], Action::Make { product, count: 1 });
                matches!(
                    view.check(self.seat, &order),
                    Err(Refusal::Requires(_) | Refusal::Unavailable)
                )
            }
            _ => false,
        }
    }

    fn is_lit(&self, view: &View<'_>, lead: &Entity<'_>, button: Button) -> bool {
        match button {
            Button::Offer(Product::Kind(kind)) => self.aim == Some(Aim::Build(kind)),
            Button::Order(Control::LockOrder) => view.is_locked(lead) == Some(true),
            Button::Order(order) => self.aim == Some(Aim::Order(order)),
            Button::Use(id) => {
                self.aim == Some(Aim::Use(id))
                    || view.is_ringing(lead) && button.names(view, lead)[1] == "api.Bell"
            }
            Button::Stance(stance) => view.stance(lead) == Some(stance),
            Button::Formation(formation) => view.formation(lead) == Some(formation),
            _ => false,
        }
    }

    fn show_face<'a>(
        &mut self,
        pen: &Pen<'_>,
        view: &View<'a>,
        lead: &Entity<'a>,
        place: Rect,
        button: Button,
    ) {
        let glyph = match button {
            Button::Offer(product) => return self.show_product(pen, view, place, product),
            Button::Deal(resource, buying) => {
                let price = view.price(lead, resource, buying).unwrap_or_default();
                let (sign, colour) = if buying { ("−", theme::BAD) } else { ("+", theme::GOOD) };
                pen.fill(
                    place.shrink(1.0).with_min_y(place.bottom() - 14.0),
                    Color32::from_black_alpha(170),
                );
                pen.text(
                    place.center_bottom(),
                    Align2::CENTER_BOTTOM,
                    format!("{sign}{price}"),
                    12.0,
                    colour,
                );
                return self.show_resource(
                    pen,
                    view,
                    place.shrink(5.0).translate(vec2(0.0, -4.0)),
                    resource,
                );
            }
            Button::Stance(id) => match view.rules().stances.get(id) {
                Some(stance) if !stance.fights => Glyph::Truce,
                Some(stance) if stance.pursuit == 0 => Glyph::Post,
                Some(stance) if stance.pursuit.min(stance.leash) < view.ground().side() => {
                    Glyph::Shield
                }
                _ => Glyph::Swords,
            },
            Button::Formation(id) => match view.rules().formations.get(id) {
                Some(formation) if formation.nested => Glyph::Square,
                Some(formation) if formation.gap > 0 => Glyph::Wings,
                Some(formation) if formation.spread > 1 => Glyph::Scatter,
                _ => Glyph::Rows,
            },
            Button::Use(_) => Glyph::Spark,
            Button::Page(_) => Glyph::More,
            Button::Order(control) => Glyph::of(control),
        };
        self.show_icon(
            pen,
            place,
            &button.names(view, lead),
            self.is_lit(view, lead, button),
            glyph,
        );
    }
}
