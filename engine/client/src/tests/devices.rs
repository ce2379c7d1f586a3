//! Plays by fingers alone and by a controller alone, from the title on, at sixty frames a second.

use std::time::Instant;

use egui::{TouchDeviceId, TouchId, TouchPhase, Vec2};

use super::*;
use crate::front::{Fixture, Front};
use crate::input::{Device, PadButton as B, PadEvent, Role, Stick};
use crate::menu::{Games, Memory};
use crate::settings::SettingsFile;

const PHONE: Vec2 = vec2(844.0, 390.0);
const TABLET: Vec2 = vec2(1024.0, 768.0);
const TELEVISION: Vec2 = vec2(1280.0, 720.0);
const FRAME: f64 = 1.0 / 60.0;

/// Someone with no mouse and no keys.
struct Holder {
    front: Front,
    context: egui::Context,
    window: Rect,
    home: tempfile::TempDir,
}

fn touch(id: u64, phase: TouchPhase, pos: Pos2) -> Event {
    Event::Touch { device_id: TouchDeviceId(0), id: TouchId(id), phase, pos, force: None }
}

impl Hands for Holder {
    fn client(&self) -> &Client {
        &self.front.client
    }

    fn frame(&mut self, events: Vec<Event>) {
        let (time, screen_rect) = (Some(self.front.client.now + FRAME), Some(self.window));
        let mut input = egui::RawInput { screen_rect, time, events, ..Default::default() };
        self.front.translate(&mut input);
        self.context.run_ui(input, |ui| self.front.frame(ui)).textures_delta.clear();
        self.front.advance(Duration::ZERO);
    }
}

impl Holder {
    fn new(size: Vec2, fixture: Option<Fixture>) -> Self {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../rulesets");
        let mut games = Games::new(Library::new(Some(folder.clone()), Vec::new()), "marches");
        games.given = Vec::from_iter(fixture.as_ref().map(|_| folder.join("marches")));
        let (home, mut options) = (tempfile::tempdir().unwrap(), crate::Options::default());
        options.home = Some(home.path().into());
        let (start, memory) =
            (fixture.map(|it| (check("").rules.unwrap(), it)), Memory::open(home.path()).0);
        let front = Front::new(games, start, Settings::default(), memory, &options).unwrap();
        let window = Rect::from_min_size(Pos2::ZERO, size);
        let mut holder = Self { front, context: egui::Context::default(), window, home };
        crate::hud::theme::install(&holder.context);
        holder.settle();
        holder
    }

    fn in_match(size: Vec2) -> Self {
        let mut skirmish = Skirmish::default();
        skirmish.seats[0].person = true;
        Self::new(size, Some(Fixture::Skirmish(skirmish.into())))
    }

    fn with_fingers(mut self) -> Self {
        self.front.client.devices.expect_fingers();
        self.rest(0.05);
        self
    }

    fn settle(&mut self) {
        let began = Instant::now();
        self.rest(0.05);
        while self.front.is_in_menu()
            && (self.front.menu.shelf.is_loading()
                || self.front.menu.lobby.as_ref().is_some_and(|lobby| lobby.is_pending()))
        {
            assert!(began.elapsed().as_secs() < 120, "it never loaded");
            std::thread::sleep(Duration::from_millis(5));
            self.frame(Vec::new());
        }
        if !self.front.is_in_menu() {
            self.front.client.gallery.library.finish();
        }
        self.rest(0.05);
    }

    fn rest(&mut self, seconds: f64) {
        (0..(seconds / FRAME).round() as u32).for_each(|_| self.frame(Vec::new()));
    }

    fn play_for(&mut self, seconds: u32) {
        (0..seconds * 4).for_each(|_| self.front.advance(Duration::from_millis(250)));
        self.rest(0.05);
    }

