//! The chance of each vertex to be in a random set.

use vsets_exact::{Engines, ln_of};
use vsets_graph_core::Control;
use vsets_sis::Marginals;

use crate::answer::{Answer, Error};
use crate::options::Options;
use crate::policy::{Division, Need, Policy};
use crate::question::Question;
use crate::sampled::{Sampled, complete};

/// For each vertex, the probability that it is in a set drawn in proportion to its weight.
///
/// Exact marginals involve no sampling. They are rounded to floats, with an absolute error below
/// about 1e-12. In an estimate, those of the easy components have a standard error of zero.
///
/// ```
/// use vsets_counting::{Control, Options, Question, Sets, generators, marginals};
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
    let mut policy = Policy::new(question, Need::Marginals, options, control)?;
    if let Some((chances, engines)) = policy.exactly(|solver, model| solver.marginals(model))? {
        return Ok(Answer::Exact(chances.ok_or(Error::NoSets)?, engines));
    }
    let Division { found: (easy, total), hard, .. } =
        policy.divide(|solver, model| Ok((solver.marginals(model)?, solver.total(model)?)))?;
    let (easy, sampled) = (easy.ok_or(Error::NoSets)?, Sampled::new(&hard));
    let (options, timed) = (options.for_estimators(), policy.timed());
    let mut found = sampled.family().estimate_marginals(&options, &timed)?;
    found.report = complete(found.report, sampled.ln_factor + ln_of(&total), easy.len());
    if found.report.estimate.is_ok() {
        if sampled.is_complemented() {
            found.probabilities.iter_mut().for_each(|chance| *chance = 1.0 - *chance);
        }
        let mut errors = vec![0.0; easy.len()];
        hard.open_items().iter().zip(&found.standard_errors).for_each(|(&v, &it)| errors[v] = it);
        let both = hard.chances_of(&found.probabilities).into_iter().zip(easy);
        found.probabilities = both.map(|(hard, easy)| hard + easy).collect();
        found.standard_errors = errors;
    }
    Ok(Answer::Estimated(found))
}

/// Like [`marginals`], among the sets of one `size`, and with the engines that ran. These are only
/// ever exact.
pub fn marginals_of_size(
    question: &Question<'_>,
    size: usize,
    options: &Options,
    control: &Control,
) -> Result<(Vec<f64>, Engines), Error> {
    let policy = Policy::new(question, Need::MarginalsOfSize, options, control)?;
    let found = policy.exactly(|solver, model| solver.marginals_of_size(model, size))?;
    found.and_then(|(chances, engines)| Some((chances?, engines))).ok_or(Error::NoSets)
}
