//! Bakes small models written as a modder would write them, and the built-in ones.

mod sheets;

use std::path::Path;
use std::sync::Arc;

use bartizan_art::{Frame, Library, Look, SheetId};
use bartizan_rules::{Pack, Rules};
use glam::Vec2;

fn rules(pack: Pack) -> Arc<Rules> {
    let checked = bartizan_rules::check(vec![pack]);
    assert!(checked.diagnostics.is_empty(), "{:#?}", checked.diagnostics);
    checked.rules.unwrap()
}

/// Adds the model `Thing` of a rule file.
fn add(library: &mut Library, source: &str) -> SheetId {
    let manifest = include_str!("../../../../rulesets/models/pack.toml");
    let source = format!("!version 1\n{source}");
    // Any picture that the rules name is there, though empty.
    let pictures = source.split('"').filter(|text| text.ends_with(".png"));
    let files = [("pack.toml", manifest.as_bytes()), ("test.nyan", source.as_bytes())];
    let files = files.into_iter().chain(pictures.map(|name| (name, &[][..])));
    let rules = rules(Pack::from_files("test", files).unwrap());
    library.add(&rules, rules.sprites().find(|(name, _)| name.short() == "Thing").unwrap().1)
}

fn baked(library: &mut Library, sheet: SheetId, look: Look<'_>) -> Frame {
    library.frame(sheet, look);
    library.finish();
    Frame::clone(library.frame(sheet, look).unwrap())
}

fn bake(source: &str, look: Look<'_>) -> Frame {
    let mut library = Library::default();
    let sheet = add(&mut library, source);
    baked(&mut library, sheet, look)
}

const CUBE: &str = "
Thing(Model):
    Block(Cuboid):
        colour = \"#c04020\"
";

/// A ball out to each side, of which the right one rises as it walks.
const ARMS: &str = "
Left(Joint):
    pass
Right(Joint):
    opposite = Left
Thing(Model):
    Hands(Sphere):
        at = \"0 1 0.2\"
        size = \"0.2\"
        joint = Right
        mirror = True
    Raise(Pose):
        during = {Walk}
        moves = Right
        lift = \"0 1\"
";

#[test]
fn a_cube_fills_its_tile_is_lit_from_the_left_and_casts_a_shadow() {
    let frame = bake(CUBE, Look::STILL);
    let [low, high] = frame.body;
    assert!(low.distance(Vec2::new(-48.0, -24.0 - 58.8)) < 1.5, "{low}");
    assert!(high.distance(Vec2::new(48.0, 24.0)) < 1.5, "{high}");
    let [left, right] = [-24.0, 24.0].map(|x| frame.pixel(Vec2::new(x, -20.0), [0; 3]));
    assert!(left[0] > right[0] + 20 && left[0] > 2 * left[1], "{left:?} {right:?}");
    assert!(frame.shadow(Vec2::new(62.0, -12.0)) > 0.3);
    assert!(frame.shadow(Vec2::new(-40.0, 20.0)) < 0.05);
    assert!(frame.colour.iter().any(|pixel| (1..255).contains(&pixel[3])), "edges are smooth");
}

#[test]
fn player_parts_take_the_colour_they_are_given() {
    let frame = bake(&format!("{CUBE}        player = True\n"), Look::STILL);
    let [red, green, blue, _] = frame.pixel(Vec2::new(0.0, -58.0), [0, 0, 255]);
    assert!((red, green) == (0, 0) && blue > 60);
}

#[test]
fn poses_move_one_side_and_missing_ones_stand() {
    let (right, left) = (Vec2::new(-48.0, 12.0), Vec2::new(48.0, -36.0));
    let at = |animation| bake(ARMS, Look { animation, phase: 0.55, ..Look::STILL });
    let (walking, striking) = (at("Walk"), at("Strike"));
    assert!(striking.covers(right) && striking.covers(left));
    assert!(!walking.covers(right) && walking.covers(right - Vec2::Y * 59.0));
    assert!(walking.covers(left));
}

#[test]
fn a_heading_turns_the_model() {
    let frame = bake(ARMS, Look { heading: 0.0, ..Look::STILL });
    assert!(frame.covers(Vec2::new(48.0, 12.0)) && !frame.covers(Vec2::new(-48.0, 12.0)));
}

#[test]
fn only_a_changed_model_is_baked_again() {
    let mut library = Library::default();
    let first = add(&mut library, CUBE);
    assert!(library.frame(first, Look::STILL).is_none(), "asking does not wait");
    let key = baked(&mut library, first, Look::STILL).key;

    let same = add(&mut library, &format!("# A comment.\n{CUBE}"));
    assert_eq!(library.frame(same, Look::STILL).map(|frame| frame.key), Some(key));
    assert!(!library.is_baking());
    let changed = add(&mut library, &CUBE.replace("c04020", "c04021"));
    assert_ne!(baked(&mut library, changed, Look::STILL).key, key);
}

