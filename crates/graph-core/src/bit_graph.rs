//! Adjacency as one bitset a vertex.

use crate::{Graph, VertexSet};

/// A mutable loop-free graph in n²/8 bytes, for small or dense graphs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BitGraph {
    rows: Vec<VertexSet>,
}

impl BitGraph {
    /// The graph with no edges.
    pub fn edgeless(vertices: usize) -> Self {
        Self { rows: vec![VertexSet::empty(vertices); vertices] }
    }

    /// The number of vertices.
    #[inline]
    pub fn vertex_count(&self) -> usize {
        self.rows.len()
    }

    /// The neighbours of `v`.
    #[inline]
    pub fn row(&self, v: usize) -> &VertexSet {
        &self.rows[v]
    }

    /// Whether `u` and `v` are adjacent.
    #[inline]
    pub fn has_edge(&self, u: usize, v: usize) -> bool {
        self.rows[u].contains(v)
    }

    /// Joins two distinct vertices.
    #[inline]
    pub fn add_edge(&mut self, u: usize, v: usize) {
        debug_assert_ne!(u, v);
        self.rows[u].insert(v);
        self.rows[v].insert(u);
    }

    /// Separates two vertices.
    #[inline]
    pub fn remove_edge(&mut self, u: usize, v: usize) {
        self.rows[u].remove(v);
        self.rows[v].remove(u);
    }

    /// The graph of the pairs that are not edges here.
    #[must_use]
    pub fn complement(&self) -> Self {
        let mut rows: Vec<_> = self.rows.iter().map(VertexSet::complement).collect();
        rows.iter_mut().enumerate().for_each(|(v, row)| row.remove(v));
        Self { rows }
    }

    /// Each edge once, as `(u, v)` with `u < v`, in lexicographic order.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let rows = self.rows.iter().enumerate();
        rows.flat_map(|(u, row)| row.iter().filter(move |&v| u < v).map(move |v| (u, v)))
    }
}

/// Loops are dropped.
impl From<&Graph> for BitGraph {
    fn from(graph: &Graph) -> Self {
        let row = |v| VertexSet::from_vertices(graph.vertex_count(), graph.neighbors(v));
        Self { rows: graph.vertices().map(row).collect() }
    }
}

impl From<&BitGraph> for Graph {
    fn from(graph: &BitGraph) -> Self {
        Self::from_edges(graph.vertex_count(), graph.edges())
    }
}
