//! A match inside another program's window.
//!
//! It has an `egui` context of its own and draws into a texture, so it looks and behaves as in the
//! game whatever is round it.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use bartizan_art::Library;
use bartizan_platform::folders::Folders;
use bartizan_render::{Gpu, Offscreen};
use bartizan_rules::{Checked, Kind, Rules};
use bartizan_runtime::{Clock, Driver, Session};
use bartizan_sim::{EntityId, PlayerId, Vec2, View};
use egui::{Color32, Event, FullOutput, PointerButton, Pos2, Rect, Response, Sense, TextureId, Ui};

use crate::canvas::Canvas;
use crate::client::{Client, Part};
use crate::convert::{exact, loose};
use crate::gallery::Album;
use crate::settings::SettingsFile;
use crate::sound::Speaker;
use crate::{ClientError, hud};

/// The most pixels along a side, which every device can draw.
const LARGEST: f32 = 2048.0;

/// How a [`Pane`] is shown for one frame.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Manner {
    /// Whether the game's panels are shown.
    pub panels: bool,
    /// Whether left and right clicks on the map are the host's, and not the game's.
    pub host_clicks: bool,
    /// Whether it shows only what its seat knows, and keeps to that seat. Otherwise it shows all,
    /// and takes the seat of whoever owns the selection.
    pub in_earnest: bool,
}

/// The game's picture, controls and sound, as a widget.
pub struct Pane {
    client: Client,
    context: egui::Context,
    /// What its interface has made since it was last painted.
    output: Option<FullOutput>,
    /// Where it was last shown, and how many of the host's points went to one of its own.
    place: (Rect, f32),
    canvas: Option<Canvas>,
    target: Option<([u32; 2], Offscreen)>,
    /// The target, as the host's renderer knows it.
    texture: Option<TextureId>,
    /// The pictures that the host has asked for, on a texture of the host's.
    album: Album,
    speaker: Option<Speaker>,
}

impl Pane {
    /// A pane on `session`, from the first seat. With a `home` it has the settings that are kept
    /// there and the user's baked art, and is heard.
    pub fn new(session: &Session, home: Option<&Path>) -> Self {
        let mut settings = home.map(|home| SettingsFile::open(home).1).unwrap_or_default();
        (settings.edge_scroll, settings.scores) = (false, false);
        let (mut client, context) =
            (Client::new(session, PlayerId(1), settings), egui::Context::default());
        hud::theme::install(&context);
        if let Some(folders) = home.and_then(|_| Folders::find()) {
            client.gallery.library = Library::cached_in(folders.cache.join("art"));
        }
        Self {
            speaker: home.map(|_| Speaker::start(&client.rules)),
            client,
            context,
            output: None,
            place: (Rect::NOTHING, 1.0),
            canvas: None,
            target: None,
            texture: None,
            album: Album::default(),
        }
    }

    /// Turns to another match. With `steady`, on a map of the same size, the camera and the clock
    /// stay as they are.
    pub fn turn_to(&mut self, session: &Session, steady: bool) {
        let client = &mut self.client;
        if steady && client.look_afresh(session) {
            client.selection = Default::default();
            (client.aim, client.hud.notices) = Default::default();
            client.seat = client.seat.min(session.view().seats().last().unwrap_or(client.seat));
        } else {
            client.turn_to(session, PlayerId(1), Part::Player);
        }
    }

    /// Has the match take up other rules, and shows what has changed or why it cannot.
    pub fn reload(&mut self, driver: &mut impl Driver, rules: &Arc<Rules>) {
        self.client.reload(driver, &Checked::of(rules));
    }

    /// Sends the orders that were given, and plays the ticks that `real` more time has made due.
    pub fn advance(&mut self, driver: &mut impl Driver, real: Duration) {
        self.client.advance(driver, real);
        let Client { settings, rules, noises, .. } = &mut self.client;
        let (volumes, noises) =
            ([settings.effects.factor(), settings.voices.factor(), 0.0], noises.take());
        if let Some(speaker) = &mut self.speaker {
            speaker.play(rules, volumes, noises);
            speaker.warnings.try_iter().for_each(|warning| self.client.warn(warning));
        }
    }

