//! What can be taught.

use vsets_graph_core::{Concept, Family, Graph};

use crate::Error;

/// The concepts that can be taught.
pub const CONCEPTS: [Concept; 3] =
    [Concept::Cover, Concept::IndependentSet, Concept::DominatingSet];

pub(crate) fn check(family: Family) -> Result<(), Error> {
    CONCEPTS.contains(&family.concept).then_some(()).ok_or(Error::Unsupported(family.concept))
}

pub(crate) fn check_on(family: Family, graph: &Graph) -> Result<(), Error> {
    if graph.loops().len() > 0 { Err(Error::Loops) } else { check(family) }
}
