//! Graphs on which a sampler sees little variance and misses most of the count.

use rand::RngExt;
use vsets_graph_core::generators::{
    complete, complete_bipartite, disjoint_union, edgeless, gnm, gnp, grid, join, product, shuffled,
};
use vsets_graph_core::random::stream;
use vsets_graph_core::{Control, Graph};
use vsets_sis::log_space::ln_add;
use vsets_sis::{Method, Options, estimate, estimate_marginals};

use crate::oracle::ln_total;
use crate::{report, seeded, unweighted, z_score};

/// `count` cliques of `size`, joined to `loose` isolated vertices but for three pairs, with the
/// logarithm of its count.
pub fn near_join(count: usize, size: usize, loose: usize) -> (Graph, f64) {
    let whole = join(&product(&edgeless(count), &complete(size)), &edgeless(loose));
    let edges = whole.edges().filter(|&(u, v)| u >= 3 || v != u + count * size);
    let sides = (size as f64 + 1.0).powi(count as i32) + 2f64.powi(loose as i32);
    (Graph::from_edges(whole.vertex_count(), edges), (sides - 1.0 + 3.0).ln())
}

#[track_caller]
fn assert_covered(graph: &Graph, ln_truth: f64) {
    for seed in 0..3 {
        let z = z_score(&report(&shuffled(graph, seed), &seeded(seed)), ln_truth);
        assert!(z.abs() < 4.0, "seed {seed} is off by {z} standard errors");
    }
}

#[test]
fn a_hidden_side_is_found_whether_it_holds_little_or_most() {
    for loose in [38, 42, 46] {
        let (graph, truth) = near_join(12, 10, loose);
        assert_covered(&graph, truth);
    }
}

#[test]
fn a_trap_inside_a_larger_graph_is_found() {
    let ((trap, ln_trap), rest) = (near_join(12, 10, 42), grid(20, 5));
    assert_covered(&disjoint_union(&trap, &rest), ln_trap + ln_total(&rest, &unweighted(&rest)));
}

#[test]
fn the_errors_of_many_trap_components_combine() {
    let (trap, ln_trap) = near_join(6, 10, 20);
    let graph = product(&edgeless(5), &trap);
    assert_covered(&graph, 5.0 * ln_trap);
}

#[test]
fn the_small_sets_of_a_faint_phase_are_not_lost() {
    let dense = gnp(120, 0.5, 1);
    let truth = ln_add(ln_total(&dense, &unweighted(&dense)), (2f64.powi(19) - 1.0).ln());
    let graph = join(&dense, &edgeless(19));
    let mean =
        (0..16).map(|seed| z_score(&report(&graph, &seeded(seed)), truth)).sum::<f64>() / 16.0;
    assert!(mean.abs() < 0.75, "the mean z-score is {mean}");
}

#[test]
fn a_planted_set_is_found() {
    let graph = Graph::from_edges(120, gnp(120, 0.75, 1).edges().filter(|&(_, v)| v >= 16));
    assert_covered(&graph, ln_total(&graph, &unweighted(&graph)));
}

#[test]
fn colour_classes_too_faint_for_the_spectrum_are_all_found() {
    let edges = gnm(1000, 40_000, 1);
    let graph = Graph::from_edges(1000, edges.edges().filter(|(u, v)| (v - u) % 10 != 0));
    let rough = Options { relative_error: 0.03, ..seeded(2) };
    let found =
        estimate_marginals(&graph, &[8f64.ln(); 1000], &rough, &Control::default()).unwrap();
    let ln_floor = 10f64.ln() + 100.0 * 9f64.ln();
    assert!(found.report.bounds.ln_lower > ln_floor - 1e-6, "{:?}", found.report);
    assert_eq!(found.probabilities.len(), 1000);
    // Each vertex is in 8/9 of the subsets of its class, by weight.
    let share = (100.0 * 9f64.ln() - found.report.estimate.unwrap().ln_value).exp();
    assert!(found.probabilities.iter().all(|&p| p > 0.8 * share));
}

#[test]
fn a_camouflaged_set_too_faint_for_the_spectrum_is_found() {
    let (n, size, mut random) = (2000, 120, stream(1, &[]));
    let across = 0.1 * n as f64 / (n - size) as f64;
    let outside = (0.1 * n as f64 - across * size as f64) / (n - size) as f64;
    let pairs = (size..n).flat_map(|v| (0..v).map(move |u| (u, v)));
    let edges: Vec<_> = pairs
        .filter(|&(u, _)| random.random_bool(if u < size { across } else { outside }))
        .collect();
    let (graph, ln_weights) = (Graph::from_edges(n, edges), vec![4f64.ln(); n]);
    let report = estimate(&graph, &ln_weights, &seeded(1), &Control::default()).unwrap();
    assert!(report.estimate.unwrap().ln_value > size as f64 * 5f64.ln() - 0.05);
}

#[test]
fn a_faint_phase_that_drains_into_a_deep_one_keeps_its_weight() {
    let graph = Graph::from_edges(600, gnp(600, 0.5, 1).edges().filter(|&(_, v)| v >= 40));
    // From `vsets count --method exact`. The sets far from the planted one make up 0.6% of it.
    let truth = 1_113_152_667_426f64.ln();
    for seed in 0..3 {
        let options = Options { relative_error: 0.0005, ..seeded(seed) };
        assert!(z_score(&report(&graph, &options), truth).abs() < 4.0);
    }
}

#[test]
fn weights_that_freeze_the_chains_are_covered_or_refused() {
    let mut z_scores = Vec::new();
    for seed in 15..30 {
        let (graph, mut random) =
            (gnp(30, 0.1 + (seed % 3) as f64 / 10.0, seed), stream(seed, &[]));
        let ln_weights: Vec<_> =
            graph.vertices().map(|_| random.random_range(-10.0..30.0)).collect();
        let report = estimate(&graph, &ln_weights, &seeded(seed), &Control::default()).unwrap();
        if report.estimate.is_ok() {
            z_scores.push(z_score(&report, ln_total(&graph, &ln_weights)));
        }
    }
    assert!(z_scores.len() >= 10 && z_scores.iter().all(|z| z.abs() < 4.0), "{z_scores:?}");
}

#[test]
fn both_sides_of_a_lopsided_bipartite_graph_count() {
    assert_covered(&complete_bipartite(40, 43), (9.0 * 2f64.powi(40) - 1.0).ln());
}

#[test]
fn a_heavy_hub_that_chains_never_enter_is_found() {
    let cliques = product(&edgeless(15), &complete(8));
    let ln_cliques = 15.0 * 9f64.ln();
    let graph = join(&cliques, &edgeless(1));
    let ln_weights = [unweighted(&cliques), vec![ln_cliques - 1.0]].concat();
    for seed in 0..3 {
        let report = estimate(&graph, &ln_weights, &seeded(seed), &Control::default()).unwrap();
        assert!(z_score(&report, ln_add(ln_cliques, ln_cliques - 1.0)).abs() < 4.0);
    }
}

#[test]
fn the_sequential_method_is_right_or_refuses() {
    for (count, size, loose) in [(20, 10, 74), (30, 3, 61), (30, 3, 58)] {
        let (graph, truth) = near_join(count, size, loose);
        let options = Options { method: Method::Sequential, samples: Some(200), ..seeded(1) };
        let report = report(&graph, &options);
        assert!(report.estimate.is_err() || z_score(&report, truth).abs() < 5.0, "{report:?}");
    }
}
