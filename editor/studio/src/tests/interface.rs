//! By pointer and keys.

use bartizan_rules::{Checked, TextFile};
use bartizan_runtime::{Session, Skirmish, testing};
use bartizan_sim::{Entity, PlayerId, Tile, Vec2, View};
use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};

use super::{Mod, library};
use crate::studio::Studio;

struct Modder {
    pack: Mod,
    harness: Harness<'static, Studio>,
}

fn find<'a>(view: &View<'a>, name: &str) -> Entity<'a> {
    view.entities().find(|entity| entity.kind.name == name).unwrap()
}

impl Modder {
    fn new(files: &[(&str, &str)]) -> Self {
        let pack = Mod::new(files);
        let builder = Harness::builder().with_size([1600.0, 1400.0]).with_step_dt(0.1);
        let builder = builder.with_context_setup(crate::views::theme::install);
        let harness = builder.build_ui_state(
            |ui, studio: &mut Studio| studio.frame(ui),
            Studio::new(pack.open(), None),
        );
        Self { pack, harness }
    }

    fn frames(&mut self, count: usize) {
        self.harness.run_steps(count);
    }

    fn press(&mut self, name: &str) {
        self.harness.get_all_by_label(name).last().unwrap().click();
        self.frames(3);
    }

    fn has(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }

    fn chord(&mut self, key: Key) {
        self.harness.key_press_modifiers(Modifiers::COMMAND, key);
        self.frames(3);
    }

    /// Types over all of a field, and presses Enter.
    fn fill(&mut self, name: &str, text: &str) {
        self.press(name);
        self.chord(Key::A);
        self.harness.event(Event::Text(text.to_owned()));
        self.harness.key_press(Key::Enter);
        self.frames(3);
    }

    fn value(&self, name: &str) -> String {
        self.harness.get_by_label(name).value().unwrap()
    }

    fn choose(&mut self, button: &str, choice: &str) {
        self.press(button);
        self.fill("Search the choices", choice);
    }

    fn stroke(&mut self, button: PointerButton, points: &[Pos2]) {
        let event = |pos, pressed| Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.harness.hover_at(points[0]);
        self.harness.event(event(points[0], true));
        points[1..].iter().for_each(|&point| self.harness.hover_at(point));
        self.harness.event(event(points[points.len() - 1], false));
        self.frames(3);
    }

    fn click_in_sandbox(&mut self, button: PointerButton, at: Vec2) {
        let point = self.harness.state().yard.live.as_ref().unwrap().1.point_of(at);
        self.stroke(button, &[point]);
    }

    fn draw(&mut self, button: PointerButton, tiles: &[(i32, i32)]) {
        let pane = &self.harness.state().map.live.as_ref().unwrap().1;
        let points: Vec<_> =
            tiles.iter().map(|&(x, y)| pane.point_of(Tile { x, y }.middle())).collect();
        self.stroke(button, &points);
    }

    fn place(&mut self, name: &str, owner: &str, x: i32, y: i32) {
        self.fill("Search", name);
        self.choose("Owner", owner);
        self.press("Place");
        self.click_in_sandbox(PointerButton::Primary, Tile { x, y }.middle());
        self.press("Place");
    }

    fn sandbox(&self) -> View<'_> {
        self.harness.state().yard.session().unwrap().view()
    }

    fn is_unhurt(&self, name: &str) -> bool {
        let view = self.sandbox();
        let entity = find(&view, name);
        view.hit_points(&entity) == entity.kind.health.as_ref().map(|health| health.max.into())
    }

    /// The mod as it is on disk.
    fn check(&self) -> Checked {
        let checked = bartizan_rules::check(library().stack(&[self.pack.path("")]).unwrap());
        assert_eq!(checked.diagnostics, []);
        checked
    }
}

