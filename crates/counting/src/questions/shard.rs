//! Splits a count between runs that have no contact.

use rand::Rng;
use sha2::{Digest, Sha256};
use vsets_exact::{BigInt, Rational, Share, Weights};
use vsets_graph_core::{Control, random};
use vsets_sis::SizeEstimate;

use super::sizes::{estimate_by_size, estimate_size};
use super::total::to_sample;
use crate::answer::Error;
use crate::options::{Method, Options, Precision};
use crate::policy::{Need, Policy};
use crate::question::{Question, Scope, Subject};

/// A shard's own estimate of sizes is no rougher than this, or its checks would be weak.
const MAX_SIZE_ERROR: f64 = 0.05;

/// One part of a count.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shard {
    /// What it is a part of.
    pub subject: Subject,
    /// Which counts are wanted.
    pub scope: Scope,
    /// Which part it is.
    pub share: Share,
    /// The seed of an estimate.
    pub seed: u64,
    /// A hash of the graph, the question and the options.
    pub job: String,
    /// A hash of the way the job was split.
    pub split: String,
    /// What it found.
    pub piece: Piece,
}

/// What a shard found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Piece {
    /// The total is the product of all shards' factors and of the sums of their `sums`.
    Exact {
        /// The count of what this shard did alone.
        factor: Rational,
        /// Its part of the count of each component that the shards shared.
        sums: Vec<BigInt>,
    },
    /// The same with polynomials.
    ExactSizes(Box<vsets_exact::Piece>),
    /// The total is e^`ln_factor` times what the shards' samples estimate.
    #[non_exhaustive]
    Estimated {
        /// The logarithm of what was not sampled.
        ln_factor: f64,
        /// This shard's samples.
        samples: Box<vsets_sis::Shard>,
        /// Its estimates of sizes, if those are wanted.
        sizes: Option<SizeSamples>,
    },
}

/// One shard's estimates of sizes, which are independent of the others'.
#[derive(Clone, Debug, PartialEq)]
pub struct SizeSamples {
    /// Whether it was not cut short.
    pub complete: bool,
    /// The sizes that it reached, in increasing order.
    pub found: Vec<SizeEstimate>,
}

/// Does one share of [`count`](crate::count). See [`Shard::new`].
pub fn count_shard(
    question: &Question<'_>,
    share: Share,
    options: &Options,
    control: &Control,
) -> Result<Shard, Error> {
    Shard::new(question, Scope::Total, share, options, control)
}

impl Shard {
    /// Does one share of a count. The split depends on the question, the method, the precision, the
    /// seed and the number of shares, and never on the time limit, the memory or the threads.
    ///
    /// Under [`Method::Auto`] the count is exact if each share fits [`Options::exact_seconds`].
    pub fn new(
        question: &Question<'_>,
        scope: Scope,
        share: Share,
        options: &Options,
        control: &Control,
    ) -> Result<Self, Error> {
        question.refuse_optimal(Some("shards"))?;
        // A time limit must not move the choice of method, on which all shards have to agree.
        let (control, estimate_time_limit) =
            (options.control(control), options.estimate_time_limit);
        let estimate_time_limit = estimate_time_limit.filter(|_| options.time_limit.is_none());
        let options = &Options { time_limit: None, estimate_time_limit, ..options.clone() };
        let need = if scope == Scope::Total { Need::Total } else { Need::Sizes };
        let mut policy = Policy::new(question, need, options, &control)?;
        let taken = match scope {
            Scope::Total => None,
            Scope::BySize => Some(usize::MAX),
            Scope::Size(size) => Some(policy.model.taken_at(size).unwrap_or(0)),
        };
        let seconds = policy.seconds * share.count() as f64;
        let exact = policy
            .within(seconds, &policy.model, |solver, model| solver.share(model, taken, share))?;
        let mut split = Sha256::new();
        let piece = match exact.map(|((piece, numbers), _)| (piece, absorb(&mut split, numbers)).0)
        {
            None => estimate(&mut policy, scope, share)?,
            Some(piece) if taken.is_some() => Piece::ExactSizes(Box::new(piece)),
            Some(vsets_exact::Piece { factor, alone, sums, .. }) => {
                let (top, bottom) = factor.into_raw();
                Piece::Exact {
                    factor: Rational::new_raw(top * &alone[0], bottom),
                    sums: sums.concat(),
                }
            }
        };
        let estimated = matches!(piece, Piece::Estimated { .. }).then_some(options);
        let (subject, job) =
            (Subject::new(question, scope), job_hash(question, scope, share, estimated));
        Ok(Self {
            subject,
            scope,
            share,
            seed: options.estimate.seed,
            job,
            split: hex(split),
            piece,
        })
    }

