//! Splits a total between runs that have no contact, and puts it together again.

mod exact;

use num_bigint::BigInt;
use num_traits::Zero;
use sha2::{Digest, Sha256};
use vsets_graph_core::Control;
use vsets_sis::Report;

use crate::algebra::fraction::lowest_terms;
use crate::algebra::product;
use crate::instance::Instance;
use crate::meter::Halt;
use crate::periphery::Periphery;
use crate::remainder::{self, Remainder};
use crate::slice::Share;
use crate::solver::Engines;
use crate::{Answer, Error, Method, Options, Question, Rational, Weights};

/// One part of a total, from [`count_shard`].
#[derive(Clone, Debug, PartialEq)]
pub struct Shard {
    /// Which part it is.
    pub share: Share,
    /// A hash of the graph, the question and the options.
    pub job: String,
    /// A hash of the way the job was split.
    pub split: String,
    /// What it found.
    pub piece: Piece,
}

/// What a shard found.
#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    /// The total is the product of all shards' factors and of the sums of their `sums`.
    Exact {
        /// The count of what this shard did alone.
        factor: Rational,
        /// Its part of the count of each component that the shards shared.
        sums: Vec<BigInt>,
    },
    /// The total is e^`ln_factor` times what the shards' samples estimate.
    Estimated {
        /// The logarithm of what the reductions took out.
        ln_factor: f64,
        /// The vertices of the graph, which bound the rounding of `ln_factor`.
        vertices: usize,
        /// This shard's samples.
        samples: Box<vsets_sis::Shard>,
    },
}

/// Does one share of [`count`](crate::count). The split depends on the question, the method, the
/// precision, the seed and the number of shares, and never on the memory or the threads.
///
/// Under [`Method::Auto`] the count is exact if each share fits [`Options::exact_seconds`].
pub fn count_shard(
    question: &Question<'_>,
    share: Share,
    options: &Options,
    control: &Control,
) -> Result<Shard, Error> {
    let timed = options.estimate_control(control);
    let mut instance = Instance::new(question)?;
    let solver = instance.solver(options, control)?;
    let budget = solver.meter.budget * share.count() as f64;
    let mut split = Sha256::new();
    let finish = |piece, split: Sha256| {
        let job =
            job_hash(question, share, matches!(piece, Piece::Estimated { .. }).then_some(options));
        Ok(Shard { share, job, split: hex(split), piece })
    };
    if instance.constant.is_zero() {
        return finish(Piece::Exact { factor: Rational::zero(), sums: Vec::new() }, split);
    }
    if budget > 0.0 && !instance.is_too_long_for(budget) {
        // Once the shards have agreed on an exact count, none may give it up.
        let piece = solver.within(f64::INFINITY, |solver| {
            exact::piece(&instance, share, budget, &mut split, solver)
        });
        match piece {
            Err(Halt::Work) => {}
            piece => return finish(piece?, split),
        }
    }
    if instance.cliques && options.method != Method::Sequential {
        instance = Periphery::count(&instance, &solver)?.folded(options)?;
    }
    let Remainder { graph, ln_weights, ln_factor } = Remainder::of_total(&instance, options)?;
    let (index, shards) = (share.number() as u64 - 1, share.count() as u64);
    let samples = vsets_sis::estimate_shard(
        &graph,
        &ln_weights,
        index,
        shards,
        &options.for_estimators(),
        &timed,
    )?;
    let vertices = question.graph.vertex_count();
    finish(Piece::Estimated { ln_factor, vertices, samples: Box::new(samples) }, split)
}

fn absorb(hasher: &mut Sha256, numbers: impl IntoIterator<Item = usize>) {
    numbers.into_iter().for_each(|number| hasher.update((number as u64).to_le_bytes()));
}

