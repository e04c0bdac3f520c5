//! The constructions, the verifier and the learner, against brute force and known values.

mod brute_force;
mod exhaustive;
mod larger;

use vsets_graph_core::{Control, Family, Graph};
use vsets_teaching::{Options, TeachingSet, teach};

/// Every concept with no size, and with each size up to one too large.
fn families(n: usize) -> impl Iterator<Item = Family> {
    let sizes = move || (0..=n + 1).map(Some).chain([None]);
    vsets_teaching::CONCEPTS
        .into_iter()
        .flat_map(move |concept| sizes().map(move |size| Family { concept, size }))
}

fn small(graph: &Graph, family: Family, effort: f64) -> TeachingSet {
    teach(graph, family, &Options { effort, ..Options::default() }, &Control::default()).unwrap()
}

/// The local search is off, so that the exact search has work to do.
fn smallest(graph: &Graph, family: Family) -> TeachingSet {
    let options = Options { effort: 0.0, minimum: true, ..Options::default() };
    let taught = teach(graph, family, &options, &Control::default()).unwrap();
    assert!(taught.is_minimum());
    taught
}

fn example_count(taught: &TeachingSet) -> usize {
    taught.examples.positive.len() + taught.examples.negative.len()
}
