//! `vsets man`: the manual pages.

use std::path::PathBuf;

use clap::CommandFactory;

use crate::failure::{Failure, Outcome};
use crate::session::Session;
use crate::{Cli, output};

/// Print the man page, or write one for each command
///
/// To read it: vsets man | man -l -
#[derive(clap::Args)]
pub struct Args {
    /// Write all the pages into this folder, such as ~/.local/share/man/man1
    folder: Option<PathBuf>,
}

pub fn run(args: &Args, _: &Session) -> Outcome {
    // No page is written for `help`, so none may cite it.
    let command = Cli::command().disable_help_subcommand(true);
    let Some(folder) = &args.folder else {
        return output::to_stdout(|out| clap_mangen::Man::new(command).render(out));
    };
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(command, folder))
        .map_err(|error| Failure::input(format!("{}: {error}", folder.display())))
}
