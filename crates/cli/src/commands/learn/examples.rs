//! `vsets learn --examples`: the learner that is handed its examples and asks nothing.

use std::fmt::{self, Display};
use std::path::Path;

use serde::Serialize;
use vsets_graph_core::Family;
use vsets_teaching::limits;
use vsets_teaching::report::RebuiltReport;

use super::Args;
use super::report::{Summary, row};
use crate::example_file::{self, Rebuilt};
use crate::failure::{Failure, Outcome};
use crate::session::Session;
use crate::wording::counted;

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    fields: RebuiltReport,
    #[serde(skip)]
    result: Summary,
    #[serde(skip)]
    family: Family,
}

pub fn run(path: &Path, args: &Args, session: &Session) -> Outcome {
    args.saving.check(true)?;
    let control = session.control_within(args.time_limit.or(Some(limits::HARD_SEARCH)));
    let Rebuilt { graph, labels, examples } = example_file::rebuild(path, &control)?;
    let mut fields = RebuiltReport::new(&graph, &examples, &control);
    fields.seconds = session.seconds();
    let result = Summary::of_graph(graph.edge_count() as u64, graph.edges(), &labels);
    let report = Report { fields, result, family: examples.family };
    args.print(&report, session)?;
    args.saving.save_graph(&graph, examples.family, &labels, session)?;
    if report.fields.cancelled { Err(Failure::Interrupted) } else { Ok(()) }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let vertices = counted(self.fields.vertices as u64, "vertex", "vertices");
        let examples = counted(self.fields.examples as u64, "example", "examples");
        writeln!(f, "Rebuilt a graph on {vertices} from {examples} of its {}.", self.family)?;
        let certainty = match self.fields.teaches {
            Some(true) => "yes, as is every graph that fits the examples",
            Some(false) => "not known: graphs with other solutions fit the examples too",
            None => "not known: the check for other graphs did not finish",
        };
        row(f, "equivalent", certainty)?;
        self.result.fmt(f)
    }
}
