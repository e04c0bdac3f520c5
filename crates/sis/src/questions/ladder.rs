//! Chains at other fugacities, and the sizes that they end at.
//!
//! Tilting every weight by a factor x multiplies that of size k by x^k, and so moves the sizes
//! that chains end at. A rung is one tilt, with its own pilot and checks. It speaks only for the
//! sizes near its peak, and a ladder of rungs covers the rest.

use statrs::function::factorial::ln_binomial;
use vsets_graph_core::log_space::ln_sum;
use vsets_graph_core::random::Random;
use vsets_graph_core::{Control, Stopped, VertexSet};

use super::watch::{GROUPS, Sums, Trial};
use crate::anneal::lanes::{LANES, PerLane, members};
use crate::batches::{Job, Streams};
use crate::problem::Problem;
use crate::survey::{Findings, Stake, Survey};
use crate::verdict::quantile;
use crate::{Bounds, Doubt, Estimator, Options, Report};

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
pub const PATIENCE: usize = 32;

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

pub struct Ladder<'a> {
    /// That of the untilted problem.
    pub survey: Survey,
    /// What the surveys of all rungs have found.
    findings: Findings,
    pub options: &'a Options,
    pub streams: Streams<'a>,
}

impl<'a> Ladder<'a> {
    pub fn new(problem: Problem, stake: Stake, options: &'a Options, control: &'a Control) -> Self {
        let streams = Streams::new(options.seed, control);
        let survey = Survey::new(problem, stake, &streams);
        Self { findings: survey.findings.clone(), survey, options, streams }
    }

    /// Surveys the untilted problem again, with what the rungs have found and their `witnesses`.
    pub fn revise(&mut self, witnesses: Vec<VertexSet>) {
        self.findings.witnesses = witnesses;
        self.survey = self.tilted_survey(0.0);
    }

    fn tilted_survey(&mut self, ln_tilt: f64) -> Survey {
        let mut problem = self.survey.problem.clone();
        problem.ln_weights.iter_mut().for_each(|ln_weight| *ln_weight += ln_tilt);
        let stake = Stake::Total(self.options.relative_error);
        let survey = Survey::knowing(problem, stake, &self.findings, &self.rung_streams(ln_tilt));
        self.findings = survey.findings.clone();
        survey
    }

    fn rung_streams(&self, ln_tilt: f64) -> Streams<'a> {
        self.streams.job(Job::Rung).child(ln_tilt.to_bits())
    }

    pub fn trial_options(&self) -> Options {
        let relative_error = self.options.relative_error.max(TRIAL_ERROR);
        Options { relative_error, samples: None, ..*self.options }
    }

    pub fn rung(&mut self, ln_tilt: f64, options: &Options, longest: usize) -> Rung {
        let tilted = (ln_tilt != 0.0).then(|| self.tilted_survey(ln_tilt));
        let survey = tilted.as_ref().unwrap_or(&self.survey);
        Rung { ln_tilt, trial: Trial::new(survey, options, longest, &self.rung_streams(ln_tilt)) }
    }

    pub fn ln_exact(&self, size: usize) -> Option<f64> {
        [0.0, ln_sum(self.survey.problem.ln_weights.iter().copied())].get(size).copied()
    }

    /// The subsets of the heaviest known set, and all sets.
    pub fn bounds(&self, size: usize) -> Bounds {
        let set = &self.survey.heaviest;
        let ln_weights = set.iter().map(|&v| self.survey.problem.ln_weights[v]);
        // By Jensen's inequality, the mean weight of a subset is at least the geometric mean.
        let ln_each = size as f64 * ln_weights.sum::<f64>() / set.len().max(1) as f64;
        let ln_lower = ln_binomial(set.len() as u64, size as u64) + ln_each;
        Bounds { ln_lower, ..self.survey.bounds }
    }

    /// A trusted rung in which `size` is common, by Newton's method within a bracket.
    pub fn aim(&mut self, size: usize) -> Result<Rung, Box<Report>> {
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
    pub ln_tilt: f64,
    pub trial: Trial,
}

/// The sizes in one rung.
#[derive(Clone)]
pub struct Profile {
    pub ln_tilt: f64,
    pub mean: f64,
    pub variance: f64,
    /// Those that it speaks for, each with its share of the rung's weight.
    pub sizes: Vec<(f64, SizeEstimate)>,
}

impl Rung {
    pub fn longest(&self) -> usize {
        SLOWDOWN * self.trial.annealer.sweeps().max(250)
    }

    /// Shows `see` the sizes and weights of one batch, look by look.
    pub fn watch(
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

    /// The largest set that one batch of its chains ends in.
    pub fn witness(&self, streams: &Streams) -> Option<VertexSet> {
        let batch = self.trial.draw(&mut streams.random(0), streams.control).ok()?;
        let largest = batch.iter().map(|(chains, _)| {
            let (sizes, states) = (chains.sizes(), chains.states());
            let lane = (0..LANES).max_by_key(|&lane| sizes[lane] as usize).unwrap_or(0);
            VertexSet::from_vertices(states.len(), members(&states, lane))
        });
        largest.max_by_key(VertexSet::len)
    }

    pub fn ln_unit(&self) -> f64 {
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
    pub fn profile(
        &self,
        options: &Options,
        streams: &Streams,
    ) -> (Option<Profile>, Option<Stopped>) {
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
