//! Learners and teachers against brute force, and against teachers that lie.

mod contradictions;
mod discover;
mod learners;
mod oracles;
mod teachers;

use vsets_graph_core::{Control, Family, Graph, VertexSet};
use vsets_learning::oracle::{Counted, Counts};
use vsets_learning::{Algorithm, Learned, Strategy, Teacher};

/// Every family on `n` vertices.
fn families(n: usize) -> impl Iterator<Item = Family> {
    let sizes = move || (0..=n).map(Some).chain([None]);
    vsets_learning::CONCEPTS
        .into_iter()
        .flat_map(move |concept| sizes().map(move |size| Family { concept, size }))
}

/// Every set that `family` is about.
fn sets(family: Family, n: usize) -> impl Iterator<Item = VertexSet> {
    VertexSet::all_subsets(n).filter(move |set| family.concerns(n, set))
}

/// Plays one game, and checks the number of queries against the learner's bounds.
fn play(
    graph: &Graph,
    family: Family,
    algorithm: Algorithm,
    strategy: Strategy,
) -> (Learned, Counts) {
    let mut oracle = Counted::new(Teacher::new(graph, family, strategy, 7).unwrap());
    let game = || format!("{algorithm:?} against {strategy:?} for {family} of {graph:?}");
    let learned = algorithm.run(family, &mut oracle, &Control::default());
    let learned = learned.unwrap_or_else(|error| panic!("{error}: {}", game()));
    let counts = oracle.counts();
    let bounds = algorithm.bounds(family, graph.vertex_count(), Some(&learned)).unwrap();
    assert!(bounds.equivalence.value >= counts.equivalence.into(), "{}", game());
    let membership = bounds.membership.map(|bound| bound.value).unwrap_or_default();
    assert!(membership >= counts.membership.into(), "{}", game());
    (learned, counts)
}