#[test]
fn extreme_models_bake_within_bounds() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..16 {
        let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
        let vectors = ["0", "360", "-360", "0 360 0", "1e-30", "0.3 1 2"];
        let arrangement = ["at", "turn", "step", "scatter"].map(|member| (member, pick(&vectors)));
        let mut lines: Vec<_> = arrangement.iter().map(|(m, v)| format!("{m} = \"{v}\"")).collect();
        lines.push(format!("scale = {}", pick(&["0.01", "1", "16"])));
        lines.push(format!("copies = {}", pick(&["0", "1", "3", "256"])));
        lines.push(format!("around = {}", pick(&["1", "64"])));
        let source = format!(
            "Many(Arrangement):\n    {}\nThing(Model, Many):\n    Bit({}, Many):\n        \
             size = \"{}\"\n        taper = {}\n        pattern = {}\n        grain = 0.005\n",
            lines.join("\n    "),
            pick(&["Cuboid", "Cylinder", "Sphere", "Roof"]),
            pick(&vectors),
            pick(&["0", "1", "4"]),
            pick(&["Leafy", "Coursed", "Thatched"]),
        );
        let frame = bake(&source, Look::STILL);
        assert!(frame.width.max(frame.height) < 2048, "{source}");
        assert_eq!(frame.colour.len(), (frame.width * frame.height) as usize);
    }
}

#[test]
fn every_built_in_model_has_a_detailed_picture() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../rulesets/models");
    let rules = rules(Pack::open(&folder).unwrap());
    let bases = ["Building", "Machine"];
    let mut library = Library::default();
    let shown = rules.sprites().filter(|(name, _)| {
        let path: Vec<_> = name.as_str().split('.').collect();
        matches!(path[..], [_, file, name] if !["parts", "figures"].contains(&file) && !bases.contains(&name))
    });
    let sheets: Vec<_> = shown.map(|(name, sprite)| (name, library.add(&rules, sprite))).collect();
    assert!(sheets.len() >= 62);
    for (name, sheet) in sheets {
        let frame = baked(&mut library, sheet, Look::STILL);
        let shades: std::collections::HashSet<_> = frame.colour.iter().collect();
        assert!(shades.len() > 30, "{} has {} shades", name.as_str(), shades.len());
    }
}

#[test]
fn the_manual_s_examples_bake() {
    let manual = include_str!("../../../../docs/art.md");
    let examples: String =
        manual.split("```nyan\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    let frame = bake(&format!("{examples}\nThing(Sentry):\n    pass\n"), Look::STILL);
    assert!(frame.covers(Vec2::new(0.0, -25.0)));
}

#[test]
fn a_bake_is_kept_on_disk_and_a_damaged_file_only_costs_another() {
    let folder = tempfile::tempdir().unwrap();
    let cached = || {
        let mut library = Library::cached_in(folder.path().to_owned());
        let sheet = add(&mut library, CUBE);
        format!("{:?}", baked(&mut library, sheet, Look::STILL))
    };
    let fresh = cached();
    let file = folder.path().read_dir().unwrap().next().unwrap().unwrap().path();
    let written = || file.metadata().unwrap().modified().unwrap();
    std::fs::File::options()
        .write(true)
        .open(&file)
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    assert!(cached() == fresh && written() == std::time::UNIX_EPOCH);
    let bytes = std::fs::read(&file).unwrap();
    std::fs::write(&file, &bytes[..bytes.len() / 2]).unwrap();
    assert!(cached() == fresh && std::fs::read(&file).unwrap() == bytes);
}

#[test]
fn a_part_may_be_shown_in_one_animation_alone() {
    let source =
        format!("{CUBE}    Load(Sphere):\n        at = \"0 0 2\"\n        shown = {{Haul}}\n");
    let top = |animation| bake(&source, Look { animation, ..Look::STILL }).body[0].y;
    assert!(top("Haul") < top("Stand") - 40.0);
}

#[test]
fn every_built_in_sound_is_audible_and_ends_in_silence() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../rulesets/models");
    let rules = rules(Pack::open(&folder).unwrap());
    for sound in rules.media.sounds.iter().filter(|it| !it.tones.is_empty()) {
        let samples = bartizan_art::synthesize(sound);
        let peak = |samples: &[f32]| samples.iter().fold(0.0, |peak, it| it.abs().max(peak));
        let (whole, end) = (peak(&samples), peak(&samples[samples.len() - 8..]));
        assert!(whole > 0.05 && end < 0.02, "{}: {whole}, {end}", sound.object.as_str());
    }
}
