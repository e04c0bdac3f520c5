//! A model as the estimators take it, and the way back from their reports.

use std::borrow::Cow;

use vsets_exact::{Model, Reduced, reduce_in_logarithms};
use vsets_graph_core::Graph;
use vsets_sis::Report;

/// A model's total is e^`ln_factor` times the weighted count of the independent sets of `graph`.
pub(crate) struct Sampled<'a> {
    pub graph: Cow<'a, Graph>,
    pub ln_weights: Vec<f64>,
    pub ln_factor: f64,
}

impl<'a> Sampled<'a> {
    /// A vertex for each open item of a model whose rules are stated.
    pub fn new(model: &'a Model<'_>) -> Self {
        let (ln_weights, ln_factor) = model.ln_weights();
        let graph = Cow::Borrowed(model.rules().expect("the rules are stated").graph());
        Self { graph, ln_weights, ln_factor }
    }

    /// Only the same total, after the reductions that floats allow.
    pub fn reduced(model: &'a Model<'_>) -> Self {
        let Self { mut graph, ln_weights, ln_factor } = Self::new(model);
        let rules = model.rules().expect("the rules are stated");
        let Reduced { nodes, weights, factor } = reduce_in_logarithms(rules, ln_weights);
        if nodes.len() < graph.vertex_count() {
            graph = Cow::Owned(graph.induced(&nodes));
        }
        Self { graph, ln_weights: weights, ln_factor: ln_factor + factor }
    }
}

/// How far rounding may have moved a logarithm that is a sum of a float for each of `vertices`.
pub(crate) fn rounding(ln_sum: f64, vertices: usize) -> f64 {
    (vertices as f64 + 1.0) * f64::EPSILON * (ln_sum.abs() + vertices as f64)
}

/// The report on a count, given that on its sampled part. `ln_factor` is a sum over up to
/// `vertices` floats, and if little or nothing was sampled, their rounding is the error that matters.
pub(crate) fn complete(report: Report, ln_factor: f64, vertices: usize) -> Report {
    let rounding = rounding(ln_factor.abs() + report.bounds.ln_upper.max(0.0), vertices);
    let mut report = report.scaled(ln_factor);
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
