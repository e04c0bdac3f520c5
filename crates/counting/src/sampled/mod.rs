//! A model as the estimators take it, and the way back from their reports.

mod folding;

use std::borrow::Cow;

use vsets_exact::{Model, Reduced, Takes, reduce_in_logarithms};
use vsets_graph_core::Graph;
use vsets_sis::{Family, Report, Rule};

/// A model's total is e^`ln_factor` times the weighted count of a [`Family`].
pub(crate) struct Sampled<'a> {
    graph: Cow<'a, Graph>,
    ln_weights: Vec<f64>,
    rule: Rule,
    pub ln_factor: f64,
}

impl<'a> Sampled<'a> {
    /// A variable for each open item of a model whose rules are stated, and are all of one sort.
    pub fn new(model: &'a Model<'_>) -> Self {
        let (mut ln_weights, mut ln_factor) = model.ln_weights();
        let rules = model.rules().expect("the rules are stated");
        let rule = match rules.takes(ln_weights.len()) {
            None => Rule::Conflicts,
            Some(Takes::AtMostOne) => Rule::AtMostOne,
            Some(Takes::AtLeastOne) => Rule::NotAll,
            Some(Takes::ExactlyOne) => unreachable!("no kind with such groups is estimated"),
        };
        if rule == Rule::NotAll {
            ln_factor += ln_weights.iter().sum::<f64>();
            ln_weights.iter_mut().for_each(|ln_weight| *ln_weight = -*ln_weight);
        }
        Self { graph: Cow::Borrowed(rules.graph()), ln_weights, rule, ln_factor }
    }

    /// Only the same total, after the reductions that floats allow.
    pub fn reduced(model: &'a Model<'_>) -> Self {
        let whole = Self::new(model);
        let rules = model.rules().expect("the rules are stated");
        let Reduced { nodes, weights, factor } = match whole.rule {
            Rule::Conflicts => reduce_in_logarithms(rules, whole.ln_weights),
            _ => folding::fold(whole.family()),
        };
        let Self { mut graph, rule, ln_factor, .. } = whole;
        if nodes.len() < graph.vertex_count() {
            graph = Cow::Owned(graph.induced(&nodes));
        }
        Self { graph, ln_weights: weights, rule, ln_factor: ln_factor + factor }
    }

    pub fn family(&self) -> Family<'_> {
        Family { graph: &self.graph, ln_weights: &self.ln_weights, rule: self.rule }
    }

    pub fn variables(&self) -> usize {
        self.ln_weights.len()
    }

    /// Whether the family's sets are what the solutions leave out, as they must be under clauses.
    pub fn is_complemented(&self) -> bool {
        self.rule == Rule::NotAll
    }

    /// The size of the family's set if a solution takes `size` variables, and the other way round.
    pub fn matching_size(&self, size: usize) -> usize {
        if self.is_complemented() { self.variables() - size } else { size }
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
