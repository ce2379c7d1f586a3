//! Draws the command card and its tooltips.

use bartizan_rules::api::Amounts;
use bartizan_sim::{PlayerId, Product, View};
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Sense, Shape, Ui, pos2, vec2};

use super::buttons::{Button, COLUMNS, KEYS};
use super::glyph::{self, Glyph};
use super::theme;
use crate::client::{Aim, Client};
use crate::convert::colour32;

const PITCH: f32 = 51.0;
const SIDE: f32 = 48.0;
const TOOLTIP_WIDTH: f32 = 280.0;

/// What a tooltip says.
#[derive(Default)]
struct Help<'a> {
    title: &'a str,
    text: &'a str,
    cost: Option<&'a Amounts>,
    seconds: f32,
}

fn help<'a>(view: &View<'a>, seat: PlayerId, button: Button) -> Help<'a> {
    let (title, text) = match button {
        Button::Offer(product) => {
            return view.terms(seat, product).map_or_else(Help::default, |terms| Help {
                title: terms.name,
                text: terms.description,
                cost: Some(terms.cost),
                seconds: terms.time.to_num(),
            });
        }
        Button::Stance(id) => view.rules().stances.get(id).map_or(("", ""), |stance| {
            (
                &stance.name[..],
                if stance.fights {
                    "How far to follow enemies when there is no order."
                } else {
                    "Fight only when ordered to."
                },
            )
        }),
        Button::Formation(id) => {
            let name = view.rules().formations.get(id).map_or("", |formation| &formation.name);
            (name, "The shape to march and stand in.")
        }
        Button::Lock(true) => ("Lock", "Let nobody through."),
        Button::Lock(false) => ("Unlock", "Let your side through."),
        Button::Advance => ("Advance", "Go to a place, fighting every enemy on the way."),
        Button::Stop => ("Stop", "Drop all orders."),
        Button::NextPage => ("More", "Show the next page of buttons."),
        Button::Delete => ("Delete", "Destroy the first of the selection; with Shift, all of it."),
    };
    Help { title, text, ..Help::default() }
}

impl Client {
    pub(super) fn show_card(&mut self, ui: &Ui, view: &View<'_>, rect: Rect) {
        let painter = ui.painter();
        for (slot, button) in self.card(view).into_iter().enumerate() {
            let corner = rect.min
                + vec2(11.0, 10.0)
                + vec2((slot % COLUMNS) as f32, (slot / COLUMNS) as f32) * PITCH;
            let place = Rect::from_min_size(corner, vec2(SIDE, SIDE));
            let Some(button) = button else {
                theme::well(painter, place);
                continue;
            };
            let response = ui.interact(place, egui::Id::unique(("card", slot)), Sense::CLICK);
            let help = help(view, self.seat, button);
            theme::tile(painter, place, response.hovered() || self.is_lit(view, button));
            self.show_face(ui, view, place, button, help.title);
            let player = view.player(self.seat);
            if help.cost.zip(player).is_some_and(|(cost, player)| player.lacks(cost).is_some()) {
                painter.rect_filled(place, 2.0, Color32::from_rgba_unmultiplied(90, 10, 4, 110));
            }
            let key = if button == Button::Delete { "Del" } else { KEYS[slot].name() };
            let cap = Rect::from_min_size(
                place.min + vec2(1.0, 1.0),
                vec2(7.0 + 5.0 * key.len() as f32, 12.0),
            );
            painter.rect_filled(cap, 2.0, Color32::from_black_alpha(170));
            theme::text(painter, cap.center(), Align2::CENTER_CENTER, key, 10.0, theme::BRASS);
            if response.hovered() {
                self.show_help(painter, view, rect.left_top() + vec2(8.0, -10.0), &help, key);
            }
            if response.clicked() {
                self.press_button(view, button, ui.input(|input| input.modifiers.shift));
            }
        }
    }

    fn is_lit(&self, view: &View<'_>, button: Button) -> bool {
        match button {
            Button::Offer(Product::Kind(kind)) => self.aim == Some(Aim::Build(kind)),
            Button::Advance => self.aim == Some(Aim::Advance),
            Button::Stance(stance) => {
                self.commanded(view).find_map(|entity| view.stance(&entity)) == Some(stance)
            }
            Button::Formation(formation) => {
                self.commanded(view).find_map(|entity| view.formation(&entity)) == Some(formation)
            }
            _ => false,
        }
    }