    /// Puts a finger down, rests, slides it and lifts it. The system's own mouse comes along.
    fn stroke(&mut self, from: Pos2, seconds: f64, to: Pos2) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let down = touch(1, TouchPhase::Start, from);
        self.frame(vec![down, Event::PointerMoved(from), button(from, true)]);
        self.rest(seconds);
        for at in [from.lerp(to, 0.5), to] {
            self.frame(vec![touch(1, TouchPhase::Move, at), Event::PointerMoved(at)]);
        }
        self.frame(vec![touch(1, TouchPhase::End, to), button(to, false), Event::PointerGone]);
        self.rest(0.05);
    }

    fn tap_at(&mut self, at: Pos2) {
        self.stroke(at, 0.02, at + vec2(3.0, 3.0));
    }

    fn tap(&mut self, widget: &str) {
        let place = self.client().hud.widgets.get(widget).copied();
        assert!(place.is_none_or(|it| self.window.contains_rect(it)), "{widget} is at {place:?}");
        self.tap_at(self.widget(widget));
    }

    fn spell(&mut self, text: &str) {
        text.chars().for_each(|letter| self.tap(&format!("cap Letter({letter:?})")));
    }

    fn pad(&mut self, event: PadEvent) {
        self.front.client.devices.hear_pad(0, event);
        self.frame(Vec::new());
    }

    fn push(&mut self, buttons: &[B]) {
        for &button in buttons {
            self.pad(PadEvent::Pressed(button));
            self.pad(PadEvent::Released(button));
            self.rest(0.03);
        }
    }

    /// Leans the left stick until the pointer is there, less as it comes near.
    fn steer(&mut self, to: Pos2) {
        for _ in 0..300 {
            let way = to - self.client().drawn_pointer().unwrap_or(Pos2::ZERO);
            if way.length() < 1.0 {
                return self.pad(PadEvent::Leant(Stick::Left, Vec2::ZERO));
            }
            let lean = (0.15 + way.length().sqrt() / 6.0).min(1.0);
            self.pad(PadEvent::Leant(Stick::Left, way.normalized() * lean));
        }
        panic!("the pointer never reached {to:?}");
    }

    /// Steps with the D-pad until the focus is on a widget, never leaving one the same way twice.
    fn step_to(&mut self, widget: &str) {
        self.push(&[B::Up]);
        let mut tried = std::collections::BTreeSet::new();
        while let Some(at) = self.client().hud.focus.at.clone() {
            if at == widget {
                return;
            }
            let way = (self.widget(widget) - self.widget(&at)) * vec2(0.1, 1.0);
            let mut steps =
                [(B::Down, way.y), (B::Up, -way.y), (B::Right, way.x), (B::Left, -way.x)];
            steps.sort_by(|a, b| b.1.total_cmp(&a.1));
            let Some((step, _)) = steps.into_iter().find(|it| tried.insert((at.clone(), it.0)))
            else {
                break;
            };
            self.push(&[step]);
        }
        panic!("the focus never reached {widget}");
    }

    fn view(&self) -> bartizan_sim::View<'_> {
        self.front.session().view()
    }

    fn own(&self, name: &str) -> Vec<EntityId> {
        let view = self.view();
        let own = view.entities().filter(|it| it.owner == SEAT && it.kind.name == name);
        own.map(|it| it.id).collect()
    }

    fn on(&self, id: EntityId) -> Pos2 {
        self.client().world.figure(id).unwrap().bounds.center()
    }

    fn selection(&self) -> &[EntityId] {
        self.client().selection.ids()
    }

    fn is_open(&self, at: Pos2) -> bool {
        self.client().open_field(Some(at)).shrink(10.0).contains(at)
    }

    /// Somewhere in view that the building being placed can go.
    fn free_site(&self) -> Pos2 {
        let Some(Aim::Build(kind)) = self.client().aim else { panic!("nothing is being placed") };
        let (view, viewpoint) = (self.view(), &self.client().viewpoint);
        let middle = exact(viewpoint.ground(viewpoint.field.center())).tile();
        let spots = (1..9).flat_map(|ring| middle.ring(ring)).map(|tile| tile.corner());
        let mut free =
            spots.filter(|&at| view.check_site(SEAT, view.kind(SEAT, kind).unwrap(), at).is_ok());
        free.find_map(|at| Some(viewpoint.screen(loose(at))).filter(|&at| self.is_open(at)))
            .unwrap()
    }

    fn middle(&self) -> glam::Vec2 {
        let viewpoint = &self.client().viewpoint;
        viewpoint.flat(viewpoint.field.center())
    }
}

