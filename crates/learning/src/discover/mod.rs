//! Finds which items conflict, from membership queries alone.
//!
//! The oracle says whether a set of items works. A *conflict* is a set that fails although each of
//! its proper subsets works. The method assumes that a superset of a failing set fails, so the
//! conflicting pairs are a hidden graph and the working sets are independent in it.
//!
//! [`run`] is for real tests. It finds every conflict of one or two items and the larger ones that
//! it meets, confirms each, settles flaky answers by repeats and spot-checks the assumption.
//! [`graph`] is the bare learner, for an oracle that is known to answer for a graph.
//!
//! ```
//! use vsets_graph_core::Control;
//! use vsets_learning::discover::{self, Options};
//! use vsets_learning::oracle::Predicate;
//!
//! let mut oracle = Predicate::new(200, |set| {
//!     Ok(!(set.contains(7) || set.contains(31) && set.contains(150)))
//! });
//! let report = discover::run(&mut oracle, &Options::default(), &Control::default());
//! assert!(report.doubt.is_none());
//! assert_eq!(report.conflicts, [vec![7], vec![31, 150]]);
//! assert!(report.tests < 100);
//! ```

mod checks;
mod choose;
mod conflicts;
mod ledger;
mod pairs;
mod report;
mod search;
mod space;

use std::num::NonZeroUsize;

pub use report::{Answers, Doubt, Report};
use search::Learner;
use space::Space;
use vsets_graph_core::{Control, Graph, VertexSet};

use crate::oracle::MembershipOracle;
use crate::{Contradiction, Error};

/// What to look for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    /// Items that fail together. More items never repair a failure.
    #[default]
    Conflicts,
    /// Groups of which at least one item is needed. Fewer items never repair a failure.
    Needs,
}

impl Goal {
    /// Both goals.
    pub const ALL: [Self; 2] = [Self::Conflicts, Self::Needs];

    /// `conflicts` or `needs`.
    pub fn name(self) -> &'static str {
        ["conflicts", "needs"][self as usize]
    }
}

/// Given a graph and a seed, lists independent sets that hold every non-adjacent pair.
pub type Positives = fn(&Graph, u64, &Control) -> Result<Vec<Vec<usize>>, Error>;

/// What is known about the items, and how to test them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// What to look for.
    pub goal: Goal,
    /// Items that are in every test.
    pub pinned: Vec<usize>,
    /// `(a, b)` means that no test has `a` without `b`.
    pub requirements: Vec<(usize, usize)>,
    /// The most sets in one batch of queries.
    pub jobs: NonZeroUsize,
    /// The same options and answers give the same queries.
    pub seed: u64,
    /// The findings of an earlier run. They are tested again, and few others are expected.
    pub suspects: Vec<Vec<usize>>,
    /// Answers that the oracle has already given under the same goal, pins and requirements.
    pub known: Vec<(VertexSet, bool)>,
    /// How many tests look for a breach of the assumption.
    pub spot_checks: usize,
    /// How many conflicts of three or more to track down. There can be exponentially many.
    pub max_larger: usize,
    /// The source of the last pass's sets. Pairs that it leaves out are covered greedily.
    pub positives: Option<Positives>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            goal: Goal::Conflicts,
            pinned: Vec::new(),
            requirements: Vec::new(),
            jobs: NonZeroUsize::MIN,
            seed: 1,
            suspects: Vec::new(),
            known: Vec::new(),
            spot_checks: 20,
            max_larger: 50,
            positives: None,
        }
    }
}

/// Finds and checks the conflicts, or the needed groups. The oracle never sees the empty set.
///
/// It repeats queries on purpose, so the oracle must not be cached. However the run ends, the
/// report holds what is known: see [`Report::doubt`]. It takes n²/4 bytes, and n/4 for each query.
///
/// # Panics
/// If the options name an item that the oracle does not have.
pub fn run(oracle: &mut dyn MembershipOracle, options: &Options, control: &Control) -> Report {
    let space = Space::new(oracle.vertex_count(), options);
    let mut learner = Learner::new(oracle, &space, options, control);
    let doubt = learner.search_and_check().err();
    learner.report(doubt)
}

/// Learns a graph from an oracle for its independent sets, and checks nothing. It finds loops too,
/// but no query can show the other edges of a vertex with a loop.
///
/// On random graphs it needs a few percent more queries than the information bound, and on no graph
/// more than C(n, 2) + n + 2. A batch has at most `jobs` sets.
pub fn graph(
    oracle: &mut dyn MembershipOracle,
    jobs: NonZeroUsize,
    seed: u64,
    control: &Control,
) -> Result<Graph, Error> {
    let options = Options { jobs, seed, ..Options::default() };
    let space = Space::new(oracle.vertex_count(), &options);
    let mut learner = Learner::new(oracle, &space, &options, control);
    learner.infers_pairs = true;
    match learner.begin().and_then(|()| learner.search()) {
        Ok(()) => Ok(learner.conflicts.graph()),
        Err(Doubt::Stopped(error)) => Err(error),
        Err(_) => Err(Contradiction::NoGraph.into()),
    }
}
