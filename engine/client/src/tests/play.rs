//! Selecting, ordering, building and reloading.

use super::*;

#[test]
fn clicks_boxes_and_groups_select() {
    let mut player = Player::new();
    let villagers = player.all("Villager");
    let [first, second] = [villagers[0], villagers[1]];
    player.click(player.on(first), Modifiers::NONE);
    player.click(player.on(second), Modifiers::SHIFT);
    assert_eq!(player.client.selection.ids(), [first, second]);
    player.key(Key::Num3, Modifiers::COMMAND);

    let at = player.on(first);
    player.strokes(PointerButton::Primary, Modifiers::NONE, &[(at, at), (at, at)]);
    assert_eq!(player.client.selection.ids(), villagers);

    let field = player.client.viewpoint.field.shrink(20.0);
    player.strokes(PointerButton::Primary, Modifiers::NONE, &[(field.min, field.max)]);
    assert_eq!(
        player.client.selection.ids().len(),
        villagers.len() + 1,
        "the rider, but no building"
    );

    player.key(Key::Num3, Modifiers::NONE);
    assert_eq!(player.client.selection.ids(), [first, second]);
}

#[test]
fn a_right_click_on_a_tree_s_crown_sends_a_worker_to_it() {
    let mut player = Player::new();
    player.key(Key::Period, Modifiers::NONE);
    let worker = player.client.selection.ids()[0];
    let view = player.session.view();
    let in_reach = |figure: &&crate::world::Figure| {
        player.client.viewpoint.field.contains_rect(figure.bounds)
            && figure.bounds.height() > 80.0
            && view.get(figure.id).is_some_and(|entity| entity.kind.harvestable.is_some())
    };
    let tree = player
        .client
        .world
        .figures
        .iter()
        .filter(in_reach)
        .max_by(|a, b| a.nearness().total_cmp(&b.nearness()))
        .unwrap()
        .id;
    drop(view);
    player.right_click(player.on(tree) - vec2(0.0, 15.0));
    let view = player.session.view();
    assert_eq!(view.target(&view.get(worker).unwrap()), Some(tree));
    drop(view);

    player.key(Key::Period, Modifiers::NONE);
    assert_ne!(player.client.selection.ids(), [worker], "it is idle no longer");
}

#[test]
fn the_card_trains_and_the_queue_cancels() {
    let mut player = Player::new();
    let (hall, layout) = (player.hall(), player.client.layout(WINDOW));
    player.key(Key::H, Modifiers::NONE);
    player.click(layout.card.min + vec2(30.0, 30.0), Modifiers::NONE);
    assert_eq!(player.queued(hall), 1);
    player.key(Key::Q, Modifiers::SHIFT);
    let affordable = player.queued(hall);
    assert!((2..6).contains(&affordable), "{affordable}");
    player.key(Key::Q, Modifiers::NONE);
    assert!(player.was_told("Not enough Food"));
    player.press("queue0");
    assert_eq!(player.queued(hall), affordable - 1);
}

#[test]
fn a_refused_site_keeps_the_ghost_and_a_good_one_is_built() {
    let mut player = Player::new();
    player.key(Key::Period, Modifiers::NONE);
    player.key(Key::Q, Modifiers::NONE);
    let Some(Aim::Build(kind)) = player.client.aim else { panic!("Q should pick a building") };
    let view = player.session.view();
    let (hall, building) = (view.get(player.hall()).unwrap().at, view.kind(SEAT, kind).unwrap());
    let spots = (4..8).flat_map(|ring| hall.tile().ring(ring)).map(|tile| tile.middle());
    let on_screen = |at| player.client.viewpoint.screen(loose(at));
    let mut free = spots.filter(|&at| view.check_site(SEAT, building, at).is_ok()).map(on_screen);
    let good = free.find(|&at| player.client.viewpoint.field.shrink(20.0).contains(at)).unwrap();
    let (bad, name) = (on_screen(hall), building.name.clone());
    drop(free);
    drop(view);

    player.click(bad, Modifiers::NONE);
    assert!(player.was_told("in the way") && player.client.aim.is_some());
    player.click(good, Modifiers::NONE);
    assert_eq!(player.client.aim, None);
    player.wait(60);
    assert!(player.was_told(&format!("{name} built")));
}

