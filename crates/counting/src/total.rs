//! The total count: exact where that is within reach, and estimated for what remains.

use num_traits::Zero;
use vsets_graph_core::Control;
use vsets_sis::Report;

use crate::algebra::product;
use crate::instance::Instance;
use crate::meter::TICKS_PER_SECOND;
use crate::periphery::Periphery;
use crate::remainder::{self, Remainder};
use crate::solver::{self, Engines};
use crate::{Answer, Error, Method, Options, Question, Rational, Sets, Weights, branching};

/// The ticks that an estimate gives to counting the lesser components exactly.
const SMALL_PARTS_BUDGET: f64 = 2e7;

/// The sum, over the sets of the question, of the product of their members' weights.
///
/// Under [`Method::Auto`] the components that fit the budget are counted exactly, and only the
/// others are estimated.
///
/// ```
/// use vsets_counting::{Options, Question, Sets, count};
/// use vsets_graph_core::{Control, generators};
///
/// let grid = generators::grid(8, 8);
/// let answer = count(&Question::new(&grid, Sets::Covers), &Options::default(), &Control::default())?;
/// assert_eq!(answer.exact().unwrap().to_string(), "660647962955");
/// # Ok::<(), vsets_counting::Error>(())
/// ```
pub fn count(
    question: &Question<'_>,
    options: &Options,
    control: &Control,
) -> Result<Answer<Rational, Report>, Error> {
    if is_tiny(question, options) {
        let count = branching::count_tiny(question.graph, question.of == Sets::Cliques);
        return Ok(Answer::Exact(Rational::from_integer(count.into()), Engines::BRANCHING));
    }
    let timed = options.estimate_control(control);
    let mut instance = Instance::new(question)?;
    let mut solver = instance.solver(options, control)?;
    if instance.constant.is_zero() {
        return Ok(Answer::Exact(Rational::zero(), Engines::default()));
    }
    let vertices = question.graph.vertex_count();
    let estimate = |remainder: Remainder<'_>| {
        let Remainder { graph, ln_weights, ln_factor } = remainder;
        let report = vsets_sis::estimate(&graph, &ln_weights, &options.for_estimators(), &timed)?;
        Ok(Answer::Estimated(remainder::complete(report, ln_factor, vertices)))
    };
    if instance.cliques && options.method != Method::Sequential {
        let periphery = Periphery::count(&instance, &solver)?;
        if let Some(count) = solver.attempt(|| periphery.with_core(&solver))? {
            return Ok(Answer::Exact(count, solver.engines()));
        }
        instance = periphery.folded(options)?;
        solver = instance.solver(options, control)?;
    }
    if options.method == Method::Sequential || instance.is_too_long_for(solver.meter.budget) {
        return estimate(Remainder::of_total(&instance, options)?);
    }

    let (weights, scale) = instance.scaled();
    let (factor, mut parts) = solver::split(&instance.graph, weights, control)?;
    let (mut counts, mut remaining) = (vec![factor], Vec::new());
    if options.method == Method::Estimate {
        solver.meter.budget = SMALL_PARTS_BUDGET;
        remaining.extend(parts.pop());
    }
    for part in parts {
        match solver.attempt(|| solver.count_part(&part))? {
            Some(count) => counts.push(count),
            None => remaining.push(part),
        }
    }
    if !remaining.is_empty() {
        let remainder = Remainder::of_parts(&remaining, &counts, &scale);
        if remainder.graph.vertex_count() > 0 {
            return estimate(remainder);
        }
        // With nothing to sample the parts are chordal or nearly so, and likely easy after all.
        solver.meter.budget =
            solver.meter.spent() as f64 + options.exact_seconds * TICKS_PER_SECOND;
        let count_all = || remaining.iter().map(|part| solver.count_part(part)).collect();
        match solver.attempt::<Vec<_>>(count_all)? {
            Some(more) => counts.extend(more),
            None => return estimate(remainder),
        }
    }
    Ok(Answer::Exact(scale.apply(product(counts)), solver.engines()))
}

/// Whether the question is answered sooner than it can be planned.
pub(crate) fn is_tiny(question: &Question<'_>, options: &Options) -> bool {
    question.graph.vertex_count() <= branching::MAX_TINY_VERTICES
        && *question.weights == Weights::Unit
        && matches!(options.method, Method::Auto | Method::Exact)
}
