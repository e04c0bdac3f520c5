//! One module for each subcommand.

mod expect;
mod generate;
mod learn;

use crate::failure::Outcome;
use crate::session::Session;

#[derive(clap::Subcommand)]
pub enum Command {
    Expect(expect::Args),
    Learn(learn::Args),
    Generate(generate::Args),
}

impl Command {
    pub fn run(self, session: &Session) -> Outcome {
        match self {
            Self::Expect(args) => expect::run(&args, session),
            Self::Learn(args) => learn::run(&args, session),
            Self::Generate(args) => generate::run(&args, session),
        }
    }
}
