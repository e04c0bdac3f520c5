//! Counts by size.

use vsets_exact::{Model, Rational, Solver, ln_of, sum_of};
use vsets_graph_core::Control;
use vsets_sis::{BySize, Report};

use super::size_estimates::{convolve, of_one_size};
use crate::answer::{Answer, Error};
use crate::options::Options;
use crate::policy::{Division, Need, Policy};
use crate::question::Question;
use crate::sampled::{Sampled, complete, rounding};

/// The count of each size. The exact list starts at size 0 and ends with the last count that is
/// not zero. An estimate lists only the sizes that it reached.
///
/// ```
/// use vsets_counting::{Control, Options, Question, Sets, count_by_size, generators};
///
/// let pentagon = generators::cycle(5);
/// let question = Question::new(&pentagon, Sets::IndependentSets);
/// let counts = count_by_size(&question, &Options::default(), &Control::default())?.exact().unwrap();
/// assert_eq!(counts.iter().map(|count| count.to_string()).collect::<Vec<_>>(), ["1", "5", "5"]);
/// # Ok::<(), vsets_counting::Error>(())
/// ```
pub fn count_by_size(
    question: &Question<'_>,
    options: &Options,
    control: &Control,
) -> Result<Answer<Vec<Rational>, BySize>, Error> {
    let mut policy = Policy::new(question, Need::Sizes, options, control)?;
    if let Some((counts, engines)) = policy.exactly(|solver, model| solver.by_size(model))? {
        return Ok(Answer::Exact(counts, engines));
    }
    let division = policy.divide(|solver, model| solver.by_size(model))?;
    Ok(Answer::Estimated(estimate_by_size(&policy, &division, &options.for_estimators())?))
}

/// The count of the sets of one size.
///
/// Covers of `size` vertices take time exponential in `size` alone, however large the graph, and
/// small unweighted independent sets or cliques take time polynomial in the graph. A size at or
/// near the optimum needs no long polynomial.
pub fn count_of_size(
    question: &Question<'_>,
    size: usize,
    options: &Options,
    control: &Control,
) -> Result<Answer<Rational, Report>, Error> {
    let mut policy = Policy::new(question, Need::Sizes, options, control)?;
    let quickly = |solver: &Solver<'_>, model: &Model<'_>| {
        solver.of_size_or_extreme(model, size, !question.of.is_minimised())
    };
    if let Some((count, engines)) = policy.exactly(quickly)? {
        return Ok(Answer::Exact(count, engines));
    }
    let division = policy.divide(|solver, model| solver.by_size(model))?;
    Ok(Answer::Estimated(estimate_size(&policy, &division, size, &options.for_estimators())?))
}

pub(super) fn estimate_by_size(
    policy: &Policy<'_, '_>,
    Division { found: easy, hard, .. }: &Division<'_, Vec<Rational>>,
    options: &vsets_sis::Options,
) -> Result<BySize, Error> {
    let sampled = Sampled::new(hard);
    let ln_factor = sampled.ln_factor;
    let mut found = sampled.family().estimate_by_size(options, &policy.timed())?;
    let (ln_easy, n) = (ln_of(&sum_of(easy)), policy.model.open_items().len());
    found.report = complete(found.report, ln_factor + ln_easy, n);
    found
        .sizes
        .iter_mut()
        .for_each(|it| it.size = hard.sizing().size(sampled.matching_size(it.size)));
    found.sizes.sort_by_key(|estimate| estimate.size);
    let ln_easy: Vec<f64> = easy.iter().map(|count| ln_of(count) + ln_factor).collect();
    let rounding = rounding(found.report.bounds.ln_upper, n);
    found.sizes = convolve(&found.sizes, sampled.variables(), &ln_easy, rounding);
    Ok(found)
}

/// Easy components call for every size of the hard ones, which pays only if they are most of the graph.
pub(super) fn estimate_size(
    policy: &Policy<'_, '_>,
    division: &Division<'_, Vec<Rational>>,
    size: usize,
    options: &vsets_sis::Options,
) -> Result<Report, Error> {
    if division.easy.open_items().len() > division.hard.open_items().len() {
        let BySize { report, sizes } = estimate_by_size(policy, division, options)?;
        if let Some(found) = sizes.iter().find(|found| found.size == size) {
            return Ok(of_one_size(report, Some(found)));
        }
    }
    let sampled = Sampled::new(&policy.model);
    let taken = policy.model.taken_at(size).ok_or(Error::NoSets)?;
    let report =
        sampled.family().estimate_size(sampled.matching_size(taken), options, &policy.timed())?;
    Ok(complete(report, sampled.ln_factor, sampled.variables()))
}
