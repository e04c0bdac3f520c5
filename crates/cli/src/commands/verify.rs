//! `vsets verify`.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;
use vsets_graph_core::{Graph, Labels, VertexSet};
use vsets_teaching::{Examples, Label, Rival, Verdict};

use crate::arguments;
use crate::example_file::{self, default_limit};
use crate::failure::{Failure, Outcome};
use crate::input::{GraphArgs, Input, file_name};
use crate::output::shown;
use crate::session::Session;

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

#[derive(Serialize)]
struct Report<'a> {
    of: &'static str,
    size: Option<usize>,
    teaches: bool,
    positives: usize,
    negatives: usize,
    #[serde(flatten)]
    evidence: Option<Evidence<'a>>,
    seconds: f64,
}

type Names<'a> = Vec<Cow<'a, str>>;
type Edges<'a> = Vec<[Cow<'a, str>; 2]>;

#[derive(Serialize)]
#[serde(tag = "reason", rename_all = "lowercase")]
enum Evidence<'a> {
    Mislabelled {
        label: &'static str,
        /// Counted from 0.
        index: usize,
        /// As the file lists it.
        example: Names<'a>,
        complemented: bool,
    },
    Rival {
        rival: RivalEdges<'a>,
        /// The set itself, never its complement.
        witness: Names<'a>,
        holds_in: &'static str,
    },
}

#[derive(Serialize)]
struct RivalEdges<'a> {
    added: Edges<'a>,
    removed: Edges<'a>,
    edges: Edges<'a>,
}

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
    let control = session.control_within(args.time_limit.or(default_limit(family)));
    let verdict = vsets_teaching::verify(&input.graph, &examples, &control)?;
    let report = Report {
        of: family.concept.name(),
        size: family.size,
        teaches: verdict == Verdict::Teaches,
        positives: examples.positive.len(),
        negatives: examples.negative.len(),
        evidence: evidence(&verdict, &input, &examples),
        seconds: session.seconds(),
    };
    match session.print(&report, |out| describe(out, &report, &verdict, &input.labels, &examples)) {
        // The exit code is the verdict, whether or not anybody reads the evidence.
        Ok(()) | Err(Failure::ClosedPipe) if !report.teaches => Err(Failure::Verdict),
        printed => printed,
    }
}

fn evidence<'a>(verdict: &Verdict, input: &'a Input, examples: &Examples) -> Option<Evidence<'a>> {
    let Input { graph, labels, .. } = input;
    let name = |(u, v)| [labels.get(u), labels.get(v)];
    let only_in = |first: &Graph, second: &Graph| {
        first.edges().filter(|&(u, v)| !second.has_edge(u, v)).map(name).collect()
    };
    Some(match verdict {
        Verdict::Teaches => return None,
        &Verdict::Mislabelled { label, index } => Evidence::Mislabelled {
            label: label.name(),
            index,
            example: examples
                .listed(label)
                .get(index)
                .iter()
                .map(|&v| labels.get(v as usize))
                .collect(),
            complemented: examples.complemented,
        },
        Verdict::Ambiguous(Rival { graph: rival, witness }) => Evidence::Rival {
            rival: RivalEdges {
                added: only_in(rival, graph),
                removed: only_in(graph, rival),
                edges: rival.edges().map(name).collect(),
            },
            witness: witness.iter().map(|v| labels.get(v)).collect(),
            holds_in: if examples.family.holds(graph, witness) { "graph" } else { "rival" },
        },
    })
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
