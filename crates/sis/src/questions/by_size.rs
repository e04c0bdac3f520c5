//! The total weight of the independent sets of each size.
//!
//! Tilting every weight by a factor x multiplies that of size k by x^k, and so moves the sizes
//! that chains end at. A rung is one tilt, with its own pilot and checks. It speaks only for the
//! sizes near its peak, and a ladder of rungs covers the rest.

use std::collections::BTreeMap;

use statrs::function::factorial::ln_binomial;
use vsets_graph_core::random::Random;
use vsets_graph_core::{Control, Graph, Stopped};

use super::watch::{GROUPS, Sums, Trial};
use crate::anneal::lanes::{LANES, PerLane, members};
use crate::batches::{Job, Streams};
use crate::driver::{Plan, Source};
use crate::log_space::ln_sum;
use crate::problem::Problem;
use crate::survey::Survey;
use crate::tally::Tally;
use crate::verdict::{Sighting, Terms, quantile};
use crate::{Bounds, Doubt, Error, Estimator, Options, Report};

/// A rung speaks for the sizes that have this share of its commonest one's weight.
const REACHED: f64 = 0.2;
/// It runs until those with this share are precise enough.
const CENTRAL: f64 = 0.6;
/// A size with a larger relative error has no sound error bar.
const WIDEST_ERROR: f64 = 0.15;
/// A rung earns trust at this relative error, unless a rougher one is asked for.
const TRIAL_ERROR: f64 = 0.012;
/// The ladder ends where chains need this many times the sweeps that they need without a tilt.
const SLOWDOWN: usize = 40;
/// The most rungs in a row that may fail to reach what is sought.
const PATIENCE: usize = 32;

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

/// The estimated total weight of the independent sets of one size. Logarithms are natural.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SizeEstimate {
    /// The number of vertices in each set.
    pub size: usize,
    /// The logarithm of the estimate.
    pub ln_value: f64,
    /// The standard error over the estimate. It is zero for sizes 0 and 1.
    pub relative_error: f64,
    /// The confidence interval for this size alone.
    pub ln_interval: [f64; 2],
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
    options.validate()?;
    let ladder = Ladder::new(Problem::new(graph, ln_weights)?, options, control);
    let first = ladder.rung(0.0, options, usize::MAX);
    let mut report = first.trial.report.clone();
    let longest = first.longest();
    let (profile, stopped) = first.profile(options, &ladder.streams);
    report.stopped = stopped.or(report.stopped);
    let Some(profile) = profile else {
        report.estimate = report.estimate.and(Err(Doubt::TooFewSamples));
        return Ok(BySize { report, sizes: Vec::new() });
    };

    // Each size is taken from the rung in which it is commonest.
    let mut best: BTreeMap<usize, (f64, SizeEstimate)> = BTreeMap::new();
    for size in 0..=1 {
        let ln_value = ladder.ln_exact(size).unwrap_or(f64::NEG_INFINITY);
        let exact =
            SizeEstimate { size, ln_value, relative_error: 0.0, ln_interval: [ln_value; 2] };
        best.extend(ln_value.is_finite().then_some((size, (f64::INFINITY, exact))));
    }
    let mut ends =
        std::collections::VecDeque::from([(-1.0, 0, profile.clone()), (1.0, 0, profile)]);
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
            profile.variance < 0.2 && profile.mean + 0.5 > ladder.survey.probes.size as f64;
        let at_end = if direction < 0.0 { profile.mean < 2.0 } else { at_top };
        if at_end || barren == PATIENCE || report.stopped.is_some() {
            continue;
        }
        let ln_tilt = profile.ln_tilt + direction * (1.5 / profile.variance.sqrt()).min(1.0);
        let rung = ladder.rung(ln_tilt, &ladder.trial_options(), longest);
        let (profile, stopped) = rung.profile(options, &ladder.streams);
        report.stopped = stopped.or(rung.trial.report.stopped);
        ends.extend(profile.map(|profile| (direction, barren, profile)));
    }
    Ok(BySize { report, sizes: best.into_values().map(|(_, estimate)| estimate).collect() })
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
    options.validate()?;
    let ladder = Ladder::new(Problem::new(graph, ln_weights)?, options, control);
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
    let mut bounds = ladder.bounds(size);
    bounds.ln_upper =
        bounds.ln_upper.min(rung.trial.report.bounds.ln_upper - size as f64 * rung.ln_tilt);
    let sighting = Some(Sighting { only_size: Some(size), ..ladder.survey.probes.sighting });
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

