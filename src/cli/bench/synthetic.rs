//! A large rule set in plain nyan, shaped like converted game data: many small files that import
//! one another, full of small nested objects with qualified members.

use std::fs;
use std::io::Result;
use std::path::Path;

/// The file that imports all the others.
pub(super) const ENTRY: &str = "all.nyan";

const BASE: &str = "\
Root():
    pass
Picture(Root):
    image : file
Look(Root):
    pictures : set(Picture)
Amount(Root):
    of : abstract(Root)
    size : int
Talent(Root):
    looks : dict(abstract(Look), Look) = {}
    amounts : set(Amount) = {}
    rate : float
Unit(Root):
    titles : dict(text, text)
    talents : set(Talent)
    rivals : set(Unit)
Step(Root):
    change : abstract(Root)
Research(Root):
    steps : orderedset(Step)
";

const TALENTS: [&str; 9] =
    ["Idle", "March", "Fight", "Shield", "Muster", "Perish", "Forage", "Mend", "Watch"];
/// How many units each unit names, and each research patches.
const LINKS: usize = 12;

/// Writes at least `lines` lines under `root`, the same every time, and gives their number.
pub(super) fn write(root: &Path, lines: usize) -> Result<usize> {
    let (mut entry, mut written) = (String::new(), 0);
    let save = |namespace: &str, body: &str| {
        let path = root.join(namespace.replace('.', "/") + ".nyan");
        path.parent().map(fs::create_dir_all).transpose()?;
        fs::write(path, format!("!version 1\n{body}"))?;
        Result::Ok(body.lines().count() + 1)
    };
    written += save("engine.base", BASE)?;
    for index in 0.. {
        if written + 2 * index >= lines {
            break;
        }
        let study = format!("game.research.topic{index}");
        written += save(&namespace(index), &unit(index))? + save(&study, &research(index))?;
        entry += &format!("import {}\nimport {study}\n", namespace(index));
    }
    Ok(written + save(ENTRY.trim_end_matches(".nyan"), &entry)?)
}

fn namespace(unit: usize) -> String {
    format!("game.units.batch{}.kind{unit}.kind{unit}", unit / 25)
}

/// Some units up to and including `index`, scattered but never by chance, and their imports.
fn linked(index: usize) -> (Vec<usize>, String) {
    let links: Vec<_> = (1..=LINKS).map(|link| link * link * 7919 % (index + 1)).collect();
    let mut distinct = links.clone();
    distinct.sort_unstable();
    distinct.dedup();
    let imports = distinct.iter().map(|&it| format!("import {} as k{it}\n", namespace(it)));
    (links, format!("import engine.base as base\n{}\n", imports.collect::<String>()))
}

fn unit(index: usize) -> String {
    let (links, mut text) = linked(index);
    let rivals: Vec<_> = links[..LINKS / 2].iter().map(|it| format!("k{it}.Kind{it}")).collect();
    text += &format!(
        "Kind{index}(base.Unit):
    Unit.titles = {{\"en\": \"Kind {index}\", \"de\": \"Sorte {index}\"}}
    Unit.talents = {{{}}}
    Unit.rivals = {{{}}}
",
        TALENTS.join(", "),
        rivals.join(", ")
    );
    for (number, talent) in TALENTS.iter().enumerate() {
        let size = (index * 31 + number * 17) % 200;
        text += &format!(
            "
    {talent}(base.Talent):
        Talent.rate = {size}.25
        Talent.looks = {{base.Look: Seen}}
        Talent.amounts = {{Price}}

        Seen(base.Look):
            Look.pictures = {{Sheet}}

            Sheet(base.Picture):
                Picture.image = \"./pictures/{talent}.png\"

        Price(base.Amount):
            Amount.of = base.Root
            Amount.size = {size}

"
        );
    }
    text
}

fn research(index: usize) -> String {
    let (links, mut text) = linked(index);
    let steps: Vec<_> = (0..LINKS).map(|step| format!("Step{step}")).collect();
    text +=
        &format!("Topic{index}(base.Research):\n    Research.steps = o{{{}}}\n", steps.join(", "));
    for (step, unit) in links.iter().enumerate() {
        let talent = TALENTS[(index + step) % TALENTS.len()];
        text += &format!(
            "
    Step{step}(base.Step):
        Step.change = Change

        Change<k{unit}.Kind{unit}.{talent}>(base.Root):
            Talent.rate *= 1.125

"
        );
    }
    text
}
