//! `vsets marginals`: each vertex's chance to be in a random set.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use vsets_counting::report::MarginalsReport;
use vsets_counting::{Options, Question, Sets};
use vsets_graph_core::Labels;

use crate::failure::Outcome;
use crate::input::{GraphArgs, Graphs, Input};
use crate::output::{self, shown};
use crate::question_args::{self, QuestionArgs, outcome};
use crate::session::Session;

/// Give the chance of each vertex to be in a random set
///
/// The set is uniform or, with weights, drawn in proportion to its weight. The chances are exact
/// where that is within reach, and otherwise estimated with standard errors.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub(super) question: QuestionArgs,
    #[command(flatten)]
    graph: GraphArgs,
}

/// A JSON object from label to value, in the order of the vertices.
struct ByLabel<'a>(&'a Labels, Vec<f64>);

impl Serialize for ByLabel<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().zip(&self.1))
    }
}

pub fn run(args: &Args, session: &Session) -> Outcome {
    let sets = args.question.sets(Some("marginals"))?;
    let (options, weights) = (args.question.options(session)?, args.question.weights()?);
    let answer = |input: Input, options: &Options, out: &mut Vec<u8>| {
        let weights = weights.of(&input, sets, session)?;
        let question = Question::new(&input.graph, sets).weighted(&weights);
        let by_label = |values| ByLabel(&input.labels, values);
        let mut report = MarginalsReport::new(&question, options, &session.control, by_label)?;
        report.subject.line = input.line;
        let written =
            if session.json { output::json_line(out, &report) } else { write(out, &report) };
        written.expect("writing to memory cannot fail");
        outcome(report.failure)
    };
    match args.graph.open(session)? {
        Graphs::One(input) => {
            let mut text = Vec::new();
            let outcome = answer(input, &options, &mut text);
            session.pause_progress(|| output::to_stdout(|out| out.write_all(&text))).and(outcome)
        }
        Graphs::Many(stream) => {
            let options = options.shared_by(rayon::current_num_threads());
            question_args::answer_each(stream, |input, out| answer(input, &options, out))
        }
    }
}

fn write(out: &mut dyn Write, report: &MarginalsReport<ByLabel<'_>>) -> io::Result<()> {
    let sets = report.subject.of;
    let Some(ByLabel(labels, chances)) = &report.marginals else { return Ok(()) };
    let how = match report.cut_short {
        None => "exact",
        Some(false) => "estimated, ± one standard error",
        Some(true) => "estimated and cut short, ± one standard error",
    };
    let weighted = if report.subject.weighted { ", by weight" } else { "" };
    writeln!(
        out,
        "share of the {} that hold each vertex{weighted} ({how})",
        sets.concept().plural()
    )?;
    let width = labels.iter().map(|label| shown(&label).chars().count()).max().unwrap_or(0).min(40);
    for (v, (label, &chance)) in labels.iter().zip(chances).enumerate() {
        write!(out, "{:<width$}  ", shown(&label))?;
        match report.standard_errors.as_ref().map(|errors| errors.1[v]) {
            Some(error) if error > 0.0 => {
                let decimals = (1.0 - error.log10().floor()).clamp(1.0, 12.0) as usize;
                writeln!(out, "{chance:.decimals$} ± {error:.decimals$}")?;
            }
            // A cover's chance is one minus another, so its small digits are rounding.
            _ if sets != Sets::Covers && chance > 0.0 && chance < 1e-4 => {
                writeln!(out, "{chance:.5e}")?
            }
            _ => writeln!(out, "{chance:.9}")?,
        }
    }
    Ok(())
}
