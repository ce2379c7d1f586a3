//! Each reader against real files where there are any, made-up ones, and damaged ones.

use std::io::Cursor;

use super::palette::Palette;
use super::slp::Pixel::{self, Clear, Indexed, Outline, Player, Rgba, Shadow};
use super::{Damage, blend, drs, slp, strings, synthetic, wav};
use crate::dat::Dat;
use crate::media::pictures;
use crate::tests::{real_dat, real_file};

fn census(pixels: &[Pixel]) -> [usize; 5] {
    let class = |pixel: &Pixel| match pixel {
        Indexed(_) | Rgba(_) => 0,
        Player(_) => 1,
        Outline => 2,
        Shadow => 3,
        Clear => 4,
    };
    [0, 1, 2, 3, 4].map(|wanted| pixels.iter().filter(|pixel| class(pixel) == wanted).count())
}

#[test]
fn the_real_archer_has_its_known_frames() {
    let Some(file) = real_file("slp/archer-12.slp") else { return };
    let frames = slp::frames(&file).unwrap();
    let shapes = [0, 15, 49].map(|i| (frames[i].width, frames[i].height, frames[i].hotspot));
    assert_eq!(
        (frames.len(), shapes),
        (50, [(20, 48, [10, 38]), (30, 45, [17, 35]), (24, 53, [14, 38])])
    );
    assert_eq!(census(&frames[15].pixels), [411, 51, 156, 0, 732]);
    let all: Vec<Pixel> = frames.into_iter().flat_map(|frame| frame.pixels).collect();
    assert_eq!(census(&all)[..4], [21861, 2396, 9063, 0]);
    let shades: Vec<u8> = (0..=255).filter(|&shade| all.contains(&Player(shade))).collect();
    assert_eq!(shades, [0, 1, 2, 3, 4, 5, 6, 7]);
}

#[test]
fn frame_15_of_the_real_archer_equals_its_png() {
    let files = ["slp/archer-12.slp", "palette/50500.pal", "slp/archer-12-frame15.png"];
    let [Some(sprite), Some(palette), Some(png)] = files.map(real_file) else { return };
    let mut reader = png::Decoder::new(Cursor::new(png)).read_info().unwrap();
    let mut expected = vec![[0; 4]; 30 * 45];
    reader.next_frame(expected.as_flattened_mut()).unwrap();
    expected.iter_mut().filter(|pixel| pixel[3] == 0).for_each(|pixel| *pixel = [0; 4]);
    let (frames, palette) = (slp::frames(&sprite).unwrap(), Palette::parse(&palette).unwrap());
    let drawn = frames[15].pixels.iter().map(|&pixel| pictures::colour(pixel, &palette, Some(16)));
    assert_eq!(drawn.collect::<Vec<_>>(), expected);
}

#[test]
fn the_real_logo_has_true_colour() {
    let Some(file) = real_file("slp/eslogo1.slp") else { return };
    let frames = slp::frames(&file).unwrap();
    assert_eq!((frames.len(), frames[0].pixels[0]), (2, Rgba([255, 252, 249, 255])));
    for frame in frames {
        assert_eq!((frame.width, frame.height, frame.hotspot), (127, 92, [0, 0]));
        assert!(frame.pixels.iter().all(|pixel| matches!(pixel, Rgba([.., 255]))));
    }
}

#[test]
fn the_real_palettes_and_player_colours_read() {
    let files = ["50500", "simple", "empty"].map(|name| real_file(&format!("palette/{name}.pal")));
    let ([Some(game), Some(simple), Some(empty)], Some(dat)) = (files, real_dat("aok.dat")) else {
        return;
    };
    let [game, simple, empty] = [game, simple, empty].map(|file| Palette::parse(&file).unwrap().0);
    assert_eq!([game.len(), simple.len(), empty.len()], [256, 8, 0]);
    assert_eq!([game[0], game[255], simple[0], simple[7]], [[0; 3], [255; 3], [0; 3], [255; 3]]);
    let known = [[0, 0, 82], [74, 121, 208], [255, 0, 0], [0, 172, 150]];
    assert_eq!([16, 20, 36, 100].map(|index| game[index]), known);

    let dat = Dat::parse(&dat).unwrap();
    assert_eq!(
        (dat.colour_ramps.len(), &dat.colour_ramps[..8]),
        (11, &[16, 32, 48, 64, 96, 112, 128, 80][..])
    );
    let water = &dat.terrains[1].art;
    assert_eq!(
        (water.sprite, water.priority, water.blend_mode, water.side),
        (Some(15002), 36, 3, 10)
    );
    assert_eq!(dat.terrains[5].art.drawn_as, Some(10.into()));
}

