//! Small teaching sets for the independent sets of one size, and so for the covers of one size.
//!
//! The saturated graph G* joins every pair that lies in no solution: it is the largest graph that
//! is equivalent to G. Examples teach exactly when the positives hold every non-edge of G*, and the
//! negatives induce each inclusion-minimal edge set that a non-solution induces in G*.

mod negatives;
mod subset_index;

use vsets_graph_core::search::{Budget, IndependentSetSearch, binomial};
use vsets_graph_core::{BitGraph, Control, Family, Graph, VertexSet};

use super::pair_cover::Problem;
use super::{Options, PaperExamples, TeachingSet, check_volume};
use crate::{Error, Examples};

/// Each of the few bit matrices takes 50 MB at this size.
const MAX_VERTICES: usize = 20_000;

/// `size` is that of the independent sets, whichever concept `family` has.
pub fn teach(
    graph: &Graph,
    family: Family,
    size: usize,
    options: &Options,
    control: &Control,
) -> Result<TeachingSet, Error> {
    let n = graph.vertex_count();
    let smallest = |examples: Examples| TeachingSet {
        lower_bound: Some(examples.negative.len()),
        examples,
        cut_short: None,
    };
    if size < 2 {
        // All graphs are equivalent.
        return Ok(smallest(Examples::new(family, n)));
    }
    let search = IndependentSetSearch::new(graph, size);
    control.report("looking for a solution", None);
    if search.find(&[], &[], &mut Budget::unlimited(control))?.is_none() {
        // G* is complete, and by Theorem 3.3 every set is needed.
        let every_set = PaperExamples::new(graph, family, options.max_volume)?;
        return Ok(smallest(every_set.collect(control)?));
    }
    if n > MAX_VERTICES {
        return Err(Error::TooLarge(
            "sets of a fixed size are taught on up to 20000 vertices".into(),
        ));
    }
    let saturated = saturate(graph, size, &search, options.max_volume, control)?;
    let negative = negatives::find(&saturated, size, options.max_volume, control)?;
    let cover = Problem::of_size(&saturated, size, &search).solve(options, control)?;
    let positive = cover.sets.iter().map(VertexSet::iter).collect();
    Ok(TeachingSet::new(family, n, positive, negative, cover))
}

fn saturate(
    graph: &Graph,
    size: usize,
    search: &IndependentSetSearch,
    max_volume: u64,
    control: &Control,
) -> Result<Graph, Error> {
    let n = graph.vertex_count();
    let mut budget = Budget::unlimited(control);
    let mut saturated = BitGraph::from(graph);
    // For each vertex, those that it has been seen with in a solution.
    let mut seen = vec![VertexSet::empty(n); n];
    let mut is_usable = Vec::with_capacity(n);
    let mut non_edges = 0;
    for v in graph.vertices() {
        control.report("finding the pairs that lie in a solution", Some(v as f64 / n as f64));
        is_usable.push(!seen[v].is_empty() || search.find(&[v], &[], &mut budget)?.is_some());
        for u in 0..v {
            if !seen[v].contains(u) && !saturated.has_edge(u, v) {
                let is_hopeful = is_usable[u] && is_usable[v];
                match if is_hopeful { search.find(&[u, v], &[], &mut budget)? } else { None } {
                    // Only the rows from `v` on are read again.
                    Some(set) => {
                        set.iter().filter(|&w| w >= v).for_each(|w| seen[w].union_with(&set))
                    }
                    None => saturated.add_edge(u, v),
                }
            }
            non_edges += u64::from(!saturated.has_edge(u, v));
        }
        control.check()?;
        let positives = (non_edges as f64 / binomial(size, 2)).ceil();
        check_volume(positives * size as f64, max_volume, || {
            format!(
                "it takes at least {positives} positive examples that list {size} vertices each"
            )
        })?;
    }
    Ok(Graph::from(&saturated))
}
