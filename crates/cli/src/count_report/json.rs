//! A count as one line of JSON.

use std::f64::consts::LN_10;
use std::io;

use serde::Serialize;
use vsets_counting::Rational;

use super::{CountReport, Finding, Minimum, digits, log10, occupied};
use crate::estimate_report::{EstimateJson, earned_digits};
use crate::numbers::scientific;
use crate::output;
use crate::subject::Subject;

#[derive(Serialize)]
struct Json<'a, Value> {
    #[serde(flatten)]
    subject: &'a Subject,
    #[serde(flatten)]
    value: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    by_size: Option<Vec<SizeJson>>,
    #[serde(flatten)]
    minimum: Option<Minimum>,
    seconds: f64,
}

#[derive(Serialize)]
struct ValueJson {
    exact: bool,
    count: Option<String>,
    log10: Option<f64>,
    method: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    log10_bounds: Option<[f64; 2]>,
}

#[derive(Serialize)]
struct SizeJson {
    size: usize,
    count: String,
    log10: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    log10_interval: Option<[f64; 2]>,
}

impl CountReport {
    pub fn write_json(&self, out: &mut Vec<u8>) -> io::Result<()> {
        let value = match &self.finding {
            Finding::Estimated { report, .. } => {
                return self.write_json_with(out, EstimateJson::new(report, self.seed));
            }
            Finding::Exact { total, method, .. } => ValueJson {
                exact: true,
                count: Some(digits(total)),
                log10: log10(total),
                method,
                log10_bounds: None,
            },
            Finding::Unfinished(bounds) => {
                let log10_bounds =
                    bounds.map(|bounds| [bounds.ln_lower / LN_10, bounds.ln_upper / LN_10]);
                ValueJson { exact: false, count: None, log10: None, method: "bounds", log10_bounds }
            }
        };
        self.write_json_with(out, value)
    }

    fn write_json_with(&self, out: &mut Vec<u8>, value: impl Serialize) -> io::Result<()> {
        let (by_size, minimum) = (self.sizes(), self.minimum());
        output::json_line(
            out,
            &Json { subject: &self.subject, value, by_size, minimum, seconds: self.seconds },
        )
    }

    fn sizes(&self) -> Option<Vec<SizeJson>> {
        match &self.finding {
            Finding::Exact { by_size, .. } => {
                let entry = |(size, count): (usize, &Rational)| SizeJson {
                    size,
                    count: digits(count),
                    log10: log10(count),
                    log10_interval: None,
                };
                Some(occupied(by_size.as_ref()?).map(entry).collect())
            }
            Finding::Estimated { by_size, .. } => {
                let entry = |estimate: &vsets_sis::SizeEstimate| SizeJson {
                    size: estimate.size,
                    count: scientific(
                        estimate.ln_value / LN_10,
                        earned_digits(estimate.relative_error),
                    ),
                    log10: Some(estimate.ln_value / LN_10),
                    log10_interval: Some(estimate.ln_interval.map(|end| end / LN_10)),
                };
                Some(by_size.as_ref()?.iter().map(entry).collect())
            }
            Finding::Unfinished(_) => None,
        }
    }
}
