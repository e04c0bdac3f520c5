//! One module for each subcommand.

mod convert;
mod expect;
mod generate;
mod info;
mod learn;
mod teach;
mod verify;

use crate::failure::Outcome;
use crate::session::Session;

#[derive(clap::Subcommand)]
pub enum Command {
    Expect(expect::Args),
    Learn(learn::Args),
    Teach(teach::Args),
    Verify(verify::Args),
    Info(info::Args),
    Convert(convert::Args),
    Generate(generate::Args),
}

impl Command {
    pub fn run(self, session: &Session) -> Outcome {
        match self {
            Self::Expect(args) => expect::run(&args, session),
            Self::Learn(args) => learn::run(&args, session),
            Self::Teach(args) => teach::run(&args, session),
            Self::Verify(args) => verify::run(&args, session),
            Self::Info(args) => info::run(&args, session),
            Self::Convert(args) => convert::run(&args, session),
            Self::Generate(args) => generate::run(&args, session),
        }
    }
}
