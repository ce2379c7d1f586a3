//! Draws the command card and its tooltips.

use std::borrow::Cow;

use bartizan_rules::api::{Amounts, AnyAttribute};
use bartizan_rules::{ActiveId, ResourceId};
use bartizan_sim::{Action, Command, Entity, Product, Refusal, View};
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Sense, Shape, Ui, pos2, vec2};

use super::buttons::{Button, COLUMNS, KEYS};
use super::glyph::{self, Glyph};
use super::theme;
use crate::client::{Aim, Aimed, Client};
use crate::convert::colour32;

const PITCH: f32 = 51.0;
const SIDE: f32 = 48.0;
const TOOLTIP_WIDTH: f32 = 280.0;

/// What a tooltip says.
#[derive(Default)]
struct Help<'a> {
    title: Cow<'a, str>,
    text: Cow<'a, str>,
    cost: Amounts,
    seconds: f32,
}

fn deal_help<'a>(
    view: &View<'a>,
    market: &Entity<'a>,
    resource: ResourceId,
    buying: bool,
) -> Option<Help<'a>> {
    let (exchange, price) = (market.kind.exchange.as_ref()?, view.price(market, resource, buying)?);
    let name = |id| view.rules().resources.get(id).map_or("", |resource| &resource.name);
    let (lot, goods, money) = (exchange.lot, name(resource), name(exchange.currency));
    let paid = if buying { (exchange.currency, price.try_into().ok()?) } else { (resource, lot) };
    Some(Help {
        title: format!("{} {goods}", if buying { "Buy" } else { "Sell" }).into(),
        text: format!("{lot} {goods} for {price} {money}. With Shift, five times.").into(),
        cost: Amounts::from([paid]),
        seconds: 0.0,
    })
}

fn active_help<'a>(view: &View<'a>, user: &Entity<'a>, id: ActiveId) -> Option<Help<'a>> {
    let (rules, (active, _)) = (view.rules(), user.kind.actives().find(|(it, _)| it.id == id)?);
    let cast = user.kind.casts.iter().find(|cast| cast.active.id == id);
    let costs =
        cast.into_iter().flat_map(|cast| &cast.cost).map(|(&attribute, amount)| match attribute {
            AnyAttribute::HitPoints => format!(" Takes {amount} hit points."),
            AnyAttribute::Attribute(id) => {
                format!(" Takes {amount} {}.", rules.attributes.get(id).map_or("", |it| &it.name))
            }
        });
    let title = match &active.name[..] {
        _ if cast.is_none() && view.is_ringing(user) => "All clear",
        "" => rules.names().of(id).rsplit('.').next()?,
        name => name,
    };
    Some(Help {
        title: title.into(),
        text: costs
            .fold(active.description.clone(), |text, cost| text + &cost)
            .trim()
            .to_owned()
            .into(),
        cost: cast.map(|cast| cast.price.clone()).unwrap_or_default(),
        seconds: 0.0,
    })
}