    /// Plays some ticks, whether or not it is paused.
    pub fn step(&mut self, driver: &mut impl Driver, ticks: u32) {
        self.client.play(driver, ticks);
    }

    /// What pauses it and sets its speed.
    pub fn clock(&mut self) -> &mut Clock {
        &mut self.client.clock
    }

    /// The seat from which orders are given.
    pub fn seat(&mut self) -> &mut PlayerId {
        &mut self.client.seat
    }

    /// The colour of a player's things.
    pub fn colour(&self, owner: PlayerId) -> Color32 {
        self.client.settings.palette().player(owner)
    }

    /// Puts a place in the middle of the picture.
    pub fn look_at(&mut self, at: Vec2, zoom: f32) {
        self.client.viewpoint.set_zoom(zoom);
        self.client.viewpoint.look_at(loose(at));
    }

    /// What is selected.
    pub fn selection(&self) -> &[EntityId] {
        self.client.selection.ids()
    }

    /// Selects these alone.
    pub fn select(&mut self, ids: &[EntityId]) {
        self.client.selection.set(ids.iter().copied());
    }

    /// Whether the player has asked, in the game's own menu, to leave the match since the last call.
    pub fn take_leave(&mut self) -> bool {
        self.client.parting.take().is_some()
    }

    /// Whether it would look different in the next frame even if no game time passed.
    pub fn is_busy(&self) -> bool {
        let client = &self.client;
        client.gallery.library.is_baking()
            || !self.album.is_complete()
            || client.review.is_pending()
            || client.hud.notices.messages(client.now).next().is_some()
    }

    fn inner(&self, at: Pos2) -> Pos2 {
        ((at - self.place.0.min) / self.place.1).to_pos2()
    }

    /// The place on the map that a point of the host's window shows, if it shows the map.
    pub fn ground_at(&self, at: Pos2) -> Option<Vec2> {
        let at = self.inner(at);
        self.client
            .open_field(Some(at))
            .contains(at)
            .then(|| exact(self.client.viewpoint.ground(at)))
    }

    /// The point of the host's window that shows a place on the map.
    pub fn point_of(&self, at: Vec2) -> Pos2 {
        self.place.0.min + self.client.viewpoint.screen(loose(at)).to_vec2() * self.place.1
    }

    /// Takes in the art that has been baked. Call it once in each of the host's frames.
    pub fn begin_frame(&mut self) {
        self.client.gallery.library.update();
        self.album.begin_frame();
    }

    /// Paints the picture of a kind with the host's painter, once it is baked.
    pub fn portrait(
        &mut self,
        ui: &Ui,
        place: Rect,
        view: &View<'_>,
        kind: &Kind,
        owner: PlayerId,
    ) {
        let (colour, pixels) = (self.colour(owner), place.width() * ui.pixels_per_point());
        let picture = self.client.gallery.portrait(view, kind, owner);
        if let Some((texture, part)) =
            picture.and_then(|it| self.album.find(ui.ctx(), &it, colour, pixels))
        {
            ui.painter().image(texture, place, part, Color32::WHITE);
        }
    }

