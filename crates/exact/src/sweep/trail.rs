//! What a pass over a chain's keys leaves behind, for passes over its values.

use std::ops::Range;

use super::keys::Transition;
use super::rows::Arranged;
use crate::meter::Lease;

/// The bucket that a state was in, and its index there.
pub(super) type Origin = (u32, u32);

/// What happened to each bucket in one segment.
pub(super) enum Record<'a, R> {
    Regrouped { origins: Vec<Vec<Origin>>, old_sizes: Vec<usize>, _lease: Lease<'a> },
    Decided { ops: Range<usize>, passages: Vec<Passage<'a>> },
    Forked { forks: Vec<Fork<'a, R>>, side: Trail<'a, R> },
}

/// The way of one bucket through a run of decisions.
pub(super) enum Passage<'a> {
    Singly { ways: Vec<Transition>, _lease: Lease<'a> },
    ByRows(Arranged<'a>),
}

/// What a branch does to the states of one bucket.
pub(super) struct Fork<'a, R> {
    /// The successor of each state on the main chain.
    pub main: Vec<u32>,
    /// The index in `counts` of each state.
    pub side: Vec<u32>,
    pub counts: Vec<R>,
    pub _lease: Lease<'a>,
}

impl<R> Fork<'_, R> {
    /// For each state, its successor and the count of the side branch.
    pub fn terms(&self) -> impl Iterator<Item = (usize, &R)> {
        self.main
            .iter()
            .zip(&self.side)
            .map(|(&to, &side)| (to as usize, &self.counts[side as usize]))
    }
}

/// The segments of a chain from the last to the first, or none unless the sweep keeps trails.
pub(super) type Trail<'a, R> = Vec<Leg<'a, R>>;

pub(super) struct Leg<'a, R> {
    pub record: Record<'a, R>,
    /// The values of each bucket after the segment, unless it only regroups them.
    pub after: Vec<Vec<R>>,
    pub _lease: Lease<'a>,
}
