//! The chance of each vertex to be in a random set.
//!
//! These are the derivatives of the recorded count. But a dense graph is counted far more quickly
//! than it is recorded, and falls to a fraction once a vertex is taken, so there it pays to count
//! the sets with each vertex.

use vsets_graph_core::Control;
use vsets_sis::Marginals;

use crate::algebra::{Float, Semiring, product};
use crate::branching::{self, Style};
use crate::instance::Instance;
use crate::meter::{self, Halt};
use crate::slice::Slice;
use crate::solver::Solver;
use crate::{Answer, Error, Options, Question, Rational};

/// Exact marginals may take this many times the budget of a count.
const ALLOWANCE: f64 = 2.0;
/// A tick of recording takes longer: it has one thread, and its circuit is read twice more.
const RECORDING_PENALTY: f64 = 4.0;

/// For each vertex, the probability that it is in a set drawn in proportion to its weight.
///
/// Exact marginals involve no sampling. They are rounded to floats, with about 12 right digits.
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
    let mut instance = Instance::new(question)?;
    instance.require_distribution()?;
    let exactly = |solver: &Solver<'_>| exact_chances(&instance, solver);
    if let Some((chances, engines)) = instance.try_exactly(ALLOWANCE, options, control, exactly)? {
        return Ok(Answer::Exact(lift(&instance, &chances), engines));
    }
    let (ln_weights, ln_factor) = instance.prepare_estimate(options)?;
    let mut found =
        vsets_sis::estimate_marginals(&instance.graph, &ln_weights, &options.estimate, &timed)?;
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
    let ticks = recounting_ticks(instance);
    if ticks > solver.meter.ticks_left() || ticks.is_infinite() {
        return by_derivatives(instance, solver);
    }
    match solver.within(ticks / RECORDING_PENALTY, |solver| by_derivatives(instance, solver)) {
        Err(Halt::Work) => by_recounting(instance, solver),
        done => done,
    }
}

/// The predicted ticks of [`by_recounting`], from a few of the vertices.
fn recounting_ticks(instance: &Instance<'_>) -> f64 {
    const PROBED: usize = 6;
    let graph = &*instance.graph;
    let n = graph.vertex_count();
    // Each count copies the graph, which no sparse or small one repays.
    if instance.cliques || n <= 32 || graph.edge_count() * 20 < n * n {
        return f64::INFINITY;
    }
    let weights = instance.scaled().weights;
    let with_vertex = |probe: usize| {
        let [_, slice] =
            Slice::whole(graph).split(graph, false, (2 * probe + 1) * n / (2 * PROBED));
        let rest = slice.conflicts(graph, false);
        let (ticks, search_ticks) =
            branching::predict(&rest, Style::of(&slice.weights(&weights)), 2);
        ticks + 5.0 * search_ticks + 50.0 * (n + rest.edge_count()) as f64
    };
    (0..PROBED).map(with_vertex).sum::<f64>() * n as f64 / PROBED as f64
}

fn by_recounting(instance: &Instance<'_>, solver: &Solver<'_>) -> Result<Vec<f64>, Halt> {
    let (graph, weights) = (&*instance.graph, instance.scaled().weights);
    let as_float = |count| Float::from(&Rational::from_integer(count));
    let total = as_float(solver.count(graph, weights.clone())?);
    meter::map_all(graph.vertices().collect(), true, |v| {
        if graph.has_loop(v) {
            return Ok(0.0);
        }
        let [_, slice] = Slice::whole(graph).split(graph, false, v);
        let count = solver.count(&slice.conflicts(graph, false), slice.weights(&weights))?;
        Ok(as_float(count * slice.factor(&weights)).share_of(&total).0.min(1.0))
    })
}

fn by_derivatives(instance: &Instance<'_>, solver: &Solver<'_>) -> Result<Vec<f64>, Halt> {
    let weights: Vec<Float> = instance.member_weights().iter().map(Float::from).collect();
    let (mut total, mut with_vertex) = (Float::zero(), vec![Float::zero(); weights.len()]);
    Slice::refine(instance.slices(), &instance.graph, instance.cliques, &solver.meter, |slice| {
        let (circuit, output) =
            solver.record(&slice.conflicts(&instance.graph, instance.cliques))?;
        let values = circuit.evaluate(slice.weights(&weights));
        let factor = product(slice.taken.iter().map(|&v| weights[v]));
        let whole = values[output.index()].mul(&factor);
        total.add(&whole);
        slice.taken.iter().for_each(|&v| with_vertex[v].add(&whole));
        for (&v, weight) in slice.open.iter().zip(circuit.weights_with_each_vertex(&values, output))
        {
            with_vertex[v].add_product(&weight, &factor);
        }
        Ok(())
    })?;
    Ok(with_vertex.iter().map(|weight| weight.share_of(&total).0.min(1.0)).collect())
}
