//! From the main menu to the end screen and back, with small games of the test's own.

use std::time::Instant;

use super::*;
use crate::client::Part;
use crate::front::{Fixture, Front};
use crate::menu::{Games, Memory};

const SMALL: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1024.0, 600.0));

/// The least that is a game, with none of the lobby's settings.
const PLAIN: &str = "!version 1
Rules(Game):
    name = \"Plain\"
Grass(Terrain):
    name = \"Grass\"
Keep(GameEntity):
    name = \"Keep\"
    Body(Health):
        max = 10
    Ground(Footprint):
        width = 6
        depth = 6
Lawn(Map):
    name = \"Lawn\"
    size = 40
    Start(Group):
        what = Keep
        per_player = True
        owned = True
";

/// What gives it all of them.
const SETTINGS: &str = "
Heath(Lawn):
    name = \"Heath\"
Coin(Resource):
    name = \"Coin\"
Ages<Rules>():
    ages += o{Dawn, Noon}
Dawn(Tech):
    name = \"Dawn\"
    automatic = True
Noon(Tech):
    name = \"Noon\"
Reds(Civilisation):
    name = \"Reds\"
Blues(Civilisation):
    name = \"Blues\"
Usual(Mode):
    name = \"Usual\"
Sudden(Mode):
    name = \"Sudden\"
Poor(Wealth):
    name = \"Poor\"
Rich(Wealth):
    name = \"Rich\"
    stock = {Coin: 900}
Last(Victory):
    name = \"Last\"
Timed(Victory):
    name = \"Timed\"
    time = 600
    goals = o{300, 600}
Cramped(MapSize):
    name = \"Cramped\"
    side = 16
Roomy(MapSize):
    name = \"Roomy\"
    side = 72
Mint(Cheat):
    phrase = \"mint\"
    grant = {Coin: 5}
Tour(Guide):
    name = \"Tour\"
    opponents = 2
    Hello(Lesson):
        name = \"Hello\"
        description = \"Welcome.\"
";

/// A data folder.
pub(super) struct Home(tempfile::TempDir);

impl Home {
    pub(super) fn new() -> Self {
        let home = Self(tempfile::tempdir().unwrap());
        home.install("plain", "", PLAIN);
        home.install("full", "", &(PLAIN.replace("Plain", "Full") + SETTINGS));
        home
    }

    pub(super) fn install(&self, name: &str, needs: &str, rules: &str) {
        let folder = self.0.path().join("packs").join(name);
        let manifest =
            format!("name = '{name}'\nversion = '1.0.0'\napi = '1'\n[dependencies]\n{needs}");
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join("pack.toml"), manifest).unwrap();
        std::fs::write(folder.join("rules.nyan"), rules).unwrap();
    }

    fn games(&self) -> Games {
        Games::new(Library::new(Some(self.0.path().join("packs")), Vec::new()), "full")
    }

    pub(super) fn visit(&self) -> Visitor {
        self.open(self.games(), None)
    }

    fn open(&self, games: Games, fixture: Option<Fixture>) -> Visitor {
        let rules =
            || bartizan_rules::check(games.library.stack(&games.given).unwrap()).rules.unwrap();
        let (start, (memory, warning)) =
            (fixture.map(|it| (rules(), it)), Memory::open(self.0.path()));
        assert_eq!(warning, None);
        let (mut settings, mut options) = (Settings::default(), crate::Options::default());
        (settings.listen, options.home) = ("127.0.0.1:0".into(), Some(self.0.path().into()));
        let front = Front::new(games, start, settings, memory, &options).unwrap();
        let mut visitor = Visitor { front, context: egui::Context::default() };
        crate::hud::theme::install(&visitor.context);
        visitor.settle();
        visitor
    }
}

pub(super) struct Visitor {
    pub(super) front: Front,
    context: egui::Context,
}

impl Hands for Visitor {
    fn client(&self) -> &Client {
        &self.front.client
    }

    fn frame(&mut self, events: Vec<Event>) {
        let time = Some(self.front.client.now + 1.0);
        let input = egui::RawInput { screen_rect: Some(SMALL), time, events, ..Default::default() };
        self.context.run_ui(input, |ui| self.front.frame(ui)).textures_delta.clear();
        self.front.advance(Duration::ZERO);
    }
}

impl Visitor {
    pub(super) fn until(&mut self, what: &str, seen: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        self.frame(Vec::new());
        while !seen(self) {
            assert!(began.elapsed().as_secs() < 120, "never saw that {what}");
            std::thread::sleep(Duration::from_millis(5));
            self.front.advance(Duration::from_millis(250));
            self.frame(Vec::new());
        }
        self.frame(Vec::new());
    }

    pub(super) fn settle(&mut self) {
        self.until("all is loaded", |Self { front, .. }| {
            let drawing = front.menu.lobby.as_ref().is_some_and(|lobby| lobby.is_pending());
            !(front.is_in_menu() && (front.menu.shelf.is_loading() || drawing))
        });
    }

