//! Marginals of graphs too large for brute force, against counts with a vertex left out.

use vsets_counting::{ln_of, marginals};

use super::*;

fn chances(question: &Question<'_>, options: &Options) -> Vec<f64> {
    marginals(question, options, &Control::default()).unwrap().exact().unwrap()
}

fn assert_agree_with_counts(graph: &Graph, weights: Vec<Rational>) {
    let exactly = by(Method::Exact);
    let count = |weights: &Weights| {
        exact_count(&Question::new(graph, Sets::IndependentSets).weighted(weights), &exactly)
    };
    let all = Weights::PerVertex(weights.clone());
    let found = chances(&Question::new(graph, Sets::IndependentSets).weighted(&all), &exactly);
    let total = count(&all);
    for v in graph.vertices().rev().step_by(1 + graph.vertex_count() / 6) {
        let mut without = weights.clone();
        without[v] = fraction(0, 1);
        let expected = 1.0 - ln_of(&(count(&Weights::PerVertex(without)) / &total)).exp();
        assert!((found[v] - expected).abs() < 1e-11, "vertex {v} of {}", graph.vertex_count());
    }
}

/// The graph with leaves and twins for the reductions to fold.
fn decorated(graph: &Graph) -> Graph {
    let n = graph.vertex_count();
    let leaves = (0..10).map(|index| (n + index, index * 3));
    let twins = (10..16).flat_map(|index| graph.neighbors(index).map(move |u| (n + index, u)));
    Graph::from_edges(n + 16, graph.edges().chain(leaves).chain(twins).chain([(n + 15, 15)]))
}

#[test]
fn every_engine_hands_its_marginals_back_through_the_reductions() {
    let huge = fraction(10, 1).pow(45);
    let graphs =
        [generators::regular(70, 3, 1), generators::gnp(50, 0.6, 1), generators::cycle(90)];
    for graph in graphs.iter().map(decorated) {
        // The counts at the last scale are far past the range of a float.
        for scale in [fraction(1, 3), huge.recip(), huge.clone()] {
            let weight = |v: usize| &scale * fraction(v as i64 % 7, 1);
            assert_agree_with_counts(&graph, graph.vertices().map(weight).collect());
        }
    }
}

#[test]
fn all_vertices_of_a_torus_have_one_marginal_on_any_threads() {
    for graph in [generators::torus(11, 12), generators::torus(7, 300)] {
        let question = Question::new(&graph, Sets::IndependentSets);
        let [found, again] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| chances(&question, &by(Method::Exact)))
        });
        assert_eq!(found, again);
        // Baxter's density of hard squares is 0.22657.
        assert!((found[0] - 0.22657).abs() < 1e-3);
        assert!(found.iter().all(|chance| (chance - found[0]).abs() < 1e-12));
    }
}

#[test]
fn components_that_do_not_fit_the_memory_are_sliced_apart() {
    let (one, copies) = (generators::regular(110, 3, 1), 8);
    let copy = |index: usize| one.edges().map(move |(u, v)| (110 * index + u, 110 * index + v));
    let graph = Graph::from_edges(110 * copies, (0..copies).flat_map(copy));
    let tight = Options { memory_limit: 1 << 19, ..Options::default() };
    let found = chances(&Question::new(&graph, Sets::Covers), &tight);
    let expected = chances(&Question::new(&one, Sets::Covers), &by(Method::Exact));
    assert!(found.iter().zip(expected.iter().cycle()).all(|(a, b)| (a - b).abs() < 1e-12));
}
