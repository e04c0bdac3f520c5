//! Named families, seeded random graphs, and ways to combine graphs.
//!
//! Boards and lattices number their squares row by row.

mod families;
mod random;

pub use families::*;
pub use random::*;

use crate::Graph;

/// Every graph on `n` labelled vertices: 2^C(n,2) of them, for exhaustive checks.
///
/// # Panics
/// If `n` is above 11.
pub fn all_graphs(n: usize) -> impl Iterator<Item = Graph> {
    assert!(n <= 11, "there are too many graphs on {n} vertices to list");
    (0u64..1 << pairs(n).count()).map(move |mask| {
        let chosen = pairs(n).enumerate().filter(|(bit, _)| mask >> bit & 1 == 1);
        Graph::from_edges(n, chosen.map(|(_, pair)| pair))
    })
}

/// Both graphs side by side, with the vertices of `second` numbered after those of `first`.
pub fn disjoint_union(first: &Graph, second: &Graph) -> Graph {
    let shift = first.vertex_count();
    let shifted = edges_and_loops(second).map(|(u, v)| (u + shift, v + shift));
    Graph::from_edges(shift + second.vertex_count(), edges_and_loops(first).chain(shifted))
}

/// The [`disjoint_union`], with every vertex of `first` joined to every vertex of `second`.
pub fn join(first: &Graph, second: &Graph) -> Graph {
    let union = disjoint_union(first, second);
    let (split, n) = (first.vertex_count(), union.vertex_count());
    let across = (0..split).flat_map(|u| (split..n).map(move |v| (u, v)));
    Graph::from_edges(n, edges_and_loops(&union).chain(across))
}

/// The Cartesian product: a copy of `second` for each vertex of `first`. Loops are dropped.
pub fn product(first: &Graph, second: &Graph) -> Graph {
    let width = second.vertex_count();
    let within = first
        .vertices()
        .flat_map(|row| second.edges().map(move |(u, v)| (row * width + u, row * width + v)));
    let between = first
        .edges()
        .flat_map(|(u, v)| (0..width).map(move |column| (u * width + column, v * width + column)));
    Graph::from_edges(first.vertex_count() * width, within.chain(between))
}

fn pairs(n: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..n).flat_map(move |u| (u + 1..n).map(move |v| (u, v)))
}

fn edges_and_loops(graph: &Graph) -> impl Iterator<Item = (usize, usize)> {
    graph.edges().chain(graph.loops().map(|v| (v, v)))
}
