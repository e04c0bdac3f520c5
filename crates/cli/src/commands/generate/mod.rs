//! `vsets generate`: graphs of named families.

mod family;

use std::io;
use std::path::PathBuf;

use vsets_graph_core::io::{Format, Writer};
use vsets_graph_core::{Labels, generators};

use self::family::Family;
use crate::failure::{Failure, Outcome};
use crate::session::Session;
use crate::{graph_output, input};

/// Write a graph of a named family
///
/// Vertices are numbered from 1, and boards row by row. Random families follow --seed.
#[derive(clap::Args)]
#[command(subcommand_value_name = "FAMILY", subcommand_help_heading = "Families")]
#[command(disable_help_subcommand = true)]
pub struct Args {
    #[command(subcommand)]
    family: Family,
    /// File to write, or - for standard output
    #[arg(long, short, global = true, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// Format to write [default: told by the file's extension, or else pace]
    #[arg(long, global = true, value_name = "NAME", value_parser = input::format(&Format::WRITABLE))]
    format: Option<Format>,
    /// Renumber the vertices at random
    #[arg(long, global = true)]
    shuffle: bool,
}

pub fn run(args: &Args, session: &Session) -> Outcome {
    let many = matches!(args.family, Family::All { .. });
    let default = if many { Format::Graph6 } else { Format::Pace };
    let format = args.format.or_else(|| Format::from_path(&args.output)).unwrap_or(default);
    if many && !format.holds_many() {
        return Err(Failure::input(format!("{format} holds one graph; use graph6 or sparse6")));
    }
    let mut graphs = args.family.graphs(session.seed).map_err(Failure::Input)?;
    graph_output::save(&args.output, session, |out| {
        graphs.try_for_each(|mut graph| {
            if args.shuffle {
                graph = generators::shuffled(&graph, session.seed);
            }
            let labels = Labels::consecutive(1, graph.vertex_count());
            Writer::new(format, &graph, &labels).map_err(io::Error::other)?.write(&mut *out)
        })
    })
}
