//! Random independent sets, by rejection from the annealer's chains.
//!
//! A chain's last set is kept with chance W / cap. Kept sets would follow the wanted law exactly
//! if no W were above the cap, which is the largest that the estimate of the total has met.

use std::collections::VecDeque;

use rand::RngExt;
use rand::seq::SliceRandom;
use vsets_graph_core::random::Random;
use vsets_graph_core::{Control, Graph, Stopped, VertexSet};

use super::ladder::Ladder;
use super::watch::Trial;
use crate::anneal::lanes::{LANES, members};
use crate::batches::{Job, Streams};
use crate::family::Family;
use crate::problem::Problem;
use crate::survey::Stake;
use crate::{Error, Options, Report};

/// An endless stream of approximately random independent sets, or none if trust was not earned.
///
/// It ends with an error when its control stops it.
pub struct Samples {
    /// The report that the trust rests on. With a size, its figures are for tilted weights.
    pub report: Report,
    source: Option<Rejection>,
    ready: VecDeque<VertexSet>,
    batches: u64,
    seed: u64,
    control: Control,
}

impl Samples {
    /// Set if the estimate that the trust rests on was cut short, or the stream has been stopped.
    pub fn stopped(&self) -> Option<Stopped> {
        self.report.stopped
    }
}

struct Rejection {
    trial: Trial,
    ln_cap: f64,
    size: Option<usize>,
    /// The caller's number of each vertex, and how many the caller has.
    original: Vec<usize>,
    universe: usize,
}

/// Draws independent sets, of one `size` if given, about in proportion to their weights.
///
/// The other arguments are those of [`estimate`](crate::estimate), but the annealer is always
/// used. The total variation distance from the true law is about the share of the total that lies
/// in weights larger than any that the estimate met: typically below 0.1%.
pub fn sample(
    graph: &Graph,
    ln_weights: &[f64],
    size: Option<usize>,
    options: &Options,
    control: &Control,
) -> Result<Samples, Error> {
    Family::independent_sets(graph, ln_weights).sample(size, options, control)
}

impl Family<'_> {
    /// As [`sample`], for any family.
    pub fn sample(
        self,
        size: Option<usize>,
        options: &Options,
        control: &Control,
    ) -> Result<Samples, Error> {
        options.validate()?;
        let problem = Problem::of(self)?;
        let original = problem.original.clone();
        let options = Options { keep_weights: true, ..*options };
        let mut ladder =
            Ladder::new(problem, Stake::Total(options.relative_error), &options, control);
        let rung = match size {
            Some(size) => ladder.aim(size),
            None => Ok(ladder.rung(0.0, &options, usize::MAX)),
        };
        let (report, source) = match rung.map(|rung| rung.trial) {
            Ok(mut trial) => {
                trial.ensure_typical(&Streams::new(options.seed, control));
                let seen = std::mem::take(&mut trial.report.ln_weights);
                let ln_largest = seen.into_iter().fold(f64::NEG_INFINITY, f64::max);
                let ln_cap = trial.mixing.map_or(ln_largest, |mixing| mixing.ln_largest);
                let (report, universe) = (trial.report.clone(), self.ln_weights.len());
                let source = Rejection { trial, ln_cap, size, original, universe };
                (report.clone(), report.estimate.is_ok().then_some(source))
            }
            Err(refusal) => (*refusal, None),
        };
        let (seed, control) = (options.seed, control.clone());
        Ok(Samples { report, source, ready: VecDeque::new(), batches: 0, seed, control })
    }
}

impl Rejection {
    fn batch(&self, random: &mut Random, control: &Control) -> Result<Vec<VertexSet>, Stopped> {
        let mut sets = Vec::new();
        for (chains, within) in self.trial.draw(random, control)? {
            let (ln_weights, sizes) = (within.keep(chains.corrected_ln_weights()), chains.sizes());
            let states = chains.states();
            for lane in 0..LANES {
                let fits = self.size.is_none_or(|size| size == sizes[lane] as usize);
                if fits && random.random::<f64>() < (ln_weights[lane] - self.ln_cap).exp() {
                    let vertices = members(&states, lane).into_iter().map(|v| self.original[v]);
                    sets.push(VertexSet::from_vertices(self.universe, vertices));
                }
            }
        }
        // Otherwise the first sets would favour the first cell.
        sets.shuffle(random);
        Ok(sets)
    }
}

impl Iterator for Samples {
    type Item = Result<VertexSet, Stopped>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            let source = self.source.as_ref()?;
            let streams = Streams::new(self.seed, &self.control).job(Job::Observation);
            let wave = rayon::current_num_threads() as u64 * (1 + self.batches / 16).min(8);
            let numbers = self.batches..self.batches + wave;
            self.batches = numbers.end;
            match streams.collect(numbers, |random| source.batch(random, &self.control)) {
                Ok(batches) => self.ready.extend(batches.into_iter().flatten()),
                Err(stopped) => {
                    (self.source, self.report.stopped) = (None, Some(stopped));
                    return Some(Err(stopped));
                }
            }
        }
        self.ready.pop_front().map(Ok)
    }
}