/// Every command of an 8-bit frame, with what it draws.
fn commands() -> Vec<(Vec<u8>, Vec<Pixel>)> {
    vec![
        (vec![0x08, 0, 9], vec![Indexed(0), Indexed(9)]),
        (vec![0x0D], vec![Clear; 3]),
        (vec![0x01, 70], vec![Clear; 70]),
        ([vec![0x12, 1], vec![5; 257]].concat(), vec![Indexed(5); 257]),
        (vec![0x13, 2], vec![Clear; 258]),
        (vec![0x26, 0, 7], vec![Player(0), Player(7)]),
        (vec![0x06, 1, 3], vec![Player(3)]),
        (vec![0x37, 4], vec![Indexed(4); 3]),
        (vec![0x07, 20, 4], vec![Indexed(4); 20]),
        (vec![0x2A, 1], vec![Player(1); 2]),
        (vec![0x0A, 17, 1], vec![Player(1); 17]),
        (vec![0x2B, 0x0B, 30], vec![Shadow; 32]),
        (vec![0x4E, 0x5E, 3, 0x6E, 0x7E, 2], vec![Outline; 7]),
        (vec![0x2E, 0x3E, 0x0E, 0x17, 1, 0x1E, 0x17, 2], vec![Indexed(1)]),
    ]
}

#[test]
fn every_command_draws_what_it_should() {
    let row = |properties, commands: &[u8], drawn: &[Pixel]| {
        let rows = vec![(1, [commands, &[0x1B]].concat()), (0x8000, vec![0xFE])];
        let frames =
            slp::frames(&synthetic::slp(drawn.len() + 3, [0, 0], properties, &[rows])).unwrap();
        let expected = [&[Clear], drawn, &[Shadow], &vec![Clear; drawn.len() + 4]].concat();
        assert_eq!(frames[0].pixels, expected, "{commands:x?}");
    };
    commands().iter().for_each(|(commands, drawn)| row(0, commands, drawn));
    row(
        7,
        &[0x04, 1, 2, 3, 4, 0x27, 5, 6, 7, 8],
        &[Rgba([3, 2, 1, 4]), Rgba([7, 6, 5, 8]), Rgba([7, 6, 5, 8])],
    );
    row(7, &[0x9E, 1, 1, 2, 3, 55], &[Rgba([3, 2, 1, 200])]);
}

#[test]
fn a_bad_sprite_is_refused_with_its_offset() {
    let error = |file: &[u8]| slp::frames(file).unwrap_err().to_string();
    let row = |commands: Vec<u8>| error(&synthetic::slp(4, [0, 0], 0, &[vec![(0, commands)]]));
    assert_eq!(row(vec![0x4E, 0x8E]), "at offset 73, 0x8e is not a command");
    assert_eq!(row(vec![0x5B]), "at offset 72, a row runs past the edge of its frame");
    assert!(row(vec![0x2E; 99]).contains("a row has no end"));
    assert!(error(b"4.2P").contains("Definitive Edition"));
    assert!(error(b"2.0N\xff\xff\xff\xff").starts_with("at offset 32,"));
    let vast = vec![vec![(0x8000, Vec::new()); 4096]; 2];
    assert!(error(&synthetic::slp(4096, [0, 0], 0, &vast)).contains("more than 33554432 pixels"));
}

fn entries(file: &[u8]) -> Result<Vec<drs::Entry>, Damage> {
    drs::entries(Cursor::new(file), file.len())
}

#[test]
fn an_archive_lists_what_it_knows_and_checks_its_counts() {
    let mut file =
        synthetic::drs(&[("wav", 7, vec![1, 2]), ("shp", 1, vec![3]), ("bina", 7, vec![4])]);
    let listed = entries(&file).unwrap().into_iter();
    let listed: Vec<_> =
        listed.map(|it| (it.kind, it.id, file[it.offset as usize], it.size)).collect();
    assert_eq!(listed, [(drs::Kind::Sound, 7, 1, 2), (drs::Kind::Binary, 7, 4, 1)]);
    file[72..76].fill(0xFF);
    assert_eq!(entries(&file).unwrap_err().offset, 100);
}

