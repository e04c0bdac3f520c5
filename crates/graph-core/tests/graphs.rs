//! The graph types and generators against definitions and published counts.

use std::collections::BTreeSet;

use vsets_graph_core::generators::*;
use vsets_graph_core::{BitGraph, Concept, Graph, GraphError, VertexSet};

fn count(concept: Concept, graph: &Graph) -> usize {
    VertexSet::all_subsets(graph.vertex_count()).filter(|set| concept.holds(graph, set)).count()
}

#[test]
fn direction_and_repeats_are_dropped_and_loops_kept_apart() {
    let graph = Graph::from_edges(4, [(2, 0), (0, 2), (1, 1), (0, 1), (1, 1), (2, 0)]);
    assert_eq!(graph.edges().collect::<Vec<_>>(), [(0, 1), (0, 2)]);
    assert_eq!(graph.loops().collect::<Vec<_>>(), [1]);
    assert_eq!(graph.degree(3), 0);
    assert_eq!(count(Concept::Cover, &graph), 6);
    assert_eq!(count(Concept::Clique, &graph), 7);
}

#[test]
fn an_end_out_of_range_is_an_error() {
    let error = GraphError::VertexOutOfRange { vertex: 3, vertices: 3 };
    assert_eq!(Graph::try_from_edges(3, [(0, 3)]), Err(error));
}

#[test]
fn families_have_their_published_counts() {
    // Fibonacci and Lucas numbers, then OEIS A027624, A006506, A027683, A063443, A287227, A141243.
    let independent_sets = [
        (path(10), 144),
        (cycle(10), 123),
        (star(7), 65),
        (complete(9), 10),
        (complete_bipartite(3, 4), 23),
        (hypercube(4), 743),
        (grid(4, 4), 1234),
        (torus(4, 4), 743),
        (king(4, 4), 314),
        (queen(4, 4), 87),
        (knight(4, 4), 1365),
    ];
    for (graph, expected) in independent_sets {
        assert_eq!(count(Concept::IndependentSet, &graph), expected);
        assert_eq!(count(Concept::Cover, &graph), expected);
        assert_eq!(count(Concept::Clique, &graph.complement()), expected);
    }
    // OEIS A133515.
    assert_eq!(count(Concept::DominatingSet, &grid(3, 3)), 291);
    assert_eq!(count(Concept::FeedbackSet, &cycle(6)), 63);
    assert_eq!(count(Concept::FeedbackSet, &complete(5)), 16);
}

#[test]
fn random_graphs_have_the_shape_asked_for() {
    for seed in 0..20 {
        assert_eq!(gnm(12, 3 * seed as usize, seed).edge_count(), 3 * seed as usize);
        let degree = seed as usize % 10;
        let graph = regular(10, degree, seed);
        assert!(graph.vertices().all(|v| graph.degree(v) == degree));
        assert_eq!(tree(30, seed).components().count(), 1);
        let planted = planted_cover(9, 2, 0.7, seed);
        let mut pairs = VertexSet::all_subsets(9).filter(|set| set.len() == 2);
        assert!(pairs.any(|set| Concept::Cover.holds(&planted, &set)));
    }
    assert_eq!(gnp(20, 0.0, 1), edgeless(20));
    assert_eq!(gnp(20, 1.0, 1), complete(20));
    // The mean is 49,950 and the standard deviation 212.
    assert!(gnp(1000, 0.1, 1).edge_count().abs_diff(49_950) < 850);
    assert_eq!(all_graphs(4).collect::<std::collections::HashSet<_>>().len(), 64);
}

#[test]
fn subgraphs_and_bit_rows_keep_the_adjacency() {
    let graph = gnp(200, 0.3, 7);
    assert_eq!(Graph::from(&BitGraph::from(&graph).complement()), graph.complement());
    for chosen in [vec![150, 3, 77, 4], (0..200).rev().step_by(2).collect()] {
        let part = graph.induced(&chosen);
        let expected: BTreeSet<_> = (complete(chosen.len()).edges())
            .filter(|&(i, j)| graph.has_edge(chosen[i], chosen[j]))
            .collect();
        assert_eq!(part.edges().collect::<BTreeSet<_>>(), expected);
    }
}
