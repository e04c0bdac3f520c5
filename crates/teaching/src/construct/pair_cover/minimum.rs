//! The smallest cover: asks a SAT solver for one set fewer until there is none.

use vsets_graph_core::search::{Budget, Formula, Lit};
use vsets_graph_core::{Control, VertexSet};

use super::{PairCover, Problem, lower_bound, non_edge_count};
use crate::Error;

/// The most variables, one for each non-edge in each set, that are worth trying.
const MAX_PLACES: u64 = 500_000;

/// Lowers `cover` and raises its bound until they meet. It stays valid if this fails.
pub fn close_gap(
    problem: Problem<'_>,
    cover: &mut PairCover,
    control: &Control,
) -> Result<(), Error> {
    while cover.lower_bound < cover.sets.len() {
        let count = cover.sets.len() - 1;
        if non_edge_count(problem.graph).saturating_mul(count as u64) > MAX_PLACES {
            return Err(Error::TooLarge("the graph is too large to search for the minimum".into()));
        }
        control.report(&format!("looking for {count} positives"), None);
        match cover_with(problem, count, control)? {
            Some(sets) => cover.sets = sets,
            None => cover.lower_bound = count + 1,
        }
    }
    Ok(())
}

fn cover_with(
    problem: Problem<'_>,
    count: usize,
    control: &Control,
) -> Result<Option<Vec<VertexSet>>, Error> {
    let graph = problem.graph;
    let mut formula = Formula::new(Budget::unlimited(control));
    let subsets = (0..count).map(|_| formula.subset(graph.vertex_count(), problem.size()));
    let subsets = subsets.collect::<Result<Vec<_>, _>>()?;
    for subset in &subsets {
        graph.edges().try_for_each(|(u, v)| formula.require([!subset[u], !subset[v]]))?;
        if problem.size().is_none() {
            // A set loses nothing by being maximal.
            for v in graph.vertices() {
                formula.require(graph.neighbors(v).chain([v]).map(|u| subset[u]))?;
            }
        }
    }
    for (u, v) in graph.complement().edges() {
        let places = formula.variables(count);
        for (subset, &place) in subsets.iter().zip(&places) {
            formula.require([!place, subset[u]])?;
            formula.require([!place, subset[v]])?;
        }
        formula.require(places)?;
    }
    // The sets are interchangeable: give the first ones to pairs that cannot share, and sort the rest.
    let apart = lower_bound::conflicting_pairs(graph, control)?;
    for (subset, &(u, v)) in subsets.iter().zip(&apart) {
        formula.require([subset[u]])?;
        formula.require([subset[v]])?;
    }
    for neighbours in subsets[apart.len()..].windows(2) {
        require_ordered(&mut formula, &neighbours[0], &neighbours[1])?;
    }
    Ok(formula.solve()?.then(|| subsets.iter().map(|subset| formula.chosen(subset)).collect()))
}

/// Requires that `first` is lexicographically at most `second`.
fn require_ordered(formula: &mut Formula, first: &[Lit], second: &[Lit]) -> Result<(), Error> {
    let mut tied = formula.constant(true);
    for (&a, &b) in first.iter().zip(second) {
        let still_tied = formula.variable();
        formula.require([!tied, !a, b])?;
        formula.require([!tied, !a, still_tied])?;
        formula.require([!tied, b, still_tied])?;
        tied = still_tied;
    }
    Ok(())
}
