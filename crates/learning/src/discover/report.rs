//! What a run established, and what it could not.

use vsets_graph_core::{Graph, Stopped, VertexSet};

use crate::Error;

/// The result of [`run`](super::run).
///
/// Under [`Goal::Needs`](super::Goal::Needs) a conflict is a group that cannot all be left out.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    /// Minimal failing sets, each confirmed by a query of its own, by size and then by items.
    ///
    /// They omit the pinned items, and what the requirements add to them.
    pub conflicts: Vec<Vec<usize>>,
    /// Sets that failed, but whose checks the run did not reach. Empty unless there is a doubt.
    pub unconfirmed: Vec<Vec<usize>>,
    /// A loop for each item that fails alone and an edge for each pair that conflicts, whether by
    /// themselves or through their requirements.
    pub graph: Graph,
    /// The pinned items and all that they require, in increasing order.
    pub pinned: Vec<usize>,
    /// Queries answered, the known ones included.
    pub tests: u64,
    /// The batches that the new queries came in.
    pub rounds: u64,
    /// Answers that repeats of the same query outvoted.
    pub outvoted: u64,
    /// Failures that were not tracked down, because of [`max_larger`](super::Options::max_larger).
    /// If there are any, the last pass was cut short.
    pub unexplained: usize,
    /// Why the list is not to be trusted as complete. With `None`, it has every conflict of one or
    /// two items, if the assumption holds.
    pub doubt: Option<Doubt>,
}

/// Why a run ended without a complete answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Doubt {
    /// The oracle failed, or the caller stopped the run.
    #[error(transparent)]
    Stopped(#[from] Error),
    /// Each item fails alone, so nothing shows that the test can pass at all.
    #[error("every item fails alone")]
    NothingWorks,
    /// The set that should be safest fails: the pinned items or, when looking for needs, all items.
    #[error("the set that every other is compared with fails")]
    BaselineFails(Answers),
    /// The assumption is false: repeats agree that one set fails and the other works.
    #[error("a set fails that another set's success should have cleared")]
    NotMonotone {
        /// The set that fails.
        fails: Answers,
        /// A superset that works or, when looking for needs, a subset.
        works: Answers,
    },
    /// Repeats of one query do not agree well enough.
    #[error("repeats of one test keep contradicting each other")]
    Flaky(Answers),
}

/// All the answers to one query.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answers {
    /// The set as the oracle saw it.
    pub set: VertexSet,
    /// How often it worked.
    pub passes: u32,
    /// How often it failed.
    pub failures: u32,
}

impl From<Stopped> for Doubt {
    fn from(stopped: Stopped) -> Self {
        Self::Stopped(stopped.into())
    }
}
