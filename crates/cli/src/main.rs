//! The `vsets` command.

mod arguments;
mod commands;
mod count_text;
mod estimate_text;
mod example_file;
mod failure;
mod graph_output;
mod input;
mod memory;
mod numbers;
mod output;
mod plot;
mod question_args;
mod session;
mod waiting;
mod watchdog;
mod weights;
mod wording;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::failure::Failure;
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

fn main() -> ExitCode {
    memory::return_promptly();
    let cli = Cli::parse();
    // The session ends first, so that its progress bar is gone before any message.
    let outcome = Session::start(cli.session, cli.command.thread_limit()).and_then(|session| {
        cli.command.run(&session).map_err(|failure| match failure {
            // Ctrl-C also ends the program that feeds a pipe, which is no fault of the input.
            Failure::Input(_) if session.control.check().is_err() => Failure::Interrupted,
            other => other,
        })
    });
    outcome.map_or_else(|failure| failure.report().into(), |()| ExitCode::SUCCESS)
}
