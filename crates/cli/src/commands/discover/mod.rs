//! `vsets discover`: which items conflict, according to the user's own test.

mod answer;
mod graph_file;
mod items;
mod journal;
mod person;
mod report;
mod runner;
mod template;
mod tester;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use vsets_learning::discover::{self, Goal, Options};

use self::graph_file::Destination;
use self::items::Items;
use self::journal::Journal;
use self::person::Person;
use self::report::Findings;
use self::runner::Runner;
use self::tester::{Recording, Tester};
use crate::failure::Outcome;
use crate::session::Session;
use crate::{arguments, discovery, input};

/// Find which items conflict, by running your own test on subsets of them
///
/// The chosen names are appended to COMMAND, unless an argument holds {items}, which becomes the
/// names joined by the separator, or {items-file}, which becomes the path of a file that lists them.
/// No shell is involved. To use one, end the command with: sh -c 'my-test "$@"' sh
///
/// Exit code 0 means that the subset works. Codes 125 to 127 stop the search. Any other code, or
/// death by a signal, is a failure. The search assumes that adding items never repairs a failure.
#[derive(clap::Args)]
pub struct Args {
    /// File with one name a line, or - for standard input
    #[arg(value_name = "ITEMS")]
    items: PathBuf,
    /// The test and its arguments
    #[arg(last = true, value_name = "COMMAND", required_unless_present = "interactive")]
    command: Vec<String>,
    /// What to look for
    #[arg(long, value_enum, default_value_t = Find::Conflicts)]
    find: Find,
    /// Keep this item on in every test (repeatable)
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    pin: Vec<String>,
    /// Never test item A without item B (repeatable)
    #[arg(long, num_args = 2, value_names = ["A", "B"], allow_hyphen_values = true)]
    requires: Vec<String>,
    /// Run this many tests side by side; each finds its number, from 1, in VSETS_JOB
    #[arg(long, short, value_name = "N", default_value = "1")]
    jobs: NonZeroUsize,
    /// Save each answer here, and resume from it
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// Graph file to write, in .dot or .graphml [default: a new conflicts.dot or needs.dot]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write no graph file
    #[arg(long, conflicts_with = "output")]
    no_output: bool,
    /// What joins the names in {items}
    #[arg(long, value_name = "TEXT", default_value = ",", allow_hyphen_values = true)]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    separator: String,
    /// Kill a test, with all that it started, after this long, such as 90s or 5m
    #[arg(long, value_name = "TIME", value_parser = arguments::duration)]
    timeout: Option<Duration>,
    /// What a time-out means
    #[arg(long, value_enum, default_value_t = OnTimeout::Fail, requires = "timeout")]
    on_timeout: OnTimeout,
    /// Show what the tests print, on standard error
    #[arg(long)]
    show_output: bool,
    /// Run no command, and ask a person to test each subset
    #[arg(long, conflicts_with_all = ["command", "jobs", "timeout", "show_output"])]
    interactive: bool,
    /// Number of tests that look for a failure that other items repair
    #[arg(long, value_name = "N", default_value_t = Options::default().spot_checks as u16)]
    spot_checks: u16,
    /// Track down at most this many conflicts of three or more
    #[arg(long, value_name = "N", default_value_t = Options::default().max_larger)]
    max_larger: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Find {
    /// Items that fail together
    Conflicts,
    /// Groups of which at least one item is needed
    Needs,
}

impl Find {
    fn goal(self) -> Goal {
        if self == Self::Needs { Goal::Needs } else { Goal::Conflicts }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum OnTimeout {
    /// The subset fails
    Fail,
    /// The subset works, as when a server stays up
    Pass,
    /// Stop the search
    Stop,
}

pub fn run(args: &Args, session: &Session) -> Outcome {
    let items = Items::read(args, session)?;
    let mut tester: Box<dyn Tester> = match args.interactive {
        true => Box::new(Person::new(args, &items.names, session)?),
        false => Box::new(Runner::new(args, &items.names, &session.control)?),
    };
    let destination = Destination::choose(args, &items.names)?;

    let mut options = discovery::default_options();
    options.goal = args.find.goal();
    options.pinned = items.pinned.clone();
    options.requirements = items.requirements.clone();
    options.jobs = args.jobs;
    options.seed = session.seed;
    options.spot_checks = args.spot_checks.into();
    options.max_larger = args.max_larger;
    let open = |path| Journal::open(path, args, &items, &mut options, session);
    let journal = args.journal.as_deref().map(open).transpose()?;
    // The journal exists by now, so that every spelling of its path resolves.
    input::check_distinct([Some(&*args.items), args.journal.as_deref(), args.output.as_deref()])?;

    let mut oracle = Recording {
        item_count: items.names.len(),
        tester: &mut *tester,
        tally: journal.as_ref().map(Journal::tally).unwrap_or_default(),
        journal,
        failure: None,
    };
    let report = discover::run(&mut oracle, &options, &session.control);
    let Recording { journal, tally, failure, .. } = oracle;

    let findings = Findings { args, items: &items, report: &report, tally };
    let verdict = failure.map_or_else(|| findings.verdict(&tester.last_complaint()), Err);
    if verdict.is_err() && tally.tests == 0 {
        return verdict;
    }
    let saved = match destination.filter(|_| verdict.is_ok()) {
        Some(destination) => destination.save(&report.graph, &items, &report.pinned, session),
        None => Ok(None),
    };
    // A finished journal is never replayed, so it stays open until the graph is safe.
    let closed = journal.filter(|_| saved.is_ok()).map_or(Ok(()), |journal| journal.close(&report));
    let printed = findings.print(saved.as_ref().ok().and_then(Option::as_deref), session);
    verdict.and(saved).and(closed).and(printed)
}
