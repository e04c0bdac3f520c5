//! Puts exact marginals together from those of slices and parts.
//!
//! The reductions are recorded, and the chances in each part are handed back along that circuit.

use vsets_graph_core::Graph;

use super::part::{of_part, of_tiny};
use crate::algebra::circuit::Circuit;
use crate::algebra::{Float, LongSum, Semiring, product};
use crate::instance::Instance;
use crate::meter::Halt;
use crate::slice::Slice;
use crate::solver::{Solver, split};

/// A count, and the part of it that holds each vertex.
pub(super) type Tally = (Float, Vec<Float>);

/// A way to the tally of a connected graph with no loop.
type OfPart = fn(&Graph, &[Float], &Solver<'_>) -> Result<Tally, Halt>;

pub(super) fn chances(instance: &Instance<'_>, solver: &Solver<'_>) -> Result<Vec<f64>, Halt> {
    let weights: Vec<Float> = instance.member_weights().iter().map(Float::from).collect();
    let (graph, slices) = (&instance.graph, instance.slices());
    let (total, held) =
        of_slices(slices, graph, instance.cliques, &weights, solver, of_sliced_part)?;
    Ok(held.iter().map(|weight| chance(weight, &total)).collect())
}

/// Each part is sliced on its own, or their numbers of slices would multiply.
fn of_sliced_part(graph: &Graph, weights: &[Float], solver: &Solver<'_>) -> Result<Tally, Halt> {
    match of_part(graph, weights, solver) {
        Err(Halt::Slice(pivot)) => {
            let halves = Slice::whole(graph).split(graph, false, pivot);
            of_slices(halves.into(), graph, false, weights, solver, of_part)
        }
        done => done,
    }
}

fn of_slices(
    slices: Vec<Slice>,
    graph: &Graph,
    cliques: bool,
    weights: &[Float],
    solver: &Solver<'_>,
    of_part: OfPart,
) -> Result<Tally, Halt> {
    let (mut total, mut sums) = (LongSum::new(), Vec::new());
    Slice::refine(slices, graph, cliques, &solver.meter, |slice| {
        let conflicts = slice.conflicts(graph, cliques);
        let (count, held) = of_graph(&conflicts, &slice.weights(weights), solver, of_part)?;
        let factor = product(slice.taken.iter().map(|&v| weights[v]));
        total.add(count.mul(&factor));
        // Made only now, as the engines may have needed the memory.
        sums.resize(weights.len(), LongSum::new());
        slice.taken.iter().for_each(|&v| sums[v].add(count.mul(&factor)));
        slice.open.iter().zip(held).for_each(|(&v, weight)| sums[v].add(weight.mul(&factor)));
        Ok(())
    })?;
    Ok((total.value(), sums.iter().map(LongSum::value).collect()))
}

fn chance(weight: &Float, total: &Float) -> f64 {
    weight.share_of(total).0.min(1.0)
}

pub(super) fn tally(total: Float, chances: Vec<f64>) -> Tally {
    (total, chances.into_iter().map(|chance| total.mul(&chance.into())).collect())
}

/// The tally of any graph, or a vertex to slice it by.
fn of_graph(
    graph: &Graph,
    weights: &[Float],
    solver: &Solver<'_>,
    of_part: OfPart,
) -> Result<Tally, Halt> {
    if let Some(tally) = of_tiny(graph, weights, solver) {
        return tally;
    }
    let (circuit, reduced) =
        Circuit::record(weights.len(), |wires| split(graph, wires, solver.meter.control));
    let (factor, parts) = reduced?;
    let values = circuit.evaluate(weights.iter().copied());
    let (mut total, mut used) = (values[factor.index()], vec![(factor, 1.0)]);
    // The largest goes first, as it is the one most likely not to fit.
    for part in parts.iter().rev() {
        let weights = part.weights.iter().map(|weight| weight.map(|wire| values[wire.index()]));
        let odds: Vec<_> = weights.clone().map(|it| it.inside.over(&it.outside)).collect();
        let (count, held) = of_part(&part.graph, &odds, solver).map_err(|halt| part.lift(halt))?;
        total = product(weights.map(|weight| weight.outside).chain([count, total]));
        for (weight, inside) in part.weights.iter().zip(held.iter().map(|it| chance(it, &count))) {
            used.extend([(weight.inside, inside), (weight.outside, 1.0 - inside)]);
        }
    }
    Ok(tally(total, circuit.chances(&values, used)))
}