    pub(super) fn choose(&mut self, list: &str, line: &str) {
        self.press(list);
        let widgets = &self.front.client.hud.widgets;
        assert!(widgets.values().all(|place| SMALL.contains_rect(*place)), "{widgets:?}");
        self.press(&format!("{list}: {line}"));
        self.frame(Vec::new());
    }

    pub(super) fn view(&self) -> bartizan_sim::View<'_> {
        self.front.session().view()
    }

    pub(super) fn listed(&self, sort: &str) -> Vec<&str> {
        self.front.client.hud.widgets.keys().filter_map(|name| name.strip_prefix(sort)).collect()
    }
}

#[test]
fn the_keyboard_alone_leads_from_the_menu_to_a_match_and_by_resigning_back() {
    let home = Home::new();
    let mut visitor = home.visit();
    visitor.until("a match is the backdrop", |it| it.front.menu.haunt.is_some());
    visitor.keys(&[Key::Enter, Key::Escape, Key::Escape, Key::Enter]);
    visitor.settle();
    visitor.keys(&[Key::Enter, Key::F10]);
    assert!(!visitor.front.is_in_menu() && visitor.front.session().difficulty(SEAT).is_none());

    let resign = [[Key::ArrowDown; 6].as_slice(), &[Key::Enter, Key::A]].concat();
    visitor.keys(&[&resign[..], &[Key::Enter, Key::A]].concat());
    assert!(visitor.topic() == Some(Topic::Menu) && !visitor.view().player(SEAT).unwrap().defeated);
    visitor.keys(&[&resign[..], &[Key::ArrowLeft, Key::Enter]].concat());
    visitor.until("the results open", |it| it.has("Back to the map"));
    let (title, line, _) = visitor.client().verdict(&visitor.view());
    assert_eq!((&title[..], &line[..]), ("Defeat", "Player 2 won by conquest."));
    for tab in ["Military", "Economy", "Technology", "Society", "Graphs", "graph Gathered"] {
        visitor.press(tab);
    }
    visitor.keys(&[Key::Escape, Key::A]);
    visitor.press("See the results");
    visitor.keys(&[Key::Enter, Key::A]);
    assert!(visitor.front.is_in_menu() && visitor.has("Skirmish"));
    visitor.press("Quit");
    assert!(visitor.front.quitting);
}

#[test]
fn the_lobbys_choices_reach_the_match_and_are_remembered() {
    let home = Home::new();
    let mut visitor = home.visit();
    visitor.press("Skirmish");
    visitor.press("Add a player");
    for (list, line) in [
        ("Player 2", "You"),
        ("Player 3", "Computer: Hard"),
        ("People 2", "Blues"),
        ("Team 2", "4"),
        ("Team 3", "4"),
        ("Map", "Heath"),
        ("Size", "Roomy (72)"),
        ("Fog", "All visible"),
        ("Population", "975"),
        ("Mode", "Sudden"),
        ("Victory", "Timed"),
        ("Goal", "5:00"),
        ("Wealth", "Rich"),
        ("Start in", "Noon"),
    ] {
        visitor.choose(list, line);
    }
    ["Lock teams", "Allow cheats", "Seed"].into_iter().for_each(|it| visitor.press(it));
    visitor.frame(vec![Event::Text("4x21".into())]);
    visitor.keys(&[Key::Backspace, Key::Enter]);
    let skirmish = visitor.front.menu.lobby_skirmish().unwrap();
    assert_eq!((skirmish.seed, skirmish.map.as_deref()), (42, Some("full.rules.Heath")));
    visitor.press("Start");

    let (view, session, own) = (visitor.view(), visitor.front.session(), PlayerId(2));
    let (rules, player, contest) = (view.rules(), view.player(own).unwrap(), view.contest());
    assert_eq!((visitor.client().seat, player.civ), (own, rules.find("Blues").ok()));
    assert_eq!(
        Vec::from_iter(view.seats().map(|seat| session.difficulty(seat))),
        [rules.find("Normal").ok(), None, rules.find("Hard").ok()]
    );
    assert!(view.are_partners(own, PlayerId(3)) && view.hostile(own, SEAT));
    assert_eq!(
        (view.ground().side(), view.population_limit(), view.time_limit()),
        (72, 975, Some(300_000))
    );
    assert!(contest.locked_teams && !contest.cheats && contest.mode == rules.find("Sudden").ok());
    assert_eq!(player.stock(rules.find("Coin").unwrap()), 900);
    assert!(view.progress(own).unwrap().has(rules.find("Noon").unwrap()));
    assert!(view.sees_tile(own, Tile { x: 0, y: 0 }));
    assert_eq!(home.visit().front.menu.lobby_skirmish(), Some(skirmish));

    // What the game no longer has is forgotten, and the rest is kept.
    home.install("full", "", PLAIN);
    let mut visitor = home.visit();
    visitor.press("Skirmish");
    assert!(!visitor.has("Mode") && !visitor.has("People 1") && !visitor.has("Allow cheats"));
    visitor.press("Start");
    assert_eq!((visitor.view().seats().count(), visitor.view().time_limit()), (3, None));
}

