//! `vsets teach`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use vsets_graph_core::{Concept, Control, Family, Stopped};
use vsets_teaching::{Error, Options, PaperExamples, limits};

use crate::example_file::{self, Header};
use crate::failure::{Failure, Outcome};
use crate::input::{self, GraphArgs, Graphs, Input};
use crate::session::Session;
use crate::wording::counted;
use crate::{arguments, graph_output};

/// Write labelled examples that only equivalent graphs are consistent with
///
/// The example file is JSON. For independent sets its positives are also a small test suite: they
/// hold every pair of vertices that are not adjacent. Without --output, a graph6 or sparse6 file
/// of many graphs gets one line for each.
#[derive(clap::Args)]
pub struct Args {
    /// The sets to teach
    #[arg(long, value_parser = arguments::concept(&vsets_teaching::CONCEPTS))]
    of: Concept,
    /// Teach only the sets of exactly K vertices
    #[arg(long, value_name = "K")]
    size: Option<usize>,
    /// Which examples to choose
    #[arg(long, value_enum, default_value_t = Construction::Small)]
    construction: Construction,
    /// Find the smallest teaching set and prove it so; for small graphs
    #[arg(long)]
    minimum: bool,
    /// Scale the search for fewer positives; 0 keeps the first, greedy choice
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = effort)]
    effort: f64,
    /// Refuse sets that would list more than N vertices in all, where their size can explode
    /// [default: 20000000, or 100000000 for the paper's]
    #[arg(long, value_name = "N")]
    max_listed: Option<u64>,
    /// Stop searching after this long [default: 60s with --minimum, --size or dominating sets]
    #[arg(long, value_name = "TIME", value_parser = arguments::duration)]
    time_limit: Option<Duration>,
    /// Write the example file here, and print a summary [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    graph: GraphArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Construction {
    /// As few as the search finds
    Small,
    /// Every pair, or every set of size K
    Paper,
}

fn effort(text: &str) -> Result<f64, &'static str> {
    let effort = text.parse().ok().filter(|effort| (0.0..f64::INFINITY).contains(effort));
    effort.ok_or("give a number, 0 or more")
}

#[derive(Serialize)]
struct Summary<'a> {
    #[serde(flatten)]
    header: &'a Header,
    positives: u64,
    negatives: u64,
    minimum: bool,
    seconds: f64,
}

/// An example file that has been written.
struct Written {
    header: Header,
    counts: [u64; 2],
    lower_bound: Option<usize>,
    cut_short: Option<Error>,
}

