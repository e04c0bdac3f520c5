//! `vsets completions`: a completion script for a shell.

use clap::CommandFactory;
use clap_complete::{Generator, Shell};

use crate::failure::Outcome;
use crate::session::Session;
use crate::{Cli, output};

/// Print a completion script for a shell
///
/// For bash, add this to ~/.bashrc: eval "$(vsets completions bash)"
#[derive(clap::Args)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: &Args, _: &Session) -> Outcome {
    let mut command = Cli::command().bin_name("vsets");
    command.build();
    output::to_stdout(|out| args.shell.try_generate(&command, out))
}