    /// Whether it did all of its share. An estimate that was cut short can still be merged.
    pub fn is_complete(&self) -> bool {
        !matches!(&self.piece, Piece::Estimated { samples, sizes, .. }
            if !samples.is_complete() || sizes.as_ref().is_some_and(|sizes| !sizes.complete))
    }
}

fn estimate(policy: &mut Policy<'_, '_>, scope: Scope, share: Share) -> Result<Piece, Error> {
    let (index, shards) = (share.number() as u64 - 1, share.count() as u64);
    let mut options = policy.options.for_estimators();
    let total = policy.divide(|solver, model| solver.total(model))?;
    let sampled = to_sample(&total.hard, &total.found, policy.options);
    let samples = sampled.family().estimate_shard(index, shards, &options, &policy.timed())?;
    let mut sizes = None;
    if scope != Scope::Total {
        let rough = (options.relative_error * (shards as f64).sqrt()).min(MAX_SIZE_ERROR);
        options.relative_error = options.relative_error.max(rough);
        options.seed = random::stream(options.seed, &[index]).next_u64();
        let division = policy.divide(|solver, model| solver.by_size(model))?;
        let (stopped, found) = match scope {
            Scope::Size(size) => {
                let report = estimate_size(policy, &division, size, &options)?;
                let found = report.estimate.iter().map(|it| SizeEstimate {
                    size,
                    ln_value: it.ln_value,
                    relative_error: it.relative_error,
                    ln_interval: it.ln_interval,
                });
                (report.stopped, found.collect())
            }
            _ => {
                estimate_by_size(policy, &division, &options).map(|it| (it.stopped(), it.sizes))?
            }
        };
        sizes = Some(SizeSamples { complete: stopped.is_none(), found });
    }
    Ok(Piece::Estimated { ln_factor: sampled.ln_factor, samples: Box::new(samples), sizes })
}

fn absorb(hasher: &mut Sha256, numbers: impl IntoIterator<Item = usize>) {
    numbers.into_iter().for_each(|number| hasher.update((number as u64).to_le_bytes()));
}

fn hex(hasher: Sha256) -> String {
    hasher.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The options matter only to an estimate.
fn job_hash(
    question: &Question<'_>,
    scope: Scope,
    share: Share,
    estimated: Option<&Options>,
) -> String {
    let Question { graph, of, weights, .. } = question;
    let mut hasher = Sha256::new_with_prefix(format!("{} {scope:?}", of.concept().name()));
    absorb(
        &mut hasher,
        [share.count(), graph.vertex_count(), graph.edge_count(), graph.loops().len()],
    );
    absorb(&mut hasher, graph.edges().flat_map(|(u, v)| [u, v]).chain(graph.loops()));
    let listed = weights.listed().unwrap_or(usize::from(**weights != Weights::Unit));
    (0..listed).flat_map(|v| weights.of(v)).for_each(|weight| hasher.update(format!("{weight},")));
    if let Some(Options { method, estimate, .. }) = estimated {
        let Precision { relative_error, samples, confidence, seed, .. } = estimate;
        let sequential = *method == Method::Sequential;
        hasher.update(format!("{sequential} {relative_error} {samples:?} {confidence} {seed}"));
    }
    hex(hasher)
}
