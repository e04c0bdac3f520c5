//! The stored form of a shard.

use serde::{Deserialize, Serialize};
use vsets_exact::{BigInt, Rational, Share, Sizing};
use vsets_sis::SizeEstimate;

use crate::question::{Scope, Subject};
use crate::questions::{Piece, Shard, SizeSamples};

/// The latest version. Shards of a total need nothing of it, and are written as version 1.
pub const SHARD_VERSION: u64 = 2;
/// `BigInt`'s own parser takes quadratic time, so longer numbers are read in halves.
const MAX_PARSED_DIGITS: usize = 8192;

/// A shard, with the fields of `vsets count --shard`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredShard {
    version: u64,
    #[serde(flatten)]
    subject: Subject,
    exact: bool,
    /// Always null: a shard's part must not pass for the total.
    count: Option<String>,
    log10: Option<f64>,
    method: String,
    seed: u64,
    /// The time that it took.
    pub seconds: f64,
    shard: usize,
    shards: usize,
    job: String,
    split: String,
    piece: StoredPiece,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum StoredPiece {
    Exact {
        factor: String,
        sums: Vec<String>,
    },
    ExactSizes {
        factor: String,
        alone: Vec<String>,
        sums: Vec<Vec<String>>,
        fixed: usize,
        left_of: Option<usize>,
        weight: String,
    },
    Estimated {
        ln_factor: f64,
        samples: Box<vsets_sis::Shard>,
    },
    EstimatedSizes {
        ln_factor: f64,
        samples: Box<vsets_sis::Shard>,
        complete: bool,
        sizes: Vec<(usize, f64, f64, [f64; 2])>,
    },
}

impl StoredShard {
    /// The stored form of a shard that took this long.
    pub fn new(shard: Shard, seconds: f64) -> Self {
        let texts = |numbers: &Vec<BigInt>| numbers.iter().map(BigInt::to_string).collect();
        let exact = !matches!(shard.piece, Piece::Estimated { .. });
        let piece = match shard.piece {
            Piece::Exact { factor, sums } => {
                StoredPiece::Exact { factor: factor.to_string(), sums: texts(&sums) }
            }
            Piece::ExactSizes(piece) => {
                let Sizing { fixed, left_of, weight } = &piece.sizing;
                let (factor, weight) = (piece.factor.to_string(), weight.to_string());
                let (alone, sums) = (texts(&piece.alone), piece.sums.iter().map(texts).collect());
                StoredPiece::ExactSizes {
                    factor,
                    alone,
                    sums,
                    fixed: *fixed,
                    left_of: *left_of,
                    weight,
                }
            }
            Piece::Estimated { ln_factor, samples, sizes: None } => {
                StoredPiece::Estimated { ln_factor, samples }
            }
            Piece::Estimated {
                ln_factor,
                samples,
                sizes: Some(SizeSamples { complete, found }),
            } => {
                let sizes = found
                    .iter()
                    .map(|it| (it.size, it.ln_value, it.relative_error, it.ln_interval));
                StoredPiece::EstimatedSizes { ln_factor, samples, complete, sizes: sizes.collect() }
            }
        };
        let Shard { subject, scope, share, seed, job, split, .. } = shard;
        let (version, method) =
            (if scope == Scope::Total { 1 } else { SHARD_VERSION }, "shard".into());
        let (shard, shards, count, log10) = (share.number(), share.count(), None, None);
        Self {
            version,
            subject,
            exact,
            count,
            log10,
            method,
            seed,
            seconds,
            shard,
            shards,
            job,
            split,
            piece,
        }
    }

    /// The shard, or what is wrong with it.
    pub fn open(&self) -> Result<Shard, String> {
        let Self { subject, seed, shard, shards, job, split, piece, .. } = self.clone();
        let share = Share::new(shard, shards)
            .ok_or_else(|| format!("there is no shard {shard}/{shards}"))?;
        let integers =
            |texts: &Vec<String>| texts.iter().map(|text| integer(text)).collect::<Result<_, _>>();
        let is_total = matches!(piece, StoredPiece::Exact { .. } | StoredPiece::Estimated { .. });
        let piece = match piece {
            StoredPiece::Exact { factor, sums } => {
                Piece::Exact { factor: fraction(&factor)?, sums: integers(&sums)? }
            }
            StoredPiece::ExactSizes { fixed, left_of, .. }
                if fixed.max(left_of.unwrap_or(0)) > subject.vertices.max(subject.edges) =>
            {
                return Err("its sets are larger than its graph".into());
            }
            StoredPiece::ExactSizes { factor, alone, sums, fixed, left_of, weight } => {
                let (factor, alone) = (fraction(&factor)?, integers(&alone)?);
                let sums = sums.iter().map(integers).collect::<Result<_, _>>()?;
                let sizing = Sizing { fixed, left_of, weight: fraction(&weight)? };
                Piece::ExactSizes(Box::new(vsets_exact::Piece { factor, alone, sums, sizing }))
            }
            StoredPiece::Estimated { ln_factor, samples } => {
                Piece::Estimated { ln_factor, samples, sizes: None }
            }
            StoredPiece::EstimatedSizes { ln_factor, samples, complete, sizes } => {
                let size = |(size, ln_value, relative_error, ln_interval)| SizeEstimate {
                    size,
                    ln_value,
                    relative_error,
                    ln_interval,
                };
                let found = sizes.into_iter().map(size).collect();
                Piece::Estimated {
                    ln_factor,
                    samples,
                    sizes: Some(SizeSamples { complete, found }),
                }
            }
        };
        let scope =
            subject.size.map_or(if is_total { Scope::Total } else { Scope::BySize }, Scope::Size);
        Ok(Shard { subject, scope, share, seed, job, split, piece })
    }
}

fn integer(text: &str) -> Result<BigInt, String> {
    let (digits, damaged) =
        (text.strip_prefix('-').unwrap_or(text), || format!("{text:?} is not a number"));
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(damaged());
    } else if digits.len() <= MAX_PARSED_DIGITS {
        return text.parse().map_err(|_| damaged());
    }
    let (high, low) = digits.split_at(digits.len() / 2);
    let magnitude = integer(high)? * BigInt::from(10).pow(low.len() as u32) + integer(low)?;
    Ok(if digits.len() < text.len() { -magnitude } else { magnitude })
}

/// Reads `p` or `p/q` as it stands, since reducing it would take quadratic time.
fn fraction(text: &str) -> Result<Rational, String> {
    let (top, bottom) = text.split_once('/').unwrap_or((text, "1"));
    let bottom = integer(bottom).ok().filter(|it| *it > BigInt::ZERO);
    Ok(Rational::new_raw(integer(top)?, bottom.ok_or_else(|| format!("{text:?} is not a number"))?))
}

#[test]
fn long_integers_read_back() {
    let long = BigInt::from(-7).pow(30_001) * BigInt::from(10).pow(9000);
    assert_eq!(integer(&long.to_string()), Ok(long));
    assert!(["", "-", "1-", "1/0", "1/-2"].map(fraction).iter().all(Result::is_err));
}
