//! The writers.

mod graph6;
mod numbered;

use std::io::{self, Write};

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
}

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
        match format {
            Format::Metis | Format::Graph6 if loops > 0 => {
                Err(WriteError::LosesLoops(format, loops))
            }
            Format::Dimacs
            | Format::Pace
            | Format::Metis
            | Format::Cnf
            | Format::Graph6
            | Format::Sparse6 => Ok(Self { format, graph, labels }),
            _ => Err(WriteError::ReadOnly(format)),
        }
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
