//! The cases that Age of Kings players would try, the boards, and what is heard.

use super::*;
use crate::control::Control;

const PRIEST: &str = "
Priest(Unit):
    name = \"Priest\"
    Body(Health):
        max = 20
    Legs(Move):
        speed = 1
    Sermon(Convert):
        range = 7
        targets = {marches.tags.Foot}
Doubter(marches.units.Archer):
    name = \"Doubter\"
    Mind(Convertible):
        pass
";

impl Player {
    fn select(&mut self, ids: &[EntityId]) {
        self.client.select(&self.session.view(), ids.to_vec(), false);
        self.frame(Vec::new());
    }

    fn intent_over(&mut self, id: EntityId, held: Modifiers) -> Control {
        self.frame(vec![Event::ModifiersChanged(held), Event::PointerMoved(self.on(id))]);
        self.client.intent
    }

    fn target_of(&self, id: EntityId) -> Option<EntityId> {
        let view = self.session.view();
        view.target(&view.get(id).unwrap())
    }

    fn is_inside(&self, id: EntityId) -> bool {
        let view = self.session.view();
        view.container(&view.get(id).unwrap()).is_some()
    }

    /// Plays frame by frame, and gives all that was heard.
    fn listen(&mut self, seconds: u32) -> Vec<String> {
        let frames = (0..seconds * 5).flat_map(|_| {
            self.client.advance(&mut self.session, Duration::from_millis(200));
            self.frame(Vec::new());
            self.heard()
        });
        frames.collect()
    }
}

#[test]
fn the_api_and_the_client_have_the_same_controls() {
    let source = include_str!("../../../../schema/rules/api/interface.nyan");
    let declared = source.lines().filter_map(|line| line.strip_suffix("(Control):"));
    let known = Control::ALL.iter().map(|control| &control.name()["api.".len()..]);
    assert_eq!(Vec::from_iter(declared), Vec::from_iter(known));
}

#[test]
fn a_box_round_sixty_soldiers_selects_them_all_from_the_top_down() {
    let mut staging = Staging::with_mod("");
    (0..60_u8).for_each(|it| {
        _ = staging.put("Swordsman", 1, f32::from(it % 10) * 0.6 - 3.0, f32::from(it / 10) * 0.6)
    });
    let mut player = staging.play();
    let field = player.client.viewpoint.field.shrink(20.0);
    player.strokes(PointerButton::Primary, Modifiers::NONE, &[(field.min, field.max)]);
    let ids = player.client.selection.ids();
    let depths =
        Vec::from_iter(ids.iter().map(|&id| player.client.world.figure(id).unwrap().nearness()));
    assert!(depths.len() == 60 && depths.is_sorted_by(|a, b| *a <= b + 0.001), "{depths:?}");
}

#[test]
fn a_worker_delivers_at_its_damaged_hall_or_mends_it_or_with_alt_goes_in() {
    let mut staging = Staging::with_mod(
        "Roomy(StartingUpgrade):\n    to = {marches.buildings.Hall}\n    grant = {Wood: 500, Stone: 500}\n    Rooms(Container):\n        capacity = 5\n        admits = {marches.tags.Foot}\n",
    );
    let [hall, worker, tree] = [("Hall", 1, 0.0), ("Villager", 1, 4.0), ("nature.Oak", 0, 5.5)]
        .map(|(name, seat, y)| staging.put(name, seat, 0.0, y));
    staging.0.set_hit_points(hall, 500.into());
    let mut player = staging.play();
    player.select(&[worker]);
    assert_eq!(player.intent_over(hall, Modifiers::NONE), Control::RepairOrder);
    player.session.command(SEAT, &Command::new([worker], Action::Gather(tree))).unwrap();
    player.wait(10);
    assert_eq!(player.intent_over(hall, Modifiers::NONE), Control::GatherOrder);
    let wood = |player: &Player| player.session.view().player(SEAT).unwrap().tally.gathered;
    player.right_click(player.on(hall));
    player.wait(4);
    assert!(wood(&player) > 1 && player.target_of(worker) != Some(hall));
    player.right_click(player.on(hall));
    assert_eq!(player.target_of(worker), Some(hall));
    assert!(!player.is_inside(worker));

    assert_eq!(player.intent_over(hall, Modifiers::ALT), Control::EnterOrder);
    player.strokes(PointerButton::Secondary, Modifiers::ALT, &[(player.on(hall), player.on(hall))]);
    player.wait(4);
    assert!(player.is_inside(worker) && player.client.selection.ids().is_empty());
}

