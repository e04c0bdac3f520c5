//! `vsets sample`: random sets.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;
use vsets_counting::{Error, Question, Sampler, Weights};
use vsets_graph_core::VertexSet;

use crate::failure::Outcome;
use crate::input::GraphArgs;
use crate::output::{self, shown};
use crate::question_args::{QuestionArgs, outcome};
use crate::session::Session;

/// Sets are drawn and printed in batches of about this many vertices of the graph.
const BATCH_VERTICES: usize = 1 << 24;
/// Approximate sets come slowly, and are printed as they come.
const APPROXIMATE_BATCH: usize = 16;

/// Draw random sets, one on each line
///
/// The sets are independent of each other, and uniform or, with weights, drawn in proportion to
/// their weight. The law is exact wherever the exact count is within reach; otherwise the output
/// says that it is approximate.
#[derive(clap::Args)]
pub struct Args {
    /// The number of sets
    #[arg(short = 'n', long = "number", value_name = "N", default_value_t = 1)]
    number: usize,
    /// Draw only sets of K vertices
    #[arg(long, value_name = "K")]
    size: Option<usize>,
    #[command(flatten)]
    pub(super) question: QuestionArgs,
    #[command(flatten)]
    graph: GraphArgs,
}

#[derive(Serialize)]
struct Line<'a> {
    of: &'static str,
    set: Vec<&'a str>,
    exact: bool,
}

pub fn run(args: &Args, session: &Session) -> Outcome {
    let sets = args.question.sets(Some("sample"))?;
    let options = args.question.options(session)?;
    let input = args.graph.load(session)?;
    let weights = args.question.weights()?.of(&input, sets, session)?;
    let question = Question::new(&input.graph, sets).weighted(&weights);
    let mut sampler = Sampler::new(&question, args.size, &options, &session.control)?;
    let exact = sampler.approximation().is_none();
    outcome(sampler.approximation().and_then(Error::of_report))?;
    let law = if exact { "exactly" } else { "approximately" };
    let weighted =
        if weights != Weights::Unit { "in proportion to their weight" } else { "uniform" };
    let heading = format!("{}, {law} {weighted}", sets.concept().plural());
    match (session.json, exact) {
        (true, _) => {}
        (false, true) => session.note(heading),
        // This must stay with the sets, even when notes are off or go elsewhere.
        (false, false) => {
            session.pause_progress(|| output::to_stdout(|out| writeln!(out, "# {heading}")))?
        }
    }

    let labels: Vec<Cow<'_, str>> = input.labels.iter().collect();
    let words: Vec<Cow<'_, str>> = labels.iter().map(|label| shown(label)).collect();
    let write = |out: &mut dyn Write, set: &VertexSet| -> io::Result<()> {
        let names = if session.json { &labels } else { &words };
        let set: Vec<&str> = set.iter().map(|v| &*names[v]).collect();
        match session.json {
            true => output::json_line(out, &Line { of: sets.concept().name(), set, exact }),
            false => writeln!(out, "{}", set.join(" ")),
        }
    };
    let batch = if exact { BATCH_VERTICES.div_ceil(labels.len() + 64) } else { APPROXIMATE_BATCH };
    for done in (0..args.number).step_by(batch) {
        session.control.report("drawing sets", Some(done as f64 / args.number as f64));
        let drawn = sampler.draw(batch.min(args.number - done))?;
        // Stopping between lines leaves no part of a set that could pass for a whole one.
        let mut drawn = drawn.iter().take_while(|_| session.control.check().is_ok());
        session.pause_progress(|| {
            output::to_stdout(|out| drawn.try_for_each(|set| write(out, set)))
        })?;
        session.control.check()?;
    }
    Ok(())
}
