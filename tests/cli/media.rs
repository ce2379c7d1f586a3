//! Converts made-up installs: the real Age of Kings dat, with archives written here.

#[path = "../../converter/src/media/formats/synthetic.rs"]
mod synthetic;

use std::fs;

use self::synthetic::{blends, cabinet, dll, drs, palette, slp, squares, tiles, wav};
use crate::support::{Scratch, test_data};

/// Numbers that the dat gives the Archer's graphics, its name and one of its sounds.
const STANDING: usize = 8;
const WALKING: usize = 12;
const TITLE: usize = 5083;
const VOICE: usize = 5123;
const GRASS: usize = 15001;

type Members = Vec<(&'static str, usize, Vec<u8>)>;

/// Fifty frames of one row: a colour, a player's colour, a shadow and an outline.
fn archer(colour: u8) -> Vec<u8> {
    slp(4, [1, 0], 0, &vec![vec![(0, vec![0x04, colour, 0x16, 4, 0x1B, 0x4E])]; 50])
}

fn archives() -> [(&'static str, Members); 4] {
    let interface = vec![
        ("bina", 50500, palette()),
        ("slp", 50730, squares(120)),
        ("slp", 50729, squares(120)),
        ("slp", 50721, squares(70)),
        ("slp", 51000, squares(3)),
        ("wav", 50303, wav()),
    ];
    [
        ("Graphics", vec![("slp", STANDING, archer(200)), ("slp", WALKING, archer(201))]),
        ("terrain", vec![("slp", GRASS, tiles(4))]),
        ("SOUNDS", vec![("wav", VOICE, wav())]),
        ("Interfac", interface),
    ]
}

fn language() -> Vec<u8> {
    dll(&[(TITLE, "Bogenschütze"), (10231, "Briten"), (7022, "Webstuhl")])
}

/// A scratch folder with the dat at `path`.
fn with_dat(path: &str) -> Option<Scratch> {
    let scratch = Scratch::new();
    scratch.write(path, fs::read(test_data("data/dat/aok.dat")?).unwrap());
    Some(scratch)
}

fn install() -> Option<Scratch> {
    let scratch = with_dat("game/DATA/Empires2.dat")?;
    for (name, members) in archives() {
        scratch.write(&format!("game/DATA/{name}.Drs"), drs(&members));
    }
    scratch.write("game/DATA/Blendomatic.dat", blends(4, 31));
    scratch.write("game/Language.DLL", language());
    scratch.write("game/Sound/Stream/Open Song.MP3", "music");
    Some(scratch)
}

/// A picture's width and pixels.
fn picture(scratch: &Scratch, path: &str) -> (usize, Vec<[u8; 4]>) {
    let file = std::io::Cursor::new(fs::read(scratch.path(path)).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let (width, height) = reader.info().size();
    let mut pixels = vec![[0; 4]; (width * height) as usize];
    reader.next_frame(pixels.as_flattened_mut()).unwrap();
    (width as usize, pixels)
}

#[track_caller]
fn assert_holds(scratch: &Scratch, path: &str, wanted: &[&str]) {
    let text = scratch.read(path);
    wanted.iter().for_each(|it| assert!(text.contains(it), "{path} lacks {it:?}:\n{text:.3000}"));
}

/// Converts `game` into `aok`, and checks what every sort of copy must give.
fn converts_in_full(scratch: &Scratch) {
    assert_eq!(scratch.run(&["convert", "game", "-o", "aok"]).succeeds().err, "");
    scratch.run(&["check", "aok", "--deny", "warnings"]).succeeds();
    let sprites = ["sprite = art.units.archer.Archer", "sprite = models.people.Arbalester"];
    assert_holds(
        scratch,
        "aok/units/archer.nyan",
        &["Archer(Unit)", "\"Bogenschütze\"", sprites[0], sprites[1]],
    );
    assert_holds(scratch, "aok/civs.nyan", &["Britons(Civilisation)", "\"Briten\""]);
    assert_holds(scratch, "aok/techs/town_center.nyan", &["Loom(Tech)", "\"Webstuhl\""]);
    let clip = [
        "during = {Walk}",
        "frames = 10",
        "facings = 8",
        "mirrored = True",
        "anchor = \"1 0\"",
        "icon = ",
    ];
    assert_holds(scratch, "aok/art/units/archer.nyan", &clip);
    let buttons = ["    lit = ", "Classic.Economy}", "Trebuchet.Unpacked.Packing"];
    assert_holds(scratch, "aok/art/interface.nyan", &buttons);
    let controls = scratch.read("aok/controls.nyan");
    assert!(!controls.contains("EconomyIcon") && controls.contains("FoodIcon"));
    assert_holds(scratch, "aok/art/techs.nyan", &["LoomIcon(Icon)"]);
    assert_holds(
        scratch,
        "aok/art/interface.nyan",
        &["RefusalSound(Sound)", "on = {OnRefusal}", "of = {Pointing}", "BusyCursor(Cursor)"],
    );
    assert_holds(
        scratch,
        "aok/art/terrains.nyan",
        &["GrassTexture(TerrainTexture)", "Edges3(BlendMasks)"],
    );
    let grass = "Grass\n    flat = \"#3600c9\"\n    sunlit = \"#3700c8\"\n    shaded = \"#3500ca\"";
    assert_holds(scratch, "aok/terrains.nyan", &[grass]);
    assert_holds(scratch, "aok/nature.nyan", &["Dot(Blip):\n        colour = \"#4100be\""]);
    assert_holds(scratch, "aok/report.txt", &["2.slp, it does not play Strike", "Knight: without"]);

    let (width, colours) = picture(scratch, "aok/art/graphics/12-10x5.png");
    assert_eq!((width, colours.len()), (40, 200));
    assert_eq!(colours[196..], [[201, 0, 54, 255], [128, 128, 128, 255], [0; 4], [0; 4]]);
    let masks = picture(scratch, "aok/art/graphics/12-10x5-masks.png").1;
    assert_eq!(
        masks[196..],
        [[0, 0, 0, 255], [255, 0, 0, 255], [0, 128, 0, 255], [0, 0, 255, 255]]
    );
    assert_eq!(fs::read(scratch.path(&format!("aok/art/sounds/{VOICE}.wav"))).unwrap().len(), 52);
    assert_eq!(scratch.read("aok/art/music/track-open_song.mp3"), "music");
}

#[test]
fn an_install_converts_to_the_same_bytes_every_time() {
    let Some(scratch) = install() else { return };
    scratch.write("game/Taunt/07 Ahh.mp3", "speech");
    converts_in_full(&scratch);
    assert_eq!(picture(&scratch, "aok/art/terrain/15001.png").0, 128);
    assert_eq!(scratch.read("aok/art/sounds/taunt-07_ahh.mp3"), "speech");
    assert!(
        scratch.read("aok/art/sounds.nyan").contains("Taunt7(Sound, Taunt):\n    number = 7\n")
    );

    scratch.run(&["convert", "game/DATA/Empires2.dat", "-o", "again"]).succeeds();
    assert_eq!(scratch.read("aok/converted.txt"), scratch.read("again/converted.txt"));
    scratch.write("aok/art/graphics/12-10x5.png", "repainted");
    scratch.run(&["convert", "game", "-o", "aok"]).fails_saying(&["12-10x5.png", "--force"]);
}

#[test]
fn a_cd_converts_from_its_cabinet() {
    let Some(scratch) = with_dat("game/GAME/DATA/EMPIRES2.DAT") else { return };
    let names = archives().map(|(name, members)| (format!("Data\\{name}.drs"), drs(&members)));
    let mut files: Vec<_> =
        names.iter().map(|(name, bytes)| (name.as_str(), bytes.clone())).collect();
    files.extend([("BLENDOMATIC.DAT", blends(4, 31)), ("..\\stray.txt", vec![1])]);
    let cabinet = cabinet(&files);
    scratch.write("game/GAME/EMPIRES2.CAB", &cabinet);
    scratch.write("game/GAME/LANGUAGE.DLL", language());
    scratch.write("game/GAME/SOUND/STREAM/OPEN SONG.MP3", "music");
    converts_in_full(&scratch);

    scratch.write("game/GAME/EMPIRES2.CAB", &cabinet[..cabinet.len() / 2]);
    scratch.run(&["convert", "game", "-o", "aok"]).succeeds();
    assert_holds(&scratch, "aok/report.txt", &["GAME/EMPIRES2.CAB: cannot unpack"]);
}

#[test]
fn hd_editions_loose_files_convert() {
    let common = "game/Resources/_Common";
    let Some(scratch) = with_dat(&format!("{common}/DAT/Empires2_X1_P1.dat")) else { return };
    for (folder, members) in archives().into_iter().filter(|(name, _)| *name != "terrain") {
        let folder = folder.replace("Interfac", "Interface");
        for (extension, id, bytes) in members {
            scratch
                .write(&format!("{common}/drs/{folder}/{id}.{}", extension.to_uppercase()), bytes);
        }
    }
    let mut texture = Vec::new();
    png::Encoder::new(&mut texture, 1, 1).write_header().unwrap().write_image_data(&[9]).unwrap();
    scratch.write(&format!("{common}/Terrain/Textures/G_GRS_00_color.png"), &texture);
    scratch.write(&format!("{common}/DAT/blendomatic_x1.dat"), blends(4, 31));
    scratch.write(&format!("{common}/sound/Music/open song.mp3"), "music");
    let strings = format!("{TITLE} \"Bogenschütze\"\n10231 \"Briten\"\n7022 \"Webstuhl\"");
    scratch.write("game/Resources/DE/strings/key-value/key-value-strings-utf8.txt", strings);
    converts_in_full(&scratch);
    assert_eq!(fs::read(scratch.path("aok/art/terrain/hd-g_grs.png")).unwrap(), texture);
}

#[test]
fn damage_costs_only_the_item_and_is_reported_with_its_place() {
    let Some(scratch) = install() else { return };
    let broken = slp(4, [0, 0], 0, &[vec![(0, vec![0x8E])]]);
    // This archive is looked in before the one with the graphics.
    scratch.write("game/DATA/gamedata.drs", drs(&[("slp", WALKING, broken)]));
    scratch.write("game/DATA/terrain.Drs", "short");
    scratch.write("game/Language.DLL", &language()[..200]);
    scratch.run(&["convert", "game", "-o", "aok"]).succeeds();
    scratch.run(&["check", "aok", "--deny", "warnings"]).succeeds();
    let reported = [
        "DATA/gamedata.drs/12.slp (from offset 88): at offset 72, 0x8e is not a command",
        "12.slp, it does not play Walk",
        "DATA/terrain.Drs: at offset 0,",
        "Language.DLL: at offset 64,",
    ];
    assert_holds(&scratch, "aok/report.txt", &reported);
    assert_holds(&scratch, "aok/units/archer.nyan", &["name = \"Archer\"", "sprite = art."]);
}

#[test]
fn an_interface_has_no_media_and_a_mod_only_what_it_changes() {
    let Some(scratch) = install() else { return };
    scratch.run(&["convert", "game", "--interface", "-o", "names"]).succeeds();
    assert!(
        !scratch.path("names/art").exists() && !scratch.read("names/civs.nyan").contains("Briten")
    );

    scratch.write(
        "modded/data/empires2.dat",
        fs::read(scratch.path("game/DATA/Empires2.dat")).unwrap(),
    );
    let graphics =
        [("slp", STANDING, archer(200)), ("slp", WALKING, archer(7)), ("slp", 2, archer(8))];
    scratch.write("modded/data/graphics.drs", drs(&graphics));
    scratch.run(&["convert", "game", "-o", "aok"]).succeeds();
    scratch.run(&["convert", "modded", "--base", "game", "-o", "mod"]).succeeds();
    scratch.run(&["check", "aok", "mod", "--deny", "warnings"]).succeeds();
    let record = scratch.read("mod/converted.txt");
    let art = record.lines().filter_map(|line| line.split_once(" art/")).map(|(_, path)| path);
    let media: Vec<_> = art.filter(|path| !path.ends_with(".nyan")).collect();
    let expected = ["12-10x5-masks-modded", "12-10x5-modded", "2-10x5-masks", "2-10x5"];
    assert_eq!(media, expected.map(|name| format!("graphics/{name}.png")));
    assert!(!record.contains(" units/"), "{record}");
}

#[test]
fn a_civilisations_own_graphics_are_its_upgrade() {
    let Some(scratch) = install() else { return };
    // The first Archery Range, as the Japanese and the Britons build it.
    scratch
        .write("game/DATA/gamedata.drs", drs(&[("slp", 22, squares(1)), ("slp", 24, squares(1))]));
    scratch.run(&["convert", "game", "-o", "aok"]).succeeds();
    scratch.run(&["check", "aok", "--deny", "warnings"]).succeeds();
    let sheets = "art.buildings.archery_range";
    assert_holds(
        &scratch,
        "aok/buildings/archery_range.nyan",
        &[&format!("sprite = {sheets}.ArcheryRange\n")],
    );
    assert_holds(
        &scratch,
        "aok/civs.nyan",
        &[&format!("sprite = {sheets}.JapaneseArcheryRange\n")],
    );
}