#[test]
fn blend_masks_are_diamonds_that_are_white_where_the_neighbour_shows() {
    let modes = blend::modes(&synthetic::blends(2, 3)).unwrap();
    let (first, rest) = modes[1].pixels.split_at(97 * 49);
    assert_eq!(first.iter().filter(|&&pixel| pixel == 255).count(), 2353);
    assert_eq!([first[47], first[48], first[24 * 97], first[48 * 97 + 48]], [0, 255, 255, 255]);
    assert_eq!(rest, vec![0; 2 * 97 * 49]);
}

#[test]
fn diamonds_become_the_squares_of_a_texture_with_no_gaps() {
    let (tiles, palette) =
        (slp::frames(&synthetic::tiles(4)), Palette::parse(&synthetic::palette()));
    let texture = pictures::texture(&tiles.unwrap(), 2, &palette.unwrap());
    let tile = |index: usize| (index % 128 / 64 + index / 128 / 64 * 2) as u8;
    let expected: Vec<_> = (0..128 * 128).map(tile).map(|it| [it, 0, 255 - it, 255]).collect();
    assert!(texture.pixels == expected);
}

#[test]
fn a_sound_gets_true_sizes() {
    let tidied = wav::tidied(&synthetic::wav()).unwrap();
    assert!(
        tidied.starts_with(b"RIFF\x2c\0\0\0WAVEfmt ")
            && tidied.ends_with(b"data\x08\0\0\x0012345678")
    );
    assert_eq!((tidied.len(), wav::tidied(&tidied)), (52, Ok(tidied)));
}

const KEY_VALUES: &str = "\u{feff}1 \"One\"\r\n// 2 \"no\"\n\nNAME \"no\"\n3\t\"a\\n\\\"b\\\\\" // \"c\"\n4 \"open\n1 \"Uno\"";

#[test]
fn strings_are_read_by_number() {
    let table = |pairs: [(u32, &str); 2]| pairs.map(|(id, text)| (id, text.to_owned())).into();
    let dll = synthetic::dll(&[(5083, "Bogenschütze"), (16, "弓兵")]);
    assert_eq!(strings::from_dll(&dll), Ok(table([(16, "弓兵"), (5083, "Bogenschütze")])));
    assert_eq!(
        strings::from_key_values(KEY_VALUES.as_bytes()),
        table([(1, "Uno"), (3, "a\n\"b\\")])
    );
}

#[test]
fn no_damage_makes_a_reader_panic() {
    type Read = fn(&[u8]) -> Result<(), Damage>;
    let rows = commands().into_iter().map(|(commands, _)| (1, commands)).collect();
    let samples: [(Vec<u8>, Read); 7] = [
        (synthetic::drs(&[("slp", 1, vec![0; 9]), ("wav", 2, vec![1])]), |it| {
            entries(it).map(drop)
        }),
        (synthetic::slp(300, [3, 4], 0, &[rows]), |file| {
            let frames = slp::frames(file)?;
            assert!(frames.iter().all(|it| it.pixels.len() == it.width * it.height));
            Ok(())
        }),
        (synthetic::palette(), |it| Palette::parse(it).map(drop)),
        (synthetic::blends(1, 1), |it| blend::modes(it).map(drop)),
        (synthetic::wav(), |it| wav::tidied(it).map(drop)),
        (synthetic::dll(&[(1, "one"), (99, "two")]), |it| strings::from_dll(it).map(drop)),
        (KEY_VALUES.into(), |it| {
            strings::from_dll(it).map(drop).inspect_err(|_| _ = strings::from_key_values(it))
        }),
    ];
    let mut random = fastrand::Rng::with_seed(4);
    for (sample, read) in samples {
        let mut refused = 0;
        for _ in 0..2000 {
            let mut file = sample.clone();
            for _ in 0..random.usize(1..4) {
                // Headers hold the counts, so they get half of the damage.
                let within = if random.bool() { file.len() } else { file.len().min(96) };
                let start = random.usize(..within);
                let end = file.len().min(start + random.usize(1..5));
                file[start..end].fill([0, 0xFF, 0x7F, b'9', random.u8(..)][random.usize(..5)]);
            }
            file.truncate(random.usize(..4 * sample.len()));
            if let Err(damage) = read(&file) {
                assert!(damage.to_string().starts_with("at offset "));
                refused += 1;
            }
        }
        assert!(refused > 200, "only {refused} were refused");
    }
}
