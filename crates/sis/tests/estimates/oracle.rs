//! Exact values for small or narrow graphs, by the plain recursion on the first vertex.

use std::collections::HashMap;

use vsets_graph_core::{Graph, VertexSet};
use vsets_sis::log_space::{ln_add, ln_sum};

/// For each size, the logarithm of the total weight of the independent sets.
pub fn ln_polynomial(graph: &Graph, ln_weights: &[f64]) -> Vec<f64> {
    let mut live = VertexSet::full(graph.vertex_count());
    graph.loops().for_each(|v| live.remove(v));
    within(graph, ln_weights, live, &mut HashMap::new())
}

pub fn ln_total(graph: &Graph, ln_weights: &[f64]) -> f64 {
    ln_sum(ln_polynomial(graph, ln_weights))
}

/// The chance of `v` to be in a random set.
pub fn marginal(graph: &Graph, ln_weights: &[f64], v: usize) -> f64 {
    let mut without = ln_weights.to_vec();
    without[v] = f64::NEG_INFINITY;
    -(ln_total(graph, &without) - ln_total(graph, ln_weights)).exp_m1()
}

fn within(
    graph: &Graph,
    ln_weights: &[f64],
    live: VertexSet,
    known: &mut HashMap<VertexSet, Vec<f64>>,
) -> Vec<f64> {
    let Some(v) = live.iter().next() else { return vec![0.0] };
    if let Some(polynomial) = known.get(&live) {
        return polynomial.clone();
    }
    let mut rest = live.clone();
    rest.remove(v);
    let mut sum = within(graph, ln_weights, rest.clone(), known);
    graph.neighbors(v).for_each(|u| rest.remove(u));
    let with = within(graph, ln_weights, rest, known);
    sum.resize(sum.len().max(with.len() + 1), f64::NEG_INFINITY);
    for (sum, with) in sum[1..].iter_mut().zip(with) {
        *sum = ln_add(*sum, with + ln_weights[v]);
    }
    known.insert(live, sum.clone());
    sum
}
