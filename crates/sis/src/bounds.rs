//! Bounds that hold for sure.

use vsets_graph_core::{Control, Graph};

use crate::batches::Streams;
use crate::log_space::ln_add;
use crate::problem::Problem;
use crate::survey::Survey;
use crate::{Bounds, Error};

/// The sure bounds on what [`estimate`](crate::estimate) estimates, from a few greedy passes.
pub fn bounds(graph: &Graph, ln_weights: &[f64]) -> Result<Bounds, Error> {
    let problem = Problem::new(graph, ln_weights)?;
    Ok(Survey::new(problem, &Streams::new(0, &Control::default())).probes.bounds)
}

/// The upper one of the [`bounds`] alone, in one pass and up to rounding.
///
/// A set has at most one vertex of each clique. So the count is at most the product, over the
/// cliques of a partition, of one plus their weight.
///
/// # Panics
/// Unless there is a weight for each vertex.
pub fn ln_upper_bound(graph: &Graph, ln_weights: &[f64]) -> f64 {
    let mut unplaced = vec![true; graph.vertex_count()];
    graph.loops().for_each(|v| unplaced[v] = false);
    let mut order: Vec<_> = graph.vertices().collect();
    order.sort_by_key(|&v| graph.degree(v));
    let mut candidates = Vec::new();
    let mut ln_bound = 0.0;
    for first in order {
        if !unplaced[first] {
            continue;
        }
        candidates.extend(graph.neighbors(first).filter(|&u| unplaced[u]));
        candidates.sort_by(|&u, &v| ln_weights[u].total_cmp(&ln_weights[v]));
        candidates.push(first);
        let mut ln_clique = 0.0;
        while let Some(v) = candidates.pop() {
            unplaced[v] = false;
            ln_clique = ln_add(ln_clique, ln_weights[v]);
            candidates.retain(|&u| v == first || graph.has_edge(v, u));
        }
        ln_bound += ln_clique;
    }
    ln_bound
}
