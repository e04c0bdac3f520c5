//! Arithmetic on estimates of sizes.

use vsets_graph_core::log_space::ln_sum;
use vsets_sis::{Doubt, Report, SizeEstimate};

/// What was not reached may make up this share of a size's standard error.
const MAX_GUESSED_SHARE: f64 = 0.1;
/// Independent estimates that lie more standard errors from their mean contradict it.
const MAX_DEVIATION: f64 = 5.0;

/// The sizes of sets that join one of the `known` sizes, of at most `most`, and an exact part.
///
/// The errors are added as if they all went one way. A size that is not known is taken to go on
/// from those on either side, and a sum that owes more than a trace to such guesses is left out.
pub(super) fn convolve(
    known: &[SizeEstimate],
    most: usize,
    ln_exact: &[f64],
    rounding: f64,
) -> Vec<SizeEstimate> {
    let exact: Vec<(usize, f64)> =
        ln_exact.iter().copied().enumerate().filter(|it| it.1.is_finite()).collect();
    let (Some(first), Some(last)) = (known.first(), known.last()) else { return Vec::new() };
    let ln_guesses: Vec<_> = (0..=most).map(|size| ln_guess(known, size)).collect();
    let of_size = |size: usize| {
        let others = exact.iter().filter_map(|&(taken, ln)| Some((size.checked_sub(taken)?, ln)));
        let at = |other| {
            known.binary_search_by_key(&other, |it| it.size).ok().map(|index| &known[index])
        };
        let terms: Vec<_> =
            others.clone().filter_map(|(other, ln)| Some((at(other)?, ln))).collect();
        let sum =
            |part: fn(&SizeEstimate) -> f64| ln_sum(terms.iter().map(|(it, ln)| part(it) + ln));
        let ln_value = Some(sum(|it| it.ln_value)).filter(|ln| ln.is_finite())?;
        let relative_error = (sum(|it| it.ln_value + it.relative_error.ln()) - ln_value).exp();
        let guessed =
            ln_sum(others.filter_map(|(other, ln)| Some((*ln_guesses.get(other)?)? + ln)))
                - ln_value;
        let ln_interval =
            [sum(|it| it.ln_interval[0]) - rounding, sum(|it| it.ln_interval[1]) + rounding];
        (guessed.exp() <= MAX_GUESSED_SHARE * relative_error).then_some(SizeEstimate {
            size,
            ln_value,
            relative_error,
            ln_interval,
        })
    };
    (first.size..last.size + ln_exact.len()).filter_map(of_size).collect()
}

/// For a size that is not known, the higher of the straight lines through the two known sizes
/// before it and the two after it.
fn ln_guess(known: &[SizeEstimate], size: usize) -> Option<f64> {
    let (before, after) = known.split_at(known.binary_search_by_key(&size, |it| it.size).err()?);
    let along = |near: Option<&SizeEstimate>, far: Option<&SizeEstimate>| match (near, far) {
        (Some(near), Some(far)) => {
            let steps = size.abs_diff(near.size) as f64 / near.size.abs_diff(far.size) as f64;
            near.ln_value + (near.ln_value - far.ln_value) * steps
        }
        (Some(_), None) => f64::INFINITY,
        (None, _) => f64::NEG_INFINITY,
    };
    Some(along(before.last(), before.iter().nth_back(1)).max(along(after.first(), after.get(1))))
}

/// The mean of independent estimates, for the sizes that they all reached and agree on.
pub(super) fn pool(lists: &[&[SizeEstimate]]) -> Vec<SizeEstimate> {
    let count = lists.len() as f64;
    let of_size = |&SizeEstimate { size, .. }: &SizeEstimate| {
        let found = lists
            .iter()
            .map(|list| Some(list[list.binary_search_by_key(&size, |it| it.size).ok()?]));
        let found: Vec<SizeEstimate> = found.collect::<Option<_>>()?;
        let ln_value = ln_sum(found.iter().map(|it| it.ln_value)) - count.ln();
        let pooled = |part: fn(&SizeEstimate) -> f64| {
            found.iter().map(|it| part(it).powi(2)).sum::<f64>().sqrt() / count
        };
        let [below, above] = [
            pooled(|it| it.ln_value - it.ln_interval[0]),
            pooled(|it| it.ln_interval[1] - it.ln_value),
        ];
        let agrees = |it: &SizeEstimate| {
            (it.ln_value - ln_value).abs() <= MAX_DEVIATION * it.relative_error + above
        };
        let (relative_error, ln_interval) =
            (pooled(|it| it.relative_error), [ln_value - below, ln_value + above]);
        found.iter().all(agrees).then_some(SizeEstimate {
            size,
            ln_value,
            relative_error,
            ln_interval,
        })
    };
    lists.first().into_iter().copied().flatten().filter_map(of_size).collect()
}

/// The report on one size, given that on the total. Nothing is certain of it from below.
pub(super) fn of_one_size(mut report: Report, found: Option<&SizeEstimate>) -> Report {
    report.bounds.ln_lower = f64::NEG_INFINITY;
    report.estimate = report.estimate.and_then(|mut it| {
        let found = found.ok_or(Doubt::OutOfReach)?;
        (it.ln_value, it.relative_error) = (found.ln_value, found.relative_error);
        (it.ln_interval, it.ln_lower_bound) = (found.ln_interval, f64::NEG_INFINITY);
        Ok(it)
    });
    report
}

#[test]
fn sizes_on_both_sides_of_a_gap_are_kept() {
    let known = [0, 1, 2, 6, 7, 8].map(|size| SizeEstimate {
        size,
        ln_value: 0.0,
        relative_error: 0.01,
        ln_interval: [-0.03, 0.03],
    });
    let sizes = convolve(&known, 8, &[0.0, 0.0], 0.0);
    assert_eq!(Vec::from_iter(sizes.iter().map(|it| it.size)), [0, 1, 2, 7, 8, 9]);
    assert!((sizes[1].ln_value - 2f64.ln()).abs() < 1e-12);
}
