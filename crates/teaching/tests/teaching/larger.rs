//! Graphs beyond brute force: known values, laws, and the verifier as the judge.

use vsets_graph_core::{Concept, Control, Family, Graph, Stopped, VertexSet, generators};
use vsets_teaching::{
    Error, Examples, Label, Options, PaperExamples, Verdict, covering_independent_sets, learn,
    teach, verify,
};

use crate::{example_count, families, small, smallest};

const INDEPENDENT_SETS: Family = Family { concept: Concept::IndependentSet, size: None };

fn teaches(graph: &Graph, examples: &Examples) -> bool {
    verify(graph, examples, &Control::default()).unwrap() == Verdict::Teaches
}

fn matching(edges: usize) -> Graph {
    Graph::from_edges(2 * edges, (0..edges).map(|edge| (2 * edge, 2 * edge + 1)))
}

#[test]
fn every_lesson_is_taught_and_learned_on_random_graphs() {
    for seed in 0..24 {
        let n = 6 + seed as usize % 6;
        let graph = generators::gnp(n, [0.15, 0.3, 0.5, 0.7][seed as usize / 6], seed);
        for family in families(n) {
            let examples = small(&graph, family, 0.3).examples;
            assert!(teaches(&graph, &examples), "{family}, seed {seed}");
            let learned = learn(&examples, &Control::default()).unwrap();
            let agree = |set| family.holds(&graph, &set) == family.holds(&learned, &set);
            assert!(VertexSet::all_subsets(n).all(agree), "{family}, seed {seed}");
        }
    }
}

#[test]
fn no_negative_of_a_fixed_size_can_be_spared() {
    for (seed, size) in (0..8).flat_map(|seed| [(seed, 4), (seed, 5)]) {
        let graph = generators::gnp(9, 0.3, seed);
        let all = small(&graph, Family::of_size(Concept::IndependentSet, size), 0.0).examples;
        for dropped in 0..all.negative.len() {
            let rest = all.negative.iter().enumerate().filter(|&(at, _)| at != dropped);
            let negative = rest.map(|(_, set)| set.iter().map(|&v| v as usize)).collect();
            assert!(!teaches(&graph, &Examples { negative, ..all.clone() }));
        }
    }
}

#[test]
fn a_tenth_of_the_effort_beats_plain_greedy_by_fifteen_percent() {
    let cases = [
        (generators::gnm(100, 100, 5), 17),
        (generators::gnm(1000, 3000, 5), 60),
        (generators::gnp(200, 0.5, 5), 750),
        (generators::hypercube(7), 36),
    ];
    for (graph, most) in cases {
        let examples = small(&graph, INDEPENDENT_SETS, 0.1).examples;
        assert!(examples.positive.len() <= most, "{} > {most}", examples.positive.len());
        assert_eq!(examples.negative.len(), graph.edge_count());
        assert!(teaches(&graph, &examples));
        assert_eq!(learn(&examples, &Control::default()).unwrap(), graph);
    }
}

/// The positives of a perfect matching are a binary covering array of strength 2.
#[test]
fn minima_match_the_covering_array_numbers() {
    for (edges, rows) in [(2, 4), (3, 4), (4, 5), (5, 6), (10, 6), (11, 7)] {
        let taught = smallest(&matching(edges), INDEPENDENT_SETS);
        assert_eq!(taught.examples.positive.len(), rows);
        assert!(teaches(&matching(edges), &taught.examples));
    }
}

/// The fewest triples that hold all pairs: the Fano plane for 7 points, the affine plane for 9.
#[test]
fn minima_match_the_covering_designs() {
    for (n, triples) in [(5, 4), (6, 6), (7, 7), (8, 11), (9, 12)] {
        let family = Family::of_size(Concept::IndependentSet, 3);
        assert_eq!(example_count(&smallest(&generators::edgeless(n), family)), triples);
    }
}

#[test]
fn the_bound_and_the_search_enclose_the_minimum() {
    for seed in 0..40 {
        let graph = generators::gnp(11, 0.1 + 0.02 * seed as f64, seed);
        let least = smallest(&graph, INDEPENDENT_SETS);
        assert!(teaches(&graph, &least.examples));
        let found = small(&graph, INDEPENDENT_SETS, 1.0);
        assert!(
            (found.lower_bound.unwrap()..=example_count(&found)).contains(&example_count(&least))
        );
    }
}

#[test]
fn fixed_sizes_stay_small_where_all_sets_are_too_many() {
    let graph = generators::gnm(100, 100, 1);
    for family in [Family::of_size(Concept::IndependentSet, 5), Family::of_size(Concept::Cover, 75)]
    {
        let examples = small(&graph, family, 0.01).examples;
        assert!(examples.positive.len() < 700 && examples.negative.len() == 100);
        assert!(teaches(&graph, &examples));
    }
}

