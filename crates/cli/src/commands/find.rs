//! `vsets find`: one optimal set.

use std::io::{self, Write};
use std::time::Duration;

use serde_json::{Value, json};
use vsets_counting::report::FindReport;
use vsets_counting::{FindError, Options, Question, Sets, Stopped, VertexSet};

use crate::failure::{Failure, Outcome};
use crate::input::{GraphArgs, Input};
use crate::output::shown;
use crate::session::Session;
use crate::weights::WeightArgs;
use crate::{arguments, count_text, question_args, wording};

/// Find one optimal set, and prove it
///
/// That is a smallest cover or dominating set, or a largest independent set, clique or matching.
/// Weights add. At the time limit or at Ctrl-C it prints the best set so far and a proved bound.
#[derive(clap::Args)]
pub struct Args {
    /// The kind of set
    #[arg(long, value_name = "KIND", value_parser = question_args::sets())]
    of: Sets,
    #[command(flatten)]
    weights: WeightArgs,
    /// Stop after this long, as 90s or 2h, with exit code 3 [default: 60s]
    #[arg(long, value_name = "TIME", value_parser = arguments::duration)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    graph: GraphArgs,
}

pub fn run(args: &Args, session: &Session) -> Outcome {
    let input = args.graph.load(session)?;
    let weights = args.weights.source(true)?.of(&input, args.of, &|_| ())?;
    let question = Question::new(&input.graph, args.of).weighted(&weights);
    let mut options = Options { time_limit: args.time_limit, ..Options::for_program(None) };
    options.estimate.seed = session.seed;
    let labelled = |set| members(&input, args.of, &set, session.json);
    let mut report =
        FindReport::new(&question, &options, &session.control, labelled).map_err(|error| {
            match error {
                FindError::Other(error) => error.into(),
                error => Failure::input(error),
            }
        })?;
    report.seconds = session.seconds();
    session.print(&report, |out| write(out, &report))?;
    match report.stopped {
        None => Ok(()),
        Some(Stopped::Cancelled) => Err(Failure::Interrupted),
        Some(Stopped::TimeLimit) => {
            Err(Failure::no_answer("the set is not proved optimal; a longer --time-limit may help"))
        }
    }
}

/// The members as JSON has them, or else each as one word.
fn members(
    Input { graph, labels, .. }: &Input,
    of: Sets,
    set: &VertexSet,
    json: bool,
) -> Vec<Value> {
    let edges = graph.edges().enumerate().filter(|&(edge, _)| set.contains(edge));
    match (of.concept().is_of_edges(), json) {
        (true, true) => edges.map(|(_, (u, v))| json!([labels.get(u), labels.get(v)])).collect(),
        (true, false) => edges.map(|(_, edge)| wording::edge(edge, labels).into()).collect(),
        (false, true) => set.iter().map(|v| labels.get(v).into()).collect(),
        (false, false) => set.iter().map(|v| shown(&labels.get(v)).into()).collect(),
    }
}

fn write(out: &mut dyn Write, report: &FindReport<Vec<Value>>) -> io::Result<()> {
    let FindReport { subject, value, bound, gap, set, .. } = report;
    match report.optimal {
        true => writeln!(out, "one of the {} (proved)", count_text::plural(subject))?,
        false => writeln!(
            out,
            "the best of the {} found (not proved optimal)",
            subject.of.concept().plural()
        )?,
    }
    if subject.weighted {
        writeln!(out, "weight       {value}")?;
    }
    writeln!(out, "size         {}", set.len())?;
    if !report.optimal {
        let side = if subject.of.is_minimised() { "least" } else { "most" };
        writeln!(out, "bound        the optimum is at {side} {bound}")?;
        // Rounded up, so that a gap never shows as none.
        writeln!(out, "gap          {:.2}%", (gap * 1e4).ceil() / 100.0)?;
    }
    let words = Vec::from_iter(set.iter().filter_map(Value::as_str));
    writeln!(out, "{}", format!("set          {}", words.join(" ")).trim_end())
}
