//! The built-in guide, followed to the letter.

use super::*;
use crate::front::Fixture;
use crate::hud::Tutor;

fn learner(rules: &str) -> Player {
    let checked = check(rules);
    let rules = checked.rules.unwrap_or_else(|| panic!("{:#?}", checked.diagnostics));
    let skirmish = Fixture::Guide.skirmish(&rules).unwrap();
    let mut player = Player::of(Session::skirmish(rules, &skirmish).unwrap());
    player.client.hud.tutor = Some(Tutor::default());
    player.frame(Vec::new());
    player
}

impl Player {
    fn lesson(&self) -> &str {
        let (guide, tutor) = (self.client.rules.media.guide.as_ref(), &self.client.hud.tutor);
        &guide.unwrap().lessons[tutor.as_ref().unwrap().lesson].name
    }

    fn teaching(&self) -> &str {
        &self.client.hud.tutor.as_ref().unwrap().text
    }

    /// Does what a lesson asks, and waits for the next.
    fn learn(&mut self, name: &str, obey: impl FnOnce(&mut Self)) {
        (0..3).for_each(|_| self.frame(Vec::new()));
        assert!(self.lesson() == name, "at `{}`, not `{name}`", self.lesson());
        assert!(
            !self.teaching().contains('{') && !self.teaching().contains("no key"),
            "{}",
            self.teaching()
        );
        obey(self);
        for _ in 0..60 {
            if self.lesson() != name {
                return;
            }
            self.wait(2);
        }
        panic!("`{name}` never ended");
    }

    /// Goes to what the arrow points at, and gives where that is.
    fn find_shown(&mut self) -> Pos2 {
        let shown = self.client.hud.tutor.as_ref().unwrap().shown.unwrap();
        let at = loose(self.session.view().get(shown).unwrap().at);
        self.client.viewpoint.look_at(at);
        self.frame(Vec::new());
        self.client.gallery.library.finish();
        self.frame(Vec::new());
        self.client
            .world
            .figure(shown)
            .map_or(self.client.viewpoint.screen(at), |it| it.bounds.center())
    }

    /// Presses the last key that the lesson gives in brackets.
    fn press_taught_key(&mut self) {
        let key = self.teaching().rsplit('(').next().unwrap().split(')').next().unwrap();
        self.key(Key::from_name(key).unwrap(), Modifiers::NONE);
    }

    fn select_all(&mut self, name: &str, count: usize) {
        let view = self.session.view();
        let own = view.entities().filter(|it| it.owner == SEAT && it.kind.name == name);
        self.client.selection.set(own.map(|it| it.id).take(count));
    }

    /// Has a villager raise what the lesson is about, wherever it fits.
    fn build(&mut self) {
        self.key(Key::H, Modifiers::NONE);
        self.select_all("Villager", 2);
        self.press_taught_key();
        let middle = self.client.viewpoint.field.center();
        for step in 0..24_u8 {
            if self.client.aim.is_some() {
                self.click(
                    middle + egui::Vec2::angled(step.into()) * vec2(320.0, 160.0),
                    Modifiers::NONE,
                );
            }
        }
    }

    fn send_to_shown(&mut self, villagers: usize) {
        self.select_all("Villager", villagers);
        // The first click may be into the dark, and only send them there.
        for seconds in [24, 0] {
            let at = self.find_shown();
            self.right_click(at);
            let (view, tutor) = (self.session.view(), self.client.hud.tutor.as_ref().unwrap());
            if view.believed(SEAT, tutor.shown.unwrap()).is_some() {
                return;
            }
            drop(view);
            self.wait(seconds);
        }
    }
}

#[test]
fn the_guide_is_played_through_by_doing_what_it_says() {
    let mut player = learner("Purse(StartingUpgrade):\n    grant = {Food: 600, Gold: 200}\n");
    player.learn("Look round", |it| {
        let (key, modifiers) = (Key::ArrowRight, Modifiers::NONE);
        for pressed in [true, true, true, true, false] {
            it.frame(vec![Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers,
            }]);
        }
        it.key(Key::PageDown, modifiers);
    });
    player.learn("Come home", |it| it.keys(&[Key::H]));
    player.learn("Select villagers", |it| {
        let field = it.client.viewpoint.field.shrink(20.0);
        it.strokes(PointerButton::Primary, Modifiers::NONE, &[(field.min, field.max)]);
    });
    player.learn("Move them", |it| {
        it.right_click(it.client.viewpoint.field.center() + vec2(0.0, 130.0))
    });
    player.learn("Gather food", |it| it.send_to_shown(4));
    player.learn("Gather wood", |it| it.send_to_shown(1));
    player.learn("Build a house", Player::build);
    player.learn("Train villagers", |it| {
        it.keys(&[Key::H]);
        (0..2).for_each(|_| it.press_taught_key());
    });
    player.learn("Set a rally point", |it| {
        let brambles = it.find_shown();
        it.right_click(brambles);
    });
    player.learn("Mine gold", |it| it.send_to_shown(2));
    player.learn("Build a barracks", Player::build);
    player.learn("Train soldiers", |it| {
        let barracks = it.find_shown();
        it.click(barracks, Modifiers::NONE);
        (0..3).for_each(|_| it.press_taught_key());
    });
    player.learn("Make a group", |it| {
        it.select_all("Swordsman", 3);
        it.key(Key::Num1, Modifiers::COMMAND);
        it.keys(&[Key::Escape, Key::Num1]);
    });
    player.learn("Reach the next age", |it| {
        it.keys(&[Key::H]);
        it.press_taught_key();
    });
    player.learn("Attack", |it| {
        it.keys(&[Key::Num1]);
        it.press_taught_key();
        let hall = it.find_shown();
        it.click(hall, Modifiers::NONE);
    });
    assert_eq!(player.lesson(), "Win the march");
}

#[test]
fn a_lesson_names_the_players_own_keys_and_can_be_skipped_without_touching_the_map() {
    let mut player = learner("");
    player.press("next lesson");
    player
        .client
        .settings
        .keys
        .insert("api.GoHome".into(), "Ctrl+J".to_owned().try_into().unwrap());
    player.select_all("Villager", 1);
    player.frame(Vec::new());
    assert!(player.teaching().starts_with("Press Ctrl+J "), "{}", player.teaching());
    player.press("End the guide");
    assert!(player.client.hud.tutor.is_none() && player.client.selection.ids().len() == 1);
}

#[test]
fn fingers_are_told_what_fingers_do() {
    let mut player = learner("");
    player.press("next lesson");
    player.client.devices.device = crate::input::Device::Finger;
    player.frame(Vec::new());
    assert!(player.teaching().starts_with("Tap the house"), "{}", player.teaching());
    let lessons = &player.client.rules.media.guide.as_ref().unwrap().lessons;
    assert!(lessons.iter().all(|it| !it.by_touch.as_ref().unwrap().contains("click")));
}
