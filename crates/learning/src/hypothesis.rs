//! The hypothesis of an equivalence query.
//!
//! Learners start from the complete graph, which is not stored. Once a set is known to be
//! independent, every edge has an end outside it, and only those vertices, the hubs, need a row of
//! bits. So a hypothesis with a cover of k vertices takes kn bits.

use vsets_graph_core::{Graph, VertexSet};

use crate::Error;

const MAX_BITS: u64 = 8 << 32;

/// A simple graph that starts complete and loses edges.
#[derive(Clone, Debug)]
pub struct Hypothesis {
    degrees: Vec<usize>,
    /// `None` while the graph is complete.
    table: Option<Table>,
}

/// Invariant: `hubs` is a cover, and `rows[v]` is the neighbourhood of `v` if `v` is a hub.
#[derive(Clone, Debug)]
struct Table {
    hubs: VertexSet,
    hub_list: Vec<usize>,
    rows: Vec<VertexSet>,
}

impl Table {
    fn new(hubs: VertexSet, row: impl Fn(usize) -> VertexSet) -> Result<Self, Error> {
        let n = hubs.universe();
        let bits = hubs.len() as u64 * n as u64;
        if bits > MAX_BITS {
            return Err(Error::TooLarge(bits));
        }
        let rows = (0..n).map(|v| if hubs.contains(v) { row(v) } else { VertexSet::default() });
        Ok(Self { rows: rows.collect(), hub_list: hubs.iter().collect(), hubs })
    }
}

impl Hypothesis {
    /// The complete graph, in O(n) memory.
    pub fn complete(vertices: usize) -> Self {
        Self { degrees: vec![vertices.saturating_sub(1); vertices], table: None }
    }

    /// The edges of `graph`, without its loops.
    pub fn from_graph(graph: &Graph) -> Result<Self, Error> {
        let n = graph.vertex_count();
        let busier_end = |(u, v)| if graph.degree(u) >= graph.degree(v) { u } else { v };
        let hubs = VertexSet::from_vertices(n, graph.edges().map(busier_end));
        let table = Table::new(hubs, |v| VertexSet::from_vertices(n, graph.neighbors(v)))?;
        let degrees = graph.vertices().map(|v| graph.degree(v)).collect();
        Ok(Self { degrees, table: Some(table) })
    }

    /// Removes every edge between two members of `set`.
    pub fn make_independent(&mut self, set: &VertexSet) -> Result<(), Error> {
        let n = self.vertex_count();
        let Some(table) = &mut self.table else {
            let size = set.len();
            if size > 1 {
                let all_but = |v| VertexSet::from_vertices(n, [v]).complement();
                self.table = Some(Table::new(set.complement(), all_but)?);
                set.iter().for_each(|v| self.degrees[v] = n - size);
            }
            return Ok(());
        };
        let mut others = set.clone();
        others.difference_with(&table.hubs);
        for hub in table.hubs.intersection(set) {
            let row = &mut table.rows[hub];
            // Most rows have nothing to lose after the first rounds, and this test is the cheapest.
            if row.words().iter().zip(set.words()).fold(0, |any, (a, b)| any | (a & b)) == 0 {
                continue;
            }
            self.degrees[hub] -= row.intersection_len(set);
            row.intersection(&others).for_each(|v| self.degrees[v] -= 1);
            row.difference_with(set);
        }
        Ok(())
    }

    /// The number of vertices.
    pub fn vertex_count(&self) -> usize {
        self.degrees.len()
    }

    /// The number of edges.
    pub fn edge_count(&self) -> u64 {
        self.degrees.iter().map(|&degree| degree as u64).sum::<u64>() / 2
    }

    /// The number of neighbours of `v`.
    pub fn degree(&self, v: usize) -> usize {
        self.degrees[v]
    }

    /// Whether `u` and `v` are adjacent.
    pub fn has_edge(&self, u: usize, v: usize) -> bool {
        match &self.table {
            None => u != v,
            Some(table) if table.hubs.contains(u) => table.rows[u].contains(v),
            Some(table) => table.rows[v].contains(u),
        }
    }

    /// The neighbours of `v`, in increasing order.
    pub fn neighbors(&self, v: usize) -> Box<dyn Iterator<Item = usize> + '_> {
        match &self.table {
            None => Box::new((0..self.vertex_count()).filter(move |&u| u != v)),
            Some(table) if table.hubs.contains(v) => Box::new(table.rows[v].iter()),
            Some(table) => {
                Box::new(table.hub_list.iter().copied().filter(move |&u| table.rows[u].contains(v)))
            }
        }
    }

    /// The number of neighbours that `v` has in `set`.
    pub(crate) fn degree_within(&self, v: usize, set: &VertexSet) -> usize {
        let Some(table) = &self.table else { return set.len() - usize::from(set.contains(v)) };
        let is_beside = |hub: &usize| table.rows[*hub].contains(v);
        if table.hubs.contains(v) {
            table.rows[v].intersection_len(set)
        } else if table.hub_list.len() < set.words().len() {
            table
                .hub_list
                .iter()
                .copied()
                .filter(|&hub| set.contains(hub))
                .filter(is_beside)
                .count()
        } else {
            table.hubs.intersection(set).filter(is_beside).count()
        }
    }

    /// Each edge once, as `(u, v)` with `u < v`, in lexicographic order.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        (0..self.vertex_count())
            .flat_map(|u| self.neighbors(u).filter(move |&v| u < v).map(move |v| (u, v)))
    }

    /// Whether no edge joins two members of `set`. Its complement is then a cover.
    pub fn is_independent(&self, set: &VertexSet) -> bool {
        match &self.table {
            None => set.len() <= 1,
            Some(table) => table.hubs.intersection(set).all(|hub| table.rows[hub].is_disjoint(set)),
        }
    }

    /// The same graph with its edges listed, in O(n + m) memory.
    pub fn to_graph(&self) -> Result<Graph, Error> {
        // Building a graph takes two pairs of 32-bit numbers for each edge.
        match self.edge_count().saturating_mul(128) {
            bits if bits > MAX_BITS => Err(Error::TooLarge(bits)),
            _ => Ok(Graph::from_edges(self.vertex_count(), self.edges())),
        }
    }
}
