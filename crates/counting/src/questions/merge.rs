//! Puts a count together from its shards.

use vsets_exact::{Engines, Rational, Sizing, sum_of};
use vsets_graph_core::Stopped;
use vsets_graph_core::log_space::ln_sum;
use vsets_sis::{BySize, Doubt, Report};

use super::shard::{Piece, Shard};
use super::size_estimates::{of_one_size, pool};
use crate::answer::Answer;
use crate::question::Scope;
use crate::sampled::complete;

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
    /// [`merge_by_size`] was given the shards of a total, or of one size.
    #[error("the shards are not of a count by size")]
    NotBySize,
    /// The samples of the shards do not fit together.
    #[error(transparent)]
    Estimate(#[from] vsets_sis::Error),
}

/// The total, or the count of one size, from its shards in any order. An exact count needs them
/// all; an estimate passes the usual checks, and only gets a wider interval from missing ones.
pub fn merge(shards: &[Shard]) -> Result<Answer<Rational, Report>, MergeError> {
    Ok(match (combine(shards)?, shards[0].subject.size) {
        (Answer::Exact(counts, engines), None) => Answer::Exact(sum_of(&counts), engines),
        (Answer::Exact(counts, engines), Some(size)) => {
            Answer::Exact(counts.into_iter().nth(size).unwrap_or_default(), engines)
        }
        (Answer::Estimated(found), None) => Answer::Estimated(found.report),
        (Answer::Estimated(found), _) => {
            Answer::Estimated(of_one_size(found.report, found.sizes.first()))
        }
    })
}

/// Like [`merge`], for the count of each size.
pub fn merge_by_size(shards: &[Shard]) -> Result<Answer<Vec<Rational>, BySize>, MergeError> {
    let merged = combine(shards)?;
    (shards[0].scope == Scope::BySize).then_some(merged).ok_or(MergeError::NotBySize)
}

fn combine(shards: &[Shard]) -> Result<Answer<Vec<Rational>, BySize>, MergeError> {
    let first = shards.first().ok_or(MergeError::Empty)?;
    let mut positions = vec![None; first.share.count()];
    let (mut pieces, mut all_samples, mut all_sizes) = (Vec::new(), Vec::new(), Vec::new());
    for (position, shard) in shards.iter().enumerate() {
        if shard.job != first.job || shard.share.count() != first.share.count() {
            return Err(MergeError::OtherJob(position));
        } else if let Some(earlier) = positions[shard.share.number() - 1].replace(position) {
            return Err(MergeError::Duplicate([earlier, position]));
        }
        match &shard.piece {
            Piece::Exact { factor, sums } => pieces.push(vsets_exact::Piece {
                factor: factor.clone(),
                alone: vec![1.into()],
                sums: sums.iter().map(|sum| vec![sum.clone()]).collect(),
                sizing: Sizing {
                    fixed: 0,
                    left_of: None,
                    weight: Rational::from_integer(1.into()),
                },
            }),
            Piece::ExactSizes(piece) => pieces.push((**piece).clone()),
            Piece::Estimated { samples, sizes, .. } => {
                all_samples.push((**samples).clone());
                all_sizes.extend(sizes.iter().map(|it| &it.found[..]).filter(|it| !it.is_empty()));
            }
        }
        let is_unlike = |last: &vsets_exact::Piece| {
            !all_samples.is_empty() || last.sums.len() != pieces[0].sums.len()
        };
        if shard.split != first.split || pieces.last().is_some_and(is_unlike) {
            return Err(MergeError::OtherSplit(position));
        }
    }
    if let Piece::Estimated { ln_factor, .. } = first.piece {
        let mut report =
            complete(vsets_sis::merge(&all_samples)?, ln_factor, first.subject.vertices);
        report.stopped = report
            .stopped
            .or((!shards.iter().all(Shard::is_complete)).then_some(Stopped::TimeLimit));
        let mut sizes = pool(&all_sizes);
        // The sizes and the total come from surveys of their own, and one may have seen more.
        let ln_least = ln_sum(sizes.iter().map(|it| 2.0 * it.ln_interval[0] - it.ln_value));
        if report.estimate.as_ref().is_ok_and(|it| ln_least > 2.0 * it.ln_interval[1] - it.ln_value)
        {
            report.estimate = Err(Doubt::Disagreement);
        }
        sizes.retain(|_| report.estimate.is_ok());
        return Ok(Answer::Estimated(BySize { report, sizes }));
    }
    let missing: Vec<usize> =
        (1..=positions.len()).filter(|it| positions[it - 1].is_none()).collect();
    match missing.is_empty() {
        true => Ok(Answer::Exact(vsets_exact::Piece::merge(&pieces), Engines::default())),
        false => Err(MergeError::Missing(missing)),
    }
}
