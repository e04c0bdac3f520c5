//! The chance of each vertex to be in a random set.
//!
//! These are the derivatives of the recorded count. But a dense graph is counted far more quickly
//! than it is recorded, so branching carries them along itself.

use vsets_graph_core::{Control, Graph};
use vsets_sis::Marginals;

use crate::algebra::{Float, Semiring, product};
use crate::branching::{self, Style};
use crate::instance::Instance;
use crate::meter::Halt;
use crate::plan::Method;
use crate::remainder::Remainder;
use crate::slice::Slice;
use crate::solver::{Solver, induced};
use crate::{Answer, Error, Options, Question};

/// Exact marginals may take this many times the budget of a count.
const ALLOWANCE: f64 = 2.0;
/// A tick of recording takes longer: it has one thread, and its circuit is read twice more.
const RECORDING_PENALTY: f64 = 4.0;
/// Less work than this does not repay the search for a plan.
const MIN_RECORDING_TICKS: f64 = 1e5;
/// Plain floats hold weights and counts with logarithms up to this, with room to spare.
const MAX_PLAIN_LN: f64 = 600.0;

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
        let (count, parts) = derivatives(&conflicts, &slice.weights(&weights), solver)?;
        let factor = product(slice.taken.iter().map(|&v| weights[v]));
        total.add_product(&count, &factor);
        slice.taken.iter().for_each(|&v| with_vertex[v].add_product(&count, &factor));
        slice
            .open
            .iter()
            .zip(parts)
            .for_each(|(&v, part)| with_vertex[v].add_product(&part, &factor));
        Ok(())
    })?;
    Ok(with_vertex.iter().map(|weight| weight.share_of(&total).0.min(1.0)).collect())
}

/// The count of a graph, and the part of it that holds each vertex.
fn derivatives(
    graph: &Graph,
    weights: &[Float],
    solver: &Solver<'_>,
) -> Result<(Float, Vec<Float>), Halt> {
    let plain: Vec<f64> = weights.iter().map(|&weight| weight.into()).collect();
    let ln_weights: Vec<f64> = plain.iter().map(|weight| weight.ln()).collect();
    let in_range = ln_weights.iter().all(|ln| ln.abs() < MAX_PLAIN_LN)
        && vsets_sis::ln_upper_bound(graph, &ln_weights) < MAX_PLAIN_LN;
    if !in_range {
        let (circuit, output) = solver.record(graph)?;
        return Ok(circuit.derivatives(weights.iter().copied(), output));
    }
    let by_recording = |solver: &Solver<'_>| {
        let (circuit, output) = solver.record(graph)?;
        let (count, parts) = circuit.derivatives(plain.iter().copied(), output);
        Ok((count.into(), parts.into_iter().map(Float::from).collect()))
    };
    let usable: Vec<usize> = graph.vertices().filter(|&v| !graph.has_loop(v)).collect();
    let loopless = induced(graph, &usable);
    let (ticks, _) = branching::predict(&loopless, Style::Marginals, 6);
    if ticks > solver.meter.ticks_left() || ticks.is_infinite() {
        return by_recording(solver);
    }
    match solver.within(ticks / RECORDING_PENALTY - MIN_RECORDING_TICKS, by_recording) {
        Err(Halt::Work) => solver.note_use(&Method::Branching),
        done => return done,
    }
    solver.meter.announce(ticks, 0.0);
    let plain: Vec<f64> = usable.iter().map(|&v| plain[v]).collect();
    let gradient = branching::count_with_marginals(&loopless, &plain, &solver.meter)?;
    let mut parts = vec![Float::zero(); weights.len()];
    gradient.with_vertex.into_iter().for_each(|(v, part)| parts[usable[v as usize]] = part.into());
    Ok((gradient.total.into(), parts))
}
