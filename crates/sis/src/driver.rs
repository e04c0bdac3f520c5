//! Draws batches from any estimator until the stopping rule is met.

use std::ops::Range;

use vsets_graph_core::random::Random;
use vsets_graph_core::{Control, Stopped};

use crate::batches::Streams;
use crate::slides::{Guide, Sampler};
use crate::tally::Tally;
use crate::verdict::Terms;
use crate::{Options, Report};

/// An attempt is given up when it needs this many times the samples that its plan foresaw.
const OVERRUN: f64 = 12.0;
/// Sampling goes on while one weight makes up more than this share of the variance.
const LARGEST_SHARE: f64 = 0.3;
/// How often the samples are doubled to clear a doubt, once the error is small enough.
const DOUBLINGS: u32 = 3;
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
        let samples = (self.relative_variance / relative_error.powi(2))
            .max(4.0 * self.terms.unseen / relative_error);
        (samples as u64).max(self.fewest_samples)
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

    /// Whether one weight makes up much of the error, the allowance for unseen ones included.
    fn rests_on_one(&self, tally: &Tally) -> bool {
        let measured = (tally.relative_error() / self.terms.error(tally)).powi(2);
        tally.largest_share() * measured > LARGEST_SHARE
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
            let needed = drawn * (self.terms.error(tally) / options.relative_error).powi(2);
            let doubted = self.terms.judge(tally, options.confidence).is_err();
            if replan && !self.hurried && (doubted || needed > OVERRUN * foreseen) {
                return Ok(());
            } else if needed > drawn {
                goal = (1.02 * needed).clamp(1.05 * drawn, 4.0 * drawn);
            } else if doublings < DOUBLINGS && (doubted || self.rests_on_one(tally)) {
                doublings += 1;
                goal = 2.0 * drawn;
            } else {
                return Ok(());
            }
        }
    }
}
