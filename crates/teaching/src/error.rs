//! Why a call has no answer.

use vsets_graph_core::search::SearchError;
use vsets_graph_core::{Concept, Stopped};

/// Why a call has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Only covers, independent sets and dominating sets can be taught.
    #[error("{} cannot be taught", .0.plural())]
    Unsupported(Concept),
    /// The smallest teaching set is searched for only for covers and independent sets.
    #[error("the minimum can be found for vertex covers and independent sets only")]
    MinimumUnsupported,
    /// Teaching is defined on simple graphs.
    #[error("the graph has loops, and teaching is defined on simple graphs")]
    Loops,
    /// The examples are subsets of another number of vertices than the graph has.
    #[error("the examples are over {examples} vertices, but the graph has {graph}")]
    VertexCount {
        /// The number of vertices of the examples.
        examples: usize,
        /// The number of vertices of the graph.
        graph: usize,
    },
    /// The examples contradict each other.
    #[error("no graph is consistent with the examples: {0}")]
    Inconsistent(String),
    /// The examples would list more vertices than the caller allows.
    #[error("{cause}, which is over the limit of {limit} listed vertices")]
    OverLimit {
        /// What makes them so many.
        cause: String,
        /// The caller's limit.
        limit: u64,
    },
    /// The work would not fit in memory.
    #[error("{0}")]
    TooLarge(String),
    /// The call was cancelled, or ran out of time.
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

impl From<SearchError> for Error {
    fn from(error: SearchError) -> Self {
        match error {
            SearchError::Stopped(stopped) => Self::Stopped(stopped),
            other => Self::TooLarge(other.to_string()),
        }
    }
}
