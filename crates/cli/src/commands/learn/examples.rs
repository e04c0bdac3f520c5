//! `vsets learn --examples`: the learner that is handed its examples and asks nothing.

use std::fmt::{self, Display};
use std::path::Path;

use serde::Serialize;
use vsets_graph_core::{Family, Stopped};
use vsets_teaching::Verdict;

use super::Args;
use super::report::{Summary, row};
use crate::example_file::{self, HARD_SEARCH_LIMIT, Rebuilt};
use crate::failure::Outcome;
use crate::session::Session;
use crate::wording::counted;

#[derive(Serialize)]
struct Report {
    of: &'static str,
    size: Option<usize>,
    vertices: usize,
    algorithm: &'static str,
    examples: usize,
    /// Whether every graph that fits the examples is equivalent, unless that was not decided.
    teaches: Option<bool>,
    /// True if the examples teach. Otherwise nothing here can tell.
    equivalent: Option<bool>,
    equivalence_queries: u64,
    membership_queries: u64,
    #[serde(flatten)]
    result: Summary,
    seconds: f64,
    #[serde(skip)]
    family: Family,
}

pub fn run(path: &Path, args: &Args, session: &Session) -> Outcome {
    args.saving.check(true)?;
    let control = session.control_within(args.time_limit.or(Some(HARD_SEARCH_LIMIT)));
    let Rebuilt { graph, labels, examples } = example_file::rebuild(path, &control)?;
    let family = examples.family;
    let verdict = vsets_teaching::verify(&graph, &examples, &control);
    let teaches = verdict.as_ref().ok().map(|verdict| *verdict == Verdict::Teaches);
    let report = Report {
        of: family.concept.name(),
        size: family.size,
        vertices: labels.len(),
        algorithm: "consistent",
        examples: examples.positive.len() + examples.negative.len(),
        teaches,
        equivalent: teaches.filter(|&teaches| teaches),
        equivalence_queries: 0,
        membership_queries: 0,
        result: Summary::of_graph(graph.edge_count() as u64, graph.edges(), &labels),
        seconds: session.seconds(),
        family,
    };
    args.print(&report, session)?;
    args.saving.save_graph(&graph, family, &labels, session)?;
    match verdict {
        Err(cancelled @ vsets_teaching::Error::Stopped(Stopped::Cancelled)) => {
            Err(cancelled.into())
        }
        _ => Ok(()),
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let vertices = counted(self.vertices as u64, "vertex", "vertices");
        let examples = counted(self.examples as u64, "example", "examples");
        writeln!(f, "Rebuilt a graph on {vertices} from {examples} of its {}.", self.family)?;
        let certainty = match self.teaches {
            Some(true) => "yes, as is every graph that fits the examples",
            Some(false) => "not known: graphs with other solutions fit the examples too",
            None => "not known: the check for other graphs did not finish",
        };
        row(f, "equivalent", certainty)?;
        self.result.fmt(f)
    }
}
