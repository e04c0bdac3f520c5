//! The stopping rule, and the loop that tries again after a doubt.

use std::ops::Range;

use vsets_graph_core::random::Random;
use vsets_graph_core::{Control, Graph, Stopped};

use crate::batches::{Job, Streams, share_of_time};
use crate::greedy::Probes;
use crate::planner::{Planner, Setback};
use crate::population::Rows;
use crate::problem::Problem;
use crate::slides::{Guide, Sampler};
use crate::tally::Tally;
use crate::verdict::{CONTRADICTION, Terms};
use crate::{Doubt, Error, Estimator, Method, Options, Report};

/// After this many attempts, each slower than the last, a doubt stands.
pub const ATTEMPTS: u32 = 5;
/// An attempt is given up when it needs this many times the samples that its plan foresaw.
const OVERRUN: f64 = 12.0;
/// Sampling goes on while one weight makes up more than this share of the variance.
const LARGEST_SHARE: f64 = 0.3;
/// How often the samples are doubled to clear a doubt, once the error is small enough.
const DOUBLINGS: u32 = 3;
/// The relative error of the estimate that checks the sequential sampler, at the finest.
const RIVAL_ERROR: f64 = 0.01;
const KEPT_WEIGHTS: usize = 1_000_000;

/// Anything that draws unbiased estimates of the count.
pub trait Source: Sync {
    /// The logarithms of `count` weights, which is at most the plan's batch size.
    fn draw(
        &self,
        count: usize,
        random: &mut Random,
        control: &Control,
    ) -> Result<Vec<f64>, Stopped>;
}

impl<G: Guide + Sync> Source for Sampler<G> {
    fn draw(
        &self,
        count: usize,
        random: &mut Random,
        control: &Control,
    ) -> Result<Vec<f64>, Stopped> {
        let mut scratch = self.scratch();
        (0..count).map(|_| Sampler::draw(self, &mut scratch, random, control)).collect()
    }
}

/// How to draw from a source, and how to judge what it gives.
pub struct Plan {
    pub terms: Terms,
    pub batch_size: u64,
    /// In about nanoseconds.
    pub batch_work: f64,
    pub fewest_samples: u64,
    /// What the pilot foresees for one weight.
    pub relative_variance: f64,
    /// Whether the time limit has shaped the plan.
    pub hurried: bool,
    /// Weights to fall back on if no batch ends in time.
    pub reserve: Tally,
}

impl Plan {
    /// The samples that should reach `relative_error`.
    pub fn samples_for(&self, relative_error: f64) -> u64 {
        ((self.relative_variance / relative_error.powi(2)) as u64).max(self.fewest_samples)
    }

    /// Draws the samples of those numbers into `tally`. They start where a batch starts.
    pub fn draw(
        &self,
        source: &dyn Source,
        samples: Range<u64>,
        streams: &Streams,
        tally: &mut Tally,
    ) -> Result<(), Stopped> {
        let size = self.batch_size;
        let batch = |number: u64, random: &mut Random| {
            source.draw((samples.end - number * size).min(size) as usize, random, streams.control)
        };
        let batches = samples.start / size..samples.end.div_ceil(size);
        streams.each(batches, self.batch_work, batch, |ln_weights| tally.add(&ln_weights))
    }

    /// Samples until the options are met, or until it is better to plan again, if `replan` allows.
    pub fn run(
        &self,
        source: &dyn Source,
        options: &Options,
        replan: bool,
        streams: &Streams,
    ) -> Report {
        let mut tally = Tally::keeping(if options.keep_weights { KEPT_WEIGHTS } else { 0 });
        let outcome = match options.samples {
            Some(samples) => self.draw(source, 0..samples, streams, &mut tally),
            None => self.converge(source, options, replan, streams, &mut tally),
        };
        let tally = if tally.count() == 0 { &self.reserve } else { &tally };
        let kept = tally.kept().iter().copied();
        Report {
            bounds: self.terms.bounds,
            estimate: self.terms.judge(tally, options.confidence),
            stopped: outcome.err().or(self.hurried.then_some(Stopped::TimeLimit)),
            ln_weights: kept.take(if options.keep_weights { KEPT_WEIGHTS } else { 0 }).collect(),
        }
    }

    fn converge(
        &self,
        source: &dyn Source,
        options: &Options,
        replan: bool,
        streams: &Streams,
        tally: &mut Tally,
    ) -> Result<(), Stopped> {
        let foreseen = self.samples_for(options.relative_error) as f64;
        // A first look before most of the work is done saves it if the plan is bad.
        let mut goal = (0.7 * foreseen).max(self.fewest_samples as f64);
        let mut doublings = 0;
        loop {
            let end = (goal.min(1e18) as u64).next_multiple_of(2 * self.batch_size);
            self.draw(source, tally.count()..end, streams, tally)?;
            let drawn = end as f64;
            let needed = drawn * (tally.relative_error() / options.relative_error).powi(2);
            let doubted = self.terms.judge(tally, options.confidence).is_err();
            if replan && !self.hurried && (doubted || needed > OVERRUN * foreseen) {
                return Ok(());
            } else if needed > drawn {
                goal = (1.02 * needed).clamp(1.05 * drawn, 4.0 * drawn);
            } else if doublings < DOUBLINGS && (doubted || tally.largest_share() > LARGEST_SHARE) {
                doublings += 1;
                goal = 2.0 * drawn;
            } else {
                return Ok(());
            }
        }
    }
}

