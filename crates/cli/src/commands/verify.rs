//! `vsets verify`.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use vsets_graph_core::{Labels, VertexSet};
use vsets_teaching::report::{Evidence, VerdictReport};
use vsets_teaching::{Examples, Label, Rival, Verdict, limits};

use crate::failure::{Failure, Outcome};
use crate::input::{GraphArgs, file_name};
use crate::output::shown;
use crate::session::Session;
use crate::{arguments, example_file};

/// Readable output shows this many vertices of a set, or edges of a graph.
const SHOWN: usize = 30;

/// Decide whether every graph that is consistent with the examples is equivalent to GRAPH
///
/// If not, the exit code is 1, and the output shows a mislabelled example, or a rival graph with a
/// set on which the two differ.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    graph: GraphArgs,
    /// Example file, as `vsets teach` writes it, or - for standard input
    #[arg(value_name = "EXAMPLES")]
    examples: PathBuf,
    /// Give up after this long [default: 60s for a fixed size or dominating sets]
    #[arg(long, value_name = "TIME", value_parser = arguments::duration)]
    time_limit: Option<Duration>,
}

type Report<'a> = VerdictReport<Cow<'a, str>>;

pub fn run(args: &Args, session: &Session) -> Outcome {
    if args.graph.name() == file_name(&args.examples) {
        return Err(Failure::input(format!(
            "GRAPH and EXAMPLES cannot both be {}",
            args.graph.name()
        )));
    }
    let input = args.graph.load_simple(session)?;
    let examples = example_file::read_for_graph(&args.examples, &input.labels, &session.control)?;
    let family = examples.family;
    let control = session.control_within(args.time_limit.or(limits::time(family, false)));
    let verdict = vsets_teaching::verify(&input.graph, &examples, &control)?;
    let mut report = Report::new(&verdict, &input.graph, &examples, |v| input.labels.get(v));
    report.seconds = session.seconds();
    match session.print(&report, |out| describe(out, &report, &verdict, &input.labels, &examples)) {
        // The exit code is the verdict, whether or not anybody reads the evidence.
        Ok(()) | Err(Failure::ClosedPipe) if !report.teaches => Err(Failure::Verdict),
        printed => printed,
    }
}

fn describe(
    out: &mut dyn Write,
    report: &Report<'_>,
    verdict: &Verdict,
    labels: &Labels,
    examples: &Examples,
) -> io::Result<()> {
    let family = examples.family;
    let answer = if report.teaches { "teach" } else { "do not teach" };
    let Report { positives, negatives, .. } = report;
    writeln!(
        out,
        "the examples ({positives} positive, {negatives} negative) {answer} the {family}"
    )?;
    let braced = |vertices: &mut dyn Iterator<Item = usize>| {
        format!("{{{}}}", shortened(vertices.map(|v| shown(&labels.get(v)).into_owned())))
    };
    let prose = |set: &VertexSet| match examples.complemented {
        true => format!("all vertices but {}", braced(&mut set.missing())),
        false => braced(&mut set.iter()),
    };
    match (verdict, &report.evidence) {
        (&Verdict::Mislabelled { label, index }, _) => {
            let truth = if label == Label::Positive { "is not" } else { "is" };
            let set = prose(&examples.set(label, index));
            writeln!(out, "{} example {} {truth} one of them: {set}", label.name(), index + 1)
        }
        (
            Verdict::Ambiguous(Rival { witness, .. }),
            Some(Evidence::Rival { rival, holds_in, .. }),
        ) => {
            writeln!(out, "a rival graph is consistent with them too")?;
            for (change, edges) in [("adds", &rival.added), ("removes", &rival.removed)] {
                if !edges.is_empty() {
                    let edges = shortened(
                        edges.iter().map(|[u, v]| format!("{} -- {}", shown(u), shown(v))),
                    );
                    writeln!(out, "  it {change}: {edges}")?;
                }
            }
            writeln!(out, "  only the {holds_in} has among its {family}: {}", prose(witness))
        }
        _ => Ok(()),
    }
}

fn shortened(mut items: impl Iterator<Item = String>) -> String {
    let first = items.by_ref().take(SHOWN).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => first,
        more => format!("{first} and {more} more (--json lists all)"),
    }
}
