//! One shard's part of an exact count.
//!
//! The count is a product over components. Each hard component is a sum of slices, which are
//! dealt out to the shards; the easy ones are dealt out whole.

use std::collections::BinaryHeap;

use num_bigint::BigInt;
use num_traits::One;
use sha2::Sha256;
use vsets_graph_core::Graph;

use super::{Piece, absorb};
use crate::algebra::product;
use crate::cliques::Cliques;
use crate::instance::Instance;
use crate::meter::{Halt, Meter};
use crate::plan::{Method, Plan};
use crate::precision::{Exact, Job};
use crate::scale::Scale;
use crate::slice::{Share, Slice};
use crate::solver::{self, Solver};
use crate::{Rational, branching};

/// Quicker components are not split.
const MIN_SPLIT_TICKS: f64 = 2e6;
/// Slices of branching cost nothing extra, and many of them even out bad guesses at their work.
const BRANCHING_SLICES_PER_SHARD: usize = 48;

/// Fails with [`Halt::Work`] if the whole count is predicted to take more than `budget`.
pub(super) fn piece(
    instance: &Instance<'_>,
    share: Share,
    budget: f64,
    split: &mut Sha256,
    solver: &Solver<'_>,
) -> Result<Piece, Halt> {
    let control = solver.meter.control;
    let (weights, scale) = instance.scaled();
    let once = |count, scale: Scale| match share.number() {
        1 => scale.apply(count),
        _ => Rational::one(),
    };
    // The split may not depend on the machine, so it is planned without its memory limit.
    let planner = Solver::new(Meter::new(control, budget, usize::MAX));
    if instance.cliques {
        let (cliques, mut ticks) = (Cliques::new(&instance.graph, weights.clone()), 0.0);
        for slice in
            cliques.slices.iter().filter(|slice| budget.is_finite() && slice.open.len() > 64)
        {
            let conflicts = slice.conflicts(&instance.graph, true);
            for part in solver::split(&conflicts, slice.weights(&weights), control)?.1 {
                ticks += planner.plan(&part, share.count())?.0.ticks;
            }
            if ticks > budget {
                return Err(Halt::Work);
            }
        }
        absorb(split, cliques.slices.iter().flat_map(|slice| &slice.taken).copied());
        let sum = cliques.count(&share.of(cliques.slices.iter().cloned()), solver)?;
        let factor = once(BigInt::one(), scale.over(cliques.divisor()));
        return Ok(Piece::Exact { factor, sums: vec![sum] });
    }
    let (factor, parts) = solver::split(&instance.graph, weights, control)?;
    let plans: Vec<_> =
        parts.iter().map(|part| planner.plan(part, share.count())).collect::<Result<_, _>>()?;
    if plans.iter().map(|(plan, _)| plan.ticks).sum::<f64>() > budget {
        return Err(Halt::Work);
    }
    let (hard, easy): (Vec<_>, Vec<_>) =
        parts.iter().zip(plans).partition(|(_, (plan, _))| plan.ticks > MIN_SPLIT_TICKS);

    let mut sums = Vec::new();
    for (part, (plan, words)) in hard {
        let branches = matches!(plan.method, Method::Branching) && plan.ticks.is_finite();
        let slices = match branches {
            true => branching::slices(&part.graph, BRANCHING_SLICES_PER_SHARD * share.count()),
            false => by_pivots(&part.graph, &plan, share.count()),
        };
        absorb(split, [part.vertices[0], slices.len()]);
        slices
            .iter()
            .for_each(|slice| absorb(split, slice.taken.iter().copied().chain([slice.open.len()])));
        solver.meter.announce(plan.ticks / share.count() as f64, plan.bytes / share.count() as f64);
        let mut sum = BigInt::ZERO;
        for slice in share.of(slices) {
            let (graph, weights) = (part.graph.induced(&slice.open), slice.weights(&part.weights));
            let count = match branches {
                true => BigInt::run(
                    Job { graph: &graph, plan: &plan, meter: &solver.meter },
                    &weights,
                    words,
                )?,
                false => solver.count(&graph, weights)?,
            };
            sum += count * slice.factor(&part.weights);
        }
        sums.push(sum);
    }
    let counts: Vec<_> = share
        .of(easy)
        .into_iter()
        .map(|(part, _)| solver.count_part(part))
        .collect::<Result<_, _>>()?;
    let (numerator, denominator) = once(factor, scale).into_raw();
    Ok(Piece::Exact { factor: Rational::new_raw(numerator * product(counts), denominator), sums })
}

/// About `count` slices of like cost. Slicing a sweep loses merges, so there are no more.
fn by_pivots(graph: &Graph, plan: &Plan, count: usize) -> Vec<Slice> {
    // The costs of the two halves, as shares of the whole: guesses, from random graphs.
    const SHARES: [f64; 2] = [0.65, 0.4];
    // Positive floats order as their bits do.
    let mut heap = BinaryHeap::from([(1f64.to_bits(), Slice::whole(graph))]);
    while heap.len() < count
        && let Some((_, costliest)) = heap.peek()
        && let Some(&v) = plan
            .pivots
            .iter()
            .find(|v| costliest.open.binary_search(v).is_ok())
            .or(costliest.open.first())
        && let Some((cost, slice)) = heap.pop()
    {
        let costs = SHARES.map(|share| (f64::from_bits(cost) * share).to_bits());
        heap.extend(costs.into_iter().zip(slice.split(graph, false, v)));
    }
    heap.into_sorted_vec().into_iter().map(|(_, slice)| slice).collect()
}
