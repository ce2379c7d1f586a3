//! `bartizan new`.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use bartizan_rules::{Card, Cause, Figure, MANIFEST, Pack, Progress, Rules, Stat};
use bartizan_rules::{check, is_valid_pack_name};
use bartizan_runtime::testing;

use super::printable;
use super::shared::armies::is_on_land;
use super::shared::packs::Packs;

const RULES: &str = "rules.nyan";
const TESTS: &str = "tests/rules.toml";
const WORKFLOW: &str = ".github/workflows/check.yml";

/// Ends the workflow of a mod on an interface, where no test can run.
const UNTESTED: &str = "          test: \"false\"\n";

/// How many of the base's entities are tried before the mod brings its own.
const TRIES: usize = 8;

/// For a base with nothing that has hit points, or no ground to stand on.
const RECRUIT: &str = include_str!("recruit.txt");

/// Start a mod, with one patch, one test and a CI workflow
#[derive(clap::Args)]
pub(super) struct New {
    /// The folder to write; the mod is named after it
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The pack that it changes
    #[arg(long, value_name = "PACK")]
    on: Option<PathBuf>,
}

/// What the patch changes.
struct Subject {
    /// The entity's full name.
    entity: String,
    /// The full name of the object that gives it its hit points.
    health: String,
    /// Rules that the mod must have besides the patch.
    definitions: &'static str,
}

type Files = Vec<(&'static str, String)>;

impl New {
    pub(super) fn run(self) -> Result<()> {
        let mut paths =
            [MANIFEST, RULES, TESTS, WORKFLOW].map(|it| self.folder.join(it)).into_iter();
        if let Some(taken) = paths.find(|path| path.symlink_metadata().is_ok()) {
            bail!("{} already exists, and nothing was written", taken.display());
        }
        let rules = Packs::new(self.on.iter().cloned().collect()).rules()?;
        let base = rules.packs().last().context("there is no pack to build on")?;
        let name = self.name(&rules);
        let own = Subject {
            entity: format!("{name}.rules.Recruit"),
            health: "Recruit.Body".to_owned(),
            definitions: RECRUIT,
        };
        let mut subjects = subjects(&rules).take(TRIES).chain([own]);
        let files = subjects.find_map(|subject| draft(&rules, base, &name, &subject));
        let files = files.with_context(|| format!("no test can be run on `{}`", base.name()))?;
        let untested = if rules.interface().is_some() { UNTESTED } else { "" };
        let workflow = (WORKFLOW, [include_str!("check.yml"), untested].concat());
        for (path, text) in files.iter().chain([&workflow]) {
            let path = self.folder.join(path);
            create(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
        }

        // A base that is neither beside the mod nor installed has to be named along with it.
        let found = bartizan::library().stack(std::slice::from_ref(&self.folder)).is_ok();
        let packs = base.path().filter(|_| !found).into_iter().chain([&*self.folder]);
        let packs = packs.map(quoted).collect::<Vec<_>>().join(" ");
        say!("wrote the mod `{name}`, on `{}`; next:", base.name())?;
        let playable = rules.interface().is_none();
        for command in ["check", "test", "play"].into_iter().filter(|&it| playable || it == "check")
        {
            say!("  bartizan {command} {}", printable(&packs))?;
        }
        Ok(())
    }

    /// The folder's name, made fit to be a namespace and unlike any in the base.
    fn name(&self, rules: &Rules) -> String {
        let folder = self.folder.canonicalize().unwrap_or_else(|_| self.folder.clone());
        let written = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let words = written.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
        let mut name = words.collect::<Vec<_>>().join("_");
        while !is_valid_pack_name(&name) || rules.packs().iter().any(|pack| pack.name() == name) {
            name = if name.is_empty() { "my_mod".to_owned() } else { format!("mod_{name}") };
        }
        name
    }
}

/// The base's entities whose hit points come from one plain line. Cheap soldiers who go by land
/// are first, as the easiest to try in a match.
fn subjects(rules: &Rules) -> impl Iterator<Item = Subject> {
    let mut kinds: Vec<_> = rules.roster().kinds().filter(|kind| kind.is_entity()).collect();
    kinds.sort_by_key(|kind| {
        let fights = kind.attacks.iter().any(|attack| attack.seeks);
        (
            kind.placeable,
            kind.creatable().is_none(),
            kind.movement.is_none(),
            !kind.available,
            !fights,
            !is_on_land(rules, kind),
            kind.creatable().map(|it| {
                (it.requires.len(), it.cost.values().map(|&it| i64::from(it)).sum::<i64>())
            }),
        )
    });
    let progress = Progress::new(rules);
    kinds.into_iter().filter_map(move |kind| {
        let card = Card::of_kind(rules, &progress, kind.id)?;
        let [line] = &hit_points(&card)?.reasons[..] else { return None };
        let written = matches!(line.cause, Cause::Definition | Cause::Parent);
        let health = written.then(|| line.source.clone())?;
        Some(Subject { entity: card.name, health, definitions: "" })
    })
}

fn hit_points(card: &Card) -> Option<&Stat> {
    card.stats.iter().find(|stat| stat.key == "hit_points")
}

/// The mod's files, if with this subject it loads and passes its test.
fn draft(rules: &Rules, base: &Pack, name: &str, subject: &Subject) -> Option<Files> {
    let fill = |template: &str| {
        let template = template.replace("$NAME", name).replace("$BASE", base.name());
        let template = template.replace("$VERSION", &base.version());
        let template = template.replace("$DEFINITIONS\n", &format!("\n{}", subject.definitions));
        template.replace("$HEALTH", &subject.health).replace("$ENTITY", &subject.entity)
    };
    let mut files =
        vec![(MANIFEST, fill(include_str!("pack.txt"))), (RULES, fill(include_str!("rules.txt")))];
    let pack = Pack::from_files(name, files.iter().map(|(path, text)| (*path, text.as_bytes())));
    let modded = check([rules.packs(), &[pack.ok()?]].concat()).rules?;
    if modded.interface().is_some() {
        return Some(files);
    }

    // A test's player leads the first civilisation, which may have its own say in the figure.
    let mut progress = Progress::new(&modded);
    progress.start(&modded, modded.civs.first());
    let card = Card::named(&modded, &progress, &subject.entity).ok()?;
    let Some(Figure::Number(expected)) = hit_points(&card)?.figure else { return None };
    let short = subject.entity.rsplit('.').next()?;
    let test = fill(include_str!("tests.txt")).replace("$HP", &expected.to_string());
    let test = test.replace("$SHORT", short);
    let outcomes =
        testing::run(&modded, &bartizan_rules::TextFile::decode(TESTS, test.as_bytes()).0, false);
    files.push((TESTS, test));
    outcomes.iter().all(|outcome| outcome.failure.is_none()).then_some(files)
}

fn create(path: &Path, text: &str) -> std::io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    File::create_new(path)?.write_all(text.as_bytes())
}

fn quoted(path: &Path) -> String {
    let path = path.display().to_string();
    if path.contains(' ') { format!("\"{path}\"") } else { path }
}
