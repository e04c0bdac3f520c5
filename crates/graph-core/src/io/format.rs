//! The file formats and their names.

use std::fmt;
use std::path::Path;

use super::Compression;

/// A graph file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// `p edge n m`, then `e u v` lines.
    Dimacs,
    /// A DIMACS preamble, then the lower triangle as bits.
    DimacsBinary,
    /// `p tw n m`, then `u v` lines.
    Pace,
    /// `n m`, then a line of neighbours for each vertex.
    Metis,
    /// A square Matrix Market matrix. Its diagonal is not read.
    MatrixMarket,
    /// Two names a line, as SNAP and KONECT write them.
    EdgeList,
    /// An edge list with commas, semicolons or tabs between its cells.
    Csv,
    /// `n m`, then `u v` lines.
    SizedEdgeList,
    /// A vertex and its neighbours on each line.
    AdjacencyList,
    /// A square table of numbers, with or without names.
    AdjacencyMatrix,
    /// nauty's format for dense graphs, one a line.
    Graph6,
    /// nauty's format for sparse graphs, one a line.
    Sparse6,
    /// The Graph Modelling Language.
    Gml,
    /// GraphML.
    GraphMl,
    /// Pajek's `.net`.
    Pajek,
    /// Graphviz's language.
    Dot,
    /// Monotone 2-CNF, with a clause for each edge.
    Cnf,
    /// plantri's binary format, of many graphs.
    PlanarCode,
    /// What nauty's `showg` prints for one graph.
    Showg,
    /// Gephi's GEXF.
    Gexf,
    /// Node-link, adjacency or Cytoscape JSON.
    Json,
    /// Cytoscape's simple interaction format.
    Sif,
}

impl Format {
    /// Every format. All of them can be read.
    pub const ALL: [Self; 22] = [
        Self::Dimacs,
        Self::DimacsBinary,
        Self::Pace,
        Self::Metis,
        Self::MatrixMarket,
        Self::EdgeList,
        Self::Csv,
        Self::SizedEdgeList,
        Self::AdjacencyList,
        Self::AdjacencyMatrix,
        Self::Graph6,
        Self::Sparse6,
        Self::Gml,
        Self::GraphMl,
        Self::Pajek,
        Self::Dot,
        Self::Cnf,
        Self::PlanarCode,
        Self::Showg,
        Self::Gexf,
        Self::Json,
        Self::Sif,
    ];

    /// The formats that a [`Writer`](super::Writer) can write.
    pub const WRITABLE: [Self; 10] = [
        Self::Dimacs,
        Self::Pace,
        Self::Metis,
        Self::EdgeList,
        Self::Csv,
        Self::Graph6,
        Self::Sparse6,
        Self::GraphMl,
        Self::Dot,
        Self::Cnf,
    ];

    fn name_and_extensions(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Dimacs => ("dimacs", &["col", "clq", "gph", "mis"]),
            Self::DimacsBinary => ("dimacs-binary", &["b"]),
            Self::Pace => ("pace", &["gr", "hgr"]),
            Self::Metis => ("metis", &["graph", "mgraph", "chaco"]),
            Self::MatrixMarket => ("matrix-market", &["mtx", "mm"]),
            Self::EdgeList => ("edge-list", &["edges", "edgelist", "el", "txt", "ncol"]),
            Self::Csv => ("csv", &["tsv"]),
            Self::SizedEdgeList => ("sized-edge-list", &[]),
            Self::AdjacencyList => ("adjacency-list", &["adjlist"]),
            Self::AdjacencyMatrix => ("adjacency-matrix", &["mat", "matrix"]),
            Self::Graph6 => ("graph6", &["g6"]),
            Self::Sparse6 => ("sparse6", &["s6"]),
            Self::Gml => ("gml", &[]),
            Self::GraphMl => ("graphml", &["xml"]),
            Self::Pajek => ("pajek", &["net", "paj"]),
            Self::Dot => ("dot", &["gv"]),
            Self::Cnf => ("cnf", &[]),
            Self::PlanarCode => ("planar-code", &["pc", "plc", "planar_code"]),
            Self::Showg => ("showg", &[]),
            Self::Gexf => ("gexf", &[]),
            Self::Json => ("json", &["cyjs"]),
            Self::Sif => ("sif", &[]),
        }
    }

    /// The name, in lower case with hyphens.
    pub fn name(self) -> &'static str {
        self.name_and_extensions().0
    }

    /// The format with this name or extension, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| {
            let (own, extensions) = format.name_and_extensions();
            extensions.iter().chain([&own]).any(|known| known.eq_ignore_ascii_case(name))
        })
    }

    /// The format that a file's extension suggests, looking past that of its compression.
    pub fn from_path(path: &Path) -> Option<Self> {
        Self::from_name(extension(path)?)
    }

    /// Whether a file can hold many graphs.
    pub fn holds_many(self) -> bool {
        matches!(self, Self::Graph6 | Self::Sparse6 | Self::PlanarCode)
    }
}

/// A file's extension, looking past that of its compression.
pub(super) fn extension(path: &Path) -> Option<&str> {
    match Compression::from_path(path) {
        Compression::None => path.extension()?.to_str(),
        _ => extension(path.file_stem()?.as_ref()),
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
