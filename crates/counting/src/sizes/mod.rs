//! Counts by size.

mod pendants;
mod polynomial;

use num_bigint::BigInt;
use num_traits::Zero;
use vsets_graph_core::Control;
use vsets_sis::{BySize, Report};

use self::polynomial::{Marked, polynomial, weigher};
use crate::branching::{self, small};
use crate::instance::Instance;
use crate::meter::Halt;
use crate::plan::Method;
use crate::remainder::Remainder;
use crate::solver::{Engines, Solver, induced};
use crate::total::is_tiny;
use crate::{Answer, Error, Options, Question, Rational, Sets};

/// The count of each size. The exact list starts at size 0 and ends with the last count that is
/// not zero. An estimate lists only the sizes that it reached.
///
/// ```
/// use vsets_counting::{Options, Question, Sets, count_by_size};
/// use vsets_graph_core::{Control, generators};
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
    let by_size = |counts: &mut dyn Iterator<Item = Rational>,
                   mirror: &dyn Fn(usize) -> Option<usize>| {
        let mut by_size = Vec::new();
        for (size, count) in counts.enumerate().filter(|(_, count)| !count.is_zero()) {
            let size = mirror(size).expect("a set is no larger than the graph");
            by_size.resize(by_size.len().max(size + 1), Rational::zero());
            by_size[size] = count;
        }
        by_size
    };
    if is_tiny(question, options) {
        let counts = branching::count_tiny_by_size(question.graph, question.of == Sets::Cliques);
        let n = question.graph.vertex_count();
        let mirror = |size| Some(if question.of == Sets::Covers { n - size } else { size });
        let counts =
            by_size(&mut counts.map(|count| Rational::from_integer(count.into())), &mirror);
        return Ok(Answer::Exact(counts, Engines::BRANCHING));
    }
    let timed = options.estimate_control(control);
    let instance = Instance::new(question)?;
    if instance.constant.is_zero() {
        return Ok(Answer::Exact(Vec::new(), Engines::default()));
    }
    let exactly = |solver: &Solver<'_>| polynomial(&instance, Marked::Inside, usize::MAX, solver);
    if let Some(((polynomial, scale), engines)) =
        instance.try_exactly(POLYNOMIAL_ALLOWANCE, options, control, exactly)?
    {
        let weigh = weigher(&instance, &scale);
        let mut counts =
            polynomial.coefficients.into_iter().enumerate().map(|(size, count)| weigh(count, size));
        return Ok(Answer::Exact(
            by_size(&mut counts, &|size| instance.mirror_size(size)),
            engines,
        ));
    }

    let Remainder { graph, ln_weights, ln_factor } = Remainder::whole(&instance, options)?;
    let BySize { report, mut sizes } =
        vsets_sis::estimate_by_size(&graph, &ln_weights, &options.estimate, &timed)?;
    for estimate in &mut sizes {
        estimate.size =
            instance.mirror_size(estimate.size).expect("a set is no larger than the graph");
        estimate.ln_value += ln_factor;
        estimate.ln_interval = estimate.ln_interval.map(|end| end + ln_factor);
    }
    sizes.sort_by_key(|estimate| estimate.size);
    Ok(Answer::Estimated(BySize { report: report.scaled(ln_factor), sizes }))
}

/// Estimating every size is slow too, so an exact polynomial may take more than a total.
const POLYNOMIAL_ALLOWANCE: f64 = 2.0;

/// The count of the sets of one size.
///
/// Covers of `size` vertices take time exponential in `size` alone, however large the graph, and
/// small unweighted independent sets or cliques take time polynomial in the graph.
pub fn count_of_size(
    question: &Question<'_>,
    size: usize,
    options: &Options,
    control: &Control,
) -> Result<Answer<Rational, Report>, Error> {
    let timed = options.estimate_control(control);
    let instance = Instance::new(question)?;
    let possible = |&size: &usize| size <= instance.vertices.len() && !instance.constant.is_zero();
    let Some(size) = instance.mirror_size(size).filter(possible) else {
        return Ok(Answer::Exact(Rational::zero(), Engines::default()));
    };
    let exactly = |solver: &Solver<'_>| of_size(&instance, size, solver);
    if let Some((count, engines)) =
        instance.try_exactly(POLYNOMIAL_ALLOWANCE, options, control, exactly)?
    {
        return Ok(Answer::Exact(count, engines));
    }
    let Remainder { graph, ln_weights, ln_factor } = Remainder::whole(&instance, options)?;
    let report = vsets_sis::estimate_size(&graph, &ln_weights, size, &options.estimate, &timed)?;
    Ok(Answer::Estimated(report.scaled(ln_factor)))
}

/// The weight of the instance's own sets of `size` vertices.
pub(crate) fn of_size(
    instance: &Instance<'_>,
    size: usize,
    solver: &Solver<'_>,
) -> Result<Rational, Halt> {
    let outside = instance.vertices.len() - size;
    let by_polynomial = |solver: &Solver<'_>| {
        let (marked, degree) = if outside < size && !instance.cliques {
            (Marked::Outside, outside)
        } else {
            (Marked::Inside, size)
        };
        let (polynomial, scale) = polynomial(instance, marked, degree, solver)?;
        Ok(weigher(instance, &scale)(polynomial.coefficient(degree), size))
    };
    if instance.cliques || instance.common_weight().is_none() {
        return by_polynomial(solver);
    }
    let loopless: Vec<usize> =
        instance.graph.vertices().filter(|&v| !instance.graph.has_loop(v)).collect();
    let graph = induced(&instance.graph, &loopless);
    let weigh = |count| weigher(instance, &instance.unweighted().1)(count, size);
    if let Some(hubs) = pendants::hubs(&graph, size.min(outside)) {
        return pendants::count(&graph, &hubs, size, solver).map(weigh);
    }
    let ticks = small::predict(&graph, size, solver.meter.memory_limit);
    if ticks > solver.meter.ticks_left().min(MAX_ENUMERATION_TICKS) {
        return by_polynomial(solver);
    }
    match solver.within(ticks, by_polynomial) {
        Err(Halt::Work | Halt::Memory) => {
            solver.note_use(&Method::Branching);
            Ok(weigh(BigInt::from(small::count(&graph, size, &solver.meter)?)))
        }
        done => done,
    }
}

/// Past this, listing sets is hopeless and the polynomial is the only chance.
const MAX_ENUMERATION_TICKS: f64 = 1e16;
