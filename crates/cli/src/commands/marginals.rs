//! `vsets marginals`: each vertex's chance to be in a random set.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use vsets_counting::{Answer, Options, Question, Sets};
use vsets_graph_core::Labels;

use crate::estimate_report;
use crate::failure::Outcome;
use crate::input::{GraphArgs, Graphs, Input};
use crate::output::{self, shown};
use crate::question_args::{self, QuestionArgs};
use crate::session::Session;
use crate::subject::Subject;
use crate::weights;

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

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    subject: Subject,
    exact: bool,
    method: &'static str,
    /// Null if no estimate can be trusted.
    marginals: Option<ByLabel<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    standard_errors: Option<ByLabel<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
}

pub fn run(args: &Args, session: &Session) -> Outcome {
    let sets = args.question.sets(Some("marginals"))?;
    let weights = args.question.weights()?;
    let answer = |input: Input, options: &Options, out: &mut Vec<u8>| {
        let (report, outcome) = report(args, &input, sets, &weights, options, session)?;
        let written =
            if session.json { output::json_line(out, &report) } else { report.write(out, sets) };
        written.expect("writing to memory cannot fail");
        outcome
    };
    match args.graph.open(session)? {
        Graphs::One(input) => {
            let mut text = Vec::new();
            let outcome = answer(input, &args.question.options(session, 1)?, &mut text);
            session.pause_progress(|| output::to_stdout(|out| out.write_all(&text))).and(outcome)
        }
        Graphs::Many(stream) => {
            let options = args.question.options(session, rayon::current_num_threads())?;
            question_args::answer_each(stream, |input, out| answer(input, &options, out))
        }
    }
}

fn report<'a>(
    args: &Args,
    input: &'a Input,
    sets: Sets,
    weights: &weights::Source,
    options: &Options,
    session: &Session,
) -> Outcome<(Report<'a>, Outcome)> {
    let weights = weights.for_labels(&input.labels)?;
    let question = Question::new(&input.graph, sets).weighted(&weights);
    let subject = Subject { line: input.line, ..Subject::new(&question, None) };
    let by_label = |values| ByLabel(&input.labels, values);
    Ok(match vsets_counting::marginals(&question, options, &args.question.control(session))? {
        Answer::Exact(chances, engines) => {
            let (method, marginals) = (engines.name(), Some(by_label(chances)));
            (
                Report {
                    subject,
                    exact: true,
                    method,
                    marginals,
                    standard_errors: None,
                    seed: None,
                },
                Ok(()),
            )
        }
        Answer::Estimated(found) => {
            let estimate = found.report.estimate.as_ref().ok();
            let report = Report {
                subject,
                exact: false,
                method: estimate.map_or("none", |estimate| estimate.estimator.name()),
                marginals: estimate.map(|_| by_label(found.probabilities)),
                standard_errors: estimate.map(|_| by_label(found.standard_errors)),
                seed: Some(session.seed),
            };
            (report, estimate_report::outcome(&found.report))
        }
    })
}

impl Report<'_> {
    fn write(&self, out: &mut dyn Write, sets: Sets) -> io::Result<()> {
        let Some(ByLabel(labels, chances)) = &self.marginals else { return Ok(()) };
        let how = if self.exact { "exact" } else { "estimated, ± one standard error" };
        let weighted = if self.subject.weighted { ", by weight" } else { "" };
        writeln!(
            out,
            "share of the {} that hold each vertex{weighted} ({how})",
            sets.concept().plural()
        )?;
        let width =
            labels.iter().map(|label| shown(&label).chars().count()).max().unwrap_or(0).min(40);
        for (v, (label, &chance)) in labels.iter().zip(chances).enumerate() {
            write!(out, "{:<width$}  ", shown(&label))?;
            match self.standard_errors.as_ref().map(|errors| errors.1[v]) {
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
}
