//! Hypotheses that no learner here would propose.

use rand::RngExt;
use rand::seq::IteratorRandom;
use vsets_graph_core::random::stream;
use vsets_graph_core::{Concept, Control, Family, Graph, Stopped, VertexSet, generators};
use vsets_learning::oracle::{
    Counterexample, EquivalenceOracle, ExtendedEquivalenceOracle, MembershipOracle,
};
use vsets_learning::{Algorithm, Circuit, Error, Gate, Hypothesis, Strategy, Teacher};

use crate::{families, play, sets};

fn assert_exact(
    graph: &Graph,
    family: Family,
    accepts: impl Fn(&VertexSet) -> bool,
    answer: Option<Counterexample>,
) {
    let (n, holds) = (graph.vertex_count(), |set: &VertexSet| family.concept.holds(graph, set));
    let right = match &answer {
        None => sets(family, n).all(|set| accepts(&set) == holds(&set)),
        Some(Counterexample { set, positive }) => {
            family.concerns(n, set) && holds(set) == *positive && accepts(set) != *positive
        }
    };
    assert!(right, "{answer:?} for {family} of {graph:?}");
}

fn compare(graph: &Graph, rivals: &[Graph]) {
    for family in families(graph.vertex_count()) {
        for strategy in Strategy::ALL {
            let mut teacher = Teacher::new(graph, family, strategy, 1).unwrap();
            for rival in rivals {
                let answer = teacher.check_graph(&Hypothesis::from_graph(rival)).unwrap();
                assert_exact(graph, family, |set| family.concept.holds(rival, set), answer);
            }
        }
    }
}

#[test]
fn every_two_graphs_of_four_vertices_are_compared_exactly() {
    let graphs: Vec<_> = generators::all_graphs(4).collect();
    graphs.iter().for_each(|graph| compare(graph, &graphs));
}

#[test]
fn graphs_that_differ_in_one_pair_are_compared_exactly() {
    for seed in 1..=8 {
        let graph = generators::gnp(8, seed as f64 / 10.0, seed);
        let without = |edge| Graph::from_edges(8, graph.edges().filter(|&other| other != edge));
        let with = |pair| Graph::from_edges(8, graph.edges().chain([pair]));
        let absent = graph.complement();
        let rivals: Vec<_> = graph.edges().map(without).chain(absent.edges().map(with)).collect();
        compare(&graph, &rivals);
    }
}

/// An OR of one AND for each of `sets`.
fn listing(n: usize, sets: &[VertexSet]) -> Circuit {
    let mut circuit = Circuit::new(n);
    let absent: Vec<_> = (0..n).map(|v| circuit.add_gate(Gate::Not(v))).collect();
    let term = |set: &VertexSet| set.iter().chain(set.missing().map(|v| absent[v])).collect();
    let terms = sets.iter().map(|set| circuit.add_gate(Gate::And(term(set)))).collect();
    circuit.add_clause(terms);
    circuit
}

#[test]
fn any_circuit_is_compared_exactly() {
    let mut random = stream(1, &[]);
    for (seed, strategy) in (0..12).zip(Strategy::ALL.into_iter().cycle()) {
        let graph = generators::gnp(5, 0.5, seed);
        for family in families(5) {
            let solves = |set: &VertexSet| family.concept.holds(&graph, set);
            let odd_one = sets(family, 5).choose(&mut random).unwrap();
            let right: Vec<_> = sets(family, 5).filter(solves).collect();
            let wrong: Vec<_> = sets(family, 5).filter(|s| solves(s) != (*s == odd_one)).collect();
            let clause = |_| (0..3).map(|_| random.random_range(0..5)).collect();
            let clauses = Circuit::from_clauses(5, (0..seed % 4).map(clause));
            let mut teacher = Teacher::new(&graph, family, strategy, seed).unwrap();
            for circuit in [listing(5, &right), listing(5, &wrong), clauses] {
                let answer = teacher.check_circuit(&circuit).unwrap();
                assert_exact(&graph, family, |set| circuit.accepts(set), answer);
            }
        }
    }
}

#[test]
fn the_strategies_are_as_helpful_as_their_names_say() {
    let graph = generators::gnm(60, 120, 1);
    for family in [Concept::Cover, Concept::DominatingSet].map(Family::all) {
        let asked = Strategy::ALL.map(|strategy| {
            let (_, counts) = play(&graph, family, Algorithm::best_for(family), strategy);
            counts.equivalence + counts.membership
        });
        assert!(asked[0] < asked[1] && asked[1] < asked[2], "{family}: {asked:?}");
    }
}

#[test]
fn queries_outside_the_task_are_refused() {
    let (graph, family) = (generators::cycle(5), Family::of_size(Concept::Cover, 3));
    let mut teacher = Teacher::new(&graph, family, Strategy::Random, 1).unwrap();
    assert!(teacher.is_member(&VertexSet::from_vertices(5, [0, 2, 4])).unwrap());
    assert!(matches!(teacher.is_member(&VertexSet::full(5)), Err(Error::Unsupported(_))));
    assert!(matches!(teacher.is_member(&VertexSet::full(3)), Err(Error::Unsupported(_))));
    assert!(matches!(teacher.check_graph(&Hypothesis::complete(4)), Err(Error::Unsupported(_))));
    let looped = Graph::from_edges(5, [(1, 1)]);
    assert!(Teacher::new(&looped, family, Strategy::Random, 1).is_err());
    assert!(Teacher::new(&generators::path(2), family, Strategy::Random, 1).is_err());
}

#[test]
fn exponential_tests_end_with_their_budget_or_a_cancellation() {
    let (graph, control) = (generators::gnm(300, 1500, 1), Control::default());
    let hard = [
        Family::all(Concept::FeedbackSet),
        Family::of_size(Concept::IndependentSet, 110),
        Family::of_size(Concept::DominatingSet, 36),
    ];
    let run = |family| {
        let teacher = Teacher::new(&graph, family, Strategy::Random, 1).unwrap();
        Algorithm::best_for(family).run(family, teacher.with_budget(1_000_000, &control), &control)
    };
    assert!(hard.iter().all(|&family| matches!(run(family), Err(Error::OverBudget(1_000_000)))));
    control.cancel();
    assert!(
        hard.iter().all(|&family| matches!(run(family), Err(Error::Stopped(Stopped::Cancelled))))
    );
}
