//! Phases that greedy search cannot find, and ordered phases that chains cannot reach.

use vsets_graph_core::generators::{complete, disjoint_union, gnm, gnp, shuffled, torus};
use vsets_graph_core::{Control, Graph};
use vsets_sis::log_space::ln_sum;
use vsets_sis::{
    Options, SetSizes, UpperEnd, estimate, estimate_by_size, estimate_marginals, sample,
};

use crate::oracle::{ln_polynomial, ln_total};
use crate::{report, seeded, unweighted, z_score};

const CLASSES: usize = 6;
const CLASS_SIZE: usize = 100;

/// Vertices are in one class if they are equal modulo `CLASSES`.
fn colourable() -> Graph {
    let random = gnm(CLASSES * CLASS_SIZE, 40_000, 1);
    Graph::from_edges(random.vertex_count(), random.edges().filter(|(u, v)| (v - u) % CLASSES != 0))
}

fn at_fugacity(graph: &Graph, fugacity: f64) -> Vec<f64> {
    vec![fugacity.ln(); graph.vertex_count()]
}

#[test]
fn the_total_has_every_colour_class_and_names_its_assumption() {
    let report = report(&shuffled(&colourable(), 1), &seeded(1));
    let ln_floor = (CLASSES as f64).ln() + CLASS_SIZE as f64 * 2f64.ln();
    assert!((report.bounds.ln_lower - ln_floor).abs() < 1e-6, "{report:?}");
    let estimate = report.estimate.unwrap();
    // A vertex outside a class has about 22 neighbours in it, and so adds next to nothing.
    assert!((-1e-6..0.02).contains(&(estimate.ln_value - ln_floor)), "{estimate:?}");
    let UpperEnd::Assumed(Some(SetSizes { largest_found, matters_from })) = estimate.upper_end
    else {
        panic!("{estimate:?}")
    };
    assert_eq!(largest_found, CLASS_SIZE);
    let ln_error = estimate.ln_value + estimate.relative_error.ln();
    assert_eq!(matters_from, (ln_error / 2f64.ln()).ceil() as usize);
}

#[test]
fn bounds_that_meet_assume_nothing() {
    assert_eq!(report(&complete(5), &seeded(1)).estimate.unwrap().upper_end, UpperEnd::Proved);
}

#[test]
fn marginals_and_samples_have_every_colour_class() {
    let (graph, control) = (colourable(), Control::default());
    let found = estimate_marginals(&graph, &unweighted(&graph), &seeded(1), &control).unwrap();
    assert_eq!(found.probabilities.len(), graph.vertex_count());
    assert!(found.probabilities.iter().all(|p| (p - 0.5 / CLASSES as f64).abs() < 0.005));
    let mut drawn = [0; CLASSES];
    for set in sample(&graph, &unweighted(&graph), None, &seeded(1), &control).unwrap().take(600) {
        drawn[set.unwrap().iter().next().unwrap() % CLASSES] += 1;
    }
    assert!(drawn.iter().all(|count| (60..140).contains(count)), "{drawn:?}");
}

#[test]
fn sizes_have_every_colour_class_and_sum_to_the_total() {
    let graph = Graph::from_edges(120, gnp(120, 0.8, 1).edges().filter(|(u, v)| (v - u) % 10 != 0));
    let (ln_weights, rough) = (unweighted(&graph), Options { relative_error: 0.03, ..seeded(1) });
    let truth = ln_polynomial(&graph, &ln_weights);
    let found = estimate_by_size(&graph, &ln_weights, &rough, &Control::default()).unwrap();
    assert!(z_score(&found.report, ln_sum(truth.iter().copied())).abs() < 4.0);
    assert_eq!(found.sizes.len(), truth.len());
    for it in found.sizes {
        assert!((it.ln_value - truth[it.size]).abs() < 4.5 * it.relative_error + 1e-9, "{it:?}");
    }
}

#[test]
fn an_ordered_lattice_is_counted_and_sampled_in_both_phases() {
    let (graph, control) = (torus(32, 32), Control::default());
    let ln_weights = at_fugacity(&graph, 50.0);
    // Holes in a ground state, and single vertices of the other one among four holes.
    let truth = 2f64.ln() + 512.0 * (51f64.ln() + 50.0 / 51f64.powi(4));
    let report = estimate(&graph, &ln_weights, &seeded(1), &control).unwrap();
    assert!(z_score(&report, truth).abs() < 4.0);
    let sets = sample(&graph, &ln_weights, None, &seeded(1), &control).unwrap();
    let even = sets.take(400).filter(|set| set.as_ref().unwrap().contains(0)).count();
    assert!((150..250).contains(&even), "{even}");
}

#[test]
fn the_phases_of_separate_lattices_multiply() {
    let one = torus(6, 6);
    let truth = 3.0 * ln_total(&one, &at_fugacity(&one, 200.0));
    let graph = disjoint_union(&one, &disjoint_union(&one, &one));
    let report = estimate(&graph, &at_fugacity(&graph, 200.0), &seeded(1), &Control::default());
    assert!(z_score(&report.unwrap(), truth).abs() < 4.0);
}

#[test]
fn the_domain_walls_of_a_narrow_lattice_count() {
    let graph = torus(40, 6);
    let ln_weights = at_fugacity(&graph, 10.0);
    let truth = ln_total(&graph, &ln_weights);
    for seed in 0..2 {
        let report = estimate(&graph, &ln_weights, &seeded(seed), &Control::default()).unwrap();
        assert!(z_score(&report, truth).abs() < 4.0);
    }
}