#[test]
fn explosions_are_refused() {
    let control = Control::default();
    let options = Options { max_volume: 100_000, ..Options::default() };
    let cases = [
        (generators::complete(60), Family::of_size(Concept::IndependentSet, 30)),
        (generators::star(60), Family::of_size(Concept::Cover, 10)),
        (generators::edgeless(1000), Family::of_size(Concept::IndependentSet, 3)),
        (matching(40), Family::all(Concept::DominatingSet)),
        (generators::gnp(70, 0.5, 1), Family::all(Concept::DominatingSet)),
        (generators::path(5000), Family::of_size(Concept::DominatingSet, 2500)),
    ];
    for (graph, family) in cases {
        let refusal = teach(&graph, family, &options, &control);
        assert!(matches!(refusal, Err(Error::OverLimit { .. })), "{family}");
    }
    let refusal =
        PaperExamples::new(&generators::path(400), INDEPENDENT_SETS, 100_000).unwrap_err();
    assert!(refusal.to_string().contains("C(400, 2) = 79800"), "{refusal}");
}

#[test]
fn a_minimum_out_of_reach_leaves_a_valid_set() {
    let graph = generators::gnp(150, 0.5, 1);
    let options = Options { effort: 0.0, minimum: true, ..Options::default() };
    let taught = teach(&graph, INDEPENDENT_SETS, &options, &Control::default()).unwrap();
    assert!(matches!(taught.cut_short, Some(Error::TooLarge(_))) && !taught.is_minimum());
    assert!(teaches(&graph, &taught.examples));
}

#[test]
fn covering_sets_follow_the_seed_and_are_maximal() {
    let graph = generators::gnm(10_000, 100, 1);
    let sets = |seed| covering_independent_sets(&graph, seed, 0.01, &Control::default()).unwrap();
    assert_eq!(sets(1), sets(1));
    assert_ne!(sets(1), sets(2));
    assert!(sets(1).len() < 20);
    for set in sets(1).into_iter().map(|set| VertexSet::from_vertices(10_000, set)) {
        assert!(Concept::IndependentSet.holds(&graph, &set));
        assert!(Concept::DominatingSet.holds(&graph, &set));
    }
}

#[test]
fn bad_requests_and_cancellation_are_errors() {
    let (path, control) = (generators::path(6), Control::default());
    let attempt = |graph, family| teach(graph, family, &Options::default(), &control).unwrap_err();
    let looped = Graph::from_edges(2, [(1, 1)]);
    assert_eq!(attempt(&looped, INDEPENDENT_SETS), Error::Loops);
    assert_eq!(attempt(&path, Family::all(Concept::Clique)), Error::Unsupported(Concept::Clique));
    let mismatch = verify(&path, &Examples::new(INDEPENDENT_SETS, 5), &control);
    assert_eq!(mismatch, Err(Error::VertexCount { examples: 5, graph: 6 }));
    control.cancel();
    assert_eq!(attempt(&path, INDEPENDENT_SETS), Error::Stopped(Stopped::Cancelled));
}

/// Thousands of examples, so that the verifier splits them into regions.
#[test]
fn a_planted_rival_is_found_among_many_dominating_sets() {
    let graph = generators::grid(4, 6);
    let rival = Graph::from_edges(24, graph.edges().filter(|&edge| edge != (8, 9)));
    for family in [Family::all(Concept::DominatingSet), Family::of_size(Concept::DominatingSet, 20)]
    {
        let all = small(&graph, family, 0.0).examples;
        assert!(all.positive.len() > 2000 && teaches(&graph, &all));
        let sets = (0..all.positive.len()).map(|at| all.set(Label::Positive, at));
        let kept: Vec<_> = sets.filter(|set| family.holds(&rival, set)).collect();
        let fewer = Examples { positive: kept.iter().map(VertexSet::iter).collect(), ..all };
        let Verdict::Ambiguous(found) = verify(&graph, &fewer, &Control::default()).unwrap() else {
            panic!("the graph without one edge is a rival for {family}");
        };
        assert_ne!(
            family.holds(&graph, &found.witness),
            family.holds(&found.graph, &found.witness)
        );
        assert!(kept.iter().all(|set| family.holds(&found.graph, set)));
    }
}

/// The SAT solver alone does not finish on the random graphs.
#[test]
fn graphs_are_learned_from_their_dominating_sets_of_one_size() {
    let cases = [
        (generators::grid(4, 4), 6),
        (generators::gnp(25, 0.3, 7), 5),
        (generators::gnp(30, 0.5, 7), 4),
    ];
    for (graph, size) in cases {
        let examples = small(&graph, Family::of_size(Concept::DominatingSet, size), 0.0).examples;
        assert!(teaches(&learn(&examples, &Control::default()).unwrap(), &examples));
    }
}
