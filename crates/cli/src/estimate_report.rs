//! An estimated count as JSON and as text, with no more digits than it has earned.

use std::f64::consts::LN_10;
use std::io::{self, Write};

use serde::Serialize;
use vsets_graph_core::Stopped;
use vsets_sis::{Estimate, Estimator, Report};

use crate::failure::{Failure, Outcome};
use crate::numbers::{readable, scientific};

/// The digits of a bound. Rounding them outwards keeps it true.
const BOUND_DIGITS: usize = 3;

/// The fields of `count --json` that describe an estimate or a refusal.
#[derive(Serialize)]
pub struct EstimateJson {
    exact: bool,
    count: Option<String>,
    log10: Option<f64>,
    method: &'static str,
    relative_error: Option<f64>,
    confidence: Option<f64>,
    log10_interval: Option<[f64; 2]>,
    /// Without an estimate, the sure one.
    log10_lower_bound: f64,
    /// These hold for sure.
    log10_bounds: [f64; 2],
    samples: Option<u64>,
    seed: u64,
    checks: Vec<&'static str>,
    cut_short: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    doubt: Option<String>,
}

impl EstimateJson {
    pub fn new(report: &Report, seed: u64) -> Self {
        let estimate = report.estimate.as_ref().ok();
        let bounds = [report.bounds.ln_lower, report.bounds.ln_upper];
        Self {
            exact: false,
            count: estimate
                .map(|it| scientific(it.ln_value / LN_10, earned_digits(it.relative_error))),
            log10: estimate.map(|it| it.ln_value / LN_10),
            method: estimate.map_or(Estimator::Bounds, |it| it.estimator).name(),
            relative_error: estimate.map(|it| it.relative_error),
            confidence: estimate.map(|it| it.confidence),
            log10_interval: estimate.map(|it| it.ln_interval.map(|end| end / LN_10)),
            log10_lower_bound: estimate.map_or(bounds[0], |it| it.ln_lower_bound) / LN_10,
            log10_bounds: bounds.map(|end| end / LN_10),
            samples: estimate.map(|it| it.samples),
            seed,
            checks: estimate.iter().flat_map(|it| &it.checks).map(|check| check.name()).collect(),
            cut_short: report.stopped.is_some(),
            doubt: report.estimate.as_ref().err().map(ToString::to_string),
        }
    }
}

/// Writes the readable lines. `noun` is what was counted, in the plural, such as `vertex covers`.
pub fn write(out: &mut dyn Write, report: &Report, noun: &str) -> io::Result<()> {
    let sure = interval([report.bounds.ln_lower, report.bounds.ln_upper], BOUND_DIGITS);
    let Ok(estimate) = &report.estimate else {
        return writeln!(out, "{sure} {noun} (certain bounds; no estimate can be trusted)");
    };
    let Estimate { ln_value, relative_error, confidence, samples, estimator, .. } = *estimate;
    let digits = earned_digits(relative_error);
    let confidence = format!("{}% confidence", (confidence * 1e10).round() / 1e8);
    writeln!(out, "{} {noun} ({confidence})", interval(estimate.ln_interval, digits.max(2)))?;
    let error = if relative_error < 0.3 {
        format!("{}%", readable((100.0 * relative_error).log10(), 2))
    } else {
        format!("{} in the natural logarithm", readable(relative_error.log10(), 2))
    };
    writeln!(out, "estimate     {}, standard error {error}", readable(ln_value / LN_10, digits))?;
    let lower_bound = rounded(estimate.ln_lower_bound, BOUND_DIGITS, f64::floor);
    writeln!(out, "lower bound  {lower_bound} ({confidence}, proved)")?;
    writeln!(out, "certain      {sure}")?;
    let checks: Vec<_> = estimate.checks.iter().map(|check| check.name()).collect();
    let ending = match report.stopped {
        None => "",
        Some(Stopped::TimeLimit) => ", cut short",
        Some(Stopped::Cancelled) => ", interrupted",
    };
    writeln!(out, "method       {}, {samples} samples{ending}", estimator.name())?;
    writeln!(out, "checks       {}", checks.join(", "))
}

/// How the command ends, once the report is printed.
pub fn outcome(report: &Report) -> Outcome {
    match (&report.estimate, report.stopped) {
        (_, Some(Stopped::Cancelled)) => Err(Failure::Interrupted),
        (Ok(_), _) => Ok(()),
        (Err(doubt), None) => Err(Failure::no_answer(format!("no estimate: {doubt}"))),
        (Err(doubt), Some(Stopped::TimeLimit)) => Err(Failure::no_answer(format!(
            "no estimate within the time limit: {doubt}; a longer --time-limit may help"
        ))),
    }
}

/// The significant figures of a value with this relative error: the last one is the uncertain one.
pub fn earned_digits(relative_error: f64) -> usize {
    (1.3 - relative_error.log10()).floor().clamp(1.0, 9.0) as usize
}

/// Two natural logarithms as `low to high`, rounded outwards.
pub fn interval([low, high]: [f64; 2], digits: usize) -> String {
    format!("{} to {}", rounded(low, digits, f64::floor), rounded(high, digits, f64::ceil))
}

fn rounded(ln_value: f64, digits: usize, round: fn(f64) -> f64) -> String {
    let log10 = ln_value / LN_10;
    let unit = log10.max(f64::MIN).floor() + 1.0 - digits as f64;
    readable(round(10f64.powf(log10 - unit)).log10() + unit, digits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_follow_the_error_and_intervals_round_outwards() {
        assert_eq!([0.5, 0.05, 0.01, 0.001, 0.0].map(earned_digits), [1, 2, 3, 4, 9]);
        assert_eq!(interval([7.669e19f64.ln(), 8.071e19f64.ln()], 3), "7.66e19 to 8.08e19");
        assert_eq!(interval([724.9f64.ln(), 999.1f64.ln()], 3), "724 to 1.00e3");
    }
}