#[test]
fn a_longer_range_in_the_form_shows_in_the_sandbox_and_is_a_three_line_patch() {
    let mut modder = Modder::new(&[]);
    modder.place("Oak", "Nature", 24, 20);
    modder.place("House", "Player 2", 28, 26);
    modder.place("Archer", "Player 1", 19, 26);
    let post = find(&modder.sandbox(), "Archer").at;
    modder.frames(60);
    assert!(modder.is_unhurt("House"));

    modder.fill("Bow range", "9");
    modder.fill("Eyes range", "10");
    modder.chord(Key::Z);
    modder.click_in_sandbox(PointerButton::Primary, post);
    assert!(modder.has("Aggressive"), "the inspector does not show the archer");
    let house = find(&modder.sandbox(), "House").at;
    modder.click_in_sandbox(PointerButton::Secondary, house);
    modder.frames(60);
    assert!(!modder.is_unhurt("House"));
    assert_eq!(find(&modder.sandbox(), "Archer").at, post);

    assert!(!modder.pack.path("changes.nyan").exists());
    modder.chord(Key::S);
    let patch = modder.pack.read("changes.nyan");
    let lines: Vec<_> = patch.lines().filter(|line| !line.is_empty()).collect();
    assert_eq!(
        lines,
        ["!version 1", "ChangeArcherBow<marches.units.Archer.Bow>():", "    range = 9"]
    );

    modder.press("Save as test");
    modder.fill("Name", "Archers shoot far!");
    let file = TextFile::read(&modder.pack.path("tests/archers_shoot_far.toml")).unwrap();
    let passes = |modder: &Modder| {
        testing::run(&modder.check().rules.unwrap(), &file, false)[0].failure.is_none()
    };
    assert!(passes(&modder), "{}", file.text);
    modder.press("Reset Bow range");
    modder.press("Save");
    assert!(!passes(&modder), "{}", file.text);
}

#[test]
fn the_sandbox_pauses_steps_grants_and_rewinds() {
    let mut modder = Modder::new(&[]);
    modder.press("Pause");
    modder.place("Archer", "Player 1", 22, 24);
    modder.place("Villager", "Player 2", 24, 24);
    modder.frames(10);
    modder.press("Step");
    assert_eq!(modder.sandbox().tick(), 1);
    let range = |modder: &Modder| find(&modder.sandbox(), "Archer").kind.attacks[0].range;
    let before = range(&modder);
    modder.choose("Owner", "Player 1");
    modder.choose("Grant tech", "Fletching");
    modder.press("Pause");
    modder.frames(40);
    assert!(range(&modder) > before && !modder.is_unhurt("Villager"));
    modder.press("Rewind");
    assert!(range(&modder) > before && modder.is_unhurt("Villager"));
}

#[test]
fn the_form_shows_defaults_refuses_nonsense_and_adds_abilities() {
    let mut modder = Modder::new(&[]);
    modder.fill("Search", "Swordsman");
    assert!(!modder.has("Sword min_range") && modder.has("from Unit"));
    modder.press("Defaults of Sword");
    assert_eq!(modder.value("Sword min_range"), "0");
    for (typed, complaint) in [("far", "is a number"), ("1000", "may be from 0 to 64")] {
        modder.fill("Sword min_range", typed);
        assert!(modder.has(complaint) && modder.value("Sword min_range") == "0");
    }
    modder.press("Remove Sword");
    modder.choose("Add ability to Swordsman", "Regenerate");
    modder.fill("SwordsmanRegenerate rate", "2,5");
    modder.press("New from this");
    modder.fill("Name", "Man at arms");
    modder.press("Save");
    let rules = modder.check().rules.unwrap();
    let kind = rules.roster().kind(rules.find("ManAtArms").unwrap()).unwrap();
    assert!(
        kind.name == "Man at arms"
            && kind.attacks.is_empty()
            && kind.regenerate.as_ref().unwrap().rate == 2.5
    );
}

#[test]
fn typing_in_the_source_is_checked_and_the_sandbox_plays_on() {
    let mut modder = Modder::new(&[(
        "rules.nyan",
        "!version 1\nGiant(marches.units.Swordsman):\n    name = \"Giant\"\n",
    )]);
    let mut type_at_end = |text: &str| {
        modder.press("Source");
        modder.chord(Key::End);
        modder.harness.event(Event::Paste(text.to_owned()));
        modder.frames(6);
    };
    type_at_end("    Body(Health):\n        mox = 900\n");
    assert!(modder.has("did you mean `max`?") && modder.has("the last sound rules play on"));
    modder.place("Giant", "Player 1", 24, 24);
    modder.chord(Key::Z);
    assert!(!modder.has("did you mean") && !modder.value("Source").contains("mox"));
    modder.chord(Key::Y);
    assert!(modder.value("Source").contains("mox"));
}

