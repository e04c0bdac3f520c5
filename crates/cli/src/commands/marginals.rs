//! `vsets marginals`: each vertex's chance to be in a random set.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use vsets_counting::report::MarginalsReport;
use vsets_counting::{Options, Sets};

use crate::failure::Outcome;
use crate::input::{GraphArgs, Graphs, Input};
use crate::question_args::{self, QuestionArgs, outcome};
use crate::session::Session;
use crate::{count_text, members, output};

/// Give the chance of each vertex, or for matchings each edge, to be in a random set
///
/// The set is uniform or, with weights, drawn in proportion to its weight. The chances are exact
/// where that is within reach, and otherwise estimated with standard errors.
#[derive(clap::Args)]
pub struct Args {
    /// Draw only from the sets of K members
    #[arg(long, value_name = "K")]
    size: Option<usize>,
    #[command(flatten)]
    pub(super) question: QuestionArgs,
    #[command(flatten)]
    graph: GraphArgs,
}

/// A JSON object from label to value, in the order of the vertices. For matchings, a list of rows
/// of two labels and a value.
struct ByLabel<'a>(&'a Input, Sets, Vec<f64>);

impl Serialize for ByLabel<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(Input { graph, labels, .. }, sets, values) = self;
        let row = |((u, v), value)| (labels.get(u), labels.get(v), value);
        match sets.concept().is_of_edges() {
            true => serializer.collect_seq(graph.edges().zip(values).map(row)),
            false => serializer.collect_map(labels.iter().zip(values)),
        }
    }
}

pub fn run(args: &Args, session: &Session) -> Outcome {
    let sets = args.question.sets(Some("marginals"))?;
    let (options, weights) = (args.question.options(session)?, args.question.weights()?);
    let answer = |input: Input, options: &Options, out: &mut Vec<u8>| {
        let weights = weights.of(&input, sets, &|note| session.note(note))?;
        let question = args.question.question(&input, sets, &weights);
        let by_label = |values| ByLabel(&input, sets, values);
        let mut report =
            MarginalsReport::new(&question, args.size, options, &session.control, by_label)?;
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
    let Some(ByLabel(input, _, chances)) = &report.marginals else { return Ok(()) };
    let how = match report.cut_short {
        None => "exact",
        Some(false) => "estimated, ± one standard error",
        Some(true) => "estimated and cut short, ± one standard error",
    };
    let weighted =
        if report.subject.weighted && !report.subject.optimal { ", by weight" } else { "" };
    let size = report.subject.size.map_or_else(String::new, |size| format!(" of size {size}"));
    let member = if sets.concept().is_of_edges() { "edge" } else { "vertex" };
    let plural = count_text::plural(&report.subject);
    writeln!(out, "share of the {plural}{size} that hold each {member}{weighted} ({how})")?;
    let words = members::words(input, sets);
    let width = words.iter().map(|word| word.chars().count()).max().unwrap_or(0).min(40);
    for (v, (word, &chance)) in words.iter().zip(chances).enumerate() {
        write!(out, "{word:<width$}  ")?;
        match report.standard_errors.as_ref().map(|errors| errors.2[v]) {
            Some(error) if error > 0.0 => {
                let decimals = (1.0 - error.log10().floor()).clamp(1.0, 12.0) as usize;
                writeln!(out, "{chance:.decimals$} ± {error:.decimals$}")?;
            }
            _ if report.subject.optimal && chance == 0.0 => writeln!(out, "never")?,
            _ if report.subject.optimal && chance == 1.0 => writeln!(out, "always")?,
            // A cover's chance is one minus another, so its small digits are rounding.
            _ if !matches!(sets, Sets::Covers | Sets::MinimalCovers)
                && chance > 0.0
                && chance < 1e-4 =>
            {
                writeln!(out, "{chance:.5e}")?
            }
            _ => writeln!(out, "{chance:.9}")?,
        }
    }
    Ok(())
}
