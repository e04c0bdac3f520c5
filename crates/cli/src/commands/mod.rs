//! One module for each subcommand.

use crate::failure::Outcome;
use crate::session::Session;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, session: &Session) -> Outcome {
        match self {}
    }
}
