//! The stored form of a shard: one line of JSON.

use std::path::Path;

use num_bigint::BigInt;
use serde::{Deserialize, Serialize};
use vsets_counting::{Piece, Shard, Share};
use vsets_graph_core::io::read_bytes;

use crate::failure::{Failure, Outcome};
use crate::input;
use crate::numbers::{fraction, integer};
use crate::subject::Subject;

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct ShardFile {
    version: u64,
    #[serde(flatten)]
    pub subject: Subject<String>,
    exact: bool,
    /// Always null: a shard's part must not pass for the total.
    count: Option<String>,
    log10: Option<f64>,
    method: String,
    pub seed: u64,
    pub seconds: f64,
    shard: usize,
    shards: usize,
    job: String,
    split: String,
    piece: StoredPiece,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum StoredPiece {
    Exact { factor: String, sums: Vec<String> },
    Estimated { ln_factor: f64, samples: Box<vsets_sis::Shard> },
}

impl ShardFile {
    pub fn new(shard: Shard, subject: &Subject, seed: u64, seconds: f64) -> Self {
        let piece = match shard.piece {
            Piece::Exact { factor, sums } => StoredPiece::Exact {
                factor: factor.to_string(),
                sums: sums.iter().map(BigInt::to_string).collect(),
            },
            Piece::Estimated { ln_factor, samples, .. } => {
                StoredPiece::Estimated { ln_factor, samples }
            }
        };
        Self {
            version: VERSION,
            subject: subject.named(subject.of.to_owned()),
            exact: matches!(piece, StoredPiece::Exact { .. }),
            count: None,
            log10: None,
            method: "shard".into(),
            seed,
            seconds,
            shard: shard.share.number(),
            shards: shard.share.count(),
            job: shard.job,
            split: shard.split,
            piece,
        }
    }

    pub fn to_shard(&self) -> Result<Shard, String> {
        let (number, count) = (self.shard, self.shards);
        let share = Share::new(number, count)
            .ok_or_else(|| format!("there is no shard {number}/{count}"))?;
        let damaged = |text: &str| format!("{text:?} is not a number");
        let piece = match &self.piece {
            StoredPiece::Exact { factor, sums } => Piece::Exact {
                factor: fraction(factor).ok_or_else(|| damaged(factor))?,
                sums: sums
                    .iter()
                    .map(|sum| integer(sum).ok_or_else(|| damaged(sum)))
                    .collect::<Result<_, _>>()?,
            },
            StoredPiece::Estimated { ln_factor, samples } => Piece::Estimated {
                ln_factor: *ln_factor,
                vertices: self.subject.vertices,
                samples: samples.clone(),
            },
        };
        Ok(Shard { share, job: self.job.clone(), split: self.split.clone(), piece })
    }

    /// The first of the stored options in which this differs from `other`, with both values.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let fields = |file: &Self| {
            let Subject { of, vertices, edges, weighted, .. } = &file.subject;
            [
                ("of", of.clone()),
                ("vertices", vertices.to_string()),
                ("edges", edges.to_string()),
                ("weighted", weighted.to_string()),
                ("shards", file.shards.to_string()),
                ("exact", file.exact.to_string()),
                // An exact count does not depend on the seed.
                ("seed", if file.exact { String::new() } else { file.seed.to_string() }),
            ]
        };
        let ((name, ours), (_, theirs)) =
            fields(self).into_iter().zip(fields(other)).find(|(ours, theirs)| ours != theirs)?;
        Some(format!("`{name}` is {ours} here and {theirs} there"))
    }

    /// Each shard in a file, with its place as `file:line`. An empty file has none.
    pub fn read_all(path: &Path) -> Outcome<Vec<(String, Self)>> {
        let name = input::file_name(path);
        let bytes =
            read_bytes(input::open(path)?).map_err(|error| Failure::Input(error.in_file(&name)))?;
        // Files that were joined each bring their own byte-order mark.
        let text = String::from_utf8_lossy(&bytes).replace('\u{feff}', "");
        let mut values = serde_json::Deserializer::from_str(&text).into_iter::<serde_json::Value>();
        let (mut shards, mut line, mut end) = (Vec::new(), 1, 0);
        while let Some(value) = values.next() {
            let not_json = |error: serde_json::Error| {
                Failure::input(format!("{name}:{}: not the JSON of a shard: {error}", error.line()))
            };
            let value = value.map_err(not_json)?;
            line += text[end..values.byte_offset()].matches('\n').count();
            end = values.byte_offset();
            let place = format!("{name}:{line}");
            let fault = |cause: &dyn std::fmt::Display| Failure::input(format!("{place}: {cause}"));
            let shard = match (value["version"].as_u64(), value.get("shard")) {
                (Some(VERSION), Some(_)) => {
                    Self::deserialize(value).map_err(|error| fault(&error))?
                }
                (Some(version), Some(_)) => {
                    return Err(fault(&format!("shards of version {version} need a newer vsets")));
                }
                _ => {
                    return Err(fault(
                        &"this is not a shard; `vsets count --shard I/N` makes them",
                    ));
                }
            };
            shards.push((place, shard));
        }
        Ok(shards)
    }
}
