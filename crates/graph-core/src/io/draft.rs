//! A graph while it is being read, and once it has been.

use super::error::ErrorKind::{TooLarge, Truncated};
use super::error::Result;
use super::zeros::Zeros;
use super::{Format, VertexWeights, limits};
use crate::{Graph, Labels};

/// A graph as read from a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loaded {
    /// The graph, loops included.
    pub graph: Graph,
    /// The names that its vertices have in the file.
    pub labels: Labels,
    /// The format that it was read in.
    pub format: Format,
    /// Its line in a file with a graph on each, or its place among those of planar_code, from 1.
    pub line: Option<u64>,
    /// The weights that the file gives its vertices.
    pub weights: Option<VertexWeights>,
    /// What the file holds beyond the graph.
    pub dropped: Dropped,
    /// Oddities of the file that its owner should hear of.
    pub notes: Vec<String>,
}

impl Loaded {
    /// The same, with the loops moved from the graph to what was dropped.
    #[must_use]
    pub fn without_loops(mut self) -> Self {
        self.dropped.loops += self.graph.loops().len();
        self.graph = self.graph.without_loops();
        self
    }
}

/// What a file holds that is no part of an undirected graph.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dropped {
    /// Entries that repeat an edge, in either direction.
    pub repeats: usize,
    /// Loops that [`Loaded::without_loops`] dropped.
    pub loops: usize,
    /// Diagonal entries of a format in which they are not loops.
    pub diagonal: usize,
    /// Whether the file says that its edges are directed.
    pub direction: bool,
    /// Whether there are weights of edges, or further columns.
    pub weights: bool,
    /// The title and header rows of a table.
    pub heading_rows: usize,
}

/// What a parser hands back. It borrows nothing, so that the text can be freed before the graph
/// is built.
#[derive(Clone)]
pub(super) struct Draft {
    pub format: Format,
    pub labels: Labels,
    /// Both ends of each are below `labels.len()`.
    pub pairs: Vec<(u32, u32)>,
    pub zeros: Zeros,
    pub weights: Option<VertexWeights>,
    pub dropped: Dropped,
    pub notes: Vec<String>,
}

impl Draft {
    pub fn new(format: Format, labels: Labels, pairs: Vec<(u32, u32)>) -> Self {
        Self {
            format,
            labels,
            pairs,
            zeros: Zeros::default(),
            weights: None,
            dropped: Dropped::default(),
            notes: Vec::new(),
        }
    }

    /// A graph with no edges yet, whose vertices a header on `line` declares.
    pub fn declared(format: Format, first: usize, vertices: u64, line: u64) -> Result<Self> {
        let labels = Labels::consecutive(first, within_vertex_limit(vertices, line)?);
        Ok(Self::new(format, labels, Vec::new()))
    }

    /// Keeps optional weights of vertices, unless a vertex has two.
    pub fn weigh(&mut self, mut weights: Vec<(u32, String)>) {
        weights.sort_unstable();
        weights.dedup();
        if let Some(two) = weights.windows(2).find(|two| two[0].0 == two[1].0) {
            let name = self.labels.get(two[0].0 as usize);
            self.notes.push(format!("vertex {name:?} has two weights, so all weights are dropped"));
        } else if !weights.is_empty() {
            let weights = weights.into_iter().map(|(v, weight)| (v as usize, weight));
            self.weights = Some(VertexWeights::Optional(weights.collect()));
        }
    }

    /// Reads a table that lists every pair as the matrix that it is.
    pub fn drop_zeros_of_a_full_table(&mut self) {
        let count = self.zeros.remove_from_full_table(&mut self.pairs, self.labels.len());
        if count > 0 {
            self.notes
                .push(format!("every pair is listed, so the {count} without weight are no edges"));
        }
    }

    pub fn drop_diagonal(&mut self) {
        let entries = self.pairs.len();
        self.pairs.retain(|(u, v)| u != v);
        self.dropped.diagonal += entries - self.pairs.len();
    }

    /// Refuses a file that ends, on `line`, with fewer entries than its header promises.
    pub fn expect_entries(&mut self, promised: u64, found: usize, line: u64) -> Result<()> {
        let found = found as u64;
        if found < promised {
            let cause = format!("the file ends after {found} of the {promised} edges it promises");
            return Err(Truncated.at(line, cause));
        }
        if found > promised && found != promised.saturating_mul(2) {
            self.notes.push(format!("the header promises {promised} edges, but {found} follow"));
        }
        Ok(())
    }

    /// Like [`expect_entries`](Self::expect_entries), in a format whose headers may count both
    /// directions of an edge that is listed once.
    pub fn expect_edges_or_arcs(&mut self, promised: u64, line: u64) -> Result<()> {
        let found = self.pairs.len();
        if (found as u64) < promised && promised <= 2 * found as u64 {
            let Loaded { graph, dropped, .. } = self.clone().finish()?;
            let arcs = promised as usize;
            // Half of a file that lists both directions has the right length too, but has repeats.
            if dropped.repeats == 0 && [2 * found, 2 * found - graph.loops().len()].contains(&arcs)
            {
                self.notes.push(format!(
                    "the header's {promised} edges are taken as both directions of the {found} listed"
                ));
                return Ok(());
            }
        }
        self.expect_entries(promised, found, line)
    }

    pub fn finish(self) -> Result<Loaded> {
        let Self { format, labels, pairs, zeros, weights, mut dropped, mut notes } = self;
        if zeros.count() > 0 {
            notes.push(format!(
                "{} of the edges have weight 0, and count like the others",
                zeros.count()
            ));
        }
        let entries = pairs.len();
        if labels.len() > limits::VERTICES {
            return Err(TooLarge.because(too_many(
                labels.len() as u64,
                "vertices",
                limits::VERTICES,
            )));
        }
        if entries > limits::EDGES {
            return Err(TooLarge.because(too_many(entries as u64, "edges", limits::EDGES)));
        }
        let graph = Graph::from_pairs(labels.len(), pairs);
        dropped.repeats = entries - graph.edge_count() - graph.loops().len();
        Ok(Loaded { graph, labels, format, line: None, weights, dropped, notes })
    }
}

pub(super) fn within_vertex_limit(count: u64, line: u64) -> Result<usize> {
    within(count, "vertices", limits::VERTICES, line)
}

pub(super) fn within_edge_limit(count: u64, line: u64) -> Result<usize> {
    within(count, "edges", limits::EDGES, line)
}

fn within(count: u64, what: &str, limit: usize, line: u64) -> Result<usize> {
    if count > limit as u64 {
        return Err(TooLarge.at(line, too_many(count, what, limit)));
    }
    Ok(count as usize)
}

fn too_many(count: u64, what: &str, limit: usize) -> String {
    format!("{count} {what} are more than the limit of {limit}")
}
