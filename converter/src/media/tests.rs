//! A game's folder made of nothing but made-up files.

use std::fs;

use super::formats::synthetic::{cabinet, drs, palette, squares, wav};
use crate::dat::synthetic::Synthetic;
use crate::{Options, convert, convert_into};

fn interface(cursors: u8) -> Vec<u8> {
    drs(&[("bina", 50500, palette()), ("slp", 51000, squares(cursors)), ("wav", 50300, wav())])
}

fn game() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("Data")).unwrap();
    fs::write(folder.path().join("Data/empires2.dat"), Synthetic::small(32, 32).file()).unwrap();
    folder
}

#[test]
fn a_kept_conversion_serves_until_the_media_change() {
    let (game, packs) = (game(), tempfile::tempdir().unwrap());
    let convert = |cursors| {
        fs::write(game.path().join("Data/interfac.drs"), interface(cursors)).unwrap();
        let pack = convert_into(game.path(), packs.path()).unwrap();
        let last = pack.join(format!("art/interface/51000-{}.png", cursors - 1));
        (pack, fs::metadata(last).unwrap().modified().unwrap())
    };
    let first = convert(1);
    assert_eq!(convert(1), first);
    assert_ne!(convert(2).0, first.0);
}

#[test]
fn no_damage_to_a_cabinet_stops_the_conversion() {
    let (game, out) = (game(), tempfile::tempdir().unwrap());
    let whole = cabinet(&[("sounds.drs", drs(&[])), ("INTERFAC.DRS", interface(1))]);
    let mut random = fastrand::Rng::with_seed(4);
    for round in 0..60 {
        let mut file = whole.clone();
        if round > 0 {
            file[random.usize(..120)] = random.u8(..);
        }
        fs::write(game.path().join("empires2.cab"), file).unwrap();
        convert(game.path(), out.path(), &Options::default()).unwrap();
        assert!(round > 0 || out.path().join("art/sounds/50300.wav").exists());
    }
}
