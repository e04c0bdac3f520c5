//! A quick slice of `cargo xtask bench calibration`, and the same for weighted graphs.

use rand::RngExt;
use vsets_graph_core::generators::{
    complete, cycle, disjoint_union, gnp, grid, hypercube, king, queen, star, tree,
};
use vsets_graph_core::random::stream;
use vsets_graph_core::{Control, Graph};
use vsets_sis::{Estimator, Method, Options, estimate};

use crate::oracle::ln_total;
use crate::{assert_calibrated, report, seeded, unweighted, z_score};

#[test]
fn intervals_and_lower_bounds_hold_the_truth() {
    let graphs = [grid(12, 6), king(10, 6), queen(6, 6), cycle(100), gnp(40, 0.2, 1), hypercube(5)];
    let (mut z_scores, mut misses, mut broken) = (Vec::new(), 0, 0);
    for (graph, first_seed) in graphs.iter().zip((0..).step_by(100)) {
        let truth = ln_total(graph, &unweighted(graph));
        for seed in first_seed..first_seed + 30 {
            let report = report(graph, &seeded(seed));
            z_scores.push(z_score(&report, truth));
            let estimate = report.estimate.unwrap();
            assert!(estimate.relative_error <= 0.01);
            misses +=
                u32::from(!(estimate.ln_interval[0]..estimate.ln_interval[1]).contains(&truth));
            broken += u32::from(estimate.ln_lower_bound > truth);
        }
    }
    assert_calibrated(&z_scores);
    assert!(misses <= 6 && broken <= 3, "{misses} intervals and {broken} bounds out of 180");
}

#[test]
fn populations_are_chosen_and_calibrated_on_dense_graphs() {
    let graph = gnp(250, 0.85, 1);
    let mut random = stream(1, &[]);
    let uneven: Vec<_> = graph.vertices().map(|_| random.random_range(-1.0..1.0)).collect();
    let mut z_scores = Vec::new();
    for ln_weights in [unweighted(&graph), uneven] {
        let truth = ln_total(&graph, &ln_weights);
        for seed in 0..12 {
            let options = Options { relative_error: 0.004, ..seeded(seed) };
            let report = estimate(&graph, &ln_weights, &options, &Control::default()).unwrap();
            z_scores.push(z_score(&report, truth));
            assert_eq!(report.estimate.unwrap().estimator, Estimator::Population);
        }
    }
    assert_calibrated(&z_scores);
}

#[test]
fn weights_of_any_range_and_loops_are_honoured() {
    let mut z_scores = Vec::new();
    for seed in 0..60 {
        let mut random = stream(seed, &[]);
        let plain = match seed % 3 {
            0 => gnp(24, 0.2, seed),
            1 => disjoint_union(&grid(6, 4), &tree(12, seed)),
            _ => gnp(30, 0.6, seed),
        };
        let graph = Graph::from_edges(plain.vertex_count(), plain.edges().chain([(3, 3)]));
        let mut ln_weights: Vec<_> =
            graph.vertices().map(|_| random.random_range(-3.0..2.0)).collect();
        ln_weights[5..8].copy_from_slice(&[
            -2000.0,
            f64::NEG_INFINITY,
            [0.0, 8.0, 50.0, 3000.0][seed as usize % 4],
        ]);
        let report = estimate(&graph, &ln_weights, &seeded(seed), &Control::default()).unwrap();
        z_scores.push(z_score(&report, ln_total(&graph, &ln_weights)));
    }
    assert_calibrated(&z_scores);
}

#[test]
fn the_sequential_method_is_calibrated() {
    let graph = hypercube(4);
    let run = |seed| {
        let options = Options { method: Method::Sequential, relative_error: 0.02, ..seeded(seed) };
        z_score(&report(&graph, &options), 743f64.ln())
    };
    assert_calibrated(&(0..40).map(run).collect::<Vec<_>>());
}

#[test]
fn graphs_with_next_to_no_variance_are_covered() {
    let graphs =
        [Graph::from_edges(0, []), Graph::from_edges(5, []), complete(9), star(3), star(60)];
    for graph in graphs {
        for method in [Method::Automatic, Method::Sequential] {
            let report = report(&graph, &Options { method, ..seeded(1) });
            assert!(z_score(&report, ln_total(&graph, &unweighted(&graph))).abs() < 4.0);
        }
    }
}
