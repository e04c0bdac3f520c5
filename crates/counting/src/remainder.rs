//! What is left of a question for the estimators, once the reductions and the exact counts are done.

use std::borrow::Cow;

use num_bigint::BigInt;
use vsets_graph_core::Graph;
use vsets_sis::Report;

use crate::algebra::ln_magnitude;
use crate::instance::Instance;
use crate::reduce::{self, Reduced};
use crate::scale::Scale;
use crate::solver::Part;
use crate::{Error, Method, Options, ln_of};

/// The total is e^`ln_factor` times the weighted count of the independent sets of `graph`.
pub(crate) struct Remainder<'a> {
    pub graph: Cow<'a, Graph>,
    pub ln_weights: Vec<f64>,
    pub ln_factor: f64,
}

impl<'a> Remainder<'a> {
    /// A whole instance, with its own vertices.
    pub fn whole(instance: &'a Instance<'_>, options: &Options) -> Result<Self, Error> {
        let graph = match instance.cliques {
            true => Cow::Owned(complement(&instance.graph, options)?),
            false => Cow::Borrowed(&*instance.graph),
        };
        let mut ln_weights = vec![0.0; instance.vertices.len()];
        let mut ln_factor = ln_of(&instance.constant);
        for (ln_weight, weight) in ln_weights.iter_mut().zip(instance.weights.iter().flatten()) {
            *ln_weight = ln_of(weight);
            if instance.mirrored {
                ln_factor += *ln_weight;
                *ln_weight = -*ln_weight;
            }
        }
        Ok(Self { graph, ln_weights, ln_factor })
    }

    /// The total of an instance, with no arithmetic on long integers.
    pub fn of_total(instance: &'a Instance<'_>, options: &Options) -> Result<Self, Error> {
        let whole = Self::whole(instance, options)?;
        Ok(if options.method == Method::Sequential { whole } else { whole.reduced() })
    }

    /// The `parts` of an instance side by side, given the scaled `counts` of all else in it.
    pub fn of_parts(parts: &'a [Part<'_, BigInt>], counts: &[BigInt], scale: &Scale) -> Self {
        let weights = || parts.iter().flat_map(|part| &part.weights);
        let factors = weights().map(|weight| &weight.outside).chain(counts);
        let ln_factor = factors.map(ln_magnitude).sum::<f64>() + scale.ln();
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

/// The complement of a sparse graph, if it fits. The estimators hold it several times over.
pub(crate) fn complement(graph: &Graph, options: &Options) -> Result<Graph, Error> {
    let fits = graph.vertex_count().pow(2) * 16 <= options.memory_limit;
    fits.then(|| graph.complement()).ok_or(Error::ComplementTooLarge)
}

/// How far rounding may have moved a logarithm that is a sum of a float for each of `vertices`.
pub(crate) fn rounding(ln_sum: f64, vertices: usize) -> f64 {
    (vertices as f64 + 1.0) * f64::EPSILON * (ln_sum.abs() + vertices as f64)
}

/// The report on a total, given that on its remainder. `ln_factor` is a sum over up to `vertices`
/// floats, and if little or nothing was sampled, their rounding is the error that matters.
pub(crate) fn complete(report: Report, ln_factor: f64, vertices: usize) -> Report {
    let mut report = report.scaled(ln_factor);
    let rounding = rounding(ln_factor, vertices);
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
