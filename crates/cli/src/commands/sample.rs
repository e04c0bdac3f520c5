//! `vsets sample`: random sets.

use vsets_counting::{Error, Sampler, Scope, Subject, Weights};

use crate::failure::Outcome;
use crate::input::GraphArgs;
use crate::members::SetWriter;
use crate::question_args::{QuestionArgs, outcome};
use crate::session::Session;
use crate::{count_text, output};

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
    /// Draw only sets of K members
    #[arg(long, value_name = "K")]
    size: Option<usize>,
    #[command(flatten)]
    pub(super) question: QuestionArgs,
    #[command(flatten)]
    graph: GraphArgs,
}

pub fn run(args: &Args, session: &Session) -> Outcome {
    let sets = args.question.sets(Some("sample"))?;
    let options = args.question.options(session)?;
    let input = args.graph.load(session)?;
    let weights = args.question.weights()?.of(&input, sets, &|note| session.note(note))?;
    let question = args.question.question(&input, sets, &weights);
    let mut sampler = Sampler::new(&question, args.size, &options, &session.control)?;
    let exact = sampler.approximation().is_none();
    outcome(sampler.approximation().and_then(Error::of_report))?;
    let law = if exact { "exactly" } else { "approximately" };
    let weighted = if weights != Weights::Unit && !question.optimal {
        "in proportion to their weight"
    } else {
        "uniform"
    };
    let heading =
        format!("{}, {law} {weighted}", count_text::plural(&Subject::new(&question, Scope::Total)));
    match (session.json, exact) {
        (true, _) => {}
        (false, true) => session.note(heading),
        // This must stay with the sets, even when notes are off or go elsewhere.
        (false, false) => {
            session.pause_progress(|| output::to_stdout(|out| writeln!(out, "# {heading}")))?
        }
    }

    let fields = format!(r#","exact":{exact}"#);
    let writer = SetWriter::new(&input, sets, session.json.then_some(&fields));
    let universe = sets.concept().universe(&input.graph);
    let batch = if exact { BATCH_VERTICES.div_ceil(universe + 64) } else { APPROXIMATE_BATCH };
    for done in (0..args.number).step_by(batch) {
        session.control.report("drawing sets", Some(done as f64 / args.number as f64));
        let drawn = sampler.draw(batch.min(args.number - done))?;
        // Stopping between lines leaves no part of a set that could pass for a whole one.
        let mut drawn = drawn.iter().take_while(|_| session.control.check().is_ok());
        session.pause_progress(|| {
            output::to_stdout(|out| drawn.try_for_each(|set| writer.write(out, set.iter())))
        })?;
        session.control.check()?;
    }
    Ok(())
}
