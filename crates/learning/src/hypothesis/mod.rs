//! The hypothesis of an equivalence query.
//!
//! Learners start from the complete graph, which is not stored. Once a set is known to be
//! independent, every edge has an end outside it, and only those vertices, the hubs, need a row of
//! bits. So a hypothesis with a cover of k vertices takes kn bits. Most rounds come after most of
//! those bits are gone, and by then the edges are listed.

mod table;

use vsets_graph_core::{Control, Graph, VertexSet};

use self::table::Table;
use crate::Error;

const MAX_BITS: u64 = 8 << 32;
/// The table gives way to lists at this many bits for each edge. They take a quarter of its room.
const BITS_PER_LISTED_EDGE: u64 = 256;

/// A simple graph that starts complete and loses edges.
#[derive(Clone, Debug)]
pub struct Hypothesis {
    degrees: Vec<usize>,
    edge_count: u64,
    store: Store,
}

#[derive(Clone, Debug)]
enum Store {
    Complete,
    Table(Table),
    /// The neighbours of each vertex, in increasing order.
    Lists(Vec<Vec<u32>>),
}

impl Hypothesis {
    /// The complete graph, in O(n) memory.
    pub fn complete(vertices: usize) -> Self {
        let degrees = vec![vertices.saturating_sub(1); vertices];
        Self { degrees, edge_count: pairs_of(vertices), store: Store::Complete }
    }

    /// The edges of `graph`, without its loops.
    pub fn from_graph(graph: &Graph) -> Self {
        Self {
            degrees: graph.vertices().map(|v| graph.degree(v)).collect(),
            edge_count: graph.edge_count() as u64,
            store: Store::Lists(graph.vertices().map(|v| graph.neighbor_slice(v).into()).collect()),
        }
    }

    /// The graph without the edges that join two members of `set`.
    pub fn with_independent(mut self, set: &VertexSet, control: &Control) -> Result<Self, Error> {
        let n = self.vertex_count();
        let mut lost_ends = 0;
        match &mut self.store {
            Store::Complete => {
                let size = set.len();
                if size > 1 {
                    self.store = Store::Table(Table::around(set.complement(), control)?);
                    set.iter().for_each(|v| self.degrees[v] = n - size);
                    lost_ends = 2 * pairs_of(size);
                }
            }
            Store::Table(table) => {
                lost_ends = table.make_independent(set, &mut self.degrees, control)?;
            }
            Store::Lists(lists) => {
                for v in set.iter() {
                    lists[v].retain(|&u| !set.contains(u as usize));
                    lost_ends += (self.degrees[v] - lists[v].len()) as u64;
                    self.degrees[v] = lists[v].len();
                }
            }
        }
        self.edge_count -= lost_ends / 2;
        if let Store::Table(table) = &mut self.store
            && self.edge_count <= table.bits() / BITS_PER_LISTED_EDGE
        {
            self.store = Store::Lists(table.drain(&self.degrees, control)?);
        }
        Ok(self)
    }

    /// The number of vertices.
    pub fn vertex_count(&self) -> usize {
        self.degrees.len()
    }

    /// The number of edges.
    pub fn edge_count(&self) -> u64 {
        self.edge_count
    }

    /// The number of neighbours of `v`.
    pub fn degree(&self, v: usize) -> usize {
        self.degrees[v]
    }

    /// Whether `u` and `v` are adjacent.
    pub fn has_edge(&self, u: usize, v: usize) -> bool {
        match &self.store {
            Store::Complete => u != v,
            Store::Table(table) => table.has_edge(u, v),
            Store::Lists(lists) => lists[u].binary_search(&(v as u32)).is_ok(),
        }
    }

    /// The neighbours of `v`, in increasing order.
    pub fn neighbors(&self, v: usize) -> Box<dyn Iterator<Item = usize> + '_> {
        match &self.store {
            Store::Complete => Box::new((0..self.vertex_count()).filter(move |&u| u != v)),
            Store::Table(table) => table.neighbors(v),
            Store::Lists(lists) => Box::new(lists[v].iter().map(|&u| u as usize)),
        }
    }

    /// The number of neighbours that `v` has in `set`.
    pub(crate) fn degree_within(&self, v: usize, set: &VertexSet) -> usize {
        match &self.store {
            Store::Complete => set.len() - usize::from(set.contains(v)),
            Store::Table(table) => table.degree_within(v, set),
            Store::Lists(lists) => lists[v].iter().filter(|&&u| set.contains(u as usize)).count(),
        }
    }

    /// Each edge once, as `(u, v)` with `u < v`, in lexicographic order.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        (0..self.vertex_count())
            .flat_map(|u| self.neighbors(u).filter(move |&v| u < v).map(move |v| (u, v)))
    }

    /// Whether no edge joins two members of `set`. Its complement is then a cover.
    pub fn is_independent(&self, set: &VertexSet) -> bool {
        match &self.store {
            Store::Complete => set.len() <= 1,
            Store::Table(table) => table.is_independent(set),
            Store::Lists(_) => set.iter().all(|v| self.degree_within(v, set) == 0),
        }
    }

    /// The same graph with its edges listed, in O(n + m) memory.
    pub fn to_graph(&self) -> Result<Graph, Error> {
        // Building a graph takes two pairs of 32-bit numbers for each edge.
        check_room(self.edge_count.saturating_mul(128))?;
        Ok(Graph::from_edges(self.vertex_count(), self.edges()))
    }
}

fn check_room(bits: u64) -> Result<(), Error> {
    if bits <= MAX_BITS { Ok(()) } else { Err(Error::TooLarge(bits)) }
}

fn pairs_of(vertices: usize) -> u64 {
    vertices as u64 * vertices.saturating_sub(1) as u64 / 2
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use vsets_graph_core::{BitGraph, Concept, random};

    use super::*;

    #[test]
    fn every_store_agrees_with_a_plain_matrix() {
        let (n, mut random) = (300, random::stream(1, &[]));
        let mut plain = BitGraph::edgeless(n).complement();
        let mut graph = Hypothesis::complete(n);
        let mut rounds_in_lists = 0;
        while graph.edge_count() > 0 {
            // Some of the sets hold more hubs than one batch of rows.
            let share = if graph.edge_count() > 20_000 { 0.5 } else { 0.35 };
            let set = VertexSet::from_vertices(n, (0..n).filter(|_| random.random_bool(share)));
            let expected = Graph::from(&plain);
            assert_eq!(graph.to_graph().unwrap(), expected);
            assert_eq!(graph.edge_count(), expected.edge_count() as u64);
            assert_eq!(graph.is_independent(&set), Concept::IndependentSet.holds(&expected, &set));
            for v in 0..n {
                assert!(graph.neighbors(v).eq(expected.neighbors(v)));
                assert!((0..n).all(|u| graph.has_edge(u, v) == plain.has_edge(u, v)));
                assert_eq!(graph.degree(v), expected.degree(v));
                assert_eq!(graph.degree_within(v, &set), plain.row(v).intersection_len(&set));
            }
            rounds_in_lists += usize::from(matches!(graph.store, Store::Lists(_)));
            graph = graph.with_independent(&set, &Control::default()).unwrap();
            set.iter().for_each(|u| set.iter().for_each(|v| plain.remove_edge(u, v)));
        }
        assert!(rounds_in_lists > 10);
    }
}
