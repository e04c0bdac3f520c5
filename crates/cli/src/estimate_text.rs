//! An estimated count as text, with no more digits than it has earned.

use std::f64::consts::LN_10;
use std::io::{self, Write};

use vsets_counting::report::earned_digits;
use vsets_graph_core::Stopped;
use vsets_sis::{Estimate, Estimator, Report, SetSizes, UpperEnd};

use crate::numbers::readable;

/// The digits of a bound. Rounding them outwards keeps it true.
const BOUND_DIGITS: usize = 3;

/// Writes the readable lines. `noun` is what was counted, in the plural, such as `vertex covers`.
pub fn write(out: &mut dyn Write, report: &Report, noun: &str) -> io::Result<()> {
    let sure = interval([report.bounds.ln_lower, report.bounds.ln_upper], BOUND_DIGITS);
    let Ok(estimate) = &report.estimate else {
        return writeln!(out, "{sure} {noun} (certain bounds; no estimate can be trusted)");
    };
    let Estimate { ln_value, relative_error, confidence, samples, estimator, .. } = *estimate;
    if estimator == Estimator::Bounds {
        let value = known(estimate.ln_interval);
        return writeln!(
            out,
            "{value} {noun} (rounded)\nmethod       floating point; nothing was sampled"
        );
    }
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
    match estimate.upper_end {
        UpperEnd::Proved => {}
        UpperEnd::Assumed(None) => {
            writeln!(
                out,
                "assumes      that no heavy family of sets escaped the search and the chains"
            )?;
        }
        UpperEnd::Assumed(Some(SetSizes { largest_found, matters_from })) => writeln!(
            out,
            "assumes      that the sampled part hides no large independent set \
             (largest found: {largest_found}; another, unseen one would matter from {matters_from})"
        )?,
    }
    let checks: Vec<_> = estimate.checks.iter().map(|check| check.name()).collect();
    let ending = match report.stopped {
        None => "",
        Some(Stopped::TimeLimit) => ", cut short",
        Some(Stopped::Cancelled) => ", interrupted",
    };
    writeln!(out, "method       {}, {samples} samples{ending}", estimator.name())?;
    writeln!(out, "checks       {}", checks.join(", "))
}

/// A value that is known but for rounding, to the digits that both its ends round to.
pub fn known(ln_ends: [f64; 2]) -> String {
    let text = |ln: f64, digits| match readable(ln / LN_10, digits) {
        text if text.contains('e') || !text.contains('.') => text,
        text => text.trim_end_matches('0').trim_end_matches('.').into(),
    };
    let texts = (1..=9).rev().map(|digits| ln_ends.map(|end| text(end, digits)));
    let shared = texts.into_iter().find_map(|[low, high]| (low == high).then_some(high));
    shared.unwrap_or_else(|| interval(ln_ends, 9))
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
        assert_eq!(known([-1e-12, 1e-12].map(|error| 733f64.ln() + error)), "733");
        assert_eq!(known([-1e-12, 1e-12]), "1");
    }
}
