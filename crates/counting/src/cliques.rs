//! Counts the cliques of a sparse graph without building its complement.

use std::sync::Mutex;

use vsets_graph_core::Graph;

use crate::algebra::Weight;
use crate::meter::{self, Halt};
use crate::precision::Exact;
use crate::slice::Slice;
use crate::solver::Solver;

/// Neighbourhoods are quick, so a thread takes many at a time.
const BATCH: usize = 64;

/// The weighted count of the slices that `choose` keeps, and the divisor that it still needs.
///
/// All outside weights are equal, and
/// each clique gets as many of them as fill it up to one size, not up to the whole graph.
pub(crate) fn count<R: Exact>(
    graph: &Graph,
    weights: &[Weight<R>],
    choose: impl FnOnce(Vec<Slice>) -> Vec<Slice>,
    solver: &Solver<'_>,
) -> Result<(R, R), Halt> {
    let slices = Slice::of_cliques(graph);
    let size = |slice: &Slice| slice.taken.len() + slice.open.len();
    let outside = weights.first().map_or_else(R::one, |weight| weight.outside.clone());
    let powers = std::iter::successors(Some(R::one()), |power| Some(power.mul(&outside)));
    let mut powers: Vec<R> = powers.take(slices.iter().map(size).max().unwrap_or(0) + 1).collect();
    powers.reverse();

    let slices = choose(slices);
    let total = Mutex::new(R::zero());
    meter::for_each(slices.len().div_ceil(BATCH), R::THREADED, &|batch| {
        let mut sum = R::zero();
        for slice in slices.iter().skip(batch * BATCH).take(BATCH) {
            let count = solver.count(&slice.conflicts(graph, true), slice.weights(weights))?;
            let count = slice.taken.iter().fold(count, |count, &v| count.times(&weights[v].inside));
            sum.absorb(count.times(&powers[size(slice)]));
        }
        total.lock().expect("adding does not panic").absorb(sum);
        solver.meter.spend::<R>(0)
    })?;
    Ok((total.into_inner().expect("adding does not panic"), powers.swap_remove(0)))
}