pub struct Ladder<'a> {
    survey: Survey,
    options: &'a Options,
    streams: Streams<'a>,
}

impl<'a> Ladder<'a> {
    pub fn new(problem: Problem, options: &'a Options, control: &'a Control) -> Self {
        let streams = Streams::new(options.seed, control);
        Self { survey: Survey::new(problem, &streams), options, streams }
    }

    fn trial_options(&self) -> Options {
        let relative_error = self.options.relative_error.max(TRIAL_ERROR);
        Options { relative_error, samples: None, ..*self.options }
    }

    pub fn rung(&self, ln_tilt: f64, options: &Options, longest: usize) -> Rung {
        let mut problem = self.survey.problem.clone();
        problem.ln_weights.iter_mut().for_each(|ln_weight| *ln_weight += ln_tilt);
        let streams = self.streams.job(Job::Rung).child(ln_tilt.to_bits());
        Rung { ln_tilt, trial: Trial::new(problem, options, longest, &streams) }
    }

    fn ln_exact(&self, size: usize) -> Option<f64> {
        [0.0, ln_sum(self.survey.problem.ln_weights.iter().copied())].get(size).copied()
    }

    /// The subsets of the heaviest greedy set, and all sets.
    fn bounds(&self, size: usize) -> Bounds {
        let set = members(&self.survey.probes.states, 0);
        let ln_weights = set.iter().map(|&v| self.survey.problem.ln_weights[v]);
        // By Jensen's inequality, the mean weight of a subset is at least the geometric mean.
        let ln_each = size as f64 * ln_weights.sum::<f64>() / set.len().max(1) as f64;
        let ln_lower = ln_binomial(set.len() as u64, size as u64) + ln_each;
        Bounds { ln_lower, ..self.survey.probes.bounds }
    }

    /// A trusted rung in which `size` is common, by Newton's method within a bracket.
    pub fn aim(&self, size: usize) -> Result<Rung, Box<Report>> {
        let rough = Options { samples: Some(2 * LANES as u64), ..*self.options };
        let (mut low, mut ln_tilt, mut high) = (f64::NEG_INFINITY, 0.0, f64::INFINITY);
        let (mut longest, mut stopped) = (usize::MAX, None);
        let mut fallback = Err(Doubt::OutOfReach);
        for _ in 0..if size <= self.survey.problem.graph.vertex_count() { PATIENCE } else { 0 } {
            let rung = self.rung(ln_tilt, &self.trial_options(), longest);
            let (profile, cut) = rung.profile(&rough, &self.streams);
            stopped = cut.or(rung.trial.report.stopped);
            longest = if ln_tilt == 0.0 && profile.is_some() { rung.longest() } else { longest };
            let mut step = -2.0;
            if let Some(profile) = &profile {
                let share =
                    profile.sizes.iter().find(|it| it.1.size == size).map_or(0.0, |it| it.0);
                let peak = profile.sizes.iter().map(|it| it.0).fold(0.0, f64::max);
                if share > CENTRAL * peak {
                    return Ok(rung);
                } else if share > 0.0 {
                    fallback = Ok(rung);
                }
                step = ((size as f64 - profile.mean) / profile.variance.max(1e-9)).clamp(-2.0, 2.0);
            }
            *(if step > 0.0 { &mut low } else { &mut high }) = ln_tilt;
            ln_tilt = Some(ln_tilt + step)
                .filter(|&next| low < next && next < high)
                .unwrap_or((low + high) / 2.0);
            let narrow = profile.map_or(0.1, |profile| 0.1 / profile.variance.sqrt().max(1.0));
            if stopped.is_some() || high - low < narrow {
                break;
            }
        }
        fallback.map_err(|doubt| {
            Box::new(Report { stopped, ..Report::of(self.bounds(size), Err(doubt)) })
        })
    }
}

