//! The graph that `count`, `sample` and `teach` take.

use std::fs;
use std::path::{Path, PathBuf};

use vsets_graph_core::io::{Compression, Format, Writer};
use vsets_graph_core::{Graph, Labels};

use super::items::Items;
use super::{Args, Find};
use crate::failure::{Failure, Outcome};
use crate::output;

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
        if let Err(error) = Writer::new(format, &edgeless, &labels) {
            return fault(&format!("{error}; give --output a name in .dot or .graphml"));
        }
        if let Some(path) = path {
            let mut inputs = [Some(&args.items), args.journal.as_ref()].into_iter().flatten();
            if path == Path::new("-") {
                return fault("standard output is for the report");
            } else if path.is_dir() || resolved(path).is_none() {
                return fault("this is a folder, or its folder does not exist");
            } else if inputs.any(|input| resolved(input) == resolved(path)) {
                return fault("the graph would overwrite the items or the journal");
            }
        }
        let default_stem = if args.find == Find::Needs { "needs" } else { "conflicts" };
        Ok(Some(Self { path, format, default_stem }))
    }

    /// Writes the graph of the items that leave a choice, if there are any, and says where.
    ///
    /// The others are in every working set or in none, and as loops they would stop `teach`.
    pub fn save(&self, graph: &Graph, items: &Items, pinned: &[usize]) -> Outcome<Option<PathBuf>> {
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
        let compression = Compression::from_path(&path);
        output::to_file(&path, |out| compression.write(out, |out| out.write_all(&text)))?;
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

/// The real path of a file that need not exist yet, if its folder does.
fn resolved(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let in_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder)
}
