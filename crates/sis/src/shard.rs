//! One estimate, split among processes that never talk to each other.
//!
//! Every shard makes the same plan, without looking at the clock, and then draws its share of the
//! samples from streams of its own. The weights are judged only when they are merged.

use std::collections::BTreeSet;

use rand::Rng;
use vsets_graph_core::random::stream;
use vsets_graph_core::{Control, Graph, Stopped};

use crate::batches::{Job, Streams};
use crate::driver::{Plan, Source};
use crate::family::{Family, Rule};
use crate::planner::{Planner, Setback};
use crate::problem::Problem;
use crate::slides::Sampler;
use crate::survey::{Stake, Survey};
use crate::tally::Tally;
use crate::total::ATTEMPTS;
use crate::verdict::Terms;
use crate::{Doubt, Error, Estimator, Method, Options, Report};

/// Shards cannot sample on until the error is met, so they draw this many times what is foreseen.
const MARGIN: f64 = 1.25;
/// The draws that foresee the variance of the sequential sampler.
const SEQUENTIAL_PILOT: u64 = 1024;

/// One part of an estimate. With the feature `serde` it can be stored.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Shard {
    index: u64,
    shards: u64,
    /// A hash of the graph, the weights, the options and the number of shards.
    job: String,
    confidence: f64,
    terms: Terms,
    /// Why there was no plan.
    doubt: Option<Doubt>,
    tally: Tally,
    complete: bool,
}

impl Shard {
    /// Whether it drew all of its share. One that was cut short can still be merged.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// The number of samples that it holds.
    pub fn samples(&self) -> u64 {
        self.tally.count()
    }
}

/// Draws the part `index`, counted from 0, of an estimate that is split into `shards`.
///
/// The other arguments are those of [`estimate`](crate::estimate), and all shards need the same.
pub fn estimate_shard(
    graph: &Graph,
    ln_weights: &[f64],
    index: u64,
    shards: u64,
    options: &Options,
    control: &Control,
) -> Result<Shard, Error> {
    Family::independent_sets(graph, ln_weights).estimate_shard(index, shards, options, control)
}

impl Family<'_> {
    /// As [`estimate_shard`], for any family.
    pub fn estimate_shard(
        self,
        index: u64,
        shards: u64,
        options: &Options,
        control: &Control,
    ) -> Result<Shard, Error> {
        options.validate()?;
        if index >= shards {
            return Err(Error::NoSuchShard { index, shards });
        } else if options.method == Method::Sequential && self.rule != Rule::Conflicts {
            return Err(Error::SequentialGroups);
        }
        let streams = Streams::new(options.seed, control);
        let survey =
            Survey::new(Problem::of(self)?, Stake::Total(options.relative_error), &streams);
        let mut shard = Shard {
            index,
            shards,
            job: fingerprint(&survey.problem, options, shards),
            confidence: options.confidence,
            terms: Terms::new(Estimator::Bounds, survey.bounds),
            doubt: None,
            tally: Tally::default(),
            complete: !survey.findings.hurried,
        };
        let outcome = if survey.bounds.meet() {
            Ok(())
        } else if options.method == Method::Sequential {
            let sampler = Sampler::weighted(self.graph, self.ln_weights);
            let mut plan = survey.plan_sequential(options, &streams);
            let mut pilot = Tally::default();
            let samples = options.samples.map_or(SEQUENTIAL_PILOT, |_| 0);
            let piloted = plan.draw(&sampler, 0..samples, &streams.job(Job::Tuning), &mut pilot);
            plan.relative_variance = pilot.relative_variance();
            piloted
                .and_then(|()| shard.draw(&plan, &sampler, options, &streams))
                .map_err(Setback::from)
        } else {
            let mut planner = Planner::new(&survey, options);
            planner.ignore_clock();
            let mut plan = planner.plan(0, &streams);
            for attempt in 1..ATTEMPTS {
                if matches!(plan, Err(Setback::Doubt(_))) {
                    plan = planner.plan(attempt, &streams);
                }
            }
            plan.and_then(|plan| Ok(shard.draw(&plan, &planner, options, &streams)?))
        };
        match outcome {
            Ok(()) => {}
            Err(Setback::Doubt(doubt)) => shard.doubt = Some(doubt),
            Err(Setback::Stopped(_)) => shard.complete = false,
        }
        Ok(shard)
    }
}

impl Shard {
    fn draw(
        &mut self,
        plan: &Plan,
        source: &dyn Source,
        options: &Options,
        streams: &Streams,
    ) -> Result<(), Stopped> {
        // The log-normal reading needs the single weights, which a shard does not store.
        self.terms = Terms { log_normal: false, ..plan.terms };
        let foreseen = plan.samples_for(options.relative_error / MARGIN.sqrt());
        let samples = match options.samples {
            Some(samples) => samples / self.shards + u64::from(self.index < samples % self.shards),
            None => foreseen
                .div_ceil(self.shards)
                .div_ceil(plan.batch_size)
                .saturating_mul(plan.batch_size),
        };
        plan.draw(source, 0..samples, &streams.job(Job::Shard).child(self.index), &mut self.tally)
    }
}

/// Combines shards of one estimate, and applies the checks of [`estimate`](crate::estimate).
///
/// Missing or incomplete shards only widen the interval; the report then counts as cut short.
pub fn merge(shards: &[Shard]) -> Result<Report, Error> {
    let mut shards: Vec<_> = shards.iter().collect();
    shards.sort_by_key(|shard| shard.index);
    let first = *shards.iter().max_by_key(|shard| shard.samples()).ok_or(Error::NoShards)?;
    Options { confidence: first.confidence, ..Options::default() }.validate()?;
    let mut seen = BTreeSet::new();
    let mut tally = Tally::default();
    for shard in &shards {
        if shard.job != first.job {
            return Err(Error::ForeignShard);
        } else if !seen.insert(shard.index) {
            return Err(Error::RepeatedShard { index: shard.index });
        }
        tally.merge(&shard.tally);
    }
    let whole = shards.len() as u64 == first.shards && shards.iter().all(|shard| shard.complete);
    let estimate = match shards.iter().find_map(|shard| shard.doubt) {
        Some(doubt) => Err(doubt),
        None if tally.count() == 0 && !first.terms.bounds.meet() => Err(Doubt::TooFewSamples),
        None => first.terms.judge(&tally, first.confidence),
    };
    Ok(Report {
        stopped: (!whole).then_some(Stopped::TimeLimit),
        ..Report::of(first.terms.bounds, estimate)
    })
}

/// The same on every machine. Weights are rounded, since logarithms may differ in the last place.
fn fingerprint(problem: &Problem, options: &Options, shards: u64) -> String {
    let Options { method, relative_error, samples, confidence, seed, keep_weights: _ } = *options;
    let mut words = vec![shards, method as u64, samples.unwrap_or(0)];
    words.extend([relative_error, confidence].map(f64::to_bits));
    words.extend(
        problem.ln_weights.iter().map(|&ln_weight| u64::from((ln_weight as f32).to_bits())),
    );
    words.extend(problem.groups.as_ref().map(|groups| groups.rule as u64));
    words.extend(problem.links().edges().map(|(u, v)| (u as u64) << 32 | v as u64));
    format!("{:016x}", stream(seed, &words).next_u64())
}