/// Where an example file goes.
enum Target<'a> {
    File(&'a Path),
    /// The next line of a stream of many.
    Line(&'a mut Vec<u8>),
}

pub fn run(args: &Args, session: &Session) -> Outcome {
    let family = args.family();
    if args.construction == Construction::Paper {
        if args.minimum {
            return Err(Failure::input("--minimum cannot be used with --construction paper"));
        }
        if !PaperExamples::exist_for(family) {
            session.note(format_args!("the paper has no set for {family}; this is the small one"));
        }
    }
    input::check_distinct([Some(args.graph.path()), args.output.as_deref()])?;
    let path = args.output.as_deref().filter(|&path| path != Path::new("-"));
    let input = match path {
        Some(_) => args.graph.load_simple(session)?,
        None => match args.graph.open_simple(session)? {
            Graphs::One(input) => input,
            Graphs::Many(stream) => {
                return stream.print_each(|input, line| {
                    args.graph.refuse_loops(&input)?;
                    write(args, &input, Target::Line(line), session)?.outcome(args, session)
                });
            }
        },
    };
    let n = input.graph.vertex_count();
    if args.size.is_some_and(|size| size > n) {
        let vertices = counted(n as u64, "vertex", "vertices");
        session.note(format_args!("the graph has {vertices}, so there are no {family}"));
    }
    let written = write(args, &input, Target::File(path.unwrap_or(Path::new("-"))), session)?;
    written.report(family, path, session)?;
    written.outcome(args, session)
}

impl Args {
    fn family(&self) -> Family {
        Family { concept: self.of, size: self.size }
    }
}

impl Written {
    /// Prints a summary, as a note unless the examples went to a file.
    fn report(&self, family: Family, path: Option<&Path>, session: &Session) -> Outcome {
        let [positives, negatives] = self.counts;
        let minimum = self.lower_bound.is_some_and(|bound| bound as u64 == positives + negatives);
        let sentence = format!(
            "taught the {family} with {}, {positives} positive and {negatives} negative{}",
            counted(positives + negatives, "example", "examples"),
            match self.lower_bound {
                _ if minimum => "; that is the minimum".into(),
                Some(bound) => format!(
                    "; at least {bound} are needed, {} of them positive",
                    bound as u64 - negatives
                ),
                None => String::new(),
            }
        );
        let Some(path) = path else {
            session.note(sentence);
            return Ok(());
        };
        let (header, seconds) = (&self.header, session.seconds());
        let summary = Summary { header, positives, negatives, minimum, seconds };
        session.print(&summary, |out| writeln!(out, "{}: {sentence}", path.display()))
    }

    fn outcome(self, args: &Args, session: &Session) -> Outcome {
        session.control.check()?;
        match self.cut_short {
            Some(cause) if args.minimum => Err(Failure::no_answer(format!(
                "the examples teach, but are not proven fewest: {cause}"
            ))),
            Some(cause) => {
                session.note(format_args!("the search for fewer positives ended early: {cause}"));
                Ok(())
            }
            None => Ok(()),
        }
    }
}

fn write(args: &Args, input: &Input, target: Target, session: &Session) -> Outcome<Written> {
    match args.construction == Construction::Paper && PaperExamples::exist_for(args.family()) {
        true => write_paper(args, input, target, session),
        false => write_small(args, input, target, session),
    }
}

fn write_small(args: &Args, input: &Input, target: Target, session: &Session) -> Outcome<Written> {
    let family = args.family();
    let control = session.control_within(args.time_limit.or(limits::time(family, args.minimum)));
    let options = Options {
        seed: session.seed,
        effort: args.effort,
        minimum: args.minimum,
        max_volume: args.max_listed.unwrap_or(Options::default().max_volume),
    };
    let taught = vsets_teaching::teach(&input.graph, family, &options, &control)?;
    let header = Header::new(family, "small", taught.lower_bound);
    let counts = target.save(session, &session.control, |out| {
        example_file::write(out, &header, &input.labels, |label, sink| {
            taught.examples.listed(label).iter().try_for_each(sink)
        })
    })?;
    Ok(Written { header, counts, lower_bound: taught.lower_bound, cut_short: taught.cut_short })
}

fn write_paper(args: &Args, input: &Input, target: Target, session: &Session) -> Outcome<Written> {
    let family = args.family();
    let examples =
        PaperExamples::new(&input.graph, family, args.max_listed.unwrap_or(limits::PAPER_VOLUME))?;
    let control = session.control_within(args.time_limit);
    let header = Header::new(family, "paper", None);
    let counts = target.save(session, &control, |out| {
        example_file::write(out, &header, &input.labels, |label, sink| {
            examples
                .for_each(label, &control, |set| sink(set).map_err(Unwritten))
                .map_err(|unwritten| unwritten.0)
        })
    })?;
    Ok(Written { header, counts, lower_bound: None, cut_short: None })
}

struct Unwritten(io::Error);

impl From<Stopped> for Unwritten {
    fn from(stopped: Stopped) -> Self {
        Self(io::Error::other(stopped))
    }
}

impl Target<'_> {
    fn save(
        self,
        session: &Session,
        control: &Control,
        write: impl FnOnce(&mut dyn Write) -> io::Result<[u64; 2]>,
    ) -> Outcome<[u64; 2]> {
        let mut counts = [0; 2];
        let write = |out: &mut dyn Write| write(out).map(|written| counts = written);
        let saved = match self {
            Self::File(path) => {
                session.pause_progress(|| graph_output::save_known(path, session, write))
            }
            Self::Line(line) => write(line).map_err(|error| {
                // Half a line is no JSON.
                line.truncate(line.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1));
                Failure::input(error)
            }),
        };
        // Writing that was stopped comes back as a failure to write.
        saved.map_err(|failure| control.check().err().map_or(failure, Failure::from))?;
        Ok(counts)
    }
}
