//! Cheats, countdowns, diplomacy and the end, as the player meets them.

use super::*;
use crate::client::Part;
use crate::world::brightness;

const CHEATS: &str = "
Feast(Cheat):
    phrase = \"a great feast\"
    grant = {Food: 1000}
Chart(Cheat):
    phrase = \"chart\"
    toggles = {WholeMap, NoFog}
Tame(Cheat):
    phrase = \"tame\"
    toggles = {WildCommand}
Plague(Cheat):
    phrase = \"plague\"
    destroys = {Hostile}
";

const OBELISK: &str = "
Obelisk(Unit):
    name = \"Obelisk\"
    Body(Health):
        max = 5
    Vigil(Countdown):
        time = 20
Raise(Cheat):
    phrase = \"raise\"
    spawn = Obelisk
Trial(Victory):
    name = \"Trial\"
    countdowns = True
    time = 900
    score = 90000
Fanfare2(Sound):
    on = {OnMonument}
";

/// People in every seat, each on the team given.
fn begin(rules: &str, teams: &[u32], choose: impl FnOnce(&mut Skirmish)) -> Player {
    let mut skirmish = Skirmish::default();
    skirmish.seats.resize(teams.len(), Default::default());
    for (seat, &team) in skirmish.seats.iter_mut().zip(teams) {
        (seat.person, seat.team) = (true, Some(team));
    }
    skirmish.cheats = true;
    choose(&mut skirmish);
    let checked = check(rules);
    let rules = checked.rules.unwrap_or_else(|| panic!("{:#?}", checked.diagnostics));
    Player::of(Session::skirmish(rules, &skirmish).unwrap())
}

impl Player {
    fn food(&self) -> i32 {
        let view = self.session.view();
        view.player(SEAT).unwrap().stock(view.rules().find("Food").unwrap()).to_num()
    }

    fn terms(&self) -> Vec<String> {
        self.client.terms(&self.session.view()).into_iter().map(|term| term.0).collect()
    }

    fn await_results(&mut self) {
        (0..6).for_each(|_| self.wait(1));
        assert_eq!(self.topic(), Some(Topic::Results));
    }
}

#[test]
fn a_line_of_chat_that_is_a_cheat_is_obeyed_only_where_cheats_are_allowed() {
    for allowed in [true, false] {
        let mut player = begin(CHEATS, &[1, 2], |it| it.cheats = allowed);
        let before = player.food();
        player.chat(" A  Great feast");
        player.wait(1);
        assert_eq!(player.food() - before, if allowed { 1000 } else { 0 });
        assert!(player.was_told(if allowed { "Player 1 cheats" } else { "Cheats are off" }));
    }
}

#[test]
fn cheats_show_the_map_at_once_and_put_animals_under_command() {
    let mut player = begin(CHEATS, &[1, 2], |_| {});
    let view = player.session.view();
    let far = |it: &bartizan_sim::Entity<'_>| {
        it.kind.name == "Deer" && !view.has_explored(SEAT, it.at.tile())
    };
    let (deer, at) = view.entities().find(far).map(|it| (it.id, it.at)).unwrap();
    drop(view);
    player.client.viewpoint.look_at(loose(at));
    player.keys(&[Key::F3]);
    assert!(player.client.world.figure(deer).is_none());
    player.chat("chart");
    player.frame(Vec::new());
    assert_eq!(brightness(&player.session.view(), player.client.eyes(), at.tile()), u8::MAX);
    assert!(player.client.world.figure(deer).is_some());

    player.client.selection.set([deer]);
    for tamed in [false, true] {
        player.right_click(player.client.viewpoint.field.center() + vec2(150.0, 0.0));
        let view = player.session.view();
        assert_eq!(view.is_idle(&view.get(deer).unwrap()), !tamed);
        drop(view);
        player.chat("tame");
    }
}