#[test]
fn a_walker_glides_between_ticks_and_stands_while_paused() {
    let mut player = Player::new();
    player.key(Key::Period, Modifiers::NONE);
    let walker = player.client.selection.ids()[0];
    let hall = player.on(player.hall());
    player.right_click(player.on(walker) + (player.on(walker) - hall).normalized() * 200.0);
    player.wait(1);
    let mut step = || {
        player.client.advance(&mut player.session, Duration::from_millis(2));
        player.frame(Vec::new());
        player.client.world.figure(walker).unwrap().position
    };
    let places = [(); 12].map(|()| step());
    assert!(places.windows(2).all(|pair| pair[0] != pair[1]), "{places:?}");

    player.key(Key::P, Modifiers::NONE);
    let tick = player.session.view().tick();
    player.wait(1);
    assert_eq!(player.session.view().tick(), tick);
}

#[test]
fn a_mistake_stays_on_show_until_a_reload_succeeds() {
    let mut player = Player::new();
    let villager = player.all("Villager")[0];
    let edit =
        |member| check(&format!("Tough<marches.units.Villager.Body>():\n    {member} = 999\n"));
    player.client.reload(&mut player.session, &edit("mox"));
    player.wait(1);
    let place = &player.client.hud.notices.errors[0].place;
    assert!(place.file.ends_with("rules.nyan") && place.line == 3, "{place:?}");

    player.client.reload(&mut player.session, &edit("max"));
    let changes = player.client.review.finish().unwrap();
    player.client.tell_of_changes(&player.session, &changes);
    assert!(player.client.hud.notices.errors.is_empty() && player.was_told("Rules reloaded"));
    assert!(player.was_told("Villager hit points 28 → 999, "));
    assert_eq!(player.session.view().get(villager).unwrap().kind.health.as_ref().unwrap().max, 999);
}

#[test]
fn the_enemy_s_town_is_hidden_by_fog() {
    let mut player = Player::new();
    let enemy = crate::queries::homes(&player.session.view(), PlayerId(2))
        .first()
        .map(|hall| (hall.id, hall.at))
        .unwrap();
    player.client.viewpoint.look_at(loose(enemy.1));
    player.frame(Vec::new());
    assert!(player.client.world.figures.is_empty());
    player.client.fogged = false;
    player.frame(Vec::new());
    assert!(player.client.world.figure(enemy.0).is_some());
}

#[test]
fn random_input_in_a_window_of_any_size_breaks_nothing() {
    let mut player = Player::new();
    let mut random = fastrand::Rng::with_seed(11);
    let keys = [
        Key::Q,
        Key::W,
        Key::A,
        Key::S,
        Key::V,
        Key::H,
        Key::Period,
        Key::Comma,
        Key::Space,
        Key::Home,
        Key::Num1,
        Key::Escape,
        Key::Escape,
        Key::Enter,
        Key::F2,
        Key::F5,
        Key::F10,
    ];
    for round in 0..300 {
        let mut at = || pos2(random.f32() * WINDOW.width(), random.f32() * WINDOW.height());
        let (from, to) = (at(), at());
        let modifiers = [Modifiers::NONE, Modifiers::SHIFT, Modifiers::COMMAND][random.usize(..3)];
        match random.u8(..5) {
            0 => player.click(from, modifiers),
            1 => player.right_click(from),
            2 => player.strokes(PointerButton::Primary, modifiers, &[(from, to)]),
            _ => player.key(keys[random.usize(..keys.len())], modifiers),
        }
        if round % 20 == 0 {
            let window = Rect::from_min_max(Pos2::ZERO, to * (round % 3) as f32 / 4.0);
            let input = egui::RawInput {
                screen_rect: Some(window),
                time: Some(player.client.now),
                ..Default::default()
            };
            player
                .context
                .run_ui(input, |ui| player.client.frame(ui, &player.session.view()))
                .textures_delta
                .clear();
            player.wait(1);
        }
        assert!(player.client.viewpoint.camera.centre.is_finite());
    }
    assert!(player.session.view().tick() > 0);
}

