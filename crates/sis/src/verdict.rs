//! Turns weights into an estimate, or into the doubt that forbids one.

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::function::factorial::ln_binomial;
use vsets_graph_core::Graph;
use vsets_graph_core::log_space::ln_add;

use crate::tally::Tally;
use crate::{Bounds, Doubt, Estimate, Estimator, Report, SetSizes, UpperEnd};

/// Above this Pareto index a sample mean converges too slowly to trust (Vehtari and others, 2024).
const HEAVIEST_TAIL: f64 = 0.7;
/// A mean with a larger relative error rests on about ten weights or fewer.
const WIDEST_ERROR: f64 = 0.3;
/// An estimate that is this many standard errors from a bound contradicts it.
pub const CONTRADICTION: f64 = 4.5;
/// Above this variance of ln W, a few hundred weights no longer give a sound mean.
const LOG_NORMAL_SPREAD: f64 = 1.2;

/// What the search has seen of the largest sets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Sighting {
    pub largest: usize,
    /// The mean logarithm of a weight in the heaviest set.
    pub ln_weight: f64,
    /// The one size that is counted, if not all are.
    pub only_size: Option<usize>,
}

impl Sighting {
    /// The sizes, if subsets that weigh e^`ln_mass` in all would matter.
    fn sizes(self, ln_mass: f64) -> SetSizes {
        let ln_subsets = |size: usize| match self.only_size {
            Some(part) => ln_binomial(size as u64, part as u64) + part as f64 * self.ln_weight,
            None => size as f64 * ln_add(0.0, self.ln_weight),
        };
        let (mut too_small, mut enough) = (0, Graph::MAX_VERTICES);
        while enough - too_small > 1 {
            let middle = too_small.midpoint(enough);
            *(if ln_subsets(middle) < ln_mass { &mut too_small } else { &mut enough }) = middle;
        }
        SetSizes { largest_found: self.largest, matters_from: enough }
    }
}

/// What is settled before the weights are drawn, and they are judged against.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Terms {
    pub estimator: Estimator,
    pub bounds: Bounds,
    /// What another estimator has shown the count to exceed.
    pub ln_rival: Option<f64>,
    /// The share of the lower bound's risk that this attempt may spend.
    pub risk_share: f64,
    /// Whether ln W may be taken as normal if its variance is too large for a mean.
    pub log_normal: bool,
    /// A weight of this many times the count may be too rare to have been drawn yet.
    pub unseen: f64,
    pub sighting: Option<Sighting>,
    /// What the subsets of one set may weigh, if it has escaped both the search and the chains.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub ln_hideable: Option<f64>,
}

impl Terms {
    pub fn new(estimator: Estimator, bounds: Bounds) -> Self {
        // Single weights can all be alike while a kind of set of chance 1/N is still unseen.
        let unseen = if estimator == Estimator::Sequential { 1.0 } else { 0.0 };
        Self {
            estimator,
            bounds,
            ln_rival: None,
            risk_share: 1.0,
            log_normal: false,
            unseen,
            sighting: None,
            ln_hideable: None,
        }
    }

    /// The relative error of the mean weight.
    pub fn error(&self, tally: &Tally) -> f64 {
        tally.relative_error().hypot(self.unseen / tally.count() as f64)
    }

    pub fn judge(&self, tally: &Tally, confidence: f64) -> Result<Estimate, Doubt> {
        let Bounds { ln_lower, ln_upper } = self.bounds;
        let (estimator, ln_value, relative_error) = self.read(tally)?;

        let slack = CONTRADICTION * relative_error + rounding(ln_value);
        if ln_value + slack < ln_lower || ln_value - slack > ln_upper {
            return Err(Doubt::OutOfBounds);
        }
        if self.ln_rival.is_some_and(|ln_rival| ln_value + slack < ln_rival) {
            return Err(Doubt::Disagreement);
        }
        let ln_value = ln_value.max(ln_lower).min(ln_upper);
        let has_room = ln_upper > ln_value + slack;
        if has_room && self.ln_hideable.is_some_and(|ln| ln > ln_value + relative_error.ln()) {
            return Err(Doubt::RoomToHide);
        }
        let reach = quantile(confidence, tally.count()) * relative_error;
        let ln_lower_bound = tally.ln_lower_bound(1.0 - (1.0 - confidence) * self.risk_share);
        Ok(Estimate {
            ln_value,
            relative_error,
            confidence,
            ln_interval: interval(ln_value, reach, self.bounds),
            ln_lower_bound: ln_lower_bound.max(ln_lower).min(ln_value) - rounding(ln_value),
            samples: tally.count(),
            estimator,
            checks: estimator.checks(),
            upper_end: match estimator {
                Estimator::Bounds => UpperEnd::Proved,
                _ => UpperEnd::Assumed(
                    self.sighting.map(|it| it.sizes(ln_value + relative_error.max(1e-9).ln())),
                ),
            },
        })
    }

