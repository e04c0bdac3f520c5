//! The `vsets` command as a library, so that the Python wheel runs the same code and shows the same
//! messages and plots. It sets the global allocator, and is no stable interface: programs use
//! `vsets-counting`, `vsets-learning` and `vsets-teaching`.

mod arguments;
mod commands;
#[doc(hidden)]
pub mod count_text;
#[doc(hidden)]
pub mod discovery;
#[doc(hidden)]
pub mod estimate_text;
#[doc(hidden)]
pub mod example_file;
#[doc(hidden)]
pub mod failure;
mod graph_output;
mod input;
mod members;
mod memory;
mod numbers;
mod output;
#[doc(hidden)]
pub mod plot;
mod question_args;
mod session;
mod waiting;
mod watchdog;
#[doc(hidden)]
pub mod weights;
mod wording;

use std::ffi::OsString;

use clap::Parser;

use crate::commands::Command;
use crate::failure::Failure;
pub use crate::memory::return_promptly;
use crate::session::{Session, SessionArgs};

/// Count, sample, learn and teach the vertex covers and independent sets of graphs.
#[derive(Parser)]
#[command(name = "vsets", version, max_term_width = 100, after_help = failure::EXIT_CODES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    session: SessionArgs,
}

/// Runs the command, and returns its exit code. The first argument is the program's name. It takes
/// over the signals and the global thread pool, and may exit, so a process calls it only once.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    return_promptly();
    let cli = Cli::parse_from(arguments);
    // The session ends first, so that its progress bar is gone before any message.
    let outcome = Session::start(cli.session, cli.command.thread_limit()).and_then(|session| {
        cli.command.run(&session).map_err(|failure| match failure {
            // Ctrl-C also ends the program that feeds a pipe, which is no fault of the input.
            Failure::Input(_) if session.control.check().is_err() => Failure::Interrupted,
            other => other,
        })
    });
    outcome.map_or_else(|failure| failure.report(), |()| 0)
}
