//! Every graph of up to 5 vertices, every concept and every size.

use rand::RngExt;
use vsets_graph_core::random::{self, Random};
use vsets_graph_core::{Concept, Control, Family, Graph, VertexSet, generators};
use vsets_teaching::{Examples, Label, PaperExamples, complete_graph_rival};

use crate::brute_force::{Universe, mask_of};
use crate::{example_count, families, small, smallest};

fn for_each_case(mut check: impl FnMut(&Universe, &Graph, Family)) {
    for n in 0..=5 {
        for family in families(n) {
            let universe = Universe::new(n, family);
            generators::all_graphs(n).for_each(|graph| check(&universe, &graph, family));
        }
    }
}

fn constructions(graph: &Graph, family: Family) -> Vec<Examples> {
    let paper = PaperExamples::exist_for(family).then(|| {
        PaperExamples::new(graph, family, u64::MAX).unwrap().collect(&Control::default()).unwrap()
    });
    paper.into_iter().chain([small(graph, family, 0.1).examples]).collect()
}

fn labelled_sets(examples: &Examples) -> Vec<(Label, VertexSet)> {
    let sets =
        |label| (0..examples.listed(label).len()).map(move |at| (label, examples.set(label, at)));
    Label::BOTH.into_iter().flat_map(sets).collect()
}

/// Lists the sets directly or by complement, at random.
fn listing(family: Family, n: usize, sets: &[(Label, VertexSet)], random: &mut Random) -> Examples {
    let complemented = random.random();
    let [positive, negative] = Label::BOTH.map(|label| {
        let sets = sets.iter().filter(|set| set.0 == label);
        sets.map(|(_, set)| (0..n).filter(|&v| set.contains(v) != complemented)).collect()
    });
    Examples { family, vertices: n, complemented, positive, negative }
}

/// Drops, and then flips, `choose(count)` of the examples of each construction, one at a time.
fn check_damaged(mut choose: impl FnMut(usize) -> std::ops::Range<usize>) {
    let mut random = random::stream(1, &[]);
    for_each_case(|universe, graph, family| {
        let n = graph.vertex_count();
        for sets in
            constructions(graph, family).iter().map(labelled_sets).filter(|sets| !sets.is_empty())
        {
            for at in choose(sets.len()) {
                let mut sets = sets.clone();
                let (label, set) = sets.remove(at);
                universe.check(graph, &listing(family, n, &sets, &mut random));
                sets.push((
                    if label == Label::Positive { Label::Negative } else { Label::Positive },
                    set,
                ));
                assert!(!universe.check(graph, &listing(family, n, &sets, &mut random)));
            }
        }
    });
}

#[test]
fn each_construction_teaches() {
    for_each_case(|universe, graph, family| {
        for examples in constructions(graph, family) {
            assert!(universe.check(graph, &examples), "{graph:?} with {examples:?}");
        }
    });
}

#[test]
fn verdicts_are_right_with_a_random_example_dropped_or_flipped() {
    let mut random = random::stream(2, &[]);
    check_damaged(|count| {
        let at = random.random_range(0..count);
        at..at + 1
    });
}

#[test]
#[ignore = "slow: takes every example in turn"]
fn verdicts_are_right_with_any_example_dropped_or_flipped() {
    check_damaged(|count| 0..count);
}

#[test]
fn verdicts_are_right_on_random_examples() {
    let mut random = random::stream(3, &[]);
    let mut verdicts = [0; 2];
    for_each_case(|universe, graph, family| {
        let n = graph.vertex_count();
        for (share, noise) in [(0.3, 0.1), (0.5, 0.0), (0.85, 0.0)] {
            let sets: Vec<_> = VertexSet::all_subsets(n)
                .filter_map(|set| {
                    let label = Label::BOTH
                        [usize::from(family.holds(graph, &set) == random.random_bool(noise))];
                    random.random_bool(share).then_some((label, set))
                })
                .collect();
            verdicts
                [usize::from(universe.check(graph, &listing(family, n, &sets, &mut random)))] += 1;
        }
    });
    assert!(verdicts.iter().all(|&count| count > 10_000), "{verdicts:?}");
}

#[test]
fn the_minimum_is_the_teaching_dimension_and_the_bound_is_below_it() {
    for_each_case(|universe, graph, family| {
        if family.concept != Concept::DominatingSet {
            let dimension = universe.teaching_dimension(mask_of(graph, family));
            let taught = smallest(graph, family);
            assert_eq!(example_count(&taught), dimension, "{family} of {graph:?}");
            assert!(universe.check(graph, &taught.examples));
        }
    });
}

#[test]
fn a_complete_graph_needs_every_set() {
    for (n, k) in (2..=6).flat_map(|n| (2..=n).map(move |k| (n, k))) {
        let family = Family::of_size(Concept::IndependentSet, k);
        let all = small(&generators::complete(n), family, 1.0).examples;
        assert_eq!(complete_graph_rival(n, k, &all.negative), None);
        for dropped in 0..all.negative.len() {
            let rest = (0..all.negative.len()).filter(|&at| at != dropped);
            let rest: Vec<_> = rest.map(|at| all.set(Label::Negative, at)).collect();
            let rival =
                complete_graph_rival(n, k, &rest.iter().map(VertexSet::iter).collect()).unwrap();
            assert!(rest.iter().all(|set| !family.holds(&rival.graph, set)));
            assert!(family.holds(&rival.graph, &rival.witness));
        }
    }
    assert_eq!(complete_graph_rival(4, 1, &Default::default()), None);
}
