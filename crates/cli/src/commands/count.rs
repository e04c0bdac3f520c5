//! `vsets count`: the number of sets, in total or by size.

use std::path::PathBuf;
use std::time::Instant;

use vsets_counting::report::{CountReport, Finding, SizeRow, StoredShard};
use vsets_counting::{Method, Options, Question, Scope, Shard, Share};

use crate::failure::{Failure, Outcome};
use crate::input::{GraphArgs, Graphs};
use crate::plot::{self, SizePoint};
use crate::question_args::{self, QuestionArgs, outcome};
use crate::session::Session;
use crate::{count_text, output, watchdog};

/// Count the covers, independent sets, cliques, dominating sets or matchings of a graph
///
/// The count is exact where that takes up to about 5 seconds, and otherwise an estimate with an
/// interval; the output says which. Covers are counted unless --of says otherwise. They are the
/// complements of the independent sets, so the two totals agree.
///
/// A graph6 or sparse6 file of many graphs gives one line for each.
#[derive(clap::Args)]
pub struct Args {
    /// Count the sets of each size
    #[arg(long, conflicts_with_all = ["size", "optimal"])]
    by_size: bool,
    /// Count only the sets of K members
    #[arg(long, value_name = "K")]
    size: Option<usize>,
    /// Draw the counts by size, or else an estimate's importance weights, as SVG
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path)]
    plot: Option<PathBuf>,
    /// Print a histogram of an estimate's importance weights
    #[arg(long, conflicts_with_all = ["by_size", "size", "json"])]
    histogram: bool,
    /// Do only part I of N, counted from 1, and print it as JSON for `vsets merge`
    #[arg(long, value_name = "I/N", value_parser = share)]
    #[arg(conflicts_with_all = ["plot", "histogram", "optimal"])]
    shard: Option<Share>,
    #[command(flatten)]
    pub(super) question: QuestionArgs,
    #[command(flatten)]
    graph: GraphArgs,
}

fn share(text: &str) -> Result<Share, String> {
    let share =
        text.split_once('/').and_then(|(i, n)| Share::new(i.parse().ok()?, n.parse().ok()?));
    share.ok_or_else(|| {
        format!("give I/N with I from 1 to N, as in 3/16; N is at most {}", Share::MAX_COUNT)
    })
}

fn svg_path(text: &str) -> Result<PathBuf, &'static str> {
    let is_svg = text.to_lowercase().ends_with(".svg");
    is_svg.then(|| text.into()).ok_or("plots are SVG, so the name must end in .svg")
}

pub fn run(args: &Args, session: &Session) -> Outcome {
    let scope =
        args.size.map_or(if args.by_size { Scope::BySize } else { Scope::Total }, Scope::Size);
    let sets = args.question.sets((scope != Scope::Total).then_some("a count by size"))?;
    let (mut options, weights) = (args.question.options(session)?, args.question.weights()?);
    options.estimate.keep_weights = args.histogram || args.plot.is_some() && !args.by_size;
    let may_be_exact = matches!(options.method, Method::Auto | Method::Exact);
    if options.estimate.keep_weights && (args.size.is_some() || may_be_exact) {
        return Err(Failure::input(
            "only the estimate of a total has importance weights to draw: \
             add --method estimate or --method sequential, or plot --by-size",
        ));
    }
    let needs_one = args.shard.is_some() || args.histogram || args.plot.is_some();
    let graphs = if needs_one {
        Graphs::One(args.graph.load(session)?)
    } else {
        args.graph.open(session)?
    };
    match graphs {
        Graphs::One(input) => {
            let weights = weights.of(&input, sets, &|note| session.note(note))?;
            let question = args.question.question(&input, sets, &weights);
            match args.shard {
                Some(share) => {
                    shard(Shard::new(&question, scope, share, &options, &session.control)?, session)
                }
                None => single(args, &question, scope, &options, session),
            }
        }
        Graphs::Many(stream) => {
            let options = options.shared_by(rayon::current_num_threads());
            question_args::answer_each(stream, |input, out| {
                let (started, weights) = (
                    session.json.then(Instant::now),
                    weights.of(&input, sets, &|note| session.note(note))?,
                );
                let question = args.question.question(&input, sets, &weights);
                let mut report = CountReport::new(&question, scope, &options, &session.control)?;
                (report.seconds, report.subject.line) =
                    (started.map_or(0.0, |it| it.elapsed().as_secs_f64()), input.line);
                let written = if session.json {
                    output::json_line(out, &report)
                } else {
                    count_text::write_line(out, &report)
                };
                written.expect("writing to memory cannot fail");
                outcome(report.failure)
            })
        }
    }
}

fn single(
    args: &Args,
    question: &Question<'_>,
    scope: Scope,
    options: &Options,
    session: &Session,
) -> Outcome {
    let timed = |mut report: CountReport| {
        report.seconds = session.seconds();
        report
    };
    let control = options.control(&session.control);
    let work = || CountReport::new(question, scope, options, &control);
    let last_words =
        || count_text::render(&timed(CountReport::unfinished(question, scope, options)), session);
    let report = timed(watchdog::guard(session, &control, work, last_words)?);
    count_text::print(&report, session)?;
    let ln_weights = match &report.finding {
        Finding::Estimated(report, _) => &report.ln_weights[..],
        _ => &[],
    };
    if args.histogram && !ln_weights.is_empty() {
        output::to_stdout(|out| {
            writeln!(out).and_then(|()| plot::weight_histogram(out, ln_weights))
        })?;
    }
    if let Some(path) = &args.plot {
        let title = format!("{}: {}", args.graph.name(), count_text::noun(&report.subject));
        let point = |SizeRow { size, log10, log10_interval, .. }| {
            Some(SizePoint { size, log10: log10?, log10_interval })
        };
        let points: Vec<_> = report.sizes().into_iter().flatten().filter_map(point).collect();
        if !points.is_empty() {
            output::to_file(path, |out| plot::size_plot_svg(out, &title, &points))?;
        } else if !ln_weights.is_empty() {
            output::to_file(path, |out| plot::weight_histogram_svg(out, &title, ln_weights))?;
        } else {
            session.note(format_args!(
                "there is nothing to draw, so {} is not written",
                path.display()
            ));
        }
    }
    outcome(report.failure)
}

fn shard(shard: Shard, session: &Session) -> Outcome {
    if !shard.is_complete() {
        session.note("this shard was cut short; it can be merged, for a wider interval");
    }
    let stored = StoredShard::new(shard, session.seconds());
    session.pause_progress(|| output::to_stdout(|out| output::json_line(out, &stored)))?;
    session.control.check().map_err(Failure::from)
}