/// A problem, with what greedy search knows about it.
pub struct Survey {
    pub problem: Problem,
    pub rows: Option<Rows>,
    pub probes: Probes,
}

impl Survey {
    pub fn new(problem: Problem, streams: &Streams) -> Self {
        let rows = Rows::new(&problem);
        let probes = Probes::new(&problem, rows.as_ref(), &mut streams.job(Job::Greedy).random(0));
        Self { problem, rows, probes }
    }

    /// A planner that may pick any estimator.
    pub fn planner<'a>(&'a self, options: &'a Options) -> Planner<'a> {
        Planner::new(&self.problem, options, self.rows.as_ref(), &self.probes)
    }

    /// The terms that need no sample, if the bounds meet.
    pub fn settled(&self) -> Option<Terms> {
        let bounds = self.probes.bounds;
        bounds.meet().then(|| Terms::new(Estimator::Bounds, bounds))
    }

    /// Plans and samples, again and more slowly while there is doubt.
    pub fn solve(&self, planner: &mut Planner<'_>, options: &Options, streams: &Streams) -> Report {
        let mut best = Report::of(self.probes.bounds, Err(Doubt::TooFewSamples));
        let error = |report: &Report| {
            report.estimate.as_ref().map_or(f64::INFINITY, |it| it.relative_error)
        };
        for attempt in 0..ATTEMPTS {
            let report = match planner.plan(attempt, streams) {
                Ok(plan) => {
                    let streams = streams.job(Job::Estimate).child(attempt.into());
                    plan.run(planner, options, attempt + 1 < ATTEMPTS, &streams)
                }
                Err(Setback::Doubt(doubt)) => Report::of(best.bounds, Err(doubt)),
                Err(Setback::Stopped(stopped)) => return Report { stopped: Some(stopped), ..best },
            };
            if report.estimate == Err(Doubt::OutOfReach) {
                return if attempt == 0 { report } else { best };
            }
            let enough = options.samples.map_or(options.relative_error, |_| f64::MAX);
            if report.stopped.is_some() && report.estimate == Err(Doubt::TooFewSamples) {
                return Report { stopped: report.stopped, ..best };
            } else if report.stopped.is_some() || error(&report) <= enough {
                return report;
            }
            best = report;
        }
        best
    }

    /// Estimates with whatever suits the graph.
    fn estimate(&self, options: &Options, streams: &Streams) -> Report {
        match self.settled() {
            Some(terms) => {
                Report::of(terms.bounds, terms.judge(&Tally::default(), options.confidence))
            }
            None => self.solve(&mut self.planner(options), options, streams),
        }
    }

    /// The plan for the sequential sampler, which has to agree with a rough automatic estimate.
    pub fn plan_sequential(&self, options: &Options, streams: &Streams) -> Plan {
        let relative_error = options.relative_error.max(RIVAL_ERROR);
        let control = share_of_time(streams.control, 0.5);
        let rival = self.estimate(
            &Options { relative_error, ..Options::default() },
            &streams.job(Job::Rival).under(&control),
        );
        let ln_rival =
            rival.estimate.ok().map(|it| it.ln_value - CONTRADICTION * it.relative_error);
        // Up to a hundred samples, the lower bound is taken over single weights, as in the slides.
        let size = self.problem.graph.vertex_count().max(1) as u64;
        let most = (32_768 / size).clamp(1, 32);
        let batch_size = options.samples.map_or(most, |samples| (samples / 100).clamp(1, most));
        Plan {
            terms: Terms { ln_rival, ..Terms::new(Estimator::Sequential, self.probes.bounds) },
            batch_size,
            batch_work: batch_size as f64 * (size as f64).powi(2),
            fewest_samples: 256.max(options.relative_error.recip().ceil() as u64),
            relative_variance: 0.0,
            hurried: false,
            reserve: Tally::default(),
        }
    }
}

/// Estimates the sum, over the independent sets, of the product of their vertices' weights.
///
/// `ln_weights` has the natural logarithm of each vertex's weight; with zeros the sum is the
/// number of independent sets, and so of vertex covers. A vertex with a loop is in no set.
///
/// Runs on rayon's current pool, in O(n + m) memory for each thread. A time limit or cancellation
/// is no error: the report then holds what is known.
pub fn estimate(
    graph: &Graph,
    ln_weights: &[f64],
    options: &Options,
    control: &Control,
) -> Result<Report, Error> {
    if options.method == Method::Sequential {
        Problem::new(graph, ln_weights)?;
        return estimate_with(
            &Sampler::weighted(graph, ln_weights),
            graph,
            ln_weights,
            options,
            control,
        );
    }
    options.validate()?;
    let streams = Streams::new(options.seed, control);
    let survey = Survey::new(Problem::new(graph, ln_weights)?, &streams);
    Ok(survey.estimate(options, &streams))
}

/// As [`estimate`] with [`Method::Sequential`], but with the caller's own guide or vertex order.
///
/// The `sampler` must be one for the same `graph` and `ln_weights`, which give the bounds.
pub fn estimate_with<G: Guide + Sync>(
    sampler: &Sampler<G>,
    graph: &Graph,
    ln_weights: &[f64],
    options: &Options,
    control: &Control,
) -> Result<Report, Error> {
    options.validate()?;
    let streams = Streams::new(options.seed, control);
    let survey = Survey::new(Problem::new(graph, ln_weights)?, &streams);
    let plan = survey.plan_sequential(options, &streams);
    Ok(plan.run(sampler, options, false, &streams.job(Job::Estimate)))
}
