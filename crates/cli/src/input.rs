//! The GRAPH argument: reading one graph, or streaming many.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use rayon::prelude::*;
use vsets_graph_core::io::{self as files, Batch, Contents, Format, GraphStream, ReadOptions};

use crate::failure::{Failure, Outcome};
use crate::output;
use crate::session::Session;

/// A graph with its labels, format and, in a file of many, line.
pub type Input = files::Loaded;

// Where GRAPH is optional, flatten an `Option<GraphArgs>` and give the argument that replaces it
// `conflicts_with = "graph"`.
#[derive(clap::Args)]
pub struct GraphArgs {
    /// Graph file, compressed or not, or - for standard input
    #[arg(value_name = "GRAPH")]
    graph: PathBuf,
    /// Format of GRAPH [default: told by content]
    #[arg(long, value_name = "NAME", value_parser = format(&Format::ALL), help_heading = HEADING)]
    format: Option<Format>,
    /// Whether self-loops are edges [default: keep]
    #[arg(long, value_enum, help_heading = HEADING)]
    loops: Option<Loops>,
    /// Whether an edge list has a header row [default: told by content]
    #[arg(long, value_name = "yes|no", help_heading = HEADING, hide_possible_values = true)]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    header: Option<bool>,
    /// The columns of an edge list that hold the ends, by name or number
    #[arg(long, value_name = "A,B", value_parser = columns, help_heading = HEADING)]
    columns: Option<[String; 2]>,
    /// Take names that look alike, such as Ann and ANN, as distinct vertices
    #[arg(long, help_heading = HEADING)]
    exact_names: bool,
}

const HEADING: &str = "Input options";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Loops {
    Keep,
    Ignore,
}

/// Accepts the names of the `allowed` formats.
pub fn format(allowed: &[Format]) -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(allowed.iter().map(|format| format.name()))
        .map(|name| Format::from_name(&name).expect("only names of formats are allowed"))
}

fn columns(text: &str) -> Result<[String; 2], &'static str> {
    let names: Vec<_> = text.split(',').map(|name| name.trim().to_owned()).collect();
    names.try_into().map_err(|_| "give two columns, as in 1,2 or from,to")
}

/// How messages name the file at `path`.
pub fn file_name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

/// Opens the file at `path`, or standard input for `-`.
pub fn open(path: &Path) -> Outcome<Box<dyn io::Read + Send>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    match std::fs::File::open(path) {
        Ok(file) => Ok(Box::new(file)),
        Err(error) => Err(Failure::input(format!("{}: {error}", path.display()))),
    }
}

/// Fails if two of the `files` that a command reads and writes are one, since writing would lose it.
pub fn check_distinct<'a>(files: impl IntoIterator<Item = Option<&'a Path>>) -> Outcome {
    let mut seen = Vec::new();
    // Devices and pipes lose nothing.
    let is_file = |path: &&Path| *path != Path::new("-") && (path.is_file() || !path.exists());
    for path in files.into_iter().flatten().filter(is_file) {
        let place = path.canonicalize().or_else(|_| std::path::absolute(path));
        let place = place.unwrap_or_else(|_| path.into());
        if seen.contains(&place) {
            let name = path.display();
            return Err(Failure::input(format!("{name} is named twice, and would be overwritten")));
        }
        seen.push(place);
    }
    Ok(())
}

pub enum Graphs<'a> {
    One(Input),
    /// A graph6 or sparse6 file of several lines, or a pipe that may have several.
    Many(Stream<'a>),
}

impl GraphArgs {
    /// How messages name the file.
    pub fn name(&self) -> String {
        file_name(&self.graph)
    }

    /// The file, or `-`.
    pub fn path(&self) -> &Path {
        &self.graph
    }

    /// Reads exactly one graph.
    pub fn load(&self, session: &Session) -> Outcome<Input> {
        let input = self.read_only_graph()?;
        Ok(self.announce(input, session))
    }

    /// Reads exactly one graph, and refuses loops unless told to ignore them.
    pub fn load_simple(&self, session: &Session) -> Outcome<Input> {
        let input = self.read_only_graph()?;
        self.refuse_loops(&input)?;
        Ok(self.announce(input, session))
    }

    /// Fails if `input` has a loop that is not to be ignored.
    pub fn refuse_loops(&self, input: &Input) -> Outcome {
        let Some(v) = input.graph.loops().next().filter(|_| !self.ignores_loops()) else {
            return Ok(());
        };
        Err(Failure::input(format!(
            "vertex {:?} of {} has a loop, and this command needs a simple graph; \
             --loops ignore drops the loops",
            input.labels.get(v),
            self.name(),
        )))
    }

    /// Reads one graph, or opens a stream of many.
    pub fn open<'a>(&'a self, session: &'a Session) -> Outcome<Graphs<'a>> {
        Ok(self.graphs(self.contents()?, session))
    }

    /// Like [`open`](Self::open), but refuses loops in a single graph. The graphs of a stream are
    /// left to [`refuse_loops`](Self::refuse_loops).
    pub fn open_simple<'a>(&'a self, session: &'a Session) -> Outcome<Graphs<'a>> {
        let contents = self.contents()?;
        if let Contents::One(input) = &contents {
            self.refuse_loops(input)?;
        }
        Ok(self.graphs(contents, session))
    }

