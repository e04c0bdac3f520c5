//! Benchmark graphs with their reference values.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use vsets_graph_core::io::{self, Format, ReadOptions, Writer};
use vsets_graph_core::{Graph, Labels};

/// One graph of a suite.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Instance {
    /// Its name, such as `hypercube7`.
    pub name: String,
    /// The suite that it is in.
    pub suite: String,
    /// The log10 of its number of covers.
    pub log10: Option<f64>,
    /// The standard error of `log10`; zero for an exact value.
    pub log10_error: Option<f64>,
    /// Every digit of its number of covers.
    pub count: Option<String>,
    /// The fastest other program.
    pub fastest_peer: Option<String>,
    /// The time that program took.
    pub peer_seconds: Option<f64>,
    #[serde(skip)]
    pub(crate) origin: Origin,
}

#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// The folder that holds `NAME.gr`.
    Folder(PathBuf),
    Generated(fn() -> Graph),
}

impl Default for Origin {
    fn default() -> Self {
        Self::Folder(PathBuf::new())
    }
}

impl Instance {
    /// Its PACE file. A generated graph is written under `target/` first.
    pub fn path(&self) -> Result<PathBuf> {
        match &self.origin {
            Origin::Folder(folder) => Ok(folder.join(format!("{}.gr", self.name))),
            Origin::Generated(generate) => write_graph(&self.name, &generate()),
        }
    }

    /// The graph itself.
    pub fn graph(&self) -> Result<Graph> {
        match &self.origin {
            Origin::Folder(_) => {
                let path = self.path()?;
                let loaded = io::read_file(&path, &ReadOptions::default());
                Ok(loaded.with_context(|| path.display().to_string())?.graph)
            }
            Origin::Generated(generate) => Ok(generate()),
        }
    }
}

/// Writes `graph` as `NAME.gr` under `target/`, and returns the path.
pub fn write_graph(name: &str, graph: &Graph) -> Result<PathBuf> {
    let path = crate::scratch_folder()?.join(format!("{name}.gr"));
    let mut out = BufWriter::new(File::create(&path)?);
    Writer::new(Format::Pace, graph, &Labels::consecutive(1, graph.vertex_count()))?
        .write(&mut out)?;
    out.flush()?;
    Ok(path)
}

pub(crate) fn read(table: &Path) -> Result<Vec<Instance>> {
    let origin = Origin::Folder(table.with_file_name(""));
    let rows = || -> csv::Result<_> {
        let reader = csv::ReaderBuilder::new().delimiter(b'\t').from_path(table)?;
        reader
            .into_deserialize()
            .map(|row| Ok(Instance { origin: origin.clone(), ..row? }))
            .collect()
    };
    rows().with_context(|| table.display().to_string())
}

#[cfg(test)]
mod tests {
    use crate::Options;

    #[test]
    fn an_outside_table_gives_graphs_and_references() {
        let folder = tempfile::tempdir().unwrap();
        let table = folder.path().join("suite.tsv");
        let rows = "name\tsuite\tnote\tcount\nedge\tquick\tx\t3\nother\thuge\t\t\n";
        std::fs::write(&table, rows).unwrap();
        std::fs::write(folder.path().join("edge.gr"), "p td 2 1\n1 2\n").unwrap();
        let options = Options { suite: Some(table), ..Options::default() };
        let [edge] = options.instances(&["quick"]).unwrap().try_into().unwrap();
        assert_eq!((edge.count.as_deref(), edge.log10), (Some("3"), None));
        assert_eq!(edge.graph().unwrap().edge_count(), 1);
    }
}
