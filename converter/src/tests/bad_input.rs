//! Damaged dats, and folders that must not be harmed.

use std::fs;
use std::io::Read;

use super::{Workshop, real_dat};
use crate::dat::synthetic::{Synthetic, deflate};
use crate::dat::{Dat, DatError, MAX_INFLATED};
use crate::{ConvertError, Options};

fn refusal(file: &[u8]) -> String {
    Dat::parse(file).err().expect("a refusal").to_string()
}

#[test]
fn other_games_are_refused_by_name() {
    assert!(refusal(&deflate(b"VER 7.8\0....")).contains("Definitive Edition (VER 7.8)"));
    assert!(refusal(&deflate(b"VER 3.7\0....")).contains("the first Age of Empires"));
    for file in [&b""[..], b"plain text", &deflate(b"deflated text")] {
        assert_eq!(Dat::parse(file).err(), Some(DatError::NotADat));
    }
}

#[test]
fn damage_is_placed_by_section_and_offset() {
    let whole = Synthetic::small(32, 32).inflated();
    for length in (8..whole.len()).step_by(97) {
        let Err(DatError::Damaged { offset, .. }) = Dat::from_inflated(&whole[..length]) else {
            panic!("{length} bytes were not refused");
        };
        assert!(offset <= length.max(10));
    }
    assert!(refusal(&deflate(&whole[..whole.len() - 50])).contains("in its techs section"));
    assert!(refusal(&deflate(&[&whole[..], b"!"].concat())).contains("1 bytes follow the end"));
}

#[test]
fn a_vast_count_and_a_vast_inflation_are_refused() {
    let mut bytes = Synthetic::small(32, 32).inflated();
    // The effects are seven, and follow the empty list of random maps.
    let count = bytes
        .windows(12)
        .position(|window| window == [0, 0, 0, 0, 0, 0, 0, 0, 7, 0, 0, 0])
        .unwrap()
        + 8;
    bytes[count..count + 4].fill(0xff);
    assert!(refusal(&deflate(&bytes)).contains("effects section"));
    bytes.resize(MAX_INFLATED as usize + 1, 0);
    assert_eq!(Dat::parse(&deflate(&bytes)).err(), Some(DatError::TooLarge));
}

#[test]
fn a_mutated_dat_is_refused_or_converts_to_rules_that_load() {
    let mut dat = Synthetic::small(41, 42);
    dat.techs[0].effect.extend([
        (4, -1, 6, 9, 1025.0),
        (5, 3, -1, 13, 1.5),
        (1, 36, 1, -1, 5.0),
        (101, 0, 0, 1, -5.0),
        (2, 6, 1, -1, 0.0),
    ]);
    let whole = dat.inflated();
    // Before this there are only terrains and padding.
    let start = whole.len() - 8800;
    let (mut random, mut converted) = (fastrand::Rng::with_seed(4), 0);
    for _ in 0..200 {
        let mut bytes = whole.clone();
        for _ in 0..random.usize(1..40) {
            let value = [0, 1, 2, 3, 4, 5, 6, 0x7f, 0xff, random.u8(..)][random.usize(..10)];
            let (index, before) = (random.usize(start..whole.len()), bytes.clone());
            bytes[index] = value;
            // Most changes are kept only if the file still reads, or few would get any further.
            if Dat::from_inflated(&bytes).is_err() && random.u8(..20) > 0 {
                bytes = before;
            }
        }
        let workshop = Workshop::new();
        match workshop.convert(&deflate(&bytes), "game", &Options::default()) {
            Ok(_) => converted += usize::from(!workshop.rules(&["game"]).packs().is_empty()),
            Err(_) => assert!(!workshop.path("game").exists()),
        }
    }
    assert!(converted > 100, "{converted}");
}

/// Records and upgrades linked at random, as no tidy dat has them but a long-lived mod may.
#[test]
fn a_tangled_dat_converts_whole_and_as_a_mod_without_a_warning() {
    let Some(file) = real_dat("aok.dat") else { return };
    let mut whole = Vec::new();
    flate2::read::DeflateDecoder::new(&file[..]).read_to_end(&mut whole).unwrap();
    let workshop = Workshop::new();
    workshop.convert(&file, "base", &Options::default()).unwrap();
    // The upgrade commands among gates and Town Centers, found by their bytes.
    let upgrades =
        [(64, 63), (88, 85), (659, 660), (78, 67), (490, 491), (109, 71), (621, 617), (618, 614)];
    for (seed, (from, to)) in (0..).zip(upgrades) {
        let command = [&[3][..], &i16::to_le_bytes(from), &i16::to_le_bytes(to)].concat();
        let at =
            whole.windows(5).skip(700_000).position(|window| window == command).unwrap() + 700_000;
        let mut bytes = whole.clone();
        let other: i16 =
            fastrand::Rng::with_seed(seed).choice([64, 78, 487, 109, 83, 143, 363]).unwrap();
        bytes[at + 3..at + 5].copy_from_slice(&other.to_le_bytes());
        let name = format!("tangle{seed}");
        if seed % 2 == 0 {
            workshop.convert_mod(&deflate(&bytes), &name, "base");
        } else {
            let options = Options { name: Some(name.clone()), ..Options::default() };
            workshop.convert(&deflate(&bytes), &name, &options).unwrap();
        }
        let diagnostics = workshop.check(&[&name]).diagnostics;
        assert!(diagnostics.is_empty(), "{from} to {other}: {}", diagnostics[0]);
    }
}

#[test]
fn only_an_untouched_conversion_is_overwritten_without_force() {
    let (workshop, mut dat, gently) =
        (Workshop::new(), Synthetic::small(32, 32), Options::default());
    let forcibly = Options { force: true, ..Options::default() };
    workshop.convert(&dat.file(), "game", &gently).unwrap();
    dat.edit(5, |soldier| soldier.code = b"WARD".to_vec());
    workshop.convert(&dat.file(), "game", &gently).unwrap();
    assert!(!workshop.path("game/units/guard.nyan").exists());

    fs::write(workshop.path("game/units/ward.nyan"), "my work").unwrap();
    let Err(ConvertError::Edited { file, .. }) = workshop.convert(&dat.file(), "game", &gently)
    else {
        panic!()
    };
    assert_eq!(
        (file.as_str(), fs::read_to_string(workshop.path("game").join(&file)).unwrap().as_str()),
        ("units/ward.nyan", "my work")
    );
    workshop.convert(&dat.file(), "game", &forcibly).unwrap();
    workshop.rules(&["game"]);

    fs::create_dir(workshop.path("papers")).unwrap();
    fs::write(workshop.path("papers/thesis.txt"), "mine").unwrap();
    assert!(matches!(
        workshop.convert(&dat.file(), "papers", &gently),
        Err(ConvertError::Foreign(_))
    ));
    workshop.convert(&dat.file(), "papers", &forcibly).unwrap();
    assert_eq!(fs::read_to_string(workshop.path("papers/thesis.txt")).unwrap(), "mine");
}
