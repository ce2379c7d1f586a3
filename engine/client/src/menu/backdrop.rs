//! The match between computer players that goes on behind the menu.

use std::sync::Arc;
use std::time::Duration;

use bartizan_platform::Instant;
use bartizan_rules::{Id, Rules, TerrainId};
use bartizan_runtime::{Session, Skirmish};
use bartizan_sim::{Contest, Ground, MAP_SIDES, Reveal, Seat, Setup, SetupError, Sim, View};
use egui::{Color32, Ui, vec2};
use glam::Vec2;

use crate::client::Client;
use crate::convert::loose;
use crate::hud::pen::{Layer, Pen};
use crate::hud::theme;
use crate::queries::homes;

/// It is played unseen for this much game time, so that there is a town to see; or if that takes
/// longer, for this much real time.
const HEAD_START: (u64, Duration) = (10 * 60 * 1000, Duration::from_millis(800));
/// The real seconds that it takes to appear.
const FADE: f64 = 1.2;
const ZOOM: f32 = 0.75;

/// An empty map, for while there is no match to show.
pub(crate) fn blank(rules: Arc<Rules>) -> Result<Session, SetupError> {
    let ground =
        Ground::new(*MAP_SIDES.start(), rules.ground().unwrap_or(TerrainId::from_index(0)))?;
    let (seats, contest) = (vec![Seat::default()], Contest::default());
    let (entities, reveal) = (Vec::new(), Reveal::Everything);
    let setup = Setup { seed: 0, ground, seats, entities, population_limit: None, contest, reveal };
    Ok(Sim::new(rules, setup)?.into())
}

/// Gives it saved, which is how a match passes from one thread to another.
pub(crate) fn prepare(rules: Arc<Rules>, seed: u64) -> Option<Vec<u8>> {
    let (mut skirmish, names) = (Skirmish::default(), rules.names());
    let richest = rules
        .wealths
        .iter()
        .max_by_key(|(_, it)| it.stock.values().map(|&it| i64::from(it)).sum::<i64>());
    skirmish.seed = seed;
    skirmish.wealth = richest.map(|(id, _)| names.of(id).to_owned());
    skirmish.age =
        rules.game.ages.get(rules.game.ages.len() / 2).map(|&age| names.of(age).to_owned());
    let (mut session, began) = (Session::skirmish(rules, &skirmish).ok()?, Instant::now());
    while session.view().clock() < HEAD_START.0 && began.elapsed() < HEAD_START.1 {
        session.tick();
    }
    session.view().winners().is_none().then(|| session.save())
}

/// Where the view drifts round, and since when.
#[derive(Clone, Copy)]
pub(crate) struct Haunt {
    town: Vec2,
    since: f64,
}

impl Haunt {
    pub(crate) fn of(client: &Client, view: &View<'_>) -> Self {
        let middle = Vec2::splat(view.ground().side() as f32 / 2.0);
        let town = homes(view, client.seat).first().map_or(middle, |home| loose(home.at));
        Self { town, since: client.now }
    }
}

impl Client {
    /// Looks at the match, unheard. With no `haunt`, there is only darkness.
    pub(super) fn show_backdrop(
        &mut self,
        ui: &Ui,
        view: &View<'_>,
        haunt: Option<Haunt>,
        elapsed: f32,
    ) {
        let window = ui.ctx().content_rect();
        self.viewpoint.fit(window, window);
        let age = haunt.map_or(0.0, |haunt| self.now - haunt.since);
        if let Some(haunt) = haunt {
            let turn = (age * 0.05 % std::f64::consts::TAU) as f32;
            self.viewpoint.set_zoom(ZOOM);
            self.viewpoint.look_at(haunt.town);
            self.viewpoint
                .scroll(vec2(turn.sin() * 130.0 - window.width() * 0.1, (turn * 2.0).sin() * 40.0));
        }
        self.look(view, elapsed);
        drop(self.noises.take());
        Pen::with(ui, window, |pen| {
            let dark = 1.0 - (age / FADE).min(1.0) as f32;
            let night = [theme::NIGHT.lerp_to_gamma(theme::OLD_BRASS, 0.18), theme::NIGHT];
            pen.gradient(Layer::Under, window, night.map(|it| it.gamma_multiply(dark)));
            let (upper, lower) = window.split_top_bottom_at_fraction(0.5);
            let (dim, clear) = (Color32::from_black_alpha(120), Color32::TRANSPARENT);
            pen.gradient(Layer::Under, upper, [dim, clear]);
            pen.gradient(Layer::Under, lower, [clear, dim]);
        });
    }
}