#[test]
fn an_opening_is_played_on_a_phone_by_fingers_alone() {
    let mut holder = Holder::new(PHONE, None).with_fingers();
    for widget in ["Skirmish", "page Map", "Seed"] {
        holder.tap(widget);
    }
    holder.spell("17");
    holder.tap("cap Done");
    assert_eq!(holder.front.menu.lobby_skirmish().unwrap().seed, 17);
    holder.settle();
    holder.tap("Start");
    holder.settle();

    let (villagers, houses) = (holder.own("Villager").len(), holder.own("House").len());
    holder.tap("api.NextIdleWorker");
    let worker = holder.selection()[0];
    holder.tap("bar Cancel");
    assert_eq!(holder.selection(), []);
    holder.tap_at(holder.on(worker));
    assert_eq!(holder.selection(), [worker]);
    holder.tap("slot1");
    assert!(holder.client().hud.tip.is_none());
    let site = holder.free_site();
    holder.stroke(site, 0.5, holder.widget("slot2"));
    assert_eq!(holder.own("House").len(), houses, "it was lifted off the map");
    holder.stroke(holder.on(worker), 0.5, site);
    assert!(holder.client().aim.is_none() && !holder.front.client.devices.take_buzz());

    for widget in ["api.GoHome", "slot1"] {
        holder.tap(widget);
    }
    holder.play_for(60);
    assert!(holder.was_told("House built"));
    assert_eq!(holder.own("Villager").len(), villagers + 1);
}

#[test]
fn taps_boxes_and_holds_select_and_order() {
    let mut holder = Holder::in_match(TABLET);
    let villagers = holder.own("Villager");
    holder.tap_at(holder.on(villagers[0]));
    assert!(holder.selection() == [villagers[0]] && holder.client().devices.large);
    holder.rest(0.5);
    holder.tap("bar Shift");
    holder.tap_at(holder.on(villagers[1]));
    assert_eq!(holder.selection(), &villagers[..2]);
    for widget in ["bar More", "group2", "bar Cancel"] {
        holder.tap(widget);
    }
    assert!(holder.selection().is_empty() && !holder.client().devices.latched);
    holder.tap("group2");
    assert_eq!(holder.selection(), &villagers[..2]);

    let at = holder.on(villagers[2]);
    holder.tap_at(at + vec2(0.0, 60.0));
    holder.tap_at(at);
    assert_eq!(holder.selection(), villagers, "two taps 60 points apart are a double one");
    let field = holder.client().viewpoint.field.shrink(60.0);
    holder.stroke(field.min, 0.05, field.max);
    assert_eq!(holder.selection().len(), villagers.len() + 1);

    let ground = field.center() + vec2(-250.0, 120.0);
    holder.stroke(ground, 0.31, ground);
    assert!(holder.front.client.devices.take_buzz());
    let view = holder.view();
    assert!(villagers.iter().all(|&id| !view.is_idle(&view.get(id).unwrap())));
}

#[test]
fn a_wall_is_dragged_out_and_a_held_button_explains_itself_unpressed() {
    let mut holder = Holder::in_match(TABLET).with_fingers();
    holder.tap("api.NextIdleWorker");
    let button = holder.widget("slot1");
    holder.frame(vec![touch(1, TouchPhase::Start, button)]);
    holder.rest(0.4);
    assert_eq!(holder.client().hud.tip.as_ref().unwrap().title, "House");
    holder.frame(vec![touch(1, TouchPhase::End, button)]);
    holder.rest(0.05);
    assert!(holder.client().aim.is_none() && holder.client().hud.tip.is_none());

    holder.front.client.aim = holder.client().rules.find("walls.Palisade").ok().map(Aim::Build);
    let from = holder.free_site();
    holder.stroke(from, 0.05, from + vec2(250.0, 0.0));
    assert!(holder.own("Palisade").len() > 1);
}