fn help<'a>(view: &View<'a>, lead: &Entity<'a>, button: Button) -> Help<'a> {
    let (title, text) = match button {
        Button::Offer(product) => {
            return view.terms(lead.owner, product).map_or_else(Help::default, |terms| Help {
                title: terms.name.into(),
                text: terms.description.into(),
                cost: terms.price(),
                seconds: terms.time.to_num(),
            });
        }
        Button::Deal(resource, buying) => {
            return deal_help(view, lead, resource, buying).unwrap_or_default();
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
        Button::Aim(Aimed::Advance) => {
            ("Advance", "Go to a place, fighting every enemy on the way.")
        }
        Button::Aim(Aimed::Enter) => {
            ("Shelter", "Go inside something. Alt and a right-click do the same.")
        }
        Button::Aim(Aimed::Follow) => ("Follow", "Keep near someone."),
        Button::Aim(Aimed::Patrol) => {
            ("Patrol", "Go back and forth, fighting every enemy on the way.")
        }
        Button::Aim(Aimed::Guard) => {
            ("Guard", "Keep near someone, and fight whoever attacks them.")
        }
        Button::Aim(Aimed::Bombard) => ("Bombard", "Shoot at a place again and again."),
        Button::Aim(Aimed::Land) => {
            ("Unload", "Go as near to a place as can be, and let everyone out.")
        }
        Button::Use(id) | Button::Aim(Aimed::Use(id)) => {
            return active_help(view, lead, id).unwrap_or_default();
        }
        Button::Unload => ("Unload", "Let out those inside, or put down what is carried."),
        Button::Stop => ("Stop", "Drop all orders."),
        Button::NextPage => ("More", "Show the next page of buttons."),
        Button::Delete => ("Delete", "Destroy the first of the selection; with Shift, all of it."),
    };
    Help { title: title.into(), text: text.into(), ..Help::default() }
}

impl Client {
    pub(super) fn show_card(&mut self, ui: &Ui, view: &View<'_>, rect: Rect) {
        let (painter, lead) = (ui.painter(), self.commanded(view).next());
        for (slot, button) in self.card(view).into_iter().enumerate() {
            let corner = rect.min
                + vec2(11.0, 10.0)
                + vec2((slot % COLUMNS) as f32, (slot / COLUMNS) as f32) * PITCH;
            let place = Rect::from_min_size(corner, vec2(SIDE, SIDE));
            let Some((button, lead)) = button.zip(lead) else {
                theme::well(painter, place);
                continue;
            };
            let response = ui.interact(place, egui::Id::unique(("card", slot)), Sense::CLICK);
            let help = help(view, &lead, button);
            theme::tile(painter, place, response.hovered() || self.is_lit(view, button));
            self.show_face(ui, view, place, button, &help.title);
            let player = view.player(self.seat);
            if let Button::Deal(resource, buying) = button {
                let price = view.price(&lead, resource, buying).unwrap_or_default();
                theme::text(
                    painter,
                    place.right_top() + vec2(-3.0, 1.0),
                    Align2::RIGHT_TOP,
                    price,
                    12.0,
                    theme::INK,
                );
            }
            if self.is_locked(view, &lead, button) {
                painter.rect_filled(place, 2.0, Color32::from_black_alpha(160));
            } else if player.is_some_and(|player| player.lacks(&help.cost).is_some()) {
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

    /// Whether a button is for an ability that is cooling down, or a tech that cannot be had yet.
    fn is_locked(&self, view: &View<'_>, lead: &Entity<'_>, button: Button) -> bool {
        if let Button::Use(id) | Button::Aim(Aimed::Use(id)) = button {
            return view.cooldown(lead, id) > 0;
        }
        let Button::Offer(product @ Product::Tech(_)) = button else { return false };
        let order = Command::new([lead.id], Action::Make { product, count: 1 });
        matches!(view.check(self.seat, &order), Err(Refusal::Requires(_) | Refusal::Unavailable))
    }

    fn is_lit(&self, view: &View<'_>, button: Button) -> bool {
        match button {
            Button::Offer(Product::Kind(kind)) => self.aim == Some(Aim::Build(kind)),
            Button::Aim(order) => self.aim == Some(Aim::Order(order)),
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
            Button::Lock(locks) => {
                if locks {
                    Glyph::Locked
                } else {
                    Glyph::Unlocked
                }
            }
            Button::Deal(resource, _) => {
                let colour = view.rules().resources.get(resource).map(|it| colour32(it.colour));
                theme::gem(ui.painter(), place.center(), 9.0, colour.unwrap_or(theme::INK));
                Glyph::Blank
            }
            Button::Aim(Aimed::Advance) => Glyph::Charge,
            Button::Aim(Aimed::Enter) => Glyph::Inward,
            Button::Aim(Aimed::Follow) => Glyph::Trail,
            Button::Aim(Aimed::Patrol) => Glyph::Shuttle,
            Button::Aim(Aimed::Guard) => Glyph::Ward,
            Button::Aim(Aimed::Bombard) => Glyph::Sights,
            Button::Use(_) | Button::Aim(Aimed::Use(_)) => Glyph::Spark,
            Button::Unload | Button::Aim(Aimed::Land) => Glyph::Outward,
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
            help.text.to_string(),
            FontId::proportional(14.0),
            theme::INK,
            TOOLTIP_WIDTH - 24.0,
        );
        let costs: Vec<_> = help.cost.iter().filter(|(_, amount)| **amount != 0).collect();
        let text_height = if help.text.is_empty() { 0.0 } else { text.size().y + 4.0 };
        let height = 40.0 + costs.len() as f32 * 20.0 + text_height;
        let rect = Rect::from_min_size(corner - vec2(0.0, height), vec2(TOOLTIP_WIDTH, height));
        theme::plate(painter, rect);

        let (left, right, mut y) = (rect.left() + 12.0, rect.right() - 12.0, rect.top() + 19.0);
        theme::text(painter, pos2(left, y), Align2::LEFT_CENTER, &help.title, 17.0, theme::BRASS);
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
