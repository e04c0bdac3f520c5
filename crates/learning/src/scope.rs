//! What can be learned.

use vsets_graph_core::{Concept, Family};

use crate::Error;

/// The concepts that can be learned.
pub const CONCEPTS: [Concept; 4] =
    [Concept::Cover, Concept::IndependentSet, Concept::DominatingSet, Concept::FeedbackSet];

/// Fails unless `family` can be learned on this many vertices.
pub(crate) fn check(family: Family, vertices: usize) -> Result<(), Error> {
    let cause = match family.size {
        _ if !CONCEPTS.contains(&family.concept) => format!("{family} cannot be learned"),
        Some(size) if size > vertices => {
            format!("no set has size {size} in a graph of order {vertices}")
        }
        _ => return Ok(()),
    };
    Err(Error::Unsupported(cause))
}