#[test]
fn two_fingers_hold_the_ground_under_them_and_one_on_the_edge_scrolls_nothing() {
    let mut holder = Holder::in_match(PHONE).with_fingers();
    let both = |phase, middle: Pos2, half: f32| {
        vec![touch(1, phase, middle - vec2(half, 0.0)), touch(2, phase, middle + vec2(half, 0.0))]
    };
    let (from, to) = (pos2(300.0, 150.0), pos2(420.0, 200.0));
    let (held, zoom) =
        (holder.client().viewpoint.flat(from), holder.client().viewpoint.camera.zoom);
    holder.frame(both(TouchPhase::Start, from, 40.0));
    holder.frame(both(TouchPhase::Move, to, 60.0));
    let viewpoint = &holder.client().viewpoint;
    assert!(viewpoint.flat(to).distance(held) < 0.01 && viewpoint.camera.zoom == zoom * 1.5);
    holder.frame(both(TouchPhase::End, to, 60.0));

    let (middle, edge) = (holder.middle(), pos2(1.0, 150.0));
    holder.stroke(edge, 0.5, edge);
    assert_eq!(holder.middle(), middle);
    holder.frame(vec![Event::PointerMoved(edge)]);
    assert_ne!(holder.middle(), middle);
}

#[test]
fn a_phone_s_boards_scroll_and_take_typing_and_back_is_escape() {
    let mut holder = Holder::in_match(PHONE).with_fingers();
    for widget in ["bar More", "api.OpenChat", "cap Shift"] {
        holder.tap(widget);
    }
    holder.spell("Ho x");
    holder.tap("cap Erase");
    holder.tap("cap Signs");
    holder.spell("é!");
    holder.tap("cap Done");
    assert!(holder.was_told("Ho é!") && !holder.has("cap Done"));

    for widget in ["api.ShowMenu", "Save", "cap Clear"] {
        holder.tap(widget);
    }
    holder.spell("mine");
    holder.tap("cap Done");
    let saves = std::fs::read_dir(holder.home.path().join("saves")).unwrap();
    assert!(saves.flatten().any(|it| it.path().file_stem().unwrap() == "mine"));

    holder.tap("api.ShowMenu");
    holder.tap("Settings");
    assert!(!holder.window.contains(holder.widget("Buttons")));
    holder.stroke(pos2(80.0, 330.0), 0.05, pos2(80.0, 70.0));
    holder.tap("Record matches");
    assert!(!holder.client().settings.record);
    holder.key(Key::BrowserBack, Modifiers::NONE);
    assert_eq!(holder.topic(), Some(Topic::Menu));
}

#[test]
fn an_opening_is_played_by_a_controller_alone() {
    let mut holder = Holder::new(TELEVISION, None);
    holder.push(&[B::A]);
    holder.step_to("Seed");
    holder.push(&[B::A, B::A, B::A, B::B, B::Right, B::A, B::Plus]);
    assert_eq!(holder.front.menu.lobby_skirmish().unwrap().seed, 12);
    holder.settle();
    holder.steer(holder.widget("Start"));
    holder.push(&[B::A]);
    holder.settle();

    let (villagers, field) = (holder.own("Villager").len(), holder.client().viewpoint.field);
    holder.steer(field.min + vec2(20.0, 20.0));
    holder.pad(PadEvent::Pressed(B::A));
    holder.steer(field.max - vec2(20.0, 20.0));
    holder.pad(PadEvent::Released(B::A));
    assert!(holder.selection().len() >= villagers);
    holder.steer(holder.widget("slot1"));
    holder.push(&[B::X, B::A]);
    holder.steer(holder.free_site());
    holder.push(&[B::A, B::L]);
    holder.steer(holder.widget("slot1"));
    holder.push(&[B::A]);
    holder.play_for(60);
    assert!(holder.was_told("House built"));
    assert_eq!(holder.own("Villager").len(), villagers + 1);
}