pub struct Rung {
    ln_tilt: f64,
    pub trial: Trial,
}

/// The sizes in one rung.
#[derive(Clone)]
struct Profile {
    ln_tilt: f64,
    mean: f64,
    variance: f64,
    /// Those that it speaks for, each with its share of the rung's weight.
    sizes: Vec<(f64, SizeEstimate)>,
}

impl Rung {
    fn longest(&self) -> usize {
        SLOWDOWN * self.trial.annealer.sweeps().max(250)
    }

    /// Shows `see` the sizes and weights of one batch, look by look.
    fn watch(
        &self,
        random: &mut Random,
        control: &Control,
        mut see: impl FnMut(PerLane, PerLane),
    ) -> Result<(), Stopped> {
        let looks = (self.trial.annealer.sweeps() / 4).clamp(24, 2000);
        self.trial.watch(looks, self.ln_unit(), random, control, |chains, weights| {
            see(chains.sizes(), weights)
        })
    }

    fn ln_unit(&self) -> f64 {
        self.trial.report.estimate.as_ref().map_or(0.0, |total| total.ln_value)
    }

    fn size_sums(&self, random: &mut Random, control: &Control) -> Result<Sums, Stopped> {
        let mut totals = [0.0; GROUPS];
        let mut by_size = Vec::new();
        self.watch(random, control, |sizes, weights| {
            for (lane, (size, weight)) in sizes.into_iter().zip(weights).enumerate() {
                by_size.resize(by_size.len().max(size as usize + 1), [0.0; GROUPS]);
                by_size[size as usize][lane / 8] += weight;
                totals[lane / 8] += weight;
            }
        })?;
        Ok(Sums::new(&totals, by_size.into_iter()))
    }

    /// None unless the rung is trusted and there was time to watch it.
    fn profile(&self, options: &Options, streams: &Streams) -> (Option<Profile>, Option<Stopped>) {
        if !self.trial.report.estimate.as_ref().is_ok_and(|it| it.estimator == Estimator::Annealed)
        {
            return (None, None);
        }
        let peak = |sums: &Sums| sums.means().map(|(mean, _)| mean).fold(0.0, f64::max);
        let worst_error = |sums: &Sums| {
            let floor = CENTRAL * peak(sums);
            sums.means().filter(|it| it.0 >= floor).map(|it| it.1).fold(0.0, f64::max)
        };
        let streams = streams.job(Job::Rung).child(self.ln_tilt.to_bits());
        let batch = |random: &mut Random| self.size_sums(random, streams.control);
        let (sums, stopped) = self.trial.gather(options, &streams, batch, worst_error);
        let moment = |order| -> f64 {
            sums.shares()
                .zip(0..)
                .map(|((share, _), size)| share * f64::from(size).powi(order))
                .sum()
        };
        let (floor, reach) =
            (REACHED * peak(&sums), quantile(options.confidence, sums.groups as u64));
        let entries = sums.means().zip(sums.shares()).enumerate();
        let reached =
            entries.filter(|(_, ((mean, error), _))| *mean >= floor && *error <= WIDEST_ERROR);
        let sizes = reached.map(|(size, ((mean, relative_error), (share, _)))| {
            let ln_value = self.ln_unit() + mean.ln() - size as f64 * self.ln_tilt;
            let ln_interval = [-reach, reach].map(|side| ln_value + side * relative_error);
            (share, SizeEstimate { size, ln_value, relative_error, ln_interval })
        });
        let (mean, variance) = (moment(1), (moment(2) - moment(1).powi(2)).max(0.0));
        let profile = Profile { ln_tilt: self.ln_tilt, mean, variance, sizes: sizes.collect() };
        ((sums.groups > 0.0).then_some(profile), stopped)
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
