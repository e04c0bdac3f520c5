//! The total weight of the independent sets of each size, from a [`Ladder`] of fugacities.

use std::collections::{BTreeMap, VecDeque};

use vsets_graph_core::log_space::ln_sum;
use vsets_graph_core::random::Random;
use vsets_graph_core::{Control, Graph, Stopped, VertexSet};

use super::ladder::{Ladder, PATIENCE, Rung, SizeEstimate};
use crate::anneal::lanes::LANES;
use crate::batches::Job;
use crate::driver::{Plan, Source};
use crate::family::Family;
use crate::problem::Problem;
use crate::survey::Stake;
use crate::tally::Tally;
use crate::verdict::{CONTRADICTION, Sighting, Terms, rounding};
use crate::{Bounds, Doubt, Error, Estimator, Options, Report};

/// Estimates for the sizes that were reached.
#[derive(Clone, Debug, PartialEq)]
pub struct BySize {
    /// The report on the total. If it has no estimate, there are no sizes.
    pub report: Report,
    /// In increasing order. A size that is absent is unknown, not zero.
    pub sizes: Vec<SizeEstimate>,
}

impl BySize {
    /// Set if the run was cut short, so that sizes are missing or less precise than was asked for.
    pub fn stopped(&self) -> Option<Stopped> {
        self.report.stopped
    }
}

/// Estimates the coefficients of the independence polynomial, from the commonest sizes outwards.
///
/// The arguments are those of [`estimate`](crate::estimate), but the annealer is always used. The
/// cost is about √n times that of the total. Sizes near the largest may be out of reach.
pub fn estimate_by_size(
    graph: &Graph,
    ln_weights: &[f64],
    options: &Options,
    control: &Control,
) -> Result<BySize, Error> {
    Family::independent_sets(graph, ln_weights).estimate_by_size(options, control)
}

impl Family<'_> {
    /// As [`estimate_by_size`], for any family.
    pub fn estimate_by_size(self, options: &Options, control: &Control) -> Result<BySize, Error> {
        options.validate()?;
        let mut ladder = Ladder::new(Problem::of(self)?, Stake::EverySize, options, control);
        let (mut found, witnesses) = climb(&mut ladder);
        if !is_consistent(&found, &ladder) {
            // Some rung has met a phase that the others missed.
            ladder.revise(witnesses);
            found = climb(&mut ladder).0;
        }
        if !is_consistent(&found, &ladder) {
            found.report.estimate = Err(Doubt::Disagreement);
            found.sizes.clear();
        }
        Ok(found)
    }
}

/// Whether the sizes fit in the total, and the subsets of the heaviest set in the sizes.
fn is_consistent(BySize { report, sizes }: &BySize, ladder: &Ladder<'_>) -> bool {
    let Ok(total) = &report.estimate else { return true };
    let margin = |ln_value: f64, error: f64| CONTRADICTION * error + rounding(ln_value);
    let least = sizes.iter().map(|it| it.ln_value - margin(it.ln_value, it.relative_error));
    let holds_subsets = |it: &SizeEstimate| {
        it.ln_value + margin(it.ln_value, it.relative_error) >= ladder.bounds(it.size).ln_lower
    };
    ln_sum(least) <= total.ln_value + margin(total.ln_value, total.relative_error)
        && sizes.iter().all(holds_subsets)
}

