//! The pictures of things.

use bartizan_rules::{Kind, ResourceId};
use bartizan_sim::{PlayerId, Product, View};
use egui::{Align2, Rect, Shape, Stroke, Vec2};

use super::glyph::{self, Glyph};
use super::pen::Pen;
use super::{Tip, theme};
use crate::client::Client;
use crate::control::Control;
use crate::convert::colour32;
use crate::gallery::Framed;

impl Client {
    /// The button of a control that always works.
    pub(super) fn control_button(
        &mut self,
        pen: &Pen<'_>,
        view: &View<'_>,
        place: Rect,
        control: Control,
        lit: bool,
    ) {
        let response = self.blank_button(pen, place, control.name(), lit);
        self.show_icon(pen, place, &[control.name()], lit, Glyph::of(control));
        self.beckon_to(pen, view, place, control);
        if response.hovered() {
            self.hud.tip = Some(Tip {
                key: self.key_label(control),
                ..self.tip(place, control.title(), control.help())
            });
        }
        if response.clicked() {
            self.work(view, control);
        }
    }

    fn show_picture(
        &mut self,
        pen: &Pen<'_>,
        place: Rect,
        picture: Option<Framed>,
        owner: PlayerId,
    ) {
        let (context, colour) = (pen.ui.ctx(), self.settings.palette().player(owner));
        let pixels = place.width() * context.pixels_per_point();
        if let Some(found) =
            picture.and_then(|it| self.gallery.album.find(context, &it, colour, pixels))
        {
            pen.picture(place.shrink(1.0), found);
        }
    }

    /// The icon of the first of `names` that has one. Returns whether any has.
    fn show_own_icon(&mut self, pen: &Pen<'_>, place: Rect, names: &[&str], lit: bool) -> bool {
        let Some(name) = names.iter().find(|name| self.gallery.has_icon(name)) else {
            return false;
        };
        let icon = self.gallery.icon(&self.rules, name, lit);
        self.show_picture(pen, place.shrink(place.width() * 0.04), icon, self.seat);
        true
    }

    pub(super) fn show_icon(
        &mut self,
        pen: &Pen<'_>,
        place: Rect,
        names: &[&str],
        lit: bool,
        otherwise: Glyph,
    ) {
        if !self.show_own_icon(pen, place, names, lit) {
            glyph::paint(pen, place, otherwise);
        }
    }

    pub(super) fn show_resource(
        &mut self,
        pen: &Pen<'_>,
        view: &View<'_>,
        place: Rect,
        id: ResourceId,
    ) {
        let Some(resource) = view.rules().resources.get(id) else { return };
        if !self.show_own_icon(pen, place, &[view.rules().names().of(id)], false) {
            let corner = |index: u8| {
                place.center()
                    + Vec2::angled((f32::from(index) + 0.5) * std::f32::consts::FRAC_PI_3)
                        * place.width()
                        * 0.36
            };
            pen.over(Shape::convex_polygon(
                (0..6).map(corner).collect(),
                colour32(resource.colour),
                Stroke::new(1.0, theme::NIGHT),
            ));
        }
    }

    /// Says whether there is a picture yet.
    pub(super) fn show_likeness(
        &mut self,
        pen: &Pen<'_>,
        view: &View<'_>,
        place: Rect,
        kind: &Kind,
        owner: PlayerId,
    ) -> bool {
        let portrait = self.gallery.portrait(view, kind, owner);
        let is_baked = portrait.is_some();
        self.show_picture(pen, place, portrait, owner);
        is_baked
    }

    /// Its likeness, or else its name.
    pub(super) fn show_portrait(
        &mut self,
        pen: &Pen<'_>,
        view: &View<'_>,
        place: Rect,
        kind: &Kind,
        owner: PlayerId,
    ) {
        if !self.show_likeness(pen, view, place, kind, owner) {
            let (name, font) = (self.words.of(&kind.name), theme::plain(10.0));
            pen.text_in(place.shrink(2.0), Align2::CENTER_CENTER, name, font, theme::INK);
        }
    }

    /// A name along the bottom of a picture, which is translated here.
    pub(super) fn show_caption(&self, pen: &Pen<'_>, place: Rect, name: &str) {
        let (size, rows) = if place.width() < 50.0 {
            (9.0, 1)
        } else {
            (10.0, 1 + usize::from(self.words.of(name).contains(' ')))
        };
        let text = pen.lay_out(self.words.of(name), theme::plain(size), place.width() - 3.0, rows);
        pen.fill(
            place.shrink(1.0).with_min_y(place.bottom() - text.size().y - 1.0),
            egui::Color32::from_black_alpha(170),
        );
        pen.write(place.center_bottom() - Vec2::Y, Align2::CENTER_BOTTOM, text, theme::INK);
    }

    /// The picture of a unit, a building or a tech.
    pub(super) fn show_product(
        &mut self,
        pen: &Pen<'_>,
        view: &View<'_>,
        place: Rect,
        product: Product,
    ) {
        let rules = view.rules();
        let tech = match product {
            Product::Kind(kind) => {
                return view
                    .kind(self.seat, kind)
                    .into_iter()
                    .for_each(|kind| self.show_portrait(pen, view, place, kind, self.seat));
            }
            Product::Tech(tech)
                if self.show_own_icon(pen, place, &[rules.names().of(tech)], false) =>
            {
                return;
            }
            Product::Tech(tech) => tech,
        };
        if let Some(age) = rules.game.ages.iter().position(|&age| age == tech) {
            let numeral = ["I", "II", "III", "IV", "V"]
                .get(age)
                .map_or((age + 1).to_string(), |it| (*it).to_owned());
            pen.text_in(
                place,
                Align2::CENTER_CENTER,
                numeral,
                theme::heading(place.height() * 0.5),
                theme::BRASS,
            );
        } else if let Some(kind) =
            self.gallery.emblem(rules, tech).and_then(|kind| rules.roster().kind(kind))
        {
            self.show_likeness(pen, view, place, kind, self.seat);
        } else {
            glyph::paint(pen, place, Glyph::Scroll);
        }
        // Many techs show the same thing, and are told apart by name.
        if place.width() < 50.0 {
            self.show_caption(pen, place, rules.roster().tech(tech).map_or("", |tech| &tech.name));
        }
        glyph::paint(
            pen,
            Rect::from_min_size(place.right_top() - Vec2::X * 20.0, Vec2::splat(20.0)),
            Glyph::Up,
        );
    }
}
