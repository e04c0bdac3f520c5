//! What is left of a total for the estimators, once the reductions and the exact counts are done.

use std::borrow::Cow;

use num_bigint::BigInt;
use vsets_graph_core::{Control, Graph};
use vsets_sis::Report;

use crate::algebra::ln_magnitude;
use crate::instance::{Instance, ln_of};
use crate::reduce::{self, Reduced};
use crate::solver::Part;
use crate::{Error, Method, Options};

/// The total is e^`ln_factor` times the weighted count of the independent sets of `graph`.
pub(crate) struct Remainder<'a> {
    pub graph: Cow<'a, Graph>,
    pub ln_weights: Vec<f64>,
    pub ln_factor: f64,
}

impl<'a> Remainder<'a> {
    /// A whole instance, with no arithmetic on long integers.
    pub fn of_instance(
        instance: &'a mut Instance<'_>,
        options: &Options,
        control: &Control,
    ) -> Result<Self, Error> {
        if options.method != Method::Sequential {
            instance.fold_sparse_cliques(options, control)?;
        }
        let (ln_weights, ln_factor) = instance.prepare_estimate(options)?;
        let whole = Self { graph: Cow::Borrowed(&instance.graph), ln_weights, ln_factor };
        Ok(if options.method == Method::Sequential { whole } else { whole.reduced() })
    }

    /// The `parts` of an instance side by side, given the scaled `counts` of all else in it.
    pub fn of_parts(
        parts: &'a [Part<'_, BigInt>],
        instance: &Instance<'_>,
        counts: &[BigInt],
        denominator: &BigInt,
    ) -> Self {
        let weights = || parts.iter().flat_map(|part| &part.weights);
        let factors = weights().map(|weight| &weight.outside).chain(counts);
        let ln_factor = factors.map(ln_magnitude).sum::<f64>() + ln_of(&instance.constant)
            - ln_magnitude(denominator);
        let ln_weights = weights()
            .map(|weight| ln_magnitude(&weight.inside) - ln_magnitude(&weight.outside))
            .collect();
        let graph = match parts {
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
        Self { graph, ln_weights, ln_factor }.reduced()
    }

    /// Applies the reductions that only floats allow.
    fn reduced(mut self) -> Self {
        let Reduced { vertices, weights, factor } =
            reduce::in_logarithms(&self.graph, self.ln_weights);
        if vertices.len() < self.graph.vertex_count() {
            self.graph = Cow::Owned(self.graph.induced(&vertices));
        }
        Self { graph: self.graph, ln_weights: weights, ln_factor: self.ln_factor + factor }
    }
}

/// The report on a total, given that on its remainder. `ln_factor` is a sum over up to `vertices`
/// floats, and if little or nothing was sampled, their rounding is the error that matters.
pub(crate) fn complete(report: Report, ln_factor: f64, vertices: usize) -> Report {
    let mut report = report.scaled(ln_factor);
    let rounding = (vertices + 1) as f64 * f64::EPSILON * (ln_factor.abs() + vertices as f64);
    report.bounds.ln_lower -= rounding;
    report.bounds.ln_upper += rounding;
    if let Ok(estimate) = &mut report.estimate {
        estimate.relative_error = estimate.relative_error.max(rounding);
        estimate.ln_lower_bound -= rounding;
        estimate.ln_interval =
            [estimate.ln_interval[0] - rounding, estimate.ln_interval[1] + rounding];
    }
    report
}
