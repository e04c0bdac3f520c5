//! Optimal sets against brute force.

use rand::RngExt;
use vsets_graph_core::search::never_heaviest;
use vsets_graph_core::{Concept, Control, Graph, VertexSet, generators, random};

/// A graph with a few loops, and weights that are equal, tied, zero, spread or huge.
fn instance(seed: u64, vertices: std::ops::Range<usize>) -> (Graph, Vec<u64>) {
    let mut random = random::stream(seed, &[]);
    let n = random.random_range(vertices);
    let degree = [1.5, 3.0, 4.0, 6.0, 12.0][random.random_range(0..5)];
    let plain = generators::gnp(n, f64::min(degree / n as f64, 0.8), seed);
    let loops = Vec::from_iter((0..n).filter(|_| random.random_bool(0.03)).map(|v| (v, v)));
    let range = [1..=1, 1..=2, 0..=3, 5..=20, u64::MAX - 2..=u64::MAX][seed as usize % 5].clone();
    let weights = (0..n).map(|_| random.random_range(range.clone())).collect();
    (Graph::from_edges(n, plain.edges().chain(loops)), weights)
}

fn weigh(set: &VertexSet, weights: &[u64]) -> u128 {
    set.iter().map(|v| u128::from(weights[v])).sum()
}

#[test]
fn no_heaviest_set_has_a_vertex_that_is_ruled_out() {
    let mut ruled_out = 0;
    for seed in 0..3000 {
        let (graph, weights) = instance(seed, 0..12);
        let all = VertexSet::all_subsets(weights.len());
        let sets = Vec::from_iter(all.filter(|set| Concept::IndependentSet.holds(&graph, set)));
        let best = sets.iter().map(|set| weigh(set, &weights)).max().unwrap();
        let never = never_heaviest(&graph, &weights, &Control::default()).unwrap();
        for set in sets.iter().filter(|set| weigh(set, &weights) == best) {
            assert!(never.iter().all(|&v| !set.contains(v)), "seed {seed}");
        }
        ruled_out += never.len();
    }
    assert!(ruled_out > 3000, "{ruled_out}");
    let path = never_heaviest(&generators::path(7), &[1; 7], &Control::default());
    assert_eq!(path.unwrap(), [1, 3, 5]);
}
