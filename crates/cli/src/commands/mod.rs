//! One module for each subcommand.

mod completions;
mod convert;
mod count;
mod discover;
mod expect;
mod find;
mod generate;
mod info;
mod learn;
mod list;
mod man;
mod marginals;
mod merge;
mod sample;
mod teach;
mod verify;

use crate::failure::Outcome;
use crate::session::Session;

#[derive(clap::Subcommand)]
pub enum Command {
    Count(count::Args),
    Expect(expect::Args),
    Marginals(marginals::Args),
    Sample(sample::Args),
    List(list::Args),
    Find(find::Args),
    Merge(merge::Args),
    Learn(learn::Args),
    Discover(discover::Args),
    Teach(teach::Args),
    Verify(verify::Args),
    Info(info::Args),
    Convert(convert::Args),
    Generate(generate::Args),
    Completions(completions::Args),
    Man(man::Args),
}

impl Command {
    /// The most threads that fit the command's memory limit, if it has one.
    pub fn thread_limit(&self) -> Option<usize> {
        match self {
            Self::Count(args) => args.question.limits().thread_limit(),
            Self::Marginals(args) => args.question.limits().thread_limit(),
            Self::Sample(args) => args.question.limits().thread_limit(),
            _ => None,
        }
    }

    pub fn run(self, session: &Session) -> Outcome {
        match self {
            Self::Count(args) => count::run(&args, session),
            Self::Expect(args) => expect::run(&args, session),
            Self::Marginals(args) => marginals::run(&args, session),
            Self::Sample(args) => sample::run(&args, session),
            Self::List(args) => list::run(&args, session),
            Self::Find(args) => find::run(&args, session),
            Self::Merge(args) => merge::run(&args, session),
            Self::Learn(args) => learn::run(&args, session),
            Self::Discover(args) => discover::run(&args, session),
            Self::Teach(args) => teach::run(&args, session),
            Self::Verify(args) => verify::run(&args, session),
            Self::Info(args) => info::run(&args, session),
            Self::Convert(args) => convert::run(&args, session),
            Self::Generate(args) => generate::run(&args, session),
            Self::Completions(args) => completions::run(&args, session),
            Self::Man(args) => man::run(&args, session),
        }
    }
}
