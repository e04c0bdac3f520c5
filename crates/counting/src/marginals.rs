//! The chance of each vertex to be in a random set.
//!
//! Each engine finds them for what the reductions leave. The reductions are recorded, and the
//! chances are handed back along that record.

use vsets_graph_core::{Control, Graph};
use vsets_sis::Marginals;

use crate::algebra::circuit::Circuit;
use crate::algebra::{Float, Semiring, Weight, product};
use crate::branching::{self, Style};
use crate::instance::Instance;
use crate::meter::{Halt, Meter};
use crate::order::Tree;
use crate::plan::Method;
use crate::precision::Job;
use crate::remainder::Remainder;
use crate::slice::Slice;
use crate::solver::{Solver, split};
use crate::{Answer, Error, Options, Question, sweep};

/// Exact marginals may take this many times the budget of a count.
const ALLOWANCE: f64 = 2.0;
/// Plain floats hold counts with logarithms up to this, with room to spare.
const MAX_PLAIN_LN: f64 = 600.0;
/// A sweep of fewer ticks for each vertex has so few states that a recording takes less memory.
const MAX_NARROW_TICKS: f64 = 1500.0;

/// A count, and the part of it that holds each vertex.
type Tally = (Float, Vec<Float>);

/// For each vertex, the probability that it is in a set drawn in proportion to its weight.
///
/// Exact marginals involve no sampling. They are rounded to floats, with an absolute error below about 1e-12.
///
/// ```
/// use vsets_counting::{Options, Question, Sets, marginals};
/// use vsets_graph_core::{Control, generators};
///
/// let path = generators::path(3);
/// let question = Question::new(&path, Sets::IndependentSets);
/// let chances = marginals(&question, &Options::default(), &Control::default())?.exact().unwrap();
/// assert_eq!(chances, [0.4, 0.2, 0.4]);
/// # Ok::<(), vsets_counting::Error>(())
/// ```
pub fn marginals(
    question: &Question<'_>,
    options: &Options,
    control: &Control,
) -> Result<Answer<Vec<f64>, Marginals>, Error> {
    let timed = options.estimate_control(control);
    let instance = Instance::new(question)?;
    instance.require_distribution()?;
    let exactly = |solver: &Solver<'_>| exact_chances(&instance, solver);
    if let Some((chances, engines)) = instance.try_exactly(ALLOWANCE, options, control, exactly)? {
        return Ok(Answer::Exact(lift(&instance, &chances), engines));
    }
    let Remainder { graph, ln_weights, ln_factor } = Remainder::whole(&instance, options)?;
    let mut found = vsets_sis::estimate_marginals(&graph, &ln_weights, &options.estimate, &timed)?;
    if found.report.estimate.is_ok() {
        found.probabilities = lift(&instance, &found.probabilities);
        let mut errors = vec![0.0; instance.universe];
        instance
            .vertices
            .iter()
            .zip(&found.standard_errors)
            .for_each(|(&v, &error)| errors[v] = error);
        found.standard_errors = errors;
    }
    Ok(Answer::Estimated(Marginals { report: found.report.scaled(ln_factor), ..found }))
}

/// The chances of the question's vertices, given those of the instance's.
fn lift(instance: &Instance<'_>, chances: &[f64]) -> Vec<f64> {
    let mut lifted = vec![0.0; instance.universe];
    instance.forced.iter().for_each(|&v| lifted[v] = 1.0);
    instance.vertices.iter().zip(chances).for_each(|(&v, &chance)| lifted[v] = chance);
    if instance.mirrored {
        lifted.iter_mut().for_each(|chance| *chance = 1.0 - *chance);
    }
    lifted
}

fn exact_chances(instance: &Instance<'_>, solver: &Solver<'_>) -> Result<Vec<f64>, Halt> {
    let weights: Vec<Float> = instance.member_weights().iter().map(Float::from).collect();
    let (mut total, mut with_vertex) = (Float::zero(), vec![Float::zero(); weights.len()]);
    Slice::refine(instance.slices(), &instance.graph, instance.cliques, &solver.meter, |slice| {
        let conflicts = slice.conflicts(&instance.graph, instance.cliques);
        let (count, held) = of_graph(&conflicts, &slice.weights(&weights), solver)?;
        let factor = product(slice.taken.iter().map(|&v| weights[v]));
        total.add_product(&count, &factor);
        slice.taken.iter().for_each(|&v| with_vertex[v].add_product(&count, &factor));
        slice.open.iter().zip(held).for_each(|(&v, it)| with_vertex[v].add_product(&it, &factor));
        Ok(())
    })?;
    Ok(with_vertex.iter().map(|weight| chance(weight, &total)).collect())
}

fn chance(weight: &Float, total: &Float) -> f64 {
    weight.share_of(total).0.min(1.0)
}

fn tally(total: Float, chances: Vec<f64>) -> Tally {
    (total, chances.into_iter().map(|chance| total.mul(&chance.into())).collect())
}

/// The tally of any graph, or a vertex to slice it by.
fn of_graph(graph: &Graph, weights: &[Float], solver: &Solver<'_>) -> Result<Tally, Halt> {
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

/// The tally of a graph that is too small for reductions and plans to pay.
fn of_tiny(graph: &Graph, weights: &[Float], solver: &Solver<'_>) -> Option<Result<Tally, Halt>> {
    let is_tiny = graph.vertex_count() <= branching::MAX_TINY_VERTICES && graph.loops().len() == 0;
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
fn of_part(graph: &Graph, weights: &[Float], solver: &Solver<'_>) -> Result<Tally, Halt> {
    if let Some(tally) = of_tiny(graph, weights, solver) {
        return tally;
    }
    let plain = plain_floats(graph, weights);
    let value_bytes = if plain.is_some() { size_of::<f64>() } else { size_of::<Float>() };
    let plan = solver.plan_for(graph, &solver.setting(Style::Marginals, value_bytes))?;
    let is_narrow = plan.ticks < MAX_NARROW_TICKS * graph.vertex_count() as f64;
    let (circuit, output) = match (&plan.method, plain) {
        (Method::Branching, Some(plain)) => {
            return solver.carry_out(graph, &plan, |job| {
                job.in_pool(true, |threaded| by_branching(graph, &plain, threaded, job.meter))
            });
        }
        (Method::Sweep(tree), Some(plain)) => {
            return solver.carry_out(graph, &plan, |job| by_sweep(tree, &plain, job));
        }
        (Method::Sweep(tree), None) if !is_narrow => {
            return solver.carry_out(graph, &plan, |job| by_sweep(tree, weights, job));
        }
        (Method::Sweep(_), None) => solver.carry_out(graph, &plan, |job| {
            let (circuit, output) = Circuit::record(weights.len(), |wires| job.run(&wires));
            Ok((circuit, output?))
        })?,
        // Branching carries only plain floats, and is so slow to record that a sweep may win.
        (Method::Branching, None) => solver.record(graph)?,
    };
    let values = circuit.evaluate(weights.iter().copied());
    Ok(tally(values[output.index()], circuit.chances(&values, [(output, 1.0)])))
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