#[test]
fn a_screenshot_shows_the_town_and_is_written_whole_or_not_at_all() {
    let (player, folder) = (Player::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("town.png");
    let share_of = |seat, is: fn(&[u8]) -> bool| {
        crate::screenshot(&player.session, seat, &path).unwrap();
        let file = std::io::Cursor::new(std::fs::read(&path).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut bytes).unwrap();
        bytes.chunks(3).filter(|pixel| is(pixel)).count() as f32 / (bytes.len() / 3) as f32
    };
    let roof = |pixel: &[u8]| pixel[0] > 150 && pixel[0] / 3 * 2 > pixel[1];
    assert!(share_of(None, roof) > 0.005);
    assert!(share_of(Some(SEAT), |pixel| pixel == [0; 3]) > 0.1, "a seat has fog");

    let blocked = folder.path().join("taken");
    std::fs::create_dir(&blocked).unwrap();
    let error = crate::screenshot(&player.session, None, &blocked).unwrap_err();
    assert!(error.to_string().contains("taken"), "{error}");
    assert_eq!(folder.path().read_dir().unwrap().count(), 2, "nothing is left behind");
}

#[test]
fn a_carcass_shows_for_as_long_as_it_has_meat() {
    let mut player = Player::with_mod(
        "
Edible():
    Carcass(Dead):
        Meat(Harvestable):
            resource = Food
            amount = 10
Grim<marches.units.Villager>[+Edible]():
    pass
",
    );
    let villager = player.all("Villager")[0];
    player.click(player.on(villager), Modifiers::NONE);
    player.key(Key::Delete, Modifiers::NONE);
    player.wait(30);
    assert!(!player.session.view().get(villager).unwrap().alive);
    assert_eq!(player.client.world.figure(villager).unwrap().opacity, 1.0);
}

#[test]
fn a_building_lost_in_the_fog_is_drawn_and_can_be_clicked_until_it_is_seen_again() {
    let mut player = Player::with_mod(
        "Fast<marches.units.Outrider.Legs>():\n    speed = 20\nTough<marches.units.Outrider.Body>():\n    max = 9000\n",
    );
    let scout = player.all("Outrider")[0];
    let passive = Action::Stance(player.session.rules().find("passive").unwrap());
    player.session.command(SEAT, &Command::new([scout], passive)).unwrap();
    let view = player.session.view();
    let [home, hall] = [SEAT, PlayerId(2)].map(|seat| crate::queries::homes(&view, seat)[0]);
    let (home, (hall, there)) = (home.at, (hall.id, hall.at));
    drop(view);
    let send = |player: &mut Player, to| {
        player.session.command(SEAT, &Command::new([scout], Action::Move(to))).unwrap();
        player.wait(6);
    };
    send(&mut player, there);
    send(&mut player, home);
    player.session.command(PlayerId(2), &Command::new([hall], Action::Delete)).unwrap();
    player.client.viewpoint.look_at(loose(there));
    player.wait(70);
    assert!(player.session.view().get(hall).is_none());
    player.click(player.on(hall), Modifiers::NONE);
    assert_eq!(player.client.selection.ids(), [hall]);

    send(&mut player, there);
    assert!(player.client.world.figure(hall).is_none() && player.client.selection.ids().is_empty());
}

#[test]
fn the_bottom_row_of_keys_picks_a_formation_and_shift_lays_waypoints() {
    let mut player = Player::new();
    let scout = player.all("Outrider")[0];
    player.click(player.on(scout), Modifiers::NONE);
    player.key(Key::C, Modifiers::NONE);
    for at in [pos2(300.0, 200.0), pos2(500.0, 600.0), pos2(900.0, 200.0)] {
        player.strokes(PointerButton::Secondary, Modifiers::SHIFT, &[(at, at)]);
    }
    let view = player.session.view();
    let scout = view.get(scout).unwrap();
    assert_eq!(view.formation(&scout), view.rules().find("box").ok());
    assert_eq!(view.itinerary(&scout).count(), 3);
}

#[test]
fn a_dragged_wall_is_previewed_segment_by_segment_and_laid_as_shown() {
    let mut player = Player::new();
    player.key(Key::Period, Modifiers::NONE);
    let (palisade, hall) =
        (player.session.rules().find("marches.walls.Palisade").unwrap(), player.hall());
    let middle = loose(player.session.view().get(hall).unwrap().at);
    player.client.viewpoint.look_at(middle);
    player.client.aim = Some(Aim::Build(palisade));
    let [from, to] =
        [-3.5, 3.5].map(|x| player.client.viewpoint.screen(middle + glam::vec2(x, 0.5)));
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    player.frame(vec![Event::PointerMoved(from), button(from, true), Event::PointerMoved(to)]);
    let view = player.session.view();
    let clear: Vec<_> =
        player.client.plots(&view).iter().map(|plot| plot.verdict.is_ok()).collect();
    assert_eq!(clear, [true, true, false, false, false, false, true, true]);
    drop(view);

    player.frame(vec![button(to, false)]);
    player.frame(Vec::new());
    assert_eq!(player.all("Palisade").len(), 4);
}
