//! The lobby's picture of the map, which also finds out whether the match can begin.

use std::sync::Arc;

use bartizan_platform::Task;
use bartizan_rules::Rules;
use bartizan_runtime::{Session, Skirmish, SkirmishError};
use bartizan_sim::{PlayerId, View};
use egui::{Align2, Color32, ColorImage, Rect, TextureHandle, TextureOptions};
use glam::Vec2;

use crate::client::Client;
use crate::convert::loose;
use crate::hud::pen::Pen;
use crate::hud::{Legend, Projection, theme};
use crate::queries::homes;
use crate::words::capitalised;

/// A map with a pixel for each tile, and where each player starts.
struct Sketch<Picture> {
    picture: Picture,
    side: i32,
    starts: Vec<(PlayerId, Vec2)>,
}

#[derive(Default)]
pub(super) struct Preview {
    /// What it is of, or is being made of.
    of: Option<(Arc<Rules>, Skirmish)>,
    making: Task<Result<Sketch<ColorImage>, SkirmishError>>,
    made: Option<Result<Sketch<TextureHandle>, SkirmishError>>,
}

fn sketch(view: &View<'_>) -> Sketch<ColorImage> {
    let (ground, side, legend) = (view.ground(), view.ground().side(), Legend::new(view.rules()));
    let colour = |tile| Some(legend.ground(view, tile, ground.terrain(tile)?));
    let mut pixels = Vec::from_iter(ground.tiles().map(|it| colour(it).unwrap_or(Color32::BLACK)));
    let natural = view.entities().filter(|it| it.owner == PlayerId::NATURE);
    for entity in natural.filter(|it| it.kind.footprint.is_some()) {
        let pixel = entity.at.tile().index(side).and_then(|index| pixels.get_mut(index));
        if let Some((pixel, ink)) = pixel.zip(legend.ink(view, &entity)) {
            *pixel = ink.on(|| *pixel, Color32::WHITE);
        }
    }
    let starts = view.seats().filter_map(|seat| Some((seat, loose(homes(view, seat).first()?.at))));
    Sketch { picture: ColorImage::new([side as usize; 2], pixels), side, starts: starts.collect() }
}

impl Preview {
    /// Keeps up with the choices, with one map at a time.
    pub(super) fn follow(
        &mut self,
        context: &egui::Context,
        rules: &Arc<Rules>,
        skirmish: Skirmish,
    ) {
        if let Some(made) = self.making.poll() {
            self.made = Some(made.map(|Sketch { picture, side, starts }| Sketch {
                picture: context.load_texture("preview", picture, TextureOptions::LINEAR),
                side,
                starts,
            }));
        }
        let is_current =
            self.of.as_ref().is_some_and(|of| Arc::ptr_eq(&of.0, rules) && of.1 == skirmish);
        if !is_current && !self.making.is_pending() {
            let rules = rules.clone();
            self.of = Some((rules.clone(), skirmish.clone()));
            self.making =
                Task::start(move || Ok(sketch(&Session::skirmish(rules, &skirmish)?.view())));
        }
    }

    pub(super) fn is_pending(&self) -> bool {
        self.making.is_pending()
    }

    /// Why the match cannot begin.
    pub(super) fn error(&self) -> Option<String> {
        let error = self.made.as_ref()?.as_ref().err().filter(|_| !self.is_pending())?;
        Some(capitalised(&error.to_string()))
    }

    pub(super) fn show(&self, client: &Client, pen: &Pen<'_>, room: Rect) {
        pen.well(room);
        if let Some(error) = self.error() {
            pen.text_amid(
                room.shrink(24.0),
                client.words.of(&error),
                theme::plain(16.0),
                6,
                theme::BAD,
            );
        }
        let Some(Ok(sketch)) = &self.made else {
            let note = if self.is_pending() { "Drawing the map…" } else { "" };
            return pen.text_amid(room, client.words.of(note), theme::plain(16.0), 1, theme::FADED);
        };
        let projection = Projection::new(room.shrink(8.0), sketch.side as f32);
        projection.paint(pen, sketch.picture.id());
        for &(seat, at) in &sketch.starts {
            let at = projection.screen(at);
            pen.diamond(at, 7.0, client.settings.palette().player(seat));
            pen.text(at + egui::vec2(8.0, 0.0), Align2::LEFT_CENTER, seat.0, 13.0, Color32::WHITE);
        }
        let size = format!("{0} × {0}", sketch.side);
        pen.text_in(room.shrink(8.0), Align2::LEFT_BOTTOM, size, theme::plain(13.0), theme::FADED);
    }
}