    fn graphs<'a>(&'a self, contents: Contents<'static>, session: &'a Session) -> Graphs<'a> {
        match contents {
            Contents::One(input) => Graphs::One(self.announce(input, session)),
            Contents::Many(batches) => {
                let decoder = Decoder { args: self, session, noted_loops: AtomicBool::new(false) };
                Graphs::Many(Stream { batches, decoder })
            }
        }
    }

    fn contents(&self) -> Outcome<Contents<'static>> {
        let mut options = ReadOptions::default();
        options.format = self.format;
        options.header = self.header;
        options.columns = self.columns.clone();
        options.exact_names = self.exact_names;
        let contents = match self.graph == Path::new("-") {
            true => files::open(io::stdin(), &options),
            false => files::open_file(&self.graph, &options),
        };
        contents.map_err(|error| self.failure(error))
    }

    fn read_only_graph(&self) -> Outcome<Input> {
        self.contents()?.into_only().map_err(|error| self.failure(error))
    }

    fn failure(&self, error: files::ReadError) -> Failure {
        Failure::Input(error.in_file(self.name()))
    }

    fn ignores_loops(&self) -> bool {
        self.loops == Some(Loops::Ignore)
    }

    /// Passes on the reader's notes, and applies `--loops`.
    fn announce(&self, input: Input, session: &Session) -> Input {
        for note in &input.notes {
            session.note(format_args!("{}: {note}", self.name()));
        }
        let loops = input.graph.loops().len();
        let counted = || format!("{loops} loop{}", if loops == 1 { "" } else { "s" });
        match self.loops {
            None if loops > 0 => {
                session.note(format_args!("{} has {}; {LOOPS}", self.name(), counted()))
            }
            Some(Loops::Ignore) if loops > 0 => session.note(format_args!("ignored {}", counted())),
            _ => {}
        }
        self.apply_loops(input)
    }

    fn apply_loops(&self, input: Input) -> Input {
        if self.ignores_loops() { input.without_loops() } else { input }
    }
}

const LOOPS: &str = "a vertex with a loop is in every cover (--loops ignore drops them)";

/// The graphs of a file that has one on each line.
pub struct Stream<'a> {
    batches: GraphStream<'static>,
    decoder: Decoder<'a>,
}

struct Decoder<'a> {
    args: &'a GraphArgs,
    session: &'a Session,
    noted_loops: AtomicBool,
}

/// Results are printed a round of graphs at a time. Rounds grow until they take this long, so that
/// quick graphs share the cost of waking threads and slow ones are not held back.
const ROUND_TIME: Duration = Duration::from_millis(100);
const PIECES_PER_THREAD: usize = 16;

impl Stream<'_> {
    /// Runs `work` on every graph, on all threads, and prints what it writes in input order.
    ///
    /// The first bad line or failure ends the stream, after everything written before it.
    pub fn print_each(self, work: impl Fn(Input, &mut Vec<u8>) -> Outcome + Sync) -> Outcome {
        let session = self.decoder.session;
        self.for_each(work, |text| {
            session.pause_progress(|| output::to_stdout(|out| out.write_all(text)))
        })
    }

    /// Like [`print_each`](Self::print_each), but hands the text to `emit`.
    pub fn for_each(
        self,
        work: impl Fn(Input, &mut Vec<u8>) -> Outcome + Sync,
        mut emit: impl FnMut(&[u8]) -> Outcome,
    ) -> Outcome {
        let Self { batches, decoder } = self;
        let threads = rayon::current_num_threads();
        let mut round = threads;
        for batch in batches {
            let batch = batch.map_err(|error| decoder.args.failure(error))?;
            let mut done = 0;
            while done < batch.count() {
                let started = Instant::now();
                let end = batch.count().min(done + round);
                let step = (end - done).div_ceil(PIECES_PER_THREAD * threads);
                let run_piece = |start: usize| {
                    let mut text = Vec::new();
                    let outcome = (start..end.min(start + step))
                        .try_for_each(|index| decoder.run(&batch, index, &work, &mut text));
                    (text, outcome)
                };
                let pieces: Vec<_> =
                    (done..end).into_par_iter().step_by(step).map(run_piece).collect();
                round = match started.elapsed() < ROUND_TIME {
                    true => round.max(2 * (end - done)),
                    false => (round / 2).max(threads),
                };
                for (text, outcome) in pieces {
                    emit(&text)?;
                    outcome?;
                }
                done = end;
            }
        }
        Ok(())
    }
}

impl Decoder<'_> {
    fn run(
        &self,
        batch: &Batch,
        index: usize,
        work: impl Fn(Input, &mut Vec<u8>) -> Outcome,
        text: &mut Vec<u8>,
    ) -> Outcome {
        self.session.control.check()?;
        let input = batch.decode(index).map_err(|error| self.args.failure(error))?;
        if input.graph.loops().len() > 0
            && self.args.loops.is_none()
            && !self.noted_loops.swap(true, Ordering::Relaxed)
        {
            self.session.note(format_args!("{} has graphs with loops; {LOOPS}", self.args.name()));
        }
        let line = input.line.unwrap_or_default();
        let locate = |message| format!("{}:{line}: {message}", self.args.name());
        work(self.args.apply_loops(input), text).map_err(|failure| match failure {
            Failure::Input(message) => Failure::Input(locate(message)),
            Failure::NoAnswer(message) => Failure::NoAnswer(locate(message)),
            other => other,
        })
    }
}
