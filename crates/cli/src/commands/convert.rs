//! `vsets convert`: the same graph in another format.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;
use vsets_graph_core::Labels;
use vsets_graph_core::io::{Format, WriteError, Writer};

use crate::failure::{Failure, Outcome};
use crate::graph_output;
use crate::input::{self, GraphArgs, Graphs, Input, Stream};
use crate::output;
use crate::session::Session;

/// Write a graph in another format
///
/// It refuses a format that would lose isolated vertices or loops. OUTPUT appears whole or not at
/// all, and is compressed if its name ends in .gz, .xz or .bz2.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    graph: GraphArgs,
    /// File to write, or - for standard output
    #[arg(value_name = "OUTPUT", help_heading = None::<&str>)]
    output: PathBuf,
    /// Format of OUTPUT [default: told by its extension]
    #[arg(long, value_name = "NAME", value_parser = input::format(&Format::WRITABLE))]
    to: Option<Format>,
}

pub fn run(args: &Args, session: &Session) -> Outcome {
    let path = &args.output;
    let name =
        if path == Path::new("-") { "standard output".into() } else { path.display().to_string() };
    if args.to.is_none() && name.to_lowercase().contains(".tsv") {
        return Err(Failure::input(format!(
            "{name}: tabs are read but not written; give --to csv for commas or --to edge-list for spaces"
        )));
    }
    let format = args.to.or(Format::from_path(path)).ok_or_else(|| {
        let names = Format::WRITABLE.map(Format::name).join(", ");
        Failure::input(format!(
            "{name}: the name does not tell the format; give --to with one of {names}"
        ))
    })?;
    let graphs = match format.holds_many() {
        true => args.graph.open(session)?,
        false => Graphs::One(args.graph.load(session)?),
    };
    let count = match graphs {
        Graphs::One(input) => {
            let writer = writer(format, &input)?;
            if input.weights.is_some() || input.dropped.weights || input.dropped.direction {
                // Converting in place would lose them for good.
                input::check_distinct([Some(args.graph.path()), Some(path)])?;
            }
            if input.weights.is_some() {
                session.note(format_args!("{name} will not have the weights of the vertices"));
            }
            note_renumbering(&writer, format, &input.labels, session);
            graph_output::save(path, session, |out| writer.write(out))?;
            1
        }
        Graphs::Many(stream) => save_many(stream, format, path, session)?,
    };
    if session.json && !output::is_stdout(path) {
        session
            .print(&json!({ "output": name, "format": format.name(), "graphs": count }), |_| {
                Ok(())
            })?;
    }
    Ok(())
}

fn writer(format: Format, input: &Input) -> Outcome<Writer<'_>> {
    Writer::new(format, &input.graph, &input.labels).map_err(|error| {
        let advice = match error {
            WriteError::LosesLoops(..) => {
                "; --loops ignore drops them, and sparse6 or pace keeps them"
            }
            WriteError::LosesVertices(..) => "; pace, dot or graphml keeps them",
            _ => "",
        };
        Failure::input(format!("{error}{advice}"))
    })
}

fn note_renumbering(writer: &Writer, format: Format, labels: &Labels, session: &Session) {
    let first = usize::from(!format.holds_many());
    let is_number = |(label, v): (std::borrow::Cow<str>, usize)| label == v.to_string();
    let unchanged = *labels == Labels::consecutive(first, labels.len())
        || labels.iter().zip(first..).all(is_number);
    if !writer.writes_labels() && !unchanged {
        session.note(format_args!(
            "{format} numbers the vertices from {first}, in place of their labels"
        ));
    }
}

fn save_many(stream: Stream, format: Format, path: &Path, session: &Session) -> Outcome<usize> {
    let count = AtomicUsize::new(0);
    let encode = |input: Input, text: &mut Vec<u8>| {
        count.fetch_add(1, Ordering::Relaxed);
        writer(format, &input)?.write(text).map_err(Failure::input)
    };
    if path == Path::new("-") {
        stream.print_each(encode)?;
    } else {
        let mut outcome = Ok(());
        let saved = graph_output::save(path, session, |out| {
            let unwritable = |error| Failure::input(format!("{}: {error}", path.display()));
            outcome = stream.for_each(encode, |text| out.write_all(text).map_err(unwritable));
            // Any error discards the file. `outcome` has the cause.
            if outcome.is_ok() { Ok(()) } else { Err(io::ErrorKind::Other.into()) }
        });
        outcome.and(saved)?;
    }
    Ok(count.into_inner())
}
