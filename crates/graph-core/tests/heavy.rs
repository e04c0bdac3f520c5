//! The search for heavy independent sets, against brute force and planted answers.

use vsets_graph_core::generators::{
    complete_bipartite, disjoint_union, edgeless, gnm, gnp, grid, product, shuffled,
};
use vsets_graph_core::search::{Budget, HeavySet, HeavySetSearch, SearchError};
use vsets_graph_core::{Concept, Control, Graph, VertexSet};

fn search(graph: &Graph, weights: &[f64], [exploring, digging]: [u64; 2]) -> Vec<HeavySet> {
    let mut search = HeavySetSearch::new(graph, weights, 1);
    let budget = &mut Budget::unlimited(&Control::default());
    search.explore(exploring, budget).unwrap();
    search.dig(None, digging, budget).unwrap();
    assert!(search.sets().iter().all(|set| Concept::IndependentSet.holds(graph, &set.members)));
    assert!(search.sets().is_sorted_by(|a, b| a.weight >= b.weight));
    search.sets().to_vec()
}

fn landmarks_of_size(graph: &Graph, size: usize, patience: [u64; 2]) -> usize {
    let sets = search(graph, &vec![1.0; graph.vertex_count()], patience);
    sets.iter().filter(|set| set.is_landmark() && set.members.len() == size).count()
}

fn colourable(random: &Graph, classes: usize) -> Graph {
    let edges = random.edges().filter(|(u, v)| (v - u) % classes != 0);
    Graph::from_edges(random.vertex_count(), edges)
}

#[test]
fn small_graphs_with_loops_and_any_weights_get_their_optimum() {
    for seed in 0..60 {
        let n = seed as usize % 13;
        let edges = gnp(n, (seed % 7) as f64 / 6.0, seed);
        let graph = Graph::from_edges(n, edges.edges().chain((n > 3).then_some((3, 3))));
        let weights: Vec<_> = (0..n as u64).map(|v| ((v * seed + v) % 9) as f64 - 1.0).collect();
        let sets = VertexSet::all_subsets(n).filter(|it| Concept::IndependentSet.holds(&graph, it));
        let best = sets.map(|set| set.iter().map(|v| weights[v]).sum()).fold(0.0, f64::max);
        assert_eq!(search(&graph, &weights, [10_000, 100_000])[0].weight, best, "seed {seed}");
    }
}

#[test]
fn the_spectrum_shows_every_colour_class() {
    let graph = shuffled(&colourable(&gnm(1000, 60_000, 1), 8), 1);
    assert_eq!(landmarks_of_size(&graph, 125, [0, 0]), 8);
}

#[test]
fn a_part_with_lower_eigenvalues_masks_nothing() {
    let hiding = colourable(&gnm(1000, 60_000, 1), 8);
    let graph = disjoint_union(&hiding, &complete_bipartite(70, 70));
    assert_eq!(search(&graph, &[1.0; 1140], [5_000_000, 0])[0].weight, 195.0);
}

#[test]
fn local_search_finds_classes_that_the_spectrum_does_not_show() {
    assert_eq!(landmarks_of_size(&colourable(&gnp(400, 0.5, 1), 25), 16, [0, 10_000_000]), 25);
}

#[test]
fn crystals_are_the_ground_states_of_a_lattice() {
    assert_eq!(landmarks_of_size(&shuffled(&grid(60, 60), 1), 1800, [0, 0]), 2);
}

#[test]
fn the_landmarks_of_separate_parts_are_combined() {
    let graph = product(&edgeless(2), &grid(10, 10));
    assert_eq!(landmarks_of_size(&graph, 100, [0, 0]), 4);
}

#[test]
fn a_spent_budget_keeps_what_was_found() {
    let (graph, weights) = (grid(30, 30), [1.0; 900]);
    let mut search = HeavySetSearch::new(&graph, &weights, 1);
    let outcome = search.explore(u64::MAX, &mut Budget::new(1000, &Control::default()));
    assert_eq!(outcome, Err(SearchError::OverBudget { limit: 1000 }));
    assert!(search.sets()[0].members.len() >= 300);
}
