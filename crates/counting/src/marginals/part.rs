//! Picks the engine and the number type for the marginals of one part.

use vsets_graph_core::Graph;

use super::exact::{Tally, tally};
use crate::algebra::circuit::{Circuit, Wire};
use crate::algebra::{Float, Semiring, Weight};
use crate::branching::{self, Style};
use crate::meter::{Halt, Meter};
use crate::order::Tree;
use crate::plan::Method;
use crate::precision::Job;
use crate::solver::Solver;
use crate::sweep;

const MAX_UNPLANNED_VERTICES: usize = 24;
/// Plain floats hold counts with logarithms up to this, with room to spare.
const MAX_PLAIN_LN: f64 = 600.0;
/// A sweep that keeps fewer bytes for each vertex has so few states that a recording is leaner.
const MAX_NARROW_BYTES: f64 = 600.0;

/// The tally of a graph that is too small for reductions and plans to pay.
pub(super) fn of_tiny(
    graph: &Graph,
    weights: &[Float],
    solver: &Solver<'_>,
) -> Option<Result<Tally, Halt>> {
    let is_tiny = graph.vertex_count() <= MAX_UNPLANNED_VERTICES && graph.loops().len() == 0;
    let plain = is_tiny.then(|| plain_floats(graph, weights))??;
    solver.note_use(&Method::Branching);
    Some(by_branching(graph, &plain, false, &solver.meter))
}

/// The weights as plain floats, if the count fits one. As it is at least one, a weight that
/// underflows changes no chance.
fn plain_floats(graph: &Graph, weights: &[Float]) -> Option<Vec<f64>> {
    let plain: Vec<f64> = weights.iter().map(|&weight| weight.into()).collect();
    let ln_weights: Vec<f64> = plain.iter().map(|weight| weight.ln()).collect();
    let fits = ln_weights.iter().all(|&ln| ln < MAX_PLAIN_LN)
        && vsets_sis::ln_upper_bound(graph, &ln_weights) < MAX_PLAIN_LN;
    fits.then_some(plain)
}

/// The tally of a connected graph with no loop, or a vertex to slice it by.
pub(super) fn of_part(
    graph: &Graph,
    weights: &[Float],
    solver: &Solver<'_>,
) -> Result<Tally, Halt> {
    if let Some(tally) = of_tiny(graph, weights, solver) {
        return tally;
    }
    let plain = plain_floats(graph, weights);
    let value_bytes = if plain.is_some() { size_of::<f64>() } else { size_of::<Float>() };
    let plan = solver.plan_for(graph, &solver.setting(Style::Marginals, value_bytes))?;
    let is_narrow = plan.bytes < MAX_NARROW_BYTES * graph.vertex_count() as f64;
    match (&plan.method, plain) {
        (Method::Branching, Some(plain)) => solver.carry_out(graph, &plan, |job| {
            job.in_pool(true, |threaded| by_branching(graph, &plain, threaded, job.meter))
        }),
        // Branching carries only plain floats, and is so slow to record that a sweep may win.
        (Method::Branching, None) => Ok(of_circuit(solver.record(graph)?, weights)),
        (Method::Sweep(tree), plain) => solver.carry_out(graph, &plan, |job| match plain {
            _ if is_narrow => by_recording(weights, job),
            Some(plain) => by_sweep(tree, &plain, job),
            None => by_sweep(tree, weights, job),
        }),
    }
}

fn of_circuit((circuit, output): (Circuit, Wire), weights: &[Float]) -> Tally {
    let values = circuit.evaluate(weights.iter().copied());
    tally(values[output.index()], circuit.chances(&values, [(output, 1.0)]))
}

fn by_recording(weights: &[Float], job: Job<'_>) -> Result<Tally, Halt> {
    let (circuit, output) = Circuit::record(weights.len(), |wires| job.run(&wires));
    Ok(of_circuit((circuit, output?), weights))
}

fn by_sweep<R: Semiring + Into<Float>>(
    tree: &Tree,
    weights: &[R],
    job: Job<'_>,
) -> Result<Tally, Halt> {
    let weights: Vec<_> = weights.iter().cloned().map(Weight::of_member).collect();
    let (total, held) =
        job.in_pool(true, |_| sweep::count_with_marginals(tree, &weights, job.meter))?;
    Ok((total.into(), held.into_iter().map(R::into).collect()))
}

fn by_branching(
    graph: &Graph,
    weights: &[f64],
    threaded: bool,
    meter: &Meter<'_>,
) -> Result<Tally, Halt> {
    let gradient = branching::count_with_marginals(graph, weights, threaded, meter)?;
    let mut held = vec![Float::zero(); weights.len()];
    gradient.with_vertex.into_iter().for_each(|(v, weight)| held[v as usize] = weight.into());
    Ok((gradient.total.into(), held))
}
