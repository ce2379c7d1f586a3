//! Recording a match and playing it again.

use std::path::PathBuf;

use bartizan_rules::{Library, Pack};
use bartizan_runtime::{Archive, Driver, LoadError, Playback, Session};
use bartizan_sim::{Hash, PlayerId};
use fastrand::Rng;

use crate::chaos::any_command;
use crate::{marches_with, mutated, skirmish};

const SWIFT: &str = "Swift<marches.units.Villager.Legs>():\n    speed = 2\n";

struct Recording {
    folder: tempfile::TempDir,
    path: PathBuf,
    /// The hash at some ticks, after the commands given there.
    hashes: Vec<(u64, Hash)>,
}

impl Recording {
    /// Five minutes with random commands, a reload, and a seat that changes hands.
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut random, mut hashes) =
            (folder.path().join("a.replay"), Rng::with_seed(1), Vec::new());
        let mut session = skirmish(&marches_with(""), 4);
        session.record(&path, None).unwrap();
        for round in 0..20 {
            (0..random.u32(1..1900)).for_each(|_| _ = session.tick());
            for _ in 0..10 {
                let (seat, command) = any_command(&session.view(), &mut random);
                _ = session.command(seat, &command);
            }
            match round {
                8 => session.reload(&marches_with(SWIFT)).unwrap(),
                12 => session.take_over(PlayerId(2)),
                _ => {}
            }
            hashes.push((session.view().tick(), session.hash()));
        }
        Self { folder, path, hashes }
    }

    /// It is opened with no pack at hand: the file has their text.
    fn open(&self) -> Result<Playback, LoadError> {
        Playback::open(&self.path, &Archive::default())
    }
}

fn finish(mut playback: Playback) -> Playback {
    while !playback.is_over() {
        playback.play_tick();
    }
    playback
}

#[test]
fn a_replay_plays_the_same_forwards_and_from_any_tick_and_can_be_taken_over() {
    let recording = Recording::new();
    let mut playback = finish(recording.open().unwrap());
    let (last, hash) = *recording.hashes.last().unwrap();
    assert_eq!((playback.ticks(), playback.session().hash()), ([0, last, last], hash));
    let mut hashes = recording.hashes.clone();
    Rng::with_seed(2).shuffle(&mut hashes);
    for (tick, hash) in hashes.into_iter().take(8) {
        playback.seek(tick).unwrap();
        assert_eq!(playback.session().hash(), hash, "tick {tick}");
    }
    assert!(playback.flaw().is_none() && playback.divergence().is_none());

    let mut own = Session::load(playback.session().rules(), &playback.session().save()).unwrap();
    own.take_over(PlayerId(1));
    assert_eq!([1, 2].map(|seat| own.difficulty(PlayerId(seat)).is_some()), [false, true]);
    assert_eq!(own.hash(), playback.session().hash());
}

#[test]
fn a_crash_leaves_a_playable_file_and_damage_is_told_from_that() {
    let (recording, mut random) = (Recording::new(), Rng::with_seed(1));
    let whole = std::fs::read(&recording.path).unwrap();
    std::fs::write(&recording.path, &whole[..whole.len() - 2000]).unwrap();
    let playback = finish(recording.open().unwrap());
    assert!(
        matches!(playback.flaw(), Some(LoadError::CutShort)) && playback.divergence().is_none()
    );
    assert!(playback.ticks()[1] > recording.hashes[10].0);
    for _ in 0..40 {
        let damaged = mutated(&whole, &mut random);
        std::fs::write(&recording.path, &damaged).unwrap();
        let flaw = recording.open().map_or_else(Some, |playback| playback.flaw().cloned());
        assert!(flaw.is_some() || damaged.starts_with(&whole));
        assert!(!matches!(flaw, Some(LoadError::CutShort)) || damaged.len() < whole.len());
    }
    drop(recording.folder);
}

/// A converted pack's text is in no replay, so this one can be swapped for another unnoticed. That
/// is as good as a release whose simulation differs.
#[test]
fn a_simulation_that_differs_is_named_by_its_first_tick_and_returns_to_each_snapshot() {
    let rulesets = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../rulesets");
    let stack = |rules: &str| {
        let mut packs =
            Library::new(Some(rulesets.clone()), Vec::new()).stack(&["marches".into()]).unwrap();
        let manifest = "name = 'data'\nversion = '1.0.0'\napi = '1'\nconverted = true\n[dependencies]\nmarches = '*'";
        let rules = format!("!version 1\n{rules}");
        packs.push(
            Pack::from_files(
                "data",
                [("pack.toml", manifest.as_bytes()), ("a.nyan", rules.as_bytes())],
            )
            .unwrap(),
        );
        packs
    };
    let rules = |text| bartizan_rules::check(stack(text)).rules.unwrap();
    let folder = tempfile::tempdir().unwrap();
    let (path, mut session, mut other) =
        (folder.path().join("a"), skirmish(&rules(""), 4), skirmish(&rules(SWIFT), 4));
    session.record(&path, None).unwrap();
    let mut first = None;
    for tick in 1..=7500 {
        session.tick();
        other.tick();
        let places = |it: &Session| Vec::from_iter(it.view().entities().map(|it| it.at));
        first = first.or_else(|| (places(&session) != places(&other)).then_some(tick));
    }
    session.stop_recording().unwrap();

    let missing = Playback::open(&path, &Archive::default()).err().unwrap();
    assert!(missing.to_string().contains("`data` 1.0.0"), "{missing}");
    let home = Some(folder.path().to_owned());
    let archive = Archive::new(Library::default(), stack(SWIFT), home);
    let mut playback = Playback::open(&path, &archive).unwrap();
    let mut returns = 0;
    while !playback.is_over() {
        let leaps = playback.session().leaps();
        playback.play_tick();
        returns += playback.session().leaps() - leaps;
    }
    assert_eq!(playback.divergence().map(|it| it.tick), first);
    assert!(returns > 0 && playback.ticks()[1] == 7500);

    // With the rules kept in the data folder, an edit to the pack does not matter.
    archive.keep(session.rules()).unwrap();
    let playback = finish(Playback::open(&path, &archive).unwrap());
    assert_eq!((playback.divergence(), playback.session().hash()), (None, session.hash()));
}