    fn show_face(&mut self, ui: &Ui, view: &View<'_>, place: Rect, button: Button, title: &str) {
        let glyph = match button {
            Button::Offer(product) => return self.show_product(ui, view, place, product),
            Button::Stance(id) => match view.rules().stances.get(id) {
                Some(stance) if !stance.fights => Glyph::Truce,
                Some(stance) if stance.pursuit == 0 => Glyph::Post,
                Some(stance) if stance.pursuit < view.ground().side() => Glyph::Shield,
                _ => Glyph::Swords,
            },
            Button::Formation(id) => match view.rules().formations.get(id) {
                Some(formation) if formation.nested => Glyph::Square,
                Some(formation) if formation.gap > 0 => Glyph::Wings,
                Some(formation) if formation.spread > 1 => Glyph::Scatter,
                _ => Glyph::Rows,
            },
            Button::Lock(locks) => {
                if locks {
                    Glyph::Locked
                } else {
                    Glyph::Unlocked
                }
            }
            Button::Advance => Glyph::Charge,
            Button::Stop => Glyph::Halt,
            Button::NextPage => Glyph::More,
            Button::Delete => Glyph::Cross,
        };
        glyph::paint(ui.painter(), place, glyph, title);
    }

    /// The picture of a unit, a building or a tech.
    pub(super) fn show_product(&mut self, ui: &Ui, view: &View<'_>, place: Rect, product: Product) {
        match product {
            Product::Kind(kind) => {
                if let Some(kind) = view.kind(self.seat, kind) {
                    self.show_portrait(ui, view, place, kind, self.seat);
                }
            }
            Product::Tech(tech) => match self.gallery.tech_icon(ui.ctx(), view.rules(), tech) {
                Some(texture) => theme::picture(ui.painter(), place, texture),
                None => {
                    let name = view.terms(self.seat, product).map_or("", |terms| terms.name);
                    glyph::paint(ui.painter(), place, Glyph::Scroll, name);
                }
            },
        }
    }

    /// A tooltip whose bottom left is at `corner`.
    fn show_help(
        &self,
        painter: &Painter,
        view: &View<'_>,
        corner: Pos2,
        help: &Help<'_>,
        key: &str,
    ) {
        let text = painter.layout(
            help.text.to_owned(),
            FontId::proportional(14.0),
            theme::INK,
            TOOLTIP_WIDTH - 24.0,
        );
        let costs: Vec<_> =
            help.cost.into_iter().flatten().filter(|(_, amount)| **amount != 0).collect();
        let text_height = if help.text.is_empty() { 0.0 } else { text.size().y + 4.0 };
        let height = 40.0 + costs.len() as f32 * 20.0 + text_height;
        let rect = Rect::from_min_size(corner - vec2(0.0, height), vec2(TOOLTIP_WIDTH, height));
        theme::plate(painter, rect);

        let (left, right, mut y) = (rect.left() + 12.0, rect.right() - 12.0, rect.top() + 19.0);
        theme::text(painter, pos2(left, y), Align2::LEFT_CENTER, help.title, 17.0, theme::BRASS);
        theme::text(painter, pos2(right, y), Align2::RIGHT_CENTER, key, 13.0, theme::FADED);
        if help.seconds > 0.0 && !costs.is_empty() {
            theme::text(
                painter,
                pos2(right, y + 21.0),
                Align2::RIGHT_CENTER,
                format!("{:.0} s", help.seconds),
                14.0,
                theme::FADED,
            );
        }
        for (&id, &amount) in costs {
            y += 20.0;
            let Some(resource) = view.rules().resources.get(id) else { continue };
            let short = view.player(self.seat).is_some_and(|player| player.stock(id) < amount);
            theme::gem(painter, pos2(left + 7.0, y + 1.0), 7.0, colour32(resource.colour));
            let colour = if short { theme::BAD } else { theme::INK };
            theme::text(
                painter,
                pos2(left + 20.0, y + 1.0),
                Align2::LEFT_CENTER,
                format!("{amount} {}", resource.name),
                14.0,
                colour,
            );
        }
        painter.add(Shape::galley(pos2(left, y + 14.0), text, theme::INK));
    }
}