#[test]
fn one_right_click_has_a_priest_convert_and_a_knight_attack() {
    let mut staging = Staging::with_mod(PRIEST);
    let [priest, knight, enemy] = [("Priest", 1, -3.0), ("Knight", 1, -2.0), ("Doubter", 2, 4.0)]
        .map(|(name, seat, y)| staging.put(name, seat, 0.0, y));
    let mut player = staging.play();
    player.select(&[knight]);
    assert_eq!(player.intent_over(enemy, Modifiers::NONE), Control::AttackOrder);
    player.select(&[priest, knight]);
    assert_eq!(player.intent_over(enemy, Modifiers::NONE), Control::ConvertOrder);
    player.right_click(player.on(enemy));
    assert_eq!([priest, knight].map(|id| player.target_of(id)), [Some(enemy); 2]);
    player.session.command(SEAT, &Command::new([knight], Action::Delete)).unwrap();
    player.wait(20);
    assert_eq!(player.session.view().get(enemy).unwrap().owner, SEAT);
}

#[test]
fn shift_queues_as_many_of_five_as_can_be_paid_for_and_slot_seven_is_one_down_and_across() {
    let mut staging = Staging::with_mod(
        "Dear<marches.units.Villager.Training>():\n    cost[Food] = 50\n    slot = 7\n",
    );
    let (hall, food) = (staging.put("Hall", 1, 0.0, 0.0), staging.0.rules().find("Food").unwrap());
    staging.0.set_stock(SEAT, food, 170.into());
    let mut player = staging.play();
    player.select(&[hall]);
    assert_eq!(player.widget("slot13") - player.widget("slot7"), vec2(51.0, 51.0));
    assert_eq!(player.widget("slot11") - player.widget("slot7"), vec2(-51.0, 51.0));
    player.click(player.widget("slot7"), Modifiers::SHIFT);
    assert_eq!(
        (player.queued(hall), player.session.view().player(SEAT).unwrap().stock(food)),
        (3, 20.into())
    );
}

#[test]
fn a_figure_shows_its_bonus_and_hovering_says_where_it_comes_from() {
    let mut staging =
        Staging::with_mod("Weak<marches.units.Archer.Bow>():\n    damage[Pierce] -= 1\n");
    let (archer, tech) =
        (staging.put("Archer", 1, 0.0, 0.0), staging.0.rules().find("Fletching").unwrap());
    staging.put("Range", 1, 5.0, 0.0);
    staging.0.grant(SEAT, tech);
    let mut player = staging.play();
    player.select(&[archer]);
    let tip = player.tip("figure Attack damage");
    for words in
        ["Pierce 5", "units.nyan:", "-= 1   (mod trial, rules.nyan:3)", "+= 1   (tech Fletching"]
    {
        assert!(tip.contains(words), "{tip}");
    }
    player.key(Key::A, Modifiers::COMMAND);
    assert!(player.tip("slot1").contains("Attack\u{a0}4+1"));
}

#[test]
fn rules_give_buttons_keys_and_pages_and_the_grid_can_overrule_them() {
    let mut player = Player::with_mod(
        "Classic(marches.interface.Controls):\n    keys[marches.interface.Controls.Defences] = \"B\"\n    keys[marches.walls.Palisade] = \"P\"\n    keys[marches.buildings.Farm] = \"Q\"\n",
    );
    let kind = |player: &Player, name| Some(Aim::Build(player.session.rules().find(name).unwrap()));
    player.key(Key::Period, Modifiers::NONE);
    player.key(Key::Q, Modifiers::NONE);
    assert_eq!(player.client.aim, kind(&player, "marches.buildings.Farm"));
    player.keys(&[Key::B, Key::P]);
    player.right_click(player.widget("minimap"));
    assert_eq!(player.client.aim, None);
    player.keys(&[Key::B, Key::B, Key::P]);
    assert_eq!(
        (player.client.aim, player.client.clock.paused),
        (kind(&player, "marches.walls.Palisade"), false)
    );
    player.keys(&[Key::Escape; 2]);
    player.client.settings.grid_keys = true;
    player.key(Key::Q, Modifiers::NONE);
    assert_eq!(player.client.aim, kind(&player, "marches.buildings.House"));
}

