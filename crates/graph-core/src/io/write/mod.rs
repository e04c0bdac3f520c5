//! The writers.

mod compression;
mod graph6;
mod named;
mod numbered;

use std::io::{self, Write};

pub use compression::Compression;

use super::Format;
use crate::{Graph, Labels};

/// Why a graph cannot be written in a format.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The format is not one of [`Format::WRITABLE`].
    #[error("{0} can be read but not written")]
    ReadOnly(Format),
    /// The format has no way to write a loop.
    #[error("{0} would lose the graph's loops ({1})")]
    LosesLoops(Format, usize),
    /// The format lists only edges, so it has no way to write an isolated vertex.
    #[error("{0} would lose the graph's isolated vertices ({1}), and each doubles a count")]
    LosesVertices(Format, usize),
    /// The format has no way to write this label.
    #[error("{0} cannot hold the label {1:?}")]
    LosesLabel(Format, String),
    /// A header with no rows reads as a failed export, not as a graph.
    #[error("{0} cannot hold a graph without vertices")]
    Empty(Format),
    /// The file would be too large to read back.
    #[error("{0} would take gigabytes for {1} vertices: use sparse6")]
    TooLarge(Format, usize),
}

/// graph6 takes n²/12 bytes, which for this many is just within [`super::limits::BYTES`].
const MOST_GRAPH6_VERTICES: usize = 160_000;

/// A graph and a format that can hold it.
///
/// Every refusal comes from [`new`](Self::new), before there is any file to clean up.
#[derive(Clone, Copy, Debug)]
pub struct Writer<'a> {
    format: Format,
    graph: &'a Graph,
    labels: &'a Labels,
}

impl<'a> Writer<'a> {
    /// Checks that `format` loses no vertex, edge or loop of `graph`.
    ///
    /// # Panics
    /// If `labels` does not have a name for each vertex.
    pub fn new(format: Format, graph: &'a Graph, labels: &'a Labels) -> Result<Self, WriteError> {
        assert_eq!(labels.len(), graph.vertex_count(), "each vertex needs one label");
        let loops = graph.loops().len();
        let isolated =
            || graph.vertices().filter(|&v| graph.degree(v) == 0 && !graph.has_loop(v)).count();
        let writer = Self { format, graph, labels };
        match format {
            _ if !Format::WRITABLE.contains(&format) => Err(WriteError::ReadOnly(format)),
            Format::Metis | Format::Graph6 if loops > 0 => {
                Err(WriteError::LosesLoops(format, loops))
            }
            Format::EdgeList | Format::Csv if isolated() > 0 => {
                Err(WriteError::LosesVertices(format, isolated()))
            }
            Format::Graph6 if graph.vertex_count() > MOST_GRAPH6_VERTICES => {
                Err(WriteError::TooLarge(format, graph.vertex_count()))
            }
            Format::Csv if labels.is_empty() => Err(WriteError::Empty(format)),
            _ if !writer.writes_labels() => Ok(writer),
            _ => match labels.iter().find(|label| !named::survives(label, format)) {
                Some(label) => Err(WriteError::LosesLabel(format, label.into_owned())),
                None => Ok(writer),
            },
        }
    }

    /// Whether the file names the vertices by their labels. Otherwise it numbers them in order.
    pub fn writes_labels(&self) -> bool {
        matches!(self.format, Format::EdgeList | Format::Csv | Format::GraphMl | Format::Dot)
    }

    /// Writes the graph. The writes are small, so `out` should be buffered.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        let (out, Self { graph, labels, .. }) = (&mut out, *self);
        match self.format {
            Format::Dimacs => numbered::edges(out, graph, labels, ["edge", "e ", ""]),
            Format::Pace => numbered::edges(out, graph, labels, ["tw", "", ""]),
            Format::Cnf => numbered::edges(out, graph, labels, ["cnf", "", " 0"]),
            Format::Metis => numbered::metis(out, graph, labels),
            Format::Graph6 => graph6::dense(out, graph),
            Format::Sparse6 => graph6::sparse(out, graph),
            Format::EdgeList => named::edge_list(out, graph, labels),
            Format::Csv => named::csv(out, graph, labels),
            Format::GraphMl => named::graphml(out, graph, labels),
            Format::Dot => named::dot(out, graph, labels),
            _ => unreachable!("`new` refuses the other formats"),
        }
    }
}

/// The edges, then the loops.
fn entries(graph: &Graph) -> impl Iterator<Item = (usize, usize)> {
    graph.edges().chain(graph.loops().map(|v| (v, v)))
}

fn entry_count(graph: &Graph) -> usize {
    graph.edge_count() + graph.loops().len()
}
