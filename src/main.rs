//! The `bartizan` command.

mod cli;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

/// On a laptop with two GPUs, NVIDIA's and AMD's drivers give the faster one to a program that
/// exports these. `build.rs` has the linker do that.
#[cfg(all(windows, feature = "gui"))]
#[allow(unsafe_code, non_upper_case_globals, reason = "the drivers look for these very names")]
mod faster_gpu {
    #[unsafe(no_mangle)]
    #[used]
    static NvOptimusEnablement: u32 = 1;
    #[unsafe(no_mangle)]
    #[used]
    static AmdPowerXpressRequestHighPerformance: u32 = 1;
}

fn main() -> ExitCode {
    let Err(error) = cli::Cli::parse().run() else { return ExitCode::SUCCESS };
    // A reader that has seen enough, as `head` does, is no error of ours.
    if error
        .downcast_ref::<std::io::Error>()
        .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
    {
        return ExitCode::FAILURE;
    }
    if !error.is::<cli::Reported>() {
        eprintln!("error: {}", cli::printable(&format!("{error:#}")));
    }
    ExitCode::FAILURE
}