#[test]
fn the_table_sorts_and_the_graph_leads_to_a_form() {
    let mut modder = Modder::new(&[]);
    modder.press("Compare");
    modder.fill("Filter", "archer, villager, swordsman");
    modder.press("Sort by hit points");
    assert!(modder.has("Row 1: Swordsman"));
    modder.press("Sort by hit points");
    modder.press("Row 1: Villager");
    modder.fill("Body max", "500");
    assert!(modder.has("Row 3: Villager"));

    modder.press("Tech graph");
    let node = |name: &str| {
        modder
            .harness
            .get_by_label(&format!("marches.techs.{name}"))
            .accesskit_node()
            .bounding_box()
            .unwrap()
    };
    assert!(node("Charter").x1 < node("Dominion").x0);
    modder.press("marches.techs.Charter");
    assert_eq!(modder.value("Charter name"), "Charter");
}

#[test]
fn closing_with_unsaved_work_asks() {
    let mut modder = Modder::new(&[]);
    modder.fill("Search", "Archer");
    modder.press("Raise Body max");
    for (answer, closed) in [("Cancel", false), ("Save and close", true)] {
        modder.harness.state_mut().ask_to_close();
        modder.frames(4);
        modder.press(answer);
        assert_eq!(
            [modder.harness.state().closed, modder.pack.path("changes.nyan").exists()],
            [closed; 2]
        );
    }
}

#[test]
fn a_map_is_drawn_saved_and_played() {
    let mut modder = Modder::new(&[]);
    modder.press("Map");
    modder.press("New map");
    modder.fill("Name", "Twin lakes");
    modder.press("Water");
    modder.draw(PointerButton::Primary, &[(44, 44), (48, 44)]);
    modder.press("Height");
    (0..2).for_each(|_| modder.draw(PointerButton::Primary, &[(50, 51)]));
    modder.press("Objects");
    modder.fill("Search", "Oak");
    modder.draw(PointerButton::Primary, &[(43, 50)]);
    modder.draw(PointerButton::Secondary, &[(40, 50)]);
    modder.fill("Search", "Archer");
    modder.choose("Owner", "Player 2");
    modder.draw(PointerButton::Primary, &[(52, 47)]);
    modder.press("Starts");
    modder.press("A new start");
    modder.draw(PointerButton::Primary, &[(47, 55)]);
    modder.chord(Key::Z);
    modder.chord(Key::Y);
    modder.chord(Key::S);

    let mut skirmish = Skirmish::default();
    (skirmish.map, skirmish.seats) = (Some("TwinLakes".into()), vec![Default::default(); 3]);
    let session = Session::skirmish(modder.check().rules.unwrap(), &skirmish).unwrap();
    let (view, water) = (session.view(), session.rules().find("Water").ok());
    assert_eq!(
        [
            view.ground().terrain(Tile { x: 46, y: 44 }),
            view.ground().terrain(Tile { x: 46, y: 48 })
        ],
        [water, session.rules().ground()]
    );
    assert_eq!([50, 53, 54].map(|x| view.ground().height(Tile { x, y: 51 }).unwrap()), [2, 1, 0]);
    let oak_at =
        |x| view.entities().any(|it| it.kind.name == "Oak" && it.at.tile() == Tile { x, y: 50 });
    assert!(oak_at(44) && !oak_at(41));
    assert_eq!(
        (find(&view, "Archer").owner, find(&view, "Archer").at.tile()),
        (PlayerId(2), Tile { x: 52, y: 47 })
    );
    assert!(view.entities().any(|it| it.owner == PlayerId(3)
        && it.kind.create.is_some()
        && it.tiles().overlaps(bartizan_sim::TileRect::of(Tile { x: 47, y: 55 }))));

    modder.press("Play");
    modder.frames(10);
    assert!(modder.harness.state().map.live.as_ref().unwrap().0.view().tick() > 0);
    modder.press("Back to editing");
    assert!(modder.has("New map"));
}

#[test]
fn a_stroke_on_a_written_map_changes_only_its_rows() {
    let rows = format!("            {}\n", ".".repeat(20)).repeat(20);
    let text = format!(
        "!version 1\n# By hand.\nTarn(marches.maps.Hamlet):\n    name = \"Tarn\"\n\n    Tiles(Chart):\n        format = 1\n        \
         starts = \"4 4, 15 15\"  # far apart\n        terrains = {{\".\": marches.world.Grass, \"~\": marches.world.Water}}\n        \
         tiles = \"\n{rows}        \"\n"
    );
    let mut modder = Modder::new(&[("tarn.nyan", &text)]);
    modder.press("Map");
    modder.press("Water");
    modder.draw(PointerButton::Primary, &[(12, 7)]);
    modder.press("Save");
    let saved = modder.pack.read("tarn.nyan");
    assert_eq!((saved.replace('~', "."), saved.matches('~').count()), (text.replace('~', "."), 22));
}
