//! The constructions, the verifier and the learner, against brute force and known values.

mod brute_force;
mod exhaustive;
mod larger;

use vsets_graph_core::{Control, Graph};
use vsets_teaching::{Lesson, Options, TeachingSet, teach};

/// Every concept with no size, and with each size up to one too large.
fn lessons(n: usize) -> impl Iterator<Item = Lesson> {
    let sizes = move || (0..=n + 1).map(Some).chain([None]);
    Lesson::CONCEPTS
        .into_iter()
        .flat_map(move |concept| sizes().map(move |size| Lesson { concept, size }))
}

fn small(graph: &Graph, lesson: Lesson, effort: f64) -> TeachingSet {
    teach(graph, lesson, &Options { effort, ..Options::default() }, &Control::default()).unwrap()
}

/// The local search is off, so that the exact search has work to do.
fn smallest(graph: &Graph, lesson: Lesson) -> TeachingSet {
    let options = Options { effort: 0.0, minimum: true, ..Options::default() };
    let taught = teach(graph, lesson, &options, &Control::default()).unwrap();
    assert!(taught.is_minimum());
    taught
}

fn example_count(taught: &TeachingSet) -> usize {
    taught.examples.positive.len() + taught.examples.negative.len()
}