#[test]
fn the_menu_holds_the_match_and_a_key_is_rebound_in_it() {
    let mut player = Player::new();
    player.key(Key::F10, Modifiers::NONE);
    player.wait(1);
    assert_eq!(player.session.view().tick(), 0);
    player.press("Keys");
    player.press("key api.NextIdleWorker false");
    player.key(Key::H, Modifiers::NONE);
    player.key(Key::Escape, Modifiers::NONE);
    player.press("Settings");
    player.press("Colours for the colour-blind");
    player.press("Size of the interface +1");
    player.press("Music");
    let settings = &player.client.settings;
    assert!(settings.colour_blind && settings.scale.0 == 125 && settings.music.0 > 50);
    player.keys(&[Key::Escape; 2]);

    player.key(Key::Period, Modifiers::NONE);
    assert!(player.topic().is_none() && player.client.selection.ids().is_empty());
    player.key(Key::H, Modifiers::NONE);
    assert_eq!(player.client.selection.ids(), &player.all("Villager")[..1]);
}

#[test]
fn a_key_that_is_rebound_wins_over_groups_and_finds() {
    for (key, held) in [(Key::Num5, Modifiers::NONE), (Key::B, Modifiers::COMMAND)] {
        let mut player = Player::new();
        player.key(Key::F10, Modifiers::NONE);
        player.press("Keys");
        player.press("key api.GoHome false");
        player.key(key, held);
        player.keys(&[Key::Escape; 2]);
        player.key(key, held);
        assert_eq!(player.client.selection.ids(), [player.hall()]);
        let own = ("marches.units.Outrider".to_owned(), "J".to_owned().try_into().unwrap());
        player.client.settings.finds.extend([own]);
        player.key(Key::J, Modifiers::NONE);
        assert_eq!(player.client.selection.ids(), player.all("Outrider"));
    }
}

#[test]
fn the_tech_tree_shows_what_is_to_come_and_what_a_people_goes_without() {
    let mut player = Player::with_mod(
        "Blunt(Upgrade):\n    disable = {marches.techs.Whetstones}\nMild<marches.peoples.Dalesfolk>():\n    upgrades += o{Blunt}\n",
    );
    player.key(Key::F2, Modifiers::NONE);
    while !player.client.hud.is_complete() {
        player.frame(Vec::new());
    }
    player.frame(Vec::new());
    let mut tip = |name: &str| {
        let widget =
            player.client.hud.widgets.keys().find(|it| it.starts_with(&format!("lesson {name} ")));
        player.tip(&widget.unwrap().clone())
    };
    assert!(tip("Whetstones").contains("go without") && !tip("Knight").contains("go without"));
    player.key(Key::F2, Modifiers::NONE);
    assert_eq!(player.topic(), None);
}

#[test]
fn diplomacy_changes_an_attitude_and_chat_takes_every_key() {
    let mut player = Player::new();
    player.key(Key::F5, Modifiers::NONE);
    player.press("Ally 2");
    assert!(player.session.view().allied(SEAT, PlayerId(2)));
    player.press("close");
    player.key(Key::Enter, Modifiers::NONE);
    player.frame(vec![Event::Text("<b>{1}h".into())]);
    player.keys(&[Key::H, Key::Backspace, Key::Enter]);
    assert!(player.was_told("Player 1: <b>{1}") && player.client.selection.ids().is_empty());
}

#[test]
fn a_pack_translates_the_interface_and_what_it_lacks_is_listed() {
    let mut player = Player::with_mod(
        "German(Translation):\n    language = \"Deutsch\"\n    phrases = {\"Not enough {1}\": \"Zu wenig {1}\", \"Food\": \"Nahrung\"}\n",
    );
    player.key(Key::F10, Modifiers::NONE);
    player.press("Settings");
    player.press("Language +1");
    player.keys(&[Key::Escape, Key::Escape, Key::H]);
    (0..2).for_each(|_| player.key(Key::Q, Modifiers::SHIFT));
    assert!(player.was_told("Zu wenig Nahrung"));
    let list = player.client.words.untranslated().unwrap();
    assert!(list.contains("phrases[\"Hall\"]") && !list.contains("\"Food\""), "{list}");
    assert!(check(&list["!version 1".len()..]).diagnostics.is_empty());
}

