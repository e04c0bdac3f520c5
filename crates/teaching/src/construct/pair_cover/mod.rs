//! Few independent sets that hold every non-adjacent pair: an edge clique cover of the complement.
//!
//! A greedy pass finds a cover, a local search takes sets out of it, and on request a SAT solver
//! closes the gap to the minimum. A large cover is then trimmed.

mod greedy;
mod ledger;
mod lower_bound;
mod minimum;
mod search;
mod trim;

use vsets_graph_core::search::{Budget, IndependentSetSearch};
use vsets_graph_core::{Control, Graph, VertexSet, random};

pub use self::lower_bound::induced_matching_size;
use super::Options;
use crate::Error;

/// The graph whose non-edges are to be covered, and the sets that may be used.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    graph: &'a Graph,
    fixed: Option<(usize, &'a IndependentSetSearch)>,
}

/// A cover of the non-edges, and a proven bound on the size of any other.
pub struct PairCover {
    pub sets: Vec<VertexSet>,
    pub lower_bound: usize,
    /// What ended the search for fewer sets early.
    pub cut_short: Option<Error>,
}

impl PairCover {
    /// Shrinks the sets of a large cover of `graph`, unless `control` stops that.
    pub fn trim(&mut self, graph: &Graph, control: &Control) {
        if trim::is_worthwhile(&self.sets) {
            match trim::trim(graph, &self.sets, control) {
                Ok(sets) => self.sets = sets,
                Err(stopped) => self.cut_short = Some(stopped.into()),
            }
        }
    }
}

impl<'a> Problem<'a> {
    pub fn any_size(graph: &'a Graph) -> Self {
        Self { graph, fixed: None }
    }

    /// Every non-edge of `graph` must lie in a set of this `size`, which `search` finds.
    pub fn of_size(graph: &'a Graph, size: usize, search: &'a IndependentSetSearch) -> Self {
        Self { graph, fixed: Some((size, search)) }
    }

    pub fn solve(self, options: &Options, control: &Control) -> Result<PairCover, Error> {
        let lower_bound = lower_bound::of_positives(self.graph, self.size(), control)?;
        greedy::check_room(self.graph, lower_bound)?;
        let mut random = random::stream(options.seed, &[1]);
        let sets = greedy::cover(self, lower_bound, &mut random, control)?;
        let sets = search::shrink(self, sets, lower_bound, options.effort, random, control);
        let cut_short = control.check().err().map(Error::from);
        let mut cover = PairCover { sets, lower_bound, cut_short };
        if options.minimum {
            cover.cut_short = minimum::close_gap(self, &mut cover, control).err();
        }
        Ok(cover)
    }

    #[inline]
    fn size(self) -> Option<usize> {
        self.fixed.map(|(size, _)| size)
    }

    /// An allowed set with the first two of the independent `picks`, and as many more as is easy.
    fn complete(self, picks: &[usize], control: &Control) -> Result<VertexSet, Error> {
        let Some((_, search)) = self.fixed.filter(|&(size, _)| picks.len() < size) else {
            return Ok(VertexSet::from_vertices(self.graph.vertex_count(), picks.iter().copied()));
        };
        let mut budget = Budget::unlimited(control);
        let mut kept = picks.len();
        while kept > 2 {
            kept = (kept * 3 / 4).max(2);
            if let Some(set) = search.find(&picks[..kept], &[], &mut budget)? {
                return Ok(set);
            }
        }
        unreachable!("every non-edge lies in a set of the size, so no pair is maximal")
    }
}

fn non_edge_count(graph: &Graph) -> u64 {
    let n = graph.vertex_count() as u64;
    n * n.saturating_sub(1) / 2 - graph.edge_count() as u64
}