    /// The value and its error, if the weights can give them.
    fn read(&self, tally: &Tally) -> Result<(Estimator, f64, f64), Doubt> {
        if self.estimator == Estimator::Bounds {
            return Ok((self.estimator, self.bounds.ln_lower, 0.0));
        }
        if self.log_normal
            && tally.spread() > LOG_NORMAL_SPREAD
            && let Some((ln_value, error)) = tally.log_normal_fit()
        {
            return Ok((Estimator::AnnealedLogNormal, ln_value, error));
        }
        let (index, error) = (tally.tail_index(), self.error(tally));
        if index > HEAVIEST_TAIL && index.is_finite() {
            Err(Doubt::HeavyTail(index))
        } else if error > WIDEST_ERROR {
            Err(Doubt::TooFewSamples)
        } else {
            Ok((self.estimator, tally.ln_mean(), error))
        }
    }
}

/// The report on the product of two independent counts. The risks of their lower bounds must sum
/// to 1 - `confidence`.
pub fn product([first, second]: [Report; 2], confidence: f64) -> Report {
    let bounds = Bounds {
        ln_lower: first.bounds.ln_lower + second.bounds.ln_lower,
        ln_upper: first.bounds.ln_upper + second.bounds.ln_upper,
    };
    let estimate = first.estimate.and_then(|first| {
        let second = second.estimate?;
        let reach = |part: &Estimate| quantile(confidence, part.samples) * part.relative_error;

        let ln_value = first.ln_value + second.ln_value;
        Ok(Estimate {
            ln_value,
            relative_error: first.relative_error.hypot(second.relative_error),
            confidence,
            ln_interval: interval(ln_value, reach(&first).hypot(reach(&second)), bounds),
            ln_lower_bound: first.ln_lower_bound + second.ln_lower_bound,
            samples: first.samples + second.samples,
            upper_end: joint_upper_end(first.upper_end, second.upper_end),
            ..if first.relative_error > second.relative_error { first } else { second }
        })
    });
    Report { stopped: second.stopped.or(first.stopped), ..Report::of(bounds, estimate) }
}

/// A set of two parts matters as soon as it does so in one of them.
fn joint_upper_end(first: UpperEnd, second: UpperEnd) -> UpperEnd {
    match (first, second) {
        (UpperEnd::Proved, other) | (other, UpperEnd::Proved) => other,
        (UpperEnd::Assumed(first), UpperEnd::Assumed(second)) => {
            UpperEnd::Assumed(first.zip(second).map(|(a, b)| SetSizes {
                largest_found: a.largest_found + b.largest_found,
                matters_from:
                    (a.matters_from + b.largest_found).min(a.largest_found + b.matters_from),
            }))
        }
    }
}

/// How far floating-point arithmetic may have moved a logarithm.
pub fn rounding(ln_value: f64) -> f64 {
    1e-9 * (1.0 + ln_value.abs())
}

fn interval(ln_value: f64, reach: f64, bounds: Bounds) -> [f64; 2] {
    [
        (ln_value - reach).max(bounds.ln_lower) - rounding(ln_value),
        (ln_value + reach).min(bounds.ln_upper) + rounding(ln_value),
    ]
}

/// How many standard errors an interval reaches to each side, by Student's law.
pub fn quantile(confidence: f64, samples: u64) -> f64 {
    // More degrees of freedom change nothing that matters, and strain the inversion.
    let freedom = samples.saturating_sub(1).clamp(1, 5000) as f64;
    let law = StudentsT::new(0.0, 1.0, freedom).expect("the parameters are positive");
    -law.inverse_cdf((1.0 - confidence) / 2.0)
}

/// What the count exceeds all but surely, given a few unbiased weights.
pub fn ln_floor(tally: &Tally) -> Option<f64> {
    // By Markov's inequality, one mean in 10,000 at most is that many times too high.
    let markov = 1e4f64.ln();
    let error = tally.relative_error();
    let margin = if error < WIDEST_ERROR { 1.5 * CONTRADICTION * error } else { markov };
    Some(tally.ln_mean() - margin).filter(|floor| floor.is_finite())
}
