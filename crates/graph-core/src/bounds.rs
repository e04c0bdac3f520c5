//! Bounds on the weighted count of a graph's independent sets, each from one greedy pass.
//!
//! Weights and bounds are natural logarithms, and the bounds hold up to rounding.

use crate::Graph;
use crate::log_space::ln_add;

/// A lower and an upper bound, in time linear in the graph.
///
/// All subsets of one independent set are independent, and no independent set has both ends of an
/// edge of a matching.
///
/// # Panics
/// Unless there is a weight for each vertex.
pub fn ln_quick_bounds(graph: &Graph, ln_weights: &[f64]) -> [f64; 2] {
    let mut unblocked = vec![true; graph.vertex_count()];
    graph.loops().for_each(|v| unblocked[v] = false);
    let mut unmatched = unblocked.clone();
    let (mut ln_lower, mut ln_upper) = (0.0, 0.0);
    for v in graph.vertices() {
        let free = ln_add(0.0, ln_weights[v]);
        if unblocked[v] {
            graph.neighbors(v).for_each(|u| unblocked[u] = false);
            ln_lower += free;
        }
        if std::mem::take(&mut unmatched[v]) {
            let partner = graph.neighbors(v).find(|&u| std::mem::take(&mut unmatched[u]));
            ln_upper += partner.map_or(free, |u| ln_add(free, ln_weights[u]));
        }
    }
    [ln_lower, ln_upper]
}

/// A closer upper bound.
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