#[test]
fn with_one_button_a_left_click_gives_orders() {
    let mut player = Player::new();
    player.client.settings.one_button = true;
    let [worker, other] = [0, 1].map(|index| player.all("Villager")[index]);
    player.click(player.on(worker), Modifiers::NONE);
    player.click(
        player.on(worker) + (player.on(worker) - player.on(player.hall())).normalized() * 120.0,
        Modifiers::NONE,
    );
    assert!(!player.session.view().is_idle(&player.session.view().get(worker).unwrap()));
    player.click(player.on(other), Modifiers::NONE);
    assert_eq!(player.client.selection.ids(), [other]);
}

#[test]
fn units_answer_and_work_is_heard_in_view_and_not_far_from_it() {
    let mut staging = Staging::with_mod(
        "Here(Sound):\n    pass\nAye(Sound):\n    pass\nKnock(Sound):\n    pass\nTalker(models.people.Worker):\n    selected = Here\n    roused = Aye\n
Feller(marches.units.Villager):\n    name = \"Feller\"\n    sprite = Talker\n    Chop(marches.units.Villager.Chop, SoundAbility):\n        sounds = {Knock}\n",
    );
    let [worker, tree] = [("Feller", 1, 0.0), ("nature.Oak", 0, 2.5)]
        .map(|(name, seat, x)| staging.put(name, seat, x, 0.5));
    let mut player = staging.play();
    player.click(player.on(worker), Modifiers::NONE);
    assert_eq!(player.heard(), ["Here"]);
    player.right_click(player.on(tree));
    assert_eq!(player.heard(), ["Aye"]);
    let heard = player.listen(6);
    assert!((4..=7).contains(&heard.len()) && heard.iter().all(|it| it == "Knock"), "{heard:?}");
    player.client.viewpoint.look_at(glam::Vec2::splat(2.0));
    assert_eq!(player.listen(3), [""; 0]);
}

#[test]
fn a_raid_on_a_town_and_on_an_army_each_sound_their_own_alarm_once() {
    let alarms =
        "Bell2(Sound):\n    on = {OnTownAttacked}\nHorn2(Sound):\n    on = {OnArmyAttacked}\n";
    for (victim, alarm) in [("buildings.House", "Bell2"), ("Knight", "Horn2")] {
        let mut staging = Staging::with_mod(alarms);
        let [victim, raider] = [(victim, 1, 0.0), ("Archer", 2, 3.0)]
            .map(|(name, seat, x)| staging.put(name, seat, x, 0.0));
        staging.0.command(PlayerId(2), &Command::new([raider], Action::Attack(victim))).unwrap();
        let mut player = staging.play();
        let heard = (0..12).flat_map(|_| {
            player.client.advance(&mut player.session, Duration::from_millis(250));
            player.heard()
        });
        assert_eq!(Vec::from_iter(heard.filter(|it| it.ends_with('2'))), [alarm]);
    }
}

#[test]
fn the_frame_in_which_the_minimap_moves_the_view_is_of_the_new_place() {
    let mut player = Player::new();
    assert!(!player.client.world.figures.is_empty());
    let (pos, button) = (player.widget("minimap"), egui::PointerButton::Primary);
    let (before, modifiers) = (player.client.viewpoint.camera, Modifiers::NONE);
    player.frame(vec![egui::Event::PointerMoved(pos)]);
    player.frame(vec![egui::Event::PointerButton { pos, button, pressed: true, modifiers }]);
    assert_ne!(player.client.viewpoint.camera, before);
    assert!(player.client.world.figures.is_empty(), "the middle of the map is unexplored");
}

#[test]
fn the_tech_tree_puts_each_thing_below_what_it_follows_on_from() {
    let rules = "
First(Tech):
    name = \"First\"
    time = 1
    at = {marches.buildings.Barracks}
Second(Tech):
    name = \"Second\"
    time = 1
    at = {marches.buildings.Barracks}
    requires = {First, marches.techs.Charter}
";
    let mut player = Player::with_mod(rules);
    player.keys(&[Key::F2]);
    while !player.client.hud.is_complete() {
        player.frame(Vec::new());
    }
    player.frame(Vec::new());
    let [first, second] = ["First", "Second"].map(|name| {
        let mut widgets = player.client.hud.widgets.iter();
        let found = widgets.find(|it| it.0.starts_with(&format!("lesson {name} ")));
        *found.unwrap_or_else(|| panic!("{name}: {:?}", player.client.hud.widgets.keys())).1
    });
    assert!(first.left() == second.left() && first.bottom() < second.top());
}

