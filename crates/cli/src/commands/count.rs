//! `vsets count`: the number of sets, in total or by size.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Instant;

use vsets_counting::{Error, Method, Options, Piece, Question, Sets, Share};
use vsets_graph_core::Control;
use vsets_sis::Bounds;

use crate::count_report::{CountReport, Finding};
use crate::failure::{Failure, Outcome};
use crate::input::{GraphArgs, Graphs, Input};
use crate::question_args::{self, QuestionArgs};
use crate::session::Session;
use crate::shard_file::ShardFile;
use crate::subject::Subject;
use crate::{output, plot, watchdog, weights};

/// Count the vertex covers, independent sets or cliques of a graph
///
/// The count is exact where that takes up to about 5 seconds, and otherwise an estimate with an
/// interval; the output says which. Covers are counted unless --of says otherwise. They are the
/// complements of the independent sets, so the two totals agree.
///
/// A graph6 or sparse6 file of many graphs gives one line for each.
#[derive(clap::Args)]
pub struct Args {
    /// Count the sets of each size
    #[arg(long, conflicts_with = "size")]
    by_size: bool,
    /// Count only the sets of K vertices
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
    #[arg(conflicts_with_all = ["by_size", "size", "plot", "histogram"])]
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

/// All that is the same for each graph of a file.
struct Job<'a> {
    args: &'a Args,
    session: &'a Session,
    sets: Sets,
    weights: weights::Source,
    options: Options,
}

pub fn run(args: &Args, session: &Session) -> Outcome {
    let sets =
        args.question.sets((args.by_size || args.size.is_some()).then_some("a count by size"))?;
    let options = args.question.options(session, 1)?;
    let mut job = Job { args, session, sets, weights: args.question.weights()?, options };
    let shows_weights = args.histogram || args.plot.is_some() && !args.by_size;
    if shows_weights
        && (args.size.is_some() || matches!(job.options.method, Method::Auto | Method::Exact))
    {
        return Err(Failure::input(
            "only the estimate of a total has importance weights to draw: \
             add --method estimate or --method sequential, or plot --by-size",
        ));
    }
    job.options.estimate.keep_weights = shows_weights;
    if let Some(share) = args.shard {
        return job.shard(&args.graph.load(session)?, share);
    } else if args.histogram || args.plot.is_some() {
        return job.single(&args.graph.load(session)?);
    }
    match args.graph.open(session)? {
        Graphs::One(input) => job.single(&input),
        Graphs::Many(stream) => {
            job.options = args.question.options(session, rayon::current_num_threads())?;
            question_args::answer_each(stream, |input, out| {
                let started = Instant::now();
                let weights = job.weights.for_labels(&input.labels)?;
                let question = Question::new(&input.graph, sets).weighted(&weights);
                let (mut report, outcome) =
                    job.count(&question, &args.question.control(session), || {
                        job.bounds(&question)
                    })?;
                (report.seconds, report.subject.line) =
                    (started.elapsed().as_secs_f64(), input.line);
                let written =
                    if session.json { report.write_json(out) } else { report.write_line(out) };
                written.expect("writing to memory cannot fail");
                outcome
            })
        }
    }
}

impl Job<'_> {
    /// What is known, and how the command ends once that is printed.
    fn count(
        &self,
        question: &Question<'_>,
        control: &Control,
        bounds: impl FnOnce() -> Option<Bounds>,
    ) -> Outcome<(CountReport, Outcome)> {
        let options = &self.options;
        let finding = match self.args.size {
            Some(size) => {
                vsets_counting::count_of_size(question, size, options, control).map(Finding::from)
            }
            None if self.args.by_size => {
                vsets_counting::count_by_size(question, options, control).map(Finding::from)
            }
            None => vsets_counting::count(question, options, control).map(Finding::from),
        };
        match finding {
            Ok(finding) => {
                let report = self.report(question, finding);
                let outcome = report.outcome();
                Ok((report, outcome))
            }
            Err(error @ (Error::Stopped(_) | Error::OutOfMemory | Error::ComplementTooLarge)) => {
                Ok((self.report(question, Finding::Unfinished(bounds())), Err(error.into())))
            }
            Err(error) => Err(error.into()),
        }
    }

    fn report(&self, question: &Question<'_>, finding: Finding) -> CountReport {
        let (subject, seed) = (Subject::new(question, self.args.size), self.session.seed);
        CountReport { sets: self.sets, subject, finding, seed, seconds: 0.0 }
    }

    fn bounds(&self, question: &Question<'_>) -> Option<Bounds> {
        self.args.size.is_none().then(|| vsets_counting::bounds(question, &self.options).ok())?
    }

    fn single(&self, input: &Input) -> Outcome {
        let weights = self.weights.for_labels(&input.labels)?;
        let question = Question::new(&input.graph, self.sets).weighted(&weights);
        let control = self.args.question.control(self.session);
        let known = OnceLock::new();
        let bounds = || *known.get_or_init(|| self.bounds(&question));
        let timed = |report| CountReport { seconds: self.session.seconds(), ..report };
        let last_words =
            || timed(self.report(&question, Finding::Unfinished(bounds()))).render(self.session);
        let work = || self.count(&question, &control, bounds);
        let (report, outcome) = watchdog::guard(self.session, &control, work, last_words)?;
        let report = timed(report);
        report.print(self.session)?;
        let ln_weights = match &report.finding {
            Finding::Estimated { report, .. } => &report.ln_weights[..],
            _ => &[],
        };
        if self.args.histogram && !ln_weights.is_empty() {
            output::to_stdout(|out| {
                writeln!(out).and_then(|()| plot::weight_histogram(out, ln_weights))
            })?;
        }
        if let Some(path) = &self.args.plot {
            let title = format!("{}: {}", self.args.graph.name(), report.noun());
            match report.size_points() {
                points if !points.is_empty() => {
                    output::to_file(path, |out| plot::size_plot_svg(out, &title, &points))?
                }
                _ if !ln_weights.is_empty() => output::to_file(path, |out| {
                    plot::weight_histogram_svg(out, &title, ln_weights)
                })?,
                _ => self.session.note(format_args!(
                    "there is nothing to draw, so {} is not written",
                    path.display()
                )),
            }
        }
        outcome
    }

    fn shard(&self, input: &Input, share: Share) -> Outcome {
        let weights = self.weights.for_labels(&input.labels)?;
        let question = Question::new(&input.graph, self.sets).weighted(&weights);
        // A time limit must not move the choice of method, on which all shards have to agree.
        let options =
            Options { exact_seconds: Options::default().exact_seconds, ..self.options.clone() };
        let shard = vsets_counting::count_shard(
            &question,
            share,
            &options,
            &self.args.question.control(self.session),
        )?;
        if matches!(&shard.piece, Piece::Estimated { samples, .. } if !samples.is_complete()) {
            self.session.note("this shard was cut short; it can be merged, for a wider interval");
        }
        let file = ShardFile::new(
            shard,
            &Subject::new(&question, None),
            self.session.seed,
            self.session.seconds(),
        );
        self.session.pause_progress(|| output::to_stdout(|out| output::json_line(out, &file)))?;
        self.session.control.check().map_err(Failure::from)
    }
}