#[test]
fn the_controller_s_buttons_and_right_stick_reach_the_match() {
    let mut holder = Holder::in_match(TELEVISION);
    holder.push(&[B::Up, B::Right, B::Right, B::Left, B::X]);
    assert!(holder.client().clock.paused && holder.client().clock.speed == 1.5);
    let (worker, near) = (holder.selection()[0], holder.middle());
    holder.pad(PadEvent::Leant(Stick::Right, Vec2::RIGHT));
    holder.rest(0.1);
    assert!(holder.middle().distance(near) > 1.0);
    holder.pad(PadEvent::Pressed(B::Zl));
    holder.pad(PadEvent::Leant(Stick::Right, Vec2::UP));
    holder.pad(PadEvent::Leant(Stick::Right, Vec2::ZERO));
    assert!(holder.client().viewpoint.camera.zoom > 1.0);
    holder.push(&[B::Down]);
    assert!(holder.middle().distance(near) < 0.01);

    let other = holder.own("Villager").into_iter().find(|&it| it != worker).unwrap();
    holder.steer(holder.on(other));
    holder.push(&[B::A]);
    assert_eq!(holder.selection(), [worker, other], "ZL is still held");
    holder.steer(pos2(200.0, 400.0));
    holder.push(&[B::B]);
    assert!(!holder.view().is_idle(&holder.view().get(worker).unwrap()));

    holder.pad(PadEvent::Pressed(B::A));
    holder.steer(pos2(1100.0, 100.0));
    holder.pad(PadEvent::Unplugged);
    assert!(holder.was_told("disconnected") && !holder.client().gestures.is_held());
    assert!(holder.selection().len() == 2 && !holder.context.input(|it| it.modifiers.shift));
    holder.pad(PadEvent::Plugged);
    holder.push(&[B::Y, B::Minus, B::Down, B::A, B::Minus]);
    assert!(holder.selection().is_empty() && holder.was_told(": q"));

    holder.frame(vec![Event::WindowFocused(false), Event::PointerMoved(pos2(300.0, 300.0))]);
    holder.push(&[B::Plus]);
    assert!(holder.topic().is_none() && holder.client().devices.device == Device::Mouse);
}

#[test]
fn a_controller_works_the_settings_and_its_buttons_are_rebound_for_good() {
    let mut holder = Holder::in_match(TELEVISION);
    holder.push(&[B::Plus]);
    holder.step_to("Settings");
    holder.push(&[B::A]);
    holder.step_to("Music");
    holder.push(&[B::Right]);
    assert_eq!(holder.client().settings.music.0, 55);
    holder.step_to("Buttons");
    holder.push(&[B::A]);
    holder.step_to("X +1");
    holder.push(&[B::A, B::A, B::B]);
    assert_eq!(holder.topic(), Some(Topic::Settings));
    holder.push(&[B::B, B::B, B::X]);
    assert_eq!(holder.selection(), holder.own("Hall"));

    let (home, settings) = (holder.home.path(), &holder.client().settings);
    SettingsFile::open(home).0.keep(settings).unwrap();
    assert_eq!(SettingsFile::open(home).1, *settings);
    let text = "[controller]\na = 'escape'\nb = 'jump'\nstart = 'click'\n";
    std::fs::write(home.join("settings.toml"), text).unwrap();
    let (_, settings, warnings) = SettingsFile::open(home);
    assert_eq!(
        [B::A, B::B].map(|it| settings.controller.role(it)),
        [Role::Escape, Role::RightClick]
    );
    assert!(warnings[0].contains("`jump` is not one of click") && warnings[1].contains("`start`"));
}
