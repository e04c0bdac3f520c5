//! The example file: one JSON object that `teach` writes, and `verify` and `learn` read.

mod read;
mod write;

use std::path::Path;

use vsets_graph_core::{Control, Graph, Labels};
use vsets_teaching::{Error, Examples};

pub use self::read::{read_alone, read_for_graph};
pub use self::write::{Header, write};
use crate::failure::{Failure, Outcome};
use crate::input::file_name;

const VERSION: u64 = 1;

/// A graph that gives every example of a file its label.
pub struct Rebuilt {
    pub graph: Graph,
    pub labels: Labels,
    pub examples: Examples,
}

/// Reads an example file and runs the consistent learner on it.
pub fn rebuild(path: &Path, control: &Control) -> Outcome<Rebuilt> {
    let (examples, labels) = read_alone(path, control)?;
    let graph = vsets_teaching::learn(&examples, control).map_err(|error| match error {
        Error::Inconsistent(_) => Failure::input(format!("{}: {error}", file_name(path))),
        _ => error.into(),
    })?;
    Ok(Rebuilt { graph, labels, examples })
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Stopped(stopped) => stopped.into(),
            Error::OverLimit { .. } => Self::no_answer(format!("{error} (--max-listed raises it)")),
            Error::TooLarge(_) => Self::no_answer(error),
            _ => Self::input(error),
        }
    }
}
