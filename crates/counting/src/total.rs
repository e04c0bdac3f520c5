//! The total count: exact where that is within reach, and estimated for what remains.

use num_traits::Zero;
use vsets_graph_core::Control;
use vsets_sis::{Bounds, Report};

use crate::algebra::product;
use crate::instance::{Instance, Scaled};
use crate::meter::{Halt, TICKS_PER_SECOND};
use crate::remainder::{self, Remainder};
use crate::solver::{self, Engines, Solver};
use crate::{
    Answer, Error, Method, Options, Question, Rational, Sets, Weights, branching, cliques,
};

/// The complement of a larger sparse graph takes too long to build for mere bounds.
const MAX_BOUNDED_COMPLEMENT: usize = 2000;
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
    let vertices = instance.vertices.len();
    let estimate = |remainder: Remainder<'_>| {
        let Remainder { graph, ln_weights, ln_factor } = remainder;
        let report = vsets_sis::estimate(&graph, &ln_weights, &options.for_estimators(), &timed)?;
        Ok(Answer::Estimated(remainder::complete(report, ln_factor, vertices)))
    };
    if instance.cliques && options.method != Method::Sequential {
        let exactly = |solver: &Solver<'_>| {
            cliques::count(&instance.graph, &instance.scaled().weights, |all| all, solver)
        };
        if let Some(((count, divisor), engines)) =
            instance.try_exactly(1.0, options, control, exactly)?
        {
            return Ok(Answer::Exact(instance.unscaled(count, &divisor), engines));
        }
        instance.fold_sparse_cliques(options, control)?;
        instance.prepare_estimate(options)?;
    }
    if options.method == Method::Sequential
        || solver.meter.budget.is_finite() && instance.is_too_long()
    {
        return estimate(Remainder::of_instance(&mut instance, options, control)?);
    }

    let Scaled { weights, denominator } = instance.scaled();
    let (factor, mut parts) = solver::split(&instance.graph, weights, control)?;
    let (mut counts, mut remaining) = (vec![factor], Vec::new());
    if options.method == Method::Estimate {
        solver.meter.budget = SMALL_PARTS_BUDGET;
        remaining.extend(parts.pop());
    }
    for part in parts {
        match solver.count_part(&part) {
            Ok(count) => counts.push(count),
            Err(Halt::Work | Halt::Memory) if solver.meter.budget.is_finite() => {
                remaining.push(part)
            }
            Err(halt) => return Err(halt.into()),
        }
    }
    if !remaining.is_empty() {
        let remainder = Remainder::of_parts(&remaining, &instance, &counts, &denominator);
        if remainder.graph.vertex_count() > 0 {
            return estimate(remainder);
        }
        // With nothing to sample the parts are chordal or nearly so, and likely easy after all.
        solver.meter.budget =
            solver.meter.spent() as f64 + options.exact_seconds * TICKS_PER_SECOND;
        match remaining.iter().map(|part| solver.count_part(part)).collect::<Result<Vec<_>, _>>() {
            Ok(more) => counts.extend(more),
            Err(Halt::Stopped(stopped)) => return Err(stopped.into()),
            Err(_) => return estimate(remainder),
        }
    }
    Ok(Answer::Exact(instance.unscaled(product(counts), &denominator), solver.engines()))
}

/// Whether the question is answered sooner than it can be planned.
pub(crate) fn is_tiny(question: &Question<'_>, options: &Options) -> bool {
    question.graph.vertex_count() <= branching::MAX_TINY_VERTICES
        && *question.weights == Weights::Unit
        && matches!(options.method, Method::Auto | Method::Exact)
}

/// Bounds on the count that hold for sure, found in about linear time.
pub fn bounds(question: &Question<'_>, options: &Options) -> Result<Bounds, Error> {
    let mut instance = Instance::new(question)?;
    if instance.has_negative_weight() {
        return Err(Error::NegativeWeight);
    } else if instance.cliques && instance.vertices.len() > MAX_BOUNDED_COMPLEMENT {
        return Err(Error::ComplementTooLarge);
    }
    let (ln_weights, ln_factor) = instance.prepare_estimate(options)?;
    let Bounds { ln_lower, ln_upper } = vsets_sis::bounds(&instance.graph, &ln_weights)?;
    Ok(Bounds { ln_lower: ln_lower + ln_factor, ln_upper: ln_upper + ln_factor })
}
