//! The chance of each vertex to be in a random set: the derivatives of the recorded count.

use vsets_graph_core::Control;
use vsets_sis::Marginals;

use crate::algebra::{Float, Semiring, product};
use crate::instance::Instance;
use crate::meter::Halt;
use crate::slice::Slice;
use crate::solver::Solver;
use crate::{Answer, Error, Options, Question};

/// Recording is this much slower than counting, and gets that much more of a budget.
const ALLOWANCE: f64 = 2.0;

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
