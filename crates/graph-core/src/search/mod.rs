//! Exact searches for single solutions, lists of the minimal ones, and a heuristic for heavy sets.
//!
//! The searches are exponential at worst, so each spends from a [`Budget`].
//!
//! ```
//! use vsets_graph_core::search::{Budget, IndependentSetSearch};
//! use vsets_graph_core::{Control, generators};
//!
//! let hexagon = generators::cycle(6);
//! let mut budget = Budget::new(1_000_000, &Control::default());
//! let without_0 = IndependentSetSearch::new(&hexagon, 3).find(&[], &[0], &mut budget)?;
//! assert_eq!(without_0.unwrap().iter().collect::<Vec<_>>(), [1, 3, 5]);
//! # Ok::<(), vsets_graph_core::search::SearchError>(())
//! ```

mod budget;
mod cycles;
#[cfg(feature = "sat")]
mod formula;
mod heavy;
mod hitting_set;
mod independent_set;
mod minimal;
mod optimum;
mod subsets;
mod walk;

pub use budget::{Budget, SearchError};
#[cfg(feature = "sat")]
pub use formula::{Formula, Lit};
pub use heavy::{HeavySet, HeavySetSearch};
pub use hitting_set::HittingSetSearch;
pub use independent_set::IndependentSetSearch;
pub use minimal::{minimal_closed_neighborhoods, minimal_covers};
pub use optimum::{
    Optimum, heaviest_clique, heaviest_independent_set, largest_matching, lightest_hitting_set,
    never_heaviest,
};
pub use subsets::{Subsets, binomial};

use crate::{Concept, Graph};

/// The minimal sets that every set of this `concept` meets, each in increasing order. For
/// independent sets and cliques, those that every complement meets.
///
/// Those of feedback vertex sets are the chordless cycles, which can be exponentially many.
///
/// # Panics
/// For total dominating sets, matchings, and the minimal and maximal kinds.
pub fn clauses(
    graph: &Graph,
    concept: Concept,
    budget: &mut Budget,
) -> Result<Vec<Vec<usize>>, SearchError> {
    let pairs = |graph: &Graph| {
        let edges = graph.edges().filter(|&(u, v)| !graph.has_loop(u) && !graph.has_loop(v));
        graph.loops().map(|v| vec![v]).chain(edges.map(|(u, v)| vec![u, v])).collect()
    };
    Ok(match concept {
        Concept::Cover | Concept::IndependentSet => pairs(graph),
        Concept::Clique => pairs(&graph.complement()),
        Concept::DominatingSet => minimal_closed_neighborhoods(graph, budget.control())?,
        Concept::FeedbackSet => cycles::chordless_cycles(graph, budget)?,
        _ => panic!("{} are not defined by a list of clauses here", concept.plural()),
    })
}
