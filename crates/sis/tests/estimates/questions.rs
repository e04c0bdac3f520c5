//! Sizes, marginals and random sets against exact values.

use std::collections::HashMap;

use statrs::distribution::{ChiSquared, ContinuousCDF};
use vsets_graph_core::generators::{complete, cycle, edgeless, gnp, grid, king};
use vsets_graph_core::{Concept, Control, Graph, VertexSet};
use vsets_sis::{Doubt, Options, estimate_by_size, estimate_marginals, estimate_size, sample};

use crate::oracle::{ln_polynomial, ln_total, marginal};
use crate::traps::near_join;
use crate::{assert_calibrated, seeded, unweighted, z_score};

fn uneven(graph: &Graph) -> Vec<f64> {
    graph.vertices().map(|v| (v % 5) as f64 * 0.4 - 1.0).collect()
}

fn rough(seed: u64) -> Options {
    Options { relative_error: 0.02, ..seeded(seed) }
}

#[test]
fn polynomials_are_calibrated_and_nearly_whole() {
    let mut z_scores = Vec::new();
    for (seed, graph) in (0..).zip([grid(7, 3), cycle(30), gnp(25, 0.3, 1), king(6, 4)]) {
        for ln_weights in [unweighted(&graph), uneven(&graph)] {
            let truth = ln_polynomial(&graph, &ln_weights);
            let found =
                estimate_by_size(&graph, &ln_weights, &rough(seed), &Control::default()).unwrap();
            assert!(found.sizes.len() * 10 >= truth.len() * 8, "{found:?}");
            assert!(found.sizes.is_sorted_by(|a, b| a.size < b.size));
            assert!(found.sizes[..2].iter().all(|it| (it.ln_value - truth[it.size]).abs() < 1e-9));
            z_scores.extend(
                found.sizes[2..]
                    .iter()
                    .map(|it| (it.ln_value - truth[it.size]) / it.relative_error),
            );
        }
    }
    assert_calibrated(&z_scores);
}

#[test]
fn one_size_is_calibrated_far_from_the_commonest() {
    let graph = grid(12, 5);
    let ln_weights = uneven(&graph);
    let truth = ln_polynomial(&graph, &ln_weights);
    let of_size = |size: usize| {
        estimate_size(&graph, &ln_weights, size, &rough(size as u64), &Control::default()).unwrap()
    };
    assert_calibrated(
        &(0..27).map(|size| z_score(&of_size(size), truth[size])).collect::<Vec<_>>(),
    );
    assert_eq!(of_size(61).estimate, Err(Doubt::OutOfReach));
}

#[test]
fn a_size_that_no_set_has_is_refused() {
    let graph = complete(6);
    let found = estimate_size(&graph, &unweighted(&graph), 2, &rough(1), &Control::default());
    assert_eq!(found.unwrap().estimate, Err(Doubt::OutOfReach));
}

#[test]
fn marginals_are_calibrated() {
    let looped = Graph::from_edges(25, gnp(25, 0.3, 2).edges().chain([(4, 4)]));
    let mut z_scores = Vec::new();
    for graph in [grid(8, 4), looped] {
        let ln_weights = uneven(&graph);
        let truth: Vec<_> = graph.vertices().map(|v| marginal(&graph, &ln_weights, v)).collect();
        for seed in 0..5 {
            let found = estimate_marginals(&graph, &ln_weights, &seeded(seed), &Control::default())
                .unwrap();
            assert!(found.standard_errors.iter().all(|&error| error <= 0.005));
            for v in graph.vertices() {
                z_scores
                    .push((found.probabilities[v] - truth[v]) / found.standard_errors[v].max(1e-9));
            }
        }
    }
    assert_calibrated(&z_scores);
}

#[test]
fn marginals_and_samples_include_a_hidden_phase() {
    let ((graph, ln_truth), control) = (near_join(12, 10, 42), Control::default());
    let truth = (41.0 * 2f64.ln() - ln_truth).exp();
    let last = graph.vertex_count() - 1;
    let found = estimate_marginals(&graph, &unweighted(&graph), &seeded(1), &control).unwrap();
    assert!((found.probabilities[last] - truth).abs() < 4.0 * found.standard_errors[last]);
    let sets = sample(&graph, &unweighted(&graph), None, &seeded(1), &control).unwrap();
    let holding = sets.take(2000).filter(|set| set.as_ref().unwrap().contains(last)).count();
    assert!((holding as f64 / 2000.0 - truth).abs() < 0.04);
}

#[test]
fn samples_pass_a_chi_square_test() {
    const DRAWS: usize = 20_000;
    let graph = Graph::from_edges(10, gnp(10, 0.3, 3).edges().chain([(0, 0)]));
    let ln_weights = uneven(&graph);
    for size in [None, Some(3)] {
        let mut seen = HashMap::new();
        for set in
            sample(&graph, &ln_weights, size, &seeded(1), &Control::default()).unwrap().take(DRAWS)
        {
            *seen.entry(set.unwrap()).or_insert(0.0) += 1.0;
        }
        let ln_all = size
            .map_or(ln_total(&graph, &ln_weights), |size| ln_polynomial(&graph, &ln_weights)[size]);
        let fits = |set: &VertexSet| {
            Concept::IndependentSet.holds(&graph, set) && size.is_none_or(|size| set.len() == size)
        };
        assert!(seen.keys().all(fits));
        let term = |set: VertexSet| {
            let expected =
                DRAWS as f64 * (set.iter().map(|v| ln_weights[v]).sum::<f64>() - ln_all).exp();
            (seen.get(&set).unwrap_or(&0.0) - expected).powi(2) / expected
        };
        let terms: Vec<_> = VertexSet::all_subsets(10).filter(fits).map(term).collect();
        let law = ChiSquared::new(terms.len() as f64 - 1.0).unwrap();
        assert!(law.sf(terms.iter().sum()) > 0.001);
    }
}

#[test]
fn graphs_without_edges_or_vertices_are_answered() {
    for n in [0, 3] {
        let (graph, ln_weights, control) = (edgeless(n), vec![0.0; n], Control::default());
        let marginals = estimate_marginals(&graph, &ln_weights, &rough(1), &control).unwrap();
        assert_eq!(marginals.probabilities.len(), n);
        assert!(marginals.probabilities.iter().all(|p| (p - 0.5).abs() < 1e-5));
        let by_size = estimate_by_size(&graph, &ln_weights, &rough(1), &control).unwrap();
        assert_eq!(by_size.sizes.len(), n + 1);
        let mut sets = sample(&graph, &ln_weights, Some(0), &rough(1), &control).unwrap();
        assert_eq!(sets.next(), Some(Ok(VertexSet::empty(n))));
    }
}
