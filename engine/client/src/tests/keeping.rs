//! Saves, replays and network games, by way of the menus.

use super::menus::{Home, Visitor};
use super::*;
use crate::client::Part;
use crate::menu::Door;

fn press_all(visitor: &mut Visitor, widgets: &[&str]) {
    widgets.iter().for_each(|widget| visitor.press(widget));
}

fn type_in(visitor: &mut Visitor, field: &str, text: &str) {
    visitor.press(field);
    visitor.key(Key::Backspace, Modifiers::COMMAND);
    visitor.frame(vec![Event::Text(text.into())]);
}

#[test]
fn a_match_is_saved_autosaved_and_loaded_and_its_replay_is_sought_in_and_taken_over() {
    let home = Home::new();
    let mut visitor = home.visit();
    press_all(&mut visitor, &["Skirmish", "Start"]);
    while visitor.view().clock() < 310_000 {
        visitor.front.advance(Duration::from_millis(250));
    }
    let (hash, tick) = (visitor.front.session().hash(), visitor.view().tick());
    visitor.keys(&[Key::F12]);
    assert_eq!(visitor.topic(), Some(Topic::Save));
    visitor.keys(&[Key::Escape, Key::F10, Key::A]);
    visitor.press("Save");
    type_in(&mut visitor, "Name", "../mine");
    visitor.key(Key::Enter, Modifiers::NONE);
    assert!(visitor.was_told("Saved as -mine"));
    visitor.key(Key::F10, Modifiers::NONE);
    press_all(&mut visitor, &["Main menu", "Yes"]);
    visitor.settle();

    visitor.press("Saves");
    assert_eq!(visitor.listed("file "), ["-mine", "Autosave 1"]);
    press_all(&mut visitor, &["file Autosave 1", "Delete", "Delete"]);
    assert_eq!(visitor.listed("file "), ["-mine"]);
    visitor.press("Load");
    assert_eq!((visitor.front.session().hash(), visitor.client().part), (hash, Part::Player));

    let mut visitor = home.visit();
    press_all(&mut visitor, &["Replays", "file full-1", "Watch", "seek"]);
    assert!(
        visitor.view().tick().abs_diff(tick / 2) < 50 && visitor.client().part == Part::Onlooker
    );
    visitor.press("Seen by +1");
    assert_eq!(visitor.client().eyes(), Some(PlayerId(2)));
    visitor.press("Take over");
    let computers = [1, 2].map(|seat| visitor.front.session().difficulty(PlayerId(seat)).is_some());
    assert_eq!((computers, visitor.client().part), ([true, false], Part::Player));
}

fn both_until(pair: &mut [Visitor; 2], what: &str, seen: impl Fn(&[Visitor; 2]) -> bool) {
    let began = std::time::Instant::now();
    while !seen(pair) {
        assert!(began.elapsed().as_secs() < 120, "never saw that {what}");
        std::thread::sleep(Duration::from_millis(2));
        for visitor in pair.iter_mut() {
            visitor.front.advance(Duration::from_millis(30));
            visitor.frame(Vec::new());
        }
    }
}

#[test]
fn a_game_is_hosted_joined_reloaded_and_played_on_when_its_host_leaves() {
    let homes = [Home::new(), Home::new()];
    let mut pair = homes.each_ref().map(Home::visit);
    let tough = "!version 1\nTough<full.rules.Keep.Body>():\n    max += 5\n";
    homes[0].install("tough", "full = '*'", tough);
    pair[0] = homes[0].visit();
    pair[0].press("mod tough");
    pair[0].settle();
    press_all(&mut pair[0], &["Host", "Start", "Reloads"]);
    let Door::Host(host) = &pair[0].front.menu.room.as_ref().unwrap().door else { panic!() };
    let fields = [
        ("Host's address", host.address().to_string()),
        ("Game's code", host.code().into()),
        ("Your name", "Red".into()),
    ];
    pair[1].press("Join");
    fields.iter().for_each(|(field, text)| type_in(&mut pair[1], field, text));
    pair[1].press("Join it");
    both_until(&mut pair, "the mod is offered", |it| it[1].has("Download"));
    pair[1].press("Download");
    both_until(&mut pair, "the guest has a seat", |it| it[1].has("People"));
    type_in(&mut pair[1], "Say", "hello");
    pair[1].key(Key::Enter, Modifiers::NONE);
    pair[1].press("Ready");
    both_until(&mut pair, "the guest is heard and ready", |it| {
        let room = it[0].front.menu.room.as_ref().unwrap();
        room.log.iter().any(|it| it.0 == "Red: hello")
            && matches!(&room.door, Door::Host(it) if it.can_begin())
    });
    pair[0].press("Start");
    both_until(&mut pair, "both play", |it| {
        it.iter().all(|it| !it.front.is_in_menu() && it.view().tick() > 9)
    });
    assert_eq!(pair[0].client().words.player(pair[1].client().seat), "Red");

    pair[1].chat("again");
    both_until(&mut pair, "the chat arrives", |it| it[0].was_told("Red: again"));
    homes[0].install("tough", "full = '*'", &tough.replace('5', "7"));
    both_until(&mut pair, "the guest sees the reload", |it| it[1].was_told("15 → 17"));
    pair[0].key(Key::F10, Modifiers::NONE);
    press_all(&mut pair[0], &["Main menu", "Yes"]);
    both_until(&mut pair, "the host is gone", |it| it[1].has("Play on against the computer"));
    pair[1].press("Play on against the computer");
    assert!(
        pair[1].front.session().difficulty(SEAT).is_some()
            && pair[1].client().circumstances.company.is_none()
    );
}
