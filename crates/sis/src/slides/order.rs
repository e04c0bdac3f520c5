//! Vertex orders for the [`Sampler`](super::Sampler).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use vsets_graph_core::Graph;

/// The order that the sampler takes unless told otherwise.
pub fn default(graph: &Graph) -> Vec<usize> {
    highest_degree_first(graph)
}

/// Again and again, the vertex with the most neighbours among those that are left.
pub fn highest_degree_first(graph: &Graph) -> Vec<usize> {
    let mut degrees: Vec<usize> = graph.vertices().map(|v| graph.degree(v)).collect();
    let mut queue: BinaryHeap<_> = graph.vertices().map(|v| (degrees[v], Reverse(v))).collect();
    let mut order = Vec::with_capacity(degrees.len());
    // Degrees only fall, so an entry can wait to be corrected until it reaches the top.
    while let Some((queued_degree, Reverse(v))) = queue.pop() {
        if queued_degree == degrees[v] {
            order.push(v);
            graph.neighbors(v).for_each(|u| degrees[u] -= 1);
        } else {
            queue.push((degrees[v], Reverse(v)));
        }
    }
    order
}
