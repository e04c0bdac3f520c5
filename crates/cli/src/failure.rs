//! The ways a command can end other than with success, and their exit codes.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Once;

use vsets_graph_core::Stopped;

pub const EXIT_CODES: &str = "\
Exit codes:
  0    done
  1    the verdict is no
  2    bad usage or input
  3    no trustworthy answer within the limits
  130  interrupted";

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// The verdict, already printed, is no.
    Verdict,
    /// Bad usage or input. The message names file, line and cause.
    Input(String),
    /// No trustworthy answer within the limits.
    NoAnswer(String),
    Interrupted,
    /// Whoever read standard output has left, as `head` does.
    ClosedPipe,
}

impl Failure {
    pub fn input(message: impl Display) -> Self {
        Self::Input(message.to_string())
    }

    pub fn no_answer(message: impl Display) -> Self {
        Self::NoAnswer(message.to_string())
    }

    /// Prints the message, and returns the exit code.
    pub fn report(&self) -> u8 {
        let (code, message) = match self {
            Self::ClosedPipe => (0, None),
            Self::Verdict => (1, None),
            Self::Input(message) => (2, Some(message.as_str())),
            Self::NoAnswer(message) => (3, Some(message.as_str())),
            Self::Interrupted => (130, Some("interrupted")),
        };
        // The command and the handler of a signal can both get here.
        static LAST_WORDS: Once = Once::new();
        if let Some(message) = message {
            // With standard error closed there is nobody left to tell.
            LAST_WORDS.call_once(|| drop(writeln!(io::stderr(), "vsets: {message}")));
        }
        code
    }
}

impl From<Stopped> for Failure {
    fn from(stopped: Stopped) -> Self {
        match stopped {
            Stopped::Cancelled => Self::Interrupted,
            Stopped::TimeLimit => Self::no_answer(stopped),
        }
    }
}
