//! The limits that the front ends set unless the user gives others.

use std::time::Duration;

use vsets_graph_core::{Concept, Family};

/// The time for a search that can take exponential time.
pub const HARD_SEARCH: Duration = Duration::from_secs(60);
/// The vertices that the paper's examples may list: all the pairs of 10,000 vertices.
pub const PAPER_VOLUME: u64 = 100_000_000;

/// The time for teaching or verifying `family`, and for finding the `minimum` if that is wanted.
pub fn time(family: Family, minimum: bool) -> Option<Duration> {
    let is_hard = minimum || family.size.is_some() || family.concept == Concept::DominatingSet;
    is_hard.then_some(HARD_SEARCH)
}
