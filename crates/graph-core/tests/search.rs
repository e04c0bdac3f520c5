//! The searches against brute force.

use vsets_graph_core::search::{
    self, Budget, HittingSetSearch, IndependentSetSearch, SearchError, Subsets,
};
use vsets_graph_core::{Concept, Control, Graph, Stopped, VertexSet, generators};

fn unlimited() -> Budget {
    Budget::unlimited(&Control::default())
}

fn graphs() -> impl Iterator<Item = Graph> {
    let random = (0..60).map(|seed| generators::gnp(10, 0.1 + (seed % 8) as f64 / 10.0, seed));
    let looped = (0..10)
        .map(|seed| Graph::from_edges(7, generators::gnm(7, 9, seed).edges().chain([(2, 2)])));
    (0..=4).flat_map(generators::all_graphs).chain(random).chain(looped)
}

/// The sets that pass `test`, but no longer without any one member.
fn minimal_sets(n: usize, test: impl Fn(&VertexSet) -> bool) -> Vec<Vec<usize>> {
    let without = |set: &VertexSet, v| VertexSet::from_vertices(n, set.iter().filter(|&u| u != v));
    let minimal = VertexSet::all_subsets(n)
        .filter(|set| test(set) && set.iter().all(|v| !test(&without(set, v))));
    sorted(minimal.map(|set| set.iter().collect()).collect())
}

fn sorted(mut sets: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
    sets.sort();
    sets
}

/// Puts the question to the search that serves `concept`.
fn solution_of_size(
    graph: &Graph,
    concept: Concept,
    size: usize,
    contains: &[usize],
    avoids: &[usize],
    budget: &mut Budget,
) -> Result<Option<VertexSet>, SearchError> {
    let n = graph.vertex_count();
    if concept == Concept::IndependentSet {
        return IndependentSetSearch::new(graph, size).find(contains, avoids, budget);
    }
    let clauses = search::clauses(graph, concept, budget)?;
    let allowed: Vec<_> = (0..n).filter(|v| !avoids.contains(v)).collect();
    let units = contains.iter().map(std::slice::from_ref);
    let search =
        HittingSetSearch::new(n, clauses.iter().map(Vec::as_slice).chain(units), budget.control())?;
    search.find(size, &allowed, budget)
}

#[test]
fn a_solution_is_found_exactly_when_there_is_one() {
    let wishes: [(&[usize], &[usize]); 6] =
        [(&[], &[]), (&[0, 1], &[]), (&[], &[0, 2]), (&[2, 2], &[1]), (&[1], &[1]), (&[0], &[])];
    let concepts =
        [Concept::Cover, Concept::IndependentSet, Concept::DominatingSet, Concept::FeedbackSet];
    for (graph, concept) in graphs().flat_map(|graph| concepts.map(|c| (graph.clone(), c))) {
        let n = graph.vertex_count();
        let all: Vec<_> = VertexSet::all_subsets(n).filter(|s| concept.holds(&graph, s)).collect();
        for &(contains, avoids) in &wishes[..if n < 3 { 1 } else { wishes.len() }] {
            for size in 0..=n + 1 {
                let fits = |set: &VertexSet| {
                    set.len() == size
                        && contains.iter().all(|&v| set.contains(v))
                        && !avoids.iter().any(|&v| set.contains(v))
                };
                let budget = &mut unlimited();
                match solution_of_size(&graph, concept, size, contains, avoids, budget) {
                    Ok(Some(set)) => assert!(fits(&set) && all.contains(&set)),
                    none => assert!(none.is_ok() && !all.iter().any(fits), "{concept:?} {graph:?}"),
                }
            }
        }
    }
}

#[test]
fn branching_finds_the_known_optima() {
    // Six queens fit on a 6 × 6 board and three dominate it; 13 knights fit on a 5 × 5 board.
    let exists = |graph: &Graph, concept, size| {
        let found = solution_of_size(graph, concept, size, &[], &[], &mut unlimited());
        found.unwrap().inspect(|set| assert!(concept.holds(graph, set))).is_some()
    };
    let (queens, knights) = (generators::queen(6, 6), generators::knight(5, 5));
    assert_eq!([6, 7].map(|k| exists(&queens, Concept::IndependentSet, k)), [true, false]);
    assert_eq!([3, 2].map(|k| exists(&queens, Concept::DominatingSet, k)), [true, false]);
    assert_eq!([12, 11].map(|k| exists(&knights, Concept::Cover, k)), [true, false]);
}

#[test]
fn the_largest_independent_sets_of_larger_graphs_match_a_plain_recursion() {
    fn largest(graph: &Graph, live: u64) -> usize {
        if live == 0 {
            return 0;
        }
        let v = live.trailing_zeros() as usize;
        let rest = live & (live - 1);
        let apart = graph.neighbors(v).fold(rest, |live, u| live & !(1 << u));
        let with = 1 + largest(graph, apart);
        if apart == rest { with } else { with.max(largest(graph, rest)) }
    }
    for seed in 0..30 {
        let graph = generators::gnp(36, 0.15 + (seed % 6) as f64 / 10.0, seed);
        let best = largest(&graph, (1 << 36) - 1);
        let find = |size| {
            let search = IndependentSetSearch::new(&graph, size);
            search.find(&[], &[], &mut unlimited()).unwrap()
        };
        let found = find(best).unwrap();
        assert!(found.len() == best && Concept::IndependentSet.holds(&graph, &found));
        assert_eq!(find(best + 1), None);
    }
}

#[test]
fn the_lists_hold_exactly_the_minimal_sets() {
    for graph in graphs() {
        let n = graph.vertex_count();
        for concept in Concept::ALL.into_iter().take(5) {
            let is_mirrored = matches!(concept, Concept::IndependentSet | Concept::Clique);
            let fails_without = |set: &VertexSet| {
                !concept.holds(&graph, &if is_mirrored { set.clone() } else { set.complement() })
            };
            let clauses = search::clauses(&graph, concept, &mut unlimited()).unwrap();
            assert_eq!(sorted(clauses), minimal_sets(n, fails_without), "{concept:?}");
        }

        let covers = minimal_sets(n, |set| Concept::Cover.holds(&graph, set));
        assert!(covers.iter().all(|cover| covers.len() <= 1 << cover.len()), "Lemma 2.5");
        for size in 0..=n {
            let small: Vec<_> = covers.iter().filter(|c| c.len() <= size).cloned().collect();
            assert_eq!(search::minimal_covers(&graph, size, &mut unlimited()), Ok(small));
        }
    }
}

#[test]
fn the_subsets_of_each_size_come_in_order_and_are_counted() {
    for size in 0..=8 {
        let all = VertexSet::all_subsets(7).filter(|set| set.len() == size);
        let mut subsets = Subsets::new(7, size);
        let next = || Some(subsets.advance()?.iter().map(|&v| v as usize).collect());
        let listed: Vec<Vec<_>> = std::iter::from_fn(next).collect();
        assert_eq!(listed, sorted(all.map(|set| set.iter().collect()).collect()));
        assert_eq!(search::binomial(7, size), listed.len() as f64);
    }
}

#[test]
fn a_budget_or_a_cancellation_ends_a_search() {
    let (graph, control) = (generators::grid(12, 12), Control::default());
    let over = search::clauses(&graph, Concept::FeedbackSet, &mut Budget::new(10_000, &control));
    assert_eq!(over, Err(SearchError::OverBudget { limit: 10_000 }));
    control.cancel();
    let stopped = search::minimal_covers(&graph, 100, &mut Budget::unlimited(&control));
    assert_eq!(stopped, Err(Stopped::Cancelled.into()));
}
