//! Counts by size: the engines run on polynomials, whose variable marks a vertex.

use std::f64::consts::LN_2;

use num_bigint::BigInt;
use num_traits::{Pow, Zero};
use vsets_graph_core::{Control, Graph};
use vsets_sis::{BySize, Report};

use crate::algebra::{Polynomial, Weight, ln_magnitude, product};
use crate::branching::{self, small};
use crate::instance::{Instance, Scaled};
use crate::meter::Halt;
use crate::plan::Method;
use crate::precision::ln_bound;
use crate::slice::Slice;
use crate::solver::{Engines, Solver, induced};
use crate::total::is_tiny;
use crate::{Answer, Error, Options, Question, Rational, Sets, cliques};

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
    let mut instance = Instance::new(question)?;
    if instance.constant.is_zero() {
        return Ok(Answer::Exact(Vec::new(), Engines::default()));
    }
    let exactly = |solver: &Solver<'_>| polynomial(&instance, Marked::Inside, usize::MAX, solver);
    if let Some(((polynomial, divisor), engines)) =
        instance.try_exactly(POLYNOMIAL_ALLOWANCE, options, control, exactly)?
    {
        let mut counts =
            polynomial.coefficients.into_iter().map(|count| instance.unscaled(count, &divisor));
        return Ok(Answer::Exact(
            by_size(&mut counts, &|size| instance.mirror_size(size)),
            engines,
        ));
    }

    let (ln_weights, ln_factor) = instance.prepare_estimate(options)?;
    let BySize { report, mut sizes } =
        vsets_sis::estimate_by_size(&instance.graph, &ln_weights, &options.estimate, &timed)?;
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
    let mut instance = Instance::new(question)?;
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
    let (ln_weights, ln_factor) = instance.prepare_estimate(options)?;
    let report =
        vsets_sis::estimate_size(&instance.graph, &ln_weights, size, &options.estimate, &timed)?;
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
        let (polynomial, divisor) = polynomial(instance, marked, degree, solver)?;
        Ok(instance.unscaled(polynomial.coefficient(degree), &divisor))
    };
    let Some(weight) = instance.common_weight().filter(|_| !instance.cliques) else {
        return by_polynomial(solver);
    };
    let loopless: Vec<usize> =
        instance.graph.vertices().filter(|&v| !instance.graph.has_loop(v)).collect();
    let graph = induced(&instance.graph, &loopless);
    let ticks = small::predict(&graph, size, solver.meter.memory_limit);
    if ticks > solver.meter.ticks_left().min(MAX_ENUMERATION_TICKS) {
        return by_polynomial(solver);
    }
    match solver.within(ticks, by_polynomial) {
        Err(Halt::Work | Halt::Memory) => {
            solver.note_use(&Method::Branching);
            let count = BigInt::from(small::count(&graph, size, &solver.meter)?);
            let members = if instance.mirrored { outside } else { size };
            Ok(Pow::pow(weight, members) * count * &instance.constant)
        }
        done => done,
    }
}

/// Past this, listing sets is hopeless and the polynomial is the only chance.
const MAX_ENUMERATION_TICKS: f64 = 1e16;

/// The vertices that the polynomial's variable counts.
#[derive(Clone, Copy, PartialEq)]
enum Marked {
    Inside,
    Outside,
}

/// The polynomial of the scaled weights, true up to `max_degree`, and its divisor.
fn polynomial(
    instance: &Instance<'_>,
    marked: Marked,
    max_degree: usize,
    solver: &Solver<'_>,
) -> Result<(Polynomial<BigInt>, BigInt), Halt> {
    let Scaled { weights, denominator } = instance.scaled();
    let graph = &*instance.graph;
    let mark = |weight: &Weight<BigInt>| Weight {
        outside: Polynomial::monomial(
            weight.outside.clone(),
            usize::from(marked == Marked::Outside),
            max_degree,
        ),
        inside: Polynomial::monomial(
            weight.inside.clone(),
            usize::from(marked == Marked::Inside),
            max_degree,
        ),
    };
    let marked_weights = || weights.iter().map(mark).collect::<Vec<_>>();
    if instance.cliques {
        let (polynomial, divisor) = cliques::count(graph, &marked_weights(), |all| all, solver)?;
        return Ok((polynomial, divisor.coefficient(0)));
    }
    if marked == Marked::Outside {
        let Some(kernel) = cover_kernel(graph, max_degree) else {
            return Ok((Polynomial::new(Vec::new()), denominator));
        };
        let (graph, marked_weights) = (kernel.conflicts(graph, false), marked_weights());
        check_products(&graph, &kernel.weights(&weights), max_degree, solver)?;
        let polynomial = solver.count(&graph, kernel.weights(&marked_weights))?;
        return Ok((product([polynomial, kernel.factor(&marked_weights)]), denominator));
    }
    check_products(graph, &weights, max_degree, solver)?;
    Ok((solver.count(graph, marked_weights())?, denominator))
}

/// Refuses a polynomial whose mere products are out of reach, as those of a huge tree are. The
/// plans of the engines do not see the reductions' work.
fn check_products(
    graph: &Graph,
    weights: &[Weight<BigInt>],
    max_degree: usize,
    solver: &Solver<'_>,
) -> Result<(), Halt> {
    let all_bits = ln_bound(graph, weights, ln_magnitude) / LN_2;
    let n = graph.vertex_count() as f64;
    let terms = all_bits.min(n).min(max_degree as f64);
    // A coefficient has a binomial factor, and the weights of all vertices.
    let weight_bits: u64 =
        weights.iter().map(|weight| weight.outside.bits().max(weight.inside.bits()) - 1).sum();
    let words = all_bits.min(terms * n.max(2.0).log2() + weight_bits as f64) / 64.0;
    if 32.0 * terms * words > solver.meter.memory_limit as f64 {
        Err(Halt::Memory)
    } else if terms * terms / 8.0 * (40.0 + words * words / 8.0) > solver.meter.ticks_left() {
        Err(Halt::Work)
    } else {
        Ok(())
    }
}

/// The vertices that a cover of at most `size` vertices can leave out, unless there is plainly no
/// such cover. They span at most `size`² edges (the kernel of Buss), with a small matching.
fn cover_kernel(graph: &Graph, size: usize) -> Option<Slice> {
    let mut open: Vec<bool> = graph.vertices().map(|v| !graph.has_loop(v)).collect();
    let mut left = size.checked_sub(graph.loops().len())?;
    loop {
        let is_hub = |&v: &usize| open[v] && graph.neighbors(v).filter(|&u| open[u]).count() > left;
        let hubs: Vec<usize> = graph.vertices().filter(is_hub).collect();
        if hubs.is_empty() {
            break;
        }
        left = left.checked_sub(hubs.len())?;
        hubs.into_iter().for_each(|v| open[v] = false);
    }
    let mut unmatched = open.clone();
    for (u, v) in graph.edges() {
        if unmatched[u] && unmatched[v] {
            (unmatched[u], unmatched[v]) = (false, false);
            left = left.checked_sub(1)?;
        }
    }
    Some(Slice { taken: Vec::new(), open: graph.vertices().filter(|&v| open[v]).collect() })
}
