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
    let Some(folder) = &args.folder else {
        return output::to_stdout(|out| clap_mangen::Man::new(Cli::command()).render(out));
    };
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(Cli::command(), folder))
        .map_err(|error| Failure::input(format!("{}: {error}", folder.display())))
}
