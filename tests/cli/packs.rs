//! How the command finds packs, and how it stands up to damaged ones.

use bartizan_rules::{Card, Pack, Progress, TextFile, check};
use bartizan_runtime::testing;

use crate::support::{Scratch, repository};

#[test]
fn the_pack_in_the_current_folder_is_the_default() {
    let scratch = Scratch::new();
    scratch.run(&["check"]).succeeds();
    scratch.write("pack.toml", "name = \"here\"\nversion = \"1.0.0\"\napi = \"1\"\n");
    scratch.write("a.nyan", "!version 1\nA(Nothing):\n    pass\n");
    scratch.run(&["check"]).fails_saying(&["--> a.nyan:2:3"]);
}

#[test]
fn installed_packs_are_found_by_name() {
    let scratch = Scratch::new();
    scratch.copy("examples/mods/crossbows", "home/packs/any name");
    scratch.write_mod("m", "crossbows", "A<crossbows.rules.Windlass>():\n    time = 5\n");
    scratch.run(&["check", "crossbows"]).succeeds();
    assert_eq!(scratch.run(&["show", "--pack", "m", "windlass", "--json"]).json()[0]["time"], 5);
    scratch.run(&["check", "crosbows"]).fails_saying(&["did you mean `crossbows`?"]);
    scratch.run(&["check", "m/rules.nyan"]).fails_saying(&["one rule file, not a pack"]);
}

/// Words that mean something somewhere in a pack.
const WORDS: &str = "0 -1 0.0001 255 65536 2147483648 inf None False {} o{} = += *= /= @= [*] Entity \
    Object Tech Upgrade Health Move Dead Job Site Variant Unit Player Resource AtLeast Game Model \
    Archer Hall Food without requires to at becomes abilities \"\" \"../x\" [] count player 1e99";

/// Drops, repeats or moves a line, or replaces a word, which mostly leaves a file that parses.
fn mutate(random: &mut fastrand::Rng, text: &str) -> String {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let (at, other) = (random.usize(..lines.len()), random.usize(..lines.len()));
    let words = |line: &str| -> Vec<String> {
        let words = line.split(|c: char| !c.is_alphanumeric() && !"._+*=".contains(c));
        words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
    };
    match random.u8(..6) {
        0 if lines.len() > 1 => drop(lines.remove(at)),
        1 => lines.insert(at, lines[other].clone()),
        2 => lines.swap(at, other),
        choice => {
            let stock = WORDS.split(' ').map(str::to_owned).collect();
            let new = random.choice(if choice == 3 { words(&lines[other]) } else { stock });
            if let Some((old, new)) = random.choice(words(&lines[at])).zip(new) {
                lines[at] = lines[at].replacen(&old, &new, 1);
            }
        }
    }
    lines.join("\n") + "\n"
}

/// The text files of a pack in the repository.
fn files(folder: &str) -> Vec<(String, String)> {
    let pack = Pack::open(&repository(folder)).unwrap();
    let manifest = std::fs::read_to_string(repository(folder).join("pack.toml")).unwrap();
    let rules = pack.rule_files().map(|(path, file)| (path.to_owned(), file.text.to_string()));
    rules.chain([("pack.toml".to_owned(), manifest)]).collect()
}

fn rounds(usual: u64) -> u64 {
    std::env::var("BARTIZAN_MUTATIONS").map_or(usual, |count| count.parse().unwrap())
}

#[test]
fn a_damaged_pack_is_refused_with_a_reason_or_else_plays() {
    let models = bartizan::library().open("models".as_ref()).unwrap();
    let sound =
        ["rulesets/marches", "examples/mods/crossbows", "examples/mods/forced_march"].map(files);
    let tests = Pack::open(&repository("examples/mods/crossbows")).unwrap().tests().to_vec();
    let (mut refused, mut played) = (0, 0);
    for seed in 0..rounds(120) {
        let (mut random, mut packs) = (fastrand::Rng::with_seed(seed), sound.clone());
        for _ in 0..random.usize(1..3) {
            let (_, text) = random.choice(packs.iter_mut().flatten().collect::<Vec<_>>()).unwrap();
            *text = mutate(&mut random, text);
        }
        let packs = packs.iter().map(|files| {
            Pack::from_files("pack", files.iter().map(|(path, text)| (&**path, text.as_bytes())))
        });
        let Ok(packs) = packs.collect::<Result<Vec<_>, _>>() else { continue };
        let checked = check([vec![models.clone()], packs].concat());
        let printed: Vec<_> = checked.diagnostics.iter().map(ToString::to_string).collect();
        let Some(rules) = checked.rules else {
            assert!(printed.iter().any(|text| text.starts_with("error")), "seed {seed}");
            refused += 1;
            continue;
        };
        let mut progress = Progress::new(&rules);
        progress.start(&rules, rules.civs.first());
        rules.roster().techs().for_each(|(tech, _)| drop(progress.complete(&rules, tech)));
        assert!(rules.roster().kinds().all(|it| Card::of_kind(&rules, &progress, it.id).is_some()));
        assert_eq!(testing::run(&rules, &tests[0], false).len(), 2);
        played += 1;
    }
    assert!(refused > 10 && played > 10, "{refused} refused, {played} played");
}

#[test]
fn a_damaged_test_file_passes_or_fails_with_a_place() {
    let packs = bartizan::library().stack(&[repository("examples/mods/crossbows")]).unwrap();
    let sound = packs.last().unwrap().tests()[0].text.to_string();
    let (rules, mut failed) = (check(packs).rules.unwrap(), 0);
    for seed in 0..rounds(200) {
        let mut random = fastrand::Rng::with_seed(seed);
        let text =
            (0..random.usize(1..3)).fold(sound.clone(), |text, _| mutate(&mut random, &text));
        let file = TextFile::decode("t.toml", text.as_bytes()).0;
        for failure in
            testing::run(&rules, &file, seed % 4 == 0).into_iter().flat_map(|it| it.failure)
        {
            assert!(
                failure.place.line > 0 && !failure.message.contains("twin"),
                "{failure}\n{text}"
            );
            failed += 1;
        }
    }
    assert!(failed > 50);
}
