//! The graph that `count`, `sample` and `teach` take.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use vsets_graph_core::io::{Format, Writer};
use vsets_graph_core::{Graph, Labels};

use super::items::Items;
use super::{Args, Find};
use crate::failure::{Failure, Outcome};
use crate::graph_output;
use crate::session::Session;

pub struct Destination<'a> {
    /// The user's choice, which may be overwritten.
    path: Option<&'a Path>,
    format: Format,
    default_stem: &'static str,
}

impl<'a> Destination<'a> {
    /// Finds what could go wrong with the file now, and not after hours of tests.
    pub fn choose(args: &'a Args, names: &[String]) -> Outcome<Option<Self>> {
        if args.no_output {
            return Ok(None);
        }
        let path = args.output.as_deref();
        let format = path.and_then(Format::from_path).unwrap_or(Format::Dot);
        let fault = |cause: &str| {
            let name = path.map_or("the graph file".into(), |path| path.display().to_string());
            Err(Failure::input(format!("{name}: {cause}")))
        };
        let (edgeless, labels) = (Graph::from_edges(names.len(), []), Labels::named(names.into()));
        let unfit = match Writer::new(format, &edgeless, &labels) {
            Ok(writer) if writer.writes_labels() => None,
            Ok(_) => Some(format!("{format} would put numbers in place of the items' names")),
            Err(error) => Some(error.to_string()),
        };
        if let Some(cause) = unfit {
            return fault(&format!("{cause}; give --output a name in .dot or .graphml"));
        } else if path == Some(Path::new("-")) {
            return fault("standard output is for the report");
        } else if let Err(error) = check_writable(path) {
            return fault(&format!("{error}; give another --output, or --no-output"));
        }
        let default_stem = if args.find == Find::Needs { "needs" } else { "conflicts" };
        Ok(Some(Self { path, format, default_stem }))
    }

    /// Writes the graph of the items that leave a choice, if there are any, and says where.
    ///
    /// The others are in every working set or in none, and as loops they would stop `teach`.
    pub fn save(
        &self,
        graph: &Graph,
        items: &Items,
        pinned: &[usize],
        session: &Session,
    ) -> Outcome<Option<PathBuf>> {
        let is_open = |v: &usize| !graph.has_loop(*v) && pinned.binary_search(v).is_err();
        let kept: Vec<_> = graph.vertices().filter(is_open).collect();
        if kept.is_empty() {
            return Ok(None);
        }
        let graph = graph.induced(&kept);
        let labels = Labels::named(kept.iter().map(|&v| items.names[v].clone()).collect());
        let mut text = Vec::new();
        let writer = Writer::new(self.format, &graph, &labels).map_err(Failure::input)?;
        writer.write(&mut text).map_err(Failure::input)?;
        let path = self.path.map_or_else(|| self.default_path(&text), Path::to_owned);
        graph_output::save(&path, session, |out| out.write_all(&text))?;
        Ok(Some(path))
    }

    /// A name in the current folder under which nothing is lost by writing `text`.
    fn default_path(&self, text: &[u8]) -> PathBuf {
        let stem = self.default_stem;
        let mut path = PathBuf::from(format!("{stem}.dot"));
        for number in 2.. {
            if !path.exists() || path.is_file() && fs::read(&path).is_ok_and(|old| old == text) {
                break;
            }
            path = format!("{stem}-{number}.dot").into();
        }
        path
    }
}

/// Fails unless a file can be made at `path`, or without one in the current folder.
fn check_writable(path: Option<&Path>) -> io::Result<()> {
    let folder = match path {
        None => PathBuf::from("."),
        Some(path) if path.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        // A device or a pipe is written in place.
        Some(path) if path.exists() && !path.is_file() => return Ok(()),
        Some(path) => {
            path.canonicalize().or_else(|_| std::path::absolute(path))?.with_file_name("")
        }
    };
    tempfile::tempfile_in(folder).map(drop)
}