fn hex(hasher: Sha256) -> String {
    hasher.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The options matter only to an estimate.
fn job_hash(question: &Question<'_>, share: Share, estimated: Option<&Options>) -> String {
    let Question { graph, of, weights } = question;
    let mut hasher = Sha256::new_with_prefix(of.concept().name());
    absorb(
        &mut hasher,
        [share.count(), graph.vertex_count(), graph.edge_count(), graph.loops().len()],
    );
    absorb(&mut hasher, graph.edges().flat_map(|(u, v)| [u, v]).chain(graph.loops()));
    let weights = match weights {
        Weights::Unit => &[],
        Weights::Fugacity(weight) => std::slice::from_ref(weight),
        Weights::PerVertex(weights) => &weights[..],
    };
    weights.iter().for_each(|weight| hasher.update(format!("{weight},")));
    if let Some(options) = estimated {
        let vsets_sis::Options { method, relative_error, samples, confidence, seed, .. } =
            options.for_estimators();
        let sequential = method == vsets_sis::Method::Sequential;
        hasher.update(format!(
            "{sequential} {relative_error} {} {confidence} {seed}",
            samples.unwrap_or(0)
        ));
    }
    hex(hasher)
}

/// Why shards cannot be merged. Positions are those in the list that was given.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MergeError {
    /// The list is empty.
    #[error("there are no shards")]
    Empty,
    /// The shard at this position does not belong with the first.
    #[error("the shards are of different graphs, options or numbers of shards")]
    OtherJob(usize),
    /// The shard at this position split the job otherwise than the first.
    #[error("the shards split the job differently; make them all with one version of the program")]
    OtherSplit(usize),
    /// The shards at these positions are the same share.
    #[error("the same shard is given twice")]
    Duplicate([usize; 2]),
    /// An exact count lacks the shares of these numbers.
    #[error("shards are missing")]
    Missing(Vec<usize>),
    /// The samples of the shards do not fit together.
    #[error(transparent)]
    Estimate(#[from] vsets_sis::Error),
}

/// The total from its shards, in any order. An exact count needs them all; an estimate passes the
/// usual checks, and only gets a wider interval from missing ones.
pub fn merge(shards: &[Shard]) -> Result<Answer<Rational, Report>, MergeError> {
    let first = shards.first().ok_or(MergeError::Empty)?;
    let mut positions = vec![None; first.share.count()];
    let (mut factors, mut totals, mut all_samples) = (Vec::new(), Vec::new(), Vec::new());
    for (position, shard) in shards.iter().enumerate() {
        if shard.job != first.job || shard.share.count() != first.share.count() {
            return Err(MergeError::OtherJob(position));
        } else if let Some(earlier) = positions[shard.share.number() - 1].replace(position) {
            return Err(MergeError::Duplicate([earlier, position]));
        }
        match (&shard.piece, &first.piece) {
            _ if shard.split != first.split => return Err(MergeError::OtherSplit(position)),
            (Piece::Exact { factor, sums }, Piece::Exact { sums: expected, .. })
                if sums.len() == expected.len() =>
            {
                factors.push(factor);
                totals.resize(sums.len(), BigInt::ZERO);
                totals.iter_mut().zip(sums).for_each(|(total, sum)| *total += sum);
            }
            (Piece::Estimated { samples, .. }, Piece::Estimated { .. }) => {
                all_samples.push((**samples).clone())
            }
            _ => return Err(MergeError::OtherSplit(position)),
        }
    }
    if let Piece::Estimated { ln_factor, vertices, .. } = first.piece {
        let report = vsets_sis::merge(&all_samples)?;
        return Ok(Answer::Estimated(remainder::complete(report, ln_factor, vertices)));
    }
    let missing: Vec<usize> = (1..)
        .zip(&positions)
        .filter(|(_, found)| found.is_none())
        .map(|(number, _)| number)
        .collect();
    if !missing.is_empty() {
        return Err(MergeError::Missing(missing));
    }
    let numerator = product(factors.iter().map(|factor| factor.numer().clone()).chain(totals));
    let denominator = product(factors.iter().map(|factor| factor.denom().clone()));
    Ok(Answer::Exact(lowest_terms(numerator, denominator, None), Engines::default()))
}
