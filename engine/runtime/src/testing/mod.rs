//! Rule tests: TOML files that play a few seconds of game through ordinary commands.
//! `docs/testing.md` describes the format.

mod chaos;
mod file;
mod orders;
mod readings;
mod sandbox;
mod script;
mod stage;

use std::sync::Arc;

use bartizan_rules::{Place, Rules, TextFile};

#[doc(hidden)]
pub use self::chaos::any_command;
use self::file::{Step, Test, TestFile};
pub use self::sandbox::{Sandbox, SandboxError, Side};
use self::stage::Stage;
use crate::Session;

/// How one test went.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The test's name; or the file's, if that could not be read.
    pub name: String,
    /// Where the test is written.
    pub place: Place,
    /// Why it failed, if it did.
    pub failure: Option<Failure>,
}

/// What went wrong, and where.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}:{}: {message}", place.file, place.line)]
#[non_exhaustive]
pub struct Failure {
    /// The step, or the line, at fault.
    pub place: Place,
    /// The step's number, the game time, and what was expected and found.
    pub message: String,
}

/// Why a step failed, in words for the test's author.
#[derive(Debug, thiserror::Error)]
enum Problem {
    #[error(transparent)]
    Name(#[from] bartizan_rules::LookupError),
    #[error(transparent)]
    Setup(#[from] bartizan_sim::SetupError),
    #[error("the twin match could not be loaded: {0}")]
    Save(#[from] crate::LoadError),
    /// The test is not written as the format asks.
    #[error("{0}")]
    Written(String),
    /// The game did something else.
    #[error("expected {expected}, found {found}")]
    Mismatch { expected: String, found: String },
}

type Result<T> = std::result::Result<T, Problem>;

/// Runs the tests in `file`. With `twin`, each step is also played in a second match, saved and
/// loaded just before it, and the two must agree.
pub fn run(rules: &Arc<Rules>, file: &TextFile, twin: bool) -> Vec<Outcome> {
    run_and_look(rules, file, twin, |_, _| {})
}

/// The same, handing `look` the match as each test left it, and whether that test passed.
pub fn run_and_look(
    rules: &Arc<Rules>,
    file: &TextFile,
    twin: bool,
    mut look: impl FnMut(Session, bool),
) -> Vec<Outcome> {
    match file.toml::<TestFile>("rule-test") {
        Ok(parsed) => (parsed.test.iter())
            .map(|test| Outcome {
                name: test.name.get_ref().clone(),
                place: file.place(test.name.span()),
                failure: play(rules, file, test, twin, &mut look).err().map(|failure| *failure),
            })
            .collect(),
        Err(error) => {
            let message = [Some(error.message), error.help]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join("; ");
            let failure = Some(Failure { place: error.place.clone(), message });
            vec![Outcome { name: file.shown.to_string(), place: error.place, failure }]
        }
    }
}

fn play(
    rules: &Arc<Rules>,
    file: &TextFile,
    test: &Test,
    twin: bool,
    look: impl FnOnce(Session, bool),
) -> std::result::Result<(), Box<Failure>> {
    let mut stage = Stage::set_up(rules, test).map_err(|problem| {
        Box::new(Failure {
            place: file.place(test.name.span()),
            message: format!("in the set-up: {problem}"),
        })
    })?;
    let outcome = test.steps.iter().enumerate().try_for_each(|(index, step)| {
        take_step(&mut stage, step.get_ref(), twin).map_err(|problem| {
            let message = format!("step {}, at {:.2} s: {problem}", index + 1, stage.seconds());
            Box::new(Failure { place: file.place(step.span()), message })
        })
    });
    look(stage.session, outcome.is_ok());
    outcome
}

fn take_step(stage: &mut Stage, step: &Step, twin: bool) -> Result<()> {
    let twin = twin.then(|| stage.twin()).transpose()?;
    stage.take(step)?;
    let Some(mut twin) = twin else { return Ok(()) };
    let outcome = twin.take(step);
    let (hash, twin_hash) = (stage.session.hash(), twin.session.hash());
    if hash != twin_hash {
        let expected = format!("the saved and loaded twin to keep the hash {hash}");
        return Err(Problem::Mismatch { expected, found: twin_hash.to_string() });
    }
    outcome
}
