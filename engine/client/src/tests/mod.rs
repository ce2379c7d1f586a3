//! Plays the built-in game by pointer and keys, with no window.

mod devices;
mod guide;
mod interface;
mod keeping;
mod matches;
mod menus;
mod minimap;
mod pictures;
mod play;

use std::path::Path;
use std::time::Duration;

use bartizan_rules::{Checked, Library, Pack, Rules};
use bartizan_runtime::{Session, Skirmish};
use bartizan_sim::{
    Action, Command, EntityId, Ground, Placement, PlayerId, Reveal, Seat, Setup, Sim, Tile,
};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, pos2, vec2};

use crate::client::{Aim, Client};
use crate::convert::{exact, loose};
use crate::hud::Topic;
use crate::settings::Settings;

const SEAT: PlayerId = PlayerId(1);
const WINDOW: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1600.0, 1000.0));

/// The built-in game under a mod with the given rules.
fn check(rules: &str) -> Checked {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../rulesets");
    let mut packs = Library::new(None, Vec::new()).stack(&[folder.join("marches")]).unwrap();
    let manifest =
        "name = \"trial\"\nversion = \"1.0.0\"\napi = \"1\"\n[dependencies]\nmarches = \"*\"\n";
    let rules = format!("!version 1\n{rules}");
    packs.push(
        Pack::from_files(
            "trial",
            [("pack.toml", manifest.as_bytes()), ("rules.nyan", rules.as_bytes())],
        )
        .unwrap(),
    );
    bartizan_rules::check(packs)
}

/// The middle of the map of a [`Staging`].
const MIDDLE: Tile = Tile { x: 24, y: 24 };

/// A match being set up on bare ground.
struct Staging(Sim);

impl Staging {
    fn new(checked: Checked, shape: impl FnOnce(&Rules, &mut Ground)) -> Self {
        Self::revealing(Reveal::Everything, checked, shape)
    }

    fn revealing(
        reveal: Reveal,
        checked: Checked,
        shape: impl FnOnce(&Rules, &mut Ground),
    ) -> Self {
        let rules = checked.rules.unwrap_or_else(|| panic!("{:#?}", checked.diagnostics));
        let mut ground = Ground::new(48, rules.ground().unwrap()).unwrap();
        shape(&rules, &mut ground);
        let seats = vec![Seat { civ: rules.civs.first(), ..Seat::default() }; 2];
        let setup = Setup {
            seed: 1,
            ground,
            seats,
            entities: Vec::new(),
            population_limit: None,
            contest: Default::default(),
            reveal,
        };
        Self(Sim::new(rules, setup).unwrap())
    }

    fn with_mod(rules: &str) -> Self {
        Self::new(check(rules), |_, _| {})
    }

    /// Puts something so many tiles from the middle.
    fn put(&mut self, name: &str, seat: u8, x: f32, y: f32) -> EntityId {
        let (kind, at) =
            (self.0.rules().find(name).unwrap(), MIDDLE.corner() + exact(glam::vec2(x, y)));
        self.0.place(Placement { kind, owner: PlayerId(seat), at }).unwrap()
    }

    fn play(self) -> Player {
        let mut player = Player::of(self.0.into());
        player.client.viewpoint.look_at(loose(MIDDLE.corner()));
        player.frame(Vec::new());
        player.client.gallery.library.finish();
        player.frame(Vec::new());
        player
    }
}

struct Player {
    session: Session,
    client: Client,
    context: egui::Context,
}

/// Someone at the pointer and the keys.
trait Hands {
    fn client(&self) -> &Client;

    /// One frame, a second after the last, in which no game time passes.
    fn frame(&mut self, events: Vec<Event>);

