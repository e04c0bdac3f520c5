//! The GRAPH argument: reading one graph, or streaming many.

mod paths;
mod stream;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;
use vsets_graph_core::io::{self as files, Contents, Format, ReadOptions};

pub use self::paths::{check_distinct, file_name, open};
pub use self::stream::Stream;
use crate::failure::{Failure, Outcome};
use crate::output;
use crate::session::Session;
use crate::wording::counted;

/// A graph with its labels, format and, in a file of many, line.
pub type Input = files::Loaded;

// Where GRAPH is optional, flatten an `Option<GraphArgs>` and give the argument that replaces it
// `conflicts_with = "graph"`.
#[derive(clap::Args)]
pub struct GraphArgs {
    /// Graph file, compressed or not, or - for standard input
    #[arg(value_name = "GRAPH")]
    graph: PathBuf,
    /// Format of GRAPH [default: told by content and extension]
    #[arg(long, value_name = "NAME", value_parser = format(&Format::ALL), help_heading = HEADING)]
    format: Option<Format>,
    /// Whether self-loops are edges [default: keep]
    #[arg(long, value_enum, help_heading = HEADING)]
    loops: Option<Loops>,
    /// Whether a table has a header row [default: told by content]
    #[arg(long, value_name = "yes|no", help_heading = HEADING, hide_possible_values = true)]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    header: Option<bool>,
    /// The columns of an edge list that hold the ends, by name or number
    #[arg(long, value_name = "A,B", value_parser = columns, help_heading = HEADING)]
    columns: Option<[String; 2]>,
    /// Take names that look alike, such as Ann and ANN, as distinct vertices
    #[arg(long, help_heading = HEADING)]
    exact_names: bool,
    /// The sheet to read, in a workbook that has several
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    sheet: Option<String>,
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

pub enum Graphs<'a> {
    One(Input),
    /// A file of several graphs, or a pipe that may have several.
    Many(Stream<'a>),
}

impl Graphs<'_> {
    /// Prints a report on each graph: as JSON under `--json`, and otherwise as `readable` writes it.
    pub fn print_each<R: Serialize>(
        self,
        session: &Session,
        report: impl Fn(&Input) -> Outcome<R> + Sync,
        readable: impl Fn(&R, &Input, &mut dyn Write) -> io::Result<()> + Sync,
    ) -> Outcome {
        match self {
            Self::One(input) => {
                let report = report(&input)?;
                session.print(&report, |out| readable(&report, &input, out))
            }
            Self::Many(stream) => stream.print_each(|input, out| {
                let report = report(&input)?;
                let written = match session.json {
                    true => output::json_line(out, &report),
                    false => readable(&report, &input, out),
                };
                written.map_err(Failure::input)
            }),
        }
    }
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
            Contents::Many(batches) => Graphs::Many(Stream::new(batches, self, session)),
        }
    }

    fn contents(&self) -> Outcome<Contents<'static>> {
        let mut options = ReadOptions::default();
        options.format = self.format;
        options.header = self.header;
        options.columns = self.columns.clone();
        options.exact_names = self.exact_names;
        options.sheet = self.sheet.clone();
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
        let counted = || counted(loops as u64, "loop", "loops");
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
