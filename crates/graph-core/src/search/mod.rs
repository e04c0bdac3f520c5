//! Exact searches for single solutions, and lists of the minimal ones.
//!
//! The searches are exponential at worst, so each spends from a [`Budget`].
//!
//! ```
//! use vsets_graph_core::search::{Budget, solution_of_size};
//! use vsets_graph_core::{Concept, Control, generators};
//!
//! let hexagon = generators::cycle(6);
//! let mut budget = Budget::new(1_000_000, &Control::default());
//! let cover = solution_of_size(&hexagon, Concept::Cover, 3, &[], &[0], &mut budget)?;
//! assert_eq!(cover.unwrap().iter().collect::<Vec<_>>(), [1, 3, 5]);
//! # Ok::<(), vsets_graph_core::search::SearchError>(())
//! ```

mod cycles;
mod hitting_set;
mod independent_set;
mod minimal;
mod walk;

pub use cycles::chordless_cycles;
pub use hitting_set::HittingSetSearch;
pub use independent_set::IndependentSetSearch;
pub use minimal::{minimal_closed_neighborhoods, minimal_covers};

use crate::{Concept, Control, Graph, Stopped, VertexSet};

/// The work that searches may still do, in steps of about one vertex or edge looked at.
#[derive(Clone, Debug)]
pub struct Budget {
    limit: u64,
    spent: u64,
    next_check: u64,
    control: Control,
}

/// Why a search gave no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SearchError {
    /// The budget ran out.
    #[error("an exact search needed more than its budget of {limit} steps")]
    OverBudget {
        /// The steps that were allowed.
        limit: u64,
    },
    /// The caller stopped it.
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

impl Budget {
    const STEPS_BETWEEN_CHECKS: u64 = 1 << 16;

    /// Allows `steps` steps, unless `control` stops the work first.
    pub fn new(steps: u64, control: &Control) -> Self {
        Self { limit: steps, spent: 0, next_check: 0, control: control.clone() }
    }

    /// Only `control` stops the work.
    pub fn unlimited(control: &Control) -> Self {
        Self::new(u64::MAX, control)
    }

    /// What can stop the work early.
    pub fn control(&self) -> &Control {
        &self.control
    }

    /// Pays for `steps` steps.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), SearchError> {
        self.spent = self.spent.saturating_add(steps as u64);
        if self.spent > self.limit {
            return Err(SearchError::OverBudget { limit: self.limit });
        }
        if self.spent >= self.next_check {
            self.control.check()?;
            self.next_check = self.spent.saturating_add(Self::STEPS_BETWEEN_CHECKS);
        }
        Ok(())
    }
}

/// A set of this `concept` with exactly `size` members, all of `contains` and none of `avoids`.
///
/// To ask often about one graph, keep an [`IndependentSetSearch`] or a [`HittingSetSearch`].
pub fn solution_of_size(
    graph: &Graph,
    concept: Concept,
    size: usize,
    contains: &[usize],
    avoids: &[usize],
    budget: &mut Budget,
) -> Result<Option<VertexSet>, SearchError> {
    let n = graph.vertex_count();
    let Some(left_out) = n.checked_sub(size) else { return Ok(None) };
    let clauses = match concept {
        Concept::IndependentSet => {
            return IndependentSetSearch::new(graph, size).find(contains, avoids, budget);
        }
        Concept::Clique => {
            let complement = graph.complement();
            return IndependentSetSearch::new(&complement, size).find(contains, avoids, budget);
        }
        Concept::Cover => {
            let rest = IndependentSetSearch::new(graph, left_out).find(avoids, contains, budget)?;
            return Ok(rest.map(|rest| rest.complement()));
        }
        Concept::DominatingSet => minimal_closed_neighborhoods(graph),
        Concept::FeedbackSet => chordless_cycles(graph, budget)?,
    };
    let allowed: Vec<_> = VertexSet::from_vertices(n, avoids.iter().copied()).missing().collect();
    let units = contains.iter().map(std::slice::from_ref);
    let search = HittingSetSearch::new(n, clauses.iter().map(Vec::as_slice).chain(units));
    search.find(size, &allowed, budget)
}
