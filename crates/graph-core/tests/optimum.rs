//! Optimal sets against brute force.

use std::collections::HashMap;

use rand::RngExt;
use vsets_graph_core::bits::ones;
use vsets_graph_core::search::{
    Optimum, heaviest_clique, heaviest_independent_set, largest_matching, lightest_hitting_set,
    never_heaviest,
};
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

/// The heaviest independent set, by a plain recursion that remembers its answers.
fn heaviest(graph: &Graph, weights: &[u64]) -> u128 {
    fn within(open: u64, rows: &[(u64, u64)], known: &mut HashMap<u64, u128>) -> u128 {
        let Some(v) = ones(open).min_by_key(|&v| (rows[v].0 & open).count_ones()) else { return 0 };
        if let Some(&best) = known.get(&open) {
            return best;
        }
        // A maximal set has `v` or a neighbour.
        let with = |u: usize| u128::from(rows[u].1) + within(open & !rows[u].0, rows, known);
        let best = ones(rows[v].0 & open).map(with).max().unwrap();
        known.insert(open, best);
        best
    }
    let row = |v: usize| (graph.neighbors(v).fold(1 << v, |row, u| row | 1 << u), weights[v]);
    let open = graph.vertices().filter(|&v| !graph.has_loop(v)).fold(0, |open, v| open | 1 << v);
    within(open, &Vec::from_iter(graph.vertices().map(row)), &mut HashMap::new())
}

/// The lightest set that meets the clauses, if it weighs less than `ceiling`.
fn lightest(clauses: &[u64], weights: &[u64], ceiling: u128) -> u128 {
    let Some(&clause) = clauses.iter().min_by_key(|it| it.count_ones()) else { return 0 };
    let (mut best, mut tried) = (ceiling, 0);
    for v in ones(clause) {
        let unmet = clauses.iter().filter(|&it| it >> v & 1 == 0).map(|it| it & !tried);
        let weight = u128::from(weights[v]);
        if weight < best {
            best = weight + lightest(&Vec::from_iter(unmet), weights, best - weight);
        }
        tried |= 1 << v;
    }
    best
}

fn dominate(graph: &Graph, weights: &[u64], control: &Control) -> Optimum {
    let clauses = graph.vertices().map(|v| graph.neighbors(v).chain([v]));
    lightest_hitting_set(clauses, weights, 1, control).unwrap()
}

/// Checks a finished search, and one that is stopped from the start.
fn check(
    (graph, weights): (&Graph, &[u64]),
    concept: Concept,
    expected: u128,
    search: impl Fn(&Control) -> Optimum,
) {
    let control = Control::default();
    let best = search(&control);
    assert_eq!((best.value, best.bound, best.stopped), (expected, expected, None), "{graph:?}");
    control.cancel();
    let early = search(&control);
    assert!((early.value.min(early.bound)..=early.value.max(early.bound)).contains(&expected));
    assert_eq!(early.stopped.is_none(), early.value == early.bound);
    for found in [best, early] {
        assert!(concept.holds(graph, &found.set), "{graph:?}");
        assert_eq!(weigh(&found.set, weights), found.value, "{graph:?}");
    }
}

#[test]
fn independent_sets_and_cliques_match_a_plain_recursion() {
    for seed in 0..2100 {
        let (graph, weights) = instance(seed, if seed < 2000 { 0..24 } else { 52..64 });
        let expected = heaviest(&graph, &weights);
        check((&graph, &weights), Concept::IndependentSet, expected, |control| {
            heaviest_independent_set(&graph, &weights, seed, control)
        });
        let expected = heaviest(&graph.complement(), &weights);
        check((&graph, &weights), Concept::Clique, expected, |control| {
            heaviest_clique(&graph, &weights, seed, control)
        });
    }
}

/// The sparse search against the dense one, which the clique of a vertex's neighbours gets.
#[test]
fn branching_with_reductions_agrees_with_branching_on_bitsets() {
    for seed in 0..60 {
        let weights = instance(seed, 70..71).1;
        let graph = generators::regular(70, 3 + seed as usize % 3, seed);
        let padded = generators::disjoint_union(&graph.complement(), &generators::edgeless(200));
        let padded_weights = [&weights[..], &[0; 200]].concat();
        let expected = heaviest_clique(&padded, &padded_weights, 1, &Control::default()).value;
        check((&graph, &weights), Concept::IndependentSet, expected, |control| {
            heaviest_independent_set(&graph, &weights, seed, control)
        });
    }
}

#[test]
fn dominating_sets_match_a_plain_recursion() {
    for seed in 0..1100 {
        let (graph, weights) = instance(seed, if seed < 1000 { 0..20 } else { 24..36 });
        let row = |v: usize| graph.neighbors(v).fold(1 << v, |row, u| row | 1 << u);
        let expected = lightest(&Vec::from_iter(graph.vertices().map(row)), &weights, u128::MAX);
        check((&graph, &weights), Concept::DominatingSet, expected, |control| {
            dominate(&graph, &weights, control)
        });
    }
    assert_eq!(lightest_hitting_set([vec![0], vec![]], &[1], 1, &Control::default()), None);
}

/// These take several rounds, so their searches pause and go on.
#[test]
fn boards_have_their_published_optima() {
    let control = Control::default();
    assert_eq!(dominate(&generators::queen(8, 8), &[1; 64], &control).bound, 5);
    assert_eq!(dominate(&generators::grid(9, 9), &[1; 81], &control).bound, 20);
    let odd_torus = heaviest_independent_set(&generators::torus(11, 11), &[1; 121], 1, &control);
    assert_eq!((odd_torus.value, odd_torus.bound), (55, 55));
    let queens = heaviest_independent_set(&generators::queen(13, 13), &[1; 169], 1, &control);
    assert_eq!((queens.value, queens.bound), (13, 13));
}

#[test]
fn matchings_are_as_large_as_petgraphs() {
    for seed in 0..3000 {
        let graph = instance(seed, 2..if seed < 2500 { 30 } else { 400 }).0;
        let (edges, stopped) = largest_matching(&graph, &Control::default());
        let pairs = graph.edges().map(|(u, v)| (u as u32, v as u32));
        let peer = petgraph::graph::UnGraph::<(), ()>::from_edges(pairs);
        assert_eq!((edges.len(), stopped), (petgraph::algo::maximum_matching(&peer).len(), None));
        let mut ends = VertexSet::empty(graph.vertex_count());
        assert!(
            edges.iter().all(|&(u, v)| graph.has_edge(u, v) && ends.insert(u) && ends.insert(v))
        );
    }
}

/// Above a size, each branch of the root is renumbered and run on a thread.
#[test]
fn large_dense_graphs_agree_with_the_search_by_neighbourhoods() {
    for seed in 0..5 {
        let (n, control) = (300, Control::default());
        let (graph, weights) = (generators::gnp(n, 0.3, seed), instance(seed, n..n + 1).1);
        let padded = generators::disjoint_union(&graph, &generators::edgeless(n));
        let expected = heaviest_clique(&padded, &[&weights[..], &vec![0; n]].concat(), 1, &control);
        check((&graph, &weights), Concept::Clique, expected.value, |control| {
            heaviest_clique(&graph, &weights, seed, control)
        });
    }
}
