//! The ways that learning can fail.

use vsets_graph_core::search::SearchError;
use vsets_graph_core::{Stopped, VertexSet};

/// Why a query has no answer, or a learner no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The caller cancelled the work, or its time limit passed.
    #[error(transparent)]
    Stopped(#[from] Stopped),
    /// The learner needs more queries than [`Limited`](crate::oracle::Limited) allows.
    #[error("the limit of {0} queries was reached")]
    QueryLimit(u64),
    /// The teacher could not decide equivalence within its budget.
    #[error("the teacher's exact test of equivalence needs more than its budget of {0} steps")]
    OverBudget(u64),
    /// A hypothesis would not fit in memory.
    #[error("the hypothesis needs a table of {0} bits, which is more than the limit of 4 GiB")]
    TooLarge(u64),
    /// The teacher's answers fit no concept of the kind that is being learned.
    #[error("the teacher contradicts itself: {0}")]
    Contradiction(#[from] Contradiction),
    /// The family, the learner or a query is outside the protocol.
    #[error("{0}")]
    Unsupported(String),
    /// An oracle failed for a reason of its own. See [`Error::oracle`].
    #[error(transparent)]
    Oracle(Box<dyn std::error::Error + Send + Sync>),
}

/// What was wrong with a teacher's answers.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Contradiction {
    /// A counterexample has the wrong size, or is a set of other vertices.
    #[error("its counterexample is not one of the sets that are being taught")]
    OutOfScope(VertexSet),
    /// The hypothesis already gives a counterexample the label that the teacher gave it.
    #[error("the hypothesis already agrees with its counterexample")]
    NoCounterexample(VertexSet),
    /// Other answers imply the opposite label for this set.
    #[error("its other answers imply the opposite about a set")]
    Inconsistent(VertexSet),
    /// The answers as a whole fit no graph.
    #[error("no graph fits its answers")]
    NoGraph,
}

impl Error {
    /// Wraps the error or message of an oracle. Its owner can downcast it again.
    pub fn oracle(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Oracle(cause.into())
    }
}

impl Contradiction {
    /// The set that shows it, if one does.
    pub fn set(&self) -> Option<&VertexSet> {
        match self {
            Self::OutOfScope(set) | Self::NoCounterexample(set) | Self::Inconsistent(set) => {
                Some(set)
            }
            Self::NoGraph => None,
        }
    }
}

impl From<SearchError> for Error {
    fn from(error: SearchError) -> Self {
        match error {
            SearchError::OverBudget { limit } => Self::OverBudget(limit),
            SearchError::FormulaTooLarge => Self::Unsupported(error.to_string()),
            SearchError::Stopped(stopped) => stopped.into(),
        }
    }
}
