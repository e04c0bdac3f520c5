//! `vsets merge`: the count from the shards of `count --shard`.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use vsets_counting::report::{CountReport, Finding, SHARD_VERSION, StoredShard};
use vsets_counting::{MergeError, Piece, Shard};
use vsets_graph_core::io::read_bytes;

use crate::failure::{Failure, Outcome};
use crate::question_args::outcome;
use crate::session::Session;
use crate::{count_text, input};

/// Combine the shards of `count --shard I/N` into the count
///
/// An exact count needs every shard, and names those that are missing. An estimate passes the
/// usual checks, and missing shards only widen its interval.
#[derive(clap::Args)]
pub struct Args {
    /// Files with the JSON of one or more shards, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

pub fn run(args: &Args, session: &Session) -> Outcome {
    let (mut places, mut shards, mut seconds) = (Vec::new(), Vec::new(), 0.0);
    for path in &args.files {
        let found = read_all(path)?;
        if found.is_empty() {
            let path = path.display();
            session.note(format_args!(
                "{path} is empty, as the output of a shard that was stopped is"
            ));
        }
        for (place, stored) in found {
            shards
                .push(stored.open().map_err(|cause| Failure::input(format!("{place}: {cause}")))?);
            seconds += stored.seconds;
            places.push(place);
        }
    }
    let located =
        |position: usize, cause: String| Failure::input(format!("{}: {cause}", places[position]));
    let first = shards.first().ok_or_else(|| Failure::input(MergeError::Empty))?;
    let count = first.share.count();
    let mut report = match CountReport::merged(&shards) {
        Ok(report) => report,
        Err(MergeError::Missing(numbers)) => {
            let mut report = CountReport::of(first.subject, Finding::Unfinished(None), first.seed);
            report.seconds = seconds;
            count_text::print(&report, session)?;
            let list: Vec<String> = numbers.iter().map(usize::to_string).collect();
            return Err(Failure::no_answer(format!(
                "{} of {count} shards are missing: {}",
                list.len(),
                list.join(",")
            )));
        }
        Err(error @ (MergeError::OtherJob(other) | MergeError::OtherSplit(other))) => {
            let detail = difference(&shards[other], first).unwrap_or_default();
            return Err(located(
                other,
                format!("this does not fit {}: {error}{detail}", places[0]),
            ));
        }
        Err(MergeError::Duplicate([earlier, later])) => {
            let number = shards[later].share.number();
            return Err(located(
                later,
                format!("shard {number}/{count} is already in {}", places[earlier]),
            ));
        }
        Err(error) => return Err(Failure::input(error)),
    };
    if shards.len() < count {
        let given = shards.len();
        session.note(format_args!(
            "only {given} of {count} shards were given, so the interval is wider"
        ));
    }
    report.seconds = seconds;
    count_text::print(&report, session)?;
    outcome(report.failure)
}

/// The first of the stored options in which two shards differ, with both values.
fn difference(ours: &Shard, theirs: &Shard) -> Option<String> {
    let fields = |Shard { subject, scope, share, seed, piece, .. }: &Shard| {
        let exact = !matches!(piece, Piece::Estimated { .. });
        [
            ("of", subject.of.concept().name().into()),
            ("vertices", subject.vertices.to_string()),
            ("edges", subject.edges.to_string()),
            ("weighted", subject.weighted.to_string()),
            ("size", format!("{scope:?}")),
            ("shards", share.count().to_string()),
            ("exact", exact.to_string()),
            // An exact count does not depend on the seed.
            ("seed", if exact { String::new() } else { seed.to_string() }),
        ]
    };
    let ((name, ours), (_, theirs)) =
        fields(ours).into_iter().zip(fields(theirs)).find(|(a, b)| a != b)?;
    Some(format!(" (`{name}` is {ours} here and {theirs} there)"))
}

/// Each shard in a file, with its place as `file:line`. An empty file has none.
fn read_all(path: &Path) -> Outcome<Vec<(String, StoredShard)>> {
    let name = input::file_name(path);
    let bytes =
        read_bytes(input::open(path)?).map_err(|error| Failure::Input(error.in_file(&name)))?;
    // Files that were joined each bring their own byte-order mark.
    let text = String::from_utf8_lossy(&bytes).replace('\u{feff}', "");
    let mut values = serde_json::Deserializer::from_str(&text).into_iter::<serde_json::Value>();
    let (mut shards, mut line, mut end) = (Vec::new(), 1, 0);
    while let Some(value) = values.next() {
        let value = value.map_err(|error| {
            Failure::input(format!("{name}:{}: not the JSON of a shard: {error}", error.line()))
        })?;
        line += text[end..values.byte_offset()].matches('\n').count();
        end = values.byte_offset();
        let place = format!("{name}:{line}");
        let fault = |cause: &dyn Display| Failure::input(format!("{place}: {cause}"));
        let shard = match value["version"].as_u64().filter(|_| value.get("shard").is_some()) {
            Some(1..=SHARD_VERSION) => {
                StoredShard::deserialize(value).map_err(|error| fault(&error))
            }
            Some(version) => Err(fault(&format!("shards of version {version} need a newer vsets"))),
            None => Err(fault(&"this is not a shard; `vsets count --shard I/N` makes them")),
        };
        shards.push((place, shard?));
    }
    Ok(shards)
}