    /// Fills the rest of `ui`, and takes the pointer and the keys while the pointer is over it.
    pub fn show(&mut self, ui: &mut Ui, session: &Session, manner: Manner) -> Response {
        let size = ui.available_size().max(egui::Vec2::splat(64.0));
        let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
        let shrink = if manner.panels {
            (size / crate::input::ROOMY).min_elem().clamp(0.3, 1.0)
        } else {
            1.0
        };
        self.place = (rect, shrink);
        let mut input = egui::RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, size / shrink)),
            time: Some(ui.input(|input| input.time)),
            events: self.events(ui, &response, manner),
            ..Default::default()
        };
        let density = ui.pixels_per_point().min(LARGEST / size.max_elem());
        let viewport = input.viewports.entry(input.viewport_id).or_default();
        viewport.native_pixels_per_point = Some(shrink * density);

        let (client, view) = (&mut self.client, session.view());
        (client.panels, client.fogged) = (manner.panels, manner.in_earnest);
        let output = self.context.run_ui(input, |ui| client.frame(ui, &view));
        let owner = client.selected(&view).next().map(|entity| entity.owner);
        client.seat =
            owner.filter(|&it| it != PlayerId::NATURE && !manner.in_earnest).unwrap_or(client.seat);
        match &mut self.output {
            Some(unpainted) => unpainted.append(output),
            None => self.output = Some(output),
        }
        if let Some(texture) = self.texture {
            let whole = Rect::from_min_max(Pos2::ZERO, egui::pos2(1.0, 1.0));
            ui.painter().image(texture, rect, whole, Color32::WHITE);
        }
        response
    }

    /// Those of the host's events that are meant for it, in its own points.
    fn events(&self, ui: &Ui, response: &Response, manner: Manner) -> Vec<Event> {
        let pointed = response.hovered() || response.is_pointer_button_down_on();
        let typed = pointed && !ui.ctx().egui_wants_keyboard_input();
        let events = ui.input(|input| input.events.clone()).into_iter().filter_map(|mut event| {
            let is_meant = match &mut event {
                Event::PointerMoved(_) if !pointed => return Some(Event::PointerGone),
                Event::PointerMoved(at) => {
                    *at = self.inner(*at);
                    true
                }
                // Whatever goes down must be seen to come up.
                Event::PointerButton { pos, pressed, button, .. } => {
                    let is_hosts = manner.host_clicks
                        && *button != PointerButton::Middle
                        && self.ground_at(*pos).is_some();
                    *pos = self.inner(*pos);
                    !*pressed || pointed && !is_hosts
                }
                Event::Key { pressed, .. } => !*pressed || typed,
                Event::Text(_) => typed,
                Event::MouseWheel { .. } => pointed,
                Event::ModifiersChanged(_) | Event::PointerGone | Event::WindowFocused(_) => true,
                _ => false,
            };
            is_meant.then_some(event)
        });
        events.collect()
    }

    /// Draws what was last shown, if that has not been drawn. Call it before `host` draws its frame.
    pub fn paint(
        &mut self,
        gpu: &Gpu,
        host: &mut egui_wgpu::Renderer,
        session: &Session,
    ) -> Result<(), ClientError> {
        let Some(output) = self.output.take() else { return Ok(()) };
        let scale = output.pixels_per_point;
        let canvas = self.canvas.get_or_insert_with(|| Canvas::new(gpu, Offscreen::FORMAT));
        let overlay = canvas.prepare(&self.context, output);
        let size = (self.place.0.size() / self.place.1 * scale).round();
        let size = [size.x, size.y].map(|side| side.clamp(1.0, LARGEST) as u32);
        let target = match self.target.take().filter(|(known, _)| *known == size) {
            Some((_, target)) => target,
            None => {
                let (target, filter) =
                    (Offscreen::new(gpu, size[0], size[1])?, wgpu::FilterMode::Linear);
                let (device, view) = (&gpu.device, target.view());
                match self.texture {
                    Some(id) => {
                        host.update_egui_texture_from_wgpu_texture(device, &view, filter, id)
                    }
                    None => {
                        self.texture = Some(host.register_native_texture(device, &view, filter))
                    }
                }
                target
            }
        };
        let scene = self.client.scene(&session.view(), &mut canvas.world, scale)?;
        gpu.submit(|encoder| canvas.paint(encoder, scene, &overlay, &target.view()));
        canvas.release(overlay);
        self.target = Some((size, target));
        Ok(())
    }
}

impl Drop for Pane {
    fn drop(&mut self) {
        // `egui` insists that changes to textures are seen to, even those that will never be drawn.
        self.output.iter_mut().for_each(|output| output.textures_delta.clear());
    }
}
