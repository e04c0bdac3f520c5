//! The total count: exact where that is within reach, and estimated for what remains.

use std::borrow::Cow;

use num_bigint::BigInt;
use num_traits::Zero;
use vsets_graph_core::{Control, Graph};
use vsets_sis::{Bounds, Report};

use crate::algebra::{ln_magnitude, product};
use crate::instance::{Instance, Scaled, ln_of};
use crate::meter::Halt;
use crate::reduce::{self, Reduced};
use crate::slice::Share;
use crate::solver::{self, Engines, Part};
use crate::{
    Answer, Error, Method, Options, Question, Rational, Sets, Weights, branching, cliques,
};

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
    let solver = instance.solver(options, control)?;
    if instance.constant.is_zero() {
        return Ok(Answer::Exact(Rational::zero(), Engines::default()));
    }
    if instance.cliques && solver.meter.budget > 0.0 {
        match cliques::count(&instance.graph, &instance.scaled().weights, Share::ALL, &solver) {
            Ok((count, divisor)) => {
                return Ok(Answer::Exact(instance.unscaled(count, &divisor), solver.engines()));
            }
            Err(Halt::Work) => {}
            Err(halt) => return Err(halt.into()),
        }
    }
    if options.method == Method::Sequential {
        let (ln_weights, ln_factor) = instance.prepare_estimate(options)?;
        let report =
            vsets_sis::estimate(&instance.graph, &ln_weights, &options.for_estimators(), &timed)?;
        return Ok(Answer::Estimated(report.scaled(ln_factor)));
    }
    if instance.cliques {
        instance.prepare_estimate(options)?;
    }

    let Scaled { weights, denominator } = instance.scaled();
    let (factor, mut parts) = solver::split(&instance.graph, weights);
    let (solver, mut remaining) = match options.method {
        Method::Estimate => (
            instance.solver_with_budget(SMALL_PARTS_BUDGET, options, control),
            Vec::from_iter(parts.pop()),
        ),
        _ => (solver, Vec::new()),
    };
    let mut counts = vec![factor];
    for part in parts {
        match solver.count_part(&part) {
            Ok(count) => counts.push(count),
            Err(Halt::Work | Halt::Memory) if solver.meter.budget.is_finite() => {
                remaining.push(part)
            }
            Err(halt) => return Err(halt.into()),
        }
    }
    if remaining.is_empty() {
        return Ok(Answer::Exact(
            instance.unscaled(product(counts), &denominator),
            solver.engines(),
        ));
    }

    let remainder = Remainder::new(&remaining).times(&instance, &counts, &denominator);
    if remainder.graph.vertex_count() == 0 {
        // Only rounding stands between this and the truth, so the exact count is easy.
        return count(question, &options.exactly(), control);
    }
    let report =
        vsets_sis::estimate(&remainder.graph, &remainder.ln_weights, &options.estimate, &timed)?;
    Ok(Answer::Estimated(report.scaled(remainder.ln_factor)))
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
    }
    let (ln_weights, ln_factor) = instance.prepare_estimate(options)?;
    let Bounds { ln_lower, ln_upper } = vsets_sis::bounds(&instance.graph, &ln_weights)?;
    Ok(Bounds { ln_lower: ln_lower + ln_factor, ln_upper: ln_upper + ln_factor })
}

/// What is left for the estimators.
pub(crate) struct Remainder<'a> {
    pub graph: Cow<'a, Graph>,
    pub ln_weights: Vec<f64>,
    pub ln_factor: f64,
}

impl<'a> Remainder<'a> {
    /// Puts the parts side by side, and applies the reductions that only floats allow.
    pub fn new(parts: &'a [Part<'_, BigInt>]) -> Self {
        let weights = || parts.iter().flat_map(|part| &part.weights);
        let ln_outside: f64 = weights().map(|weight| ln_magnitude(&weight.outside)).sum();
        let ln_weights =
            weights().map(|weight| ln_magnitude(&weight.inside) - ln_magnitude(&weight.outside));
        let mut graph = match parts {
            [only] => Cow::Borrowed(&*only.graph),
            _ => {
                let (mut vertices, mut edges) = (0, Vec::new());
                for part in parts {
                    edges.extend(part.graph.edges().map(|(u, v)| (u + vertices, v + vertices)));
                    vertices += part.graph.vertex_count();
                }
                Cow::Owned(Graph::from_edges(vertices, edges))
            }
        };
        let Reduced { vertices, weights, factor } =
            reduce::in_logarithms(&graph, ln_weights.collect());
        if vertices.len() < graph.vertex_count() {
            graph = Cow::Owned(graph.induced(&vertices));
        }
        Self { graph, ln_weights: weights, ln_factor: ln_outside + factor }
    }

    /// Takes the `counts` of the other parts into the factor, and undoes the scaling.
    pub fn times(
        mut self,
        instance: &Instance<'_>,
        counts: &[BigInt],
        denominator: &BigInt,
    ) -> Self {
        self.ln_factor += counts.iter().map(ln_magnitude).sum::<f64>();
        self.ln_factor += ln_of(&instance.constant) - ln_magnitude(denominator);
        self
    }
}
