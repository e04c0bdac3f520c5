//! The total count.

use vsets_exact::{Model, Rational, ln_of};
use vsets_graph_core::Control;
use vsets_sis::Report;

use crate::answer::{Answer, Error};
use crate::options::{Method, Options};
use crate::policy::{Need, Policy};
use crate::question::Question;
use crate::sampled::{Sampled, complete};

/// The sum, over the sets of the question, of the product of their members' weights.
pub fn count(
    question: &Question<'_>,
    options: &Options,
    control: &Control,
) -> Result<Answer<Rational, Report>, Error> {
    let mut policy = Policy::new(question, Need::Total, options, control)?;
    if let Some((count, engines)) = policy.exactly(|solver, model| solver.total(model))? {
        return Ok(Answer::Exact(count, engines));
    }
    let division = policy.divide(|solver, model| solver.total(model))?;
    let sampled = to_sample(&division.hard, &division.found, options);
    // With nothing to sample the rest is chordal or nearly so, and likely easy after all.
    if sampled.variables() == 0
        && let Some((count, engines)) =
            policy
                .within(options.exact_seconds, &policy.model, |solver, model| solver.total(model))?
    {
        return Ok(Answer::Exact(count, engines));
    }
    let report = sampled.family().estimate(&options.for_estimators(), &policy.timed())?;
    let terms = question.graph.vertex_count().max(policy.model.open_items().len());
    Ok(Answer::Estimated(complete(report, sampled.ln_factor, terms)))
}

/// What is left to sample of a total, given its `hard` components and the count of the others.
pub(super) fn to_sample<'a>(
    hard: &'a Model<'_>,
    easy: &Rational,
    options: &Options,
) -> Sampled<'a> {
    let mut sampled = if options.method == Method::Sequential {
        Sampled::new(hard)
    } else {
        Sampled::reduced(hard)
    };
    sampled.ln_factor += ln_of(easy);
    sampled
}