#[test]
fn a_countdown_is_announced_shown_stopped_and_at_last_wins() {
    let mut player = begin(OBELISK, &[1, 2], |it| it.victory = Some("Trial".into()));
    let score = player.session.view().score(SEAT);
    assert_eq!(player.terms(), ["Time left: 15:00".to_owned(), format!("Score: {score} of 90000")]);
    player.chat("raise");
    player.wait(2);
    assert!(player.was_told("Player 1 has a finished Obelisk. That wins in"));
    assert!(player.heard().contains(&"Fanfare2".to_owned()));
    assert!(player.terms()[2].starts_with("Player 1 has a finished Obelisk: 0:"));

    player.client.selection.set(player.all("Obelisk"));
    player.key(Key::Delete, Modifiers::NONE);
    player.wait(2);
    assert!(player.was_told("The countdown of Player 1 is stopped") && player.terms().len() == 2);
    player.chat("raise");
    player.wait(45);
    player.await_results();
    let (title, line, _) = player.client.verdict(&player.session.view());
    assert!(title == "Victory" && line.contains("monument"), "{title}: {line}");
    let report = player.client.hud.outcome.report.as_ref().unwrap();
    let owned = [1, 2].map(|seat| report.figure("Obelisk owned", PlayerId(seat)).unwrap());
    assert_eq!(owned, ["1", "0"]);
}

#[test]
fn the_results_hold_the_match_and_keep_its_last_figures() {
    let mut player = begin(CHEATS, &[1, 2], |_| {});
    player.chat("plague");
    player.await_results();
    let (tick, total) = (player.session.view().tick(), player.session.view().score(SEAT));
    player.wait(1);
    assert_eq!(player.session.view().tick(), tick);
    player.press("Back to the map");
    player.chat("a great feast");
    player.wait(1);
    assert!(player.session.view().score(SEAT) > total && player.topic().is_none());
    let report = player.client.hud.outcome.report.as_ref().unwrap();
    assert_eq!(report.figure("Total", SEAT), Some(total.to_string()));
    assert_eq!(report.figure("Charter", SEAT).as_deref(), Some("–"));
}

#[test]
fn scores_have_the_sides_average_and_allied_victory_can_be_dropped_unless_teams_are_locked() {
    for locked in [false, true] {
        let mut player = begin(CHEATS, &[1, 1, 2], |it| it.locked_teams = locked);
        player.chat("a great feast");
        let view = player.session.view();
        let [own, ally] = [1, 2].map(|seat| view.score(PlayerId(seat)));
        let (first, line) = player.client.score_lines(&view).remove(0);
        assert!(
            first == SEAT && line.ends_with(&format!(": {own} / {}", (own + ally) / 2)),
            "{line}"
        );
        drop(view);
        player.key(Key::F5, Modifiers::NONE);
        player.press("Allied victory");
        assert_eq!(player.session.view().are_partners(SEAT, PlayerId(2)), locked);
        assert_eq!(player.has("Enemy 2"), !locked);
    }
}

#[test]
fn a_player_who_is_out_watches_on_in_silence_and_shares_an_allys_victory() {
    let mut player = begin("", &[1, 1, 2], |_| {});
    player.keys(&[Key::F3, Key::F10]);
    player.press("Resign");
    player.press("Yes");
    player.await_results();
    assert_eq!((player.client.part, player.session.view().winners()), (Part::Fallen, None));
    player.press("Watch on");
    player.key(Key::F, Modifiers::ALT);
    player.chat("hello");
    assert!(
        player.client.aim.is_none() && !player.was_told("hello") && player.was_told("can chat")
    );

    player.session.command(PlayerId(3), &Command::new([], Action::Resign)).unwrap();
    player.wait(1);
    assert!(player.was_told("Player 3 has resigned"));
    player.await_results();
    assert_eq!(player.client.verdict(&player.session.view()).0, "Victory");
}

#[test]
fn a_line_that_is_only_a_number_is_a_taunt_and_a_mod_s_comes_first() {
    let mut player = Player::with_mod("Boo(Sound, Taunt):\n    number = 2\n    words = \"Boo!\"\n");
    player.heard();
    for (line, sound, ending) in [
        (" 01", "Aye", "1  Aye."),
        ("2", "Boo", "2  Boo!"),
        ("31", "Message", ": 31"),
        ("0", "Message", ": 0"),
        ("1 more", "Message", ": 1 more"),
    ] {
        player.chat(line);
        assert_eq!(player.heard(), [sound]);
        let mut shown = player.client.hud.notices.messages(player.client.now);
        assert!(shown.any(|(text, _)| text.ends_with(ending)), "{line}");
    }
}
