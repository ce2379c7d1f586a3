//! Draws scenes off screen, and compares them tolerantly with the pictures in `samples`.
//!
//! `BARTIZAN_BLESS=1` writes those afresh. Look at them before you commit them.

use bartizan_render::Gpu;

use super::*;
use crate::offstage::Offstage;

const SIZE: [u32; 2] = [1024, 640];
/// Each pixel of a sample is the mean of a square of this side, which drivers agree on.
const BLOCK: usize = 4;

/// The mean colour of each block.
fn draw(player: &mut Player, limit: u32) -> Vec<u8> {
    let mut stage = Offstage::new(Gpu::headless_within(limit).unwrap(), SIZE).unwrap();
    // Textures belong to the context that made them.
    let mut client = Client::new(&player.session, SEAT, player.client.settings.clone());
    client.gallery.library = std::mem::take(&mut player.client.gallery.library);
    client.selection.set(player.client.selection.ids().iter().copied());
    client.viewpoint.look_at(loose(MIDDLE.corner()));
    stage.draw_complete(&mut client, &player.session.view()).unwrap();
    let (pixels, width) = (stage.target.read().unwrap(), SIZE[0] as usize);
    let mean = |index: usize| {
        let (x, y) = (index / 3 % (width / BLOCK) * BLOCK, index / 3 / (width / BLOCK) * BLOCK);
        let block = (0..BLOCK * BLOCK)
            .map(|it| pixels[((y + it / BLOCK) * width + x + it % BLOCK) * 4 + index % 3]);
        (block.map(usize::from).sum::<usize>() / (BLOCK * BLOCK)) as u8
    };
    (0..pixels.len() / 4 * 3 / (BLOCK * BLOCK)).map(mean).collect()
}

fn share_changed(a: &[u8], b: &[u8]) -> f32 {
    a.iter().zip(b).filter(|(a, b)| a.abs_diff(**b) > 20).count() as f32 / a.len() as f32
}

fn compare(name: &str, picture: &[u8]) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("samples/{name}.png"));
    if std::env::var_os("BARTIZAN_BLESS").is_some() {
        let [width, height] = SIZE.map(|side| side / BLOCK as u32);
        let mut encoder = png::Encoder::new(std::fs::File::create(&path).unwrap(), width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header().unwrap().write_image_data(picture).unwrap();
    }
    let mut reader =
        png::Decoder::new(std::io::Cursor::new(std::fs::read(&path).unwrap())).read_info().unwrap();
    let mut sample = vec![0; picture.len()];
    reader.next_frame(&mut sample).unwrap();
    let changed = share_changed(picture, &sample);
    assert!(changed < 0.004, "{changed} of the picture differs from {}", path.display());
}

#[test]
fn a_town_burns_and_a_worker_shows_through_the_hall_with_textures_held_to_2048() {
    let mut staging = Staging::with_mod("");
    let [hall, _, house, _] = [
        ("Hall", 0.0, 0.0),
        ("Villager", 2.3, -1.8),
        ("buildings.House", 2.0, 5.0),
        ("Barracks", -3.5, -3.5),
    ]
    .map(|(name, x, y)| staging.put(name, 1, x, y));
    staging.put("nature.Oak", 0, -3.5, 0.5);
    staging.0.set_hit_points(house, 30.into());
    let mut player = staging.play();
    player.client.selection.set([hall]);
    assert!(
        player
            .client
            .world
            .figure(house)
            .unwrap()
            .annexes
            .iter()
            .filter(|it| it.forward != 0.0)
            .count()
            > 2
    );
    compare("town", &draw(&mut player, 2048));
}

#[test]
fn soldiers_stand_on_a_hill_by_a_shore_in_colours_for_the_colour_blind() {
    let mut staging = Staging::new(check(""), |rules, ground| {
        for tile in ground.tiles() {
            let height =
                3 - (tile.x - 21).abs().max((tile.y - 21).abs()).saturating_sub(1).clamp(0, 3);
            let terrain = (tile.x + tile.y > 52).then(|| rules.find("world.Water").unwrap());
            ground.shape(tile, terrain, Some(height as u8));
        }
    });
    let army = [("Knight", -2.5), ("Archer", -1.0), ("Spearman", 0.5)]
        .map(|(name, y)| staging.put(name, 1, -2.5, y));
    staging.put("Swordsman", 2, 1.5, 1.0);
    let mut player = staging.play();
    player.client.selection.set(army);
    player.client.settings.colour_blind = true;
    compare("hill", &draw(&mut player, u32::MAX));
}

#[test]
fn an_age_changes_what_buildings_are_made_of() {
    let [early, late] = [false, true].map(|chartered| {
        let mut staging = Staging::with_mod("");
        staging.put("buildings.House", 1, -1.0, -1.0);
        staging.put("Barracks", 1, 2.5, 2.5);
        let charter = staging.0.rules().find("techs.Charter").unwrap();
        chartered.then(|| staging.0.grant(SEAT, charter));
        draw(&mut staging.play(), u32::MAX)
    });
    assert!(share_changed(&early, &late) > 0.01);
}

#[test]
fn damaged_pictures_and_fonts_are_warnings_and_the_match_is_still_drawn() {
    let (folder, rulesets) = (
        tempfile::tempdir().unwrap(),
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../rulesets"),
    );
    let rules = "!version 1
Lawn(TerrainTexture):
    of = marches.world.Grass
    image = \"lawn.png\"
Larder(Icon):
    of = {Food}
    image = \"larder.png\"
Runic(Translation):
    language = \"Runic\"
    font = \"runes.ttf\"
";
    let manifest = "name = 'torn'\nversion = '1.0.0'\napi = '1'\n[dependencies]\nmarches = '*'";
    for (name, text) in [
        ("pack.toml", manifest),
        ("rules.nyan", rules),
        ("lawn.png", "?"),
        ("larder.png", "?"),
        ("runes.ttf", "?"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let packs =
        Library::new(Some(rulesets), Vec::new()).stack(&[folder.path().to_owned()]).unwrap();
    let session = Session::from(Staging::new(bartizan_rules::check(packs), |_, _| {}).0);
    let mut client = Client::new(&session, SEAT, Settings::default());
    client.settings.language = "Runic".into();
    let mut stage = Offstage::new(Gpu::headless().unwrap(), SIZE).unwrap();
    stage.draw_complete(&mut client, &session.view()).unwrap();
    let said = Vec::from_iter(client.hud.notices.messages(0.0).map(|(text, _)| text)).join("\n");
    assert!(
        ["lawn.png", "larder.png", "runes.ttf"].iter().all(|file| said.contains(file)),
        "{said}"
    );
    let middle = &stage.target.read().unwrap()[4 * (300 * SIZE[0] as usize + 700)..];
    assert!(middle[1] > middle[0] && middle[1] > 80, "the grass falls back on its colour");
}
