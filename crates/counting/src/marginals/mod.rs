//! The chance of each vertex to be in a random set.

mod exact;
mod part;

use vsets_graph_core::Control;
use vsets_sis::Marginals;

use crate::instance::Instance;
use crate::remainder::Remainder;
use crate::solver::Solver;
use crate::{Answer, Error, Options, Question};

/// Exact marginals may take this many times the budget of a count.
const ALLOWANCE: f64 = 2.0;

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
    let exactly = |solver: &Solver<'_>| exact::chances(&instance, solver);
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