#[test]
fn a_predator_and_a_preacher_raise_alarms_but_game_that_hits_back_does_not() {
    let rules = "
Howl2(Sound):
    on = {OnPredator}
Chant2(Sound):
    on = {OnTemptation}
Biter(marches.units.Swordsman):
    name = \"Biter\"
Stalker(Biter):
    Roam(Wander):
        preys = True
";
    for (name, seat, alarms) in
        [("Stalker", 0, &["Howl2"][..]), ("Biter", 0, &[]), ("Priest", 2, &["Chant2"])]
    {
        let mut staging = Staging::with_mod(&[PRIEST, rules].concat());
        let [victim, foe] = [("Doubter", 1, 0.0), (name, seat, 1.0)]
            .map(|(name, seat, x)| staging.put(name, seat, x, 0.0));
        _ = staging.0.command(PlayerId(seat), &Command::new([foe], Action::Convert(victim)));
        if name == "Biter" {
            staging.0.command(SEAT, &Command::new([victim], Action::Attack(foe))).unwrap();
        }
        let mut player = staging.play();
        let heard = player.listen(12).into_iter().filter(|it| it.ends_with('2'));
        assert_eq!(Vec::from_iter(heard), alarms, "{name}");
        let view = player.session.view();
        let is_hurt = |it| crate::world::health_share(&view, &it) != Some(1.0);
        assert!(seat != 0 || view.get(victim).is_none_or(is_hurt), "{name} never struck");
    }
}

#[test]
fn an_enemy_who_spies_is_told_of() {
    let rules = "
Informer(marches.units.Villager):
    Ask(Cast):
        name = \"Ask\"
        aim = AtNothing
        Tell(Expose):
            stances = {Hostile}
";
    let mut staging = Staging::revealing(Reveal::Nothing, check(rules), |_, _| {});
    staging.put("Knight", 1, 0.0, 0.0);
    let informer = staging.put("Informer", 2, 20.0, 20.0);
    let ask = Action::Use(staging.0.rules().find("Ask").unwrap(), bartizan_sim::Mark::Nothing);
    staging.0.command(PlayerId(2), &Command::new([informer], ask)).unwrap();
    let mut player = staging.play();
    player.wait(1);
    assert!(player.was_told("is spying on you"));
}

#[test]
fn an_enemys_spies_are_told_of_once() {
    let tech = |name| {
        format!(
            "{name}(Tech):\n    name = \"{name}\"\n    time = 1\n    at = {{marches.buildings.Hall}}\n"
        )
    };
    let eyes = "    Eyes(Upgrade):\n        to = {Player}\n        All<Player>():\n            sees_enemies = True\n";
    let alarm = "Hiss2(Sound):\n    on = {OnSpying}\n";
    let mut staging = Staging::with_mod(&[&tech("Moles"), eyes, &tech("Idling"), alarm].concat());
    staging.put("Hall", 1, 0.0, 0.0);
    let hall = staging.put("Hall", 2, 16.0, 16.0);
    for name in ["Moles", "Idling"] {
        let product = bartizan_sim::Product::Tech(staging.0.rules().find(name).unwrap());
        let research = Command::new([hall], Action::Make { product, count: 1 });
        staging.0.command(PlayerId(2), &research).unwrap();
    }
    let heard = staging.play().listen(4).into_iter().filter(|it| it.ends_with('2'));
    assert_eq!(Vec::from_iter(heard), ["Hiss2"]);
}

#[test]
fn picking_up_an_item_is_heard() {
    let mut staging = Staging::with_mod("Chime2(Sound):\n    on = {OnPickUp}\n");
    let [friar, relic] =
        [("Friar", 1, 0.0), ("Relic", 0, 1.0)].map(|(it, seat, x)| staging.put(it, seat, x, 0.0));
    let fetch = Action::Smart { at: MIDDLE.corner(), target: Some(relic) };
    staging.0.command(SEAT, &Command::new([friar], fetch)).unwrap();
    assert!(staging.play().listen(4).contains(&"Chime2".to_owned()));
}

