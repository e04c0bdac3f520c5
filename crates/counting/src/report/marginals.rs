//! The result of a question about marginals.

use serde::Serialize;
use vsets_graph_core::Control;

use crate::answer::{Answer, Error};
use crate::options::Options;
use crate::question::{Question, Scope, Subject};
use crate::questions::{marginals, marginals_of_size};

/// Marginals, with the fields of `vsets marginals --json`. A `List` has a value for each vertex.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MarginalsReport<List> {
    /// What they are of.
    #[serde(flatten)]
    pub subject: Subject,
    /// Whether nothing was sampled.
    pub exact: bool,
    /// The name of the engines or the estimator.
    pub method: &'static str,
    /// Absent if no estimate can be trusted.
    pub marginals: Option<List>,
    /// Those of an estimate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standard_errors: Option<List>,
    /// The seed of an estimate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// Whether an estimate was stopped before it was as precise as asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cut_short: Option<bool>,
    /// Whether an estimate assumes that no heavy family of sets is hidden from it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upper_end: Option<&'static str>,
    /// Why this is no trustworthy answer, if it is none.
    #[serde(skip)]
    pub failure: Option<Error>,
}

impl<List> MarginalsReport<List> {
    /// Finds the marginals, of one `size` if that is given, and has `list` put each list of values into the caller's own form.
    pub fn new(
        question: &Question<'_>,
        size: Option<usize>,
        options: &Options,
        control: &Control,
        list: impl Fn(Vec<f64>) -> List,
    ) -> Result<Self, Error> {
        let answer = match size {
            Some(size) => marginals_of_size(question, size, options, control)
                .map(|(chances, engines)| Answer::Exact(chances, engines)),
            None => marginals(question, options, control),
        };
        let (report, method, chances, errors) = match answer? {
            Answer::Exact(chances, engines) => (None, Some(engines.name()), chances, None),
            Answer::Estimated(it) => {
                (Some(it.report), None, it.probabilities, Some(it.standard_errors))
            }
        };
        let estimate = report.as_ref().and_then(|report| report.estimate.as_ref().ok());
        let method = method.or(estimate.map(|it| it.estimator.name()));
        Ok(Self {
            subject: Subject::new(question, size.map_or(Scope::Total, Scope::Size)),
            exact: report.is_none(),
            method: method.unwrap_or("none"),
            marginals: method.map(|_| list(chances)),
            standard_errors: method.and(errors).map(list),
            seed: report.as_ref().map(|_| options.estimate.seed),
            cut_short: report.as_ref().map(|report| report.stopped.is_some()),
            upper_end: estimate.map(|it| it.upper_end.name()),
            failure: report.as_ref().and_then(Error::of_report),
        })
    }
}
