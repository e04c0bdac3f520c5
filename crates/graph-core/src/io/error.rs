//! Why a file could not be read.

use std::fmt::Display;

/// Where and why reading failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct ReadError {
    kind: ErrorKind,
    line: Option<u64>,
    cause: String,
}

/// The sort of a [`ReadError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The bytes could not be read or decompressed.
    Io,
    /// The content breaks the rules of its format.
    Malformed,
    /// The file is empty, or ends before all that it promises.
    Truncated,
    /// Two readings fit and give different results.
    Ambiguous,
    /// The file is past one of the [`limits`](super::limits).
    TooLarge,
    /// The file holds several graphs where one is needed.
    ManyGraphs,
}

pub(super) type Result<T> = std::result::Result<T, ReadError>;

impl ErrorKind {
    #[cold]
    pub(super) fn at(self, line: u64, cause: impl Display) -> ReadError {
        ReadError { line: Some(line), ..self.because(cause) }
    }

    #[cold]
    pub(super) fn because(self, cause: impl Display) -> ReadError {
        ReadError { kind: self, line: None, cause: cause.to_string() }
    }
}

impl ReadError {
    /// The sort of error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The line at fault, counted from 1, if one is.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// The error as `file:line: cause`.
    pub fn in_file(&self, file: impl Display) -> String {
        match self.line {
            Some(line) => format!("{file}:{line}: {}", self.cause),
            None => format!("{file}: {}", self.cause),
        }
    }

    pub(super) fn with_advice(self, advice: impl Display) -> Self {
        Self { cause: format!("{} ({advice})", self.cause), ..self }
    }

    pub(super) fn empty() -> Self {
        ErrorKind::Truncated.at(1, "the file is empty")
    }
}

impl From<std::io::Error> for ReadError {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::UnexpectedEof => {
                ErrorKind::Truncated.because(format!("the compressed file is cut short ({error})"))
            }
            _ => ErrorKind::Io.because(error),
        }
    }
}
