//! Sheets cut from a pack's PNG files.

use std::f32::consts::FRAC_PI_4;
use std::fs;
use std::io::Write;

use bartizan_art::{Library, Look, SheetId};
use bartizan_rules::Pack;
use glam::Vec2;
use tempfile::TempDir;

use crate::{baked, rules};

const MANIFEST: &str = include_str!("../../../../rulesets/models/pack.toml");
const BLUE: [u8; 3] = [0, 60, 240];
/// The middle of the pixel to the right of the anchor and below it.
const HERE: Vec2 = Vec2::splat(0.5);

fn png(width: usize, pixels: &[[u8; 4]]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, (pixels.len() / width) as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(pixels.as_flattened()).unwrap();
    file
}

/// A pack whose `art/things.nyan` declares one sheet, and which has files beside that.
struct Shown {
    library: Library,
    sheet: SheetId,
    folder: TempDir,
}

impl Shown {
    fn new(zipped: bool, clips: &str, files: &[(&str, Vec<u8>)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let source = format!("!version 1\nThing(Sheet):{clips}");
        let mut files: Vec<_> =
            files.iter().map(|(name, it)| (format!("art/{name}"), &it[..])).collect();
        files.extend([
            ("pack.toml".into(), MANIFEST.as_bytes()),
            ("art/things.nyan".into(), source.as_bytes()),
        ]);
        let path = folder.path().join("pack");
        if zipped {
            let mut zip = zip::ZipWriter::new(fs::File::create(&path).unwrap());
            for (name, bytes) in files {
                zip.start_file(format!("top/{name}"), zip::write::SimpleFileOptions::default())
                    .unwrap();
                zip.write_all(bytes).unwrap();
            }
            zip.finish().unwrap();
        } else {
            fs::create_dir_all(path.join("art")).unwrap();
            files.iter().for_each(|(name, bytes)| fs::write(path.join(name), bytes).unwrap());
        }
        let (rules, mut library) = (rules(Pack::open(&path).unwrap()), Library::default());
        let sheet = library
            .add(&rules, rules.sprites().find(|(name, _)| name.short() == "Thing").unwrap().1);
        Self { library, sheet, folder }
    }

    /// The frame that faces `eighths` of a turn clockwise from the bottom of the screen.
    fn frame(&mut self, animation: &str, eighths: u8, phase: f32) -> bartizan_art::Frame {
        let heading = f32::from(3 + eighths) * FRAC_PI_4;
        baked(&mut self.library, self.sheet, Look { animation, heading, phase, facing: None })
    }
}

#[test]
fn columns_are_frames_and_rows_are_facings_of_which_some_are_mirrored() {
    let clips = "
    Walking(Clip):
        during = {Walk}
        image = \"walk.png\"
        frames = 2
        facings = 8
        mirrored = True
        anchor = \"0 0\"
        time = 3
";
    let pixels: Vec<_> = (0..20).map(|index| [index % 4, index / 4, 0, 255]).collect();
    for zipped in [false, true] {
        let mut shown = Shown::new(zipped, clips, &[("walk.png", png(4, &pixels))]);
        assert_eq!(shown.library.time(shown.sheet, "Walk"), Some(3.0));
        assert_eq!(shown.frame("Walk", 0, 0.0).pixel(HERE, BLUE), [0, 0, 0, 255]);
        assert_eq!(shown.frame("Walk", 3, 0.6).pixel(HERE + Vec2::X, BLUE), [3, 3, 0, 255]);
        let flipped = shown.frame("Walk", 7, 0.0);
        let row = [-2.0, -1.0, 0.0].map(|x| flipped.pixel(HERE + Vec2::X * x, BLUE));
        assert_eq!(row, [[1, 1, 0, 255], [0, 1, 0, 255], [0; 4]]);
        assert_eq!(shown.library.take_errors(), []);
    }
}

#[test]
fn clips_are_layered_and_masks_give_player_colour_and_shadow() {
    let clips = "
    Body(Clip):
        image = \"body.png\"
        masks = \"masks.png\"
        anchor = \"0 0\"
    Hat(Clip):
        image = \"hat.png\"
        anchor = \"-3 0\"
";
    let grey = |grey| [grey, grey, grey, 255];
    let (player, hat) = ([255, 0, 0, 255], [9, 8, 7, 255]);
    let files = [
        ("body.png", png(5, &[grey(128), grey(0), grey(255), grey(128), [0; 4]])),
        ("masks.png", png(5, &[player, player, player, player, [0, 255, 0, 255]])),
        ("hat.png", png(1, &[hat])),
    ];
    let frame = Shown::new(false, clips, &files).frame("Stand", 0, 0.0);
    let at = |x: u8| HERE + Vec2::X * f32::from(x);
    let row = [0, 1, 2, 3, 4].map(|x| frame.pixel(at(x), BLUE));
    assert_eq!(row, [[1, 60, 239, 255], grey(0), grey(255), hat, [0; 4]]);
    assert_eq!([frame.shadow(at(3)), frame.shadow(at(4))], [0.0, 1.0]);
}

#[test]
fn a_bad_picture_is_a_placeholder_and_one_warning() {
    let clips = "
    Body(Clip):
        image = \"body.png\"
        frames = 2
        facings = 2
";
    let good = png(2, &[[1; 4]; 4]);
    let cases = [
        (Some(good[..good.len() - 20].to_vec()), "body.png: "),
        (Some(png(3, &[[1; 4]; 6])), "3 x 2 does not divide into 2 columns and 2 rows"),
        (Some(png(4200, &[[1; 4]; 8400])), "more than 2040 pixels across"),
        (None, "body.png: "),
    ];
    for (file, cause) in cases {
        let mut shown = Shown::new(false, clips, &[("body.png", file.clone().unwrap_or_default())]);
        if file.is_none() {
            fs::remove_file(shown.folder.path().join("pack/art/body.png")).unwrap();
        }
        assert!(
            [0, 4].iter().all(|&it| shown.frame("Stand", it, 0.0).covers(Vec2::new(0.0, -9.0)))
        );
        let errors = shown.library.take_errors();
        assert!(errors.len() == 1 && errors[0].to_string().contains(cause), "{errors:?}");
    }
}