    fn strokes(&mut self, button: PointerButton, modifiers: Modifiers, strokes: &[(Pos2, Pos2)]) {
        self.frame(vec![Event::ModifiersChanged(modifiers), Event::PointerMoved(strokes[0].0)]);
        let event = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers };
        self.frame(
            strokes.iter().flat_map(|&(from, to)| [event(from, true), event(to, false)]).collect(),
        );
    }

    fn click(&mut self, at: Pos2, modifiers: Modifiers) {
        self.strokes(PointerButton::Primary, modifiers, &[(at, at)]);
    }

    fn right_click(&mut self, at: Pos2) {
        self.strokes(PointerButton::Secondary, Modifiers::NONE, &[(at, at)]);
    }

    fn key(&mut self, key: Key, modifiers: Modifiers) {
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.frame(vec![event(true), event(false)]);
    }

    fn widget(&self, name: &str) -> Pos2 {
        let widgets = &self.client().hud.widgets;
        widgets.get(name).unwrap_or_else(|| panic!("no `{name}` in {:?}", widgets.keys())).center()
    }

    fn press(&mut self, widget: &str) {
        self.click(self.widget(widget), Modifiers::NONE);
        self.frame(Vec::new());
    }

    fn was_told(&self, words: &str) -> bool {
        self.client().hud.notices.messages(self.client().now).any(|(text, _)| text.contains(words))
    }

    fn keys(&mut self, keys: &[Key]) {
        keys.iter().for_each(|&key| self.key(key, Modifiers::NONE));
    }

    fn has(&self, widget: &str) -> bool {
        self.client().hud.widgets.contains_key(widget)
    }

    fn topic(&self) -> Option<Topic> {
        self.client().hud.dialog.as_ref().map(|dialog| dialog.topic)
    }

    fn chat(&mut self, line: &str) {
        self.key(Key::Enter, Modifiers::NONE);
        self.frame(vec![Event::Text(line.into())]);
        self.key(Key::Enter, Modifiers::NONE);
    }
}

impl Hands for Player {
    fn client(&self) -> &Client {
        &self.client
    }

    fn frame(&mut self, events: Vec<Event>) {
        let time = Some(self.client.now + 1.0);
        let input =
            egui::RawInput { screen_rect: Some(WINDOW), time, events, ..Default::default() };
        self.context
            .run_ui(input, |ui| self.client.frame(ui, &self.session.view()))
            .textures_delta
            .clear();
        self.client.advance(&mut self.session, Duration::ZERO);
    }
}

impl Player {
    fn new() -> Self {
        Self::with_mod("")
    }

    fn with_mod(rules: &str) -> Self {
        let mut skirmish = Skirmish::default();
        skirmish.seats.iter_mut().for_each(|seat| seat.person = true);
        let session = Session::skirmish(check(rules).rules.unwrap(), &skirmish).unwrap();
        Self::of(session)
    }

    fn of(session: Session) -> Self {
        let client = Client::new(&session, SEAT, Settings::default());
        let mut player = Self { session, client, context: egui::Context::default() };
        crate::hud::theme::install(&player.context);
        player.frame(Vec::new());
        player.client.gallery.library.finish();
        player.frame(Vec::new());
        player
    }

    fn wait(&mut self, seconds: u32) {
        (0..seconds * 4)
            .for_each(|_| self.client.advance(&mut self.session, Duration::from_millis(250)));
        self.frame(Vec::new());
    }

    /// All that the tooltip of a widget says.
    fn tip(&mut self, widget: &str) -> String {
        self.frame(vec![Event::PointerMoved(self.widget(widget))]);
        self.frame(Vec::new());
        let tip = self.client.hud.tip.as_ref().unwrap();
        tip.lines.iter().fold(tip.title.clone(), |text, (line, _)| text + "\n" + line)
    }

    /// The short names of the sounds since this was last asked.
    fn heard(&mut self) -> Vec<String> {
        self.client.noises.take().map(|noise| noise.sound.short().to_owned()).collect()
    }

    /// Those in view with this name.
    fn all(&self, name: &str) -> Vec<EntityId> {
        let view = self.session.view();
        let ids =
            std::collections::BTreeSet::from_iter(self.client.world.figures.iter().map(|it| it.id))
                .into_iter();
        ids.filter(|&id| view.get(id).is_some_and(|entity| entity.kind.name == name)).collect()
    }

    fn on(&self, id: EntityId) -> Pos2 {
        self.client.world.figure(id).unwrap().bounds.center()
    }

    fn queued(&self, maker: EntityId) -> usize {
        let view = self.session.view();
        view.queue(&view.get(maker).unwrap()).map_or(0, |queue| queue.items.len())
    }

    fn hall(&self) -> EntityId {
        crate::queries::homes(&self.session.view(), SEAT)[0].id
    }
}
