//! The subcommands, one to a file or folder.

/// Prints a result. Unlike `println!`, it fails rather than panics when nobody is reading.
macro_rules! say {
    ($($argument:tt)*) => {{
        use std::io::Write;
        writeln!(std::io::stdout(), $($argument)*)
    }};
}

mod bench;
mod check;
mod convert;
mod diff;
mod doc;
mod duel;
mod edit;
mod eval;
mod fmt;
mod host;
mod import;
mod join;
mod lsp;
mod map;
mod new;
mod pack;
mod play;
mod reference;
mod replay;
mod run;
mod shared;
mod shell;
mod show;
mod soak;
mod test;
mod tournament;
mod verify;

use anyhow::Result;

/// A real-time strategy engine whose games are folders of nyan rule files.
///
/// With no command, it opens the main menu.
///
/// A PACK is a folder, a zip, or the name of a built-in or installed pack. With none, a command
/// uses the pack in the current folder, or else `marches`.
#[derive(clap::Parser)]
#[command(version)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    Play(play::Play),
    Run(run::Run),
    Replay(replay::Replay),
    Host(host::Host),
    Join(join::Join),
    Edit(edit::Edit),
    Convert(convert::Convert),
    Check(check::Check),
    Test(test::Test),
    Show(show::Show),
    Eval(eval::Eval),
    New(new::New),
    Fmt(fmt::Fmt),
    Lsp(lsp::Lsp),
    Doc(doc::Doc),
    Diff(diff::Diff),
    Duel(duel::Duel),
    Tournament(tournament::Tournament),
    Map(map::Map),
    Pack(pack::Pack),
    Verify(verify::Verify),
    Import(import::Import),
    Bench(bench::Bench),
    #[command(hide = true)]
    ReferenceMatch(reference::ReferenceMatch),
    #[command(hide = true)]
    ShellFiles(shell::ShellFiles),
    #[command(hide = true)]
    Soak(soak::Soak),
}

impl Cli {
    pub(crate) fn run(self) -> Result<()> {
        let Some(command) = self.command else { return play::Play::default().menu() };
        match command {
            Command::Play(command) => command.run(),
            Command::Run(command) => command.run(),
            Command::Replay(command) => command.run(),
            Command::Host(command) => command.run(),
            Command::Join(command) => command.run(),
            Command::Edit(command) => command.run(),
            Command::Convert(command) => command.run(),
            Command::Check(command) => command.run(),
            Command::Test(command) => command.run(),
            Command::Show(command) => command.run(),
            Command::Eval(command) => command.run(),
            Command::New(command) => command.run(),
            Command::Fmt(command) => command.run(),
            Command::Lsp(command) => command.run(),
            Command::Doc(command) => command.run(),
            Command::Diff(command) => command.run(),
            Command::Duel(command) => command.run(),
            Command::Tournament(command) => command.run(),
            Command::Map(command) => command.run(),
            Command::Pack(command) => command.run(),
            Command::Verify(command) => command.run(),
            Command::Import(command) => command.run(),
            Command::Bench(command) => command.run(),
            Command::ReferenceMatch(command) => command.run(),
            Command::ShellFiles(command) => command.run(),
            Command::Soak(command) => command.run(),
        }
    }
}

/// A failure that has already been explained.
#[derive(Debug)]
pub(crate) struct Reported;

impl std::fmt::Display for Reported {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("see above")
    }
}

impl std::error::Error for Reported {}

/// `text` without the control characters that would let a pack take over a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

/// "1 error", "2 errors".
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A number as JSON, with no fraction if it is whole.
fn number(number: f64) -> serde_json::Value {
    if number.fract() == 0.0 { (number as i64).into() } else { number.into() }
}

/// Wilson's 95% interval for a share.
fn interval(wins: usize, runs: usize) -> [f64; 2] {
    const Z: f64 = 1.96;
    if runs == 0 {
        return [0.0, 1.0];
    }
    let (runs, share) = (runs as f64, wins as f64 / runs as f64);
    let spread = Z * (share * (1.0 - share) / runs + Z * Z / (4.0 * runs * runs)).sqrt();
    [-spread, spread]
        .map(|it| ((share + Z * Z / (2.0 * runs) + it) / (1.0 + Z * Z / runs)).clamp(0.0, 1.0))
}
