//! `vsets merge`: the total from the shards of `count --shard`.

use std::path::PathBuf;

use vsets_counting::{MergeError, Sets, Shard};

use crate::count_report::{CountReport, Finding};
use crate::failure::{Failure, Outcome};
use crate::session::Session;
use crate::shard_file::ShardFile;

/// Combine the shards of `count --shard I/N` into the total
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
    let (mut places, mut files) = (Vec::new(), Vec::new());
    for path in &args.files {
        let found = ShardFile::read_all(path)?;
        if found.is_empty() {
            session.note(format_args!(
                "{} is empty, as the output of a shard that was stopped is",
                path.display()
            ));
        }
        for (place, file) in found {
            places.push(place);
            files.push(file);
        }
    }
    let located = |position: usize, cause: &dyn std::fmt::Display| {
        Failure::input(format!("{}: {cause}", places[position]))
    };
    let shard = |(position, file): (usize, &ShardFile)| {
        file.to_shard().map_err(|cause| located(position, &cause))
    };
    let shards: Vec<Shard> = files.iter().enumerate().map(shard).collect::<Outcome<_>>()?;

    let first = files.first().ok_or_else(|| Failure::input(MergeError::Empty))?;
    let sets = Sets::ALL.into_iter().find(|sets| sets.concept().name() == first.subject.of);
    let sets =
        sets.ok_or_else(|| located(0, &format!("{:?} is not a kind of set", first.subject.of)))?;
    let count = shards[0].share.count();
    let (finding, outcome) = match vsets_counting::merge(&shards) {
        Ok(answer) => match Finding::from(answer) {
            Finding::Exact { total, .. } => {
                (Finding::Exact { total, method: "shards", by_size: None }, Ok(()))
            }
            estimate => (estimate, Ok(())),
        },
        Err(MergeError::Missing(numbers)) => {
            let list: Vec<String> = numbers.iter().map(usize::to_string).collect();
            let message =
                format!("{} of {count} shards are missing: {}", list.len(), list.join(","));
            (Finding::Unfinished(None), Err(Failure::no_answer(message)))
        }
        Err(error @ (MergeError::OtherJob(other) | MergeError::OtherSplit(other))) => {
            let detail =
                files[other].difference(first).map_or_else(String::new, |it| format!(" ({it})"));
            return Err(located(
                other,
                &format!("this does not fit {}: {error}{detail}", places[0]),
            ));
        }
        Err(MergeError::Duplicate([earlier, later])) => {
            let number = shards[later].share.number();
            return Err(located(
                later,
                &format!("shard {number}/{count} is already in {}", places[earlier]),
            ));
        }
        Err(error) => return Err(Failure::input(error)),
    };
    if outcome.is_ok() && shards.len() < count {
        session.note(format_args!(
            "only {} of {count} shards were given, so the interval is wider",
            shards.len()
        ));
    }
    let (subject, seconds) =
        (first.subject.named(sets.concept().name()), files.iter().map(|file| file.seconds).sum());
    let report = CountReport { sets, subject, finding, seed: first.seed, seconds };
    report.print(session)?;
    outcome.and(report.outcome())
}