#[test]
fn tribute_goes_by_a_post_that_may_send_it_and_a_market_tells_its_own_batch() {
    let rules = "
Embassy(marches.trade.Market):
    Gifts(Tribute, DiplomaticAbility):
        stances = {Allied}
Pairs<marches.trade.Market.Stalls>():
    most_lots = 2
";
    let mut staging = Staging::with_mod(rules);
    staging.0.set_stock(SEAT, staging.0.rules().resources.first().unwrap(), 1000.into());
    staging.put("Embassy", 1, -4.0, 0.0);
    let market = staging.put("marches.trade.Market", 1, 2.0, 0.0);
    staging.put("Hall", 2, 16.0, 16.0);
    let mut player = staging.play();
    player.select(&[market]);
    let buttons = player.client.hud.widgets.keys().filter(|it| it.starts_with("slot")).cloned();
    let buttons = Vec::from_iter(buttons);
    assert!(buttons.iter().any(|it| player.tip(it).contains("With Shift, 2 times")), "{buttons:?}");
    player.keys(&[Key::F5]);
    player.frame(Vec::new());
    player.press("tribute 2 0");
    player.wait(1);
    assert!(player.session.view().player(PlayerId(2)).unwrap().tally.received > 0);
}

#[test]
fn a_noise_of_one_facing_is_heard_in_that_alone_and_a_find_has_its_own_cue() {
    let sounds = (0..8).map(|side| format!("Step{side}x2(Sound):\n    pass\n"));
    let steps = (0..8).map(|side| {
        format!(
            "    Foot{side}(Foley):\n        during = {{Walk}}\n        sound = Step{side}x2\n        only = {side}\n"
        )
    });
    let rest = "
Found2(Sound):
    on = {OnFind}
Stray(marches.units.Swordsman):
    sprite = Shod
    Meek(Herdable):
        pass
";
    let shod = "Shod(models.people.Swordsman):\n".to_owned();
    let rules: String = sounds.chain([shod]).chain(steps).chain([rest.to_owned()]).collect();
    let mut staging = Staging::with_mod(&rules);
    staging.put("Villager", 1, -1.0, 0.0);
    let stray = staging.put("Stray", 0, 0.0, 0.0);
    let mut player = staging.play();
    assert!(player.listen(3).contains(&"Found2".to_owned()));
    let walk = Action::Move(MIDDLE.offset(6, 0).corner());
    player.session.command(SEAT, &Command::new([stray], walk)).unwrap();
    let heard = player.listen(3).into_iter().filter(|it| it.starts_with("Step"));
    assert_eq!(std::collections::BTreeSet::from_iter(heard).len(), 1);
}

#[test]
fn an_icon_has_another_picture_while_it_is_lit() {
    let folder = tempfile::tempdir().unwrap();
    let rules = "!version 1
Fury(Icon):
    of = {Aggressive}
    image = \"3.png\"
    lit = \"9.png\"
";
    let manifest = "name = 'lit'\nversion = '1.0.0'\napi = '1'";
    for (name, text) in [("pack.toml", manifest), ("rules.nyan", rules)] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    for side in [3, 9] {
        let file = std::fs::File::create(folder.path().join(format!("{side}.png"))).unwrap();
        let mut writer = png::Encoder::new(file, side, side).write_header().unwrap();
        writer.write_image_data(&vec![200; (side * side) as usize]).unwrap();
    }
    let packs = Library::default().stack(&[folder.path().to_owned()]).unwrap();
    let (rules, mut gallery) =
        (bartizan_rules::check(packs).rules.unwrap(), crate::gallery::Gallery::default());
    gallery.take_up(&rules);
    let [plain, lit] = [false, true].map(|is_lit| {
        gallery.icon(&rules, "api.Aggressive", is_lit);
        gallery.library.finish();
        let Some(crate::gallery::Framed::Whole(frame)) =
            gallery.icon(&rules, "api.Aggressive", is_lit)
        else {
            panic!()
        };
        frame.width
    });
    assert_eq!(lit - plain, 6);
}
