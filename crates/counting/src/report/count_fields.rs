//! The fields of a count.

use std::f64::consts::LN_10;

use serde::{Serialize, Serializer};
use vsets_sis::{Estimator, Report, UpperEnd};

use super::count::{CountReport, Finding, Minimum, SizeRow, log10};
use crate::question::Subject;

#[derive(Serialize)]
struct Fields {
    #[serde(flatten)]
    subject: Subject,
    exact: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    optimum: Option<Option<String>>,
    count: Option<String>,
    log10: Option<f64>,
    method: &'static str,
    #[serde(flatten)]
    estimate: Option<EstimateFields>,
    #[serde(skip_serializing_if = "Option::is_none")]
    log10_bounds: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    by_size: Option<Vec<SizeRow>>,
    #[serde(flatten)]
    minimum: Option<Minimum>,
    seconds: f64,
}

/// Those of an estimate or a refusal.
#[derive(Serialize)]
struct EstimateFields {
    relative_error: Option<f64>,
    confidence: Option<f64>,
    log10_interval: Option<[f64; 2]>,
    upper_end: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    log10_proved_interval: Option<[f64; 2]>,
    /// Without an estimate, the sure one.
    log10_lower_bound: f64,
    samples: Option<u64>,
    seed: u64,
    checks: Vec<&'static str>,
    cut_short: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    doubt: Option<String>,
}

impl EstimateFields {
    fn new(report: &Report, seed: u64) -> Self {
        let estimate = report.estimate.as_ref().ok();
        let proved = estimate.filter(|it| it.upper_end == UpperEnd::Proved);
        Self {
            relative_error: estimate.map(|it| it.relative_error),
            confidence: estimate.map(|it| it.confidence),
            log10_interval: estimate.map(|it| it.ln_interval.map(|end| end / LN_10)),
            upper_end: estimate.map(|it| it.upper_end.name()),
            log10_proved_interval: proved.map(|it| it.ln_interval.map(|end| end / LN_10)),
            log10_lower_bound: estimate.map_or(report.bounds.ln_lower, |it| it.ln_lower_bound)
                / LN_10,
            samples: estimate.map(|it| it.samples),
            seed,
            checks: estimate.iter().flat_map(|it| &it.checks).map(|check| check.name()).collect(),
            cut_short: report.stopped.is_some(),
            doubt: report.estimate.as_ref().err().map(ToString::to_string),
        }
    }
}

impl Serialize for CountReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bounded = Estimator::Bounds.name();
        let (log10, method, estimate) = match &self.finding {
            Finding::Exact(total, method, _) => (log10(total), *method, None),
            Finding::Estimated(report, _) => {
                let found = report.estimate.as_ref().ok();
                let method = found.map_or(bounded, |it| it.estimator.name());
                (
                    found.map(|it| it.ln_value / LN_10),
                    method,
                    Some(EstimateFields::new(report, self.seed)),
                )
            }
            Finding::Unfinished(_) => (None, bounded, None),
        };
        let exact = matches!(self.finding, Finding::Exact(..));
        let bounds = (!exact).then(|| self.bounds()).flatten();
        let log10_bounds = bounds.map(|it| [it.ln_lower / LN_10, it.ln_upper / LN_10]);
        let (&Self { subject, seconds, .. }, count) = (self, self.count());
        let (by_size, minimum) = (self.sizes(), self.minimum());
        Fields {
            subject,
            exact,
            optimum: subject.optimal.then(|| self.optimum.as_ref().map(ToString::to_string)),
            count,
            log10,
            method,
            estimate,
            log10_bounds,
            by_size,
            minimum,
            seconds,
        }
        .serialize(serializer)
    }
}