/// Goes down and up from the untilted rung. Also returns a large set from each rung above it.
fn climb(ladder: &mut Ladder<'_>) -> (BySize, Vec<VertexSet>) {
    let (options, mut witnesses) = (ladder.options, Vec::new());
    let first = ladder.rung(0.0, options, usize::MAX);
    let mut report = first.trial.report.clone();
    let longest = first.longest();
    let (profile, stopped) = first.profile(options, &ladder.streams);
    report.stopped = stopped.or(report.stopped);
    let Some(profile) = profile else {
        report.estimate = report.estimate.and(Err(Doubt::TooFewSamples));
        return (BySize { report, sizes: Vec::new() }, witnesses);
    };

    // Each size is taken from the rung in which it is commonest.
    let mut best: BTreeMap<usize, (f64, SizeEstimate)> = BTreeMap::new();
    for size in 0..=1 {
        let ln_value = ladder.ln_exact(size).unwrap_or(f64::NEG_INFINITY);
        let exact =
            SizeEstimate { size, ln_value, relative_error: 0.0, ln_interval: [ln_value; 2] };
        best.extend(ln_value.is_finite().then_some((size, (f64::INFINITY, exact))));
    }
    let mut ends = VecDeque::from([(-1.0, 0, profile.clone()), (1.0, 0, profile)]);
    while let Some((direction, barren, profile)) = ends.pop_front() {
        let known = best.len();
        for &(share, estimate) in &profile.sizes {
            let entry = best.entry(estimate.size).or_insert((share, estimate));
            if share > entry.0 {
                *entry = (share, estimate);
            }
        }
        let barren = if best.len() > known { 0 } else { barren + 1 };
        let at_top =
            profile.variance < 0.2 && profile.mean + 0.5 > ladder.survey.heaviest.len() as f64;
        let at_end = if direction < 0.0 { profile.mean < 2.0 } else { at_top };
        if at_end || barren == PATIENCE || report.stopped.is_some() {
            continue;
        }
        let ln_tilt = profile.ln_tilt + direction * (1.5 / profile.variance.sqrt()).min(1.0);
        let rung = ladder.rung(ln_tilt, &ladder.trial_options(), longest);
        let (profile, stopped) = rung.profile(options, &ladder.streams);
        report.stopped = stopped.or(rung.trial.report.stopped);
        if direction > 0.0 && profile.is_some() {
            witnesses.extend(rung.witness(&ladder.streams.job(Job::Search)));
        }
        ends.extend(profile.map(|profile| (direction, barren, profile)));
    }
    let sizes = best.into_values().map(|(_, estimate)| estimate).collect();
    (BySize { report, sizes }, witnesses)
}

/// Estimates the total weight of the independent sets of one `size`, at a few times the cost of
/// the total.
///
/// The other arguments are those of [`estimate`](crate::estimate), but the annealer is always
/// used. The sure lower bound may be zero, whose logarithm is negative infinity.
pub fn estimate_size(
    graph: &Graph,
    ln_weights: &[f64],
    size: usize,
    options: &Options,
    control: &Control,
) -> Result<Report, Error> {
    Family::independent_sets(graph, ln_weights).estimate_size(size, options, control)
}

impl Family<'_> {
    /// As [`estimate_size`], for any family.
    pub fn estimate_size(
        self,
        size: usize,
        options: &Options,
        control: &Control,
    ) -> Result<Report, Error> {
        options.validate()?;
        let stake = Stake::Total(options.relative_error);
        let mut ladder = Ladder::new(Problem::of(self)?, stake, options, control);
        if let Some(ln_value) = ladder.ln_exact(size).filter(|ln_value| ln_value.is_finite()) {
            let bounds = Bounds { ln_lower: ln_value, ln_upper: ln_value };
            let estimate =
                Terms::new(Estimator::Bounds, bounds).judge(&Tally::default(), options.confidence);
            return Ok(Report::of(bounds, estimate));
        }
        let rung = match ladder.aim(size) {
            Ok(rung) => rung,
            Err(refusal) => return Ok(*refusal),
        };
        if rung.ln_tilt > 0.0 {
            // The higher fugacity may have called for a deeper search.
            ladder.revise(Vec::new());
        }
        let mut bounds = ladder.bounds(size);
        bounds.ln_upper =
            bounds.ln_upper.min(rung.trial.report.bounds.ln_upper - size as f64 * rung.ln_tilt);
        let sighting = ladder.survey.sighting.map(|it| Sighting { only_size: Some(size), ..it });
        let plan = Plan {
            terms: Terms { unseen: 2.0, sighting, ..Terms::new(Estimator::Annealed, bounds) },
            batch_size: LANES as u64,
            batch_work: rung.trial.annealer.batch_work(),
            fewest_samples: 4 * LANES as u64,
            relative_variance: 0.0,
            hurried: rung.trial.report.stopped.is_some(),
            reserve: Tally::default(),
        };
        Ok(plan.run(&OneSize { rung, size }, options, false, &ladder.streams.job(Job::Estimate)))
    }
}

/// Unbiased weights for the sets of one size.
struct OneSize {
    rung: Rung,
    size: usize,
}

impl Source for OneSize {
    fn draw(
        &self,
        count: usize,
        random: &mut Random,
        control: &Control,
    ) -> Result<Vec<f64>, Stopped> {
        let mut hits = vec![0.0; count];
        self.rung.watch(random, control, |sizes, weights| {
            for ((hit, size), weight) in hits.iter_mut().zip(sizes).zip(weights) {
                *hit += if size as usize == self.size { weight } else { 0.0 };
            }
        })?;
        let ln_unit = self.rung.ln_unit() - self.size as f64 * self.rung.ln_tilt;
        Ok(hits.into_iter().map(|hit: f64| hit.ln() + ln_unit).collect())
    }
}