#[test]
fn sixteen_seats_fit_a_small_window_but_not_a_small_map_and_can_be_watched() {
    let home = Home::new();
    let mut visitor = home.visit();
    visitor.press("Skirmish");
    (2..16).for_each(|_| visitor.press("Add a player"));
    assert!(!visitor.has("Add a player"));
    visitor.choose("Player 1", "Computer: Easy");
    visitor.choose("Team 16", "8");
    visitor.choose("Size", "Cramped (16)");
    visitor.settle();
    visitor.press("Start");
    let error = visitor.front.menu.lobby.as_ref().unwrap().error().unwrap();
    assert!(error.contains("16"), "{error}");
    visitor.choose("Size", "To suit");
    visitor.press("Start");
    assert_eq!((visitor.client().part, visitor.view().seats().count()), (Part::Onlooker, 16));
    visitor.keys(&[Key::H, Key::Delete, Key::F10]);
    assert!(visitor.client().selected(&visitor.view()).any(|keep| keep.alive));
    assert!(visitor.has("Restart") && !visitor.has("Resign"));
}

#[test]
fn games_and_their_mods_are_listed_and_one_that_is_broken_says_why_until_it_is_mended() {
    let home = Home::new();
    let tougher = "!version 1\nTougher<plain.rules.Keep.Body>():\n    max += 5\n";
    home.install("tough", "plain = '*'", &tougher.replace("max", "mux"));
    home.install("parts", "", "!version 1\n");
    home.install("torn", "parts = '*'", &PLAIN.replace("size", "sise"));
    home.install("shut", "?", "");
    let mut visitor = home.visit();
    assert_eq!(visitor.listed("game "), ["full", "plain", "shut", "torn"]);
    assert!(visitor.listed("mod ").is_empty() && visitor.has("Guide"));
    for (widget, file) in [
        ("game shut", "pack.toml"),
        ("game torn", "rules.nyan"),
        ("game plain", ""),
        ("mod tough", "tough"),
    ] {
        visitor.press(widget);
        visitor.settle();
        let errors = &visitor.front.menu.shelf.errors;
        assert!(errors.iter().all(|error| error.place.file.contains(file)), "{errors:?}");
        assert_eq!([errors.is_empty(), visitor.has("Skirmish")], [file.is_empty(); 2]);
    }
    home.install("tough", "plain = '*'", tougher);
    visitor.until("the mod is mended", |it| it.has("Skirmish"));
    assert!(!visitor.has("Guide"));

    let mut visitor = home.visit();
    visitor.press("Skirmish");
    visitor.press("Start");
    let toughness =
        |it: &Visitor| it.view().entities().next().unwrap().kind.health.as_ref().unwrap().max;
    assert_eq!(toughness(&visitor), 15);
    home.install("tough", "plain = '*'", &tougher.replace('5', "7"));
    visitor.until("the match follows the mod", |it| toughness(it) == 17);
    visitor.key(Key::F10, Modifiers::NONE);
    ["Restart", "Yes"].into_iter().for_each(|it| visitor.press(it));
    assert!(visitor.view().tick() == 0 && toughness(&visitor) == 17);
}

#[test]
fn a_match_begun_at_once_is_left_for_the_menu_with_its_packs_chosen() {
    let (home, elsewhere) = (Home::new(), Home::new());
    elsewhere.install("own", "", &(PLAIN.to_owned() + SETTINGS));
    elsewhere.install("extra", "own = '*'", "!version 1\n");
    let mut games = home.games();
    games.given = vec![elsewhere.0.path().join("packs/extra")];
    let mut visitor = home.open(games, Some(Fixture::Guide));
    assert!(visitor.view().seats().count() == 3 && visitor.has("next lesson"));
    visitor.key(Key::F10, Modifiers::NONE);
    ["Main menu", "Yes"].into_iter().for_each(|it| visitor.press(it));
    visitor.settle();
    let stack = &visitor.front.menu.shelf.stack;
    assert_eq!((&stack.game[..], &stack.mods[..]), ("own", &["extra".to_owned()][..]));
    assert_eq!(visitor.listed("game "), ["full", "own", "plain"]);
    visitor.press("Settings");
    visitor.keys(&[Key::F10, Key::Escape]);
    visitor.press("Guide");
    visitor.press("next lesson");
    assert!(!visitor.front.is_in_menu() && !visitor.has("next lesson"));
}

#[test]
fn playing_again_keeps_the_choices_and_a_seed_that_was_given() {
    let home = Home::new();
    let mut visitor = home.visit();
    ["Skirmish", "Add a player", "Seed"].into_iter().for_each(|it| visitor.press(it));
    visitor.frame(vec![Event::Text("7".into())]);
    visitor.press("Start");
    let first = visitor.front.session().hash();
    visitor.key(Key::F10, Modifiers::NONE);
    ["Resign", "Yes"].into_iter().for_each(|it| visitor.press(it));
    visitor.until("the results open", |it| it.has("Watch on"));
    visitor.press("Play again");
    assert_eq!((visitor.client().part, visitor.front.session().hash()), (Part::Player, first));
}
