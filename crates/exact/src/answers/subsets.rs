//! Exact samples of one small size, by drawing subsets until one has no conflict.
//!
//! Such sets are counted without the model's whole count, which may be far out of reach.

use rand::seq::index;
use vsets_graph_core::Graph;
use vsets_graph_core::random::Random;

use crate::tuning::MAX_PAIRS_PER_SAMPLE;

/// Whether this is a quick way to the independent sets of `size`, of which there are e^`ln_count`.
pub(super) fn suit(graph: &Graph, size: usize, ln_count: f64) -> bool {
    let n = graph.vertex_count();
    let ln_all: f64 = (0..size).map(|k| ((n - k) as f64 / (k + 1) as f64).ln()).sum();
    (ln_all - ln_count).exp() * (size as f64).powi(2) < MAX_PAIRS_PER_SAMPLE
}

pub(super) fn draw(graph: &Graph, size: usize, random: &mut Random) -> Vec<usize> {
    loop {
        let members = index::sample(random, graph.vertex_count(), size).into_vec();
        if (0..size).all(|i| members[..i].iter().all(|&u| !graph.has_edge(u, members[i]))) {
            return members;
        }
    }
}
